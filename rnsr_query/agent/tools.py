"""The parent's side of the sandbox's tools. Each gives a value, and adds to `notes`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rnsr_query.errors import BudgetExhausted, ModelError, RnsrError
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.lookups import find_document, page_texts, read_manifest
from rnsr_query.models.gateway import Gateway
from rnsr_query.models.parallel import in_parallel, sub_model
from rnsr_query.sandbox.base import Stopwatch, Tools
from rnsr_query.search.hits import SWEPT, Hit, hits_at
from rnsr_query.search.ladder import Ladder
from rnsr_query.search.route import Router
from rnsr_query.search.scope import Scope, scope_of
from rnsr_query.search.tree import Tree
from rnsr_query.sql.safe import SafeSql
from rnsr_query.sql.tokens import Params
from rnsr_query.verify.quotes import as_list, dry_run

if TYPE_CHECKING:
    from rnsr_query.verify.short_ids import ShortIds

MOST_ROWS = 200_000
MOST_HITS = 200
EMBED_SECONDS = 20  # for one search; the next goes on from there
_NOT_FOR_MODELS = (
    "sources",
    "build_key",
    "digests",
    "steps",
    "settings",
    "built",
    "corpus_id",
    "earlier_digests",
    "declared_families",
)


class Toolbox:
    def __init__(self, safe: SafeSql, layer: WorkingLayer, gateway: Gateway) -> None:
        self._safe, self._layer, self._gateway = safe, layer, gateway
        self._ladder = Ladder(safe, layer, gateway, EMBED_SECONDS)
        self._notes: list[str] = []
        self._estimates: dict[str, int] = {}
        self.clock = Stopwatch()
        self.cells = 0
        self.searched: list[str] = []
        self.question = ""
        self.hits_have_ids = True  # they had none in the trajectories of earlier versions

    @cached_property
    def ids(self) -> "ShortIds":
        from rnsr_query.verify.short_ids import ShortIds

        return ShortIds(self._safe, self.question, self._gateway.settings.cell_seconds / 2)

    def by_name(self, final: Callable[..., Any]) -> Tools:
        tools = (
            self.sql, self.doc_ids, self.pages, self.manifest, self.search, self.outline,
            self.route, self.llm_map, self.annotate, self.extract, self.verify,
            self.figures, self.calc, final,
        )  # fmt: skip

        def with_notes(tool: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: Any) -> Any:
                self._notes = []
                return {"value": tool(*arguments), "notes": self._notes}

            return call

        return {tool.__name__: with_notes(tool) for tool in tools}

    def sql(self, sql: str, params: Params) -> dict[str, Any]:
        # Half the cell's time, so that a slow statement does not cost the cell its variables.
        rows = self._safe.run(sql, params, self._gateway.settings.cell_seconds / 2, MOST_ROWS)
        self._notes += rows.notes
        self.searched.append(" ".join(sql.split())[:200])
        return {"columns": rows.columns, "rows": rows.rows}

    def doc_ids(self) -> list[str]:
        return [doc_id for (doc_id,) in self._safe.db.execute("SELECT doc_id FROM routes")]

    def pages(self, doc: str) -> list[str]:
        doc_id, path = find_document(self._safe.db, str(doc))
        self.searched.append(f"the text of {path}")
        return page_texts(self._safe.db, doc_id)

    def manifest(self) -> dict[str, Any]:
        return {k: v for k, v in read_manifest(self._safe.db).items() if k not in _NOT_FOR_MODELS}

    def search(
        self, query: str, rung: int | None, k: int, within: dict[str, Any], confirm: bool
    ) -> Any:
        scope, k = scope_of(self._safe.db, **within), max(1, min(int(k), MOST_HITS))
        said = repr(query) + "".join(
            f" in {name} {value}" for name, value in within.items() if value
        )
        if rung == SWEPT:
            return self._sweep(str(query), said, scope, confirm)
        self.searched.append(said)
        with self._waiting():
            found = self._ladder.search(str(query), k, scope, rung)
        self._notes += found.notes
        return self._with_ids(found.hits)

    def _with_ids(self, hits: list[Hit]) -> list[dict[str, Any]]:
        found = list(map(asdict, hits))
        return (
            [{"id": self.ids.of_hit(hit), **hit} for hit in found] if self.hits_have_ids else found
        )

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """The time of a tool that called or loaded a model is not the cell's own."""
        before = self._work_done()
        with self.clock.paused(lambda: self._work_done() != before):
            yield

    def _work_done(self) -> tuple[int, int]:
        return self._gateway.attempts, self._layer.writes

    def _sweep(self, query: str, said: str, scope: Scope, confirm: bool) -> dict[str, Any]:
        from rnsr_query.search import sweep

        chunks = self._ladder.chunks(scope, [])
        if not confirm or self._estimates.get(said, self.cells) == self.cells:
            self._estimates.setdefault(said, self.cells)
            self._notes.append(
                "this is only an estimate. To run it, repeat it in a later cell with confirm=True"
            )
            return sweep.estimate(self._gateway, chunks)
        with self._waiting():
            places, read = sweep.sweep(self._gateway, query, chunks)
        self.searched.append(f"{said}, by a model that read {read:,} of {len(chunks):,} chunks")
        hits = hits_at(self._safe.db, [(place, SWEPT) for place in places], len(places))
        return {"chunks": len(chunks), "chunks_read": read, "hits": self._with_ids(hits)}

    def outline(self, node: str | int | None, depth: int) -> list[dict[str, Any]]:
        tree = Tree(self._safe.db)
        return tree.outline(tree.find(node), int(depth))

    def route(self, question: str) -> list[dict[str, Any]]:
        self.searched.append(f"the outline, for {question!r}")
        with self._waiting():
            route = Router(self._safe.db, self._gateway).route(str(question))
        self._notes += route.notes
        return route.leaves

    def llm_map(self, prompts: list[str], must_answer: bool) -> list[str | None]:
        gateway, model = self._gateway, sub_model(self._gateway)
        if not (isinstance(prompts, list) and all(isinstance(prompt, str) for prompt in prompts)):
            raise RnsrError("prompts are a list of texts")
        if len(prompts) > (left := gateway.budget.left("sub-calls")):
            raise BudgetExhausted(
                f"that is {len(prompts):,} sub-calls, and {left:,.0f} are left; none was made"
            )

        def ask(prompt: str) -> str:
            text, cut_off = gateway.chat(model, [{"role": "user", "content": prompt}], sub=True)
            if cut_off or not text.strip():
                raise ModelError("the reply was empty or cut off")
            return text

        with self._waiting():
            replies = list(in_parallel(gateway, ask, prompts))
        if errors := [reply for reply in replies if isinstance(reply, ModelError)]:
            if must_answer:
                raise errors[0]
            self._notes.append(f"{len(errors):,} call(s) failed, and give None: {errors[0]}")
        return [reply if isinstance(reply, str) else None for reply in replies]

    def annotate(
        self, table: str, column: str, prompt: str, where: str | None, labels: Any, kind: str
    ) -> Any:
        from rnsr_query.extract.annotate import annotate

        with self._waiting():
            done = annotate(
                self._safe,
                self._layer,
                self._gateway,
                str(table),
                str(column),
                str(prompt),
                where,
                labels,
                kind,
            )
        self._notes += done.pop("notes")
        return done

    def extract(self, name: str, columns: Any, where: str | None) -> dict[str, Any]:
        from rnsr_query.extract.grids.run import extract_for_model

        settings = self._gateway.settings
        has_model = (settings.sub_model or settings.root_model) and settings.max_sub_calls
        gateway = self._gateway if has_model else None
        with self._waiting():
            report = extract_for_model(self._safe, self._layer, name, columns, where, gateway)
        self._notes += report.notes
        return {"table": report.table} | {n: c.statuses for n, c in report.columns.items()}

    def verify(self, quotes: Any) -> list[dict[str, Any]]:
        return dry_run(self._safe.db, self.ids.as_quotes(as_list(quotes)))

    def figures(self, source: Any) -> list[dict[str, Any]]:
        self.searched.append(f"the figures of {' '.join(str(source).split())[:200]}")
        return self.ids.figures(source)

    def calc(self, expression: str, operands: dict[str, Any]) -> dict[str, Any]:
        return self.ids.calc(str(expression), operands)
