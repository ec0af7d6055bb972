"""The Python interface to a corpus."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format import lookups
from rnsr_query.format.connect import connect
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.published import resolve
from rnsr_query.search import lexical
from rnsr_query.search.scope import scope_of
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.sql.tokens import Params

if TYPE_CHECKING:
    import polars

    from rnsr_query.agent.run import Run
    from rnsr_query.export.run import Exported
    from rnsr_query.extract.grids.report import GridReport
    from rnsr_query.models.gateway import Gateway
    from rnsr_query.search.hits import Hit
    from rnsr_query.search.route import Route
    from rnsr_query.settings import Settings
    from rnsr_query.verify.result import Answer


class Corpus:
    """An open, read-only corpus. Use it from the thread that opened it."""

    def __init__(self, path: str | os.PathLike[str], db: sqlite3.Connection | None = None) -> None:
        self.path = resolve(path)
        self._safe = SafeSql(db or connect(self.path))
        self._layer = WorkingLayer(self._safe, self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._safe.close()

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._safe.db
        except sqlite3.DatabaseError as error:
            raise CorpusError(f"cannot read {self.path}: {error}") from error

    @property
    def manifest(self) -> dict[str, Any]:
        with self._reading() as db:
            return lookups.read_manifest(db)

    def tables(self, doc: str | None = None, trust: str | None = None) -> list[dict[str, Any]]:
        with self._reading() as db:
            return lookups.list_tables(db, doc, trust)

    def table(self, name: str) -> dict[str, Any]:
        """One table: its columns, its cells as printed, its checks and any second attempts."""
        with self._reading() as db:
            return lookups.describe_table(db, name)

    def lineage(self, subject: str) -> dict[str, Any]:
        """The hash, step versions and attempts behind a table or a document."""
        with self._reading() as db:
            return lookups.lineage(db, subject)

    def duplicates(self) -> list[dict[str, Any]]:
        """Pairs of documents that may be the same thing twice, each with the reason."""
        from rnsr_query.format.duplicates import list_duplicates

        with self._reading() as db:
            return list_duplicates(db)

    def check(self) -> dict[str, list[str]]:
        """The problems that each check of the file found; none if it is as it was published."""
        from rnsr_query.format.check import check_corpus

        with closing(connect(self.path)) as db:
            return check_corpus(db)

    def overview(self) -> str:
        """The manifest as a model is shown it."""
        from rnsr_query.agent.prompt import manifest_text

        with self._reading() as db:
            return manifest_text(db)

    def page(self, doc: str, number: int) -> str:
        with self._reading() as db:
            return lookups.page_text(db, doc, number)

    def search(
        self,
        text: str,
        k: int = 10,
        *,
        doc: str | list[str] | None = None,
        folder: str | None = None,
        section: int | None = None,
        rung: int | None = None,
        confirm: bool = False,
        settings: "Settings | None" = None,
    ) -> "list[Hit]":
        """From the free rungs together, or one `rung`. Rung 5 gives its cost until `confirm`."""

        with self._reading() as db:
            scope = scope_of(db, doc, folder, section)
            if rung is None:
                return lexical.search(db, text, k, scope)
            from rnsr_query.search.ladder import Ladder

            with closing(_gateway(settings)) as gateway:
                return Ladder(self._safe, self._layer, gateway, float("inf")).alone(
                    text, k, scope, rung, confirm
                )

    def outline(self, node: str | int | None = None, depth: int = 1) -> list[dict[str, Any]]:
        """What is under a folder, a document, or the id of a group or section."""
        from rnsr_query.search.tree import Tree

        with self._reading() as db:
            tree = Tree(db)
            return tree.outline(tree.find(node), depth)

    def route(self, question: str, *, settings: "Settings | None" = None) -> "Route":
        from rnsr_query.search.route import Router

        with self._reading() as db, closing(_gateway(settings)) as gateway:
            return Router(db, gateway).route(question)

    def try_lines(
        self, cases: list[tuple[str, str]], *, settings: "Settings | None" = None
    ) -> dict[str, Any]:
        """Route questions whose files are known: which go wrong, and which lines are too vague."""
        from rnsr_query.search.line_tests import try_lines
        from rnsr_query.search.route import Router

        with self._reading() as db, closing(_gateway(settings)) as gateway:
            return try_lines(db, Router(db, gateway), cases)

    def sql(
        self,
        sql: str,
        params: Params = (),
        *,
        seconds: float | None = None,
        most_rows: int | None = None,
    ) -> Rows:
        """Raises `SqlError` for a write, and for a sum of text, of mixed units or of totals."""
        with self._reading():
            return self._safe.run(sql, params, seconds, most_rows)

    def frame(self, name: str) -> "polars.DataFrame":
        """Any table, family or view as a Polars frame."""
        from rnsr_query.export.frames import frame_of
        from rnsr_query.export.reading import relation_name, relation_rows

        with self._reading():
            return frame_of(relation_rows(self._safe, relation_name(self._safe, name)))

    def export(
        self,
        output: str | os.PathLike[str],
        *relations: str,
        sql: str | None = None,
        format: str | None = None,
        as_printed: bool = False,
        replace: bool = False,
    ) -> "Exported":
        """Write relations or a query, with units, notes and sources. Default: all typed tables."""
        from rnsr_query.export.run import export

        with self._reading():
            return export(
                self._safe, self.path, Path(output), relations, sql, format, as_printed, replace
            )

    def extract(
        self,
        name: str,
        columns: "dict[str, Any] | str | os.PathLike[str] | None" = None,
        *,
        examples: str | os.PathLike[str] | None = None,
        where: str | None = None,
        use_model: bool = True,
        estimate: bool = False,
        settings: "Settings | None" = None,
        progress: Callable[[str], None] | None = None,
    ) -> "GridReport":
        """Fill the grid `g_<name>`. With `estimate`, nothing is sent and nothing is kept."""
        from rnsr_query.extract.grids.run import extract
        from rnsr_query.settings import load_settings

        allowed = (settings or load_settings()) if use_model else None
        with Corpus(self.path) if estimate else nullcontext(self) as own, own._reading():
            own._layer.persists &= not estimate
            return extract(
                own._safe, own._layer, name, columns, examples, where, allowed, estimate, progress
            )

    def extract_for_assistant(
        self, name: str, columns: Any, where: str | None, answers: list[dict[str, Any]]
    ) -> "GridReport":
        """With no model of its own. `answers` are checked as a model's are."""
        from rnsr_query.extract.grids.run import extract_for_model

        with self._reading():
            return extract_for_model(self._safe, self._layer, name, columns, where, None, answers)

    def import_edits(
        self, workbook: str | os.PathLike[str], name: str | None = None
    ) -> "GridReport":
        """Take a person's edits back from a grid's workbook, and learn from them."""
        from rnsr_query.extract.grids.run import import_edits

        with self._reading():
            return import_edits(self._safe, self._layer, Path(workbook), name)

    def drop_grid(self, name: str) -> None:
        from rnsr_query.extract.grids.run import drop

        with self._reading():
            drop(self._safe, self._layer, name)

    def ask(
        self,
        question: str,
        *,
        settings: "Settings | None" = None,
        on_turn: Callable[[int], None] | None = None,
    ) -> "Answer":
        """Answer with the root model, or give the best evidence if none is set."""
        from rnsr_query.agent.evidence import gather_evidence
        from rnsr_query.settings import load_settings

        if not question.strip():
            raise RnsrError("the question is empty")
        settings = settings or load_settings()
        with self._reading() as db:
            if not settings.root_model:
                return gather_evidence(db, question)
            from rnsr_query.agent.loop import converse

            with self.start_run([question], settings) as run:
                return converse(run, on_turn)[0]

    def verify(
        self,
        answer: str | float,
        quotes: Any = None,
        sql: str | None = None,
        question: str = "",
        calc: dict[str, dict[str, Any]] | None = None,
    ) -> "Answer":
        """Check an answer as a FINAL is checked. `calc` gives expressions with their operands."""
        from rnsr_query.verify.answer import verify_answer
        from rnsr_query.verify.quotes import Unverified, as_list
        from rnsr_query.verify.recheck import SECONDS
        from rnsr_query.verify.short_ids import ShortIds

        answer, ids = str(answer), ShortIds(self._safe, question, SECONDS)
        with self._reading():
            try:
                for expression, operands in (calc or {}).items():
                    ids.calc(expression, operands)
                given = as_list(quotes), sql, SECONDS, list(ids.calculations.values())
                checked = verify_answer(self._safe, question, answer, *given)
            except Unverified as reason:
                checked = reason.as_answer(answer)
        return replace(checked, question=question, digest=self.manifest["digest"])

    def recheck(self, answer: "Answer") -> tuple[list[str], list[str]]:
        """A saved answer's problems, and notes on it."""
        from rnsr_query.verify.recheck import recheck

        with self._reading():
            problems, notes = recheck(self._safe, answer)
        return problems, notes + ["it was answered from another version of the corpus"] * (
            answer.digest != self.manifest["digest"]
        )

    def write_html(self, answer: "Answer", path: str | os.PathLike[str]) -> None:
        from rnsr_query.format.files import write_atomically
        from rnsr_query.verify.html import answer_page

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise RnsrError("the page's name must end in .html")
        with self._reading() as db:
            write_atomically(Path(path), answer_page(db, answer).encode(errors="replace"))

    def replay(self, trajectory: str | os.PathLike[str]) -> list[str]:
        """How a run comes out differently now. No model is asked, and nothing is written."""
        from rnsr_query.agent.replay import replay

        with Corpus(self.path) as own, own._reading():
            return replay(own._safe, own._layer, Path(trajectory))

    def start_run(
        self,
        questions: list[str],
        settings: "Settings",
        on_answer: "Callable[[int, Answer], None] | None" = None,
    ) -> "Run":
        from rnsr_query.agent.run import Run
        from rnsr_query.agent.trajectory import Trajectory, new_path
        from rnsr_query.models.gateway import gateway_for

        trajectory = Trajectory(new_path(settings.cache))
        return Run(self._safe, self._layer, gateway_for(settings), trajectory, questions, on_answer)

    def start_repl(self, question: str, record: Path | None, is_recorded: bool = True) -> "Run":
        from rnsr_query.agent.replay import resume
        from rnsr_query.agent.trajectory import new_path

        gateway = _gateway(None)
        path = record or new_path(gateway.settings.cache)
        return resume(self._safe, self._layer, gateway, question, path if is_recorded else None)


def _gateway(settings: "Settings | None") -> "Gateway":
    """With a question's caps on spending, and none on time."""
    from rnsr_query.models.gateway import gateway_for
    from rnsr_query.settings import load_settings

    return gateway_for(settings or load_settings(), timed=False)


def open_corpus(path: str | os.PathLike[str]) -> Corpus:
    return Corpus(path)
