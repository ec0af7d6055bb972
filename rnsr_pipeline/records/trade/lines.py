"""The description, quantity and unit price that go with each line's amount."""

import re
from collections import defaultdict
from itertools import pairwise, permutations, takewhile
from math import inf

from rnsr_pipeline.records.labelled.data import data_in, kind_of
from rnsr_pipeline.records.labelled.form import Item
from rnsr_pipeline.records.trade.amounts import Amount
from rnsr_pipeline.records.trade.columns import Headings, Row
from rnsr_pipeline.records.trade.model import Place, TradeLine
from rnsr_pipeline.tables.find.records import WIDER, WIDEST_GAP_IN_RECORD
from rnsr_pipeline.tables.find.rows import LOOSEST_WRAP
from rnsr_query.values.numbers import DecimalMark, read_figure

RECORD_ROWS = 2  # above or below its amount, in which a line's other cells may stand
MOST_RECORD_ROWS = 8  # on either side of its amount, with its notes
SAMPLE_LINES = 12  # enough to show where descriptions start
LONGEST_UNIT = 8  # letters, as in "Pauschal"
FULL_LINE = 8  # type sizes; a shorter phrase did not run out of room
MOST_NUMBERS = 8  # of a line, among which a quantity and a price are looked for
_LETTERS = re.compile(r"[^\W\d_]{3,}")

Number = tuple[float, Item]


def describe(amounts: list[Amount], headings: Headings, mark: DecimalMark) -> list[TradeLine]:
    records = _records(amounts, headings)
    phrases = [
        [words for row in rows for words in _phrases(amount, row)]
        for amount, rows in zip(amounts, records, strict=True)
    ]
    edge = _description_edge(amounts, phrases, headings)
    columns = [[item for item in own if abs(item.x0 - edge) < item.size] for own in phrases]
    margin = max((item.x1 for column in columns for item in column), default=0.0)
    lines = []
    for amount, rows, own, column in zip(amounts, records, phrases, columns, strict=True):
        row = amount.item.row
        column = column or sorted(own, key=lambda i: (abs(i.row - row), -_letters(i.text)))[:1]
        description = _paragraph(column, amount, margin) if column else None
        near = sorted(rows, key=lambda other: abs(other - row))[: 2 * RECORD_ROWS + 1]
        quantity, price = _factors(amount, near, headings, mark)
        place = Place.of(amount.form, amount.item)
        lines.append(TradeLine(description, quantity, price, amount.value, place))
    return lines


def _records(amounts: list[Amount], headings: Headings) -> list[range]:
    """The rows of each line. Lines part at a wider gap, or else where the first one shows."""
    taken = {(amount.form, amount.item.row) for amount in amounts} | set(headings.rows)
    # Whether the words of a line come before the row of its figures, as on a till's receipt.
    first = amounts[0]
    leads = (first.form, first.item.row - 1) not in taken and not _phrases(first, first.item.row)
    records = []
    for amount in amounts:
        above, below = (_free_gaps(amount, step, taken) for step in (-1, 1))
        size, row = amount.item.size, amount.item.row
        up, down = _reach(above, size, leads), _reach(below, size, not leads)
        records.append(range(row - up, row + down + 1))
    return records


def _free_gaps(amount: Amount, step: int, taken: set[Row]) -> list[float]:
    """From row to row, as far as the next line or heading. The edge of the page is far away."""
    rows, row = amount.form.rows, amount.item.row
    gaps = []
    for other in range(row + step, row + step * (MOST_RECORD_ROWS + 1), step):
        if not 0 <= other < len(rows):
            break
        gaps.append(abs(rows[other][0].base - rows[other - step][0].base))
        if (amount.form, other) in taken:
            return gaps
    return [*gaps, inf]


def _reach(gaps: list[float], size: float, is_usual_side: bool) -> int:
    """How many of the rows on one side of an amount are of its line."""
    close = list(takewhile(lambda gap: gap < WIDEST_GAP_IN_RECORD * size, gaps))
    if close != gaps:
        return len(close) if is_usual_side or gaps[len(close)] < inf else 0
    if max(gaps) > WIDER * min(gaps):
        return gaps.index(max(gaps))
    return (len(gaps) - 1) * is_usual_side


def _phrases(amount: Amount, row: int) -> list[Item]:
    """The words of a row, short of the amount."""
    found = []
    for item in amount.form.rows[row]:
        if item.start <= amount.item.start <= item.end:
            item = item.part(0, len(item.text[: amount.item.start - item.start].rstrip()))
        if _letters(item.text) or (item.text and row != amount.item.row and not kind_of(item.text)):
            found.append(item)
    return found


def _letters(text: str) -> int:
    return sum(map(len, _LETTERS.findall(text)))


def _description_edge(
    amounts: list[Amount], phrases: list[list[Item]], headings: Headings
) -> float:
    """Where the descriptions start: on the rows of the amounts, unless those have only units."""
    texts: dict[int, set[str]] = defaultdict(set)
    headed, level, worded = set(), set(), set()
    for amount, own in zip(amounts[:SAMPLE_LINES], phrases, strict=False):
        for edge, item in {round(i.x0): i for i in reversed(own) if _letters(i.text)}.items():
            texts[edge].add(item.text)
            if (heading := headings.over(amount, item)) and heading.has("description"):
                headed.add(edge)
        for item in (item for item in own if item.row == amount.item.row):
            level.add(round(item.x0))
            if _letters(item.text) > LONGEST_UNIT:
                worded.add(round(item.x0))
    edges = headed & level or worded or headed or texts.keys()
    return max(edges, key=lambda edge: sum(map(_letters, texts[edge])), default=inf)


def _paragraph(column: list[Item], amount: Amount, margin: float) -> str:
    """The first phrase of a line's column, with those that it wraps onto. Notes may follow."""
    texts = [column[0].text]
    for above, item in pairwise(column):
        word = item.part(0, len(item.text.partition(" ")[0]) + 1)
        beside = [other.x0 for other in amount.form.rows[amount.item.row] if other.x0 > above.x1]
        room = min([margin + item.size, *beside]) - above.x1
        is_alike = (above.size, above.bold) == (item.size, item.bold)
        is_close = item.base - above.base < LOOSEST_WRAP * item.size
        opens_note = item.text[0].isupper() and (
            bool(data_in(item.text)) or above.x1 - above.x0 < FULL_LINE * item.size
        )
        has_cells = len(amount.form.rows[item.row]) > 1 and item.row != amount.item.row
        is_full = word.x1 - word.x0 > room and not (opens_note or has_cells)
        if not (is_alike and is_close and (item.text[0].islower() or is_full)):
            break
        texts.append(item.text)
    return " ".join(texts)


def _factors(
    amount: Amount, rows: list[int], headings: Headings, mark: DecimalMark
) -> tuple[float | None, float | None]:
    """Those under their headings, or else two numbers whose product is the amount."""
    numbers = _numbers(amount, rows, mark)
    named: dict[str, float] = {}
    row = numbers[0][1].row if numbers else None  # further ones may be details, under no heading
    for value, item in numbers:
        heading = headings.over(amount, item)
        for name in ("price", "quantity") if heading and item.row == row else ():
            if heading and heading.has(name) and not heading.has("tax", "discount"):
                named.setdefault(name, value)
                break
    if len(named) < 2 and amount.cents:
        for (quantity, a), (price, b) in permutations(numbers[:MOST_NUMBERS], 2):
            is_product = abs(abs(quantity * price) - abs(amount.value)) < 0.011
            looks_so = (_is_money(b), b.x0) > (_is_money(a), a.x0)
            agrees = (
                named.get("quantity", quantity) == quantity and named.get("price", price) == price
            )
            if is_product and looks_so and agrees:
                return quantity, price
    return named.get("quantity"), named.get("price")


def _is_money(item: Item) -> bool:
    return bool(re.search(r"[.,]\d\d", item.text))


def _numbers(amount: Amount, rows: list[int], mark: DecimalMark) -> list[Number]:
    """Those of its own row first, and the nearest first."""
    found = []
    for row in rows:
        for item in reversed(amount.form.rows[row]):
            for datum in data_in(item.text) if item.text.count(" ") < 5 else ():
                if datum.kind != "figure" or item.start + datum.start == amount.item.start:
                    continue
                figure = read_figure(item.text[datum.start : datum.end])
                if figure and (number := figure.reading(figure.proves or mark)):
                    found.append((number.value, item.part(datum.start, datum.end)))
    return found
