"""All that a pdfium page draws, in the order of drawing, with its forms unpacked.

Boxes are left, bottom, right and top, in the page's PDF space.
"""

import ctypes
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec import Struct
from numpy.typing import NDArray

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf import calls

MOST_OBJECTS = 20_000  # a page of more is a plan or a map, whose tables alignment must find
DEEPEST_FORM = 8
FURTHEST = 1e6  # points, for what a damaged page puts at infinity
RECTANGLE_SEGMENTS = 5
NARROWEST_TEXT = 0.01  # points: pdfium leaves narrower text out of a text page

Boxes = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
_PICTURES = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)


class Path(Struct, gc=False):
    order: int
    handle: int
    box: Box
    colour: list[int]  # of its fill: red, green, blue and alpha
    is_filled: bool
    is_stroked: bool
    segments: int
    outer: Any  # the matrix of the forms that hold it, if any do


class PageObjects:
    """An object's `order` is its index in each of the arrays. It lasts while its page is open."""

    def __init__(self, page: Any) -> None:
        self.handles: list[int] = []
        self.arguments: list[Any] = []  # the same, as the fastest calls take them
        self._modes = bytearray()
        self.forms: list[tuple[int, slice]] = []  # the order of each, and of all that is in it
        self._placed: list[tuple[slice, Any]] = []  # what each form holds itself, and its matrix
        count = raw.FPDFPage_CountObjects(page.raw)
        if count <= MOST_OBJECTS:
            self._add(calls.each(calls.page_object, calls.address(page.raw), range(count)), None, 0)
        self.modes = np.frombuffer(self._modes, np.int8)  # of rendering text; -1 for other objects
        self.boxes: Boxes = calls.all_bounds(self.arguments)
        self.colours = calls.all_colours(self.arguments)
        self._outers = [None] * len(self.handles)
        for part, matrix in self._placed:
            self._outers[part] = [matrix] * (part.stop - part.start)
            self.boxes[part] = _transformed(self.boxes[part], matrix)
        if not np.isfinite(self.boxes.sum()):
            np.clip(np.nan_to_num(self.boxes), -FURTHEST, FURTHEST, out=self.boxes)
        is_text, has_ink = self.modes >= 0, self.boxes[:, 2] - self.boxes[:, 0] >= NARROWEST_TEXT
        self.texts: Indexes = np.flatnonzero(is_text & has_ink)
        self.blanks: Indexes = np.flatnonzero(is_text & ~has_ink)  # spaces, and missing glyphs
        self.text_boxes: Boxes = self.boxes.take(self.texts, 0)
        others = np.flatnonzero(self.modes < 0).tolist()
        kinds = {order: calls.object_type(self.handles[order]) for order in others}
        self.pictures = [order for order in others if kinds[order] in _PICTURES]
        self.paths = self._paths([n for n in others if kinds[n] == raw.FPDF_PAGEOBJ_PATH])

    def _add(self, handles: list[int], outer: Any, depth: int) -> None:
        arguments = calls.as_arguments(handles)
        modes = bytes(map(calls.text_mode, arguments))
        others = np.flatnonzero(np.frombuffer(modes, np.int8) < 0).tolist()
        forms = [at for at in others if calls.object_type(handles[at]) == raw.FPDF_PAGEOBJ_FORM]
        done = 0
        for at in [*(forms if depth < DEEPEST_FORM else ()), len(handles)]:
            first, part = len(self.handles), slice(done, at + 1)
            self.handles += handles[part]
            self.arguments += arguments[part]
            self._modes += modes[part]
            if outer:
                self._placed.append((slice(first, len(self.handles)), outer))
            if at < len(handles):
                self._add_form(handles[at], outer, depth)
            done = at + 1

    def _add_form(self, form: int, outer: Any, depth: int) -> None:
        first = len(self.handles)
        count = raw.FPDFFormObj_CountObjects(ctypes.cast(form, raw.FPDF_PAGEOBJECT))
        inner = calls.each(calls.form_object, form, range(count))
        self._add(inner, matrix_of(form, outer), depth + 1)
        self.forms.append((first - 1, slice(first, len(self.handles))))

    def _paths(self, orders: list[int]) -> list[Path]:
        handles = [self.handles[order] for order in orders]
        return [
            Path(n, handle, box, colour, filled > 0, stroked > 0, segments, self._outers[n])
            for n, handle, box, colour, (filled, stroked), segments in zip(
                orders,
                handles,
                self.boxes[orders].tolist(),
                self.colours[orders].tolist(),
                calls.results(calls.draw_mode, handles, "i", 2),
                map(calls.segment_count, handles),
                strict=True,
            )
            if stroked or (filled and colour[3])
        ]

    def outer(self, order: int) -> Any:
        """The matrix of the forms that hold an object, if any do."""
        return self._outers[order]

    def show(self, orders: Indexes, is_shown: bool) -> None:
        for order in orders.tolist():
            calls.set_active(self.handles[order], is_shown)


def matrix_of(shape: int, outer: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(ctypes.cast(shape, raw.FPDF_PAGEOBJECT), matrix)
    own = pdfium.PdfMatrix.from_raw(matrix)
    return own.multiply(outer) if outer else own


def overlaps(boxes: Boxes, others: Boxes) -> tuple[Boxes, Boxes]:
    """The widths and heights that boxes share with others, which are negative if they are apart."""
    shared = np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(
        boxes[..., :2], others[..., :2]
    )
    return shared[..., 0], shared[..., 1]


def _transformed(boxes: Boxes, matrix: Any) -> Boxes:
    a, b, c, d, e, f = matrix.get()
    xs, ys = boxes[:, [0, 0, 2, 2]], boxes[:, [1, 3, 1, 3]]
    xs, ys = a * xs + c * ys + e, b * xs + d * ys + f
    return np.stack([xs.min(1), ys.min(1), xs.max(1), ys.max(1)], 1)
