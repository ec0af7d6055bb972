"""A pdfium page's paths to rulings, shading and art."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.model.geometry import Ruling, Strokes, upright
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.objects import DEEPEST_FORM, RECTANGLE_SEGMENTS, Path, matrix_of

THICKEST_RULING = 3.2
SMALLEST_ART = 12.0  # below this, a curve is a bullet or a rounded corner
MOST_SEGMENTS = 4000  # a longer path is a picture, and is not traced


class _Canvas:
    def __init__(self, turns: int) -> None:
        self.turns = turns
        self.horizontal: list[Ruling] = []
        self.vertical: list[Ruling] = []
        self.shade_edges: list[Ruling] = []
        self.art: list[Box] = []

    def add_area(self, left: float, bottom: float, right: float, top: float, shaded: bool) -> None:
        x0, y0, x1, y1 = upright((left, top, right, bottom), self.turns)
        width, height = x1 - x0, y1 - y0
        if height <= THICKEST_RULING and width >= height:
            self.horizontal.append(Ruling((y0 + y1) / 2, x0, x1))
        elif width <= THICKEST_RULING:
            self.vertical.append(Ruling((x0 + x1) / 2, y0, y1))
        elif shaded:
            self.shade_edges += [Ruling(y0, x0, x1), Ruling(y1, x0, x1)]

    def add_art(self, left: float, bottom: float, right: float, top: float) -> None:
        if min(right - left, top - bottom) > THICKEST_RULING and right - left > SMALLEST_ART:
            self.art.append(upright((left, top, right, bottom), self.turns))


def read_strokes(paths: list[Path], turns: int) -> Strokes:
    canvas = _Canvas(turns)
    for path in paths:
        _draw(path, canvas)
    return Strokes(canvas.horizontal, canvas.vertical, canvas.shade_edges, canvas.art)


def has_picture(page: Any) -> bool:
    """Whether a page that has no text shows anything that could be writing."""
    kinds = [shape.type for shape in page.get_objects(max_depth=DEEPEST_FORM)]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > 200


def picture_share(page: Any) -> float:
    """The share of the page that its pictures cover."""
    width, height = page.get_size()
    area = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=DEEPEST_FORM):
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return float(area / (width * height or 1))


def _draw(path: Path, canvas: _Canvas) -> None:
    left, bottom, right, top = path.box
    shaded = path.is_filled and min(path.colour[:3]) < 250
    thin = min(right - left, top - bottom) <= THICKEST_RULING
    if path.segments <= RECTANGLE_SEGMENTS and (thin or not path.is_stroked):
        canvas.add_area(left, bottom, right, top, shaded)
    elif path.segments > MOST_SEGMENTS:
        canvas.add_art(left, bottom, right, top)
    else:
        for points in _subpaths(path.handle, path.segments, matrix_of(path.handle, path.outer)):
            _trace(points, path.is_stroked, shaded, canvas)


def _subpaths(path: int, count: int, matrix: Any) -> Iterator[list[tuple[float, float]]]:
    segments = calls.each(calls.path_segment, path, range(count))
    a, b, c, d, e, f = matrix.get()
    points: list[tuple[float, float]] = []
    for kind, (x, y) in zip(
        map(calls.segment_type, segments),
        calls.results(calls.segment_point, segments, "f", 2),
        strict=True,
    ):
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield points
            points = []
        points.append((a * x + c * y + e, b * x + d * y + f))
    if points:
        yield points


def _trace(points: list[tuple[float, float]], stroked: bool, shaded: bool, canvas: _Canvas) -> None:
    xs, ys = zip(*points, strict=True)
    if shaded or not stroked:
        canvas.add_area(min(xs), min(ys), max(xs), max(ys), shaded)
    for (xa, ya), (xb, yb) in pairwise(points):
        edge = min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb)
        if min(abs(xa - xb), abs(ya - yb)) > 1:
            canvas.add_art(*edge)
        elif stroked:
            canvas.add_area(*edge, shaded=False)
