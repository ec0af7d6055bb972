"""Find the tables of some pages: each page alone first, and then all of them together."""

from rnsr_pipeline.model.content import PageContent, PlacedWords
from rnsr_pipeline.tables.find.choose import Choice, drop_letterheads
from rnsr_pipeline.tables.find.contest import contest
from rnsr_pipeline.tables.find.found import PageLayout
from rnsr_pipeline.tables.find.page import lay_out_page


def find_tables(pages: list[PageContent]) -> list[list[PageLayout]]:
    """For each page, the layout of each of its blocks of placed words."""
    layouts = [
        [lay_out_page(page.number, b.words, b.strokes) for b in page.blocks if isinstance(b, PlacedWords)]
        for page in pages
    ]
    main = [directions[0] for directions in layouts if directions]
    choice = Choice()
    contest(main, choice)
    drop_letterheads(main)
    return layouts
