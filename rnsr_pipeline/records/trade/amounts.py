"""The amounts on a page, each with what its label makes of it."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.label_meanings import Meaning
from rnsr_query.values.numbers import DecimalMark, read_figure

Role = Literal[
    "total", "due", "net", "gross", "subtotal", "tax", "discount", "charge", "withheld",
    "rounding", "paid", "tendered", "change", "previous", "carried", "other", "",
]  # fmt: skip
TOTALS = ("total", "due", "net", "gross", "subtotal")
SIGNS: dict[Role, int] = {"tax": 1, "charge": 1, "discount": -1, "withheld": -1, "rounding": 0}

LARGEST_ROUNDING = 100  # cents
LONGEST_WHOLE_AMOUNT = 9  # digits; more, with no separator, is an account number
MOST_UNKNOWN_WORDS = 3  # a label with more is a description
SENTENCE_WORDS = 8
HEADING_REACH = 3.2  # type sizes between the rows of a column
_NO_MEANING = Meaning(frozenset(), 0)
_HAS_WORD = re.compile(r"[^\W\d_]{2}")
# OCR reads a faint decimal point as another mark, or as none.
_MISREAD = re.compile(r"(?<![\d:./-])(\d{1,4})(?:[:;-]| ?[.,] | )(\d\d)$")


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
        for amount in on_row:
            _give_role(amount, is_alone=sum(other.label is amount.label for other in on_row) == 1)
        found += on_row
    return found


def _extended(form: Form, label: str, words: str) -> str:
    """A currency or a small word between a label and its amount does not replace the label."""
    meaning = form.meaning(words)
    is_slight = not meaning.unknown and meaning.concepts <= {"from", "to", "dated", "base"}
    return label if is_slight and label else words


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


def _give_role(amount: Amount, is_alone: bool) -> None:
    form = amount.form
    meaning = form.meaning(amount.label) if amount.label else _NO_MEANING
    role = role_of(meaning, amount.cents) if meaning.concepts else ""
    if not amount.label or (not is_alone and role in (*TOTALS, "tax")):
        # In a row of totals, or under a row of labels, its column says which it is.
        heading, rows_up = heading_of(amount)
        named = role_of(heading, amount.cents)
        if heading.has("quantity", "price") and not heading.has("total", "amount") and rows_up:
            role = "other"
        elif named and named != "other" and (amount.label or rows_up == 1):
            is_vague = named == "total" and role in TOTALS
            meaning, role = (meaning, role) if is_vague else (heading, named)
        elif role == "tax" and heading.has("base"):
            role = "other"
    amount.meaning, amount.role = meaning, role


def heading_of(amount: Amount) -> tuple[Meaning, int]:
    """The first words over an amount, and how many rows up they are; 0 if there are none."""
    form = amount.form
    for rows_up, item in enumerate(form.stacked(amount.item, -1, HEADING_REACH), 1):
        if _HAS_WORD.search(item.text) and not _figures(item.text, None, False):
            return form.meaning(item.text), rows_up
        if rows_up > 6:
            break
    return _NO_MEANING, 0


def role_of(meaning: Meaning, cents: int) -> Role:
    has = meaning.has
    if meaning.unknown > MOST_UNKNOWN_WORDS:
        return ""
    if has("carried"):
        return "carried"
    if has("early_payment", "contact", "page") and not has("due"):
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
        for role in ("withheld", "discount", "tax", "charge"):
            if has(role) and not (role == "tax" and has("gross", "net", "invoice") and sums):
                return role
    if has("due") or (has("balance") and not has("paid", "tendered")):
        return "other" if has("early_payment") else "due"
    if has("tendered", "paid") and not has("including"):
        return "tendered" if has("tendered") else "paid"
    for role in ("subtotal", "net", "gross"):
        if has(role) and not (has("price") and not sums):
            return role
    return "total" if sums else ""
