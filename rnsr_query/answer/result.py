"""An answer and its evidence."""

from dataclasses import dataclass, field
from typing import Any, Literal

from rnsr_query.models.budget import Usage

Status = Literal[
    "verified", "not_found", "unverified", "budget_exhausted", "error", "evidence_only"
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
class Receipt:
    """A statement that the parent ran again, and what it gave."""

    sql: str
    columns: list[str]
    rows: list[tuple[Any, ...]]
    relations: list[str]


@dataclass
class Answer:
    answer: str | None
    status: Status
    citations: list[Citation] = field(default_factory=list)
    receipt: Receipt | None = None
    facts: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    trajectory: str | None = None  # the file that records the run
