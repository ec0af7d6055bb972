"""Review routing lines as one would a schema: with questions whose files are known."""

import sqlite3
from collections import Counter
from typing import Any

from rnsr_query.errors import CorpusError
from rnsr_query.format.lookups import find_document
from rnsr_query.format.routing_words import without_denials
from rnsr_query.search.route import Router, keywords

FEWEST_OWN_WORDS = 2


def try_lines(
    db: sqlite3.Connection, router: Router, cases: list[tuple[str, str]]
) -> dict[str, Any]:
    """`cases` are each a question, and the path, name or id of the file that answers it."""
    lines = dict(db.execute("SELECT path, line FROM routes JOIN documents USING (doc_id)"))
    words = {path: keywords(without_denials(line)).keys() for path, line in lines.items()}
    holders = Counter(word for own in words.values() for word in own)
    vague = {
        path: "almost every word of it is in other lines too"
        for path, own in words.items()
        if sum(holders[word] <= max(1, len(lines) // 10) for word in own) < FEWEST_OWN_WORDS
    }
    wrong = []
    for question, name in cases:
        expected = _path_of(db, name, list(lines))
        leaves = router.route(question, files_only=True).leaves
        if (routed := leaves[0]["path"] if leaves else None) != expected:
            wrong.append({"question": question, "expected": expected, "routed": routed})
            vague[expected] = f"it did not draw: {question}"
    listed = [{"path": path, "line": lines.get(path), "why": why} for path, why in vague.items()]
    return {"questions": len(cases), "wrong": wrong, "vague": listed}


def _path_of(db: sqlite3.Connection, name: str, paths: list[str]) -> str:
    try:
        return find_document(db, name)[1]
    except CorpusError:
        named = [
            path
            for path in paths
            if name.lower() in ((last := path.lower().rpartition("/")[2]), last.rpartition(".")[0])
        ]
        if len(named) == 1:
            return named[0]
        raise
