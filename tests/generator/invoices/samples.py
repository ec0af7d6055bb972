"""From a seed to a file and its truth."""

from dataclasses import dataclass, replace
from random import Random

from tests.generator.invoices.contents import make_invoice
from tests.generator.invoices.layouts import Layout, layout_of
from tests.generator.invoices.model import Invoice
from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers import docx, email, xlsx
from tests.generator.invoices.renderers.pdf import render_bundle

# Seeds take these in turn.
FORMS = (
    *("pdf", "pdf", "pdf", "docx", "pdf", "pdf", "till", "pdf"),
    *("pdf", "xlsx", "pdf", "pdf", "bundle", "pdf", "pdf", "eml"),
)
RENDERERS = {"docx": docx.render, "xlsx": xlsx.render, "eml": email.render}
LOCALE_WEIGHTS = {
    "en-US": 3,
    "en-GB": 3,
    "de-DE": 3,
    "de-CH": 1,
    "fr-FR": 3,
    "es-ES": 3,
    "it-IT": 3,
}
KIND_WEIGHTS = {
    "invoice": 18,
    "credit_note": 3,
    "receipt": 1,
    "order": 1,
    "quotation": 1,
    "statement": 1,
}


@dataclass(frozen=True)
class Sample:
    seed: int
    name: str
    content: bytes
    invoices: list[Invoice]
    language: str
    # The first and last page of each invoice, counted from 1. Only a PDF has them.
    pages: list[tuple[int, int]] | None = None


def make(seed: int) -> Sample:
    rng, form, layout = Random(f"invoice {seed}"), FORMS[seed % len(FORMS)], layout_of(seed)
    locale = weighted_choice(rng, LOCALE_WEIGHTS)
    kind = "receipt" if form == "till" else weighted_choice(rng, KIND_WEIGHTS)
    invoice = make_invoice(rng, locale, kind, till=form == "till")
    stem, language = f"trade-{seed:05}", locale[:2]
    if form in RENDERERS:
        content = RENDERERS[form](Printing(invoice, layout))
        return Sample(seed, f"{stem}.{form}", content, [invoice], language)
    documents = [(invoice, layout)]
    if form == "bundle":
        documents += companions(rng, invoice, layout)
    content, pages = render_bundle(documents)
    return Sample(seed, f"{stem}.pdf", content, [each for each, _ in documents], language, pages)


def weighted_choice(rng: Random, weights: dict):
    return rng.choices(list(weights), list(weights.values()))[0]


def companions(rng: Random, first: Invoice, layout: Layout) -> list[tuple[Invoice, Layout]]:
    """The rest of a bundle: one issuer's print run, or the post of one recipient."""
    is_print_run, count = rng.random() < 0.5, rng.randint(1, 3)
    documents, numbers = [], {first.number}
    while len(documents) < count:
        invoice = make_invoice(rng, first.locale, "invoice")
        names = {invoice.issuer.name, invoice.recipient.name}
        if invoice.number in numbers or names & {first.issuer.name, first.recipient.name}:
            continue
        numbers.add(invoice.number)
        if is_print_run:
            documents.append((replace(invoice, issuer=first.issuer), layout))
        else:
            own_layout = layout_of(rng.randrange(10**6, 10**9))
            documents.append((replace(invoice, recipient=first.recipient), own_layout))
    return documents
