"""Cut a file into the trade documents that it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.records.labelled.form import Form, Forms
from rnsr_pipeline.records.trade.amounts import TOTALS, Amount, amounts_in
from rnsr_pipeline.records.trade.headings import Heading
from rnsr_pipeline.records.trade.model import BILLED
from rnsr_query.values.label_meanings import phrases_meaning
from rnsr_query.values.numbers import DecimalMark
from rnsr_query.values.vocabulary import any_of

OPENING = 8_000  # characters of a long sheet or text in which its title must stand
PLAIN_TITLE = 1.5  # the score of one that could not be a reference to another document
_FINAL = ("total", "due", "gross")


@dataclass
class Part:
    heading: Heading  # of its first page
    forms: list[Form]
    amounts: list[Amount]

    @property
    def has_total(self) -> bool:
        return any(a.role in _FINAL and not a.meaning.unknown for a in self.amounts)


def split(document: Document, mark: DecimalMark | None) -> Iterator[Part]:
    forms, part = Forms(document), None
    may_be_bundle = True  # so far, nothing but trade documents
    for page in document.pages:
        if part is None and not _may_open(page, forms, may_be_bundle):
            may_be_bundle &= not page.text
            continue
        for heading in _headings(forms.of(page)):
            amounts = amounts_in(heading.form, mark)
            if part and _continues(part, heading, amounts):
                part.forms.append(heading.form)
                part.amounts += amounts
                continue
            if part:
                yield part
            opens = heading.kind in BILLED or (may_be_bundle and heading.kind) or page.is_scan
            opens = opens or (
                page.number == 1 and any(a.role in ("change", "tax") for a in amounts)
            )
            part = Part(heading, [heading.form], amounts) if opens else None
            may_be_bundle &= part is not None or (not amounts and page.number > 1)
    if part:
        yield part


@cache
def _billing_word() -> re.Pattern[str]:
    """Each language's word for a bill, as far as it is spelt without accents."""
    phrases = phrases_meaning("invoice", "credit_note", "receipt")
    return re.compile(any_of(phrase for phrase in phrases if len(phrase) > 4))


def _may_open(page: Page, forms: Forms, may_be_bundle: bool) -> bool:
    if len(page.text) > OPENING:
        return Heading(forms.of(page, without=[(OPENING, len(page.text))])).title is not None
    return may_be_bundle or page.is_scan or bool(_billing_word().search(page.text.lower()))


def _headings(form: Form) -> list[Heading]:
    """One, unless the page has the same title again after a total, as a Word file may."""
    whole = Heading(form)
    if not whole.title or whole.kind not in BILLED:
        return [whole]
    first = whole.title.item
    alike = [
        title.item.row
        for title in whole.titles
        if title.kind in BILLED
        and not title.meaning.unknown
        and title.meaning.has("number") == whole.title.meaning.has("number")
        and (title.item.size, title.item.bold) == (first.size, first.bold)
    ]
    if len(alike) < 2:
        return [whole]
    totals = [amount.item.row for amount in amounts_in(form, None) if amount.role in TOTALS]
    cuts = []
    for above, below in pairwise(alike):
        between = [row for row in totals if above < row < below]
        if between and totals[-1] > below:  # it leaves the letterhead as long as the first
            cuts.append(max(between[-1] + 1, below - alike[0]))
    edges = pairwise([0, *cuts, len(form.rows)])
    return [Heading(form.cut(*rows)) for rows in edges] if cuts else [whole]


def _continues(part: Part, heading: Heading, amounts: list[Amount]) -> bool:
    first, is_same_page = part.heading, heading.form.page is part.forms[-1].page
    ours, theirs = first.number, heading.number_of(first.kind)
    if ours and theirs and heading.title and ours.text != theirs.text:
        return False
    if heading.page_number and not is_same_page:
        if heading.page_number > 1:
            return True
        if first.page_number == 1:
            return False
    values = [amount.cents for amount in amounts]
    if (
        heading.title
        and values
        and values == [a.cents for a in part.amounts if a.form is first.form]
    ):
        return not part.has_total  # a second copy
    if ours and theirs and ours.text == theirs.text:
        return not (heading.title and heading.kind in BILLED and heading.kind != first.kind)
    is_titled = heading.title is not None and heading.title.score > PLAIN_TITLE
    if is_titled and heading.kind != first.kind:
        return False
    if not part.has_total:
        return first.kind is not None
    if is_titled or heading.form.page.is_scan:
        return not any(amount.role in _FINAL for amount in amounts) and first.kind is not None
    return bool(amounts) and first.kind is not None
