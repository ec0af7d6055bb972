"""PDF on the fast path: pdfium's word geometry."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rnsr_pipeline.model.content import (
    Content,
    PageContent,
    Paragraph,
    PlacedWords,
)
from rnsr_pipeline.model.document import Heading, Unreadable
from rnsr_pipeline.model.geometry import join_words, upright
from rnsr_pipeline.readers.flow import one_line
from rnsr_pipeline.readers.pdf.annotations import annotation_lines
from rnsr_pipeline.readers.pdf.drawing import picture_share
from rnsr_pipeline.readers.pdf.layers import may_hide_layers
from rnsr_pipeline.readers.pdf.page_text import read_text
from rnsr_pipeline.readers.pdf.quiet import silence_logs
from rnsr_pipeline.readers.pdf.ruler import SLANTED
from rnsr_pipeline.readers.pdf.tags import read_tagged_tables
from rnsr_pipeline.readers.pdf.text_layer import judge_layer
from rnsr_pipeline.readers.pdf.xfa import add_xfa_values

EXTRACTOR = "pdfium"
MOST_PAGES = MOST_BOOKMARKS = 50_000
LONGEST_TAGGED = 50  # pages: pdfium searches the whole structure tree for each one
LARGEST_ORNAMENT = 0.02  # of a page: a picture of a rule or a logo


def open_pdf(data: bytes, passwords: Sequence[str] = ()) -> Any:
    silence_logs()
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(data, password)
        except pdfium.PdfiumError as error:
            if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable("not a PDF, or a damaged one") from error
    raise Unreadable("the PDF is protected by a password; add it to the passwords setting")


def is_locked(data: bytes, passwords: Sequence[str]) -> bool:
    """Whether it takes a password. Raises `Unreadable` if none of these opens it."""
    with suppress(Unreadable), closing(open_pdf(data)):
        return False
    with closing(open_pdf(data, passwords)):
        return True


def count_pages(data: bytes, passwords: Sequence[str]) -> int:
    with closing(open_pdf(data, passwords)) as pdf:
        if len(pdf) > MOST_PAGES:
            raise Unreadable(f"more than the limit of {MOST_PAGES:,} pages")
        return len(pdf)


def read_pdf(data: bytes, passwords: Sequence[str] = (), pages: slice = slice(None)) -> Content:
    content = Content([])
    with closing(open_pdf(data, passwords)) as pdf:
        if pdf.get_formtype() in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
            pdf.init_forms()
        is_xfa = pdf.get_formtype() == raw.FORMTYPE_XFA_FULL
        is_tagged = len(pdf) <= LONGEST_TAGGED and bool(raw.FPDFCatalog_IsTagged(pdf.raw))
        has_layers = may_hide_layers(data, passwords)
        for index in range(len(pdf))[pages]:
            try:
                with closing(pdf[index]) as page:
                    content.pages.append(_read_page(page, index + 1, is_tagged, has_layers))
            except pdfium.PdfiumError:
                content.pages.append(PageContent(index + 1, EXTRACTOR, [], "the page is damaged"))
        if not pages.start:
            content.bookmarks = list(_bookmarks(pdf))
            add_xfa_values(pdf, content)
    if is_xfa:
        content.pages[0].gap = "an XFA form, whose content is not on its pages"
    return content


def _bookmarks(pdf: Any) -> Iterator[Heading]:
    for mark in islice(pdf.get_toc(), MOST_BOOKMARKS):
        with suppress(UnicodeError):
            index = (target := mark.get_dest()) and target.get_index()
            if index is not None and index < len(pdf) and (title := one_line(mark.get_title())):
                yield Heading(title[:300], mark.level + 1, index + 1, 0)


def _read_page(page: Any, number: int, is_tagged: bool, has_layers: bool) -> PageContent:
    text = read_text(page, has_layers)
    directions = text.words
    slanted = directions.pop(SLANTED, [])
    shown = page.get_rotation() // 90
    left, bottom, right, top = page.get_bbox()
    corner = upright((left, top, right, bottom), shown)[:2]
    content = PageContent(number, EXTRACTOR, [])
    for turns, words in sorted(directions.items(), key=lambda entry: -len(entry[1])):
        content.blocks.append(PlacedWords(words, text.strokes[turns], (shown - turns) % 4, corner))
    if is_tagged and directions:
        content.tagged = read_tagged_tables(page, max(directions, key=lambda d: len(directions[d])))
    if slanted:
        content.blocks.append(Paragraph(join_words(slanted)))
    placed = (word.text for words in (*directions.values(), slanted) for word in words)
    # If all its text is set apart, there is nothing else to read.
    if directions or not text.set_apart or picture_share(page) >= LARGEST_ORNAMENT:
        judge_layer(page, " ".join(placed), content)
    if notes := annotation_lines(page):
        content.blocks.append(Paragraph("\n".join(notes)))
    content.blocks += text.set_apart
    return content
