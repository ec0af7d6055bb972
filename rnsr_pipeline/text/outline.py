"""Headings to nested sections."""

from bisect import bisect_right
from itertools import pairwise

from msgspec import Struct

from rnsr_pipeline.model.document import Document, Heading
from rnsr_pipeline.text.headings import choose_headings
from rnsr_pipeline.text.terms import count_terms, distinctive

LONGEST_BARE, PAGES_A_RANGE = 15, 8  # pages
SAMPLE = 5_000  # characters of a page
DEEPEST = 1_000_000


class Section(Struct, array_like=True):
    title: str
    level: int
    parent: int | None  # its place in the document's list of sections
    page_start: int
    char_start: int
    page_end: int


def build_outline(document: Document) -> list[Section]:
    """The sections in reading order. The first is the whole document, titled if it has a title."""
    headings = choose_headings(document)
    last_page = len(document.pages)
    opening = [heading for heading in document.headings[:5] if heading.page == 1]
    title = min(opening, key=lambda h: (-h.size, not h.bold, h.level)).title if opening else ""
    headings = sorted(
        [*headings, *_page_ranges(document, headings)], key=lambda h: (h.page, h.char_start)
    )
    title = document.title or title
    sections = [Section(title, 0, None, 1, 0, last_page)]
    path: list[tuple[int, int]] = []  # the open sections: heading level, and place in the list
    for heading in headings:
        while path and path[-1][0] >= heading.level:
            closed = sections[path.pop()[1]]
            closed.page_end = max(closed.page_start, heading.page - (heading.char_start == 0))
        parent = path[-1][1] if path else 0
        path.append((heading.level, len(sections)))
        title = " ".join(heading.title.split())
        sections.append(
            Section(title, len(path), parent, heading.page, heading.char_start, last_page)
        )
    return sections


def section_at(sections: list[Section], page: int, offset: int) -> int:
    """The innermost section that holds a position."""
    return bisect_right(sections, (page, offset), key=lambda s: (s.page_start, s.char_start)) - 1


def _page_ranges(document: Document, headings: list[Heading]) -> list[Heading]:
    """Long stretches with no heading are cut up, and named by the words that tell them apart."""
    starts = [0, *(heading.page for heading in headings), len(document.pages) + 1]
    ranges = [
        range(first, min(first + PAGES_A_RANGE, end))
        for start, end in pairwise(starts)
        if end - start > LONGEST_BARE
        for first in range(start + 1, end, PAGES_A_RANGE)
    ]
    texts = (
        " ".join(document.pages[number - 1].text[:SAMPLE] for number in pages) for pages in ranges
    )
    names = distinctive([count_terms(text, 100) for text in texts], 5)
    return [
        Heading(
            f"Pages {pages[0]}-{pages[-1]}: {', '.join(words)}".rstrip(": "), DEEPEST, pages[0], 0
        )
        for pages, words in zip(ranges, names, strict=True)
    ]
