"""A table's cell as evidence: its row, its headings, and the cells that it could be taken for."""

import json
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.figures_in_text import kind_of_unit
from rnsr_query.values.measures import measure_named
from rnsr_query.values.periods_in_text import DAY, QUARTER, WHOLE_YEAR, Period, take_periods
from rnsr_query.values.vocabulary import any_word
from rnsr_query.verify.claims.tokens import Identifier, identifiers_in
from rnsr_query.verify.claims.wording import (
    is_two_sided,
    polarity_of,
    qualifiers_in,
    says,
    side_of,
    words_in,
)
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import (
    COUNT,
    PERCENT,
    Evidence,
    Facet,
    Label,
    label_of,
    rank,
    sign_of,
)
from rnsr_query.verify.result import Citation

RIVAL_ROWS = 300  # of a longer table, only the first are looked at for rivals
LAST_MONTH_OF_EARLIER_YEAR = 2  # a year that ends by February is often named for the one before
LARGEST_UNMARKED_PERCENTAGE = 200  # a coverage ratio may pass 100; a larger figure is an amount
_PER = re.compile(rf"(?i)\b{any_word('per')}\b(?! cent)")
_FIELD = re.compile(r"\b([^\W\d][\w ]{0,30}):[ *]*(.+)")
_COUNTED = re.compile(rf"(?i)^{any_word('quantity', 'counted')}(?!\w)")


class Cell(NamedTuple):
    row: int
    col: int
    kind: str
    text: str
    value: float | None
    date: str | None
    unit: str | None
    scale: int | None
    page: int
    char_start: int | None
    char_end: int | None
    row_kind: str
    section: str


def unit_and_scale(unit: str | None, scale: int | None) -> tuple[str, float]:
    kind, factor = kind_of_unit(unit)
    if kind == "%":
        return kind, factor * PERCENT
    return "$" if kind == "USD" else kind, factor * (scale or 1)  # any printed "$" is stored as USD


def with_sign_of_label(piece: Evidence, label: str, is_deduction: bool = False) -> Evidence:
    """A negative profit is a loss, but a negative cost is only printed as a deduction."""
    named = polarity_of(label)
    piece.side = side_of(label, (piece.value or 0) < 0)
    is_signed = is_two_sided(label) or (
        (named > 0 or says(label, "signed")) and not is_deduction and not says(label, "outgoing")
    )
    if (piece.value or 0) < 0:
        piece.needs_sign = is_signed
        piece.polarity = -1 if is_signed or named <= 0 else 0
    elif named < 0 or is_signed:
        piece.polarity = named or 1
    return piece


def direction_between(earlier: Evidence | Cell, later: Evidence | Cell, is_signed: bool) -> int:
    """Costs that are printed as negative rise as they grow. Two losses may be put either way."""
    old, new = ((each.value or 0) * (each.scale or 1) for each in (earlier, later))
    if old < 0 and new < 0:
        return 0 if is_signed else sign_of(old - new)
    return sign_of(new - old)


@lru_cache(maxsize=20_000)
def _periods(text: str) -> list[Period]:
    found = take_periods(" ".join(text.replace(" / ", " ").split()))[0]
    years = [period.year for period in found if period.grain == WHOLE_YEAR]
    if len(years) == 1 and (undated := [period for period in found if not period.year]):
        return [period.in_year(years[0]) for period in undated]
    return found


class Table:
    def __init__(self, documents: Documents, name: str) -> None:
        self._documents, self.name, db = documents, name, documents.db
        about = "SELECT table_id, doc_id, title, item_rows FROM source_tables WHERE table_name = ?"
        self._id, self.doc_id, self.title, self.item_rows = db.execute(about, (name,)).fetchone()
        columns = "SELECT col, name, family_column, heading FROM table_columns WHERE table_name = ?"
        found = db.execute(columns, (name,)).fetchall()
        self.headings: dict[int, str] = {col: heading or "" for col, *_, heading in found}
        self.by_name: dict[str, int] = {own: col for col, own, *_ in found}
        self.by_family_name: dict[str, int] = {shared: col for col, _, shared, _ in found}
        self._rows: dict[int, dict[int, Cell]] = defaultdict(dict)
        self._load(list(range(RIVAL_ROWS)))
        self._first = {row: cells for row, cells in self._rows.items() if _has_figure(cells)}
        cells = (cell for row in self._first.values() for cell in row.values())
        self._samples = {cell.col: cell for cell in cells if cell.value is not None or cell.date}
        self._row_rivals: dict[tuple[int, int], Facet] = {}
        self._date_fields: dict[int, list[tuple[str, str]]] = {}
        self._dated_rows: dict[int, list[tuple[Period, str]]] = {}

    def _load(self, rows: list[int]) -> None:
        query = """
            SELECT c.row, col, c.kind, coalesce(text, ''), value, date, unit, scale, c.page,
                   char_start, char_end, r.kind, coalesce(section, '')
            FROM table_cells c JOIN table_rows r USING (table_id, row)
            WHERE table_id = ? AND c.row IN (SELECT value FROM json_each(?))"""
        for found in self._documents.db.execute(query, (self._id, json.dumps(rows))):
            self._rows[found[0]][found[1]] = Cell(*found)

    def row(self, row: int) -> dict[int, Cell]:
        if row not in self._rows:
            self._load([row])
        return self._rows[row]

    def place(self, cell: Cell) -> Citation:
        return self._documents.cite(
            self.doc_id, cell.page, cell.char_start or 0, cell.char_end or 0
        )

    def evidence(self, row: int, col: int) -> Evidence | None:
        cells = self.row(row)
        if not (cell := cells.get(col)):
            return None
        document, heading = self._documents[self.doc_id], self.headings.get(col, "")
        texts = [c for c in cells.values() if c.value is None and c.text]
        label = " ".join(c.text for c in texts if c is not cell)
        piece = Evidence(f"{cell.text} ({', '.join(filter(None, [label, heading]))})", cell.value)
        piece.place, piece.printed = self.place(cell), cell.text
        piece.kind, piece.scale = unit_and_scale(cell.unit or measure_named(heading), cell.scale)
        if self._continues_percentages(cell, label):
            piece.kind, piece.scale = "%", PERCENT
        piece.is_scale_known = cell.scale is not None or piece.kind == "%" or not cell.value
        piece.is_scale_apart = not re.search(r"\d ?[^\W\d]", cell.text)
        piece.days = _periods(cell.date) if cell.date else []
        piece.words = words_in(f"{self.title} {cell.section} {document.name}")
        piece.qualifiers = qualifiers_in(f"{label}; {heading}")
        numbers = [Identifier(c.text) for c in texts if c.text.isdigit()]
        piece.identifiers = [
            identifiers_in(f"{label}; {heading}; {cell.text}") + numbers,
            *document.identifiers(cell.page),
        ]
        piece.facets = [self._row_facet(cell, c) for c in texts if not c.date and c is not cell]
        if twins := self._twins(cell):
            rivals = [label_of(twin.section, twin.text) for twin in twins]
            piece.facets.append(Facet("section", label_of(cell.section), rivals))
        if cell.row_kind in ("total", "subtotal"):
            self._add_totalled(piece, cell, label)
        alike = [c for c in cells.values() if c is not cell and _is_alike(c, cell)]
        piece.facets.append(Facet("column", label_of(heading), self._column_rivals(cell)))
        if not piece.kind and _COUNTED.search(heading) and any(is_currency(c.unit) for c in alike):
            piece.kind = COUNT
        is_deduction = cell.row_kind == "item" and all((c.value or 0) <= 0 for c in alike)
        with_sign_of_label(piece, label, is_deduction and bool(alike))
        if piece.kind == "%" or (says(heading, "signed") and not says(heading, "outgoing")):
            piece.needs_sign = (cell.value or 0) < 0
        self._add_periods(piece, cell, alike)
        if says(heading, "change_heading") and piece.kind == "%":
            piece.is_change, piece.change = True, sign_of(cell.value)
        return piece

    def _continues_percentages(self, cell: Cell, label: str) -> bool:
        """Of a run of ratios, only the first row may print its % sign."""
        is_small = cell.value is not None and abs(cell.value) <= LARGEST_UNMARKED_PERCENTAGE
        if not (is_small and says(f"{label}; {cell.section}", "proportion")):
            return False
        for row in range(cell.row, -1, -1) if cell.row < RIVAL_ROWS else ():
            cells = self._first.get(row, {})
            above = cells.get(cell.col)
            if above and "%" in above.text:
                return not _PER.search(label)
            figures = (c.text for c in cells.values() if c.value is not None)
            if any(re.search(r"[^\d\s.,()%−–—-]", text) for text in figures):
                return False
        return False

    def _twins(self, cell: Cell) -> list[Cell]:
        """The cells of its column whose rows have the same label, in other sections."""
        label = _row_label(self.row(cell.row))
        return [
            twin
            for cells in (self._first.values() if cell.section and label else ())
            if (twin := cells.get(cell.col)) and twin.section not in ("", cell.section)
            if _row_label(cells) == label
        ]

    def _add_totalled(self, piece: Evidence, total: Cell, label: str) -> None:
        """A total may be taken for the amount of one of the documents or parties above it."""
        names = [
            (text, cells[total.col].text)
            for row, cells in self._first.items()
            if row < total.row and total.col in cells and cells[total.col].value != total.value
            for text in cells.values()
            if text.row_kind == "item" and text.value is None and not text.date
        ]
        own = {named.key for level in piece.identifiers for named in level}
        numbers = [
            named
            for text, _ in names
            for named in identifiers_in(text.text) + [Identifier(text.text)] * text.text.isdigit()
            if named.key not in own and named.text == text.text
        ]
        piece.totalled = numbers if len({named.key for named in numbers}) > 1 else []
        labels = (
            label_of(text.text, figure, self.headings.get(text.col, "")) for text, figure in names
        )
        parties = {party.text: party for party in labels if party.short_name}
        if len(parties) > 1:
            piece.facets.append(Facet("party", label_of(label), list(parties.values()), True))

    def _dates_of_column(self, cell: Cell) -> list[Period]:
        """A "Payment date" above the table is that of each "Amount paid", whatever its row's is."""
        heading = words_in(self.headings.get(cell.col, ""))
        dated = [
            words_in(self.headings.get(c.col, "")) for c in self.row(cell.row).values() if c.date
        ]
        if not dated or not all(words and not words & heading for words in dated):
            return []
        if cell.page not in self._date_fields:
            fields = _FIELD.findall(self._documents.pages.text(self.doc_id, cell.page))
            self._date_fields[cell.page] = [each for each in fields if says(each[0], "date")]
        return [
            period
            for name, value in self._date_fields[cell.page]
            if words_in(name) & heading
            for period in _periods(value)[:1]
        ]

    def _column_rivals(self, cell: Cell) -> list[Label]:
        own, rivals = self.row(cell.row), []
        for col, sample in self._samples.items():
            if col != cell.col and _is_alike(sample, cell):
                label = label_of(self.headings.get(col, ""), own[col].text if col in own else "")
                rivals.append(label._replace(is_money=is_currency(sample.unit) or not cell.unit))
        return rivals

    def _row_facet(self, cell: Cell, text: Cell) -> Facet:
        if (key := (text.col, cell.col)) not in self._row_rivals:
            labels = {
                cells[text.col].text: cells[cell.col].text if cell.col in cells else ""
                for cells in self._first.values()
                if text.col in cells
            }
            name = self.headings.get(text.col, "")
            rivals = [label_of(label, figure, name) for label, figure in labels.items()]
            self._row_rivals[key] = Facet(f"row {name}", label_of(""), rivals)
        return self._row_rivals[key]._replace(
            own=label_of(text.text),
            is_total=cell.row_kind != "item",
            shared=words_in(cell.section),
        )

    def _row_periods(self, cells: dict[int, Cell]) -> list[Period]:
        texts = (c.date or c.text for c in cells.values() if c.value is None)
        return [period for text in texts for period in _periods(text)]

    def _add_periods(self, piece: Evidence, cell: Cell, alike: list[Cell]) -> None:
        own, titled = _periods(self.headings.get(cell.col, "")), _periods(self.title or "")
        in_row = self._row_periods(self.row(cell.row))
        piece.periods, piece.wider_periods = own or in_row, [*titled, *in_row]
        if not own:
            if cell.col not in self._dated_rows:
                self._dated_rows[cell.col] = [
                    (period, cells[cell.col].text)
                    for cells in self._first.values()
                    if cell.col in cells
                    for period in self._row_periods(cells)
                ]
            piece.rival_periods = self._dated_rows[cell.col] if in_row else []
            piece.wider_periods += _periods(cell.section)
            piece.periods = in_row + self._dates_of_column(cell)
            twins = [(p, twin.text) for twin in self._twins(cell) for p in _periods(twin.section)]
            if twins and not in_row:
                piece.periods, piece.rival_periods = _periods(cell.section), twins
            return
        dated = [(p, c) for c in alike for p in _periods(self.headings.get(c.col, ""))]
        piece.rival_periods = [(period, c.text) for period, c in dated]
        document = self._documents[self.doc_id]
        # "Years ended December 31" above "2018" and "2017" gives each column its last day.
        ends = [p for p in titled if p.grain == DAY] or document.periods
        if own[0].grain == WHOLE_YEAR:
            piece.wider_periods += [p.in_year(own[0].year) for p in ends if p.grain == DAY]
        behind = max(period.year for period in [*own, *(p for p, _ in dated)]) - own[0].year
        if own[0].grain < QUARTER:
            named = {year - behind for year in document.named_years}
            piece.fiscal_years = {year for year in named if year == own[0].year + 1}
            if own[0].last[1] <= LAST_MONTH_OF_EARLIER_YEAR:
                piece.fiscal_years.add(own[0].year - 1)
        about = f"{self.title} {cell.section} {piece.label}"
        piece.is_level = bool(dated) and not says(about, "movement", "rise", "fall")
        kind = self._kind_of_column(cell.col)
        before = [
            (period.last, c)
            for period, c in dated
            if period.last < own[0].last and self._kind_of_column(c.col) == kind
        ]
        if before:
            earlier = max(before, key=lambda pair: pair[0])[1]
            piece.change = direction_between(earlier, cell, piece.needs_sign)

    def _kind_of_column(self, col: int) -> frozenset[str | int]:
        """Its heading but for its date, so that three months are not compared with six."""
        heading = self.headings.get(col, "")
        periods, rest = take_periods(heading)
        parts_of_year = {p.grain for p in periods if DAY < p.grain < WHOLE_YEAR}
        return words_in(rest) | qualifiers_in(heading).get("length", set()) | parts_of_year


def _row_label(cells: dict[int, Cell]) -> list[str]:
    return [cell.text for cell in cells.values() if cell.value is None and words_in(cell.text)]


def _has_figure(cells: dict[int, Cell]) -> bool:
    return any(cell.value is not None or cell.date for cell in cells.values())


def _is_alike(one: Cell, other: Cell) -> bool:
    return bool(one.date) if other.date else one.value is not None


class Tables:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self.read: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self.read:
            self.read[name] = Table(self._documents, name)
        return self.read[name]

    def within(self, place: Citation) -> list[Evidence]:
        """The figures and dates of the cells that a citation touches."""
        query = """
            SELECT table_name, row, col FROM source_tables JOIN table_cells USING (table_id)
            WHERE doc_id = ?1 AND ?2 BETWEEN page_start AND page_end AND page = ?2
            AND char_end > ?3 AND char_start < ?4 AND coalesce(value, date) NOT NULL
            AND kind != 'header' ORDER BY char_start"""
        at = place.doc_id, place.page, place.char_start, place.char_end
        pieces = []
        columns: dict[tuple[str, int], list[Evidence]] = defaultdict(list)
        for name, row, col in self._documents.db.execute(query, at).fetchall():
            if piece := self[name].evidence(row, col):
                pieces.append(piece)
                columns[name, col] += [piece] * (self[name].row(row)[col].row_kind == "item")
        for column in columns.values():
            rank(column)
        return pieces
