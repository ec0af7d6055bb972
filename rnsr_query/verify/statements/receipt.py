"""The rows, tables and pages behind a statement's result, and how far they can be trusted."""

import json
import sqlite3
from collections import defaultdict

from rnsr_query.format.annotations import annotation_columns
from rnsr_query.format.describe import some
from rnsr_query.format.lookups import table_notes
from rnsr_query.sql.measures import Origin
from rnsr_query.sql.safe import Rows
from rnsr_query.sql.sum_notes import is_from
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import COUNT, unit_words
from rnsr_query.verify.result import Line, Receipt, Source
from rnsr_query.verify.statements.grid_lines import grid_lines, is_of_grid
from rnsr_query.verify.statements.reads import Read, Traced, rows_passing
from rnsr_query.verify.statements.results import Result
from rnsr_query.verify.statements.stored import StoredValues

MOST_LINES = 5_000  # a page with more is too long to print or to read
LONGEST_LINE = 300  # characters


def receipt_of(
    documents: Documents, stored: StoredValues, sql: str, rows: Rows, traced: Traced, result: Result
) -> tuple[Receipt, list[str]]:
    """With the notes that a reader of it needs."""
    sources, checked_only_across = _sources(
        documents.db, stored, rows, [*traced.reads, *traced.consulted]
    )
    units = [
        next(iter(found)) if len(found) == 1 else ""
        for column in zip(*result.cells, strict=True)
        for found in [{unit_words(p) for cell in column for p in cell if p.value is not None}]
    ]
    behind = _rows_behind([read for read in traced.reads if not is_of_grid(read)])
    lines = [line for read in behind[:MOST_LINES] if (line := _line(documents, stored, read))]
    quoted = grid_lines(documents.db, [*traced.reads, *traced.consulted], rows.read)
    lines = [*lines, *quoted][:MOST_LINES]
    unlisted = max(0, len(behind) + len(quoted) - MOST_LINES)
    receipt = Receipt(sql, rows.columns, rows.rows, sources, units, lines, unlisted)
    notes = [*rows.notes, *caveats(documents.db, sources, checked_only_across, rows)]
    if not traced.is_exact:
        notes.append("its SQL could not be followed row by row, so it may not use every row listed")
    return receipt, notes


def sources_of(db: sqlite3.Connection, sql: str, rows: Rows, seconds: float) -> list[Source]:
    """For a statement that is no answer's evidence, such as an export's."""
    documents = Documents(db)
    stored = StoredValues(documents, Tables(documents))
    return _sources(db, stored, rows, rows_passing(db, sql, rows, seconds))[0]


def _rows_behind(reads: list[Read]) -> list[Read]:
    """Each figure once, and a row that was only counted or named if none of its figures is."""

    def row_of(read: Read) -> tuple[object, ...]:
        within = (read.row,) if read.table else read.names or (read.page, read.char_start)
        return read.table, read.doc_id, *within

    found = [read for read in reads if read.doc_id or read.row is not None]
    figures = {
        (*row_of(read), read.col, read.char_start, read.reading.column): read
        for read in found
        if isinstance(read.value, float)
    }
    listed = set(map(row_of, figures.values()))
    others = {row_of(read): read for read in found if row_of(read) not in listed}
    return [*figures.values(), *others.values()]


def _line(documents: Documents, stored: StoredValues, read: Read) -> Line | None:
    piece = stored.evidence(read)
    if not (place := piece.place):
        return None
    number = "" if read.table or not any(piece.identifiers[:1]) else piece.identifiers[0][0].text
    amount = piece.value if piece.kind != COUNT else None
    return Line(
        *(place.path, place.doc_id, place.page, place.char_start, place.char_end),
        label=f"{number}, {piece.label}".strip(", "),
        amount=amount,
        unit=unit_words(piece) if amount is not None else "",
        text=documents.whole_line(place).quote[:LONGEST_LINE] if place.char_end else "",
    )


def _sources(
    db: sqlite3.Connection, stored: StoredValues, rows: Rows, all_reads: list[Read]
) -> tuple[list[Source], set[str]]:
    """With the tables that have a summed column whose figures are checked only along their rows."""
    groups: dict[tuple[str | None, str | None], list[Read]] = defaultdict(list)
    for read in all_reads:
        if read.table and read.row is not None:
            groups[read.table, None].append(read)
        elif read.doc_id:
            groups[None, read.doc_id].append(read)
    summed: dict[str | None, list[Origin]] = defaultdict(list)
    for origin in rows.summed:
        summed[origin.table].append(origin)
    sources, checked_only_across = [], set()
    for (table, doc_id), reads in groups.items():
        trust = covered = copy_of = count = None
        if table:
            about = (
                "SELECT doc_id, trust, near_duplicate_of FROM source_tables WHERE table_name = ?"
            )
            doc_id, trust, copy_of = db.execute(about, (table,)).fetchone()
            count = len({read.row for read in reads})
            covered = _is_covered(db, table, {(r.row, stored.column_of(r)) for r in reads})
            if covered and _is_summed_unproved(db, table, summed[table] + summed[None]):
                covered = False
                checked_only_across.add(table)
        pages = sorted({read.page for read in reads if read.page})
        about = """
            SELECT path, version_of, EXISTS (
                SELECT 1 FROM pages WHERE doc_id = ?1 AND transcribed
                AND page IN (SELECT value FROM json_each(?2))
            ) FROM documents WHERE doc_id = ?1"""
        path, version_of, transcribed = db.execute(about, (doc_id, json.dumps(pages))).fetchone()
        trusted = trust, covered, copy_of, version_of, bool(transcribed)
        sources.append(Source(path, doc_id or "", pages, table, count, *trusted))
    tabled = {source.doc_id for source in sources if source.table_name}
    kept = [s for s in sources if s.table_name or s.pages or s.doc_id not in tabled]
    return sorted(kept, key=lambda s: (s.path, s.table_name or "")), checked_only_across


def _is_covered(
    db: sqlite3.Connection, table: str, cells: set[tuple[int | None, int | None]]
) -> bool | None:
    least = """
        SELECT min(covered) FROM source_tables t CROSS JOIN json_each(?) j CROSS JOIN table_cells c
        ON (c.table_id, row, col) = (t.table_id, j.value ->> 0, j.value ->> 1)
        WHERE table_name = ? AND c.value != 0"""
    (covered,) = db.execute(least, (json.dumps(list(cells)), table)).fetchone()
    return covered if covered is None else bool(covered)


def _is_summed_unproved(db: sqlite3.Connection, table: str, summed: list[Origin]) -> bool:
    query = (
        "SELECT col, name, family_column FROM table_columns WHERE table_name = ? AND totalled = 0"
    )
    return any(
        origin.is_added_as_printed and is_from(origin, *column)
        for column in db.execute(query, (table,))
        for origin in summed
    )


def caveats(
    db: sqlite3.Connection, sources: list[Source], checked_only_across: set[str], rows: Rows
) -> list[str]:
    """What a reader of the result must know."""
    tables, documents = {s.table_name for s in sources}, {s.doc_id for s in sources}
    kinds: dict[str, list[str | None]] = {
        "it rests on untrusted tables": [s.table_name for s in sources if s.trust == "untrusted"],
        "it rests on tables that a reviewer passed": [
            s.table_name for s in sources if s.trust == "reviewed"
        ],
        "no check covers some of the figures read from": [
            f"{s.table_name} (page {s.pages[0]})"
            for s in sources
            if s.covered is False and s.table_name not in checked_only_across
        ],
        "each figure passed a check, but no printed total proves the sum down the column in": [
            s.table_name for s in sources if s.table_name in checked_only_across
        ],
        "it rests on transcriptions of pictures": [s.path for s in sources if s.transcribed],
        "it read likely second copies": [
            s.table_name or s.path
            for s in sources
            if (s.near_duplicate_of and s.near_duplicate_of in tables) or s.version_of in documents
        ],
    }
    notes = [
        f"{words}: {some([name or '' for name in dict.fromkeys(names)], 5)}"
        for words, names in kinds.items()
        if names
    ]
    notes += table_notes(db, filter(None, tables))
    by = "SELECT model FROM annotation_columns WHERE relation = ? AND name = ?"
    return notes + [
        f"it rests on the annotation {relation}.{name}, which is a judgment by {model}"
        for relation, read in sorted(rows.read.items())
        for name in sorted(read & annotation_columns(db, relation).keys())
        for (model,) in db.execute(by, (relation, name))
    ]
