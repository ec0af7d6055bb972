"""The styles of a binary Excel workbook. See [MS-XLSB] for the layout."""

import struct
import zipfile
from collections.abc import Iterator
from typing import Any

from rnsr_pipeline.readers.sheets.styles import (
    BUILT_IN_FORMATS,
    SheetStyles,
    address_of,
    meaning_of,
)
from rnsr_pipeline.readers.sheets.xlsx import part_names

ROW, NUMBERS, FORMAT, STYLE, COLUMNS, SHEET, CELL_STYLES = 0, (2, 5, 9), 44, 47, 60, 156, 617
MERGED = 176


def xlsb_styles(package: zipfile.ZipFile) -> dict[str, SheetStyles]:
    codes = dict(BUILT_IN_FORMATS)
    meanings: list[str] = []
    for kind, body in (
        _records(package.read("xl/styles.bin")) if "xl/styles.bin" in package.namelist() else ()
    ):
        if kind == FORMAT:
            codes[struct.unpack_from("<H", body)[0]] = _string(body, 2)[0]
        elif kind == CELL_STYLES:
            meanings = []
        elif kind == STYLE:
            meanings.append(meaning_of(codes.get(struct.unpack_from("<H", body, 2)[0], "")))
    parts, styles = part_names(package, "xl/_rels/workbook.bin.rels"), {}
    for kind, body in _records(package.read("xl/workbook.bin")):
        if kind == SHEET:
            link, end = _string(body, 8)
            styles[_string(body, end)[0]] = _sheet(package.read(parts[link]), meanings)
    return styles


def _sheet(data: bytes, meanings: list[str]) -> SheetStyles:
    merged: list[Any] = []
    found, row = SheetStyles(merged=merged), 0
    for kind, body in _records(data):
        if kind == ROW:
            (row,) = struct.unpack_from("<I", body)
            found.hidden_rows.update([row] * bool(body[11] & 0x10))
        elif kind == COLUMNS and body[16] & 1:
            first, last = struct.unpack_from("<II", body)
            found.hidden_columns.update(range(first, min(last + 1, 16_384)))
        elif kind == MERGED:
            top, bottom, left, right = struct.unpack("<4I", body)
            merged.append(((top, left), (bottom, right)))
        elif kind in NUMBERS:
            col, style = struct.unpack_from("<II", body)
            if (style := style & 0xFFFFFF) < len(meanings) and meanings[style]:
                found.formats[address_of(row, col)] = meanings[style]
    return found


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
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


def _string(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * struct.unpack_from("<I", body, at)[0]
    return body[at + 4 : end].decode("utf-16-le"), end
