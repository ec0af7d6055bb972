"""The tables in a tagged PDF's structure tree, as cells with the boxes of their text."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.model.content import TaggedCell
from rnsr_pipeline.model.document import Box
from rnsr_pipeline.model.geometry import upright
from rnsr_pipeline.readers.pdf import calls

DEEPEST_TAG = 16
MOST_ELEMENTS = 5_000  # on one page; a tree may have loops
WIDEST_SPAN = 100


def read_tagged_tables(page: Any, turns: int) -> list[list[TaggedCell]]:
    tree = raw.FPDF_StructTree_GetForPage(page.raw)
    if not tree:
        return []
    try:
        count = raw.FPDF_StructTree_CountChildren(tree)
        roots = [raw.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(count)]
        walker = _Walker()
        tables = list(walker.find([root for root in roots if root], ("Table",)))
        boxes = _marked_boxes(page, turns) if tables else {}
        return [cells for table in tables if (cells := walker.cells(table, boxes))]
    finally:
        raw.FPDF_StructTree_Close(tree)


class _Walker:
    def __init__(self) -> None:
        self._left = MOST_ELEMENTS
        self._name = ctypes.create_string_buffer(64)

    def _type(self, element: Any) -> str:
        length = raw.FPDF_StructElement_GetType(element, self._name, len(self._name))
        fits = 2 < length <= len(self._name)
        return self._name.raw[: length - 2].decode("utf-16-le", "replace") if fits else ""

    def _children(self, element: Any) -> list[Any]:
        """Those that have content on this page."""
        count = raw.FPDF_StructElement_CountChildren(element) if self._left > 0 else 0
        found = (raw.FPDF_StructElement_GetChildAtIndex(element, n) for n in range(count))
        children = [child for child in found if child]
        self._left -= len(children)
        return children

    def find(self, elements: list[Any], types: tuple[str, ...], depth: int = 0) -> Iterator[Any]:
        """The outermost elements of some types."""
        for element in elements:
            if self._type(element) in types:
                yield element
            elif depth < DEEPEST_TAG:
                yield from self.find(self._children(element), types, depth + 1)

    def _marks(self, element: Any, depth: int = 0) -> Iterator[int]:
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            yield raw.FPDF_StructElement_GetChildMarkedContentID(element, index)
        for child in self._children(element) if depth < DEEPEST_TAG else ():
            yield from self._marks(child, depth + 1)

    def cells(self, table: Any, boxes: dict[int, list[Box]]) -> list[TaggedCell]:
        cells = []
        taken_until: dict[int, int] = {}  # for each column, the row under a cell that spans rows
        for row, line in enumerate(self.find(self._children(table), ("TR",))):
            col = 0
            for cell in self.find(self._children(line), ("TH", "TD")):
                while taken_until.get(col, 0) > row:
                    col += 1
                rows, cols = _span(cell, b"RowSpan"), _span(cell, b"ColSpan")
                text = [box for mark in self._marks(cell) for box in boxes.get(mark, ())]
                cells.append(TaggedCell(row, col, rows, cols, self._type(cell) == "TH", text))
                taken_until |= dict.fromkeys(range(col, col + cols), row + rows)
                col += cols
        return cells if self._left > 0 else []


def _span(cell: Any, name: bytes) -> int:
    number = ctypes.c_float()
    for index in range(raw.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(cell, index)
        value = attributes and raw.FPDF_StructElement_Attr_GetValue(attributes, name)
        if value and raw.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return int(number.value) if 1 <= number.value <= WIDEST_SPAN else 1
    return 1


def _marked_boxes(page: Any, turns: int) -> dict[int, list[Box]]:
    """The boxes of the page's text, by the id of the marked content that it is in."""
    count = raw.FPDFPage_CountObjects(page.raw)
    objects = calls.each(calls.page_object, calls.address(page.raw), range(count))
    texts = [shape for shape in objects if calls.object_type(shape) == raw.FPDF_PAGEOBJ_TEXT]
    boxes: dict[int, list[Box]] = defaultdict(list)
    for mark, (left, bottom, right, top) in zip(
        map(calls.object_mark, texts),
        calls.results(calls.object_bounds, texts, "f", 4),
        strict=True,
    ):
        if mark >= 0:
            boxes[mark].append(upright((left, top, right, bottom), turns))
    return boxes
