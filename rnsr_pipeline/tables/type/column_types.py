"""Type a grid column by column, conservatively, and record the rule."""

import datetime
import re
from collections import Counter
from itertools import pairwise
from operator import attrgetter

from rnsr_pipeline.model.document import Cell, Document, Grid
from rnsr_pipeline.model.table import Column, KeptAsText, Row, Table, Value
from rnsr_pipeline.tables.find.stitch import stitch
from rnsr_pipeline.tables.labels import (
    is_carried,
    names_balance,
    names_identifier,
    names_quantity,
    names_surcharge,
    names_total,
)
from rnsr_pipeline.tables.type.conventions import Conventions, conventions_of
from rnsr_pipeline.tables.type.durations import type_durations
from rnsr_pipeline.tables.type.headings import name_columns
from rnsr_pipeline.tables.type.minor_units import join_minor_units
from rnsr_pipeline.tables.type.scales import give_own_scale
from rnsr_pipeline.tables.type.units import Units
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.dates import is_year, read_date
from rnsr_query.values.measures import measure_named
from rnsr_query.values.numbers import (
    DecimalMark,
    Figure,
    is_nil,
    is_zero_dash,
    majority_mark,
    read_figure,
)

_STORED = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?\n)*+")
_BARE = re.compile(r"\d+\.?")
_MARK_NAMES: dict[DecimalMark, str] = {".": "decimal point", ",": "decimal comma"}

Entry = tuple[int, Cell]  # a body cell, and its place among the grid's cells


def type_tables(document: Document) -> list[Table]:
    conventions = conventions_of(document) if document.grids else Conventions()
    return [type_grid(join_minor_units(grid), conventions) for grid in stitch(document)]


def type_grid(grid: Grid, conventions: Conventions) -> Table:
    columns, notes = name_columns(grid)
    headers = {*range(grid.header_rows), *grid.repeated_headers}
    cells_in_row = Counter(map(attrgetter("row"), grid.cells))
    body = _body(grid, headers, cells_in_row, len(columns))
    table = Table(grid, columns, [], [None] * len(grid.cells))
    figures = {
        col: _figures([cell.plain for _, cell in entries], columns[col].leaf)
        for col, entries in enumerate(body)
        if not _type_dates(table, col, entries, conventions)
        and not _type_stored(table, col, entries)
        and not type_durations(table, col, entries)
    }
    table_mark = majority_mark(f.proves for col in figures if col for f in figures[col] if f)
    for col, found in figures.items():
        _type_numbers(table, col, body[col], found, table_mark, conventions)
    table.rows = _rows(table, headers, cells_in_row)
    _give_units(table, body, notes, conventions)
    return table


def _is_summary_label(text: str) -> bool:
    return bool(names_total(text) or names_surcharge(text) or is_carried(text))


def _body(grid: Grid, headers: set[int], filled: Counter[int], width: int) -> list[list[Entry]]:
    """The cells that say what type each column is."""
    body: list[list[Entry]] = [[] for _ in range(width)]
    row, in_body = -1, False
    for entry in enumerate(grid.cells):
        cell = entry[1]
        if cell.row != row:
            row, in_body = cell.row, cell.row not in headers
            if filled[row] == 1:
                if width > 1 and not (cell.col and _figures([cell.plain], "")[0]):
                    continue
            elif cell.col and _is_summary_label(cell.plain):
                continue  # "VAT 20%" beside its amount is the row's label, whatever its column
        if in_body and cell.text and cell.unmarked != "":
            body[cell.col].append(entry)
    return body


def _figures(texts: list[str], heading: str) -> list[Figure | None]:
    figures = list(map(read_figure, texts))
    if names_quantity(heading):
        return figures
    units = {figure.unit for figure in figures if figure}
    odd = {unit for unit in units if not _is_unit(unit)}
    return [None if f and f.unit in odd else f for f in figures] if odd else figures


def _is_unit(text: str) -> bool:
    return text in ("", "%", "x") or is_currency(text) or bool(measure_named(text))


def _type_dates(table: Table, col: int, entries: list[Entry], conventions: Conventions) -> bool:
    if _type_day_numbers(table, col, entries):
        return True
    if not any(read_date(cell.plain) for _, cell in entries[:8]):
        return False
    dates = {text: read_date(text) for text in dict.fromkeys(cell.plain for _, cell in entries)}
    blanks = {text for text in dates if not dates[text] and (is_nil(text) or names_total(text))}
    entries = [entry for entry in entries if entry[1].plain not in blanks] if blanks else entries
    if sum(bool(dates[cell.plain]) for _, cell in entries) < 0.75 * len(entries):
        return False
    column = table.columns[col]
    orders = {date.proves for date in dates.values() if date and date.proves}
    order = next(iter(orders)) if orders else conventions.date_order
    doubtful = [text for text, date in dates.items() if date and not date.iso(order)]
    if doubtful:
        column.keep_as_text("ambiguous", f"{doubtful[0]} could have the day or the month first")
        return True
    column.type = "date"
    either = all(date.day_first == date.month_first for date in dates.values() if date)
    column.rule = (
        "date" if either else f"date, {order}, from the {'column' if orders else 'document'}"
    )
    for index, cell in entries:
        if date := dates[cell.plain]:
            table.values[index] = Value(date=date.iso(order))
        else:
            column.unread.append(cell.row)
    return True


def _type_day_numbers(table: Table, col: int, entries: list[Entry]) -> bool:
    """Dates that a spreadsheet saved without their format, as days since its epoch."""
    column = table.columns[col]
    is_dated = re.fullmatch(r"(?i)(?:(?!to\b)\w+ )?date|\w*datum", column.leaf)
    if not (is_dated and entries and all(re.fullmatch(r"[34]\d{4}", c.plain) for _, c in entries)):
        return False
    column.type, column.rule = "date", "date, from a spreadsheet's day numbers"
    for index, cell in entries:
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(cell.plain))
        table.values[index] = Value(date=day.isoformat())
    return True


def _type_stored(table: Table, col: int, entries: list[Entry]) -> bool:
    """A column of a sheet's own numbers, with no units, has nothing in it to interpret."""
    texts = [cell.text for _, cell in entries if cell.exact]
    column, lines = table.columns[col], "\n".join([*texts, ""])
    if len(texts) < max(1, len(entries)) or not _STORED.fullmatch(lines):
        return False
    if reason := _why_identifiers(column, col, texts):
        column.keep_as_text(*reason)
        return True
    decimals, values = 0, table.values
    while re.search(rf"\.\d{{{decimals + 1}}}", lines):
        decimals += 1
    for (index, _), number in zip(entries, map(float, texts), strict=True):
        values[index] = Value(number, decimals)
    column.type = column.rule = "number"
    return True


def _type_numbers(
    table: Table,
    col: int,
    entries: list[Entry],
    figures: list[Figure | None],
    table_mark: DecimalMark | None,
    conventions: Conventions,
) -> None:
    column = table.columns[col]
    if not (any(figures) or all(is_nil(c.plain) or names_total(c.plain) for _, c in entries)):
        return
    read = [(entry, figure) for entry, figure in zip(entries, figures, strict=True) if figure]
    others = [entry for entry, figure in zip(entries, figures, strict=True) if not figure]
    words = [cell for _, cell in others if not (is_nil(cell.plain) or names_total(cell.plain))]
    dashes = [index for index, cell in others if is_zero_dash(cell.plain)]
    is_numeric = len(read) + len(dashes) >= max(1, len(words) + (col == 0))
    if reason := _why_identifiers(column, col, [cell.plain for (_, cell), _ in read]):
        column.keep_as_text(*reason)
        return
    odd = sum(bool(re.search(r"\d", cell.plain)) for cell in words)
    if odd and (col == 0 or names_identifier(column.leaf) or 3 * odd > len(read) + len(dashes)):
        is_numeric = False  # codes, ranges or ratios, of which some happen to look like numbers
    if not is_numeric and (col == 0 or not read):
        return
    printed = [figure for (_, cell), figure in read if not cell.exact]
    mark, basis = _decimal_mark(printed, table_mark, conventions)
    if mark is None:
        is_mixed = len({figure.proves for figure in printed} - {None}) > 1
        column.keep_as_text(
            "mixed_marks" if is_mixed else "ambiguous", basis.format(_example(read))
        )
        return
    column.decimal_mark = mark
    sides = {figure.side for _, figure in read}
    column.sides = sorted(sides - {""})
    is_statement = sides != {""} and _in_credit(table)
    negative_side = "DR" if sides == {"DR", ""} or is_statement else "CR"
    stored_decimals = max(
        {f.with_point.decimals for (_, c), f in read if c.exact and f.with_point}, default=0
    )
    for (index, cell), figure in read:
        reading = figure.with_point if cell.exact else figure.reading(mark)
        assert reading is not None
        decimals = stored_decimals if cell.exact else reading.decimals
        number = -abs(reading.value) if figure.side in (negative_side, "OD") else reading.value
        table.values[index] = Value(number, decimals, figure.unit, figure.scale)
    if not is_numeric:
        column.keep_as_text("words", f"cells such as {words[0].plain[:30]!r} are not numbers")
        return
    for index in dashes:
        table.values[index] = Value(0.0)
    column.type, column.unread = "number", [cell.row for cell in words]
    rules = ["number", basis and f"{_MARK_NAMES[mark]}, from {basis}", "a dash is 0" * bool(dashes)]
    rules.append(f"{negative_side} is negative" * (negative_side in sides))
    column.rule = "; ".join(filter(None, rules))


def _in_credit(table: Table) -> bool:
    """Whether the balance is mostly CR, as on a bank's statement, where a credit is money held."""
    sides = Counter(
        c.plain[-2:].upper() for c in table.grid.cells if names_balance(table.columns[c.col].leaf)
    )
    return sides["CR"] > sides["DR"]


def _why_identifiers(column: Column, col: int, texts: list[str]) -> tuple[KeptAsText, str] | None:
    if not texts:
        return None
    if all(map(is_year, texts)) and (
        col == 0 or re.search(r"(?i)year|jahr|année|matur|due|expir", column.leaf)
    ):
        return "years", "years"
    if padded := re.search(r"\n(0\d+\.?)\n", "\n".join(["", *texts, ""])):
        return "identifiers", f"identifiers, such as {padded[1]}"
    if all(re.fullmatch(r"\+\d{10,}", text) for text in texts):
        return "telephones", "telephone numbers"
    bare = all(map(_BARE.fullmatch, texts))
    clauses = col == 0 and all(re.fullmatch(r"[\d.]+", text) for text in texts)
    if (bare or clauses or "exhibit" in column.leaf.lower()) and names_identifier(column.leaf):
        return "identifiers", "identifiers, by the heading"
    return None


def _decimal_mark(
    figures: list[Figure], table_mark: DecimalMark | None, conventions: Conventions
) -> tuple[DecimalMark | None, str]:
    """The column's decimal mark and what decided it, or no mark and why not."""
    proven = {figure.proves for figure in figures if figure.proves}
    if len(proven) > 1:
        return None, "it mixes decimal points and decimal commas"
    if proven:
        return proven.pop(), "the column"
    doubtful = [figure for figure in figures if figure.ambiguous]
    if not doubtful:
        return ".", ""
    adding = [mark for mark in _MARK_NAMES if _adds_up(figures, mark)]
    if len(adding) == 1:
        return adding[0], "its total"
    groups_by_comma = all(f.with_point and f.with_point.decimals == 0 for f in doubtful)
    if groups_by_comma and any(figure.unit in ("USD", "GBP", "INR", "JPY") for figure in figures):
        return ".", "its currency"
    if table_mark:
        return table_mark, "the rest of the table"
    if conventions.decimal_mark:
        return conventions.decimal_mark, "the rest of the document"
    if groups_by_comma and not conventions.continental:
        return ".", "the document's language"
    groups_by_point = all(f.with_comma and f.with_comma.decimals == 0 for f in doubtful)
    if groups_by_point and conventions.continental:
        return ",", "the document's language"
    # Nobody prints 360 beside 1.500 if that means one and a half.
    whole = [f.with_point.value for f in figures if f.with_point and not f.ambiguous]
    if (groups_by_point or groups_by_comma) and any(100 <= abs(n) < 1000 for n in whole):
        return "," if groups_by_point else ".", "its shorter figures"
    return None, "in {}, the separator could mark thousands or decimals"


def _adds_up(figures: list[Figure], mark: DecimalMark) -> bool:
    *terms, total = [reading.value for f in figures if (reading := f.reading(mark))]
    return len(terms) > 1 and abs(sum(terms) - total) < 1e-6


def _example(read: list[tuple[Entry, Figure]]) -> str:
    return next((cell.text for (_, cell), figure in read if figure.ambiguous), "")


def _rows(table: Table, headers: set[int], cells_in_row: Counter[int]) -> list[Row]:
    height = table.grid.height
    labels: list[list[str]] = [[] for _ in range(height)]
    has_number = [False] * height
    is_numbered = table.numbers_its_rows()
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if is_numbered and value and not cell.col:
            continue
        if value and value.number is not None:
            has_number[cell.row] = True
        elif not has_number[cell.row] and not is_nil(text := cell.plain):
            labels[cell.row].append(text)
            if cell.row_span > 1:
                for parts in labels[cell.row + 1 : cell.row + cell.row_span]:
                    parts.append(text)
    # The first row of a later page may be only the end of a row from the page before.
    body = (
        [cell for cell in table.grid.cells if cell.row not in headers]
        if table.grid.regions[1:]
        else []
    )
    wrapped = {b.row for a, b in pairwise(body) if a.page != b.page and b.col > 0}
    rows, section = [], ""
    for index, parts in enumerate(labels):
        label = " ".join(parts)
        if index in headers:
            rows.append(Row("header", "", ""))
        elif (kind := table.grid.kinds.get(index)) and kind != "section":
            rows.append(Row(kind, label, section))
        elif kind or (
            cells_in_row[index] <= 1 and not has_number[index] and len(table.columns) > 1
        ):
            section = label
            rows.append(Row("section", label, ""))
        elif index in wrapped and not has_number[index] and any(has_number):
            rows.append(Row("memo", label, section))
        else:
            rows.append(Row("item", label, section))
            if section and names_total(label):
                section = ""
    return rows


def _give_units(
    table: Table, body: list[list[Entry]], notes: list[str], conventions: Conventions
) -> None:
    grid = table.grid
    first_sections = [
        row.label for row in table.rows[: grid.header_rows + 2] if row.kind == "section"
    ]
    corner = f"{table.columns[0].heading} {notes[0]}"
    stated = [corner, *notes[1:], *first_sections, *reversed(grid.preamble.split("\n")[-4:])]
    units = Units(table, body, stated, conventions)
    for col, column in enumerate(table.columns):
        if column.type != "number" and not column.kept_as_text:
            continue
        if found := [(cell, value) for index, cell in body[col] if (value := table.values[index])]:
            units.fill(col, notes[col], [(cell.row, value) for cell, value in found])
            give_own_scale(table, col, found, notes[col], stated)
