"""Headings to nested sections."""

import re
from bisect import bisect_right
from collections import defaultdict

from msgspec import Struct

from rnsr_pipeline.document import Document, Heading

RUNNING_SHARE = 0.25  # a heading on so many of the pages is a running header


class Section(Struct, array_like=True):
    title: str
    level: int
    parent: int | None  # its place in the document's list of sections
    page_start: int
    char_start: int
    page_end: int


def build_outline(document: Document) -> list[Section]:
    """The sections in reading order. The first is the whole document, titled if it has a title."""
    headings = _without_running_headers(document)
    last_page = len(document.pages)
    opening = [heading for heading in headings if heading.page == 1][:5]
    title = min(opening, key=lambda heading: heading.level).title if opening else ""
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


def _without_running_headers(document: Document) -> list[Heading]:
    def pattern(heading: Heading) -> str:
        return re.sub(r"^\d+ | \d+$", "", heading.title) if heading.char_start < 200 else ""

    pages: dict[str, set[int]] = defaultdict(set)
    for heading in document.headings:
        pages[pattern(heading)].add(heading.page)
    limit = max(3, RUNNING_SHARE * len(document.pages))
    running = {text for text, found in pages.items() if text and len(found) >= limit}
    return [h for h in document.headings if pattern(h) not in running or h.page == 1]
