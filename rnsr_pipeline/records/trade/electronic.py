"""Read an electronic invoice back from its page. Nothing is guessed, and its sums are checked."""

import re
from itertools import groupby
from operator import attrgetter

from rnsr_pipeline.model.document import Document
from rnsr_pipeline.model.einvoice import TITLES
from rnsr_pipeline.records.trade.model import Kind, Place, TradeDocument, TradeLine

_TEXTS = {
    "Seller": "issuer",
    "Buyer": "recipient",
    "Number": "number",
    "Order number": "order_number",
    "Date": "date",
    "Due date": "due_date",
    "Currency": "currency",
}
_AMOUNTS = {"Subtotal": "subtotal", "Tax": "tax", "Total": "total", "Amount due": "balance_due"}
_KINDS: dict[str, Kind] = {TITLES["credit_note"]: "credit_note", TITLES["quotation"]: "quotation"}
_DECIMAL = re.compile(r"[-+]?(?:\d{1,15}\.?\d*|\.\d+)")
TOLERANCE = 0.015  # a cent's rounding


def read_electronic(document: Document) -> TradeDocument:
    text = document.pages[0].text
    title = text.partition("\n")[0]
    found = TradeDocument(1, 1, _KINDS.get(title, "invoice"), status="proved", is_electronic=True)
    table = [(grid.regions[0].char_start, grid.regions[0].char_end) for grid in document.grids]
    stated = {
        match[1]: match
        for match in re.finditer(r"(?m)^([A-Za-z ]+): (.+)", text)
        if not any(start <= match.start() < end for start, end in table)
    }
    for label, name in (_TEXTS | _AMOUNTS).items():
        if match := stated.get(label):
            setattr(found, name, match[2] if label in _TEXTS else _number(match[2]))
            found.places[name] = Place(1, *match.span(2), None)
    found.lines = _lines(document)
    if title == TITLES["revised"] and (found.total or 0) < 0:
        found.kind = "credit_note"  # it gives only the difference
    elif title == TITLES["revised"]:
        found.is_revision = True
        found.replaces = stated["Earlier invoice"][2] if "Earlier invoice" in stated else None
    _check(found, {label: _number(match[2]) or 0 for label, match in stated.items()})
    return found


def _number(text: str) -> float | None:
    return float(text) if _DECIMAL.fullmatch(text) else None


def _lines(document: Document) -> list[TradeLine]:
    lines = []
    cells = (cell for grid in document.grids for cell in grid.cells if cell.row)
    for _, found in groupby(cells, attrgetter("row")):
        first, *factors, last = found
        quantity, price = [*(_number(cell.text) for cell in factors), None, None][:2]
        if (amount := _number(last.text)) is not None:
            place = Place(1, last.char_start, last.char_end, None)
            lines.append(TradeLine(first.text, quantity, price, amount, place))
    return lines


def _check(found: TradeDocument, amounts: dict[str, float]) -> None:
    if found.total is None:
        found.total, found.balance_due = found.balance_due, None
        found.status = "read"
    if found.total is None:
        found.doubt("no total was found")
        return
    subtotal = found.subtotal
    if found.lines and subtotal is not None:
        listed = sum(line.amount for line in found.lines)
        if abs(listed - subtotal) > TOLERANCE:
            found.doubt(f"its lines add up to {listed:,.2f}, not {subtotal:,.2f}")
    net = (subtotal or 0) - amounts.get("Discounts", 0) + amounts.get("Charges", 0)
    reached, rounding = net + (found.tax or 0), amounts.get("Rounding", 0)
    if subtotal is None:
        found.status = "read"
    elif abs(reached - found.total) < TOLERANCE:
        found.total = round(found.total + rounding, 4)
    elif abs(reached + rounding - found.total) > TOLERANCE:
        found.doubt(f"its amounts lead to {reached:,.2f}, not its total of {found.total:,.2f}")
    if found.balance_due == found.total:
        found.balance_due = None
        found.places.pop("balance_due", None)
