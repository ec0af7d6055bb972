"""The rows that a model can be asked to judge, as text, and the hashes that they are known by."""

import hashlib
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from rnsr_query.format.lookups import PageCache, page_texts
from rnsr_query.format.names import quoted
from rnsr_query.format.typed import columns_of

# Characters of a row that a model is shown at once: about 3,000 tokens, which a small model can
# hold. Release 0.1 cut rows off here, so its judgments are found by this length too.
LONGEST_PART = 12_000
PART_OVERLAP = 600  # a long sentence, so that one that is cut in two is whole in the next part
LONGEST_SHOWN_TITLE = 200  # repeated above every part


class Subject(NamedTuple):
    """A row to be judged. A judgment follows its content, into later versions of the corpus too."""

    key: int
    doc_id: str
    text: str
    title: str = ""  # a document's first line, which may be just its file's name

    @property
    def content(self) -> str:
        return self.title + self.text

    @property
    def hash(self) -> str:
        return text_hash(self.content)

    @property
    def is_long(self) -> bool:
        return len(self.title) + len(self.text) > LONGEST_PART

    @property
    def opening_hash(self) -> str | None:
        """Of as much of a long row as release 0.1 read."""
        return text_hash(self.content[:LONGEST_PART]) if self.is_long else None

    def parts(self) -> list[str]:
        """All of a long row, in pieces that each say where they are from."""
        pieces = list(_pieces(self.content))
        title = self.title[:LONGEST_SHOWN_TITLE]
        return [
            f"[Part {number} of {len(pieces)}]{f' {title}' * bool(title and number > 1)}\n{piece}"
            for number, piece in enumerate(pieces, 1)
        ]

    def logged_hashes(self) -> dict[str, str]:
        """Each hash that the log may have for it, and one that holds if its file is renamed."""
        hashes = {self.hash: text_hash(self.text)}
        if opening_hash := self.opening_hash:
            # Marked, since the text may be no longer than this once its title is left out.
            hashes[opening_hash] = text_hash(f"Opening: {self.text[:LONGEST_PART]}")
            hashes |= {part: part for part in map(text_hash, self.parts())}
        return hashes


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_PART:
        limit = start + LONGEST_PART
        end = _after_break(text, limit - PART_OVERLAP, limit)
        yield text[start:end]
        start = _after_break(text, end - 2 * PART_OVERLAP, end - PART_OVERLAP)
    yield text[start:]


def _after_break(text: str, start: int, end: int) -> int:
    """The last start of a line in a range, or else of a word, or else the range's end."""
    return text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def key_column(relation: str) -> str:
    return "chunk_id" if relation == "chunks" else "rowid"


def subjects(db: sqlite3.Connection, relation: str, condition: str = "1") -> Iterator[Subject]:
    """Those that meet a condition in SQL."""
    if relation == "chunks":
        pages = PageCache(db)
        ranges = "SELECT chunk_id, doc_id, page, char_start, char_end FROM chunk_ranges"
        for key, doc_id, page, start, end in db.execute(f"{ranges} WHERE {condition}"):
            yield Subject(key, doc_id, pages.text(doc_id, page)[start:end])
    elif relation == "documents":
        listed = "SELECT rowid, doc_id, coalesce(duplicate_of, doc_id), title FROM documents"
        for key, doc_id, holder, title in db.execute(f"{listed} WHERE pages AND ({condition})"):
            text = "".join(f"\n\n{page}" for page in page_texts(db, holder))
            yield Subject(key, doc_id, text, f"Title: {title}")
    else:
        labels, columns = zip(*_printed_columns(db, relation), strict=True)
        owner = "(SELECT doc_id FROM source_tables WHERE table_name = :name)"
        query = f"SELECT rowid, {'_doc_id' if relation[0] == 'f' else owner}, {', '.join(columns)}"
        for key, doc_id, *cells in db.execute(
            f"{query} FROM {quoted(relation)} WHERE {condition}", {"name": relation}
        ):
            lines = (f"{label}: {cell}" for label, cell in zip(labels, cells, strict=True) if cell)
            yield Subject(key, doc_id, "\n".join(lines))


def may_be_long(db: sqlite3.Connection, relation: str) -> str:
    """A condition that every long row meets, and that is quicker to test than to make its text."""
    if relation == "chunks":
        length = "char_end - char_start"
    elif relation == "documents":
        length = """length(CAST('Title: ' || coalesce(title, 'None') AS BLOB)) + (
            SELECT total(length(CAST(p.text AS BLOB)) + 2) FROM pages p
            WHERE p.doc_id = coalesce(documents.duplicate_of, documents.doc_id))"""
    else:
        columns = _printed_columns(db, relation)
        labels = sum(len(f"{label}: \n") for label, _ in columns)
        # One cell of a long row has at least its share. SQLite limits how many terms a sum has.
        cases = " ".join(
            f"WHEN length({column}) * {len(columns)} + {labels} > {LONGEST_PART} THEN 1"
            for _, column in columns
        )
        return f"CASE {cases} END"
    return f"{length} > {LONGEST_PART}"


def _printed_columns(db: sqlite3.Connection, relation: str) -> list[tuple[str, str]]:
    """The label of each cell of a row, and the quoted name of the column that has its text."""
    printed = [
        (column.heading or column.name, quoted(column.name + "__raw" * (column.type != "text")))
        for column in columns_of(db, relation)
    ]
    return [("Section", "_section"), *printed]
