"""PowerPoint 97-2003, whose slides anydoc does not tell apart. See [MS-PPT] for the layout."""

import struct
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_text
from rnsr_pipeline.readers.office.ole import open_compound, read_stream
from rnsr_pipeline.readers.office.ppt_looks import formatted
from rnsr_pipeline.readers.unseen import HIDDEN, marked

SLIDE_LIST, SLIDE_ENTRY, SLIDE_ATOM = 0x0FF0, 0x03F3, 0x03EF
TEXT_HEADER, WIDE_TEXT, NARROW_TEXT = 0x0F9F, 0x0FA0, 0x0FA8
GROUP, SHAPE, CHILD_ANCHOR, MORE_OPTIONS = 0xF003, 0xF004, 0xF00F, 0xF122
TITLES, SLIDES, NOTES, TABLE_PROPERTY = (0, 6), 0, 2, 0x039F
TEXT_STYLES, FONT, SLIDE_SHOW, OPTIONS, EMBEDDED_OBJECT = 0x0FA1, 0x0FB7, 0x03F9, 0xF00B, 0x0FCC
TAG_DATA, COMMENT, STRING, COMMENT_TEXT = 0x138B, 0x2EE0, 0x0FBA, 1
HIDDEN_SLIDE, GROUP_FLAGS, HIDDEN_SHAPE = 0x4, 0x03BF, 0x20002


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
    objects, root = _objects(open_compound(data))
    lists = {found.instance: _entries(found) for found in root.find(SLIDE_LIST)}
    notes = {slide_id: objects[number] for number, slide_id, _ in lists.get(NOTES, [])}
    fonts = {
        font.instance: str(font.body[:64], "utf-16-le", "replace").partition("\0")[0]
        for font in root.find(FONT)
    }
    flow = Flow("ppt")
    for number, _, outline in lists.get(SLIDES, []):
        slide = objects[number]
        is_hidden = any(show.body[10] & HIDDEN_SLIDE for show in slide.find(SLIDE_SHOW))
        writer = _SlideWriter(flow, fonts, is_hidden)
        writer.write_texts(outline)
        writer.write_shapes(slide)
        (notes_id,) = struct.unpack_from("<I", next(slide.find(SLIDE_ATOM)).body, 16)
        shapes = notes[notes_id].find(SHAPE) if notes_id in notes else ()
        texts = map(_SlideWriter(flow, fonts, False).text_of, shapes)
        flow.asides(("Notes", text) for text in texts if text != "*")  # the page's number
        flow.asides(("Comment", text) for text in _comments(slide))
        flow.end_page()
    return flow.content


def count_embedded_objects(compound: Any) -> int:
    return sum(1 for _ in _objects(compound)[1].find(EMBEDDED_OBJECT))


def _objects(compound: Any) -> tuple[dict[int, Record], Record]:
    stream = memoryview(read_stream(compound, "PowerPoint Document"))
    (edit,) = struct.unpack_from("<I", read_stream(compound, "Current User"), 16)
    objects, root = _directory(stream, edit)
    return objects, objects[root]


def _comments(slide: Record) -> Iterator[str]:
    for tag in slide.find(TAG_DATA):
        for comment in tag._replace(is_container=True).find(COMMENT):
            for text in comment.find(STRING):
                if text.instance == COMMENT_TEXT:
                    yield str(text.body, "utf-16-le", "replace")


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


class _SlideWriter(NamedTuple):
    flow: Flow
    fonts: dict[int, str]
    is_hidden: bool

    def write_shapes(self, container: Record) -> None:
        for child in container.children():
            if child.kind == SHAPE:
                self._for(child).write_texts(_text_records(child))
            elif child.kind != GROUP:
                self.write_shapes(child)
            elif TABLE_PROPERTY in _options(own := next(child.children(), child)):
                self.flow.table(_cells(child, self._for(own)))
            else:
                self._for(own).write_shapes(child)

    def write_texts(self, records: list[Record]) -> None:
        for is_title, text in self._texts(records):
            if is_title:
                self.flow.heading(text, 1)
            else:
                self.flow.paragraph(text)

    def text_of(self, shape: Record) -> str:
        return "".join(text for _, text in self._texts(_text_records(shape))).strip()

    def _for(self, shape: Record) -> "_SlideWriter":
        is_hidden = _options(shape).get(GROUP_FLAGS, 0) & HIDDEN_SHAPE == HIDDEN_SHAPE
        return self._replace(is_hidden=True) if is_hidden else self

    def _texts(self, records: list[Record]) -> Iterator[tuple[bool, str]]:
        """Each text, and whether it is a title. Its formatting is the record after it."""
        is_title = False
        for record, following in zip_longest(records, records[1:]):
            if record.kind == TEXT_HEADER:
                is_title = record.body[0] in TITLES
            elif text := _text(record):
                if following and following.kind == TEXT_STYLES:
                    text = formatted(text, following.body, self.fonts)
                yield is_title, marked(text, HIDDEN) if self.is_hidden else text


def _options(shape: Record) -> dict[int, int]:
    return {
        key & 0x3FFF: value
        for options in shape.children()
        if options.kind in (OPTIONS, MORE_OPTIONS)
        for key, value in struct.iter_unpack("<HI", options.body[: 6 * options.instance])
    }


def _cells(group: Record, writer: _SlideWriter) -> list[Cell]:
    """A table is a group of boxes, whose edges give their rows and columns."""
    boxes: list[tuple[Any, ...]] = [
        (*struct.unpack("<4i", anchor.body), text)
        for shape in group.children()
        if (text := writer.text_of(shape))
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
