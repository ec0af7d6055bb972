"""Fill a grid. Each cell is given by the cheapest reader that is sure of it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from rnsr_query.errors import RnsrError
from rnsr_query.extract.grids.columns import Column, as_stored
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.learning import FEWEST_EXAMPLES, MOST_EXAMPLES, Example
from rnsr_query.extract.grids.people import typed_values
from rnsr_query.extract.grids.readers import ColumnReader
from rnsr_query.extract.grids.report import GridReport, report_of
from rnsr_query.format.describe import some
from rnsr_query.format.grids import (
    Cell,
    Cells,
    LogRow,
    StoredGrid,
    add_to_log,
    members_query,
    read_cells,
    stored_grids,
    write_grid,
)
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.lookups import NAMED_IN_A_NOTE
from rnsr_query.format.subjects import text_hash
from rnsr_query.models.gateway import Gateway
from rnsr_query.sql.safe import SafeSql

if TYPE_CHECKING:
    from rnsr_query.extract.grids.asking import Asker, Task

SAVE_EVERY = 64  # documents, so that what was paid for outlives a crash
CONDITION_SECONDS = 60


class Filling:
    """One run. `read` needs no model and writes nothing; `ask` and `save` may follow it."""

    def __init__(
        self,
        safe: SafeSql,
        layer: WorkingLayer,
        name: str,
        columns: dict[str, Column],
        condition: str | None,
        gateway: Gateway | None,
    ) -> None:
        self._safe, self._layer, self._gateway = safe, layer, gateway
        self._name, self._columns, self._condition = name, columns, condition
        self._hashes = dict(safe.run(members_query(condition), seconds=CONDITION_SECONDS).rows)
        about = safe.db.execute("SELECT doc_id, path, status, error FROM documents").fetchall()
        self._paths = {doc_id: path for doc_id, path, *_ in about}
        self._unread = {d: error or status for d, _, status, error in about if status != "ok"}
        self._open: dict[str, list[str]] = {}  # the columns of each document that a model may fill
        self._readers: dict[str, ColumnReader] = {}
        self._expected: dict[str, float] = {}
        self._is_kept = self._is_finished = True
        self._basis = ""
        self.cells: Cells = {}
        self.notes: list[str] = []
        if condition and not self._hashes:
            raise RnsrError(f"no document meets {condition}; see: SELECT path FROM documents")

    @cached_property
    def asker(self) -> "Asker | None":
        if not self._gateway:
            return None
        from rnsr_query.extract.grids.asking import Asker

        return Asker(self._gateway, self._columns)

    def _document(self, doc_id: str, sha256: str | None = None) -> Document:
        """It is made afresh for each use, so that few are in memory at once."""
        return Document(
            self._safe.db, doc_id, sha256 or self._hashes[doc_id], self._unread.get(doc_id)
        )

    def log(self, rows: list[LogRow]) -> None:
        if rows:
            self._is_kept &= self._layer.write(lambda db: add_to_log(db, rows))

    def read(self, again: frozenset[str] = frozenset()) -> None:
        """If nothing else has changed, only the rows with unread cells are read, and `again`."""
        db, model = self._safe.db, self.asker and self.asker.model
        typed = typed_values(db, self._name, self._columns)
        basis = [as_stored(self._columns), typed, model]
        self._basis, earlier = text_hash(json.dumps(basis, sort_keys=True)), {}
        if (stored := stored_grids(db).get(self._name)) and stored.basis == self._basis:
            earlier, self._expected = read_cells(db, self._name), stored.expected
        for doc_id, sha256 in self._hashes.items():
            row = self.cells[doc_id] = earlier.get(doc_id, {})
            if row and doc_id not in again and all(c.status != "unread" for c in row.values()):
                continue
            self._readers = self._readers or self._learn(typed)
            document = self._document(doc_id)
            for name, reader in self._readers.items():
                row[name], is_sure = reader.read(document, typed.get(sha256, {}).get(name))
                if not is_sure:
                    self._open.setdefault(doc_id, []).append(name)
            self._take_answers(document)
            if self.asker and (task := self._task(document)):
                self.asker.count(task)

    def _learn(self, typed: dict[str, Any]) -> dict[str, ColumnReader]:
        """Examples need not be rows of the grid."""
        originals = "SELECT sha256, doc_id FROM documents WHERE duplicate_of IS NULL AND pages"
        held = dict(self._safe.db.execute(originals))
        documents = {h: self._document(held[h], h) for h in typed if h in held}
        readers = {}
        for name, column in self._columns.items():
            examples = [
                Example(document, said.values)
                for sha256, document in documents.items()
                if (said := typed[sha256].get(name)) and not said.is_from_earlier
            ]
            reader = ColumnReader(self._safe.db, name, column, examples[-MOST_EXAMPLES:])
            readers[name] = reader
            self.notes += self._notes_on_learning(name, reader)
        self._expected = {n: r.learner.accuracy for n, r in readers.items() if r.learner}
        return readers

    def _notes_on_learning(self, name: str, reader: ColumnReader) -> Iterator[str]:
        if reader.examples and reader.column.type == "boolean":
            yield f"{name} cannot be learnt from examples, since yes and no stand nowhere in a text"
        elif reader.examples and not reader.learner:
            yield f"{name} needs {FEWEST_EXAMPLES} or more examples whose value is in their text"
        if paths := [self._paths[doc_id] for doc_id in reader.not_found]:
            yield f"the example's {name} was not found in {some(paths, NAMED_IN_A_NOTE)}"

    def _take_answers(self, document: Document) -> None:
        model = self.asker.model if self.asker else None
        for name in self._open.get(document.doc_id, ()):
            reader, row = self._readers[name], self.cells[document.doc_id]
            if reading := reader.logged.complete(document, model):
                row[name] = reading.cell(reader.column, document)
            elif model:
                error = reader.logged.by(model, document).error or "the model has yet to read it"
                row[name] = Cell("unread", reason=error)

    def _task(self, document: Document) -> "Task | None":
        from rnsr_query.extract.grids.asking import Task

        assert self.asker
        names = self._open.get(document.doc_id, ())
        readings = {n: self._readers[n].logged.by(self.asker.model, document) for n in names}
        left = {name: each for name, each in readings.items() if not each.is_complete(document)}
        return Task(document, left) if left else None

    def ask(self, progress: Callable[[int, int], None] | None = None) -> None:
        if not (asker := self.asker):
            return
        waiting = filter(None, (self._task(self._document(doc_id)) for doc_id in self._open))
        errors, done = [], 0
        while not asker.stopped and (tasks := list(islice(waiting, SAVE_EVERY))):
            try:
                asker.ask(tasks)
            finally:
                new = [(t.document, n) for t in tasks for n, r in t.readings.items() if r.is_new]
                self.log([self._readers[n].logged.row(asker.model, d) for d, n in new])
            for task in tasks:
                self._take_answers(task.document)
                errors += [reading.error for reading in task.readings.values() if reading.error]
            if progress:
                progress(done := done + len(tasks), asker.estimate.documents)
        if errors:
            self.notes.append(
                f"the model did not finish: {asker.stopped or errors[0]}. Run it again to go on;"
                " what was read is not paid for twice"
            )
        self._is_finished = not errors

    def report(self) -> GridReport:
        report = report_of(self._safe.db, self._grid(), self.cells)
        report.notes, report.is_finished = self.notes, self._is_finished
        if self.asker and self._gateway:
            report.estimate = asdict(self.asker.estimate)
            report.usage = asdict(self._gateway.usage)
        return report

    def _grid(self) -> StoredGrid:
        columns = as_stored(self._columns)
        return StoredGrid(self._name, columns, self._condition, self._expected, self._basis)

    def save(self) -> GridReport:
        grid, db = self._grid(), self._safe.db
        if stored_grids(db).get(self._name) != grid or read_cells(db, self._name) != self.cells:
            self._is_kept &= self._layer.write(lambda db: write_grid(db, grid, self.cells))
        if self._layer.persists and not self._is_kept:
            self.notes.append("the corpus is read-only, so this grid lasts for this run only")
        return self.report()
