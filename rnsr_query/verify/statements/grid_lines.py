"""The quotes of the grid cells that a statement used, as lines of its receipt."""

import json
import sqlite3
from collections import defaultdict

from rnsr_query.verify.result import Line
from rnsr_query.verify.statements.reads import Read

_QUOTES = """
    SELECT path, doc_id, q.page, q.char_start, q.char_end, name, coalesce(q.value, c.value), unit,
           q.quote, read_by
    FROM grid_cells c JOIN documents USING (doc_id)
    LEFT JOIN grid_quotes q USING (grid, doc_id, name)
    WHERE grid = ? AND c.status = 'found' AND doc_id IN (SELECT value FROM json_each(?))
    AND name IN (SELECT value FROM json_each(?)) ORDER BY path, name, place"""


def is_of_grid(read: Read) -> bool:
    return read.reading.relation.startswith("g_")


def grid_lines(db: sqlite3.Connection, reads: list[Read], used: dict[str, set[str]]) -> list[Line]:
    """For each row behind the result, the cells that were selected or tested."""
    documents = defaultdict(set)
    for read in filter(is_of_grid, reads):
        documents[read.reading.relation].add(read.doc_id)
    lines = []
    for relation, doc_ids in sorted(documents.items()):
        names = [name.partition("__")[0] for name in used.get(relation, ())]
        found = db.execute(_QUOTES, (relation[2:], json.dumps(list(doc_ids)), json.dumps(names)))
        for path, doc_id, page, start, end, name, value, unit, quote, reader in found:
            amount = value if isinstance(value, float) else None
            label = name if amount is not None else f"{name}: {value}"
            place = path, doc_id, page or 1, start or 0, end or 0
            lines.append(Line(*place, f"{label} (by {reader})", amount, unit or "", quote or ""))
    return lines
