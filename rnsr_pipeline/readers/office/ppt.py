"""PowerPoint 97-2003, whose slides anydoc does not tell apart. See [MS-PPT] for the layout."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_text
from rnsr_pipeline.readers.office.ole import open_compound, read_stream

SLIDE_LIST, SLIDE_ENTRY, SLIDE_ATOM = 0x0FF0, 0x03F3, 0x03EF
TEXT_HEADER, WIDE_TEXT, NARROW_TEXT = 0x0F9F, 0x0FA0, 0x0FA8
GROUP, SHAPE, CHILD_ANCHOR, MORE_OPTIONS = 0xF003, 0xF004, 0xF00F, 0xF122
TITLES, SLIDES, NOTES, TABLE_PROPERTY = (0, 6), 0, 2, 0x039F


class Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    def children(self) -> Iterator["Record"]:
        return _records(self.body) if self.is_container else iter(())

    def find(self, kind: int) -> Iterator["Record"]:
        for child in self.children():
            yield from [child] if child.kind == kind else child.find(kind)


def _records(data: memoryview) -> Iterator[Record]:
    while len(data) >= 8:
        options, kind, size = struct.unpack_from("<HHI", data)
        yield Record(kind, options >> 4, options & 15 == 15, data[8 : 8 + size])
        data = data[8 + size :]


def read_ppt(data: bytes) -> Content:
    compound = open_compound(data)
    stream = memoryview(read_stream(compound, "PowerPoint Document"))
    objects, root = _directory(
        stream, struct.unpack_from("<I", read_stream(compound, "Current User"), 16)[0]
    )
    lists = {found.instance: _entries(found) for found in objects[root].find(SLIDE_LIST)}
    notes = {slide_id: objects[number] for number, slide_id, _ in lists.get(NOTES, [])}
    flow = Flow("ppt")
    for number, _, outline in lists.get(SLIDES, []):
        _write_texts(flow, outline)
        _write_shapes(flow, objects[number])
        (notes_id,) = struct.unpack_from("<I", next(objects[number].find(SLIDE_ATOM)).body, 16)
        for shape in notes[notes_id].find(SHAPE) if notes_id in notes else ():
            if (text := _shape_text(shape)) not in ("", "*"):  # the star stands for a page number
                flow.paragraph(f"[Notes] {text}")
        flow.end_page()
    return flow.content


def _directory(stream: memoryview, edit: int) -> tuple[dict[int, Record], int]:
    """The current version of each object, by its number, and the number of the document's."""
    objects: dict[int, Record] = {}
    roots: dict[int, int] = {}
    while edit and edit not in roots:
        previous, directory, roots[edit] = struct.unpack_from("<III", stream, edit + 16)
        entries = iter(next(_records(stream[directory:])).body.cast("I"))
        for entry in entries:
            for number in range(entry & 0xFFFFF, (entry & 0xFFFFF) + (entry >> 20)):
                objects.setdefault(number, next(_records(stream[next(entries) :])))
        edit = previous
    if not roots:
        raise Unreadable("a damaged presentation")
    return objects, next(iter(roots.values()))


def _entries(slide_list: Record) -> list[tuple[int, int, list[Record]]]:
    """Each slide's object number and id, and the text of its placeholders."""
    entries: list[tuple[int, int, list[Record]]] = []
    for record in slide_list.children():
        if record.kind == SLIDE_ENTRY:
            number, slide_id = struct.unpack_from("<I8xI", record.body)
            entries.append((number, slide_id, []))
        elif entries:
            entries[-1][2].append(record)
    return entries


def _text(record: Record) -> str:
    encoding = {WIDE_TEXT: "utf-16-le", NARROW_TEXT: "latin-1"}.get(record.kind)
    return (
        str(record.body, encoding, "replace").replace("\r", "\n").replace("\v", "\n")
        if encoding
        else ""
    )


def _text_records(shape: Record) -> list[Record]:
    return [record for part in shape.children() for record in part.children()]


def _shape_text(shape: Record) -> str:
    return "".join(map(_text, _text_records(shape))).strip()


def _write_texts(flow: Flow, records: list[Record]) -> None:
    is_title = False
    for record in records:
        if record.kind == TEXT_HEADER:
            is_title = record.body[0] in TITLES
        elif is_title:
            flow.heading(_text(record), 1)
        else:
            flow.paragraph(_text(record))


def _write_shapes(flow: Flow, container: Record) -> None:
    for child in container.children():
        if child.kind == SHAPE:
            _write_texts(flow, _text_records(child))
        elif child.kind == GROUP and _is_table(child):
            flow.table(_cells(child))
        else:
            _write_shapes(flow, child)


def _is_table(group: Record) -> bool:
    return any(
        struct.unpack_from("<H", options.body, 6 * index)[0] & 0x3FFF == TABLE_PROPERTY
        for options in next(group.children()).find(MORE_OPTIONS)
        for index in range(options.instance)
    )


def _cells(group: Record) -> list[Cell]:
    """A table is a group of boxes, whose edges give their rows and columns."""
    boxes: list[tuple[Any, ...]] = [
        (*struct.unpack("<4i", anchor.body), text)
        for shape in group.children()
        if (text := _shape_text(shape))
        for anchor in shape.find(CHILD_ANCHOR)
    ]
    xs, ys = (sorted({box[axis] for box in boxes}) for axis in (0, 1))
    cells = [
        Cell(
            ys.index(top),
            xs.index(left),
            cell_text(text),
            _span(ys, top, bottom),
            _span(xs, left, right),
        )
        for left, top, right, bottom, text in boxes
    ]
    return sorted(cells, key=lambda cell: (cell.row, cell.col))


def _span(edges: list[int], start: int, end: int) -> int:
    return max(1, sum(start <= edge < end - 2 for edge in edges))
