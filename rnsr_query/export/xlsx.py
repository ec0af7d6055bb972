"""A workbook with a sheet for each dataset, then one of units and notes, and one of sources."""

import re
from datetime import date
from math import isclose
from pathlib import Path
from typing import Any

from rnsr_query.export.dataset import Column, Dataset, Printed, PrintedCell, SourceRow
from rnsr_query.export.worksheet import Style, Workbook, Worksheet, new_workbook
from rnsr_query.format.names import unique_names
from rnsr_query.sql.result_units import SCALE_NAMES, UNKNOWN_UNIT
from rnsr_query.values.currencies import is_currency

LONGEST_PLAIN_TITLE = 27  # of the 31 characters that a sheet's name may have, the rest number it
MOST_DECIMALS = 6  # that are shown. The cell keeps them all
_INDEX, _NOTES, _SOURCES = "sheets", "notes", "sources"
_ROW_STYLES: dict[str, Style] = {
    "header": {"bold": True, "bg_color": "#F2F2F2"},
    "section": {"bold": True},
    "total": {"bold": True, "top": 1},
}
_PRINTED_NUMBER = re.compile(r"([^\d.,]*)([.,]?\d(?:[\d.,'’\s]*\d)?)(\D*?)( ?\(\d\))?")
_SIGNS = re.compile(r"[-−–(]|\b[CD][Rr]\b")


def write_xlsx(datasets: list[Dataset], path: Path, digest: str) -> None:
    names = [dataset.name for dataset in datasets]
    reserved = [_INDEX, _NOTES, _SOURCES]
    titles = unique_names([*reserved, *map(_title, names)])[len(reserved) :]
    with new_workbook(path) as book:
        if titles != names:
            index = list(zip(titles, names, strict=True))
            book.add_sheet(_INDEX).write_table(["sheet", "table"], index)
        for title, dataset in zip(titles, datasets, strict=True):
            sheet = book.add_sheet(title)
            if dataset.printed:
                _write_printed(sheet, dataset, dataset.printed)
            else:
                styles = [_style(c, n, dataset.rows) for n, c in enumerate(dataset.columns)]
                sheet.write_table([c.name for c in dataset.columns], dataset.rows, styles)
        write_notes_and_sources(book, dict(zip(titles, datasets, strict=True)), digest)


def write_notes_and_sources(book: Workbook, datasets: dict[str, Dataset], digest: str) -> None:
    """`datasets` are by the titles of their sheets."""
    notes: list[tuple[Any, ...]] = []
    for title, dataset in datasets.items():
        notes += [(title, "query", dataset.sql)] * bool(dataset.sql)
        notes += [(title, "note", note) for note in dataset.notes]
        notes += [
            (title, f"unit of {column.name}", unit)
            for column in dataset.columns
            if (unit := column.unit_in_words())
        ]
    notes.append((None, "corpus digest", digest))
    top: Style = {"valign": "top"}
    styles = [top, top, top | {"text_wrap": True}]
    book.add_sheet(_NOTES).write_table(["sheet", "about", "text"], notes, styles)
    sources = [(title, *row) for title, dataset in datasets.items() for row in dataset.sources]
    book.add_sheet(_SOURCES).write_table(["sheet", *SourceRow._fields], sources)


def _title(name: str) -> str:
    name = re.sub(r"[][:*?/\\']", "_", name)
    return name if len(name) <= LONGEST_PLAIN_TITLE else f"{name[:22]}{name[-4:]}"


def _style(column: Column, place: int, rows: list[tuple[Any, ...]]) -> Style:
    """A figure is shown with its unit and scale, which are no part of its value."""
    if not column.holds_figures:
        return {"num_format": "0"} if column.type == "integer" else {}
    figures = {row[place] for row in rows if isinstance(row[place], float)}
    decimals = max(map(_decimals, figures), default=0)
    shown = _digits(2 if decimals == 1 and _is_money(column) else decimals, is_grouped=True)
    if column.unit and column.unit != UNKNOWN_UNIT:
        scale = column.unit.scale
        size = "x?" if scale is None else SCALE_NAMES.get(scale, f"x{scale}").removesuffix("s")
        if words := " ".join(filter(None, [size, column.unit.name])):
            shown += _literal(f" {words}")
    return {"num_format": shown}


def _is_money(column: Column) -> bool:
    if column.unit:
        return column.unit.scale == 1 and is_currency(column.unit.name)
    return any(name.endswith("currency") for name in column.unit_columns)


def _decimals(value: float) -> int:
    return len(f"{value:.{MOST_DECIMALS}f}".rstrip("0").partition(".")[2])


def _digits(decimals: int, is_grouped: bool) -> str:
    return "#,##" * is_grouped + "0" + f".{'0' * decimals}" * bool(decimals)


def _literal(text: str) -> str:
    text = re.sub(r'["\\;\x00-\x1f]', "", text)
    return f'"{text}"' if text else ""


def _write_printed(sheet: Worksheet, dataset: Dataset, printed: Printed) -> None:
    top = len(printed.captions) + bool(printed.captions)
    height = max((cell.row + cell.row_span for cell in printed.cells), default=0)
    sheet.require_room(top + height + 2, len(dataset.columns))
    for row, caption in enumerate(printed.captions):
        sheet.write(row, 0, caption, {"italic": True} if row else {"bold": True}, widens=False)
    figures = {cell.col for cell in printed.cells if cell.value is not None}
    for cell in printed.cells:
        value, style = _printed_value(cell)
        style = _ROW_STYLES.get(cell.row_kind, {}) | style
        if cell.col in figures:
            style |= {"align": "right" if cell.col_span == 1 else "center"}
        if cell.row_span * cell.col_span > 1:
            sheet.merge(top + cell.row, cell.col, cell.row_span, cell.col_span, style)
        sheet.write(top + cell.row, cell.col, value, style, widens=cell.col_span == 1)
    (source,) = dataset.sources
    line = f"Source: {source.path}, page {source.pages} ({source.trust})"
    sheet.write(top + height + 1, 0, line, {"italic": True}, widens=False)
    sheet.sheet.hide_gridlines(2)


def _printed_value(cell: PrintedCell) -> tuple[Any, Style]:
    """A figure is a number, with a format that shows the signs that were printed around it."""
    if cell.row_kind == "header":
        return cell.text, {}
    if cell.date:
        return date.fromisoformat(cell.date), {}
    if cell.value is None or not any(map(str.isdigit, cell.text)):
        return cell.text, {}
    match = _PRINTED_NUMBER.fullmatch(cell.text)
    if not match:
        return cell.value, {}
    before, number, after, footnote = match.groups("")
    digits = re.sub(r"\D", "", number)
    places = (n for n in range(len(digits) + 1) if isclose(int(digits) / 10**n, abs(cell.value)))
    decimals = next(places, _decimals(cell.value)) if cell.value else len(digits) - 1
    plain = _digits(decimals, is_grouped=len(number) - len(digits) > bool(decimals))
    as_printed = _literal(before) + plain + _literal(after + footnote)
    if bool(_SIGNS.search(before + after)) != (cell.value < 0):
        return cell.value, {"num_format": plain}
    return cell.value, {"num_format": f"{plain};{as_printed}" if cell.value < 0 else as_printed}
