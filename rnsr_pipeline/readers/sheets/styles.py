"""What a sheet shows beyond its values: units, hidden cells and formulas with no result."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from rnsr_pipeline.readers.sheets.far_cells import Places
from rnsr_pipeline.readers.unseen import Look
from rnsr_query.values.currencies import currencies_in, currency_named, is_currency
from rnsr_query.values.measures import measure_named

IN_FULL = ","  # opens the meaning of a format that only displays its number in thousands
SCALED = "*"  # stands before a scale that the format writes after its number
_SCALE_WORDS = {"k": "thousand", "m": "million", "bn": "billion"}
# By Windows language code, as [MS-LCID] lists them.
_DOLLARS_BY_LOCALE = {
    0x1009: "CAD", 0x0C0C: "CAD", 0x0C09: "AUD", 0x1409: "NZD", 0x4809: "SGD", 0x1004: "SGD",
    0x3C09: "HKD", 0x0C04: "HKD", 0x080A: "MXN", 0x2C0A: "ARS", 0x340A: "CLP", 0x240A: "COP",
}  # fmt: skip
BUILT_IN_FORMATS = {9: "%", 10: "%"} | dict.fromkeys((5, 6, 7, 8, 42, 44), "$")

Runs = list[tuple[str, Look | None]]  # the parts of a cell's text; None is the cell's own look


@dataclass
class SheetStyles:
    formats: dict[str, str] = field(default_factory=dict)  # by address: "%", a currency, or zeros
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Any] | None = None  # first and last cells, where calamine cannot give them
    uncomputed: list[str] = field(default_factory=list)
    formulas: dict[str, str] = field(default_factory=dict)  # by address: "sum" or "statistic"
    bold: set[str] = field(default_factory=set)
    indents: dict[str, int] = field(default_factory=dict)
    row_levels: dict[int, int] = field(default_factory=dict)  # in the sheet's outline
    looks: dict[str, Look] = field(default_factory=dict)
    runs: dict[str, Runs] = field(default_factory=dict)
    has_marks: bool = False  # its values come with unseen text already marked
    asides: list[tuple[str, str]] = field(default_factory=list)  # such as ("Text box", its text)
    places: Places | None = None  # if its empty rows and columns were closed up


class Book(NamedTuple):
    data: bytes  # the file as calamine is to read it
    styles_of: Callable[[str], SheetStyles]


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    styles: SheetStyles
    lines: Iterable[tuple[int, Iterable[tuple[int, Any]]]]  # rows of values, each with its number


def address_of(row: int, col: int) -> str:
    return f"{column_letters(col)}{row + 1}"


def place_of(address: str) -> tuple[int, int]:
    letters, col = address.rstrip("0123456789"), 0
    for letter in letters:
        col = 26 * col + ord(letter) - 64
    return int(address[len(letters) :]) - 1, col - 1


@cache
def column_letters(col: int) -> str:
    return (column_letters(col // 26 - 1) if col > 25 else "") + chr(65 + col % 26)


@cache
def meaning_of(code: str) -> str:
    """The part of a number format that changes what a figure says."""
    positive = code.split(";")[0]
    is_divided = re.search(r"[0#],+(?![0#,])", re.sub(r'"[^"]*"', "", positive))
    unit = _unit_of(positive)
    if is_divided:
        return IN_FULL + unit
    suffix = re.search(r'[0#]\)?(?: |\\ )?(?:"|\\) ?(k|K|m|M|bn)"?(?:_.)?$', positive)
    is_scale = suffix and (is_currency(unit) or suffix[1] in "kK")
    return f"{unit}{SCALED}{_SCALE_WORDS[suffix[1].lower()]}" if suffix and is_scale else unit


def hides_numbers(code: str) -> bool:
    return code.replace('"', "").strip() == ";;;"


def _unit_of(positive: str) -> str:
    if re.fullmatch("00+", positive):
        return positive
    if "%" in re.sub(r'"[^"]*"|\\.', "", positive):
        return "%"
    if (dollar := re.search(r"\[\$\$-([0-9A-Fa-f]+)\]", positive)) and (
        code := _DOLLARS_BY_LOCALE.get(int(dollar[1], 16) & 0xFFFF)
    ):
        return code
    shown = re.sub(
        r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_.", lambda match: f" {match[1] or ''} ", positive
    )
    shown = re.sub(r'["\\]', "", shown)
    if codes := currencies_in(shown):
        return "$" if codes == ["USD"] else codes[0]
    word = re.sub(r"[^\w²³]|(?<![a-z])\d", "", shown)
    is_written_out = '"' in positive and word.lower() != "m"  # metres, or millions
    return (measure_named(word) or currency_named(word) or "") if is_written_out else ""


def kind_of_formula(formula: str, letters: str) -> str:
    """ "sum" or "statistic", if it takes only cells of its own column; otherwise nothing."""
    formula = re.sub(r"^=|[$\[\]. ]", "", formula.upper().replace("OF:", ""))
    cell = rf"{letters}\d+"
    cells = rf"{cell}(?:[:,;]{cell})*"
    term = rf"(?:{cell}|(?:SUM\(|SUBTOTAL\(1?0?9[,;]){cells}\))"
    if re.fullmatch(rf"\+?{term}(?:[-+]{term})*", formula) and not re.fullmatch(cell, formula):
        return "sum"
    is_statistic = re.fullmatch(rf"(?:AVERAGE|MEDIAN|MIN|MAX|COUNTA?|STDEV\w*)\({cells}\)", formula)
    return "statistic" if is_statistic else ""
