"""The Python interface to a corpus."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, Self

from rnsr_query.corpus import reading
from rnsr_query.corpus.annotations import annotation_columns
from rnsr_query.corpus.connect import connect
from rnsr_query.corpus.names import quoted
from rnsr_query.corpus.published import resolve
from rnsr_query.corpus.sql import Params, Rows, SafeSql
from rnsr_query.corpus.typed import columns_of, declared_columns
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.search.lexical import Hit, search

if TYPE_CHECKING:
    import polars

    from rnsr_query.answer.result import Answer
    from rnsr_query.settings import Settings


class Corpus:
    """An open, read-only corpus. Use it from the thread that opened it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = resolve(path)
        self._safe = SafeSql(connect(self.path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._safe.db.close()

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._safe.db
        except sqlite3.DatabaseError as error:
            raise CorpusError(f"cannot read {self.path}: {error}") from error

    @property
    def manifest(self) -> dict[str, Any]:
        with self._reading() as db:
            return reading.read_manifest(db)

    def tables(self, doc: str | None = None, trust: str | None = None) -> list[dict[str, Any]]:
        with self._reading() as db:
            return reading.list_tables(db, doc, trust)

    def table(self, name: str) -> dict[str, Any]:
        """One table: its columns, its cells as printed, its checks and any second attempts."""
        with self._reading() as db:
            return reading.describe_table(db, name)

    def lineage(self, subject: str) -> dict[str, Any]:
        """The hash, step versions and attempts behind a table or a document."""
        with self._reading() as db:
            return reading.lineage(db, subject)

    def check(self) -> dict[str, list[str]]:
        """The problems that each check of the file found; none if it is as it was published."""
        from rnsr_query.corpus.check import check_corpus

        with closing(connect(self.path)) as db:
            return check_corpus(db)

    def search(
        self, text: str, k: int = 10, *, doc: str | None = None, rung: int | None = None
    ) -> list[Hit]:
        with self._reading() as db:
            return search(db, text, k, doc and reading.find_document(db, doc)[0], rung)

    def sql(self, sql: str, params: Params = ()) -> Rows:
        """Raises `SqlError` for a write, and for a sum of text, of mixed units or of totals."""
        with self._reading():
            return self._safe.run(sql, params)

    def frame(self, name: str) -> "polars.DataFrame":
        """A typed table or a family as a Polars frame."""
        import polars

        rows = self.sql(f"SELECT * FROM {quoted(name)}").rows
        columns = columns_of(self._safe.db, name)
        if not columns:
            raise RnsrError(f"{name} is not a typed table or a family")
        types = {"REAL": polars.Float64, "INTEGER": polars.Int64, "TEXT": polars.String}
        declared = declared_columns(name, columns) | annotation_columns(self._safe.db, name)
        schema = {key: types[kind] for key, kind in declared.items()}
        dates = [polars.col(c.name).str.to_date("%Y-%m-%d") for c in columns if c.type == "date"]
        return polars.DataFrame(rows, schema, orient="row").with_columns(dates)

    def ask(
        self,
        question: str,
        *,
        settings: "Settings | None" = None,
        on_turn: Callable[[int], None] | None = None,
    ) -> "Answer":
        """Answer with the root model, or give the best evidence if none is set."""
        from rnsr_query.answer.evidence import gather_evidence
        from rnsr_query.settings import load_settings

        if not question.strip():
            raise RnsrError("the question is empty")
        settings = settings or load_settings()
        with self._reading() as db:
            if not settings.root_model:
                return gather_evidence(db, question)
            from rnsr_query.answer.loop import answer_question

            return answer_question(self._safe, question, settings, on_turn)


def open_corpus(path: str | os.PathLike[str]) -> Corpus:
    return Corpus(path)
