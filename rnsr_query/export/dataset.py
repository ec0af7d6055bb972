"""What is exported for one relation or query, whatever the format."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rnsr_query.sql.result_units import SCALE_NAMES, UNKNOWN_UNIT, Unit

ColumnType = Literal["text", "integer", "number", "date", "boolean", "bytes", "mixed"]


class Column(NamedTuple):
    name: str
    type: ColumnType
    unit: Unit | None = None  # of every figure in it
    unit_columns: tuple[str, ...] = ()  # that give each row's unit and scale, where they differ

    @property
    def holds_figures(self) -> bool:
        return self.unit is not None or bool(self.unit_columns)

    def unit_in_words(self) -> str:
        if self.unit_columns:
            return f"see {' and '.join(self.unit_columns)}"
        if self.unit is None:
            return ""
        if self.unit == UNKNOWN_UNIT:
            return "not known after this arithmetic"
        return ", ".join(filter(None, [self.unit.name, scale_in_words(self.unit.scale)]))


def scale_in_words(scale: int | None) -> str:
    if scale is None:
        return "scale unknown"
    return "" if scale == 1 else f"in {SCALE_NAMES.get(scale, f'units of {scale:,}')}"


class SourceRow(NamedTuple):
    """A printed table, or other text of a document, that the rows were read from."""

    path: str
    doc_id: str
    pages: str
    table: str | None
    trust: str | None


class PrintedCell(NamedTuple):
    row: int
    col: int
    row_span: int
    col_span: int
    row_kind: str
    text: str
    value: float | None
    date: str | None


class Printed(NamedTuple):
    """A table as it stands on the page."""

    captions: list[str]  # its title, and what is said of its scale
    cells: list[PrintedCell]


@dataclass
class Dataset:
    name: str
    columns: list[Column]
    rows: list[tuple[Any, ...]]  # of Python values of the columns' types
    notes: list[str] = field(default_factory=list)
    sources: list[SourceRow] = field(default_factory=list)
    sql: str | None = None
    printed: Printed | None = None

    def about(self, digest: str) -> dict[str, Any]:
        """All but the rows, for a format that can hold JSON beside them."""
        units = {
            column.name: {"unit": column.unit.name or None, "scale": column.unit.scale}
            if column.unit
            else {"see": column.unit_columns}
            for column in self.columns
            if column.holds_figures
        }
        return {
            "name": self.name,
            "sql": self.sql,
            "digest": digest,
            "captions": self.printed.captions if self.printed else [],
            "units": units,
            "notes": self.notes,
            "sources": [source._asdict() for source in self.sources],
        }


def as_text(value: Any) -> str | None:
    if value is None:
        return None
    return value.hex() if isinstance(value, bytes) else str(value)
