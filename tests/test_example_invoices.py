"""What is read from the example's invoices, beside what its generator drew."""

import pytest

from examples.generator.ledger import MISPRINTED, make_ledger
from examples.generator.misprint import misprinted
from examples.generator.pages import invoice_pdf
from rnsr_pipeline.records.trade.read import read_trade
from tests.documents import column, read, tables_of

BILLED = make_ledger().billed


@pytest.mark.parametrize("drawn", BILLED, ids=lambda invoice: invoice.number)
def test_every_value_and_line_is_what_was_drawn(drawn):
    document = read("pdf", invoice_pdf(drawn))
    (found,) = read_trade(document)
    assert (found.issuer, found.recipient) == (drawn.issuer.name, drawn.recipient.name)
    assert (found.number, found.order_number) == (drawn.number, drawn.order_number)
    assert (found.kind, found.date, found.currency) == (drawn.kind, str(drawn.date), drawn.currency)
    for name in ("subtotal", "tax", "total"):
        assert abs(getattr(found, name) or 0) == float(getattr(drawn, name))
    assert found.status == ("doubtful" if drawn.number == MISPRINTED else "proved")
    lines = (misprinted(drawn) if drawn.number == MISPRINTED else drawn).lines
    assert [(x.description, x.quantity, abs(x.unit_price), abs(x.amount)) for x in found.lines] == [
        (x.description, float(x.quantity), float(x.unit_price), float(x.amount)) for x in lines
    ]
    amounts = [line.amount for line in found.lines]
    assert any(amounts in (column(table), column(table, -2)) for table in tables_of(document))
