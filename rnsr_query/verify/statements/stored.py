"""A stored value that a statement read, as evidence."""

from dataclasses import replace
from typing import Any

from rnsr_query.format.names import quoted
from rnsr_query.values.periods_in_text import take_periods
from rnsr_query.verify.claims.tokens import Identifier
from rnsr_query.verify.claims.wording import qualifiers_in, words_in
from rnsr_query.verify.evidence.cells import RIVAL_ROWS, Tables, unit_and_scale, with_sign_of_label
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import COUNT, Evidence, Facet, Label, label_of
from rnsr_query.verify.result import Citation
from rnsr_query.verify.statements.reads import Read
from rnsr_query.verify.statements.relations import Relation, relation_named


class StoredValues:
    def __init__(self, documents: Documents, tables: Tables) -> None:
        self._documents, self._tables = documents, tables
        self._rivals: dict[tuple[str, str], list[Label]] = {}
        self._known: dict[Read, Evidence] = {}

    def column_of(self, read: Read) -> int | None:
        """The printed column that a value is from, if it is from one."""
        name, column = read.reading.relation, read.reading.column.removesuffix("__raw")
        if read.col is not None or not (read.table and column):
            return read.col
        table = self._tables[read.table]
        return (table.by_name if name == read.table else table.by_family_name).get(column)

    def evidence(self, read: Read) -> Evidence:
        if read not in self._known:
            is_in_table = read.table and read.row is not None
            self._known[read] = self._of_cell(read) if is_in_table else self._of_record(read)
        return self._known[read]

    def _of_cell(self, read: Read) -> Evidence:
        table, col = self._tables[read.table or ""], self.column_of(read)
        cells = table.row(read.row or 0)
        cell = cells.get(col) if col is not None else None
        is_printed = cell and read.value in (cell.value, cell.date, cell.text) and read.value != ""
        if cell and is_printed and (cell.value is not None or cell.date):
            return table.evidence(cell.row, cell.col) or _bare(read.value)
        # Any other value of a row has the row's place, names and period.
        last = max(cells.values(), key=lambda c: (c.value is not None, c.col))
        row = table.evidence(last.row, last.col if read.col is None else read.col) or _bare(None)
        bare = _bare(read.value)
        return replace(
            bare,
            place=row.place,
            periods=row.periods if read.col is not None or not row.change else [],
            wider_periods=row.wider_periods,
            identifiers=row.identifiers,
            facets=[facet for facet in row.facets if facet.name != "column"],
            words=row.words,
        )

    def _of_record(self, read: Read) -> Evidence:
        piece, column = _bare(read.value), read.reading.column
        relation = relation_named(read.reading.relation)
        if not (relation and read.doc_id):  # as where an outer join found no row
            return replace(piece, origin="result" if read.value is not None else "typed")
        document, page = self._documents[read.doc_id], read.page or 1
        piece.place = Citation(document.path, read.doc_id, page, 0, 0, "")
        if read.char_start is not None and read.char_end is not None:
            piece.place = self._documents.cite(read.doc_id, page, read.char_start, read.char_end)
        columns = (*relation.labels, *relation.numbers, *relation.dates)
        names = {c: str(name) for c, name in zip(columns, read.names, strict=True) if name}
        labels = [c for c in relation.labels if c in names]
        piece.facets = [self._facet(read, c, names[c]) for c in labels]
        numbers = [Identifier(names[c]) for c in relation.numbers if c in names]
        piece.identifiers = [numbers, *document.identifiers(page)]
        piece.periods = take_periods("; ".join(names.get(c, "") for c in relation.dates))[0]
        piece.words = words_in(f"{document.name} {read.reading.relation}")
        piece.qualifiers = qualifiers_in(read.qualifier or "")
        if column in relation.figures or (read.unit and not relation.figures):
            piece.kind, piece.scale = unit_and_scale(read.unit, 1)
            with_sign_of_label(piece, " ".join(names[c] for c in labels))
        elif column == "quantity":
            piece.kind = ""
        piece.facets += _column_facet(relation, column)
        said = ", ".join([*(names[c] for c in (*labels, *relation.numbers) if c in names), column])
        piece.shown += f" ({said})"
        return piece

    def _facet(self, read: Read, column: str, own: str) -> Facet:
        if (key := (read.reading.relation, column)) not in self._rivals:
            query = f"SELECT DISTINCT {quoted(column)} FROM {quoted(key[0])} LIMIT {RIVAL_ROWS}"
            found = self._documents.db.execute(query)
            self._rivals[key] = [label_of(str(text)) for (text,) in found if text]
        return Facet(f"row {column}", label_of(own), self._rivals[key])


def _column_facet(relation: Relation, column: str) -> list[Facet]:
    for alike in (relation.figures, relation.dates):
        if column in alike and len(alike) > 1:
            labels = [label_of(name.replace("_", " ")) for name in alike]
            return [Facet("column", labels[alike.index(column)], labels)]
    return []


def shown_number(value: float) -> str:
    return f"{value:,.10g}" if abs(value) < 10**9 else f"{value:,.2f}".removesuffix(".00")


def _bare(value: Any) -> Evidence:
    """A whole number that is no printed figure, such as a page's number, is not money."""
    if isinstance(value, int | float):
        kind = COUNT if isinstance(value, int) else ""
        return Evidence(shown_number(value), float(value), kind)
    days, rest = take_periods(value) if isinstance(value, str) else ([], "")
    return Evidence(str(value or ""), days=[] if rest.strip() else days)
