"""The scale of a table that states none: from the same figures elsewhere, or from its section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.model.table import Table, Value
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.type.scales import Figures, give_scale, source_of
from rnsr_query.values.scales import places_of_scale_words, scale_in

# Evidence that two tables print the same figures is counted in digits beyond the first two.
SAME_LABEL_DIGITS = 2  # what it adds that the rows are also named alike
ENOUGH_DIGITS = 3
LEAST_SHARE = 0.15  # of a table's long figures that must recur, unless one does under its own label
CLEAR_MAJORITY = 0.8
NEAR_LINES = 300  # characters above a table, within which a note is that table's own

Place = tuple[int, int]  # a page, and a character in it
Known = dict[float, list[tuple[str, int, int]]]  # by figure: its label, scale and page


class Span(Struct):
    """A section of the document, from its heading to the next of its level."""

    start: Place
    end: Place


class _Statement(Struct):
    place: Place
    end: Place
    scale: int
    text: str


def inherit_scales(tables: list[Table], document: Document, sections: list[Span]) -> None:
    """Where nothing gives a scale it becomes unknown, unless the document states none at all."""
    statements = list(_statements(document, tables, sections)) if tables else []
    if not (statements or any(c.scale_source for table in tables for c in table.columns)):
        return
    figures = [_figures(table) for table in tables]
    known: Known = defaultdict(list)
    waiting: list[tuple[Table, dict[int, Figures]]] = []
    for table, columns in zip(tables, figures, strict=True):
        if any(column.scale_source for column in table.columns):
            _remember(table, columns, known)
        else:
            own = {c: f for c, f in columns.items() if not _is_per_unit(table, c)}
            waiting.append((table, own))
    for table, columns in waiting:
        place = table.grid.regions[0].page, table.grid.regions[0].char_start
        covering = [s for s in statements if s.place < place < s.end]
        _inherit(table, columns, known, covering[-1] if covering else None)


def _inherit(
    table: Table, columns: dict[int, Figures], known: Known, statement: _Statement | None
) -> None:
    above = "\n".join(table.grid.preamble.split("\n")[-2:])
    if labels.says_unscaled(above):
        for col in columns:
            table.columns[col].scale_source = source_of(table.grid.regions[0].page, above)
        return
    same = _by_same_figures(table, columns, known)
    for col, found in columns.items():
        column, scale = table.columns[col], None
        if same and (not _is_count(table, col) or any(_is_known(v, known) for _, v in found)):
            scale, column.scale_source = same[0], f"that of the same figures on page {same[1]}"
        elif statement and _may_be_scaled(table, col, found, statement.scale):
            scale = statement.scale
            column.scale_source = source_of(statement.place[0], statement.text)
        counts = {c.row for c, _ in found if labels.counts_things(table.rows[c.row].label)}
        stated = statement.text if statement else ""
        give_scale(table, [f for f in found if f[0].row not in counts], scale, stated)
        give_scale(table, [f for f in found if f[0].row in counts], None)


def _may_be_scaled(table: Table, col: int, figures: Figures, scale: int) -> bool:
    """Not counts, nor a column under a bare "(£)", nor figures that are rounded but in full."""
    is_in_full = all((value.number or 0) % scale == 0 for _, value in figures)
    has_own_unit = re.search(r"\((?:in )?[$€£¥]\)", table.columns[col].heading)
    return not (_is_count(table, col) or is_in_full or has_own_unit)


def _figures(table: Table) -> dict[int, Figures]:
    found: dict[int, Figures] = defaultdict(list)
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if value and value.number is not None:
            found[cell.col].append((cell, value))
    return found


def _is_per_unit(table: Table, col: int) -> bool:
    return bool(labels.names_per_unit(table.columns[col].leaf))


def _is_count(table: Table, col: int) -> bool:
    leaf = table.columns[col].leaf
    return bool(labels.names_count(leaf) or labels.names_quantity(leaf))


def _is_known(value: Value, known: Known) -> bool:
    number = abs(value.number or 0)
    return _digits(number) > 1 and number in known


def _digits(number: float) -> int:
    return len(f"{number:.4f}".replace(".", "").strip("0")) - 2


def _label(table: Table, row: int) -> str:
    return re.sub(r"\W", "", table.rows[row].label.lower())


def _remember(table: Table, columns: dict[int, Figures], known: Known) -> None:
    for found in columns.values():
        for cell, value in found:
            if value.scale and value.scale > 1 and value.number and abs(value.number) >= 10:
                known[abs(value.number)].append((_label(table, cell.row), value.scale, cell.page))


def _by_same_figures(
    table: Table, columns: dict[int, Figures], known: Known
) -> tuple[int, int] | None:
    """Their scale, and a page that has them."""
    votes: Counter[int] = Counter()
    pages: dict[int, Counter[int]] = defaultdict(Counter)
    rows = {abs(v.number or 0): c.row for f in columns.values() for c, v in f if v.unit != "%"}
    long = {number: row for number, row in rows.items() if _digits(number) > 0}
    recurring, is_named_alike = 0, False
    for number, row in long.items():
        label, weights = _label(table, row), Counter[int]()
        for other, scale, page in known.get(number, ()):
            weight = _digits(number) + SAME_LABEL_DIGITS * (bool(label) and other == label)
            is_named_alike |= weight > _digits(number)
            weights[scale] = max(weights[scale], weight)
            pages[scale][page] += weight
        votes += weights
        recurring += bool(weights)
    for scale, count in votes.most_common(1):
        is_enough = count >= ENOUGH_DIGITS and (
            is_named_alike or recurring >= LEAST_SHARE * len(long)
        )
        is_telling = is_named_alike or count > 1.5 * recurring  # short figures recur by chance
        if is_enough and is_telling and count >= CLEAR_MAJORITY * votes.total():
            return scale, pages[scale].most_common(1)[0][0]
    return None


def _statements(
    document: Document, tables: list[Table], sections: list[Span]
) -> Iterator[_Statement]:
    """A note speaks for its section, and "All amounts ..." also for the sections beside that."""
    regions = defaultdict(list)
    for region in (region for table in tables for region in table.grid.regions):
        regions[region.page].append((region.char_start, region.char_end))
    for page in document.pages:
        for at, line in _lines_with_scales(page, regions[page.number]):
            place, scale = (page.number, at), scale_in(line)
            is_a_tables = any(0 <= start - at < NEAR_LINES for start, _ in regions[page.number])
            is_general = labels.speaks_for_all_amounts(line) or (
                labels.says_stated_in(line) and not is_a_tables
            )
            is_aside = line.startswith("(") and len(line) < 120
            if scale and (is_general or (is_aside and not is_a_tables)):
                around = [span.end for span in sections if span.start <= place < span.end]
                ends = sorted(around)[1:] if is_general else sorted(around)
                yield _Statement(place, ends[0] if ends else (1 << 30, 0), scale, line)


def _lines_with_scales(page: Page, regions: list[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    """Outside tables. A sentence is given with the line before, on which it may begin."""
    body_end = len(page.text[: page.deleted_from])
    edges = [0, *(edge for region in sorted(regions) for edge in region), body_end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        text = page.text[start:end]
        for at in places_of_scale_words(text):
            begins = text.rfind("\n", 0, at) + 1
            if text[begins] != "(":
                begins = max(
                    text.rfind(". ", 0, at) + 1, text.rfind("\n", 0, max(0, begins - 1)) + 1
                )
            ends = re.compile(r"\.(?:\s|$)|\)|\n\n|$").search(text, at, at + 120)
            yield start + begins, " ".join(text[begins : ends.end() if ends else None].split())
