"""Find the tables of some pages: each page alone first, and then all of them together."""

from rnsr_pipeline.layout.mirroring import mirror_if_right_to_left
from rnsr_pipeline.model.content import PageContent, PlacedWords
from rnsr_pipeline.tables.find.choose import Choice, drop_letterheads
from rnsr_pipeline.tables.find.contest import contest
from rnsr_pipeline.tables.find.found import PageLayout
from rnsr_pipeline.tables.find.page import lay_out_page
from rnsr_pipeline.tables.find.proposers.tagged import propose_tagged
from rnsr_pipeline.tables.find.upright import adopt_upright_headings


def find_tables(pages: list[PageContent]) -> list[list[PageLayout]]:
    """For each page, the layout of each of its blocks of placed words."""
    for page in pages:
        placed = [block for block in page.blocks if isinstance(block, PlacedWords)]
        for other in placed[1:]:
            adopt_upright_headings(placed[0], other)
            if not other.words:
                page.blocks.remove(other)
        if placed:
            mirror_if_right_to_left(placed[0], page.tagged)
    layouts = [
        [
            lay_out_page(page.number, b.words, b.strokes)
            for b in page.blocks
            if isinstance(b, PlacedWords)
        ]
        for page in pages
    ]
    main = [directions[0] for directions in layouts if directions]
    choice = Choice()
    for page, directions in zip(pages, layouts, strict=True):
        for cells in page.tagged if directions else ():
            if candidate := propose_tagged(directions[0], cells, choice.holders(directions[0])):
                choice.offer(candidate)
    contest(main, choice)
    drop_letterheads(main)
    return layouts
