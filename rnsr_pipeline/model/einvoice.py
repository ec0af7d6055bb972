"""The words in which an electronic invoice is written out as a page, and read back."""

EXTRACTOR = "xml"
TITLES = {
    "invoice": "Invoice",
    "revised": "Corrected invoice",
    "credit_note": "Credit note",
    "quotation": "Pro forma invoice",
}
LINE_HEADINGS = ("Description", "Quantity", "Unit price", "Amount")
