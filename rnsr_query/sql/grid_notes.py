"""What is said beside a statement that reads a grid."""

import sqlite3
from collections import Counter
from collections.abc import Iterator

from rnsr_query.format.grids import OPEN, stored_grids


def grid_notes(db: sqlite3.Connection, read: dict[str, set[str]]) -> Iterator[str]:
    """They are about the whole column, since an open cell could have met any condition."""
    if not any(name.startswith("g_") for name in read):
        return
    query = """
        SELECT CASE WHEN status = 'found' THEN read_by ELSE status END, count(*)
        FROM grid_cells WHERE grid = ? AND name = ? GROUP BY 1"""
    for grid in stored_grids(db).values():
        used = {name.partition("__")[0] for name in read.get(f"g_{grid.name}", ())}
        for name in filter(used.__contains__, grid.columns):
            counts = Counter(dict(db.execute(query, (grid.name, name))))
            where = f"of {counts.total():,} cells in g_{grid.name}.{name}"
            if causes := [f"{counts[status]:,} {status}" for status in OPEN if counts[status]]:
                count = sum(counts[status] for status in OPEN)
                yield f"{count:,} {where} are open ({', '.join(causes)}), so NULL; see grid_cells"
            if counts["examples"]:
                yield (
                    f"{counts['examples']:,} {where} were learnt from examples; expect about"
                    f" {grid.expected.get(name, 0):.0%} of those to be right"
                )
