"""The data of a corpus: cells, checks, fields and families."""

import json
import re
from typing import Any

import msgspec

from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.steps import FIELDS, OUTLINE, TABLE_ROWS
from rnsr_pipeline.tables.families import Member, family_columns, group_families, read_mappings
from rnsr_pipeline.text.fields import Field
from rnsr_query.corpus.names import slug
from rnsr_query.corpus.schema import DATA_TABLES, DATA_VIEWS


def write_data(writer: Writer, plan: Plan) -> None:
    writer.create(DATA_TABLES, DATA_VIEWS)
    members: list[Member] = []
    catalogue: list[list[Any]] = []
    first_copies: dict[str, tuple[str, int, str]] = {}
    first_section = 1
    for doc_id, job in plan.jobs():
        writer.insert("fields", [_field_row(doc_id, field) for field in job.run(FIELDS)])
        for number, t in enumerate(job.run(TABLE_ROWS), 1):
            table_id, name = len(catalogue) + 1, f"t_{doc_id}_{number:03}"
            for relation, blocks in t.blocks.items():
                writer.insert_blocks(relation, table_id, map(msgspec.msgpack.decode, blocks))
            writer.insert(
                "attempts", [(name, a.extractor, a.outcome, a.detail) for a in t.attempts]
            )
            first = first_copies.setdefault(t.fingerprint or name, (doc_id, t.pages[0], name))
            copy_of = first[2] if first[:2] != (doc_id, t.pages[0]) else None
            doubts = t.trust == "untrusted", bool(copy_of)
            members.append(
                Member(name, doc_id, t.columns, frozenset(t.filled), t.item_rows, *doubts)
            )
            catalogue.append(
                [
                    *(table_id, name, doc_id, *t.pages, t.title, t.trust, t.trust_reason),
                    *(t.extractor, None, t.item_rows, first_section + t.section, copy_of),
                    *(t.regions, t.review, t.tallest_cell, t.digest),
                ]
            )
        first_section += len(job.run(OUTLINE))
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


def _field_row(doc_id: str, field: Field) -> tuple[Any, ...]:
    name, value = slug(field.key.replace("#", " no ")), field.value
    name = re.sub(r"(?:_number|_nr|(?<=^invoice))$", "_no", name)
    typed = value.number, value.date, value.unit or None
    return doc_id, field.key, name, field.text, *typed, field.page, field.char_start, field.char_end
