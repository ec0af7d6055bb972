"""The formatting of a text's characters in a PowerPoint 97-2003 file. See [MS-PPT]."""

import struct
from collections.abc import Iterator

from rnsr_pipeline.readers.flow import raised
from rnsr_pipeline.readers.symbol_fonts import in_unicode, symbol_font
from rnsr_pipeline.readers.unseen import Look

# A run's mask says which fields follow it. These are their bits and sizes, in the order stored.
_TAB_STOPS = 1 << 20
_PARAGRAPH_FIELDS = (
    (0xF, 2), (1 << 7, 2), (1 << 4, 2), (1 << 6, 2), (1 << 5, 4), (1 << 11, 2), (1 << 12, 2),
    (1 << 13, 2), (1 << 14, 2), (1 << 8, 2), (1 << 10, 2), (1 << 15, 2), (_TAB_STOPS, 2),
    (1 << 16, 2), (7 << 17, 2), (1 << 21, 2),
)  # fmt: skip
_STYLE, _FONT, _SYMBOL_FONT, _POSITION = 0xFFFF, 1 << 16, 1 << 23, 1 << 19
_CHARACTER_FIELDS = (
    (_STYLE, 2), (_FONT, 2), (1 << 21, 2), (1 << 22, 2), (_SYMBOL_FONT, 2), (1 << 17, 2),
    (1 << 18, 4), (_POSITION, 2),
)  # fmt: skip
_STRUCK = 1 << 8  # of the style. PowerPoint leaves it unused, and LibreOffice strikes out by it


def formatted(text: str, runs: memoryview, fonts: dict[int, str]) -> str:
    """The text with what its formatting means written into it."""
    parts, start = [], 0
    for count, fields in _character_runs(runs, len(text) + 1):
        part, start = text[start : start + count], start + count
        symbols = fonts.get(fields.get(_SYMBOL_FONT, -1))
        if symbol_font(symbols):
            part = "".join(in_unicode(c, symbols) if c >= "\uf000" else c for c in part)
        if fields.get(_POSITION, 0) > 0:
            part = raised(part.rstrip()) + part[len(part.rstrip()) :]
        font = symbol_font(fonts.get(fields.get(_FONT, -1)))
        parts.append(Look(font, bool(fields.get(_STYLE, 0) & _STRUCK)).applied_to(part))
    return "".join(parts) + text[start:]


def _character_runs(data: memoryview, length: int) -> Iterator[tuple[int, dict[int, int]]]:
    """They follow the runs of paragraphs, which cover `length` characters."""
    at = 0
    while length > 0 and at + 10 <= len(data):
        count, mask = struct.unpack_from("<I2xI", data, at)
        length, at = length - count, _fields(data, at + 10, mask, _PARAGRAPH_FIELDS)[1]
    while at + 8 <= len(data):
        count, mask = struct.unpack_from("<II", data, at)
        fields, at = _fields(data, at + 8, mask, _CHARACTER_FIELDS)
        yield count, fields


def _fields(
    data: memoryview, at: int, mask: int, layout: tuple[tuple[int, int], ...]
) -> tuple[dict[int, int], int]:
    fields = {}
    for bits, size in layout:
        if mask & bits:
            fields[bits] = int.from_bytes(data[at : at + size], "little", signed=True)
            at += size + 4 * fields[bits] * (bits == _TAB_STOPS)
    return fields, at
