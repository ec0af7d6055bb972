"""The text boxes, controls, margins and pictures of an Excel 97-2003 workbook. See [MS-XLS]."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from rnsr_pipeline.readers.sheets.asides import comment_on, margin
from rnsr_pipeline.readers.sheets.styles import address_of
from rnsr_pipeline.readers.symbol_fonts import check_box

SHEET, START, END, CONTINUE, DRAWINGS = 0x85, 0x809, 0x0A, 0x3C, 0xEB
OBJECT, TEXT, NOTE, CHART_TEXT = 0x5D, 0x1B6, 0x1C, 0x100D
MARGINS = {0x14: "Header", 0x15: "Footer"}
CONDITIONAL_FORMAT, TABLE = 0x1B0, 0x872
_WANTED = {
    SHEET,
    START,
    END,
    DRAWINGS,
    OBJECT,
    TEXT,
    NOTE,
    CHART_TEXT,
    CONDITIONAL_FORMAT,
    TABLE,
    *MARGINS,
}
_COMMENT, _BOXES = 0x19, (0x0B, 0x0C)  # kinds of object; the boxes are a check box and an option
# The part of an object that holds its state, as Excel and as LibreOffice number it.
_CHECKED = (b"\x12\x00\x08\x00\x01", b"\x0a\x00\x08\x00\x01")

Record = tuple[int, list[bytes]]  # its kind, and its body with those that continue it


def sheet_records(stream: bytes) -> dict[str, list[Record]]:
    sheets = {
        _string(bodies[0], 7, bodies[0][6]): int.from_bytes(bodies[0][:4], "little")
        for kind, bodies in _records(stream, 0)
        if kind == SHEET
    }
    return defaultdict(list, {name: _records(stream, at) for name, at in sheets.items()})


def drawings_in(stream: bytes) -> bytes:
    """The store of all the workbook's pictures."""
    return b"".join(b for kind, bodies in _records(stream, 0) if kind == DRAWINGS for b in bodies)


def asides_in(records: list[Record]) -> Iterator[tuple[str, str]]:
    comments, kind_of_object, number, state = {}, 0, 0, ""
    for kind, (body, *more) in records:
        if kind == OBJECT:
            kind_of_object, number = struct.unpack_from("<4xHH", body)
            state = check_box(any(part in body for part in _CHECKED))
        elif kind == TEXT:
            text = _continued(more, int.from_bytes(body[10:12], "little"))
            if kind_of_object == _COMMENT:
                comments[number] = text
            else:
                yield (
                    ("Control", f"{state} {text}")
                    if kind_of_object in _BOXES
                    else ("Text box", text)
                )
        elif kind == NOTE:
            row, col, number = struct.unpack_from("<HH2xH", body)
            yield comment_on(address_of(row, col), comments.get(number, ""))
        elif kind == CHART_TEXT:
            yield "Chart", _string(body, 3, body[2])
        elif kind in MARGINS and body:
            yield margin(MARGINS[kind], _string(body, 2, int.from_bytes(body[:2], "little")))


def _records(stream: bytes, at: int) -> list[Record]:
    """Those that are wanted, of the sheet that starts here and of the charts within it."""
    found: list[Record] = []
    depth, is_wanted, header = 0, False, struct.Struct("<HH").unpack_from
    while at + 4 <= len(stream):
        kind, size = header(stream, at)
        at += 4 + size
        if kind == CONTINUE:
            if is_wanted:
                found[-1][1].append(stream[at - size : at])
        elif is_wanted := kind in _WANTED:
            found.append((kind, [stream[at - size : at]]))
            depth += (kind == START) - (kind == END)
            if not depth:
                break
    return found


def _string(body: bytes, at: int, length: int) -> str:
    """A flag says whether its characters take one byte or two."""
    is_wide = any(flags & 1 for flags in body[at : at + 1])
    characters = body[at + 1 : at + 1 + length * (1 + is_wide)]
    return characters.decode("utf-16-le" if is_wide else "latin-1", "replace")


def _continued(bodies: list[bytes], length: int) -> str:
    text = ""
    for body in bodies:
        text += _string(body, 0, max(0, length - len(text)))
    return text
