"""The cheap test for text that may not show: by its colour, and by what is drawn near it."""

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf.drawing import THICKEST_RULING
from rnsr_pipeline.readers.pdf.objects import (
    RECTANGLE_SEGMENTS,
    Boxes,
    Flags,
    PageObjects,
    Path,
    matrix_of,
    overlaps,
)

# Of 255, in each of red, green and blue, or in opacity.
LIKE_COLOUR = 24
OPAQUE = 230
COVERED_HEIGHT = 0.5  # of a text object: a shape that shares less leaves its letters to be seen
MOST_PAIRS = 1_000_000  # of a text and a shape that are compared at once
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


def find_suspects(objects: PageObjects, annotations: list[Box], has_layers: bool) -> Flags:
    """Which objects are text that only drawing the page can show to be visible."""
    texts = objects.texts
    boxes, modes = objects.text_boxes, objects.modes[texts]
    shapes = [path for path in objects.paths if _is_area(path)]
    colours = objects.colours.take(texts, 0)
    unpainted = (modes == _UNPAINTED[0]) | (modes == _UNPAINTED[1]) | (colours[:, 3] < LIKE_COLOUR)
    pictures = objects.boxes[objects.pictures]
    under_picture = _meet(boxes, pictures, texts, objects.pictures)
    covers = [path for path in shapes if path.is_stroked or path.colour[3] > OPAQUE]
    first = int(texts[0])
    later = [path for path in covers if path.order > first]
    covered = _meet(boxes, _boxes(later), texts, [path.order for path in later])
    covered |= _meet(boxes, np.array(annotations))
    found = unpainted | under_picture | _like_background(boxes, colours, shapes)
    if objects.pictures and _is_most(boxes, layer := found & _meet(boxes, pictures)):
        # A scan's OCR layer is ordinary text, except where the scan itself is painted over.
        over_scan = _boxes([path for path in covers if path.order > objects.pictures[0]])
        found &= ~layer | _meet(boxes, over_scan)
    suspects = np.zeros(len(objects.handles), bool)
    for order, inner in objects.forms:
        # pdfium does not tell which layer a form is in.
        suspects[inner] |= has_layers or objects.colours[order, 3] < LIKE_COLOUR
    if has_layers:
        found |= [_is_in_layer(objects.handles[order]) for order in texts.tolist()]
    suspects[texts] |= found | covered
    suspects[objects.blanks] = False
    return suspects & (objects.modes >= 0)


def is_blank_on_paper(objects: PageObjects, order: int) -> bool:
    """Whether a text is white, with only white text near it, so that it need not be drawn."""
    if (
        objects.modes[order] != raw.FPDF_TEXTRENDERMODE_FILL
        or objects.colours[order, :3].min() < 255
    ):
        return False
    near = np.minimum(*overlaps(objects.boxes, objects.boxes[order])) >= 0
    near[[form for form, _ in objects.forms]] = False
    return bool(
        (objects.modes[near] == raw.FPDF_TEXTRENDERMODE_FILL).all()
        and (objects.colours[near, :3] == 255).all()
    )


def _is_area(path: Path) -> bool:
    """Whether it is a filled shape, or a line that is thick enough to cover text as one does."""
    left, bottom, right, top = path.box
    is_thick = right - left > THICKEST_RULING and top - bottom > THICKEST_RULING
    if not is_thick or path.is_filled:
        return is_thick
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(ctypes.cast(path.handle, raw.FPDF_PAGEOBJECT), width)
    a, b, c, d, *_ = matrix_of(path.handle, path.outer).get()
    return bool(width.value * abs(a * d - b * c) ** 0.5 > THICKEST_RULING)


def _boxes(paths: list[Path]) -> Boxes:
    return np.array([path.box for path in paths])


def _is_most(boxes: Boxes, chosen: Flags) -> bool:
    widths = boxes[:, 2] - boxes[:, 0]
    return bool(2 * widths[chosen].sum() > widths.sum())


def _meet(boxes: Boxes, shapes: Boxes, orders: Any = None, shape_orders: Any = None) -> Flags:
    """Which boxes of text lie on a shape. If orders are given, it must be drawn after them."""
    met = np.zeros(len(boxes), bool)
    if not len(shapes):
        return met
    step = MOST_PAIRS // len(boxes) + 1
    left, bottom, right, top = np.ascontiguousarray(boxes.T)
    for first in range(0, len(shapes), step):
        part = shapes[first : first + step, None].astype(boxes.dtype)
        hits = (part[..., 0] < right) & (part[..., 2] > left)
        hits &= (part[..., 1] < top) & (part[..., 3] > bottom)
        if orders is not None:
            hits &= np.array(shape_orders[first : first + step])[:, None] > orders
        if hits.any():
            shape, text = np.nonzero(hits)
            widths, heights = overlaps(boxes[text], part[shape, 0])
            sides = boxes[text, 2:] - boxes[text, :2]
            met[text[np.minimum(widths, heights) > COVERED_HEIGHT * sides.min(1)]] = True
    return met


def _like_background(boxes: Boxes, colours: NDArray[np.int32], shapes: list[Path]) -> Flags:
    """Which texts have the colour of the paper, or of a shape that they lie on."""
    packed = colours[:, 0] << 16 | colours[:, 1] << 8 | colours[:, 2]
    found = np.zeros(len(boxes), bool)
    fills = [path for path in shapes if path.is_filled]
    fill_colours = np.array([path.colour[:3] for path in fills]).reshape(-1, 3)
    for code in {int(packed[0]), *packed[1:][packed[1:] != packed[:-1]].tolist()}:
        colour, chosen = (code >> 16, code >> 8 & 255, code & 255), packed == code
        is_like = (abs(fill_colours - colour).max(1) <= LIKE_COLOUR).tolist()
        is_white = min(colour) >= 255 - LIKE_COLOUR
        if is_white or any(is_like):
            own = boxes[chosen]
            blends = np.full(len(own), is_white)
            for path, like in zip(fills, is_like, strict=True):
                if like:
                    blends |= _meet(own, np.array([path.box]))
                elif path.segments <= RECTANGLE_SEGMENTS and blends.any():
                    inside = (own[:, :2] >= path.box[:2]) & (own[:, 2:] <= path.box[2:])
                    blends &= ~inside.all(1)
            found[chosen] = blends
    return found


def _is_in_layer(handle: int) -> bool:
    shape = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    name, length = (raw.FPDF_WCHAR * 8)(), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(shape)):
        mark = raw.FPDFPageObj_GetMark(shape, index)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        if bytes(name)[: length.value] == "OC\0".encode("utf-16-le"):
            return True
    return False
