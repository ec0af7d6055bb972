"""The styles of a binary Excel workbook. See [MS-XLSB] for the layout."""

import struct
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rnsr_pipeline.readers.office.package import rewritten
from rnsr_pipeline.readers.office.package_text import links_of
from rnsr_pipeline.readers.sheets.asides import asides_of, comment_on
from rnsr_pipeline.readers.sheets.far_cells import Places, is_mostly_empty
from rnsr_pipeline.readers.sheets.styles import (
    BUILT_IN_FORMATS,
    Book,
    Runs,
    SheetStyles,
    address_of,
    hides_numbers,
    meaning_of,
)
from rnsr_pipeline.readers.symbol_fonts import symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, Look

ROW, NUMBERS, FORMAT, STYLE, COLUMNS, SHEET, CELL_STYLES = 0, (2, 5, 9), 44, 47, 60, 156, 617
BLANK, VALUES, SHARED_STRING, STRING, FONT, EXTENT, MERGED = 1, range(2, 12), 7, 19, 43, 148, 176
COMMENT, COMMENT_TEXT, CONDITIONAL_FORMAT, TABLES = 635, 637, 461, 660
_STRUCK, _FONT_COLOUR, _FONT_NAME, _WHITE = 0x08, slice(16, 19), 21, b"\xff\xff\xff"


def xlsb_book(package: zipfile.ZipFile, data: bytes) -> Book:
    styles, links = _Styles(package), links_of(package, "xl/workbook.bin")
    sheets, changed = {}, {}
    for kind, body in _records(package, "xl/workbook.bin"):
        if kind == SHEET:
            link, end = _string(body, 8)
            part = links[link].part
            found = sheets[_string(body, end)[0]] = _sheet(_records(package, part), styles)
            found.asides += [*_comments(package, part), *asides_of(package, part)]
            if found.places:
                changed[part] = _closed_up(_records(package, part), found.places)
    return Book(rewritten(package, changed) if changed else data, sheets.__getitem__)


class _Styles:
    def __init__(self, package: zipfile.ZipFile) -> None:
        codes, fonts, cell_styles = dict(BUILT_IN_FORMATS), [], list[tuple[int, ...]]()
        for kind, body in _records(package, "xl/styles.bin"):
            if kind == FORMAT:
                codes[struct.unpack_from("<H", body)[0]] = _string(body, 2)[0]
            elif kind == FONT:
                fonts.append(body)
            elif kind == CELL_STYLES:
                cell_styles = []
            elif kind == STYLE:
                cell_styles.append(struct.unpack_from("<2x3H", body))
        looks = {
            number: Look(symbol_font(_string(font, _FONT_NAME)[0]), bool(font[2] & _STRUCK))
            for number, font in enumerate(fonts)
        }
        whites = {number for number, font in enumerate(fonts) if font[_FONT_COLOUR] == _WHITE}
        self.meanings, self.looks, self.white = {}, {}, set()
        for index, (code, font, fill) in enumerate(cell_styles):
            self.meanings[index] = meaning_of(codes.get(code, ""))
            look = looks.get(font, PLAIN)._replace(is_hidden=hides_numbers(codes.get(code, "")))
            if look != PLAIN:
                self.looks[index] = look
            if font in whites and not fill:
                self.white.add(index)
        strings = (b for kind, b in _records(package, "xl/sharedStrings.bin") if kind == STRING)
        has_looks = any(look != PLAIN for look in looks.values())
        self.runs = {
            number: _runs(body, looks)
            for number, body in enumerate(strings if has_looks else ())
            if body[0] & 1
        }


def _runs(string: bytes, looks: dict[int, Look]) -> Runs:
    text, at = _string(string, 1)
    (count,) = struct.unpack_from("<I", string, at)
    starts = struct.iter_unpack("<HH", string[at + 4 : at + 4 + 4 * count])
    edges = pairwise([(0, -1), *starts, (len(text), -1)])
    return [(text[start:end], looks.get(font)) for (start, font), (end, _) in edges]


def _sheet(records: Iterator[tuple[int, bytes]], styles: _Styles) -> SheetStyles:
    merged: list[Any] = []
    found, row, rows, columns, white = SheetStyles(merged=merged), 0, [], set(), []
    for kind, body in records:
        if kind in VALUES:
            col, style = struct.unpack_from("<II", body)
            style &= 0xFFFFFF
            rows.append(row)
            columns.add(col)
            if kind in NUMBERS and (meaning := styles.meanings.get(style)):
                found.formats[address_of(row, col)] = meaning
            if style in styles.looks:
                found.looks[address_of(row, col)] = styles.looks[style]
            if style in styles.white:
                white.append(address_of(row, col))
            if (
                kind == SHARED_STRING
                and (key := int.from_bytes(body[8:12], "little")) in styles.runs
            ):
                found.runs[address_of(row, col)] = styles.runs[key]
        elif kind == ROW:
            (row,) = struct.unpack_from("<I", body)
            found.hidden_rows.update([row] * bool(body[11] & 0x10))
        elif kind == COLUMNS and body[16] & 1:
            first, last = struct.unpack_from("<II", body)
            found.hidden_columns.update(range(first, min(last + 1, 16_384)))
        elif kind == MERGED:
            top, bottom, left, right = struct.unpack("<4I", body)
            merged.append(((top, left), (bottom, right)))
        elif kind in (CONDITIONAL_FORMAT, TABLES):  # they follow the cells, and may fill them
            white = []
    found.looks |= dict.fromkeys(white, Look(is_hidden=True))
    if rows and is_mostly_empty(rows[-1] * max(columns), len(rows) * len(columns)):
        found.places = Places.of(rows, columns)
    return found


def _closed_up(records: Iterator[tuple[int, bytes]], places: Places) -> bytes:
    kept = []
    for kind, body in records:
        if kind == ROW or kind in VALUES:
            numbers = places.rows if kind == ROW else places.columns
            body = struct.pack("<I", numbers.get(int.from_bytes(body[:4], "little"), 0)) + body[4:]
        elif kind == EXTENT:
            body = struct.pack("<4I", 0, len(places.rows) - 1, 0, len(places.columns) - 1)
        if kind != BLANK:
            kept += [_packed(kind), _packed(len(body)), body]
    return b"".join(kept)


def _comments(package: zipfile.ZipFile, sheet: str) -> Iterator[tuple[str, str]]:
    address = ""
    for link in links_of(package, sheet).values():
        for kind, body in _records(package, link.part) if link.kind == "comments" else ():
            if kind == COMMENT:
                address = address_of(*struct.unpack_from("<4xI4xI", body))
            elif kind == COMMENT_TEXT:
                yield comment_on(address, _string(body, 1)[0])


def _records(package: zipfile.ZipFile, part: str) -> Iterator[tuple[int, bytes]]:
    data, at = package.read(part) if part in package.NameToInfo else b"", 0
    while at < len(data):
        kind, at = _number(data, at)
        size, at = _number(data, at)
        yield kind, data[at : at + size]
        at += size


def _number(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits to a byte, with the top bit set on all but the last."""
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def _packed(number: int) -> bytes:
    return (
        bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _packed(number >> 7)
    )


def _string(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * struct.unpack_from("<I", body, at)[0]
    return body[at + 4 : end].decode("utf-16-le"), end
