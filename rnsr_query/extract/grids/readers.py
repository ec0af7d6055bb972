"""A column's readers, the cheapest first."""

import sqlite3
from collections.abc import Sequence

from rnsr_query.extract.grids.answers import Readings
from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.labels import LabelReader
from rnsr_query.extract.grids.learning import Example, Learner, Pick
from rnsr_query.extract.grids.people import Typed, typed_cell
from rnsr_query.extract.grids.values import Value, cell_of
from rnsr_query.format.grids import LIKELY, Cell

NO_READER = "no label gives it; add examples, or use a model"


class ColumnReader:
    def __init__(
        self, db: sqlite3.Connection, name: str, column: Column, examples: Sequence[Example]
    ) -> None:
        self.column, self.examples = column, len(examples)
        self.logged = Readings(db, name, column)
        labels = LabelReader(db, name, column, examples)
        self._labels = labels if labels.agrees_with_examples else None
        learner = Learner(name, column)
        is_learnt = bool(examples) and column.type != "boolean" and learner.learn(examples)
        self.learner = learner if is_learnt else None
        self.not_found = learner.not_found

    def read(self, document: Document, typed: Typed | None) -> tuple[Cell, bool]:
        """The best that can be had without a model, and whether that is sure."""
        if typed:
            places = {p.key: (p.place.page, p.place.mention) for p in self._picks(document)}
            return typed_cell(typed, self.column, document, places), True
        if not document.pages:
            return Cell("unread", reason=document.unread or "it has no text"), True
        labelled = self._labels.read(document) if self._labels else None
        if labelled and labelled.status == "found":
            return labelled, True
        is_usual = self._labels and self._labels.often_has_two_values
        if not (learner := self.learner) or (labelled and not is_usual):
            return labelled or Cell("unread", reason=NO_READER), False
        picks = self._picks(document)
        if not (taken := learner.take(picks, learner.threshold)):
            reason = "it has nothing that stands as the examples' values do"
            return labelled or Cell("unsure", read_by="examples", reason=reason), False
        rival = learner.rival(picks)
        found = []
        for pick in [*taken, rival] if rival and rival.probability >= LIKELY else taken:
            mention = pick.place.mention
            value = Value(learner.spelt(mention.value), mention.unit)
            found.append((value, [document.quote(value.value, pick.place.page, *mention[1:3])]))
        cell = cell_of(found, self.column, "examples")
        if cell.status != "found":
            return cell, False
        cell.confidence, cell.reason = learner.confidence_in(taken, rival)
        return cell, cell.confidence >= learner.sure_above and not cell.reason

    def _picks(self, document: Document) -> list[Pick]:
        learner = self.learner
        return (
            learner.rank(learner.candidates(document), learner.model)
            if learner and learner.model
            else []
        )
