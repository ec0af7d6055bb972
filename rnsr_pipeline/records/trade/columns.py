"""Propose a document's lines: amounts that stand in one column and add up to a printed one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_pipeline.records.trade.amounts import (
    SIGNS,
    TOTALS,
    WRAPPED,
    Amount,
    headings_in,
    heads_lines,
)
from rnsr_query.values.label_meanings import Meaning

IN_LINE = 0.7  # of the type size: how far the edges of one column's amounts may differ
IN_LINE_ON_A_SCAN = 1.5
FAR_APART = 6.0  # type sizes; a list may end at such a gap
MOST_BOUNDARIES = 12  # places at each end of a column where its lines may start or stop
AMOUNT_HEADINGS = ("amount", "total", "net", "gross", "subtotal")

Row = tuple[Form, int]


class Run(Struct, eq=False):
    lines: list[Amount]
    cents: int
    printed: Amount | None  # the amount that they add up to
    left_out: int  # of the column's other amounts that have no role
    heading: Meaning | None
    section_totals: list[Amount]
    is_listed: bool  # it stands under headings such as "Description" and "Quantity"

    def surrounds(self, amount: Amount) -> bool:
        """Whether an amount is on the rows of these lines, or between them."""
        first, last = self.lines[0], self.lines[-1]
        is_between = first.order <= amount.order <= last.order
        return (
            (is_between and amount is not self.printed)
            or amount.shares_row(first)
            or amount.shares_row(last)
        )


class Headings:
    """The rows of column headings in a document."""

    def __init__(self, forms: list[Form]) -> None:
        self._pages = {form: index for index, form in enumerate(forms)}
        rows = ((form, index) for form in forms for index in range(len(form.rows)))
        self.rows: list[Row] = [row for row in rows if len(headings_in(*row)) > 1]
        self._places = [(self._pages[form], index) for form, index in self.rows]
        self._whole: dict[Row, list[Item]] = {}

    def count_before(self, amount: Amount) -> int:
        return bisect_left(self._places, (self._pages[amount.form], amount.item.row))

    def lists(self, amount: Amount) -> bool:
        count = self.count_before(amount)
        return bool(count) and heads_lines(*self.rows[count - 1])

    def over(self, amount: Amount, item: Item | None = None) -> Meaning | None:
        """The heading that is over it, or over another item of its line."""
        if not (count := self.count_before(amount)):
            return None
        form, index = row = self.rows[count - 1]
        if row not in self._whole:
            self._whole[row] = _whole_headings(form, index)
        item = item or amount.item
        nearest = min(self._whole[row], key=lambda o: max(o.x0 - item.x1, item.x0 - o.x1))
        is_near = max(nearest.x0 - item.x1, item.x0 - nearest.x1) < 3 * item.size
        return form.meaning(nearest.text) if is_near else None


def _whole_headings(form: Form, index: int) -> list[Item]:
    """Those of a row, with the line above or below it that some of them wrap onto."""
    row = form.rows[index]
    whole = [replace(item) for item in row]
    for other in form.rows[max(0, index - 1) : index + 2] if form.printed else ():
        is_close = 0 < abs(other[0].base - row[0].base) < WRAPPED * row[0].size
        is_alike = all((i.size, i.bold) == (row[0].size, row[0].bold) for i in other)
        met = [[heading for heading in whole if heading.overlaps(item)] for item in other]
        if not (is_close and is_alike) or any(each[1:] for each in met):
            continue
        for item, over in zip(other, met, strict=True) if _has_only_words(other) else ():
            if not over:
                whole.append(replace(item))
            elif item.row < index:
                over[0].text = f"{item.text} {over[0].text}"
            else:
                over[0].text = f"{over[0].text} {item.text}"
    return whole


def _has_only_words(row: list[Item]) -> bool:
    return not any(data_in(item.text) for item in row)


def propose_runs(amounts: list[Amount], headings: Headings) -> Iterator[Run]:
    printed: dict[int, list[Amount]] = defaultdict(list)
    for amount in amounts:
        if amount.role in TOTALS:
            printed[amount.cents].append(amount)
    seen = set()
    for column in _columns([amount for amount in amounts if not amount.is_in_text]):
        for run in _runs_in(column, printed, headings):
            if (key := (*map(id, run.lines), id(run.printed))) not in seen:
                seen.add(key)
                yield run


def _columns(amounts: list[Amount]) -> Iterator[list[Amount]]:
    """By their right edges, left edges and centres, and as the last amount of each row."""
    edges: list[Callable[[Amount], float]] = [
        lambda a: a.item.x1,
        lambda a: a.item.x0,
        lambda a: (a.item.x0 + a.item.x1) / 2,
    ]
    seen = set()
    proposed = [column for edge in edges for column in _in_line(amounts, edge)]
    for column in [*proposed, amounts]:
        column.sort(key=lambda amount: amount.order)
        column = [[*row][-1] for _, row in groupby(column, lambda a: (id(a.form), a.item.row))]
        if (key := tuple(amount.order for amount in column)) not in seen:
            seen.add(key)
            yield column


def _in_line(amounts: list[Amount], edge: Callable[[Amount], float]) -> list[list[Amount]]:
    columns: list[list[Amount]] = []
    limit = float("-inf")
    for amount in sorted(amounts, key=edge):
        if edge(amount) > limit:
            columns.append([])
        slack = IN_LINE_ON_A_SCAN if amount.form.page.is_scan else IN_LINE
        limit = edge(amount) + slack * amount.item.size / 2
        columns[-1].append(amount)
    return columns


def _runs_in(
    column: list[Amount], printed: dict[int, list[Amount]], headings: Headings
) -> Iterator[Run]:
    items, skipped = _items_of(column)
    if not items:
        return
    sums = [0, *accumulate(item.cents for item in items)]
    cuts = [
        index
        for index, (a, b) in enumerate(pairwise(items), 1)
        if index in skipped
        or a.role != b.role
        or b.cents == sums[index]
        or headings.count_before(a) != headings.count_before(b)
        or (a.form is b.form and b.item.base - a.item.base > FAR_APART * b.item.size)
    ]
    cuts = sorted({*cuts[:MOST_BOUNDARIES], *cuts[-MOST_BOUNDARIES:]})
    plain = [0, *accumulate(not item.role for item in items)]
    for start in (0, *cuts):
        for end in (cut for cut in (*cuts, len(items)) if cut > start):
            cents, first, last = sums[end] - sums[start], items[start], items[end - 1]
            following = skipped.get(end) or items[end : end + 1]
            targets = [
                amount
                for amount in (*following, *printed.get(cents, ()))
                if amount.cents == cents != 0
                and not first.order <= amount.order <= last.order
                and amount.role != "carried"
            ]
            is_closed = bool(following) and following[0].role in (*TOTALS, *SIGNS)
            if targets or (is_closed and (start == 0 or start - 1 in cuts[:3])):
                target = min(
                    targets, key=lambda a: (not a.role, a.order < last.order), default=None
                )
                inner = [a for at in range(start + 1, end) for a in skipped.get(at, ())]
                left_out = plain[-1] - plain[end] + plain[start] - (target in items[end : end + 1])
                heading = headings.over(first)
                yield Run(
                    items[start:end],
                    cents,
                    target,
                    max(0, left_out),
                    heading,
                    inner,
                    headings.lists(first),
                )


def _items_of(column: list[Amount]) -> tuple[list[Amount], dict[int, list[Amount]]]:
    """Without totals and carried amounts; and those, by how many items stand before them."""
    items: list[Amount] = []
    skipped: dict[int, list[Amount]] = defaultdict(list)
    whole = section = 0
    for at, amount in enumerate(column):
        is_sum = amount.role in TOTALS and (
            not amount.meaning.unknown or amount.cents in (whole, section)
        )
        is_sum |= amount.cents == whole and len(items) > 1 and len(items) in skipped
        turns_page = any(other.form is not amount.form for other in column[max(0, at - 1) : at + 2])
        is_carried = amount.role == "carried" or (turns_page and amount.cents == whole and at > 2)
        if is_sum or is_carried:
            skipped[len(items)].append(amount)
            section = section if is_carried else 0
        else:
            items.append(amount)
            whole, section = whole + amount.cents, section + amount.cents
    return items, dict(skipped)
