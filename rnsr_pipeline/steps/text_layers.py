"""Join a page's transcription with the text layer that it had."""

import re
from collections.abc import Collection

from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.readers.scans.causes import GARBLED, ONLY_A_STAMP, UNDER_TYPED_TEXT
from rnsr_pipeline.readers.scans.legibility import is_garbled
from rnsr_pipeline.steps.scans import awaits_model

SAME_LINE = 0.8  # of a line's words: if the other reading has these and its figures, it has it
_TERM = re.compile(r"\d+|[^\W\d]+")


def take_better(document: Document, read: Document, improved: set[int] | None) -> None:
    """Put those pages of `read` into `document` that are better than its own.

    `improved` is the verdict on pages with a scanner's text, if they were judged.
    """
    own = {page.number: page for page in document.pages}
    taken = set()
    with_tables = {grid.regions[0].page for grid in document.grids}
    ends = {printed.number: printed.char_end for printed in document.printed}
    for page in read.pages:
        layer = own[page.number]
        if layer.has_ocr_layer and improved is not None:
            is_taken = page.number in improved
        else:
            is_taken = _replaces(page, layer, page.number in with_tables)
        if is_taken:
            taken.add(page.number)
            _carry_over(layer, page, ends.get(page.number, 0))
        else:
            _keep(layer, page)
    document.extend(_only(read, taken))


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
        typed = _lines_missing(layer.text[:printed_end], page.text)
        _append(page, "" if is_garbled(typed) else typed)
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


def _only(document: Document, numbers: Collection[int]) -> Document:
    return Document(
        [page for page in document.pages if page.number in numbers],
        [grid for grid in document.grids if grid.regions[0].page in numbers],
        [heading for heading in document.headings if heading.page in numbers],
        printed=[page for page in document.printed if page.number in numbers],
    )
