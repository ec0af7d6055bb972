"""The labelled values of a document, such as "Invoice no: 1042", outside its tables of data."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import exp
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.model.document import Box, Document, Grid
from rnsr_pipeline.model.table import Value
from rnsr_pipeline.records.labelled.form import Form, Forms, Item, Span
from rnsr_pipeline.records.labelled.pairs import LONGEST_LABEL, Pair, pairs_of
from rnsr_pipeline.records.weights import PAIR
from rnsr_pipeline.tables.type.conventions import Conventions, conventions_of
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import read_figure

LONGEST_VALUE = 200  # characters
SURE = 1.5  # the score of a pair that shows how the page sets its labels
BOX_HEIGHT = 12  # type sizes
SHORTEST_LIST = 3  # pairs; two may stand in line by chance
LIST_REACH = 5  # type sizes: a list of labels goes on over a few that have no value
LARGEST_FORM = 20  # rows; more, in two columns, is a list
WIDEST_FORM = 5  # columns: two of labels, two of values, and an address beside them
_LABEL_OR_CODE = re.compile(r"[^\W\d]:(?!\S)|(?<!\d)(?!(?:19|20)\d\d\b)\d{4}")


class Field(Struct, array_like=True):
    key: str
    text: str
    value: Value
    page: int
    char_start: int
    char_end: int
    box: Box | None
    confidence: float


def find_fields(document: Document) -> list[Field]:
    conventions, forms = conventions_of(document), Forms(document)
    fields = []
    for page in document.pages:
        tables = [grid.regions[0] for grid in forms.grids[page.number] if _holds_data(grid)]
        form = forms.of(page, without=[(table.char_start, table.char_end) for table in tables])
        for pair in sorted(_chosen(_proposed(form)), key=lambda pair: pair.value.start):
            value = pair.value
            place = page.number, value.start, value.end, form.box(value)
            confidence = round(1 / (1 + exp(-pair.score)), 2)
            typed = _value(value.text, conventions)
            fields.append(
                Field(pair.label.text.strip("*_ "), value.text, typed, *place, confidence)
            )
    return fields


def _holds_data(grid: Grid) -> bool:
    rows = grid.cells[-1].row + 1 - grid.header_rows
    if rows > LARGEST_FORM or grid.fragment:
        return not grid.fragment
    is_headed = grid.header_rows > 0 and rows > 1 and _has_headings(grid)
    return is_headed or (grid.width > 2 and _is_mostly_figures(grid))


def _has_headings(grid: Grid) -> bool:
    """A form that is taken for a table has labels or values in its first row, or gaps."""
    header = [cell for cell in grid.cells if cell.row < grid.header_rows]
    if grid.width > WIDEST_FORM:
        return True
    if any(_LABEL_OR_CODE.search(cell.plain) for cell in header):
        return False
    has_figures = sum(bool(read_figure(cell.plain)) for cell in grid.cells) > 1
    return has_figures or sum(cell.col_span for cell in header) >= grid.width


def _is_mostly_figures(grid: Grid) -> bool:
    return 2 * sum(bool(read_figure(cell.plain)) for cell in grid.cells) > len(grid.cells)


def _proposed(form: Form) -> list[Pair]:
    pairs = [
        pair
        for row in form.rows
        for item in row
        if len(item.text) <= LONGEST_LABEL or ":" in item.text[:LONGEST_LABEL]
        for pair in pairs_of(form, item)
        if len(pair.value.text) <= LONGEST_VALUE
    ]
    sure: dict[Hashable, list[Item]] = defaultdict(list)
    for pair in pairs:
        if pair.score > SURE and not pair.features.get("inline"):
            sure[_style(pair)].append(pair.label)
    listed = _listed(pairs)
    for index, pair in enumerate(pairs) if sure or listed else ():
        is_listed = _is_in_line(pair.label, listed.get(_columns(pair), ()))
        if pair.score <= SURE and (
            is_listed or any(_are_near(pair, label) for label in sure.get(_style(pair), ()))
        ):
            pairs[index] = replace(pair, score=pair.score + PAIR["set_like_a_sure_pair"])
    pairs = [pair for pair in pairs if pair.score > 0]
    labels: dict[Hashable, list[Item]] = defaultdict(list)
    for label in (label for column in _listed(_chosen(pairs)).values() for label in column):
        labels[_setting(label)].append(label)
    has_value = {pair.label.start for pair in pairs if pair.features.get("beside")}
    for index, pair in enumerate(pairs):
        value = pair.value
        if value.start in has_value and _is_in_line(value, labels.get(_setting(value), ())):
            pairs[index] = replace(pair, score=pair.score + PAIR["value_among_labels"])
    return [pair for pair in pairs if pair.score > 0]


def _listed(pairs: list[Pair]) -> dict[Hashable, list[Item]]:
    """The labels of likely pairs that stand under each other, with their values in line too."""
    columns: dict[Hashable, list[Item]] = defaultdict(list)
    for pair in pairs:
        if pair.score > 0 and pair.features.get("beside"):
            columns[_columns(pair)].append(pair.label)
    return {key: labels for key, labels in columns.items() if len(labels) >= SHORTEST_LIST}


def _columns(pair: Pair) -> Hashable:
    return round(pair.label.x0), round(pair.value.x0), bool(pair.features.get("beside"))


def _setting(item: Item) -> Hashable:
    return round(item.x0), round(item.size), item.bold


def _is_in_line(item: Item, labels: Iterable[Item]) -> bool:
    return any(abs(item.base - label.base) < LIST_REACH * item.size for label in labels)


def _style(pair: Pair) -> Hashable:
    return bool(pair.features.get("above")), round(pair.label.size), pair.label.bold


def _are_near(pair: Pair, other: Item) -> bool:
    """Whether another label could be of the same box."""
    label = pair.label
    is_in_line = min(abs(label.x0 - other.x0), abs(label.x1 - other.x1)) < label.size
    reach = (
        BOX_HEIGHT * label.size if is_in_line or pair.features.get("two_column_box") else label.size
    )
    return abs(label.base - other.base) < reach


def _chosen(pairs: Iterable[Pair]) -> list[Pair]:
    """The best first. No text is used twice, as a label or as a value."""
    used: dict[int, list[Span]] = {}
    chosen = []
    for pair in sorted(pairs, key=attrgetter("score"), reverse=True):
        parts = pair.label, pair.value
        if not any(a < p.end and p.start < b for p in parts for a, b in used.get(p.row, ())):
            chosen.append(pair)
            for part in parts:
                used.setdefault(part.row, []).append((part.start, part.end))
    return chosen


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
