"""Propose the spans of a document that may be a column's value."""

import re
from collections.abc import Callable, Iterable, Iterator

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.mentions import Mention
from rnsr_query.extract.grids.values import mentions_of_type
from rnsr_query.values.dates import Order
from rnsr_query.values.vocabulary import any_of, words

LONGEST_VALUE = 120  # characters
MOST_JOINED = 3  # parts of a name, as in "Bank of Alder and Elm"

_FORM = rf"(?i:{any_of(words('legal_form'))})\.?(?![^\W_])"
_JOINER = rf"(?:{'|'.join(words('name_joiner'))})"
_NOT_A_NAME = rf"(?i:{any_of(words('outside_a_name', 'name_joiner'))})\b"
_WORD = rf"(?!{_NOT_A_NAME})(?:[A-Z]\.)*(?:[A-ZÀ-Þ]\.|[A-ZÀ-Þ\d][\w'’¢*/&-]*(?:\.com)?(?<![-/]))"
_PART = re.compile(
    rf"(?<![\w'’-])(?=\d*[^\W\d_]|\d+¢){_WORD}"
    rf"(?:(?: |\n| & ){_WORD}){{0,7}}(?:\.?,?\s{_FORM}){{0,2}}"
)
_BETWEEN_PARTS = re.compile(rf"(?i)\s{_JOINER}(?:\sthe)?\s")
_LEGAL_FORM = re.compile(rf",?\s{_FORM}")
_PIECE = re.compile(r"\S+(?: \S+)*")
_CODE = re.compile(r"(?<![\w.,/$-])[A-Za-z]*[-/]?\d[\w/-]*(?<![-/])(?![\w]|[.,]\d)")
_REMARK = re.compile(r" ?\(.*")

Proposer = Callable[[Document, int], Iterable[tuple[int, int]]]


def _field_values(document: Document, page: int) -> Iterator[tuple[int, int]]:
    return ((f.char_start, f.char_end) for f in document.fields if f.page == page)


def _field_values_without_remarks(document: Document, page: int) -> Iterator[tuple[int, int]]:
    for start, end in _field_values(document, page):
        if remark := _REMARK.search(document.pages[page], start + 1, end):
            yield start, remark.start()


def _phrases(document: Document, page: int) -> Iterator[tuple[int, int]]:
    """Cells and short lines, and what follows a colon in them."""
    for match in _PIECE.finditer(document.pages[page]):
        if match[0].count(" ") < 10 and not match[0].endswith(":"):
            yield match.start() + len(match[0]) - len(match[0].rpartition(": ")[2]), match.end()


def _codes(document: Document, page: int) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _CODE.finditer(document.pages[page]) if len(match[0]) > 2)


def _names(document: Document, page: int) -> Iterator[tuple[int, int]]:
    """Runs of words with capitals, also up to a legal form or the end of a line within them."""
    text = document.pages[page]
    parts = [match.span() for match in _PART.finditer(text)]
    for index, (start, end) in enumerate(parts):
        yield start, end
        if (cut := text.find("\n", start, end)) > 0:
            yield from ((start, cut), (cut + 1, end))
        if (form := _LEGAL_FORM.search(text, start, end)) and form.end() < end:
            yield start, form.end()
        for next_start, next_end in parts[index + 1 : index + MOST_JOINED]:
            if not _BETWEEN_PARTS.fullmatch(text, end, next_start):
                break
            yield start, (end := next_end)


PROPOSERS: dict[str, Proposer] = {
    "field": _field_values,
    "field_without_remark": _field_values_without_remarks,
    "name": _names,
    "code": _codes,
    "phrase": _phrases,
}


def propose(
    document: Document, column: Column, proposers: Iterable[str], order: Order | None
) -> Iterator[tuple[int, Mention, str]]:
    """Each with its page and proposer. Only text needs `proposers`; other types show themselves."""
    for page, text in document.pages.items():
        if column.type not in ("text", "list", "choice"):
            mark = document.decimal_mark if column.type in ("number", "money") else None
            mark = mark or ("." if column.type == "number" else None)
            order = (document.date_order or order) if column.type == "date" else None
            yield from ((page, m, column.type) for m in mentions_of_type(column, text, order, mark))
            continue
        for name in proposers:
            for start, end in PROPOSERS[name](document, page):
                if 1 < end - start <= LONGEST_VALUE:
                    yield page, Mention(" ".join(text[start:end].split()), start, end), name
