"""Compare a corpus with the truth of the samples that it was made from."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from difflib import SequenceMatcher
from pathlib import Path

from rnsr_query import RnsrError, open_corpus
from tests.generator.model import Table, Value
from tests.generator.samples import Sample

# From best to worst: the right sum with no note, and with one; a wrong sum with a note, or a
# refusal; no one table or column to add up; a wrong sum with no note.
OUTCOMES = ("right", "alarm", "flagged", "missing", "silent")


@dataclass(frozen=True)
class Sum:
    outcome: str
    heading: str
    wanted: Decimal
    got: float | None = None
    said: str = ""


@dataclass(frozen=True)
class Score:
    sample: Sample
    # That of the amount column that fared worst.
    sum: Sum
    cells: int
    right_cells: int


def score_corpus(path: Path, samples: list[Sample]) -> list[Score]:
    with open_corpus(path) as corpus:
        return [score(corpus, sample) for sample in samples]


def count(scores: list[Score], outcome: str) -> int:
    return sum(score.sum.outcome == outcome for score in scores)


def cell_share(scores: list[Score]) -> float:
    return sum(score.right_cells for score in scores) / sum(score.cells for score in scores)


def score(corpus, sample: Sample) -> Score:
    table, read = sample.table, read_tables(corpus, sample.name)
    names = tables_with_items(table, read)
    if len(names) == 1:
        sums = [add_up(corpus, sample, names[0], col) for col in sorted(table.sums, reverse=True)]
        worst = max(sums, key=lambda result: OUTCOMES.index(result.outcome))
    else:
        heading, wanted = table.headings[table.amount], table.sums[table.amount]
        worst = Sum("missing", heading, wanted, said=f"its items are in {len(names)} tables")
    return Score(sample, worst, *count_cells(table, read))


def read_tables(corpus, file_name: str) -> dict[str, list[str | float]]:
    """The values of each table of a file, in reading order."""
    names = corpus.sql(
        "SELECT table_name FROM source_tables JOIN documents USING (doc_id)"
        " WHERE path = ? ORDER BY table_name",
        [file_name],
    )
    values = (
        'SELECT COALESCE(date, value, text) FROM cells WHERE table_name = ? ORDER BY "row", col'
    )
    return {
        name: [comparable(value) for [value] in corpus.sql(values, [name]).rows if value != ""]
        for [name] in names.rows
    }


def tables_with_items(table: Table, read: dict[str, list]) -> list[str]:
    """Setting a summary or a letterhead apart as a table of its own does not split the items."""
    if len(read) < 2:
        return list(read)
    labels = {comparable(item.cells[table.label]) for item in table.items}
    return [name for name, values in read.items() if labels.intersection(values)]


def find_column(corpus, table_name: str, table: Table, col: int) -> str | None:
    """By its heading, which may have been joined to a code or a title, or else by its place."""
    columns = corpus.sql(
        "SELECT col, name, heading FROM table_columns WHERE table_name = ?", [table_name]
    ).rows
    wanted = comparable(table.headings[col])
    found = (
        [column for column in columns if wanted == comparable(column[2] or "")]
        or [column for column in columns if wanted in comparable(column[2] or "")]
        or (columns if len(columns) == len(table.headings) else [])
    )
    return min(found, key=lambda column: abs(column[0] - col))[1] if found else None


def add_up(corpus, sample: Sample, table_name: str, col: int) -> Sum:
    heading, wanted = sample.table.headings[col], sample.table.sums[col]
    name = find_column(corpus, table_name, sample.table, col)
    if name is None:
        return Sum("missing", heading, wanted, said="no such column")
    try:
        result = corpus.sql(f'SELECT SUM("{name}") FROM {table_name}')
    except RnsrError as error:
        return Sum("flagged", heading, wanted, said=str(error))
    [[got]] = result.rows
    notes = notes_on_own_file(corpus, sample.name, result.notes)
    if got is not None and abs(got - float(wanted)) < 0.005:
        outcome = "alarm" if notes else "right"
    else:
        outcome = "flagged" if notes else "silent"
    return Sum(outcome, heading, wanted, got, "; ".join(notes))


def notes_on_own_file(corpus, file_name: str, notes: list[str]) -> list[str]:
    """The notes, less those that are about other files being unread."""
    if not notes:
        return notes
    unread = corpus.sql("SELECT path FROM documents WHERE status != 'ok'").rows
    others = [path for [path] in unread if path != file_name]
    return [note for note in notes if file_name in note or not any(p in note for p in others)]


def count_cells(table: Table, read: dict[str, list]) -> tuple[int, int]:
    """How many body cells there are, and how many were read in order with the right value."""
    body = [row for row in table.rows if row.kind != "header"]
    wanted = [comparable(value) for row in body for value in row.cells if value is not None]
    got = [value for values in read.values() for value in values]
    if "sign_column" in table.features:
        # The amount is right as printed, and also with the sign that its type gives it.
        wanted, got = ([abs(v) if isinstance(v, float) else v for v in vs] for vs in (wanted, got))
    matches = SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks()
    return len(wanted), sum(match.size for match in matches)


def comparable(value: Value | float) -> str | float:
    if isinstance(value, str | date):
        return " ".join(str(value).split())
    return round(float(value), 4)
