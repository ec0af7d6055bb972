"""Draw a part of a page, to learn what shows there."""

from contextlib import closing
from math import ceil, isfinite, sqrt
from typing import Any, TypeVar

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf.objects import Boxes, Indexes, PageObjects

PIXELS_A_POINT = 2.0  # at which the stems of small type still have most of their colour
MOST_PIXELS = 8_000_000  # a poster is drawn more coarsely
MARGIN = 2.0  # points

Pixels = NDArray[np.int16]
_Value = TypeVar("_Value", bound=np.generic)


class View:
    """The part of a page that holds some boxes, drawn without the page's rotation."""

    def __init__(self, page: Any, objects: PageObjects, boxes: Boxes) -> None:
        self._page, self._objects = page, objects
        left, bottom, right, top = page.get_bbox()
        right, top, boxes = max(right, left + 1), max(top, bottom + 1), np.nan_to_num(boxes)
        x0, y0 = np.clip(boxes[:, :2].min(0) - MARGIN, (left, bottom), (right, top)).tolist()
        x1, y1 = np.clip(boxes[:, 2:].max(0) + MARGIN, (left, bottom), (right, top)).tolist()
        width, height = max(x1 - x0, 1), max(y1 - y0, 1)
        scale = min(PIXELS_A_POINT, sqrt(MOST_PIXELS / (width * height)))
        self._size = ceil(width * scale), ceil(height * scale)
        self._start = round((left - x0) * scale), round((y1 - top) * scale)
        self._whole = round((right - left) * scale), round((top - bottom) * scale)
        self._corner = left, top
        self._scales = self._whole[0] / (right - left), self._whole[1] / (top - bottom)

    def draw(self, without: Indexes, annotated: bool = True) -> Pixels:
        """Rows of pixels, each with three colours, as they are with some objects left out."""
        turns = -self._page.get_rotation() // 90 % 4
        flags = raw.FPDF_ANNOT if annotated else 0
        self._objects.show(without, False)
        with closing(pdfium.PdfBitmap.new_native(*self._size, raw.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, *self._size)
            raw.FPDF_RenderPageBitmap(bitmap, self._page, *self._start, *self._whole, turns, flags)
            pixels: Pixels = bitmap.to_numpy().astype(np.int16)
        self._objects.show(without, True)
        return pixels

    def part(self, pixels: NDArray[_Value], box: Box) -> NDArray[_Value]:
        """Those whose centres are in a box, and at least one if the box is in view."""
        if not isfinite(sum(box)):
            return pixels[:0, :0]
        (left, top), (across, down), (x, y) = self._corner, self._scales, self._start
        x0, x1 = (round((edge - left) * across) + x for edge in (box[0], box[2]))
        y0, y1 = (round((top - edge) * down) + y for edge in (box[3], box[1]))
        return pixels[max(y0, 0) : max(y1, y0 + 1, 0), max(x0, 0) : max(x1, x0 + 1, 0)]
