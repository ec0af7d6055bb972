"""The description, quantity and unit price that go with each line's amount."""

import re
from itertools import permutations

from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.form import Item
from rnsr_pipeline.records.trade.amounts import Amount
from rnsr_pipeline.records.trade.columns import Headings
from rnsr_pipeline.records.trade.model import Place, TradeLine
from rnsr_query.values.numbers import DecimalMark, read_figure

RECORD_ROWS = 2  # above or below its amount, in which a line's other cells may stand
MOST_NUMBERS = 8  # of a line, among which a quantity and a price are looked for
_LETTERS = re.compile(r"[^\W\d_]{3,}")

Number = tuple[float, Item]


def describe(amounts: list[Amount], headings: Headings, mark: DecimalMark) -> list[TradeLine]:
    taken = {(amount.form, amount.item.row) for amount in amounts} | set(headings.rows)
    # Whether the words of a line come before the row of its figures, as on a till's receipt.
    first = amounts[0]
    leads = (first.form, first.item.row - 1) not in taken and not _words(first, first.item.row)
    lines = []
    for amount in amounts:
        rows = [amount.item.row]
        for step in (-1, 1) if leads else (1, -1):
            for row in range(rows[0] + step, rows[0] + step * (RECORD_ROWS + 1), step):
                if (amount.form, row) in taken or not 0 <= row < len(amount.form.rows):
                    break
                rows.append(row)
        description = next(filter(None, (_words(amount, row, headings) for row in rows)), None)
        quantity, price = _factors(amount, rows, headings, mark)
        place = Place.of(amount.form, amount.item)
        lines.append(TradeLine(description, quantity, price, amount.value, place))
    return lines


def _words(amount: Amount, row: int, headings: Headings | None = None) -> str | None:
    """The phrase of a row that stands under "Description", or else has the most letters."""
    texts = []
    for item in amount.form.rows[row] if row >= 0 else ():
        text = item.text[: amount.item.start - item.start] if item.start < amount.item.start else ""
        text = text if item.end >= amount.item.start >= item.start else item.text
        if letters := sum(map(len, _LETTERS.findall(text))):
            heading = headings and headings.over(amount, item)
            texts.append((bool(heading and heading.has("description")), letters, text.strip()))
    return max(texts)[2] if texts and max(texts)[1] > 3 else None


def _factors(
    amount: Amount, rows: list[int], headings: Headings, mark: DecimalMark
) -> tuple[float | None, float | None]:
    """Those under their headings, or else two numbers whose product is the amount."""
    numbers = _numbers(amount, rows[:2], mark)
    named: dict[str, float] = {}
    for value, item in numbers:
        heading = headings.over(amount, item)
        for name in ("price", "quantity") if heading else ():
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
