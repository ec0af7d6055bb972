"""Accept a table, correct it or withdraw a review."""

from collections.abc import Iterator
from datetime import UTC, datetime

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import RowKind, Unreadable
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.review.spellings import restore_spellings
from rnsr_pipeline.review.template import EditedGrid, stamp_fault, stamp_of
from rnsr_pipeline.review.withdraw import part_from, withdraw, withdraw_from
from rnsr_pipeline.steps.corrections import corrected
from rnsr_pipeline.steps.grid_matching import Rows, Sources, match, shared
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.reviews import Review, change_reviews, reviews_of, table_for
from rnsr_pipeline.steps.table_anchors import anchor_of, twins_of
from rnsr_pipeline.steps.table_rows import finished_tables
from rnsr_pipeline.steps.tables import tables_as_read
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_query.errors import RnsrError

LEAST_SHARED_FIGURES = 0.5  # for a grid that no template gave to be taken for this table's


class TableUnderReview:
    def __init__(self, plan: Plan, name: str) -> None:
        doc_id, _, number = name.removeprefix("t_").rpartition("_")
        job = next((job for other, job in plan.jobs() if other == doc_id), None)
        try:
            tables, placed, lapsed = finished_tables(job) if job else ([], {}, [])
        except Unreadable as error:
            raise RnsrError(
                f"the file of {name} is not as it was when ingested: {error}"
            ) from error
        if not (job and number.isdigit() and 0 < int(number) <= len(tables)):
            raise RnsrError(f"there is no table {name}; list them with: rnsr tables CORPUS")
        self.plan, self.job, self.name, self._index = plan, job, name, int(number) - 1
        self._all_as_read = tables_as_read(job)
        self.table, self._as_read = tables[self._index], self._all_as_read[self._index]
        self._review = placed.get(self._index)
        self._lapsed_here = [review for review in lapsed if review.is_at(self.table)]
        self._anchor = anchor_of(self._all_as_read, self._index, job.run(PARSED))
        self.stamp = stamp_of(name, self._as_read, self._anchor)

    def accept(self, by: str, note: str) -> None:
        if self._review and self._review.corrected:
            raise RnsrError(
                f"it was {self._review.said}; to accept it as it was read, --undo that first"
            )
        self._record(None, {}, by, note)

    def correct(self, grid: EditedGrid, by: str, note: str, confirmed: bool) -> list[str]:
        """Returns what changes. If nothing does, nothing is recorded."""
        before, rows = as_rows(self.table.grid.cells), grid.rows
        self._require_own(grid, before)
        sources, columns = match(before, rows)
        restore_spellings(self.table, rows, sources, columns)
        kinds = self._kinds_set(grid, sources)
        changes = list(_changed_cells(before, rows, sources, columns))
        if not changes and all(self.table.rows[row].kind == kinds[row] for row in kinds):
            return []
        table = corrected(self._as_read, rows, kinds, self.job.run(PARSED))
        changes += _changed_kinds(self.table, table, sources)
        if table.failures and not confirmed:
            raise RnsrError(
                f"nothing was changed, because the corrected table fails its checks:"
                f" {table.trust_reason}. Your changes: {'; '.join(changes[:10])}."
                " If the grid is right, add --confirm; every sum of the table will then say so"
            )
        if (lost := list(_lost_types(self.table, table, columns))) and not confirmed:
            raise RnsrError(
                f"nothing was changed, because {'; '.join(lost)}."
                f" Your changes: {'; '.join(changes[:10])}. If the grid is right, add --confirm"
            )
        self._record(rows, kinds, by, note)
        return changes + lost

    def withdraw(self) -> None:
        for review in self._fitting_reviews():
            withdraw(review, self.job.settings)
        for review in self._lapsed_here:
            withdraw_from(review, self.job.file, self.job.settings)

    def _fitting_reviews(self) -> list[Review]:
        """The one that is applied, and any made on other versions of the file that it hides."""
        file, document = self.job.file, self.job.run(PARSED)
        return [
            review
            for review in reviews_of(file, self.job.settings)
            if table_for(review, self._all_as_read, file, document) == self._index
        ]

    def _require_own(self, grid: EditedGrid, before: Rows) -> None:
        if grid.stamp:
            fault = stamp_fault(grid.stamp, self.stamp)
        else:
            share = shared(before, grid.rows, only_figures=True)
            others = (as_rows(t.grid.cells) for t in self._all_as_read if t is not self._as_read)
            is_own = share >= LEAST_SHARED_FIGURES and not any(
                shared(other, grid.rows) > shared(before, grid.rows) for other in others
            )
            fault = None if is_own else "that file has other figures"
        if fault:
            raise RnsrError(f"{fault}; start from --template for {self.name}")

    def _kinds_set(self, grid: EditedGrid, sources: Sources) -> dict[int, RowKind]:
        """Those that this reviewer or an earlier one set. The checks decide the others."""
        earlier = self._review.kinds if self._review else {}
        kinds = {}
        for row, (given, source) in enumerate(zip(grid.kinds, sources, strict=True)):
            if given and (source is None or given != self.table.rows[source].kind):
                kinds[row] = given
            elif source in earlier:
                kinds[row] = earlier[source]
        return kinds

    def _record(self, rows: Rows | None, kinds: dict[int, RowKind], by: str, note: str) -> None:
        file, settings = self.job.file, self.job.settings
        first, read = self._as_read.grid.regions[0], as_rows(self._as_read.grid.cells)
        twins, sha256 = twins_of(self._all_as_read, read), file.sha256 or ""
        replaced, drive = self._fitting_reviews(), self.plan.drive
        seen_at = {place: held for old in replaced for place, held in old.places.items()}
        seen_at |= {drive.uri_of(copy): sha256 for copy in drive.files if copy.sha256 == sha256}
        review = Review(
            *(first.page, first.char_start, first.char_end, rows or read, rows is not None),
            by=by,
            at=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
            note=note,
            corpus=self.plan.target.output.resolve().as_uri(),
            place=drive.uri_of(file),
            read_as=rows and read,
            kinds=kinds,
            among_twins=(twins.index(self._index), len(twins)),
            sha256=sha256,
            anchor=self._anchor,
            later_contents=sorted({held for old in replaced for held in old.contents} - {sha256}),
            seen_at=seen_at,
        )
        change_reviews(sha256, lambda stored: [*stored, review], settings)
        for old in replaced:
            withdraw(old, settings)
        for old in self._lapsed_here:
            part_from(old, file, settings)


def withdraw_lapsed(job: Job) -> int:
    """Returns how many of a document's reviews fitted no table."""
    lapsed = finished_tables(job)[2]
    for review in lapsed:
        withdraw_from(review, job.file, job.settings)
    return len(lapsed)


def _changed_cells(before: Rows, after: Rows, sources: Sources, columns: Sources) -> Iterator[str]:
    def shown(row: list[str]) -> str:
        return " | ".join(filter(None, row))

    for number, (row, source) in enumerate(zip(after, sources, strict=True), 1):
        if source is None:
            yield f"row {number} is added: {shown(row)}"
            continue
        for text, col in zip(row, columns, strict=True):
            if text != (was := "" if col is None else before[source][col]):
                yield f"row {number}: {was!r} is now {text!r}"
    kept = [source for source in sources if source is not None]
    for source in sorted(set(range(len(before))).difference(kept)):
        yield f"a row is deleted: {shown(before[source])}"
    for col in sorted(set(range(len(before[0]))).difference(columns)):
        yield f"a column is deleted: {shown([row[col] for row in before[:3]])}"
    if kept != sorted(kept):
        yield "the rows are in another order"


def _changed_kinds(before: Table, after: Table, sources: Sources) -> Iterator[str]:
    for number, (row, source) in enumerate(zip(after.rows, sources, strict=False), 1):
        if source is not None and row.kind != (was := before.rows[source].kind):
            yield f"row {number}: its kind was {was}, and is now {row.kind}"


def _lost_types(before: Table, after: Table, columns: Sources) -> Iterator[str]:
    """A column of text has no sums to fail, so the checks alone would let it through."""
    for column, source in zip(after.columns, columns, strict=False):
        was = "text" if source is None else before.columns[source].type
        if column.type == "text" != was:
            why = f" ({column.rule})" * bool(column.rule)
            yield f"the {was}s of the column {column.name} become text{why}"
