"""Markdown, kept as it is on one page, with its headings and pipe tables."""

import re
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rnsr_pipeline.model.content import (
    Content,
    MarkedUp,
    PageContent,
)
from rnsr_pipeline.model.document import LONGEST_TITLE, Cell, Grid, Heading, Region
from rnsr_pipeline.readers.text.plain import decode

EXTRACTOR = "markdown"
_PIPE = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"[*_`\[<\\&~]")
_PARSER = MarkdownIt("commonmark").enable("table")
_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")


def read_markdown(data: bytes) -> Content:
    return Content([markdown_page(decode(data), 1, EXTRACTOR)])


def markdown_page(text: str, number: int, extractor: str) -> PageContent:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    page = MarkedUp(text)
    tokens = _BLOCK_PARSER.parse(text)
    title, previous_end = "", 0
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.map:
            title = _rendered(tokens[index + 1].content)
            page.headings.append(Heading(title, int(token.tag[1]), number, starts[token.map[0]]))
        elif token.type == "table_open" and token.map:
            first, end = token.map
            grid = _grid(lines, starts, first, end)
            above = [line for line in lines[max(previous_end, first - 4) : first] if line.strip()]
            grid.title, grid.preamble = title[:LONGEST_TITLE], "\n".join(above)
            grid.extractor = extractor
            grid.regions[0].page = number
            for cell in grid.cells:
                cell.page = number
            page.grids += [grid] if grid.cells else []
            previous_end = end
    return PageContent(number, extractor, [page])


def _grid(lines: list[str], starts: list[int], first: int, end: int) -> Grid:
    cells: list[Cell] = []
    header_rows = row = 0
    for number in (first, *range(first + 2, end)):
        found = _row_cells(lines[number], starts[number], row)
        header_rows += bool(found) and number == first
        row += bool(found)
        cells += found
    region = Region(1, starts[first], starts[end] - 1)
    return Grid(cells, header_rows, [region], EXTRACTOR)


def _row_cells(line: str, offset: int, row: int) -> list[Cell]:
    content = line.lstrip("> \t").removeprefix("|")
    offset += len(line) - len(content)
    cells = []
    for col, source in enumerate(_PIPE.split(content)):
        if text := _rendered(source.strip()):
            start = offset + len(source) - len(source.lstrip())
            end = offset + len(source.rstrip())
            bold = source.strip().startswith(("**", "__"))
            cells.append(Cell(row, col, text, char_start=start, char_end=end, bold=bold))
        offset += len(source) + 1
    return cells


def _rendered(source: str) -> str:
    """Inline Markdown as a reader sees it."""
    if not _MARKUP.search(source):
        return source
    parts: list[Token] = _PARSER.parseInline(source)[0].children or []
    shown = (
        " " if p.content.startswith("<br") else p.content * (p.type != "html_inline") for p in parts
    )
    return "".join(shown).strip()
