"""A person's word on a table. It is kept by the file's hash, apart from the store."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.document import Cell, Document, Grid
from rnsr_pipeline.tables.check.trust import check_table, text_after
from rnsr_pipeline.tables.column_types import type_grid
from rnsr_pipeline.tables.conventions import conventions_of
from rnsr_pipeline.tables.header_rows import count_header_rows
from rnsr_pipeline.tables.model import Table
from rnsr_pipeline.tables.tidy import as_rows, tidy
from rnsr_query.errors import RnsrError
from rnsr_query.files import write_atomically
from rnsr_query.settings import Settings

REACH = 300  # characters after one cell in which the next is looked for


class Review(Struct):
    page: int
    char_start: int
    char_end: int
    rows: list[list[str]]  # as accepted, or as corrected
    corrected: bool
    by: str
    at: str
    note: str  # shown only in its own corpus's report, since others may hold the same file
    corpus: str  # the URIs of the corpus that it was made in, and of the file
    place: str

    def concerns(self, table: Table) -> bool:
        first = table.grid.regions[0]
        return (
            first.page == self.page
            and first.char_start <= (self.char_start + self.char_end) // 2 < first.char_end
        )


def reviews_folder(settings: Settings) -> Path:
    return settings.data / "reviews"


def load_reviews(sha256: str, settings: Settings) -> list[Review]:
    path = reviews_folder(settings) / f"{sha256}.reviews.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[Review]) if path.exists() else []
    except msgspec.DecodeError as error:
        raise RnsrError(f"{path} is damaged: {error}") from error


def save_reviews(sha256: str, reviews: list[Review], settings: Settings) -> None:
    path = reviews_folder(settings) / f"{sha256}.reviews.json"
    if reviews:
        write_atomically(path, msgspec.json.format(msgspec.json.encode(reviews)), durable=True)
    else:
        path.unlink(missing_ok=True)


def note_on(table: Table, sha256: str, corpus: Path, settings: Settings) -> str:
    own = [r for r in load_reviews(sha256, settings) if r.corpus == corpus.resolve().as_uri()]
    return next((review.note for review in own if review.concerns(table)), "")


def reviewed(table: Table, reviews: list[Review], document: Document) -> Table:
    review = next((review for review in reviews if review.concerns(table)), None)
    # What was accepted is the figures that the reviewer saw, and not whatever is read later.
    if review is None or not (review.corrected or review.rows == as_rows(table.grid.cells)):
        return table
    said = f"{'corrected' if review.corrected else 'accepted'} by {review.by} on {review.at}"
    if review.corrected:
        grid = _placed(review.rows, table.grid, document)
        typed = type_grid(grid, conventions_of(document))
        table = replace(check_table(typed, text_after(document, grid)), attempts=table.attempts)
    return replace(
        table, trust="reviewed", trust_reason=f"{said}; {table.trust_reason}", review=said
    )


def _placed(rows: list[list[str]], original: Grid, document: Document) -> Grid:
    """Each cell points at its text where that is printed, and otherwise at the table's region."""
    cells = tidy(
        [
            Cell(r, c, " ".join(text.split()))
            for r, row in enumerate(rows)
            for c, text in enumerate(row)
        ]
    )
    boxes = {(cell.page, cell.char_start): cell.box for cell in original.cells}
    regions, position = original.regions, original.regions[0].char_start
    for cell in cells:
        cell.page = regions[0].page
        cell.char_start = regions[0].char_start
        cell.char_end = regions[0].char_end
        for index, region in enumerate(regions[:2]):
            start = region.char_start if index else position
            found = document.pages[region.page - 1].text.find(
                cell.text, start, min(region.char_end, start + len(cell.text) + REACH)
            )
            if found >= 0 and (not index or regions[0].char_end - position < REACH):
                regions, position = regions[index:], found + len(cell.text)
                cell.page, cell.char_start, cell.char_end = region.page, found, position
                cell.box = boxes.get((region.page, found))
                break
    header_rows = count_header_rows(cells)
    printed = as_rows(cells)
    repeated = [
        n for n, row in enumerate(printed) if n >= header_rows and row in printed[:header_rows]
    ]
    return replace(
        original,
        cells=cells,
        header_rows=header_rows,
        strays=[],
        repeated_headers=repeated,
        extractor="reviewer",
    )
