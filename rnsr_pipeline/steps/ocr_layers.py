"""Judge the text that a scanner's OCR left in a PDF, by its characters and its arithmetic."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.readers.scans.legibility import is_poorly_recognised, odd_share
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.type.column_types import type_tables

LEAST_LENGTH = 0.7  # of a scanner's layer: a second reading that is shorter has lost something
FEWEST_AMOUNTS = 3  # on a page that may be a bill too poorly read to be known for one
LONGEST_BILL = 2  # pages, of a file in which such a bill is looked for
_AMOUNT = re.compile(r"\d[.,] ?\d\d\b")


class Arithmetic:
    """What the sums of one reading say about its pages."""

    def __init__(self, document: Document) -> None:
        # Each bill and checked table: its pages, and whether its figures add up.
        self.bills = [
            (range(bill.page_start, bill.page_end + 1), bill.status == "proved")
            for bill in read_trade(document)
        ]
        self.tables = [
            ([region.page for region in table.grid.regions], table.trust == "trusted")
            for table in check_tables(document, type_tables(document))
            if table.trust != "unchecked"
        ]

    def unproved_pages(self) -> set[int]:
        return {n for pages, holds in (*self.bills, *self.tables) if not holds for n in pages}

    def merit(self, number: int) -> tuple[int, int]:
        """Proved bills first, and then tables that add up, less those that do not."""
        bills = sum(holds for pages, holds in self.bills if number in pages)
        return bills, sum(1 if holds else -1 for pages, holds in self.tables if number in pages)


def suspect_layers(document: Document) -> list[int]:
    """The pages whose text came from a scanner's OCR, and reads badly or does not add up."""
    layers = [page for page in document.pages if page.has_ocr_layer]
    if not layers:
        return []
    sums = Arithmetic(document)
    unproved = sums.unproved_pages()
    may_hide_a_bill = len(document.pages) <= LONGEST_BILL and not sums.bills
    return [
        page.number
        for page in layers
        if page.number in unproved
        or is_poorly_recognised(page.text)
        or (may_hide_a_bill and len(_AMOUNT.findall(page.text)) >= FEWEST_AMOUNTS)
    ]


def improved_pages(document: Document, read: Document) -> Iterator[int]:
    """Those with such text that are better in `read`."""
    contested = [page for page in read.pages if document.pages[page.number - 1].has_ocr_layer]
    if not contested:
        return
    other = replace(document)
    other.extend(read)
    before, after = Arithmetic(document), Arithmetic(other)
    for page in contested:
        layer = document.pages[page.number - 1]
        theirs, ours = before.merit(page.number), after.merit(page.number)
        is_whole = not page.gap and _length(page) >= LEAST_LENGTH * _length(layer)
        is_as_clean = odd_share(page.text) <= odd_share(layer.text)
        if ours[0] > theirs[0] or (is_whole and (ours, is_as_clean) > (theirs, False)):
            yield page.number


def _length(page: Page) -> int:
    return sum(map(str.isalnum, page.text))
