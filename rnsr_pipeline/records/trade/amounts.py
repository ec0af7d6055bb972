"""The amounts on a page, each with what its label makes of it."""

import re
from functools import lru_cache
from itertools import groupby, islice, permutations
from typing import Literal

from msgspec import Struct

from rnsr_pipeline.records.labelled.data import data_in, kind_of
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.label_meanings import Meaning
from rnsr_query.values.numbers import DecimalMark, read_figure

Role = Literal[
    "total", "due", "net", "gross", "subtotal", "tax", "discount", "charge", "withheld",
    "rounding", "paid", "tendered", "change", "previous", "carried", "base", "other", "",
]  # fmt: skip
TOTALS = ("total", "due", "net", "gross", "subtotal")
SIGNS: dict[Role, int] = {"tax": 1, "charge": 1, "discount": -1, "withheld": -1, "rounding": 0}

_HEADINGS = ("amount", "quantity", "price", "description", "total", "subtotal")
_ADJUSTMENTS: tuple[Role, ...] = ("withheld", "discount", "tax", "charge")
_STAGES: tuple[Role, ...] = ("subtotal", "net", "gross")

LARGEST_ROUNDING = 100  # cents
LONGEST_WHOLE_AMOUNT = 9  # digits; more, with no separator, is an account number
MOST_UNKNOWN_WORDS = 3  # a label with more is a description
SENTENCE_WORDS = 8
LONGEST_HEADING = 40  # characters
MOST_ROWS_OF_TOTALS = 7
WRAPPED = 1.35  # type sizes between the lines of one heading
HEADING_REACH = 3.2  # type sizes between the rows of a column
_NO_MEANING = Meaning(frozenset(), 0)
_BARE_AMOUNT = Meaning(frozenset({"amount"}), 0)
_HAS_WORD = re.compile(r"[^\W\d_]\.?[^\W\d_]")
# OCR reads a faint decimal point as another mark, or as none.
_MISREAD = re.compile(r"(?<![\d:./-])(\d{1,4})(?:[:;-]| ?[.,] | )(\d\d)$")

_REMARK = re.compile(r"\([^\d()]+\)")


class Amount(Struct, gc=False, eq=False):
    form: Form
    item: Item
    cents: int
    decimals: int
    unit: str
    label: str = ""  # the words before it on its row
    meaning: Meaning = _NO_MEANING
    role: Role = ""
    is_in_text: bool = False  # within a sentence or a description
    order: int = 0  # in reading its document

    @property
    def value(self) -> float:
        return self.cents / 100

    def shares_row(self, other: "Amount") -> bool:
        return self.form is other.form and self.item.row == other.item.row


def amounts_in(form: Form, mark: DecimalMark | None) -> list[Amount]:
    """Every figure that could be money, in reading order."""
    found = []
    for row in form.rows:
        label, on_row = "", []
        for item in row:
            done = 0
            figures = _figures(item.text, mark, form.page.is_scan)
            for start, end, cents, decimals, unit in figures:
                if _HAS_WORD.search(before := item.text[done:start]):
                    label = _extended(form, label, before)
                part = item if end - start == len(item.text) else item.part(start, end)
                amount = Amount(form, part, cents, decimals, unit, label)
                words = item.text.count(" ")
                amount.is_in_text = words >= SENTENCE_WORDS or len(item.text) - end > 6
                on_row.append(amount)
                done = end
            if _HAS_WORD.search(rest := item.text[done:]) and (not figures or len(rest) > 6):
                label = _extended(form, label, rest)
        for _, sharing in groupby(on_row, lambda amount: id(amount.label)):
            _give_roles(list(sharing), mark)
        if on_row[1:] and any(amount.role for amount in on_row):
            _mark_tax_at_rate(row, on_row)
        found += on_row
    return found


def _extended(form: Form, label: str, words: str) -> str:
    """A currency or a small word between a label and its amount does not replace the label."""
    meaning = form.meaning(words)
    is_slight = not meaning.unknown and meaning.concepts <= {"from", "to", "dated", "base"}
    return label if is_slight and (label or not meaning.concepts) else words


@lru_cache(maxsize=20_000)
def _figures(
    text: str, mark: DecimalMark | None, is_scan: bool
) -> tuple[tuple[int, int, int, int, str], ...]:
    """The range, cents, decimals and currency of each."""
    found = []
    misread = _MISREAD.search(text) if is_scan else None
    for datum in data_in(text):
        if datum.kind != "figure" or (misread and datum.end > misread.start()):
            continue
        figure = read_figure(text[datum.start : datum.end])
        if not figure or figure.padded or (figure.unit and not is_currency(figure.unit)):
            continue
        number = figure.reading(figure.proves or mark or ("," if text[-4:-3] == "." else "."))
        is_whole = not (number and number.decimals) and not figure.unit
        if not number or (is_whole and abs(number.value) >= 10**LONGEST_WHOLE_AMOUNT):
            continue
        if not is_whole or (not text[datum.end :].strip() and (datum.start == 0 or ":" in text)):
            cents = round(100 * (-abs(number.value) if figure.side == "CR" else number.value))
            found.append((datum.start, datum.end, cents, number.decimals, figure.unit))
    if misread and (len(text) - misread.start()) + 4 >= len(text):
        found.append((*misread.span(), int(misread[1] + misread[2]), 2, ""))
    return tuple(found)


def _give_roles(amounts: list[Amount], mark: DecimalMark | None) -> None:
    """To amounts that follow the same label, or have none."""
    form, label = amounts[0].form, amounts[0].label
    meaning = form.meaning(label) if label else _NO_MEANING
    if (remark := _REMARK.search(label)) and meaning.has("tax"):
        outside, said = form.meaning(label.replace(remark[0], " ")), form.meaning(remark[0])
        if outside.unknown and not outside.concepts and (said.unknown or len(said.concepts) > 1):
            meaning = Meaning(frozenset(["charge"]), 1)  # as in "Disbursements (no VAT)"
    if label and (not meaning.concepts or _is_priced(amounts[0], meaning, mark)):
        return  # a description
    for amount in amounts:
        amount.meaning, amount.role = meaning, role_of(meaning, amount.cents)
        if label[:1].islower() and amount.role in TOTALS:  # it may end a wrapped description
            amount.meaning = Meaning(meaning.concepts, meaning.unknown or 1)
        if meaning == _BARE_AMOUNT:  # "Charges" may be a line, or the sum of the lines
            amount.meaning, amount.role = Meaning(meaning.concepts, 1), "net"
    if label and not (amounts[1:] and amounts[0].role in (*TOTALS, "tax", "discount")):
        return
    # In a row of totals, or under a row of labels, its column says which each is.
    unnamed = []
    for amount in amounts:
        heading, is_of_lines = _heading_of(amount)
        named = role_of(heading, amount.cents)
        counts = heading.has("quantity") or (heading.has("price") and amount is not amounts[-1])
        if counts and not heading.has("total", "amount"):
            amount.role = "other" if label else ""
        elif named == "total" and amount.role in TOTALS:
            continue
        elif named and named != "other" and (label or not is_of_lines):
            amount.meaning, amount.role = heading, named
        elif not heading.has("amount"):
            unnamed.append(amount)
    if any(amount.meaning is not meaning for amount in amounts):
        for amount in unnamed:
            amount.role = ""


def _mark_tax_at_rate(row: list[Item], amounts: list[Amount]) -> None:
    """On a row such as "VAT 20% on 50.00  10.00", the rate tells the tax from its base."""
    form = amounts[0].form
    for rate in (rate for item in row for rate in rates_in(item.text) if rate):
        for base, tax in permutations(amounts[-4:], 2):
            if tax.cents and abs(base.cents * rate / 100 - tax.cents) < 1.5:
                said = form.meaning(base.label)
                if said.has("tax") or tax.role == "tax" or (not base.label and base.role in TOTALS):
                    base.role, tax.role = "base", "tax"
                elif said.has("discount") and not said.unknown:
                    base.role, tax.role = "base", tax.role or "discount"


def rates_in(text: str) -> list[float]:
    found = (text[d.start : d.end] for d in data_in(text) if d.kind == "percent")
    return [float(rate.rstrip("% ").replace(",", ".")) for rate in found]


def _is_priced(amount: Amount, label: Meaning, mark: DecimalMark | None) -> bool:
    """Whether its row has the cells of a line: a quantity or a price, as well as an amount."""
    row = amount.form.rows[amount.item.row]
    cents = [found[2] for item in row for found in _figures(item.text, mark, False)][-5:]
    may_describe = label.unknown or label.has("charge")
    telling = [each for each in cents if each and (may_describe or each != 100)]  # 1 proves little
    if any(abs(a * b / 100 - c) < 2 for a, b, c in permutations(telling, 3)):
        return not label.has("tax") or bool(label.unknown)
    if not label.unknown:
        return False
    after = [item for item in row if kind_of(item.text) == "figure" and item.x1 >= amount.item.x1]
    return len(after) > 2 or (len(after) > 1 and _heading_of(amount, far=True)[1])


def _heading_of(amount: Amount, far: bool = False) -> tuple[Meaning, bool]:
    """The first words over an amount, and whether they are among the headings of the lines."""
    form, reach = amount.form, 10 * HEADING_REACH if far else HEADING_REACH
    for item in islice(form.stacked(amount.item, -1, reach), None if far else MOST_ROWS_OF_TOTALS):
        if _HAS_WORD.search(item.text) and not _figures(item.text, None, False):
            if any(kind_of(other.text) == "figure" for other in form.right_of(item)[:1]):
                break  # the label of another amount
            return form.meaning(_with_line_above(form, item)), heads_lines(form, item.row)
    return _NO_MEANING, False


def _with_line_above(form: Form, item: Item) -> str:
    above = next(form.stacked(item, -1, WRAPPED), None)
    is_wrapped = above is not None and not data_in(above.text) and above.size == item.size
    return f"{above.text} {item.text}" if above and is_wrapped and form.printed else item.text


def headings_in(form: Form, row: int) -> list[Meaning]:
    """Those of the kind that a list of amounts has over its columns."""
    items = form.rows[row] if form.rows[row][1:] else []
    short = (i.text for i in items if len(i.text) < LONGEST_HEADING and not i.text[-1].isdigit())
    return [meaning for meaning in map(form.meaning, short) if meaning.has(*_HEADINGS)]


def heads_lines(form: Form, row: int) -> bool:
    found = headings_in(form, row)
    has_amounts = any(kind_of(item.text) == "figure" for item in form.rows[row] if found)
    names = (m.has("description", "quantity", "price") and not m.has("tax") for m in found)
    return len(found) > 1 and not has_amounts and any(names)


def role_of(meaning: Meaning, cents: int) -> Role:
    has = meaning.has
    if meaning.unknown > MOST_UNKNOWN_WORDS:
        return ""
    if has("carried"):
        return "carried"
    if has("early_payment", "contact", "page") and not has("due", "balance"):
        return "other" if has("early_payment") else ""
    if has("change"):
        return "change"
    if has("previous"):
        return "previous"
    sums = has("total", "subtotal", "due", "grand") or (
        has("amount") and has("invoice", "credit_note", "order", "quotation", "contract", "current")
    )
    sums |= has("net", "gross", "including", "excluding") and has("amount") and not has("of_which")
    if has("quantity") and not has("amount", "tax"):
        return "other" if sums and not meaning.unknown else ""
    if has("of_which"):
        return "tax" if has("tax") else "other"
    if has("rounding") and not has("excluding"):
        return "rounding" if abs(cents) < LARGEST_ROUNDING else "total"
    if sums and has("excluding"):
        return "subtotal"
    if has("base") and not has("gross"):
        return "subtotal"
    if not (sums and has("including")) and not has("subtotal"):
        for role in _ADJUSTMENTS:
            if has(role) and not (role == "tax" and has("gross", "net", "invoice") and sums):
                return role
    if has("due") or (has("balance") and not has("paid", "tendered")):
        return "other" if has("early_payment") else "due"
    if has("tendered", "paid") and not has("including"):
        return "tendered" if has("tendered") else "paid"
    for role in _STAGES:
        if has(role) and not (has("price") and not sums):
            return role
    return "total" if sums else ""
