"""Where each document is filed in the matter."""

from examples.generator.ledger import REVISION_NOTE, Remittance
from tests.generator.invoices import Invoice


def invoice_path(invoice: Invoice) -> str:
    name = f"{invoice.kind}-{invoice.number}".replace("_", "-").replace("/", "-")
    suffix = "-revised" if REVISION_NOTE in invoice.lines[0].notes else ""
    return f"invoices/{name}{suffix}.pdf"


def remittance_path(remittance: Remittance) -> str:
    return f"remittances/remittance-{remittance.number}.pdf"
