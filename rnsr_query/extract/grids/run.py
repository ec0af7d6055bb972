"""The ways to make a grid: for a person, and for a model that is answering a question."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict
from math import inf
from pathlib import Path
from typing import Any

from rnsr_query.errors import BudgetExhausted, RnsrError
from rnsr_query.extract.grids.answers import Readings
from rnsr_query.extract.grids.columns import Column, Given, read_columns, require_name
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.filling import Filling
from rnsr_query.extract.grids.people import read_examples, rows_to_log
from rnsr_query.extract.grids.report import GridReport, estimate_line
from rnsr_query.format.describe import counted
from rnsr_query.format.grids import StoredGrid, drop_grid, stored_grids
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.lookups import find_document
from rnsr_query.models.budget import Budget
from rnsr_query.models.gateway import Gateway
from rnsr_query.settings import Settings
from rnsr_query.sql.safe import SafeSql

ASSISTANT = "an assistant"  # in place of a model's name, for answers that came through MCP


def extract(
    safe: SafeSql,
    layer: WorkingLayer,
    name: str,
    columns: Given | None,
    examples: str | os.PathLike[str] | None,
    where: str | None,
    settings: Settings | None,
    only_estimate: bool = False,
    say: Callable[[str], None] | None = None,
) -> GridReport:
    """Without `settings` that name a model, none is asked. What is not given stays as it was."""
    name = require_name(name)
    stored = stored_grids(safe.db).get(name)
    wanted = read_columns(require_grid(safe, name).columns if columns is None else columns)
    condition = stored.condition if stored and where is None else where or None
    has_model = settings and (settings.sub_model or settings.root_model)
    with closing(_gateway(settings)) if settings and has_model else nullcontext() as gateway:
        filling = Filling(safe, layer, name, wanted, condition, gateway)
        if examples:
            said, filling.notes = read_examples(safe.db, Path(examples), wanted)
            filling.log(rows_to_log(safe.db, name, wanted, said))
        filling.read()
        if only_estimate:
            return filling.report()
        if say and filling.asker and filling.asker.estimate.calls:
            say(estimate_line(asdict(filling.asker.estimate)))
        filling.ask(say and (lambda done, total: say(f"Read {done:,} of {total:,}")))
        return filling.save()


def _gateway(settings: Settings) -> Gateway:
    """A grid reads many documents, so it has the caps of an ingest and not those of a question."""
    caps = {"dollars": settings.ingest_dollars, "tokens": settings.ingest_tokens, "sub-calls": inf}
    return Gateway(settings, Budget(caps, "ingest"))


def import_edits(
    safe: SafeSql, layer: WorkingLayer, workbook: Path, name: str | None
) -> GridReport:
    """The grid then learns from them. No model is asked."""
    from rnsr_query.extract.grids.edits import edits_in, read_reviewed

    reviewed = read_reviewed(workbook)
    grid = require_grid(safe, name or reviewed.grid)
    if grid.name != reviewed.grid:
        raise RnsrError(f"{workbook} is of the grid {reviewed.grid}, and not of {grid.name}")
    columns = read_columns(grid.columns)
    filling = Filling(safe, layer, grid.name, columns, grid.condition, None)
    said, notes = edits_in(safe.db, reviewed, columns, workbook.name)
    filling.notes = [f"{counted(len(said), 'cell')} taken from {workbook.name}", *notes]
    filling.log(rows_to_log(safe.db, grid.name, columns, said, reviewed.identity))
    filling.read()
    return filling.save()


def require_grid(safe: SafeSql, name: str) -> StoredGrid:
    if (name := require_name(name)) not in (grids := stored_grids(safe.db)):
        known = f"; there are {', '.join(grids)}" * bool(grids)
        raise RnsrError(f"there is no grid {name}{known}. A new one needs its columns")
    return grids[name]


def drop(safe: SafeSql, layer: WorkingLayer, name: str) -> None:
    name = require_grid(safe, name).name
    if not layer.write(lambda db: drop_grid(db, name)):
        raise RnsrError("the corpus is read-only")


def extract_for_model(
    safe: SafeSql,
    layer: WorkingLayer,
    name: str,
    columns: Any,
    where: str | None,
    gateway: Gateway | None,
    answers: Sequence[dict[str, Any]] = (),
) -> GridReport:
    """It may add columns to a person's grid, but not change it. It names no file."""
    name = require_name(str(name))
    if not isinstance(columns, dict | None):
        raise RnsrError('columns is a dict, such as {"term": {"type": "duration", "ask": "..."}}')
    stored = stored_grids(safe.db).get(name) if columns else require_grid(safe, name)
    had = read_columns(stored.columns) if stored else {}
    given = read_columns(columns) if columns else {}
    is_changed = any(had.get(key, column) != column for key, column in given.items())
    if stored and (is_changed or where not in (None, stored.condition)):
        raise RnsrError(f"g_{name} exists with other columns or rows; choose another name")
    wanted = had | given
    filling = Filling(safe, layer, name, wanted, stored.condition if stored else where, gateway)
    filling.read(_log_answers(safe, filling, wanted, answers))
    if filling.asker and not filling.asker.estimate.within_cap:
        line = estimate_line(asdict(filling.asker.estimate))
        raise BudgetExhausted(f"{line}. No call was made; choose fewer documents with where")
    filling.ask()
    return filling.save()


def _log_answers(
    safe: SafeSql, filling: Filling, columns: dict[str, Column], answers: Sequence[dict[str, Any]]
) -> frozenset[str]:
    """They are checked as the sub-model's are. Returns the documents that they are for."""
    by_cell: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for answer in answers:
        if (
            answer.keys() != {"doc", "column", "value", "quote"}
            or str(answer["column"]) not in columns
        ):
            raise RnsrError(f"an answer has doc, value, quote and a column of {', '.join(columns)}")
        cell = find_document(safe.db, str(answer["doc"]))[0], answer["column"]
        by_cell.setdefault(cell, []).append((str(answer["value"]), str(answer["quote"])))
    logs = {name: Readings(safe.db, name, columns[name]) for name in {n for _, n in by_cell}}
    hashes, rows = dict(safe.db.execute("SELECT doc_id, sha256 FROM documents")), []
    for (doc_id, name), said in by_cell.items():
        document = Document(safe.db, doc_id, hashes[doc_id], None)
        reading = logs[name].by(ASSISTANT, document)
        reading.answers, reading.is_settled = said, True
        rows.append(logs[name].row(ASSISTANT, document))
    filling.log(rows)
    return frozenset(doc_id for doc_id, _ in by_cell)
