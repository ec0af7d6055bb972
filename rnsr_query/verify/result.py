"""An answer and its evidence."""

from dataclasses import dataclass, field
from typing import Any, Literal

from rnsr_query.models.budget import Usage

Status = Literal[
    "verified", "not_found", "unverified", "recovered", "budget_exhausted", "error", "evidence_only"
]


@dataclass(frozen=True)
class Citation:
    path: str
    doc_id: str
    page: int
    char_start: int
    char_end: int
    quote: str  # the page's own text in that range
    transcribed: bool = False  # the page is a picture, and its text was read by OCR or a model


@dataclass(frozen=True)
class Source:
    """A table, or other text of a document, that a statement read."""

    path: str
    doc_id: str
    pages: list[int]
    table_name: str | None
    rows: int | None
    trust: str | None
    covered: bool | None  # whether checks cover all the figures that were read, if any were
    near_duplicate_of: str | None
    version_of: str | None
    transcribed: bool


@dataclass(frozen=True)
class Receipt:
    """A statement that the parent ran again, and what it gave."""

    sql: str
    columns: list[str]
    rows: list[tuple[Any, ...]]
    sources: list[Source]


@dataclass
class Answer:
    answer: str | None
    status: Status
    citations: list[Citation] = field(default_factory=list)
    receipt: Receipt | None = None
    facts: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)  # if it was not found
    usage: Usage = field(default_factory=Usage)
    trajectory: str | None = None  # the file that records the run
    question: str = ""
    digest: str = ""  # of the corpus
