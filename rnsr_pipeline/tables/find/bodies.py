"""Runs of lines whose figures stand under each other: the bodies of unruled tables."""

import re
from itertools import pairwise

from rnsr_pipeline.layout.phrases import make_phrase
from rnsr_pipeline.model.geometry import Kind, Line, Phrase
from rnsr_pipeline.tables.find.line_shapes import (
    RECORD_CELLS,
    WIDEST_GAP_OF_EMPTY_ROWS,
    is_evenly_spaced,
    is_labelled_note,
    is_record,
    is_spaced_prose,
    opens_body,
    values_of,
)
from rnsr_pipeline.tables.find.rows import LOOSEST_WRAP
from rnsr_pipeline.tables.find.titles import CAPTION, NOTE
from rnsr_pipeline.tables.labels import is_bare_total, is_sales_tax, names_surcharge, names_total
from rnsr_query.values.dates import YEAR

# In type sizes, between baselines.
WIDEST_GAP = 4.2
WIDEST_GAP_BETWEEN_RECORDS = 7.0
MOST_LABEL_LINES = 9

_YEAR = re.compile(rf"(?<![\d,.]){YEAR}(?!\d)")


class Body:
    """Grows downwards from one row, for as long as lines fit its columns of figures."""

    def __init__(self, lines: list[Line], start: int) -> None:
        self.lines, self.start, self.end = lines, start, start
        self.rows: list[Line] = []
        self.columns: list[list[float]] = []
        self.has_notes = False
        self._add(start)
        for index in range(start + 1, len(lines)):
            if self._resumes_at(index):
                self._add(index)
                continue
            if self._wraps_figures(index):
                self.end = index + 1
                continue
            if self._stops_at(index):
                break
            self._part_total(lines[index])
            if self._fits(lines[index]):
                if not self._bridges(lines[self.end : index], lines[index]):
                    break
                self._add(index)

    def _add(self, index: int) -> None:
        line = self.lines[index]
        self.rows.append(line)
        self.end = index + 1
        for value in values_of(line):
            under = self._under(value)
            if not under:
                self.columns.append([value.x0, value.x1])
            elif len(under) == 1:
                under[0][:] = min(under[0][0], value.x0), max(under[0][1], value.x1)
        self.columns.sort()

    def _under(self, phrase: Phrase) -> list[list[float]]:
        x0, x1 = phrase.x0, phrase.x1
        return [column for column in self.columns if column[0] < x1 and x0 < column[1]]

    def _resumes_at(self, index: int) -> bool:
        """Whether a list goes on after some empty rows, with cells just like those before."""
        line, last = self.lines[index], self.rows[-1]
        gap = (line.base - last.base) / line.size
        if index != self.end or not WIDEST_GAP < gap < WIDEST_GAP_OF_EMPTY_ROWS:
            return False
        around = self.lines[index - 2 : index + 1] if self.rows[1:] else self.lines[index - 1 :][:3]
        if is_evenly_spaced(around) and all(map(self._ends_in_line, around[1:])):
            return True
        if len(line.phrases) != len(last.phrases) or line.size != last.size or not self.rows[1:]:
            return False
        labels = (row.phrases[0].text for row in (last, line))
        if any(names_total(label) or names_surcharge(label) or ":" in label for label in labels):
            return False
        return all(
            (a.kind, a.bold) == (b.kind, b.bold) and min(abs(a.x0 - b.x0), abs(a.x1 - b.x1)) < 1
            for a, b in zip(last.phrases, line.phrases, strict=True)
        )

    def _wraps_figures(self, index: int) -> bool:
        """Whether a line is words under a row's figures, just as the next or the last row has."""
        line, row = self.lines[index], self.rows[-1]
        if self.lines[index - 1] is not row or line.base - row.base > LOOSEST_WRAP * line.size:
            return False
        if any(p.kind is not Kind.TEXT or len(self._under(p)) != 1 for p in line.phrases):
            return False
        others = self.lines[index + 2 : index + 3] + [self.lines[index - 2]] * bool(self.rows[1:])
        edges = [round(phrase.x0) for phrase in line.phrases]
        is_repeated = any([round(p.x0) for p in other.phrases] == edges for other in others)
        return is_repeated and len(edges) == len(self.columns) > 1

    def _ends_in_line(self, line: Line) -> bool:
        values = values_of(line)
        return bool(values) and all(len(self._under(value)) == 1 for value in values)

    def _stops_at(self, index: int) -> bool:
        line, first = self.lines[index], self.lines[index].phrases[0]
        if line.base - self.lines[index - 1].base > WIDEST_GAP_BETWEEN_RECORDS * line.size:
            return True
        if index - self.end > MOST_LABEL_LINES and len(self.rows[-1].phrases) < RECORD_CELLS:
            return True
        if any(phrase.kind is Kind.BLOCK for phrase in line.phrases):
            return True
        return not first.leader and len(line.phrases) < 3 and _is_caption_or_note(line)

    def _part_total(self, line: Line) -> None:
        """Under the last column, "Subtotal $ 112.00" is a label and an amount however close."""
        last = line.phrases[-1]
        if last.kind is not Kind.TEXT or abs(last.x1 - self.columns[-1][1]) > 0.5 * last.size:
            return
        for cut in range(max(1, len(last.words) - 2), len(last.words)):
            label, amount = make_phrase(last.words[:cut]), make_phrase(last.words[cut:])
            if amount.kind is Kind.FIGURE and (
                is_bare_total(label.text) or is_sales_tax(label.text)
            ):
                line.phrases[-1:] = [label, amount]
                return

    def _fits(self, line: Line) -> bool:
        values = values_of(line)
        if not values or is_labelled_note(line):
            return False
        is_full = len(values) == len(self.columns) > 1 and line.phrases[0].kind is Kind.TEXT
        if not (values == line.phrases or is_full or opens_body(line) or self._matches(line)):
            return False
        counts = [len(self._under(value)) for value in values]
        matched = counts.count(1)
        if 2 * sum(count > 1 for count in counts) > matched:
            return False
        if len(self.rows[0].phrases) >= RECORD_CELLS and self._is_remark(line):
            return False
        if len(line.phrases) == 1:
            is_mark = line.size < 0.8 * self.rows[-1].size
            return matched == 1 and not is_mark and line.base - self.rows[-1].base < 2.6 * line.size
        # Text that runs across a column of figures, up to a later figure, is prose.
        for phrase in line.phrases:
            if phrase.kind is Kind.TEXT and len(self._under(phrase)) > 1:
                return matched == len(values) and phrase.x1 < values[0].x0
        return matched > 0 or all(value.x0 > self.rows[-1].phrases[0].x1 for value in values)

    def _is_remark(self, line: Line) -> bool:
        """An indented "Discount: 4.00" under a record, or a figure that one wraps onto."""
        if line.x0 < self.rows[0].x0 + line.size or not is_record(self.rows[0]):
            return False
        ends_in_line = (
            abs(line.x1 - self.columns[-1][1]) < line.size
            or line.phrases[-1].x0 < self.columns[-1][0] + line.size < line.x1
        )
        has_colon = any(":" in phrase.text for phrase in line.phrases[:-1])
        return not ends_in_line and (
            has_colon or (all(p.is_value for p in line.phrases[:3]) and len(line.phrases) < 3)
        )

    def _matches(self, line: Line) -> bool:
        """Whether a line repeats the cells of an earlier row, as the next record does."""
        if len(line.phrases) < RECORD_CELLS or not line.phrases[-1].is_value:
            return False
        for row in (self.rows[-1], self.rows[0]):
            alike = sum(
                any(a.kind is b.kind and a.overlap(b.x0, b.x1) > 0 for b in row.phrases)
                for a in line.phrases
            )
            ends_alike = line.phrases[-1].overlap(*self.columns[-1]) > 0
            if ends_alike and alike >= max(RECORD_CELLS, 0.7 * len(line.phrases)):
                return True
        return False

    def _bridges(self, between: list[Line], row: Line) -> bool:
        """Whether the lines between two rows are labels and wrapped cells, not a new beginning."""
        run = [self.rows[-1], *between, row]
        widest = max(b.base - a.base for a, b in pairwise(run)) / row.size
        between = [line for line in between if line.phrases[0].kind is not Kind.RULE]
        above = self.lines[max(0, self.start - 6) : self.start]
        if any(n.phrases[1:] and any(n.text == other.text for other in above) for n in between):
            return False  # the header again
        records = is_record(self.rows[0]) and len(self.rows[0].phrases) >= RECORD_CELLS
        if records and self._matches(row) and all(map(self._is_note, between)):
            self.has_notes |= bool(between)
            return True
        if (
            widest > WIDEST_GAP
            or len(between) > MOST_LABEL_LINES
            or _is_paragraph([n for n in between if n.x0 < self.columns[0][0]])
        ):
            return False
        if len(values_of(row)) == 1 < len(values_of(self.rows[-1])) and row.phrases[1:]:
            inset = row.phrases[-2].x0 > self.columns[0][0]
            if (records or inset) and (
                widest > 3
                or (between and between[-1].text.endswith(":"))
                or (row.phrases[0].text.endswith(":") and row.phrases[2:])
            ):
                return False  # totals that stand apart are a table of their own
        if not between:
            return widest < 2.6 or any(self._under(value) for value in values_of(row))
        stub_end = max(line.phrases[0].x1 for line in [*self.rows[-20:], row])
        has_texts = any(map(is_record, [*self.rows[-20:], row]))
        intruders = [
            (line, over)
            for line in between
            if (
                over := [
                    p
                    for p in line.phrases
                    if self._under(p)
                    or (p.x0 > stub_end and not has_texts and p.kind is Kind.PERIOD)
                ]
            )
        ]
        if not intruders:
            return widest < 2.6 or any(self._under(value) for value in values_of(row))
        if all(self._is_worded_row(line, over) for line, over in intruders):
            return widest < 2.6 or len(intruders) == 1
        (line, over), *others = intruders
        if others or over != line.phrases[:1] or line.phrases[1:]:
            return False
        if line.x0 < self.columns[0][0] - 4 * row.size:  # a long label
            clear = line.x1 < self.columns[-1][0] + row.size
            return clear and not line.text.endswith(".") and len(between) < 4
        return len(self.columns) > 1  # a subheading over the figures

    def _is_note(self, line: Line) -> bool:
        """Whether a line between two records can belong to the first."""
        is_bold = all(p.bold and p.kind is Kind.TEXT for p in line.phrases)
        stands_out = is_bold and line.phrases[1:] and not self.rows[0].phrases[-1].bold
        if stands_out and self._under(line.phrases[-1]):
            return False  # the header of another table
        if line.x1 < self.columns[-1][0] + line.size:
            return True
        is_header = len(line.phrases) > 2 and not re.search(r"[\d:]", line.text)
        return line.x0 > self.rows[0].x0 + line.size and not is_header

    def _is_worded_row(self, line: Line, over: list[Phrase]) -> bool:
        """A row that has words or dates where others have figures, and is no header."""
        if line.phrases[0] in over or any(len(self._under(p)) > 1 for p in over):
            return False
        if line.phrases[0].text.startswith("(") or is_spaced_prose(line):
            return False
        if all(p.text.isdigit() for p in over) and self._may_count_to_a_year(line, over):
            return True
        dated = sum(bool(_YEAR.search(phrase.text)) for phrase in over)
        bold = all(phrase.bold for phrase in over) and not self.rows[0].phrases[-1].bold
        return not bold and (dated == 0 or (len(over) == 1 and len(self.columns) > 1))

    def _may_count_to_a_year(self, line: Line, over: list[Phrase]) -> bool:
        """Under figures without a thousands separator, 1950 is an amount like the others."""
        figures = [value.text for row in self.rows[-20:] for value in values_of(row)]
        is_alike = len(over) == len(self.columns) == 1 and all(map(str.isdigit, figures))
        return is_alike and bool(names_total(line.phrases[0].text) or not over[0].bold)


def _is_paragraph(lines: list[Line]) -> bool:
    wordy = [line for line in lines if len(line.phrases) == 1 and len(line.phrases[0].words) > 6]
    return len(wordy) > 1 and any(line.text.endswith(".") for line in lines)


def _is_caption_or_note(line: Line) -> bool:
    text = line.phrases[0].text
    return bool(CAPTION.match(text) or NOTE.match(text)) and not line.phrases[-1].is_value
