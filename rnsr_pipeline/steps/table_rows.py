"""A finished table as the rows that a corpus holds of it.

They are made with the file's other results, on all cores, so that publishing only copies them in.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import groupby, islice
from operator import attrgetter, iadd
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.document import MOST_PARTS, Box
from rnsr_pipeline.model.geometry import union
from rnsr_pipeline.model.table import Attempt, Correction, Note, Table, Value
from rnsr_pipeline.records.labelled.fields import Field
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.reviews import Review, place_reviews, reviewed, reviews_of
from rnsr_pipeline.steps.tables import REEXTRACTED, tables_as_read
from rnsr_pipeline.steps.text import FIELDS, OUTLINE
from rnsr_pipeline.tables.type.inherited_scales import Span, inherit_scales
from rnsr_pipeline.text.outline import Section, section_at
from rnsr_query.format.digest import Digest
from rnsr_query.format.schema import PER_TABLE
from rnsr_query.format.typed import TypedColumn

FINGERPRINT_CELLS = 100_000
ROWS_A_BLOCK = 50  # one statement; nearly twice as fast as a statement for each row
# sqlite3 binds None and bools several times slower than floats and ints. SQLite stores NaN as NULL.
NULL = float("nan")
_NO_VALUE = Value()


class TableRows(Struct):
    title: str
    pages: tuple[int, int]
    regions: str
    section: int
    trust: str
    trust_reason: str
    review: str | None
    extractor: str
    item_rows: int
    tallest_cell: int
    columns: list[TypedColumn]
    filled: list[int]  # the columns that have anything in an item row
    fingerprint: str | None  # shared by second copies
    attempts: list[Attempt]
    notes: list[Note]
    corrections: list[Correction]
    digest: str
    blocks: dict[str, list[Raw]]  # by relation: the values of some rows, without their table_id


class FileTables(Struct):
    tables: list[TableRows]
    lapsed_reviews: list[tuple[int, str]]  # the page of each, and what to say of it


def finished_tables(job: Job) -> tuple[list[Table], dict[int, Review], list[Review]]:
    """With their reviews applied; then which those are, and the reviews that fit no table."""
    tables = tables_as_read(job)
    if "reviews" not in job.file.amended:
        return tables, {}, []
    reviews = reviews_of(job.file, job.settings)
    placed, lapsed = place_reviews(tables, reviews, job.file, job.run(PARSED))
    for index, table in enumerate(tables):
        if index in placed:
            tables[index] = reviewed(table, placed[index], job.run(PARSED))
        elif near := [r for r in lapsed if any(r.page == at.page for at in table.grid.regions)]:
            notes = [
                Note("review", f"is on a page where a review has lapsed: {review.lapse}")
                for review in near
            ]
            tables[index] = replace(table, notes=table.notes + notes)
    return tables, placed, lapsed


def _file_tables(job: Job) -> FileTables:
    tables, _, lapsed = finished_tables(job)
    sections = job.run(OUTLINE)
    inherit_scales(tables, job.run(PARSED), spans_of(sections))
    rows = rows_of(tables, job.run(FIELDS), sections)
    return FileTables(rows, [(review.page, review.lapse) for review in lapsed])


def spans_of(sections: list[Section]) -> list[Span]:
    spans = [Span((s.page_start, s.char_start), (MOST_PARTS, 0)) for s in sections]
    unended: list[int] = []
    for index, section in enumerate(sections):
        while unended and sections[unended[-1]].level >= section.level:
            spans[unended.pop()].end = spans[index].start
        unended.append(index)
    return spans


def rows_of(tables: list[Table], fields: list[Field], sections: list[Section]) -> list[TableRows]:
    # Two months' invoices for the same fee differ in their pages' numbers and dates.
    identities = defaultdict(set)
    for field in fields:
        if any(map(str.isdigit, field.text)):
            identities[field.page].add(field.value.date or field.text)
    return [_rows_of(t, sorted(identities[t.grid.regions[0].page]), sections) for t in tables]


def _rows_of(table: Table, identity: list[str], sections: list[Section]) -> TableRows:
    digest = Digest()
    blocks: dict[str, list[Raw]] = {}
    for relation, rows in zip(
        PER_TABLE, (_cells(table), _rows(table), _checks(table)), strict=True
    ):
        packed = blocks[relation] = []
        while block := list(islice(rows, ROWS_A_BLOCK)):
            digest.add(block)
            packed.append(Raw(msgspec.msgpack.encode(reduce(iadd, block, []))).copy())
    grid, regions, items = table.grid, table.grid.regions, table.item_rows()
    section = section_at(sections, regions[0].page, regions[0].char_start)
    columns, filled = _columns(table, items)
    return TableRows(
        title=grid.title or sections[section].title,
        pages=(regions[0].page, regions[-1].page),
        regions=_json([{"page": r.page, "bbox": _rounded(r.box)} for r in regions]),
        section=section,
        trust=table.trust,
        trust_reason=table.trust_reason,
        review=table.review,
        extractor=grid.extractor,
        item_rows=len(items),
        tallest_cell=max(map(attrgetter("row_span"), grid.cells)),
        columns=columns,
        filled=filled,
        fingerprint=_fingerprint(table, items, identity),
        attempts=table.attempts,
        notes=table.notes,
        corrections=table.corrections,
        digest=digest.text,
        blocks=blocks,
    )


def _cells(table: Table) -> Iterator[tuple[Any, ...]]:
    covered, kinds = table.covered_rows(), [row.kind for row in table.rows]
    of_items = ["total" if column.is_total else "item" for column in table.columns]
    for c, value in zip(table.grid.cells, table.values, strict=True):
        row, col, value = c.row, c.col, value or _NO_VALUE
        number, kind = value.number, of_items[col] if kinds[row] == "item" else kinds[row]
        yield (
            row, col, c.row_span, c.col_span, "repeated" if value.repeated else kind,
            c.text, NULL if number is None else number or 0.0, value.date or NULL,
            value.unit or NULL, NULL if number is None else value.scale or NULL,
            1 if row in covered[col] else 0, c.page, c.char_start, c.char_end,
            f"{c.sheet_column}{c.sheet_row}" if c.sheet_row else NULL, 1 if c.hidden else 0,
        )  # fmt: skip


def _rows(table: Table) -> Iterator[tuple[Any, ...]]:
    for index, found in groupby(table.grid.cells, key=attrgetter("row")):
        row, (first, *rest) = table.rows[index], found
        box = first.box and _json(_rounded(union([first.box, *(c.box for c in rest if c.box)])))
        yield index, row.kind, row.label, row.section, first.page, box or NULL


def _checks(table: Table) -> Iterator[tuple[Any, ...]]:
    for c in table.checks:
        row, col = c.target or (NULL, NULL)
        detail = f"and likewise in {len(c.likewise):,} more rows" if c.likewise else c.detail
        yield (
            c.kind, +c.passed, +c.covers, row, col,
            NULL if c.printed is None else c.printed + 0.0,
            NULL if c.computed is None else c.computed + 0.0,
            NULL if c.tolerance is None else c.tolerance + 0.0, _json(c.terms), detail or NULL,
        )  # fmt: skip


def _columns(table: Table, items: set[int]) -> tuple[list[TypedColumn], list[int]]:
    units: dict[int, set[tuple[str, int | None]]] = defaultdict(set)
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if cell.row in items:
            kinds = units[cell.col]
            if value and (value.number or (value.number is not None and not kinds)):
                kinds.add((value.unit, value.scale))
    filled, columns = sorted(units), []
    for col, column in enumerate(table.columns):
        kinds = units[col] if column.type == "number" else set()
        unit, scale = next(iter(kinds)) if len(kinds) == 1 else (None, None)
        varies, unread = "own" if len(kinds) > 1 else None, len(items.intersection(column.unread))
        described = column.name, column.heading, column.type, column.rule
        proofs = column.kept_as_text, int(column.totalled), column.scale_source or None
        columns.append(TypedColumn(col, *described, unit or None, scale, varies, unread, *proofs))
    return columns, filled


def _fingerprint(table: Table, items: set[int], identity: list[str]) -> str | None:
    step = 1 + len(table.values) // FINGERPRINT_CELLS
    cells = zip(table.grid.cells[::step], table.values[::step], strict=True)
    content = [(v.number or v.date) if v else c.plain for c, v in cells if c.row in items]
    return key_of(identity, len(items), content) if any(type(x) is float for x in content) else None


def _rounded(box: Box | None) -> list[float] | None:
    return [round(edge, 1) for edge in box] if box else None


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


TABLE_ROWS = Step(
    "table_rows",
    FileTables,
    _file_tables,
    (REEXTRACTED, FIELDS, OUTLINE),
    reads=lambda job: job.file.amended.get("reviews"),
)
