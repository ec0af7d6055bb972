"""The pieces, runs, styles, fonts and form fields of a Word 97-2003 file. See [MS-DOC]."""

import struct
from collections.abc import Iterator
from itertools import pairwise

from rnsr_pipeline.readers.symbol_fonts import check_box

# Where the file's header gives the place and size of each structure in the table stream.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE = 512
_FONT_NAME = 40  # its place in a font's record
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_FIELD_DATA = 0x44  # the length of the unused picture header that stands before it
_CHECK_BOX, _DROP_DOWN, _DEFAULT_RESULT = 1, 2, 25

Piece = tuple[int, int, str]  # where it starts and ends in the stream, and its encoding
Properties = dict[int, bytes]


def pieces_of(stream: bytes, table: bytes) -> Iterator[Piece]:
    (at,) = struct.unpack_from("<I", stream, _PIECES)
    while table[at] == 1:
        at += 3 + _short(table, at + 1)
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for index, (first, last) in enumerate(pairwise(positions)):
        (place,) = struct.unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * index + 2)
        if place & 0x40000000:
            start = (place & 0x3FFFFFFF) // 2
            yield start, start + last - first, "cp1252"
        else:
            yield place, place + 2 * (last - first), "utf-16-le"


def runs_of(stream: bytes, table: bytes) -> Iterator[tuple[int, int, Properties]]:
    """Each run of characters in the stream, with the properties that are set on it."""
    for start, end, page, at in _formatted(stream, table, _CHARACTER_PAGES, 1):
        yield start, end, unpacked(page[at + 1 : at + 1 + page[at]]) if at else {}


def paragraphs_of(stream: bytes, table: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    """Each paragraph's start, end and style, and its own properties, still packed."""
    for start, end, page, at in _formatted(stream, table, _PARAGRAPH_PAGES, 13):
        first, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
        found = page[first : first + size] if at else b""
        yield start, end, int.from_bytes(found[:2], "little"), found[2:]


def _formatted(
    stream: bytes, table: bytes, index: int, entry_size: int
) -> Iterator[tuple[int, int, bytes, int]]:
    """Each range of the stream, with the page that holds its formatting and the place on it."""
    numbers = _structure(stream, table, index)
    count = max(0, len(numbers) - 4) // 8
    for number in struct.unpack_from(f"<{count}I", numbers, 4 * (count + 1)) if count else ():
        page = stream[(start := _PAGE * (number & 0x3FFFFF)) : start + _PAGE]
        ranges = page[-1]
        for n, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{ranges + 1}I", page))):
            yield start, end, page, 2 * page[4 * (ranges + 1) + entry_size * n]


def styles_of(stream: bytes, table: bytes) -> dict[int, Properties]:
    """What each paragraph and character style sets, with what it inherits."""
    data = _structure(stream, table, _STYLES)
    own: dict[int, tuple[int, Properties]] = {}
    at, fixed_size = 2 + _short(data, 0), _short(data, 4)
    for number in range(_short(data, 2)):
        style = data[at + 2 : at + 2 + _short(data, at)]
        at += 2 + len(style) + len(style) % 2
        base, kind = divmod(_short(style, 2), 16)
        place, found = fixed_size + 4 + 2 * _short(style, fixed_size), Properties()
        for skipped in {_PARAGRAPH_STYLE: (2, 0), _CHARACTER_STYLE: (0,)}.get(kind, ()):
            size = _short(style, place)
            found |= unpacked(style[place + 2 + skipped : place + 2 + size])
            place += 2 + size + size % 2
        own[number] = base, found
    styles: dict[int, Properties] = {}
    for number in own:
        chain = [number]
        while (base := own[chain[-1]][0]) in own and base not in chain:
            chain.append(base)
        styles[number] = {key: value for n in chain[::-1] for key, value in own[n][1].items()}
    return styles


def fonts_of(stream: bytes, table: bytes) -> list[str]:
    data, at, names = _structure(stream, table, _FONTS), 4, []
    while at < len(data):
        name = data[at + _FONT_NAME : at + 1 + data[at]].decode("utf-16-le", "replace")
        names.append(name.partition("\0")[0])
        at += 1 + data[at]
    return names


def shown_by_form_field(data: bytes, start: int) -> str:
    """The state of the check box, or the choice of the drop-down, whose data starts here."""
    start += _FIELD_DATA
    kind, result = _short(data, start + 4) & 3, _short(data, start + 4) >> 2 & 31
    if data[start : start + 4] != b"\xff" * 4 or kind not in (_CHECK_BOX, _DROP_DOWN):
        return ""
    at = start + 14 + 2 * _short(data, start + 10)  # past its name
    result, at = _short(data, at) if result == _DEFAULT_RESULT else result, at + 2
    if kind == _CHECK_BOX:
        return check_box(result == 1)
    for _ in ("format", "help", "status", "entry macro", "exit macro"):
        at += 4 + 2 * _short(data, at)
    at, count = at + 6, _short(data, at + 2)
    for _ in range(result):
        at += 2 + 2 * _short(data, at)
    entry = data[at + 2 : at + 2 + 2 * _short(data, at)]
    return entry.decode("utf-16-le", "replace") if result < count else ""


def _structure(stream: bytes, table: bytes, index: int) -> bytes:
    at, size = struct.unpack_from("<II", stream, index)
    return table[at : at + size]


def _short(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")


def unpacked(data: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(data):
        code = _short(data, at)
        size = _OPERAND_SIZES[code >> 13] or data[at + 2] + 1
        found[code] = data[at + 2 : at + 2 + size]
        at += 2 + size
    return found
