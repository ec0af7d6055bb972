"""Labelled values outside tables, such as "Invoice no: 1042"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from rnsr_pipeline.model.document import Document, Grid
from rnsr_pipeline.model.table import Value
from rnsr_pipeline.tables.type.conventions import Conventions, conventions_of
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import read_figure

LONGEST_VALUE = 200
LONGEST_LINE = 240

_PIECE = re.compile(r"\S+(?: \S+)*")  # two spaces or a tab end a piece
_WORD = r"[\w#%./&'’()°º-]{1,24}"
_KEY = rf"[^\W\d_a-z][\w#%./&'’()°º-]{{0,30}}(?: {_WORD}){{0,4}}?"
_LABEL = re.compile(rf"(?:[-*] )?[*_]*({_KEY})[*_]* ?(:)?[*_]*")
_LABELLED = re.compile(rf"(?:[-*] )?[*_]*({_KEY})[*_]* ?:[*_]* (.+)")
_NUMBERED = re.compile(
    r"(?:#+ )?((?:[A-ZÄÖÜ][^\W\d_]+ ){1,3}(?i:no\.?|nr\.?|n[°º]|number|#)"
    r"|(?i:(?:tax )?invoice|credit note|rechnung|facture|factura))"
    r" ?([A-Z/-]*\d[\w/-]*)(?: .{0,30})?"
)
_CODE = re.compile(r"[A-Z\d][A-Z\d/.-]*\d[A-Z\d/-]*")

Span = tuple[int, int]


class Field(Struct, array_like=True):
    key: str
    text: str
    value: Value
    page: int
    char_start: int
    char_end: int


def find_fields(document: Document) -> list[Field]:
    conventions = conventions_of(document)
    tabled: dict[int, list[Span]] = defaultdict(list)
    found: list[tuple[int, str, Span]] = []
    for grid in document.grids:
        if not grid.fragment:
            tabled[grid.regions[0].page].append(
                (grid.regions[0].char_start, grid.regions[0].char_end)
            )
            found += _form_pairs(grid)
    for page in document.pages:
        start = 0
        for low, high in [
            *sorted(tabled[page.number]),
            (len(page.text) if page.deleted_from is None else page.deleted_from, 0),
        ]:
            found += [(page.number, *pair) for pair in _text_pairs(page.text, start, low)]
            start = high
    fields = []
    for number, key, (start, end) in sorted(found, key=lambda pair: (pair[0], pair[2])):
        text = document.pages[number - 1].text[start:end]
        if 0 < len(text) <= LONGEST_VALUE:
            fields.append(Field(key, text, _value(text, conventions), number, start, end))
    return fields


def _form_pairs(grid: Grid) -> Iterator[tuple[int, str, Span]]:
    """A small table with labels beside or above single values is a form."""
    rows = defaultdict(list)
    for cell in grid.cells[:80]:
        rows[cell.row].append(cell)
    if grid.header_rows == 1 and len(rows) == 2 and len(rows[0]) == len(rows[1]):
        pairs = list(zip(rows[0], rows[1], strict=True))
    elif grid.header_rows == 0 and len(rows) <= 20 and grid.width <= 4:
        even = [row for row in rows.values() if len(row) % 2 == 0]
        pairs = [pair for row in even for pair in zip(row[::2], row[1::2], strict=True)]
    else:
        return
    for label, value in pairs:
        if match := _LABEL.fullmatch(label.plain):
            yield value.page, match[1], (value.char_start, value.char_end)


def _text_pairs(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    waiting: list[str] = []  # labels that filled the line above
    firm = False  # and that end in colons
    for line in text[start:end].split("\n"):
        if line and len(line) < LONGEST_LINE and (waiting or _may_hold_field(line)):
            pieces = list(_PIECE.finditer(text, start, start + len(line)))
            labels = [_LABEL.fullmatch(piece[0]) for piece in pieces]
            if (
                len(waiting) == len(pieces)
                and ":" not in line
                and (firm or any(_is_datum(p[0]) for p in pieces))
            ):
                pairs = zip(waiting, pieces, strict=True)
                yield from (
                    (key, p.span()) for key, p in pairs if len(pieces) > 1 or len(p[0]) < 40
                )
            else:
                yield from _line_pairs(pieces, labels)
            firm = all(label and label[2] for label in labels)
            all_labels = firm or (len(labels) > 1 and all(labels) and not re.search(r"\d", line))
            waiting = [label[1] for label in labels if label] if all_labels else []
        start += len(line) + 1


def _may_hold_field(line: str) -> bool:
    return ":" in line or "  " in line or "\t" in line or len(line) < 70


def _line_pairs(
    pieces: list[re.Match[str]], labels: list[re.Match[str] | None]
) -> Iterator[tuple[str, Span]]:
    for index, (piece, label) in enumerate(zip(pieces, labels, strict=True)):
        rest = pieces[index + 1 : index + 3]
        if inline := _LABELLED.fullmatch(piece[0]) or _NUMBERED.fullmatch(piece[0]):
            yield inline[1], (piece.start() + inline.start(2), piece.start() + inline.end(2))
        elif label and rest and rest[0][0] == ":":
            if rest[1:] and ":" not in rest[1][0]:
                yield label[1], rest[1].span()
        elif label and rest and rest[0][0][0] == ":":
            yield label[1], (rest[0].end() - len(rest[0][0].lstrip(": ")), rest[0].end())
        elif label and rest and ":" not in rest[0][0]:
            value = rest[0][0]
            is_page_number = value.isdigit() and len(value) < 4
            if label[2] or (_is_datum(value) and not is_page_number and len(pieces) <= 4):
                yield label[1], rest[0].span()


def _is_datum(text: str) -> bool:
    return bool(read_figure(text) or read_date(text) or _CODE.fullmatch(text))


def _value(text: str, conventions: Conventions) -> Value:
    if date := read_date(text):
        return Value(date=date.iso(date.proves or conventions.date_order))
    figure = read_figure(text)
    if figure is None or figure.padded:
        return Value()
    mark = figure.proves or conventions.decimal_mark
    groups_by_comma = figure.with_point and figure.with_point.decimals == 0
    if mark is None and (not figure.ambiguous or (groups_by_comma and not conventions.continental)):
        mark = "."
    reading = figure.reading(mark) if mark else None
    if reading is None or not (figure.unit in ("", "%") or is_currency(figure.unit)):
        return Value()
    unit = conventions.dollar if figure.unit == "USD" else figure.unit
    number = -abs(reading.value) if figure.side == "CR" else reading.value
    return Value(number * figure.scale, reading.decimals, unit)
