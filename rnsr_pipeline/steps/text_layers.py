"""Find the text layers that deserve a second reading, and keep the better of the two."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.readers.scans.causes import GARBLED, ONLY_A_STAMP, UNDER_TYPED_TEXT
from rnsr_pipeline.readers.scans.legibility import is_garbled, is_poorly_recognised, odd_share
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_pipeline.steps.scans import awaits_model
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.type.column_types import type_tables

LEAST_LENGTH = 0.7  # of a scanner's layer: a second reading that is shorter has lost something
FEWEST_AMOUNTS = 3  # on a page that may be a bill too poorly read to be known for one
LONGEST_BILL = 2  # pages, of a file in which such a bill is looked for
SAME_LINE = 0.8  # of a line's words: if the other reading has these and its figures, it has it
_AMOUNT = re.compile(r"\d[.,] ?\d\d\b")
_TERM = re.compile(r"\d+|[^\W\d]+")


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


def take_better(document: Document, read: Document, is_forced: bool) -> None:
    """Put those pages of `read` into `document` that are better than its own."""
    own = {page.number: page for page in document.pages}
    contested = [page for page in read.pages if own[page.number].has_ocr_layer and not is_forced]
    taken = set(_winners(document, read, contested))
    with_tables = {grid.regions[0].page for grid in document.grids}
    ends = {printed.number: printed.char_end for printed in document.printed}
    for page in read.pages:
        layer = own[page.number]
        if page in contested:
            is_taken = page.number in taken
        else:
            is_taken = _replaces(page, layer, page.number in with_tables)
        if is_taken:
            taken.add(page.number)
            _carry_over(layer, page, ends.get(page.number, 0))
        else:
            _keep(layer, page)
    document.extend(_only(read, taken))


def _winners(document: Document, read: Document, contested: list[Page]) -> Iterator[int]:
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


def _replaces(page: Page, layer: Page, layer_has_table: bool) -> bool:
    """For a page whose sums were not the reason to read it."""
    if layer.gap == GARBLED:  # if the picture reads the same, the page is one of codes
        return bool(page.gap) or not is_garbled(page.text)
    if layer.gap == UNDER_TYPED_TEXT:
        return not layer_has_table and bool(_lines_missing(page.text, layer.text))
    return bool(layer.gap) or not layer.text or (bool(page.text) and not page.gap)


def _carry_over(layer: Page, page: Page, printed_end: int) -> None:
    """Typed stamps and headers, form fields, comments and hidden text stay with the page."""
    set_apart = len(layer.text) if layer.deleted_from is None else layer.deleted_from
    if layer.gap in (ONLY_A_STAMP, UNDER_TYPED_TEXT):
        _append(page, _lines_missing(layer.text[:printed_end], page.text))
    elif printed_end:
        page.second_reading = "taken"
    _append(page, layer.text[printed_end:set_apart].strip())
    if last := layer.text[set_apart:]:
        _append(page, last)
        page.deleted_from = len(page.text) - len(last)


def _keep(layer: Page, page: Page) -> None:
    """If the model's call failed, the page keeps that as its gap, so that it is asked again."""
    has_picture_text = layer.gap == UNDER_TYPED_TEXT
    if has_picture_text and (added := _lines_missing(page.text, layer.text)):
        at = len(layer.text) if layer.deleted_from is None else layer.deleted_from
        added = f"\n\n{added}" if layer.deleted_from is None else f"{added}\n\n"
        layer.text = layer.text[:at] + added + layer.text[at:]
        layer.deleted_from = layer.deleted_from and at + len(added)
        layer.gap = page.gap
        return
    layer.is_scan = bool(page.gap and awaits_model(page))
    layer.gap = page.gap if layer.is_scan else None
    if layer.is_scan:
        layer.extractor = page.extractor
    elif not has_picture_text:
        layer.second_reading = "declined"


def _lines_missing(text: str, other: str) -> str:
    """The lines of `text` that `other` does not have."""
    known = set(_TERM.findall(other.casefold()))

    def is_missing(line: str) -> bool:
        terms = _TERM.findall(line.casefold())
        lacking = [term for term in terms if term not in known]
        return len(lacking) > (1 - SAME_LINE) * len(terms) or any(map(str.isdigit, lacking))

    return "\n".join(line for line in text.splitlines() if is_missing(line))


def _append(page: Page, text: str) -> None:
    page.text = "\n\n".join(filter(None, (page.text, text)))


def _length(page: Page) -> int:
    return sum(map(str.isalnum, page.text))


def _only(document: Document, numbers: Collection[int]) -> Document:
    return Document(
        [page for page in document.pages if page.number in numbers],
        [grid for grid in document.grids if grid.regions[0].page in numbers],
        [heading for heading in document.headings if heading.page in numbers],
        printed=[page for page in document.printed if page.number in numbers],
    )
