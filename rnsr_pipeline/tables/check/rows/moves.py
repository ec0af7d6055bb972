"""What a row may be, other than an item. Each proposer offers its candidates with their scores."""

import re
from collections.abc import Iterator
from itertools import combinations
from math import log10
from typing import Literal

from msgspec import Struct

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check import sums
from rnsr_pipeline.tables.check.rows.arithmetic import Arithmetic, Fit
from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.rows.plausibility import (
    MAY_SUBTRACT,
    RESULT,
    for_failing,
    for_subtracting,
    is_only_rounding,
    is_unmarked_copy,
    mixes_precisions,
)
from rnsr_pipeline.tables.check.rows.stack import Node
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import Outcome, Series, Terms, half_unit

LONG_TABLE = 150  # rows; in a longer one, an unmarked row is tried only on its whole group
UNMARKED_REACH, MARKED_REACH = 40, 150  # open rows
DEEPEST_FAILURE = 500  # open rows; a sum of more is tried only if it passes, or ends the table

Role = Literal[
    "sum", "parent", "category", "product", "stated", "restated", "part", "memo", "codes"
]  # fmt: skip


class Move(Struct, eq=False):
    role: Role
    look: Look
    score: float
    fit: Fit | None = None
    nodes: tuple[Node, ...] = ()  # the open rows that it closes
    floor: float = 0.0  # what the row would score as no sum at all
    is_expected: bool = False  # it would be tried even if it failed in every column


class Proposer:
    def __init__(self, sheet: Sheet, looks: list[Look]) -> None:
        self.sheet, self.arithmetic = sheet, Arithmetic(sheet)
        self.is_long = len(looks) > LONG_TABLE
        self._signed: dict[tuple[Series, ...], list[Terms]] = {}
        self._deducts = any(look.series.deducted for look in looks)
        self._last_rows = set(looks[-3:])
        self._is_priced = any(look.has("has_quantity_and_price") for look in looks[:LONG_TABLE])

    def below(self, look: Look, top: Node | None, totals: tuple[Series, ...]) -> list[Move]:
        """The row as a total of open rows above it, or of parts that are not shown."""
        if not look.is_marked and (top is None or (self.is_long and not top.may_close_with(look))):
            return []
        expected = self._expected(look, top) if top else []
        moves = list(self._sums(look, top, expected, totals)) if top else []
        may_multiply = look.prior >= RESULT or bool(top and top.below and top.below.is_total)
        if may_multiply and not any(m.fit and not m.fit.failed for m in moves):
            moves += self._products(look, top) if top else []
        floor = self._stated(look, top) if look.prior > 0 else None
        for move in moves:
            move.floor = max(0.0, floor or 0.0)
        return moves + ([] if floor is None else [Move("stated", look, floor)])

    def _expected(self, look: Look, top: Node) -> list[list[Node]]:
        """What a total can be expected to add: the rows since a heading or an earlier total."""
        counts = top.group_sizes()
        if look not in self._last_rows:
            counts = [n for n in counts if n <= DEEPEST_FAILURE or top.adds_up_to(look, n)]
        if self.is_long and (passing := [n for n in counts if top.adds_up_to(look, n)]):
            counts = passing
        return [top.last(count) for count in counts]

    def _sums(
        self, look: Look, top: Node, expected: list[list[Node]], totals: tuple[Series, ...]
    ) -> Iterator[Move]:
        total, sizes = look.series, {len(nodes) for nodes in expected}
        nodes = top.last(
            max(MARKED_REACH if look.is_marked else UNMARKED_REACH, *sizes)
            if not self.is_long
            else max(sizes, default=1)
        )
        by_series = {node.look.series: node for node in nodes}
        before, leads = list(by_series), self.arithmetic.leads(total)
        if not look.is_marked and not any(total.numbers.values()):
            return
        seen: dict[tuple[tuple[Series, int], ...], Move | None] = {}

        def offer(terms: Terms, shape: float, is_expected: bool = False) -> Iterator[Move]:
            if (key := tuple(terms)) not in seen:
                fit = self.arithmetic.fit(total, terms)
                closed = tuple(by_series[term] for term, _ in terms if term in by_series)
                seen[key] = move = self._scored(look, fit, closed, shape, is_expected)
                yield from [move] if move else []

        def is_proved() -> bool:
            return any(m and m.fit and not m.fit.failed and m.score > 1 for m in seen.values())

        is_final = len(total.values) == 1 and self.sheet.is_final_total(look.index)
        leaves_out = WEIGHTS["final_total_leaves_out_rows"] * is_final
        for terms in sums.runs(
            total, before, leads, signed=look.prior >= MAY_SUBTRACT or self._deducts
        ):
            run = nodes[-len(terms) :]
            is_whole = len(terms) in sizes or run[0].starts_group or run[0].is_total
            shape = 0 if is_whole else WEIGHTS["starts_within_a_group"] + leaves_out
            yield from offer(terms, shape, len(terms) in sizes)
        if not look.is_marked:
            return
        if is_proved():
            # Another sum that happens to pass must not hide one wrong digit in the expected one.
            if look.prior > 0 and expected and expected[0][1:]:
                yield from offer([(node.look.series, 1) for node in expected[0]], 0, True)
            return
        for run in expected:
            for terms in _signings([node.look.series for node in run]):
                yield from offer(terms, 0, is_expected=True)
        if self.is_long:
            by_series |= {node.look.series: node for node in top.last(UNMARKED_REACH)}
            before = sorted(by_series, key=lambda series: series.index)
        for terms in sums.skipping(total, before[-UNMARKED_REACH:], leads):
            yield from offer(terms, WEIGHTS["skips_rows"] + leaves_out / 2)
        if look.prior >= RESULT and not is_proved():
            recent = sorted({*totals, *before[-2:]}, key=lambda series: series.index)
            for pool in (before[-sums.SIGNED_REACH :], recent if totals else []):
                if (key := (total, *pool)) not in self._signed:
                    self._signed[key] = list(sums.signed(total, pool, leads))
                for terms in self._signed[key]:
                    yield from offer(terms, WEIGHTS["is_any_combination"])

    def _scored(
        self, look: Look, fit: Fit, nodes: tuple[Node, ...], shape: float, is_expected: bool
    ) -> Move | None:
        if is_only_rounding(look, fit):
            return None
        signs = for_subtracting(look, fit)
        failure = for_failing(look, fit, nodes, is_expected) if fit.failed else 0.0
        if not fit.outcomes or signs is None or failure is None:
            return None
        shape += WEIGHTS["is_unmarked_pair"] * (not look.is_marked and len(fit.terms) == 2)
        shape += WEIGHTS["is_an_unmarked_copy"] * is_unmarked_copy(look, nodes)
        score = look.prior + shape + signs + failure + fit.score
        return Move("sum", look, score, fit, nodes, 0, is_expected)

    def _products(self, look: Look, top: Node) -> Iterator[Move]:
        """Hours, a rate, then the pay. The rate may also be beside the pay, or in its label."""
        nodes = top.last(2)
        if not (look.series.numbers and any(node.is_total for node in nodes)):
            return
        label = self.sheet.table.rows[look.index].label
        factors = [
            (s, col) for s in (*(n.look.series for n in nodes), look.series) for col in s.numbers
        ]
        col = max(look.series.numbers)
        value, printed = look.series.values[col], look.series.numbers[col]
        numbers = [s.numbers[c] for s, c in factors if (s, c) != (look.series, col)][-12:]
        numbers += [float(n.replace(",", ".")) for n in re.findall(r"\d{1,9}(?:[.,]\d\d?)?", label)]
        for a, b in combinations(numbers, 2):
            for computed in (a * b, a * b / 100):
                if (
                    1 not in (a, b)
                    and printed
                    and abs(computed - printed) <= 1.01 * half_unit(value)
                ):
                    outcome = Outcome(col, printed, printed, half_unit(value), value.decimals)
                    digits = log10(sums.SPREAD * abs(printed) * 10**value.decimals) - log10(
                        len(numbers) ** 2
                    )
                    fit = Fit(look.series, [(n.look.series, 1) for n in nodes], [outcome], [], {})
                    score = look.prior + WEIGHTS["is_a_product"] + min(digits, 2.5)
                    kept = nodes if nodes[0].is_total and not nodes[-1].is_total else nodes[-1:]
                    is_total_by_rate = len(kept) == 2 and {a, b} == {
                        node.look.series.numbers.get(col) for node in kept
                    }
                    score += WEIGHTS["multiplies_the_total_above"] * is_total_by_rate
                    yield Move("product", look, score, fit, tuple(kept))
                    return

    def _stated(self, look: Look, top: Node | None) -> float:
        score = look.prior + WEIGHTS["is_stated"]
        if look.has("says_carried"):
            return (
                score
                if top is None or look.has("says_opening")
                else score + WEIGHTS["is_stated_but_bare"]
            )
        if look.has("says_only_total"):
            return score + WEIGHTS["is_stated_but_bare"]
        is_a_final_balance = all(map(look.has, ("says_balance", "is_last", "lacks_the_shape")))
        if is_a_final_balance or look.has("heads_indented_rows"):
            return score
        if look.has("says_all_at_an_end"):
            return score + WEIGHTS["is_stated_for_all"]
        if top is None or look.opens_section:
            is_plainly_one = look.has("has_sum_formula", "says_all")
            return score + WEIGHTS["is_stated_first_of_its_group"] * (not is_plainly_one)
        group = top.last(min(top.group_size, UNMARKED_REACH))
        outweighs = all(
            abs(number) >= abs(node.look.series.numbers.get(col, 0))
            for col, number in look.series.numbers.items()
            for node in group
        )
        follows_list = outweighs and not top.is_total and len(group) > 1
        features = {
            "is_stated_after_smaller_rows": follows_list,
            "is_stated_after_a_larger_row": not (outweighs or top.is_total or look.has("is_last")),
            "is_stated_at_the_end": follows_list and look.has("is_last"),
            "is_stated_in_a_priced_list": follows_list and self._is_priced,
            "is_stated_without_a_name": not look.has(
                "says_total", "says_all", "says_closing", "has_sum_formula"
            ),
        }
        return score + sum(WEIGHTS[name] for name, holds in features.items() if holds)

    def above(self, top: Node) -> Iterator[Move]:
        """An open row as the total of all the open rows after it."""
        for parent in top.possible_parents(UNMARKED_REACH * (not self.is_long)):
            look, children = parent.look, top.last(top.depth - parent.depth)
            fit = self.arithmetic.fit(look.series, [(child.look.series, 1) for child in children])
            is_inexact_copy = len(children) == 1 and not all(o.is_exact for o in fit.outcomes)
            if (
                is_inexact_copy
                or is_only_rounding(look, fit)
                or (fit.failed and mixes_precisions(fit))
            ):
                continue
            if fit.passes:
                is_whole = parent.starts_group or (parent.below and parent.below.starts_group)
                score = look.prior + WEIGHTS["stands_above"] + fit.score
                score += WEIGHTS["starts_within_a_group"] * (not is_whole)
                score += WEIGHTS["fails_unnamed"] * bool(fit.failed and not look.is_marked)
                score += WEIGHTS["is_unmarked_pair"] * (len(children) == 2 and not look.is_marked)
                score += WEIGHTS["is_an_unmarked_copy"] * is_unmarked_copy(look, children)
                yield Move("parent", look, score - (parent.stated or 0), fit, (parent, *children))

    def over_all(self, top: Node) -> Iterator[Move]:
        """A first row that claims to be the whole table's total, although it is not."""
        first, *rest = top.last(top.depth)
        look = first.look
        claims = look.has("says_all_at_an_end", "says_only_total") and not look.has("says_carried")
        if claims and rest and (first.stated is not None or not first.is_total):
            fit = self.arithmetic.fit(look.series, [(node.look.series, 1) for node in rest])
            # Over rates, or over groups that overlap, it is rightly no sum in any column.
            is_no_sum = not fit.passes and (
                fit.failed[1:] or any(o.is_among_terms for o in fit.failed)
            )
            if fit.failed and not (is_no_sum or mixes_precisions(fit)):
                score = look.prior + fit.score + WEIGHTS["fails_at_the_end"] - (first.stated or 0)
                yield Move("parent", look, score, fit, (first, *rest))

    def restating(self, top: Node) -> Iterator[Move]:
        """The last group of open rows as the same money as all those before it."""
        if top.group_size == top.depth:
            return
        for count in {1 if top.is_total else 0, top.group_size, top.section_size} - {0, top.depth}:
            if not top.halves_at(count):
                continue
            nodes = top.last(count)
            earlier = top.last(top.depth)[:-count]
            if len(nodes) == 1 and not top.is_total:
                continue
            if not (top.is_total or nodes[0].first_row.opens_section or earlier[-1].is_total):
                continue
            whole = _combined([node.look.series for node in nodes])
            fit = self.arithmetic.fit(whole, [(node.look.series, 1) for node in earlier])
            if fit.outcomes and not fit.failed and (digits := sum(fit.evidence.values())):
                first = nodes[0].first_row
                is_summary = labels.names_summary(self.sheet.table.rows[first.index].section)
                score = WEIGHTS["restates"] + min(digits - 1.5, WEIGHTS["most_for_restating"])
                follows_the_total = len(earlier) == 1 and first.has("lacks_a_cell")
                if is_summary or follows_the_total or first.has("lacks_the_shape"):
                    score += WEIGHTS["is_a_summary"]
                yield Move("restated", top.look, score, None, tuple(nodes))


def _signings(run: list[Series]) -> Iterator[Terms]:
    yield [(term, 1) for term in run]
    if any(term.deducted for term in run):
        yield [(t, -1 if t.deducted and max(t.numbers.values(), default=0) > 0 else 1) for t in run]
    if 1 < len(run) < 5:
        yield [(run[0], 1), *((term, -1) for term in run[1:])]


def _combined(rows: list[Series]) -> Series:
    values = {col: value for row in rows for col, value in row.values.items()}
    numbers = {col: sum(row.numbers.get(col, 0) for row in rows) for col in values}
    return Series(rows[-1].index, values, numbers)
