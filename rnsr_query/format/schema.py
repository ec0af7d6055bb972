"""The relations of a corpus. docs/corpus-format.md describes each column."""

from typing import NamedTuple

APPLICATION_ID = 0x524E5352  # "RNSR"
FORMAT_VERSION = 2


class Relation(NamedTuple):
    columns: dict[str, type]
    key: tuple[str, ...] = ()
    indexes: tuple[tuple[str, ...], ...] = ()
    clustered: bool = False  # stored in the order of its key, with no second index
    # Indexes of the few rows in which a flag is set: the flag, and the columns to index.
    flagged: tuple[tuple[str, tuple[str, ...]], ...] = ()


def _columns(spec: str) -> dict[str, type]:
    """Names ending in # are integers, in ~ reals, and the rest text."""
    types: dict[str, type] = {"#": int, "~": float}
    return {name.rstrip("#~"): types.get(name[-1], str) for name in spec.split()}


TEXT_TABLES = {
    "documents": Relation(
        _columns(
            "doc_id path source# sha256 size# parent_id duplicate_of status error title pages#"
            " date version_of"
        ),
        ("doc_id",),
        (("path",),),
    ),
    "pages": Relation(
        _columns("doc_id page# text extractor gap transcribed# deleted_from#"), ("doc_id", "page")
    ),
    "sections": Relation(
        _columns("section_id# doc_id parent_id# level# title page_start# page_end# char_start#"),
        ("section_id",),
        (("doc_id",),),
    ),
    "chunk_ranges": Relation(
        _columns("chunk_id# doc_id page# char_start# char_end# section_id#"),
        ("chunk_id",),
        (("doc_id", "page"),),
    ),
    "page_labels": Relation(
        _columns("chunk_id# doc_id page# titles labels"), ("chunk_id",), (("doc_id", "page"),)
    ),
    "routes": Relation(
        _columns("route_id# doc_id line line_by named_periods stated_periods characters#"),
        ("route_id",),
        (("doc_id",),),
    ),
    "manifest": Relation(_columns("key value"), ("key",)),
}

DATA_TABLES = {
    "source_tables": Relation(
        _columns(
            "table_id# table_name doc_id page_start# page_end# title trust trust_reason extractor"
            " family item_rows# section_id# near_duplicate_of regions review tallest_cell# digest"
        ),
        indexes=(("table_id",), ("table_name",), ("doc_id",), ("family",)),
    ),
    "table_columns": Relation(
        _columns(
            "table_name col# name heading type rule unit scale# varies unread# kept_as_text"
            " totalled# scale_source family_column"
        ),
        indexes=(("table_name", "col"),),
    ),
    "table_rows": Relation(
        _columns("table_id# row# kind label section page# bbox"),
        ("table_id", "row"),
        clustered=True,
    ),
    "table_cells": Relation(
        _columns(
            "table_id# row# col# row_span# col_span# kind text value~ date unit scale# covered#"
            " page# char_start# char_end# address hidden#"
        ),
        ("table_id", "row", "col"),
        clustered=True,
        flagged=(("hidden", ("table_id", "col", "hidden")),),
    ),
    "table_checks": Relation(
        _columns(
            "table_id# kind passed# covers# row# col# printed~ computed~ tolerance~ terms detail"
        ),
        indexes=(("table_id",),),
    ),
    "attempts": Relation(_columns("table_name extractor outcome detail")),
    "table_notes": Relation(_columns("table_name col# kind note"), indexes=(("table_name",),)),
    "corrections": Relation(
        _columns("table_name row# col# was now"), indexes=(("table_name", "row"),)
    ),
    "lapsed_reviews": Relation(_columns("doc_id page# cause")),
    "families": Relation(
        _columns("family tables# documents# item_rows# untrusted# near_duplicates# look_alikes"),
        ("family",),
    ),
    "fields": Relation(
        _columns(
            "doc_id key name text value~ date unit page# char_start# char_end# bbox confidence~"
        ),
        indexes=(("doc_id",), ("name",), ("text",)),
    ),
    "trade_documents": Relation(
        _columns(
            "trade_id# doc_id page_start# page_end# kind issuer recipient number order_number date"
            " due_date currency subtotal~ tax~ total~ balance_due~ status reason replaced_by"
            " line_count#"
        ),
        indexes=(("trade_id",), ("doc_id",)),
    ),
    "trade_lines": Relation(
        _columns(
            "trade_id# doc_id line# description quantity~ unit_price~ amount~ currency page#"
            " char_start# char_end# bbox"
        ),
        indexes=(("trade_id",), ("doc_id",)),
    ),
    "trade_places": Relation(
        _columns("trade_id# doc_id name page# char_start# char_end# bbox"), indexes=(("trade_id",),)
    ),
    "trade_pairs": Relation(_columns("trade_id# other_id# reason both_count#")),
}

TRADE_DOCUMENTS, TRADE_LINES = ("trade_documents", "invoices"), ("trade_lines", "invoice_lines")
TRADE_AMOUNTS = {
    **dict.fromkeys(TRADE_DOCUMENTS, ("subtotal", "tax", "total", "balance_due")),
    **dict.fromkeys(TRADE_LINES, ("unit_price", "amount")),
}
IS_BILLED = "kind IN ('invoice', 'receipt', 'credit_note') AND replaced_by IS NULL"
_SIGN = "iif(kind = 'credit_note' AND total > 0, -1, 1)"  # some print their credits as negative

PER_TABLE = ("table_cells", "table_rows", "table_checks")

TEXT_VIEWS = {
    "chunks": """
        SELECT c.chunk_id, c.doc_id, c.page, c.char_start, c.char_end,
               substr(p.text, c.char_start + 1, c.char_end - c.char_start) AS text, c.section_id
        FROM chunk_ranges c JOIN pages p USING (doc_id, page)"""
}

DATA_VIEWS = {
    "cells": """
        SELECT t.table_name, t.doc_id, c.row, c.col, c.row_span, c.col_span, c.kind, c.text,
               c.value, c.date, c.unit, c.scale, c.covered, c.page, c.char_start, c.char_end,
               c.address, c.hidden, EXISTS (
                   SELECT 1 FROM corrections k
                   WHERE (k.table_name, k.row, k.col) = (t.table_name, c.row, c.col)
               ) AS corrected
        FROM source_tables t JOIN table_cells c USING (table_id)""",
    "facts": """
        SELECT t.doc_id, t.table_name, t.title, r.section, r.label AS row_label,
               k.heading AS column_heading, c.value, c.text, c.unit, c.scale, c.kind, t.trust,
               c.covered, c.page, c.row, c.col, c.char_start, c.char_end
        FROM source_tables t
        JOIN table_rows r USING (table_id)
        JOIN table_cells c ON c.table_id = r.table_id AND c.row = r.row
        JOIN table_columns k ON k.table_name = t.table_name AND k.col = c.col
        WHERE c.value IS NOT NULL""",
    "checks": """
        SELECT t.table_name, c.kind, c.passed, c.covers, c.row, c.col, c.printed, c.computed,
               c.tolerance, c.terms, c.detail
        FROM source_tables t JOIN table_checks c USING (table_id)""",
    "invoices": f"""
        SELECT trade_id, doc_id, page_start, page_end, kind, issuer, recipient, number,
               order_number, date, due_date, currency, {_SIGN} * subtotal AS subtotal,
               {_SIGN} * tax + 0 AS tax, {_SIGN} * total AS total,
               {_SIGN} * balance_due + 0 AS balance_due, status, reason, replaced_by, line_count
        FROM trade_documents WHERE {IS_BILLED}""",
    "invoice_lines": f"""
        SELECT trade_id, l.doc_id, line, description, {_SIGN} * quantity AS quantity, unit_price,
               {_SIGN} * amount + 0 AS amount, l.currency, page, char_start, char_end, bbox,
               issuer, number, date
        FROM trade_lines l JOIN trade_documents USING (trade_id) WHERE {IS_BILLED}""",
    "gaps": """
        SELECT doc_id, path, NULL AS page, NULL AS table_name, error AS cause
        FROM documents WHERE status IN ('failed', 'skipped')
        UNION ALL
        SELECT d.doc_id, path, page, NULL, gap
        FROM documents d JOIN pages p ON p.doc_id = coalesce(d.duplicate_of, d.doc_id)
        WHERE gap IS NOT NULL
        UNION ALL
        SELECT doc_id, path, page_start, table_name, trust_reason
        FROM source_tables JOIN documents USING (doc_id) WHERE trust = 'untrusted'
        UNION ALL
        SELECT doc_id, path, page_start, NULL, 'a doubtful invoice: ' || reason
        FROM invoices i JOIN documents USING (doc_id) WHERE i.status = 'doubtful'
        UNION ALL
        SELECT doc_id, path, page, NULL, cause FROM lapsed_reviews JOIN documents USING (doc_id)""",
}

WORKING_TABLES = """
    CREATE TABLE annotation_columns (
        relation TEXT, name TEXT, type TEXT, prompt TEXT, labels TEXT, model TEXT, prompt_hash TEXT,
        PRIMARY KEY (relation, name)
    );
    CREATE TABLE annotation_log (
        relation TEXT, column_name TEXT, doc_id TEXT, content_hash TEXT, prompt_hash TEXT,
        model TEXT, value, error TEXT, created TEXT,
        PRIMARY KEY (relation, column_name, prompt_hash, doc_id, content_hash)
    );
    CREATE TABLE embeddings (
        model TEXT, text_hash TEXT, vector BLOB, PRIMARY KEY (model, text_hash))"""

_TOKENS = "tokenize='porter unicode61 remove_diacritics 2'"
FULL_TEXT_INDEXES = f"""
    CREATE VIRTUAL TABLE chunks_fts USING fts5(
        text, content='chunks', content_rowid='chunk_id', {_TOKENS}
    );
    CREATE VIRTUAL TABLE page_labels_fts USING fts5(
        titles, labels, content='page_labels', content_rowid='chunk_id', {_TOKENS}
    );
    CREATE VIRTUAL TABLE routes_fts USING fts5(name, line, opening, content='', {_TOKENS})"""
