"""Amounts of money that stand under each other, down a page and over pages."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.layout.phrases import make_phrase
from rnsr_pipeline.model.geometry import Kind, Line, Phrase
from rnsr_pipeline.tables.find.found import PageLayout
from rnsr_pipeline.tables.find.line_shapes import RECORD_CELLS
from rnsr_pipeline.tables.labels import is_bare_total, is_carried, names_total
from rnsr_query.values.numbers import read_figure

# In type sizes. Scanned pages are not all in the same place.
IN_LINE, IN_LINE_OVER_PAGES = 0.6, 1.6
LEVEL = 0.7  # baselines nearer than this are one line
EDGE = 4.0  # points: edges are compared in steps of this, give or take one
ALIKE = 0.6  # the share of a line's phrases that start or end where those of its like do
NEAREST_SIBLING = 3  # lines before the first record or after the last
STATEMENT_FIGURES = 5  # after a label: more than an invoice has on a line
LONGEST_TOTAL_LABEL = 6  # words
_CENTS = re.compile(r"\d[.,]\d\d(?![\d.,/]|\)? ?%)")
_CURRENCY = re.compile(r"[$€£¥]")
_MONEY_WORD = re.compile(r"[-(]?[$€£]?\d[\d,.']*[.,]\d\d\)?")


class Amount(Struct, gc=False, eq=False):
    page: PageLayout
    index: int  # of its line
    line: Line  # with the amount as a phrase of its own
    phrase: Phrase
    cents: int
    is_total: bool  # by its label; so is a sum that is carried forward

    @property
    def place(self) -> tuple[int, int]:
        return self.page.number, self.index


@lru_cache(maxsize=20_000)
def cents_in(text: str) -> int | None:
    """A figure in hundredths. One that fits both conventions, such as 1.250, is taken as whole."""
    figure = read_figure(text)
    readings = [r for r in (figure.with_point, figure.with_comma) if r] if figure else []
    return round(100 * min(readings, key=lambda r: r.decimals).value) if readings else None


def is_money(text: str) -> bool:
    return bool(_CENTS.search(text) or _CURRENCY.search(text)) and cents_in(text) is not None


def amounts_on(page: PageLayout) -> Iterator[Amount]:
    """If there are any, the page's lines are levelled first."""
    if not any(_money_in(line) for line in page.lines if len(line.phrases) > 1):
        return
    page.lines = _levelled(page.lines)
    for index, whole in enumerate(page.lines):
        line = _with_amounts_apart(whole) if len(whole.phrases) > 2 else whole
        for phrase in _money_in(line):
            if (cents := cents_in(phrase.text)) is not None:
                yield Amount(page, index, line, phrase, cents, _is_total(phrase, line))


def _money_in(line: Line) -> list[Phrase]:
    """Whole amounts count only in a record. A statement's rows are left to the quick proposers."""
    figures = [phrase for phrase in line.phrases if phrase.is_value]
    if len(figures) == len(line.phrases) - 1 >= STATEMENT_FIGURES and not line.phrases[0].is_value:
        return figures if has_total_label(line) and _CENTS.search(line.text) else []
    if figures and 2 * len(figures) <= len(line.phrases) >= RECORD_CELLS:
        return [p for p in figures if _CENTS.search(p.text) or _CURRENCY.search(p.text)]
    return [phrase for phrase in figures if _CENTS.search(phrase.text)]


def _is_total(amount: Phrase, line: Line) -> bool:
    """On a crowded line, only the label next to it counts, and only if it says nothing else."""
    labels = [p.text for p in line.phrases if p.kind is Kind.TEXT and p.x0 < amount.x0]
    return bool(labels) and (has_total_label(line) or is_bare_total(labels[-1]))


def _levelled(lines: list[Line]) -> list[Line]:
    """Join the cells of a row that are set a little above or below each other."""
    joined = lines[:1]
    for line in lines[1:]:
        above = joined[-1]
        if line.base - above.base < LEVEL * min(line.size, above.size):
            phrases = sorted(above.phrases + line.phrases, key=attrgetter("x0"))
            if all(a.x1 < b.x0 + 1 for a, b in pairwise(phrases)):
                main = line if len(line.phrases) > len(above.phrases) else above
                joined[-1] = Line(phrases, main.base, main.size)
                continue
        joined.append(line)
    return joined


def has_total_label(line: Line) -> bool:
    labels = [p for p in line.phrases if p.kind is Kind.TEXT]
    return len(labels) < RECORD_CELLS and any(
        len(p.words) <= LONGEST_TOTAL_LABEL and (names_total(p.text) or is_carried(p.text))
        for p in labels
    )


def _with_amounts_apart(line: Line) -> Line:
    """In a crowded row, an amount touches the text of the next cell."""
    phrases: list[Phrase] = []
    for phrase in line.phrases:
        words = phrase.words
        if phrase.kind is Kind.TEXT and words[1:] and _MONEY_WORD.fullmatch(words[0].text):
            phrases += [make_phrase(words[:1]), make_phrase(words[1:])]
        else:
            phrases.append(phrase)
    return Line(phrases, line.base, line.size) if len(phrases) > len(line.phrases) else line


def columns_of(amounts: list[Amount]) -> list[list[Amount]]:
    """Those that end in line, and those that start in line without ending so."""
    by_end = _in_line(amounts, [amount.phrase.x1 for amount in amounts])
    home = {amount: number for number, column in enumerate(by_end) for amount in column}
    by_start = _in_line(amounts, [amount.phrase.x0 for amount in amounts])
    return by_end + [column for column in by_start if len({home[a] for a in column}) > 1]


def _in_line(amounts: list[Amount], edges: list[float]) -> list[list[Amount]]:
    columns: list[list[Amount]] = []
    last_edges: list[float] = []
    for amount, edge in zip(amounts, edges, strict=True):
        offsets = [abs(edge - last) for last in last_edges]
        if offsets:
            nearest = offsets.index(min(offsets))
            last = columns[nearest][-1]
            allowed = IN_LINE if last.page is amount.page else IN_LINE_OVER_PAGES
            if offsets[nearest] < allowed * amount.phrase.size:
                columns[nearest].append(amount)
                last_edges[nearest] = edge
                continue
        columns.append([amount])
        last_edges.append(edge)
    return columns


def alike_groups(column: list[Amount]) -> list[list[Amount]]:
    """A column's items, parted by the shape of their lines: records, and the details of records."""
    groups: list[list[Amount]] = []
    for amount in column:
        if amount.is_total:
            continue
        for group in reversed(groups):
            if any(is_alike(amount, other) for other in (*group[:-4:-1], group[0])):
                group.append(amount)
                break
        else:
            groups.append([amount])
    return groups


def siblings_of(run: list[Amount], amounts: list[Amount]) -> list[Amount]:
    """Records like a run's that have their amount in another column, as a ledger's credits do."""
    known = {item.place for item in run}
    models = {item.page: item for item in run}
    others = {
        amount.place: amount
        for amount in reversed(amounts)
        if amount.page in models and not amount.is_total and amount.place not in known
        if len(amount.line.phrases) > 2 and is_alike(amount, models[amount.page])
    }
    first, last = run[0].place, run[-1].place
    for page, index in sorted(others):
        if page == last[0] and 0 < index - last[1] <= NEAREST_SIBLING:
            last = page, index
    for page, index in sorted(others, reverse=True):
        if page == first[0] and 0 < first[1] - index <= NEAREST_SIBLING:
            first = page, index
    return [others[place] for place in sorted(others) if first <= place <= last]


def is_alike(a: Amount, b: Amount) -> bool:
    shift = a.phrase.x1 - b.phrase.x1 if a.page is not b.page else 0
    ours, theirs = a.line.phrases, b.line.phrases
    shared = 0
    for phrase in ours:
        x0, x1 = phrase.x0 - shift, phrase.x1 - shift
        for other in theirs:
            if -EDGE < x0 - other.x0 < EDGE or -EDGE < x1 - other.x1 < EDGE:
                shared += 1
                break
    return shared >= ALIKE * max(len(ours), len(theirs))
