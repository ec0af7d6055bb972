"""What each row looks like before any arithmetic: its words, its style and its shape."""

import re
from collections import Counter
from functools import lru_cache

from msgspec import Struct

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import Series
from rnsr_query.values.dates import read_date

SAMPLE_ROWS = 300  # by which a table's usual row is known
LEAST_INDENT = 3.0  # points
MARKED = -1.0  # a row whose looks weigh this much is marked as a total in some way
_NOTHING, _NO_COLUMNS = frozenset[str](), frozenset[int]()
_FIGURES = re.compile(r"\d+")
_OUTLINE_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?(?: |$)")


class Look(Struct, eq=False):
    series: Series
    features: frozenset[str]
    prior: float  # that it is a total
    opens_section: bool
    totalled_later: frozenset[int] = frozenset()  # columns that it lacks and a later total has

    @property
    def index(self) -> int:
        return self.series.index

    @property
    def is_marked(self) -> bool:
        return self.prior >= MARKED

    def has(self, *features: str) -> bool:
        return not self.features.isdisjoint(features)


def looks_of(sheet: Sheet, proved_lines: set[int]) -> list[Look]:
    """`proved_lines` are rows that a product or a running balance shows to be items."""
    rows, usual = sheet.table.rows, _Usual(sheet)
    indexes = list(sheet.values)
    looks: list[Look] = []
    weighed: dict[frozenset[str], float] = {}
    for place, index in enumerate(indexes):
        row, values = rows[index], sheet.values[index]
        before, after = indexes[max(0, place - 1)], indexes[min(place + 1, len(indexes) - 1)]
        said = _said(_FIGURES.sub("1", row.label))  # so that "Part 7" and "Part 8" are asked once
        found = usual.features_of(index, before, after)
        if index in proved_lines and "says_only_total" not in said:
            found.append("is_proved_a_line")
        if row.label and row.label == row.section.rstrip(":"):
            found.append("repeats_its_heading")
        is_first = place == 0 or (place == 1 and _may_hold_codes(rows[before].label))
        if "says_all" in said and (is_first or index == after):
            found.append("says_all_at_an_end")
        if not usual.is_dated and len(row.label) < 25 and read_date(row.label):
            found += ["says_balance", "is_a_balance"]
        features = said.union(found) if found else said
        if features not in weighed:
            weighed[features] = _weigh(features)
        if sheet.outer:
            values = {sheet.outer.get(col, col): value for col, value in values.items()}
        numbers = {col: v.number or 0.0 for col, v in values.items() if not v.repeated}
        if len(numbers) < len(values):
            values = {col: values[col] for col in numbers}
        deducted = "says_less" in said or "says_less" in _said(row.section)
        opens = not looks or any(rows[n].kind == "section" for n in range(before + 1, index))
        series = Series(index, values, numbers, deducted)
        looks.append(Look(series, features, weighed[features], opens))
    later, amounts = set[int](), set(sheet.amounts)
    for look in reversed(looks):
        if look.prior > WEIGHTS["any_row"]:
            look.totalled_later = frozenset(later - look.series.values.keys())
            later |= amounts & look.series.values.keys() if look.prior > 0 else set()
    return looks


def _may_hold_codes(label: str) -> bool:
    return not label or bool(labels.names_code(label) or labels.names_identifier(label))


def remainder(look: Look, cols: frozenset[int]) -> Look:
    """A row's figures in columns that its subtotal leaves blank, for a later total to take."""
    series = look.series
    values = {col: value for col, value in series.values.items() if col in cols}
    numbers = {col: series.numbers[col] for col in values}
    return Look(Series(series.index, values, numbers, series.deducted), _NOTHING, look.prior, False)


def _weigh(features: frozenset[str]) -> float:
    """Signs of a total come together, so the strongest counts in full and the others by half."""
    weights = sorted((WEIGHTS[name] for name in features if name in _OF_TOTALS), reverse=True)
    signs = [weight for weight in weights if weight > 0]
    total = sum(signs[:1]) + sum(signs[1:]) / 2 + sum(weight for weight in weights if weight < 0)
    return min(WEIGHTS["any_row"] + total, WEIGHTS["most_for_looks"])


_NAMES = list(WEIGHTS)
_OF_TOTALS = frozenset(_NAMES[_NAMES.index("any_row") + 1 : _NAMES.index("most_for_looks")])


@lru_cache(maxsize=20_000)
def _said(label: str) -> frozenset[str]:
    if labels.is_as_at(label):
        return frozenset({"says_balance", "is_a_balance"})
    if not label or not labels.may_tell_its_kind(label):
        return _NOTHING
    is_balance = labels.names_balance(label)
    total = {
        "says_only_total": labels.is_bare_total(label),
        "says_carried": len(label) < 50 and labels.is_carried(label),
        "says_total": labels.names_total(label),
        "says_closing": is_balance and labels.names_closing(label),
        "says_all": labels.names_all(label),
        "says_running": len(label) < 30 and labels.names_running_total(label),
        "says_result": labels.names_result(label),
        "is_a_balance": is_balance and not labels.names_opening(label),
        "hints_at_result": labels.hints_at_result(label),
    }
    others = {
        "says_less": labels.is_deduction(label),
        "says_of_which": labels.is_part_of(label),
        "says_including": labels.may_be_part_of(label),
        "says_balance": is_balance,
        "says_opening": labels.names_opening(label),
        "says_ending": labels.names_closing(label),
    }
    strongest = [name for name, holds in total.items() if holds][:1]
    return frozenset(
        ["may_tell_its_kind", *strongest, *(name for name, holds in others.items() if holds)]
    )


class _Usual:
    """A table's usual row, from which a total stands out."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, rows, columns = sheet, sheet.table.rows, sheet.table.columns
        sample = list(sheet.values)[:SAMPLE_ROWS]
        cells = [sheet.cells[row] for row in sample]
        self.last = max(sheet.values)
        self.bold_stands_out = sum(row[0].bold for row in cells) <= 0.65 * len(cells)
        self.rule_stands_out = sum(row[-1].overlined for row in cells) <= 0.7 * len(cells)
        self.is_labelled = 2 * sum(bool(rows[row].label) for row in sample) > len(sample)
        leaves = {col: columns[col].leaf for col in sheet.numeric}
        self.counts = {col for col, leaf in leaves.items() if labels.names_quantity(leaf)}
        self.prices = {
            col
            for col, leaf in leaves.items()
            if self.counts and labels.names_price(leaf) and not labels.names_average(leaf)
        }
        self.dates = sheet.dates
        dated = sum(bool(read_date(rows[row].label)) for row in sample)
        self.is_dated = bool(self.dates) or 2 * dated > len(sample) or len(sample) < 3
        self.telling = set(range(len(columns))).difference(sheet.numeric) | self.prices
        plain = [row for row in sample if not labels.names_total(rows[row].label)]
        shapes = Counter(frozenset(self._filled(row)) for row in plain)
        common = [shape for shape, count in shapes.items() if 3 * count >= max(shapes.values())]
        self.shape = max(
            common, key=lambda s: (len(s) * (shapes[s] > 1), shapes[s]), default=_NO_COLUMNS
        )
        self.shares = [col for col in sheet.numeric if _holds_shares(sheet, col, sample)]
        self.states_indents = any(cell.indent for row in cells for cell in row[:2])
        self.depths = self._depths(sample)

    def _filled(self, row: int) -> set[int]:
        return self.telling.intersection([cell.col for cell in self.sheet.cells[row]])

    def _depths(self, sample: list[int]) -> dict[int, float]:
        """How far each row is indented: by its place, its style or its outline number."""
        cells = self.sheet.cells
        if self.states_indents:
            return {
                r: LEAST_INDENT * max(c.indent for c in cells[r][:2]) for r in self.sheet.values
            }
        firsts = {row: cells[row][0] for row in sample}
        numbered = {row: _OUTLINE_NUMBER.match(cell.text) for row, cell in firsts.items()}
        if 0 not in self.sheet.numeric and all(numbered.values()):
            return {r: LEAST_INDENT * match[1].count(".") for r, match in numbered.items() if match}
        if 0 in self.sheet.numeric:
            return {}
        return {row: cell.box[0] for row, cell in firsts.items() if cell.box and cell.col == 0}

    def features_of(self, row: int, before: int, after: int) -> list[str]:
        sheet, found = self.sheet, []
        cells, values = sheet.cells[row], sheet.values[row]
        missing = self.shape.difference([cell.col for cell in cells])
        if self.is_labelled and not sheet.table.rows[row].label:
            found.append("has_no_label")
        if missing and len(self.shape) > 1:
            is_foot = row == self.last or len(self._filled(self.last)) < len(self.shape)
            is_plain = (
                len(missing) > 1 or missing & self.prices or (missing & self.dates and is_foot)
            )
            found.append("lacks_the_shape" if is_plain else "lacks_a_cell")
        elif self.dates and any(c.col in self.dates and read_date(c.plain) for c in cells):
            found.append("is_dated")
        elif self.dates & self.shape:
            found.append("lacks_the_shape")
        if self.prices and not (self.prices.isdisjoint(values) or self.counts.isdisjoint(values)):
            found.append("has_quantity_and_price")
        if formulas := {cell.formula for cell in cells if cell.formula}:
            found += [f"has_{formula}_formula" for formula in formulas]
        if self.bold_stands_out and cells[0].bold:
            found.append("is_bold")
        if self.rule_stands_out and cells[-1].overlined:
            found.append("is_under_a_rule")
        if row in self.depths:
            beside = [
                n for n in (before, after) if not labels.is_part_of(sheet.table.rows[n].label)
            ]
            deepest = max((self.depths.get(other, 0) for other in beside), default=0)
            found += ["is_outdented"] * (deepest - self.depths[row] >= LEAST_INDENT)
        if self.states_indents and after == row + 1 and self.depths[after] > self.depths[row]:
            found += ["heads_indented_rows"] * (
                not labels.is_part_of(sheet.table.rows[after].label)
            )
        if sheet.outer and sheet.steps_out(before, row):
            found.append("is_in_outer_column")
        if self.shares and any(sheet.number(row, col) == 100 for col in self.shares):
            found.append("is_a_whole_share")
        return found + ["is_last"] * (row == self.last)


def _holds_shares(sheet: Sheet, col: int, sample: list[int]) -> bool:
    """Percentages of which just one is 100, and none is more."""
    values = [sheet.values[row][col] for row in sample if col in sheet.values[row]]
    numbers = [value.number or 0 for value in values if value.unit == "%"]
    return len(numbers) > 2 and max(numbers) == 100 and numbers.count(100) == 1
