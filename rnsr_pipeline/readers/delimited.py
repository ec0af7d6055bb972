"""CSV and TSV, as one sheet."""

import csv
import io
import re

import clevercsv

from rnsr_pipeline.document import Cell, Document, Unreadable
from rnsr_pipeline.readers.flow import Flow, one_line
from rnsr_pipeline.readers.sheet import require_within_limit, write_sheet
from rnsr_pipeline.readers.text import decode

SEPARATORS = ",;\t|"
SAMPLE_LINES = 60
_DECLARED = re.compile(r'(?i)"?sep=(.)"?\n')
_AS_TEXT = re.compile(r'="(.*)"')  # how Excel is told to keep leading zeros


def read_delimited(data: bytes) -> Document:
    text = decode(data)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = "\n".join(re.findall(r".+", text[:50_000])[:SAMPLE_LINES])
        dialect = (
            clevercsv.Detector().detect(sample, delimiters=list(SEPARATORS)) if sample else None
        )
        separator = (dialect and dialect.delimiter) or "\x1f"
    require_within_limit(text.count(separator))
    csv.field_size_limit(len(text) + 1)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    for number, fields in enumerate(reader):
        texts = (one_line(_AS_TEXT.sub(r"\1", f) if f[:1] == "=" else f) for f in fields)
        rows.append([Cell(number, col, field) for col, field in enumerate(texts) if field])
        if reader.line_num > number + 1 and any(
            f.count("\n") > 1 and f.count(separator) > f.count("\n") > 0 and f.endswith("\n")
            for f in fields
        ):
            raise Unreadable(f"a quotation mark in row {number + 1} is never closed")
    flow = Flow("csv")
    return flow.end_page(write_sheet(flow, rows))
