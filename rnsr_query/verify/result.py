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
class Line:
    """A row behind a statement's result."""

    path: str
    doc_id: str
    page: int
    char_start: int  # of its amount; 0 to 0 if that has no place on the page
    char_end: int
    label: str
    amount: float | None  # as the statement read it; None if the row was only counted or named
    unit: str  # with its scale, such as "GBP thousands"
    text: str  # the line of the page that prints it


@dataclass(frozen=True)
class Operand:
    name: str
    place: Citation
    label: str
    unit: str


@dataclass(frozen=True)
class Calculation:
    """Arithmetic that the parent did on printed figures."""

    expression: str
    operands: list[Operand]
    value: float
    unit: str


@dataclass(frozen=True)
class Receipt:
    """A statement that the parent ran again, and what it gave."""

    sql: str
    columns: list[str]
    rows: list[tuple[Any, ...]]
    sources: list[Source]
    units: list[str] = field(default_factory=list)  # of each column
    lines: list[Line] | None = None  # None in an answer that was saved before they were listed
    unlisted_lines: int = 0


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
    calculations: list[Calculation] = field(default_factory=list)
