"""A person's word on a table. It is kept by the file's hash, apart from the store."""

from collections.abc import Callable
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.model.document import Document, RowKind
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.model.table import Note, Table
from rnsr_pipeline.steps.corrections import corrected
from rnsr_pipeline.steps.grid_matching import Rows, shared
from rnsr_pipeline.steps.table_anchors import Anchor, anchored, twins_of
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_query.errors import RnsrError
from rnsr_query.format.files import private_folder, write_atomically
from rnsr_query.settings import Settings

# A correction from the first release does not say what it corrected. It fits a table that has
# this share of its cells and exactly its range, or else this share of its figures.
SHARED_IN_PLACE, SHARED_NEARBY = 1 / 3, 0.6


class Review(Struct):
    page: int
    char_start: int
    char_end: int
    rows: Rows  # as accepted, or as corrected
    corrected: bool
    by: str
    at: str
    note: str  # shown only in its own corpus's report, since others may hold the same file
    corpus: str  # the URIs of the corpus that it was made in, and of the file
    place: str
    read_as: Rows | None = None  # what was corrected
    kinds: dict[int, RowKind] = {}  # of the rows whose kind the reviewer set
    among_twins: tuple[int, int] | None = None  # which it is of how many identical tables
    sha256: str = ""  # of the file as it then was
    anchor: Anchor | None = None  # the first release kept none
    # Its trail: the hashes that the file has had since, and the hash last seen at each URI.
    later_contents: list[str] = []
    seen_at: dict[str, str] | None = None

    @property
    def contents(self) -> list[str]:
        """It is applied to, or reported on, every file that has one of these hashes."""
        return [self.sha256, *self.later_contents]

    @property
    def places(self) -> dict[str, str]:
        return {self.place: self.sha256} if self.seen_at is None else self.seen_at

    @property
    def said(self) -> str:
        return f"{'corrected' if self.corrected else 'accepted'} by {self.by} on {self.at}"

    @property
    def lapse(self) -> str:
        return (
            f"the table on page {self.page} that was {self.said} is no longer read as it was then,"
            " so that review is not applied"
        )

    def is_same(self, other: "Review") -> bool:
        """An ingest of another corpus may have added to the trail of one of them."""
        return self == replace(other, later_contents=self.later_contents, seen_at=self.seen_at)

    def is_at(self, table: Table) -> bool:
        first, middle = table.grid.regions[0], (self.char_start + self.char_end) // 2
        return first.page == self.page and first.char_start <= middle < first.char_end


def reviews_folder(settings: Settings) -> Path:
    return settings.data / "reviews"


def reviewed_contents(settings: Settings) -> list[str]:
    """The hashes of the files that reviews were made on."""
    paths = reviews_folder(settings).glob("[0-9a-f]*.reviews.json")
    return sorted(path.name.partition(".")[0] for path in paths)


def load_reviews(sha256: str, settings: Settings) -> list[Review]:
    path = reviews_folder(settings) / f"{sha256}.reviews.json"
    try:
        found = msgspec.json.decode(path.read_bytes(), type=list[Review]) if path.exists() else []
    except msgspec.DecodeError as error:
        raise RnsrError(f"{path} is damaged: {error}") from error
    return [replace(review, sha256=sha256) for review in found]


def change_reviews(
    sha256: str, change: Callable[[list[Review]], list[Review]], settings: Settings
) -> None:
    """Corpora share reviews, so each change is made under one lock to what is then stored."""
    if change(stored := load_reviews(sha256, settings)) == stored:
        return
    path = reviews_folder(settings) / f"{sha256}.reviews.json"
    with FileLock(private_folder(settings.data) / "reviews.lock"):
        if reviews := change(load_reviews(sha256, settings)):
            write_atomically(path, msgspec.json.format(msgspec.json.encode(reviews)), durable=True)
        else:
            path.unlink(missing_ok=True)


def reviews_of(file: SourceFile, settings: Settings) -> list[Review]:
    """Those of its content, and then those that followed it through edits, the latest first."""
    earlier = [
        review
        for sha256 in file.reviewed_as
        for review in load_reviews(sha256, settings)
        if file.sha256 in review.later_contents
    ]
    return load_reviews(file.sha256 or "", settings) + sorted(earlier, key=lambda r: r.at)[::-1]


def place_reviews(
    tables: list[Table], reviews: list[Review], file: SourceFile, document: Document
) -> tuple[dict[int, Review], list[Review]]:
    """The review of each table that has one, and the reviews that fit no table."""
    placed: dict[int, Review] = {}
    lapsed = []
    for review in reviews:
        if (index := table_for(review, tables, file, document)) is None:
            lapsed.append(review)
        else:
            placed.setdefault(index, review)
    return placed, lapsed


def table_for(
    review: Review, tables: list[Table], file: SourceFile, document: Document
) -> int | None:
    """What a reviewer passed is the figures that they saw, and not whatever is read later."""
    if review.sha256 == file.sha256:
        return _table_in_same_file(review, tables)
    if not (review.anchor and review.among_twins):  # nothing shows that it is the same table
        return None
    twins, (position, count) = twins_of(tables, review.read_as or review.rows), review.among_twins
    fitting = anchored(review.anchor, tables, twins, document)
    if len(fitting) == 1 == review.anchor.marks[-1][1]:
        return fitting[0]
    return twins[position] if count == len(twins) and twins[position] in fitting else None


def _table_in_same_file(review: Review, tables: list[Table]) -> int | None:
    seen = review.read_as or review.rows
    on_page = [n for n, table in enumerate(tables) if table.grid.regions[0].page == review.page]
    twins = twins_of(tables, seen)
    if review.among_twins and review.among_twins[1] == len(twins):
        index = twins[review.among_twins[0]]
        return index if index in on_page else None
    fitting = [n for n in on_page if n in twins or _takes_correction(review, tables[n])]
    likeness = {n: shared(as_rows(tables[n].grid.cells), seen) for n in on_page if fitting}
    fitting = [n for n in fitting if likeness[n] == max(likeness.values())]
    in_place = [index for index in fitting if review.is_at(tables[index])]
    is_alone = len(fitting) == 1 and not (review.among_twins and review.among_twins[1] > 1)
    return in_place[0] if in_place else fitting[0] if is_alone else None


def _takes_correction(review: Review, table: Table) -> bool:
    """Whether it is the table that was corrected, though its cells may now be cut otherwise."""
    rows, first = as_rows(table.grid.cells), table.grid.regions[0]
    if not review.corrected:
        return False
    if review.read_as:
        return any(_words(rows) == _words(known) for known in (review.read_as, review.rows))
    if (first.char_start, first.char_end) == (review.char_start, review.char_end):
        return shared(rows, review.rows) >= SHARED_IN_PLACE
    return min(shared(rows, review.rows, figures) for figures in (True, False)) >= SHARED_NEARBY


def _words(rows: Rows) -> list[str]:
    return sorted(word for row in rows for text in row for word in text.split())


def reviewed(table: Table, review: Review, document: Document) -> Table:
    if review.corrected:
        rows = review.rows if review.read_as else rectangle(review.rows)
        table = corrected(table, rows, review.kinds, document)
    notes = table.notes
    if table.failures:
        changed = f", who changed {len(table.corrections):,} cell(s)" * review.corrected
        text = f"was {review.said}{changed}, although it fails its checks: {table.trust_reason}"
        notes = [*notes, Note("review", text)]
    reason = f"{review.said}; {table.trust_reason}"
    return replace(table, trust="reviewed", trust_reason=reason, review=review.said, notes=notes)


def rectangle(rows: Rows) -> Rows:
    """Without the empty rows and columns that a spreadsheet leaves, and with even spacing."""
    texts = [tidied for row in rows if any(tidied := [" ".join(text.split()) for text in row])]
    filled = sorted({col for row in texts for col, text in enumerate(row) if text})
    return [[row[col] if col < len(row) else "" for col in filled] for row in texts]
