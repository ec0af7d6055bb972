"""Join the parts of a table that runs over pages."""

import re
from collections import Counter

from msgspec.structs import replace

from rnsr_pipeline.model.document import Cell, Document, Grid, Region
from rnsr_pipeline.tables.labels import is_bare_total, is_carried, names_total
from rnsr_query.values.dates import YEAR
from rnsr_query.values.periods import is_period
from rnsr_query.values.scales import scale_in
from rnsr_query.values.vocabulary import any_word

EDGE_LINES = 4  # at the top and bottom of a page, where running headers and footers are
LOOSE_LINES = 2  # other short lines that may stand between two parts
REMARK_LINES = 10
_NUMBERED = re.compile(
    r"(?i)\b(?!page|seite)([a-z]+ (?:no|nr|number|#)|invoice|\w*nummer)\W*(\S*\d\S*)"
)
_REFERENCE = re.compile(
    rf"(?<![\d,.])(?!{YEAR}\b)\d{{3,}}(?![,.]?\d)"
)  # a letterhead has one; a title, none
_CONTINUED = re.compile(rf"(?i)\b{any_word('continued')}")


def stitch(document: Document) -> list[Grid]:
    texts = {page.number: page.text for page in document.pages}
    furniture = _running_lines(texts)
    grids: list[Grid] = []
    ends: dict[tuple[int, int], Grid] = {}  # each table, by where its parts start
    for grid in document.grids:
        start = grid.regions[0].page, grid.regions[0].char_start
        if grid.continues in ends:
            ends[start] = ends[grid.continues]
            _append(ends[start], grid, list(range(grid.width)))
            continue
        columns = _continuation(grids[-1], grid, texts, furniture) if grids else None
        if columns is None and grids and (_opens_with_wrap(grid) or _lacks_header(grid, grids[-1])):
            headless = replace(grid, header_rows=0)
            columns = _continuation(grids[-1], headless, texts, furniture)
            grid = grid if columns is None else headless
        if columns is not None:
            _append(grids[-1], grid, columns)
        elif not grid.fragment:
            grids.append(replace(grid, cells=list(grid.cells), regions=list(grid.regions)))
        else:
            continue
        ends[start] = grids[-1]
    return grids


def _opens_with_wrap(grid: Grid) -> bool:
    """Whether what looks like a header may be the end of a row that began on the page before."""
    header = [cell for cell in grid.cells[:40] if cell.row < grid.header_rows]
    width = grid.width
    return 0 < 2 * len(header) <= width and all(cell.col + cell.col_span < width for cell in header)


def _lacks_header(part: Grid, table: Grid) -> bool:
    """Whether a part's first row is as plain as the rows of a table that has a bold header."""
    is_bold = [all(c.bold for c in grid.cells[:40] if c.row == 0) for grid in (table, part)]
    return (
        part.header_rows == 1 <= table.header_rows
        and is_bold == [True, False]
        and part.width == table.width
    )


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.split()))


def _running_lines(texts: dict[int, str]) -> set[str]:
    counts: Counter[str] = Counter()
    for text in texts.values():
        lines = [line for line in text.split("\n") if line]
        counts.update({_pattern(line) for line in lines[:EDGE_LINES] + lines[-EDGE_LINES:]})
    return {line for line, count in counts.items() if count >= max(2, len(texts) // 5)}


def _continuation(
    table: Grid, part: Grid, texts: dict[int, str], furniture: set[str]
) -> list[int] | None:
    """For each column of `part`, the column of `table` that it continues, if it continues it."""
    before, after = table.regions[-1], part.regions[0]
    if after.page != before.page + 1 or after.box is None:  # sheets and slides stand alone
        return None
    below, above = texts[before.page][before.char_end :], texts[after.page][: after.char_start]
    between = [line for line in f"{below}\n{above}".split("\n") if line.strip()]
    stationery = _stationery(texts[before.page], before, texts[after.page], after)
    loose = [
        line
        for line in between
        if _pattern(line) not in furniture and re.search(r"\w{3}", line) and line not in stationery
    ]
    last_row = _row(table, table.height - 1)
    announced = any(map(_CONTINUED.search, between)) or any(is_carried(c.text) for c in last_row)
    closed = any(names_total(cell.text) for cell in last_row)
    announced |= any(re.search(r"(?i)\b(?:page|seite)", cell.text) for cell in last_row)
    if not announced and starts_anew(above, texts[before.page]):
        return None
    if part.header_rows:
        if not _is_same_header(part, table):
            return None
        if announced and len(loose) <= 4 * LOOSE_LINES:
            return list(range(part.width))
        has_title = any(line in above for line in loose)
        is_ended = any(is_bare_total(c.text) and "sub" not in c.text.lower() for c in last_row)
        is_ended |= closed and not _scale_notes(part) <= _scale_notes(table)
        near = len(loose) <= LOOSE_LINES and not has_title and not is_ended
        return list(range(part.width)) if near else None
    if any(_names_periods(line) for line in loose if line in above):
        return None  # it has a header of its own, which was not read as one
    # Wide rows that fall in the same columns belong together, even with remarks between them.
    allowed = REMARK_LINES if part.width == table.width > 4 and not closed else LOOSE_LINES
    if not announced and (len(loose) > allowed or any(len(line) > 90 for line in loose)):
        return None
    return _columns_in_line(table, part)


def _names_periods(line: str) -> bool:
    cells = line.split("  ")
    return len(cells) > 1 and all(map(is_period, cells))


def _stationery(earlier: str, before: Region, later: str, after: Region) -> set[str]:
    """A letterhead or a foot: lines that both pages have on the same side of the table."""
    heads = {*earlier[: before.char_start].split("\n")} & {*later[: after.char_start].split("\n")}
    feet = {*earlier[before.char_end :].split("\n")} & {*later[after.char_end :].split("\n")}
    return heads | feet if any(map(_REFERENCE.search, heads)) else set()


def starts_anew(above: str, previous_page: str) -> bool:
    """Whether a page opens with a number of its own, as the next invoice in a bundle does."""
    numbers = _NUMBERED.findall(above[-1_000:])
    earlier = set(_NUMBERED.findall(previous_page[:1_500])) if numbers else set()
    labels = {label for label, _ in earlier}
    return any(label in labels and (label, number) not in earlier for label, number in numbers)


def _row(grid: Grid, row: int) -> list[Cell]:
    return [cell for cell in grid.cells[-60:] if cell.row == row]


def _header_text(grid: Grid) -> list[str]:
    cells = [cell for cell in grid.cells if cell.row < grid.header_rows]
    return [re.sub(r"\W", "", cell.plain).lower() for cell in cells]


def _is_same_header(part: Grid, table: Grid) -> bool:
    """The first line of a wrapped cell may have been taken for the end of one heading."""
    ours, theirs = _header_text(part), _header_text(table)
    if part.width != table.width or len(ours) != len(theirs):
        return False
    unlike = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    is_wrap = len(unlike) == 1 < len(ours) - 2 and unlike[0][0][:8] == unlike[0][1][:8]
    is_wrap = is_wrap and _scale_notes(part) <= _scale_notes(table)
    return not unlike or (is_wrap and not any(map(str.isdigit, "".join(unlike[0]))))


def _scale_notes(grid: Grid) -> set[str]:
    """Those at its top. A table that states its scale in other words is another table."""
    return {c.text for c in grid.cells[:40] if c.row <= grid.header_rows and scale_in(c.text)}


def _extents(grid: Grid, page: int) -> dict[int, tuple[float, float]]:
    extents: dict[int, tuple[float, float]] = {}
    for cell in reversed(grid.cells):
        if cell.page != page:
            break
        if cell.box and cell.col_span == 1:
            x0, x1 = extents.get(cell.col, (cell.box[0], cell.box[2]))
            extents[cell.col] = min(x0, cell.box[0]), max(x1, cell.box[2])
    return extents


def _columns_in_line(table: Grid, part: Grid) -> list[int] | None:
    known, new = _extents(table, table.regions[-1].page), _extents(part, part.regions[0].page)
    if not known or len(new) < part.width:
        return None

    def overlap(a: tuple[float, float], b: tuple[float, float]) -> float:
        shared = min(a[1], b[1]) - max(a[0], b[0])
        return shared / (max(a[1], b[1]) - min(a[0], b[0]) or 1)

    columns = [max(known, key=lambda k: overlap(known[k], new[col])) for col in range(part.width)]
    if part.width == table.width and overlap(known[max(known)], new[part.width - 1]) > 0:
        return list(range(part.width))
    in_line = all(overlap(known[k], new[col]) > 0 for col, k in enumerate(columns))
    return columns if in_line and columns == sorted(set(columns)) else None


def _append(table: Grid, part: Grid, columns: list[int]) -> None:
    offset = table.cells[-1].row + table.cells[-1].row_span
    table.cells += [replace(c, row=c.row + offset, col=columns[c.col]) for c in part.cells]
    table.repeated_headers = [*table.repeated_headers, *range(offset, offset + part.header_rows)]
    table.regions += part.regions
    table.strays = table.strays + part.strays
    table.kinds = table.kinds | {row + offset: kind for row, kind in part.kinds.items()}
    table.doubts = table.doubts + part.doubts
