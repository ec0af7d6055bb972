"""Trade documents as PDF."""

from tests.generator.invoices.layouts import Layout
from tests.generator.invoices.model import Invoice
from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers.pdf.blocks import DoesNotFitError, Pen
from tests.generator.invoices.renderers.pdf.drawing import Page, check_legible, draw
from tests.generator.invoices.renderers.pdf.pages import sheet_pages
from tests.generator.invoices.renderers.pdf.till import till_page

SMALLEST_SIZE = 6


def render_pdf(invoice: Invoice, layout: Layout) -> bytes:
    return draw(lay_out(invoice, layout), layout.drawing_order)


def render_bundle(documents: list[tuple[Invoice, Layout]]) -> tuple[bytes, list[tuple[int, int]]]:
    """One file of several documents, and the first and last page of each."""
    pages, spans = [], []
    for invoice, layout in documents:
        first = len(pages) + 1
        pages += lay_out(invoice, layout)
        spans.append((first, len(pages)))
    return draw(pages, documents[0][1].drawing_order), spans


def lay_out(invoice: Invoice, layout: Layout) -> list[Page]:
    """In the layout's type size, or else the largest below it at which everything fits."""
    text, size = Printing(invoice, layout), layout.size
    while True:
        pen = Pen(layout.font, size)
        try:
            pages = [till_page(text, pen)] if invoice.is_till_receipt else sheet_pages(text, pen)
            for page in pages:
                check_legible(page)
        except DoesNotFitError:
            size -= 0.5
            if size < SMALLEST_SIZE:
                raise
        else:
            return pages
