"""The data of a corpus: cells, checks, fields and families."""

import json
from typing import Any

import msgspec
from msgspec.structs import astuple

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.publish.families import Member, family_columns, group_families, read_mappings
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.trade import box_text, write_trade
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.records.labelled.fields import Field
from rnsr_pipeline.records.versions import name_other_parties
from rnsr_pipeline.steps.table_rows import TABLE_ROWS, FileTables
from rnsr_pipeline.steps.text import FIELDS, PROFILE
from rnsr_query.format.names import field_name
from rnsr_query.format.schema import DATA_TABLES, DATA_VIEWS


def write_data(writer: Writer, plan: Plan) -> None:
    writer.create(DATA_TABLES, DATA_VIEWS)
    read: dict[str, FileTables] = {}
    for doc_id, job in plan.jobs(by_id=True):  # so that each row goes on the end of its table
        read[doc_id] = job.run(TABLE_ROWS)
        for table_id, table in enumerate(read[doc_id].tables, plan.first_ids[doc_id]):
            for relation, blocks in table.blocks.items():
                writer.insert_blocks(relation, table_id, map(msgspec.msgpack.decode, blocks))
            table.blocks = {}
    members: list[Member] = []
    catalogue: list[list[Any]] = []
    first_copies: dict[str, tuple[str, int, str]] = {}
    files = {doc_id: job.file for doc_id, job in plan.jobs()}
    for doc_id, job in plan.jobs():
        first_id = plan.first_ids[doc_id]
        writer.insert("fields", [_field_row(doc_id, field) for field in job.run(FIELDS)])
        writer.insert("lapsed_reviews", [(doc_id, *gap) for gap in read[doc_id].lapsed_reviews])
        for index, t in enumerate(read[doc_id].tables):
            name = f"t_{doc_id}_{index + 1:03}"
            writer.insert("attempts", [(name, *astuple(attempt)) for attempt in t.attempts])
            writer.insert("corrections", [(name, *astuple(change)) for change in t.corrections])
            writer.insert("table_notes", [(name, n.col, n.kind, n.text) for n in t.notes])
            first = first_copies.setdefault(t.fingerprint or name, (doc_id, t.pages[0], name))
            copy_of = first[2] if first[:2] != (doc_id, t.pages[0]) else None
            if (
                copy_of
                and first[0] != doc_id
                and _name_other_parties(plan, files[doc_id], files[first[0]])
            ):
                copy_of = None
            doubts = t.trust == "untrusted", bool(copy_of)
            members.append(
                Member(name, doc_id, t.columns, frozenset(t.filled), t.item_rows, *doubts)
            )
            catalogue.append(
                [
                    *(first_id + index, name, doc_id, *t.pages, t.title, t.trust, t.trust_reason),
                    *(t.extractor, None, t.item_rows, first_id + t.section, copy_of),
                    *(t.regions, t.review, t.tallest_cell, t.digest),
                ]
            )
    _write_catalogue(writer, plan, members, catalogue)
    write_trade(writer, plan)


def _name_other_parties(plan: Plan, *files: SourceFile) -> bool:
    first, second = (Job(file, plan.settings, plan.store).run(PROFILE) for file in files)
    return name_other_parties(first, second)


def _write_catalogue(
    writer: Writer, plan: Plan, members: list[Member], catalogue: list[list[Any]]
) -> None:
    mappings = read_mappings(plan.settings.families)
    families = group_families(members, mappings, plan.history.family_names)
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
    name, value = field_name(field.key), field.value
    typed = value.number, value.date, value.unit or None
    place = field.page, field.char_start, field.char_end, box_text(field.box)
    return doc_id, field.key, name, field.text, *typed, *place, field.confidence
