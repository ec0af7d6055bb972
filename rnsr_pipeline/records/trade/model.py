"""An invoice, receipt, credit note, order, quotation or statement, as it was read."""

from typing import Literal

from msgspec import Struct

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.records.labelled.form import Form, Item

Kind = Literal["invoice", "receipt", "credit_note", "order", "quotation", "statement"]
Status = Literal["proved", "read", "doubtful", "reviewed"]
BILLED: tuple[Kind, ...] = ("invoice", "receipt", "credit_note")


class Place(Struct, array_like=True, gc=False):
    page: int
    char_start: int
    char_end: int
    box: Box | None

    @classmethod
    def of(cls, form: Form, item: Item) -> "Place":
        return cls(form.page.number, item.start, item.end, form.box(item))


class TradeLine(Struct, array_like=True, gc=False):
    description: str | None
    quantity: float | None
    unit_price: float | None
    amount: float
    place: Place


class TradeDocument(Struct):
    page_start: int
    page_end: int
    kind: Kind
    issuer: str | None = None
    recipient: str | None = None
    number: str | None = None
    order_number: str | None = None
    date: str | None = None
    due_date: str | None = None
    currency: str | None = None
    subtotal: float | None = None
    tax: float | None = None
    total: float | None = None
    balance_due: float | None = None  # if it prints one that is not its total
    status: Status = "read"
    reason: str | None = None
    lines: list[TradeLine] = []
    places: dict[str, Place] = {}  # of its values, by name
    is_electronic: bool = False
    is_message: bool = False  # the body of an email
    is_untitled: bool = False  # only labels such as "Invoice number" say what it is
    is_revision: bool = False
    is_copy: bool = False
    replaces: str | None = None  # the number of another document
    settles: str | None = None  # the number of the invoice that a receipt is for

    def doubt(self, reason: str) -> None:
        self.reason = f"{self.reason}; {reason}" if self.status == "doubtful" else reason
        self.status = "doubtful"
