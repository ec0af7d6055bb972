"""An electronic invoice: ZUGFeRD, Factur-X and XRechnung (CII), or UBL.

Its first page states it as a printed invoice would. The second has every value in the file.
"""

import re
from typing import Any

from lxml import etree

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.model.einvoice import EXTRACTOR, LINE_HEADINGS, TITLES
from rnsr_pipeline.readers.flow import Flow, one_line

_CREDIT_NOTE_CODES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"}
_CORRECTION_CODE, _PRO_FORMA_CODE = "384", "325"  # of UNTDID 1001
_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument", "Invoice", "CreditNote")
# Where each value is, below the root and without namespaces. ZUGFeRD 1 has the later paths.
_HEAD = "ExchangedDocument|HeaderExchangedDocument"
_AGREED = "*/ApplicableHeaderTradeAgreement|*/ApplicableSupplyChainTradeAgreement"
_SETTLED = "*/ApplicableHeaderTradeSettlement|*/ApplicableSupplyChainTradeSettlement"
_SUMS = "SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation"
_CII = {
    "code": (_HEAD, "TypeCode"),
    "Number": (_HEAD, "ID"),
    "Date": (_HEAD, "IssueDateTime/*"),
    "Due date": (_SETTLED, "SpecifiedTradePaymentTerms/DueDateDateTime/*"),
    "Order number": (_AGREED, "BuyerOrderReferencedDocument", "IssuerAssignedID|ID"),
    "Earlier invoice": (_SETTLED, "InvoiceReferencedDocument/IssuerAssignedID"),
    "Seller": (_AGREED, "SellerTradeParty/Name"),
    "Buyer": (_AGREED, "BuyerTradeParty/Name"),
    "Currency": (_SETTLED, "InvoiceCurrencyCode"),
    "lines": ("*/IncludedSupplyChainTradeLineItem",),
    "Subtotal": (_SETTLED, _SUMS, "LineTotalAmount"),
    "Discounts": (_SETTLED, _SUMS, "AllowanceTotalAmount"),
    "Charges": (_SETTLED, _SUMS, "ChargeTotalAmount"),
    "Tax": (_SETTLED, _SUMS, "TaxTotalAmount"),
    "Total": (_SETTLED, _SUMS, "GrandTotalAmount"),
    "Rounding": (_SETTLED, _SUMS, "RoundingAmount"),
    "Paid": (_SETTLED, _SUMS, "TotalPrepaidAmount"),
    "Amount due": (_SETTLED, _SUMS, "DuePayableAmount"),
}
_UBL = {
    "code": ("InvoiceTypeCode|CreditNoteTypeCode",),
    "Number": ("ID",),
    "Date": ("IssueDate",),
    "Due date": ("DueDate|PaymentMeans/PaymentDueDate",),
    "Order number": ("OrderReference/ID",),
    "Earlier invoice": ("BillingReference/InvoiceDocumentReference/ID",),
    "Seller": ("AccountingSupplierParty/Party", "PartyLegalEntity/RegistrationName|PartyName/Name"),
    "Buyer": ("AccountingCustomerParty/Party", "PartyLegalEntity/RegistrationName|PartyName/Name"),
    "Currency": ("DocumentCurrencyCode",),
    "lines": ("InvoiceLine|CreditNoteLine",),
    "Subtotal": ("LegalMonetaryTotal/LineExtensionAmount",),
    "Discounts": ("LegalMonetaryTotal/AllowanceTotalAmount",),
    "Charges": ("LegalMonetaryTotal/ChargeTotalAmount",),
    "Tax": ("TaxTotal/TaxAmount",),
    "Total": ("LegalMonetaryTotal/TaxInclusiveAmount",),
    "Rounding": ("LegalMonetaryTotal/PayableRoundingAmount",),
    "Paid": ("LegalMonetaryTotal/PrepaidAmount",),
    "Amount due": ("LegalMonetaryTotal/PayableAmount",),
}
_LINE = (
    "SpecifiedTradeProduct/Name|Item/Name|Item/Description",
    "*/BilledQuantity|InvoicedQuantity|CreditedQuantity",
    "*/NetPriceProductTradePrice/ChargeAmount|Price/PriceAmount",
    "*/*/LineTotalAmount|LineExtensionAmount",
)


def read_einvoice(data: bytes) -> Content:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"damaged XML: {error.msg}") from error
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    invoice = next(root.iter(*_ROOTS), root)  # Peppol sends it in an envelope
    paths = _CII if invoice.tag.startswith("CrossIndustry") else _UBL
    found = {label: _elements(invoice, *steps) for label, steps in paths.items()}
    currency = _text(found["Currency"])
    # The tax may be given a second time, in the seller's own currency.
    found["Tax"].sort(key=lambda tax: tax.get("currencyID", currency) != currency)
    flow = Flow(EXTRACTOR)
    flow.heading(_title(invoice.tag, _text(found.pop("code"))), 1)
    labels = list(found)
    split = labels.index("lines")
    flow.paragraph(_labelled({label: found[label] for label in labels[:split]}))
    flow.table(_line_cells(found["lines"], currency))
    flow.paragraph(_labelled({label: found[label] for label in labels[split + 1 :]}))
    flow.end_page()
    leaves = (
        e for e in root.iterdescendants(etree.Element) if not len(e) and "Binary" not in e.tag
    )
    flow.paragraph(
        "\n".join(f"{e.getparent().tag}/{e.tag} = {_text([e])}" for e in leaves if e.text)
    )
    return flow.end_page()


def _elements(root: Any, *steps: str) -> list[Any]:
    found = [root]
    for step in steps:
        found = [e for parent in found for path in step.split("|") for e in parent.findall(path)]
    return found


def _text(elements: list[Any]) -> str:
    return one_line(elements[0].text or "") if elements else ""


def _title(root: str, code: str) -> str:
    if root == "CreditNote" or code in _CREDIT_NOTE_CODES:
        return TITLES["credit_note"]
    return TITLES[{_CORRECTION_CODE: "revised", _PRO_FORMA_CODE: "quotation"}.get(code, "invoice")]


def _labelled(found: dict[str, list[Any]]) -> str:
    texts = {label: _text(elements) for label, elements in found.items()}
    for label in texts.keys() & {"Date", "Due date"}:
        texts[label] = re.sub(r"^(\d{4})-?(\d\d)-?(\d\d).*", r"\1-\2-\3", texts[label])
    return "\n".join(f"{label}: {text}" for label, text in texts.items() if text)


def _line_cells(lines: list[Any], currency: str) -> list[Cell]:
    headings = [*LINE_HEADINGS[:2], *(f"{h} {currency}".strip() for h in LINE_HEADINGS[2:])]
    cells = [Cell(0, col, heading, bold=True) for col, heading in enumerate(headings)]
    rows = ([_text(_elements(line, path)) for path in _LINE] for line in lines)
    for row, texts in enumerate((texts for texts in rows if texts[-1]), 1):
        texts[0] = texts[0] or f"Line {row}"
        cells += [Cell(row, col, text, exact=col > 0) for col, text in enumerate(texts)]
    return cells if cells[-1].row else []
