"""CSV and TSV, as one sheet."""

import csv
import io
import re
from collections.abc import Iterator
from decimal import Decimal

import clevercsv

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_text
from rnsr_pipeline.readers.sheets.limits import MOST_CELLS, require_within_limit
from rnsr_pipeline.readers.text.plain import decode

SEPARATORS = ",;\t|"
SAMPLE, SAMPLE_LINES = 50_000, 60
_DECLARED = re.compile(r'(?i)"?sep=(.)"?\n')
_SPLIT_FIGURE = re.compile(r"(?:^|,)\W?\d+,(?:\d{3}(?:\.\d+)?|\d\d)(?:,|$)")
_DIGITS = re.compile(r"\W?[\d.]+")
_EXPONENT = re.compile(r"-?\d\.\d+[Ee][-+]0?\d")  # a larger one is a mangled identifier
_AS_TEXT = re.compile(r'="(.*)"')  # how Excel is told to keep leading zeros


def csv_rows(data: bytes) -> tuple[Iterator[list[str]], str]:
    """The rows, and their separator."""
    if len(data) > MOST_CELLS:  # counted in the bytes, since to find their encoding is slow
        opening = data[:SAMPLE].replace(b"\0", b"").decode("latin-1").lstrip("ï»¿ÿþ")
        separators = data.count(_separator(re.sub("\r\n?", "\n", opening)).encode("latin-1"))
        require_within_limit(separators + (data.count(b"\n") or data.count(b"\r")))
    text = decode(data)
    separator = _separator(text)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    csv.field_size_limit(max(len(text) + 1, csv.field_size_limit()))  # it is the whole process's
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), separator


def _separator(text: str) -> str:
    if declared := _DECLARED.match(text):
        return declared[1]
    sample = "\n".join(re.findall(r".+", text[:SAMPLE])[:SAMPLE_LINES])
    dialect = clevercsv.Detector().detect(sample, delimiters=list(SEPARATORS)) if sample else None
    return (dialect and dialect.delimiter) or "\x1f"


def read_delimited(data: bytes) -> Content:
    reader, separator = csv_rows(data)
    rows: list[list[Cell]] = []
    width = 0  # of the header
    for number, fields in enumerate(reader):
        if fields and fields[-1].endswith("\n") and fields[-1].count(separator) > 1:
            raise Unreadable(f"a quotation mark in row {number + 1} is never closed")
        row = [
            Cell(number, col, text) for col, field in enumerate(fields) if (text := _text(field))
        ]
        if (
            separator == ","
            and 1 < width < len(fields)
            and row
            and _SPLIT_FIGURE.search(",".join(fields))
            and row[-1].col >= width
            and len(rows[-1]) > 1
        ):
            raise Unreadable(
                f"row {number + 1} is wider than the header; a figure's comma needs quotation marks"
            )
        if (len(row) > 1 and not any(_DIGITS.fullmatch(cell.text) for cell in row)) or not row:
            width = max(width, len(fields)) if row else 0
        rows.append(row)
    flow = Flow("csv")
    flow.sheet(rows)
    return flow.end_page()


def _text(field: str) -> str:
    if match := _AS_TEXT.fullmatch(field):
        return match[1]
    return f"{Decimal(field):f}" if _EXPONENT.fullmatch(field) else cell_text(field)
