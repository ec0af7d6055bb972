"""A worksheet that keeps text as text, and refuses what it cannot hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from math import isfinite
from pathlib import Path
from textwrap import wrap
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from rnsr_query.errors import RnsrError
from rnsr_query.export.dataset import as_text

# Excel's limits.
MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767
LARGEST_EXACT_INTEGER = 10**15 - 1
LONGEST_TEXT_FORMATTED = 255  # older versions show a longer text in the text format as ####
FIRST_DATE = date(1900, 3, 1)  # spreadsheets disagree about earlier days, or have none

WIDEST_COLUMN = 60  # characters, so that a long text leaves other columns on the screen
COLUMN_MARGIN = 4  # characters, for bold letters and a filter's button
HEADING = {"bold": True, "bottom": 1, "bg_color": "#F2F2F2"}
_ON_THE_RIGHT = {"align": "right", "indent": 2}
LINE_HEIGHT, TALLEST_ROW = 15, 409  # points
Style = dict[str, Any]  # XlsxWriter's properties of a format


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[Any, Any] = {}
        self.sheets: list[Worksheet] = []

    def add_sheet(self, title: str) -> "Worksheet":
        self.sheets.append(Worksheet(self, self._book.add_worksheet(title)))
        return self.sheets[-1]

    def format(self, style: Style) -> Any:
        if (key := tuple(style.items())) not in self._formats:
            self._formats[key] = self._book.add_format(style)
        return self._formats[key]


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    """Its temporary files hold documents' text too, so they stay in the same folder."""
    book = xlsxwriter.Workbook(path, {"tmpdir": path.parent, "use_zip64": True})
    workbook = Workbook(book)
    yield workbook
    for sheet in workbook.sheets:
        sheet.fit_columns()
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error  # the OSError, such as a full disk


class Worksheet:
    def __init__(self, book: Workbook, sheet: Any) -> None:
        self._book = book
        self.sheet = sheet  # XlsxWriter's own
        self._widths: dict[int, int] = defaultdict(int)

    def require_room(self, rows: int, columns: int) -> None:
        for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
            if count > most:
                raise RnsrError(
                    f"{self.sheet.name} needs {count:,} {what}, and a worksheet holds {most:,};"
                    " export fewer, or to CSV or Parquet"
                )

    def write_table(
        self, header: Sequence[str], rows: Sequence[Sequence[Any]], styles: Sequence[Style] = ()
    ) -> None:
        """With a heading that stays in view, and filters."""
        self.require_room(len(rows) + 1, len(header))
        styles = styles or [{}] * len(header)
        for col, name in enumerate(header):
            first = next((row[col] for row in rows if row[col] is not None), "")
            is_on_right = isinstance(first, int | float | date)
            # The indent keeps a heading clear of its filter's button.
            self.write(0, col, name, HEADING | (_ON_THE_RIGHT if is_on_right else {}))
        for number, row in enumerate(rows, 1):
            for col, value in enumerate(row):
                if value is not None:
                    self.write(number, col, value, styles[col])
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, len(rows), len(header) - 1)
        self.sheet.repeat_rows(0)

    def write(self, row: int, col: int, value: Any, style: Style, widens: bool = True) -> None:
        """A value that a spreadsheet would change is written as text."""
        if isinstance(value, bool):
            self.sheet.write_boolean(row, col, value, self._book.format(style))
            width = len("FALSE")
        elif isinstance(value, date) and value >= FIRST_DATE:
            dated = self._book.format(style | {"num_format": "yyyy-mm-dd"})
            self.sheet.write_datetime(row, col, value, dated)
            width = len("yyyy-mm-dd")
        elif _is_exact_number(value):
            self.sheet.write_number(row, col, value, self._book.format(style))
            width = _shown_width(value, style.get("num_format", ""))
        else:
            text = as_text(value) or ""
            self._write_text(row, col, text, style)
            width = len(text)
            if style.get("text_wrap") and (lines := _wrapped_lines(text)) > 1:
                self.sheet.set_row(row, min(lines * LINE_HEIGHT, TALLEST_ROW))
        if widens and width > self._widths[col]:
            self._widths[col] = width

    def merge(self, row: int, col: int, rows: int, columns: int, style: Style) -> None:
        """Before the first of the cells is written."""
        last = row + rows - 1, col + columns - 1
        self.sheet.merge_range(row, col, *last, "", self._book.format(style))

    def _write_text(self, row: int, col: int, text: str, style: Style) -> None:
        if (length := len(text.encode("utf-16-le", "replace")) // 2) > LONGEST_TEXT:
            raise RnsrError(
                f"row {row + 1} of {self.sheet.name} has a text of {length:,} characters, and a"
                f" worksheet's cell holds {LONGEST_TEXT:,}; export to CSV or Parquet"
            )
        # The text format keeps 007 as it is when the cell is edited.
        form = self._book.format(
            style | {"num_format": "@" if length <= LONGEST_TEXT_FORMATTED else "General"}
        )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
            self.sheet.write_rich_string(row, col, text[0], text[1], text[2:], form)
        else:
            self.sheet.write_string(row, col, text, form)

    def fit_columns(self) -> None:
        for col, width in self._widths.items():
            self.sheet.set_column(col, col, min(width, WIDEST_COLUMN) + COLUMN_MARGIN)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)


def _wrapped_lines(text: str) -> int:
    """LibreOffice does not work out a row's height for itself."""
    return sum(len(wrap(line, WIDEST_COLUMN)) or 1 for line in text.splitlines())


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) <= LARGEST_EXACT_INTEGER
    return isinstance(value, float) and isfinite(value)


def _shown_width(value: float, number_format: str) -> int:
    """At least as wide as the number is shown, since a narrow column shows only ####."""
    if not number_format:
        return len(f"{value:.10g}")
    longest = max(map(len, number_format.replace('"', "").replace("#,##", "").split(";")))
    return len(f"{value:,.0f}") + longest
