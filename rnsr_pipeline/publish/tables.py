"""The data of a corpus: cells, checks, fields and families."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec

from rnsr_pipeline.document import Box
from rnsr_pipeline.layout.geometry import union
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.steps import CHECKED, FIELDS, OUTLINE, REEXTRACTED
from rnsr_pipeline.store import key_of
from rnsr_pipeline.tables.families import Member, family_columns, group_families, read_mappings
from rnsr_pipeline.tables.model import Table, Value
from rnsr_pipeline.text.fields import Field
from rnsr_pipeline.text.outline import section_at
from rnsr_query.corpus.names import slug
from rnsr_query.corpus.schema import DATA_TABLES, DATA_VIEWS
from rnsr_query.corpus.typed import TypedColumn

_NO_VALUE = Value()
# sqlite3 binds None and bools several times slower than floats and ints. SQLite stores NaN as NULL.
NULL = float("nan")


def write_data(writer: Writer, plan: Plan) -> None:
    writer.create(DATA_TABLES, DATA_VIEWS)
    members: list[Member] = []
    catalogue: list[list[Any]] = []
    first_copies: dict[str, tuple[str, int, str]] = {}
    first_section = 1
    for doc_id, job in plan.jobs():
        fields, sections, retried = job.run(FIELDS), job.run(OUTLINE), job.run(REEXTRACTED)
        writer.insert("fields", [_field_row(doc_id, field) for field in fields])
        identities = _identities(fields)
        for index, checked in enumerate(job.run(CHECKED)):
            table = retried.get(index, checked)
            table_id, name = len(catalogue) + 1, f"t_{doc_id}_{index + 1:03}"
            _write_table(writer, table_id, name, table)
            page = table.grid.regions[0].page
            fingerprint = _fingerprint(table, sorted(identities[page])) or name
            first = first_copies.setdefault(fingerprint, (doc_id, page, name))
            copy_of = first[2] if first[:2] != (doc_id, page) else None
            members.append(_member(name, doc_id, table, bool(copy_of)))
            grid, regions = table.grid, table.grid.regions
            section = first_section + section_at(sections, regions[0].page, regions[0].char_start)
            places = [{"page": r.page, "bbox": _rounded(r.box)} for r in regions]
            catalogue.append(
                [
                    *(table_id, name, doc_id, regions[0].page, regions[-1].page),
                    grid.title or sections[section - first_section].title,
                    *(table.trust, table.trust_reason, grid.extractor, None),
                    *(members[-1].item_rows, section, copy_of, json.dumps(places)),
                ]
            )
        first_section += len(sections)
    _write_catalogue(writer, plan, members, catalogue)


def _write_catalogue(
    writer: Writer, plan: Plan, members: list[Member], catalogue: list[list[Any]]
) -> None:
    families = group_families(members, read_mappings(plan.settings.families))
    belongs = {m.name: (family.name, names) for family in families for m, names in family.members}
    family_field = list(DATA_TABLES["source_tables"].columns).index("family")
    columns = []
    for member, row in zip(members, catalogue, strict=True):
        row[family_field], names = belongs.get(member.name, (None, {}))
        columns += [(member.name, *column, names.get(column.name)) for column in member.columns]
    summaries = []
    for family in families:
        columns += [(family.name, *column, None) for column in family_columns(family)]
        tables = [member for member, _ in family.members]
        summaries.append(
            (
                *(family.name, len(tables), len({table.doc_id for table in tables})),
                sum(table.item_rows for table in tables),
                sum(table.untrusted for table in tables),
                sum(table.near_duplicate for table in tables),
                json.dumps(family.look_alikes, ensure_ascii=False),
            )
        )
    writer.insert("source_tables", catalogue)
    writer.insert("table_columns", columns)
    writer.insert("families", summaries)


def _write_table(writer: Writer, table_id: int, name: str, table: Table) -> None:
    writer.insert("table_cells", _cell_rows(table_id, table))
    writer.insert("table_rows", _row_rows(table_id, table))
    writer.insert(
        "table_checks",
        (
            (
                *(table_id, c.kind, int(c.passed), int(c.covers), *(c.target or (None, None))),
                *(c.printed, c.computed, c.tolerance, _json(c.terms), c.detail or None),
            )
            for c in table.checks
        ),
    )
    writer.insert("attempts", [(name, a.extractor, a.outcome, a.detail) for a in table.attempts])


def _cell_rows(table_id: int, table: Table) -> Iterator[tuple[Any, ...]]:
    covered, rows = table.covered(), table.rows
    totals = {col for col, column in enumerate(table.columns) if column.is_total}
    for c, found in zip(table.grid.cells, table.values, strict=True):
        value, kind = found or _NO_VALUE, rows[c.row].kind
        yield (
            table_id, c.row, c.col, c.row_span, c.col_span,
            "total" if c.col in totals and kind == "item" else kind,
            c.text, NULL if value.number is None else value.number, value.date or NULL,
            value.unit or NULL, NULL if value.number is None else value.scale,
            int((c.row, c.col) in covered), c.page, c.char_start, c.char_end,
            c.address or NULL, int(c.hidden),
        )  # fmt: skip


def _row_rows(table_id: int, table: Table) -> Iterator[tuple[Any, ...]]:
    for index, found in groupby(table.grid.cells, key=attrgetter("row")):
        row, cells = table.rows[index], list(found)
        box = _json(_rounded(union(c.box for c in cells if c.box))) if cells[0].box else None
        yield table_id, index, row.kind, row.label, row.section, cells[0].page, box


def _member(name: str, doc_id: str, table: Table, near_duplicate: bool) -> Member:
    units: dict[int, set[tuple[str, int]]] = defaultdict(set)
    filled, items = set(), set()
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if table.rows[cell.row].kind == "item":
            filled.add(cell.col)
            items.add(cell.row)
            if value and value.number is not None and (value.number or not units[cell.col]):
                units[cell.col].add((value.unit, value.scale))
    columns = []
    for col, column in enumerate(table.columns):
        kinds = units[col] if column.type == "number" else set()
        unit, scale = next(iter(kinds)) if len(kinds) == 1 else (None, None)
        varies, unread = "own" if len(kinds) > 1 else None, len(items.intersection(column.unread))
        described = column.name, column.heading, column.type, column.rule
        columns.append(TypedColumn(col, *described, unit or None, scale, varies, unread))
    untrusted = table.trust == "untrusted"
    return Member(name, doc_id, columns, frozenset(filled), len(items), untrusted, near_duplicate)


def _identities(fields: list[Field]) -> dict[int, set[str]]:
    """Each page's numbers and dates. Two months' invoices for the same fee differ in these."""
    found = defaultdict(set)
    for field in fields:
        if any(map(str.isdigit, field.text)):
            found[field.page].add(field.value.date or field.text)
    return found


def _fingerprint(table: Table, identity: list[str]) -> str | None:
    cells = zip(table.grid.cells, table.values, strict=True)
    items = [(value, cell) for cell, value in cells if table.rows[cell.row].kind == "item"]
    if not any(value and value.number for value, _ in items):
        return None
    return key_of(identity, [(v.number or v.date) if v else c.plain for v, c in items])


def _field_row(doc_id: str, field: Field) -> tuple[Any, ...]:
    name, value = slug(field.key.replace("#", " no ")), field.value
    name = re.sub(r"(?:_number|_nr|(?<=^invoice))$", "_no", name)
    typed = value.number, value.date, value.unit or None
    return doc_id, field.key, name, field.text, *typed, field.page, field.char_start, field.char_end


def _rounded(box: Box | None) -> list[float] | None:
    return [round(edge, 1) for edge in box] if box else None


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
