"""What a reader skims a page for: the titles of its sections and tables, and its row labels."""

import re
from collections import defaultdict
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.model.document import Document
from rnsr_pipeline.text.outline import Section, section_at

MOST_A_PAGE = 150
MOST_CELLS = 5_000  # of one table
LONGEST = 120  # characters


class PageLabels(Struct, array_like=True):
    page: int
    titles: str  # one to a line
    labels: str


def find_page_labels(document: Document, sections: list[Section]) -> list[PageLabels]:
    titles: dict[int, list[str]] = defaultdict(list)
    labels: dict[int, list[str]] = defaultdict(list)
    for heading in document.headings:
        titles[heading.page].append(heading.title)
    for section in sections[1:]:
        titles[section.page_start].append(section.title)
    for grid in document.grids:
        region = grid.regions[0]
        titles[region.page] += [
            grid.title,
            sections[section_at(sections, region.page, region.char_start)].title,
        ]
        rows = groupby(grid.cells[:MOST_CELLS], attrgetter("row"))
        labels[region.page] += [next(cells).plain for _, cells in rows]
    return [
        PageLabels(page, _listed(titles[page]), _listed(labels[page])) for page in sorted(titles)
    ]


def _listed(texts: list[str]) -> str:
    bare = (
        " ".join(re.sub(r"\([^()]*\)", "", text).split())[:LONGEST] for text in dict.fromkeys(texts)
    )
    return "\n".join(
        [text for text in dict.fromkeys(bare) if re.search(r"[^\W\d]{2}", text)][:MOST_A_PAGE]
    )
