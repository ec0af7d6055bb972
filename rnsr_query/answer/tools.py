"""The parent's side of the sandbox's tools."""

from dataclasses import asdict
from typing import Any

from rnsr_query.answer.quotes import Unverified, locate
from rnsr_query.corpus.reading import find_document, page_texts, read_manifest
from rnsr_query.corpus.sql import Params, SafeSql
from rnsr_query.errors import RnsrError
from rnsr_query.sandbox.base import Tools
from rnsr_query.search.lexical import search

MOST_ROWS = 200_000
MOST_HITS = 200


class Toolbox:
    def __init__(self, safe: SafeSql, seconds: float) -> None:
        self._safe, self._db, self._seconds = safe, safe.db, seconds
        self.searched: list[str] = []
        self.submitted: tuple[str | None, list[Any], str | None] | None = None

    def by_name(self) -> Tools:
        tools = (
            self.sql,
            self.doc_ids,
            self.pages,
            self.manifest,
            self.search,
            self.verify,
            self.final,
        )
        return {tool.__name__: tool for tool in tools}

    def sql(self, sql: str, params: Params) -> dict[str, Any]:
        # Half the cell's time, so that a slow statement does not cost the cell its variables.
        rows = self._safe.run(sql, params, self._seconds / 2, MOST_ROWS)
        return {"columns": rows.columns, "rows": rows.rows, "notes": rows.notes}

    def doc_ids(self) -> list[str]:
        return [doc_id for (doc_id,) in self._db.execute("SELECT DISTINCT doc_id FROM pages")]

    def pages(self, doc: str) -> list[str]:
        return page_texts(self._db, find_document(self._db, str(doc))[0])

    def manifest(self) -> dict[str, Any]:
        manifest = read_manifest(self._db)
        return {
            key: value
            for key, value in manifest.items()
            if key not in ("sources", "build_key", "digests", "steps", "settings", "built")
        }

    def search(self, query: str, rung: int | None, k: int, doc: str | None) -> list[dict[str, Any]]:
        self.searched.append(str(query))
        doc_id = find_document(self._db, str(doc))[0] if doc else None
        return list(map(asdict, search(self._db, str(query), min(int(k), MOST_HITS), doc_id, rung)))

    def verify(self, quotes: Any) -> list[dict[str, Any]]:
        results = []
        for quote in _as_list(quotes):
            try:
                results.append(
                    {"ok": True, "citations": list(map(asdict, locate(self._db, quote)))}
                )
            except Unverified as reason:
                results.append({"ok": False, "reason": str(reason)})
        return results

    def final(self, answer: Any, quotes: Any, sql: Any) -> None:
        if not isinstance(sql, str | None):
            raise RnsrError("sql= takes the text of one SELECT statement")
        text = None if answer is None else str(answer).encode(errors="replace").decode()
        self.submitted = text, _as_list(quotes), sql


def _as_list(quotes: Any) -> list[Any]:
    return quotes if isinstance(quotes, list) else [] if quotes is None else [quotes]
