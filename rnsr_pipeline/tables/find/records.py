"""From a run of amounts to a table with one row for each, whatever is printed between them."""

from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.layout.phrases import make_phrase, phrases_to_lines
from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase
from rnsr_pipeline.tables.find.amounts import Amount, has_total_label
from rnsr_pipeline.tables.find.columns import Column, Columns
from rnsr_pipeline.tables.find.found import (
    Candidate,
    Features,
    Found,
    PageLayout,
    Placed,
    phrases_of,
)
from rnsr_pipeline.tables.find.lookalikes import is_chart
from rnsr_pipeline.tables.find.proposers.headed import header_over, repeats, whole_header, words_of

SAMPLE_RECORDS = 40  # enough to stake out the columns
# In type sizes, between baselines.
WIDEST_GAP_IN_RECORD = 1.9
WIDEST_GAP_TO_TOTAL = 4.2
WIDER = 1.15  # a gap so much wider than the others parts two records

Row = dict[int, list[Phrase]]


class _Part(Struct):
    """The lines of one page. Each is known by its index on the page."""

    page: PageLayout
    header: list[Line]
    start: int  # the first under the header
    end: int
    amounts: dict[int, Amount]  # the items, and the totals in their column


def records_to_table(
    run: list[Amount], column: list[Amount], features: Features, terms: list[Amount]
) -> Candidate:
    """`column` is all that stands in line with the run, such as its totals.

    `terms` are the amounts that a printed total has proved to be items.
    """
    parts = _parts(run, column)
    sample = run[:: 1 + len(run) // SAMPLE_RECORDS]
    columns = Columns([item.line for item in sample])
    headings = max(parts[0].header, key=lambda line: len(line.phrases), default=None)
    columns.join_complements(headings.phrases if headings else [], run[0].line.size)
    if headings:
        _add_headed_columns(
            columns, [part for p in headings.phrases for part in _by_column(p, columns)]
        )
    grid = _Grid(columns, sample, parts[0])
    rows = [grid.rows_of(part) for part in parts]
    used = sorted({col for page in rows for row in page for col in row})
    found: list[tuple[PageLayout, Found]] = []
    left_out: list[str] = []
    proved = {term.phrase for term in terms}
    for part, page_rows in zip(parts, rows, strict=True):
        cells = [
            Placed(phrases, used.index(col), used.index(col)).to_cell(number)
            for number, row in enumerate(page_rows)
            for col, phrases in row.items()
        ]
        phrases = [phrase for row in page_rows for cell in row.values() for phrase in cell]
        table = Found(cells, int(bool(part.header)), phrases, features)
        table.continues = found[-1][1] if found else None
        table.items = [
            n for n, row in enumerate(page_rows) if any(cell[0] in proved for cell in row.values())
        ]
        left_out += (others := _others_in_column(part))
        table.strays = [] if features.get("adds_up") else others
        found.append((part.page, table))
    features["amounts_left_out"] = bool(left_out)
    if not features.get("adds_up"):
        lines = [item.line for item in run if item.page is run[0].page]
        features["like_chart"] = is_chart(lines, run[0].page.drawing)
    return Candidate(found)


def _others_in_column(part: _Part) -> list[str]:
    """Figures that stand in line with the amounts, and yet are taken for remarks."""
    edge = max(amount.phrase.x1 for amount in part.amounts.values())
    return [
        phrase.text
        for index in range(part.start, part.end)
        if index not in part.amounts
        for phrase in part.page.lines[index].phrases
        if phrase.kind is Kind.FIGURE and abs(phrase.x1 - edge) < phrase.size
    ]


def _parts(run: list[Amount], column: list[Amount]) -> list[_Part]:
    parts: list[_Part] = []
    for page, group in groupby(run, attrgetter("page")):
        items = list(group)
        lines, first, last = page.lines, items[0].index, items[-1].index
        if parts:
            words = words_of(parts[0].header)
            again = next((n for n in range(first) if repeats(lines[n], words)), None)
            header = None if again is None else _repeated_header(lines, again, first, words)
        else:
            header = header_over(items[0])
        top, start = header or (first, first)
        totals = {a.index: a for a in column if a.page is page and a.is_total}
        end = _end(page, items[-1], totals)
        amounts = {n: total for n, total in totals.items() if start <= n < end}
        amounts |= {item.index: item for item in items}
        parts.append(_Part(page, lines[top:start], start, max(end, last + 1), amounts))
    return parts


def _repeated_header(lines: list[Line], index: int, limit: int, words: set[str]) -> tuple[int, int]:
    top, end = whole_header(lines, index, limit)
    return top, end if 2 * len(words_of(lines[index + 1 : end]) - words) < 2 else index + 1


def _end(page: PageLayout, last: Amount, totals: dict[int, Amount]) -> int:
    """After the last record's notes, and a total that follows them in its column."""
    lines, end = page.lines, last.index + 1
    while end < len(lines):
        line, above = lines[end], lines[end - 1]
        gap = (line.base - above.base) / line.size
        if end in totals:
            return end + (gap < WIDEST_GAP_TO_TOTAL)
        crosses = any(p.overlap(last.phrase.x0, last.phrase.x1) > 0 for p in line.phrases)
        if gap > WIDEST_GAP_IN_RECORD or crosses or has_total_label(line):
            break
        if _is_ruled_off(above, line, last.line, page.drawing):
            break
        end += 1
    return end


def _is_ruled_off(upper: Line, lower: Line, record: Line, drawing: Drawing) -> bool:
    """Whether a rule as wide as a record runs between two lines."""
    reach = 2 * record.size
    return any(
        rule.start < record.x0 + reach and rule.end > record.x1 - reach
        for rule in drawing.horizontal.between(upper.base, lower.middle)
    )


def _by_column(heading: Phrase, columns: Columns) -> list[Phrase]:
    """Headings that touch, parted before each word that starts a column with a capital."""
    first, end = columns.overlapped(heading.x0, heading.x1)
    if end - first < 2:
        return [heading]
    runs = groupby(heading.words, lambda word: columns.nearest(make_phrase([word])))
    return [make_phrase(list(words)) for _, words in runs]


def _add_headed_columns(columns: Columns, headings: list[Phrase]) -> None:
    """A heading with nothing under it takes the nearest column that has none, or gets its own."""
    spans = {heading: columns.overlapped(heading.x0, heading.x1) for heading in headings}
    headed = {col for span in spans.values() for col in range(*span)}
    spare = [heading for heading, (first, end) in spans.items() if first == end]
    pairs = [
        (-heading.overlap(columns[col].x0, columns[col].x1), number, col)
        for number, heading in enumerate(spare)
        for col in (spans[heading][0] - 1, spans[heading][0])
        if 0 <= col < len(columns)
    ]
    for _, number, col in sorted(pairs):
        heading, column = spare[number], columns[col]
        if col not in headed and heading in spans:
            column.x0, column.x1 = min(column.x0, heading.x0), max(column.x1, heading.x1)
            headed.add(col)
            del spans[heading]
    columns.all += [Column(heading.x0, heading.x1, set()) for heading in spare if heading in spans]
    columns.all.sort(key=attrgetter("x0"))


class _Grid:
    """Puts the lines of records into columns."""

    def __init__(self, columns: Columns, sample: list[Amount], first: _Part) -> None:
        self.columns = columns
        self.amount = Counter(columns.nearest(a.phrase) for a in sample).most_common(1)[0][0]
        self.first = first
        self.worded = {col for col, column in enumerate(columns.all) if not column.rows}
        leading = first.page.lines[first.start : min(first.amounts)]
        letters: Counter[int] = Counter()
        for phrase in phrases_of([*leading, *(item.line for item in sample)]):
            if phrase.kind is Kind.TEXT and (col := self._column(phrase)) != self.amount:
                self.worded |= set() if columns[col].numeric else {col}
                letters[col] += sum(
                    len(w.text) for w in phrase.words if w.text[1:].isalpha() and len(w.text) > 2
                )
        spare = self.amount - 1 if self.amount else len(columns)
        self.description = max(letters, key=letters.__getitem__, default=spare)
        self.opens_apart = bool(leading) and 2 * len(columns[0].rows) < len(sample)

    def _column(self, phrase: Phrase) -> int:
        first, end = self.columns.overlapped(phrase.x0, phrase.x1)
        return first if end - first == 1 else self.columns.nearest(phrase)

    def rows_of(self, part: _Part) -> list[Row]:
        rows = [self._header(part.header)] if part.header else []
        lines, anchors = part.page.lines, sorted(part.amounts)
        cuts = [self._cut(part, upper, lower) for upper, lower in pairwise(anchors)]
        top = part.start
        if part is not self.first and not self.opens_apart and top < anchors[0]:
            top = self._cut(part, top - 1, anchors[0])  # the end of a record from the page before
            rows += [{self.description: phrases_of(lines[part.start : top])}] * (top > part.start)
        for anchor, (start, end) in zip(anchors, pairwise([top, *cuts, part.end]), strict=True):
            rows.append(
                self._record(part.amounts[anchor], lines[start:anchor], lines[anchor + 1 : end])
            )
        return rows

    def _header(self, lines: list[Line]) -> Row:
        row: Row = {}
        for heading in phrases_of(lines):
            for part in _by_column(heading, self.columns):
                row.setdefault(self._column(part), []).append(part)
        return row

    def _cut(self, part: _Part, upper: int, lower: int) -> int:
        """The first line of the lower of two records."""
        lines, choices = part.page.lines, range(upper + 1, lower + 1)
        if len(choices) == 1 or part.amounts[lower].is_total:
            return lower
        if upper in part.amounts and part.amounts[upper].is_total:
            return upper + 1
        for index in choices:
            if self.opens_apart and lines[index].x0 < self.columns[0].x1:
                return index
            if _is_ruled_off(lines[index - 1], lines[index], lines[lower], part.page.drawing):
                return index
        gaps = {index: lines[index].base - lines[index - 1].base for index in choices}
        widest = max(gaps, key=gaps.__getitem__)
        return widest if gaps[widest] > WIDER * gaps[lower] else lower

    def _record(self, amount: Amount, before: list[Line], after: list[Line]) -> Row:
        own = self.columns.nearest(amount.phrase)
        row: Row = {own: [amount.phrase]}
        rest = [phrase for phrase in amount.line.phrases if phrase is not amount.phrase]
        for part in self.columns.place(Line(rest, amount.line.base, amount.line.size)):
            col = self.description if part.first == own else part.first
            row.setdefault(col, []).extend(part.phrases)
        notes: list[Phrase] = []
        for line in (*before, *after):
            cols = [self._free_column(phrase, row) for phrase in line.phrases]
            opens = self.opens_apart and line.x0 < self.columns[0].x1
            fits = opens or None not in cols  # else it is a remark, and is kept in one piece
            for phrase, free in zip(line.phrases, cols, strict=True):
                (row.setdefault(free, []) if fits and free is not None else notes).append(phrase)
        for cell in row.values():
            if cell[1:]:
                cell[:] = phrases_of(phrases_to_lines(cell))
        if notes:
            row.setdefault(self.description, []).extend(notes)
        return row

    def _free_column(self, phrase: Phrase, row: Row) -> int | None:
        """The column whose empty cell a phrase fills, or whose words it wraps from."""
        first, end = self.columns.overlapped(phrase.x0, phrase.x1)
        if end - first != 1 or first == self.amount:
            return None
        if first not in row:
            is_alike = (first in self.worded) == (phrase.kind is Kind.TEXT)
            return first if is_alike or not self.columns[first].rows else None
        above = row[first][0]
        wraps = above.kind is Kind.TEXT and abs(above.x0 - phrase.x0) < phrase.size
        return first if wraps else None
