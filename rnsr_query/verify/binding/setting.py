"""What stands around the evidence: it may bear out a period, an identifier or a reference."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from rnsr_query.format.describe import some
from rnsr_query.values.dates import YEAR
from rnsr_query.values.figures_in_text import ORDINAL
from rnsr_query.values.periods_in_text import (
    DAY,
    HALF,
    MONTH,
    QUARTER,
    Period,
    period_of,
    take_periods,
)
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.tokens import Reference, Sentence, sentences_in
from rnsr_query.verify.claims.wording import Words, words_in
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import COUNT, Evidence
from rnsr_query.verify.evidence.prose import evidence_of_text
from rnsr_query.verify.result import Citation

MOST_LABELS = 200  # that are searched for figures such as the 20% of "VAT at 20%"
_NUMBERED_LINE = re.compile(r"(?m)^[\W ]{0,4}(?:[A-Za-z]+ )?(\d{1,3}(?:\.\d+)*)[.):]?\s+\W?[^\W\d]")


class Setting:
    def __init__(
        self, documents: Documents, quotes: list[Citation], pieces: list[Evidence]
    ) -> None:
        """`pieces` are the evidence itself, with the figures that it was computed from."""
        self.documents, self.quotes, self.pieces = documents, quotes, pieces
        read = documents.read.values()
        labels = dict.fromkeys(
            facet.own.text for piece in pieces for facet in piece.facets if facet.name != "clause"
        )
        self._labels = list(labels)[:MOST_LABELS]
        places = dict.fromkeys((quote.doc_id, quote.page) for quote in quotes)
        self._pages = "\n".join(documents.pages.text(*place) for place in places)
        self._page_numbers = {piece.place.page for piece in pieces if piece.place}
        self._page_numbers |= {quote.page for quote in quotes}
        self._identifiers = dict.fromkeys(
            named.text for piece in pieces for level in piece.identifiers for named in level
        )
        own = [*labels, *(d.name for d in read), *self._identifiers, *(q.quote for q in quotes)]
        self.text = " ; ".join(own)
        self.periods = {period for document in read for period in document.periods}
        for piece in pieces:
            self.periods.update(piece.periods, piece.wider_periods, piece.days)

    def add_statement(self, conditions: str, texts: list[str], pages: set[int]) -> None:
        said = "; ".join([conditions, *texts])
        self.text += f" ; {said}"
        self._page_numbers |= pages
        self.periods.update(take_periods(said)[0])
        for period in take_periods(conditions)[0]:
            self.periods.update(_days_at_ends(period))

    def instead(self) -> str:
        """What the evidence does name, to end a refusal."""
        years = sorted({str(period.year) for period in self.periods if period.year})
        pages = [f"page {page}" for page in sorted(self._page_numbers)]
        named = [some(list(each), 4) for each in (self._identifiers, years, pages) if each]
        return f"; it has {'; '.join(named)}" if named else ""

    @property
    def names(self) -> set[str]:
        """Words such as 3M."""
        return {w for d in self.documents.read.values() for w in re.findall(r"\w+", d.name.lower())}

    @property
    def has_years(self) -> bool:
        return any(period.year for period in self.periods) or bool(re.search(YEAR, self._pages))

    def is_name(self, claim: Mention) -> bool:
        """Whether its number is part of a name that the evidence has, as in "Unit 7"."""
        before = re.search(r"(?<=\w )[A-Z][a-z]+ $", claim.sentence.text[: claim.start])
        after = re.match(r" [A-Z][a-z]+", claim.sentence.text[claim.start + len(claim.text) :])
        names = [f"{before[0]}{claim.text}"] if before else []
        names += [f"{claim.text}{after[0]}"] if after else []
        text = f"{self.text} {self._pages}"
        return claim.text.isdigit() and any(re.search(rf"\b{name}\b", text) for name in names)

    def has_most_of(self, name: Words) -> bool:
        return len(name & words_in(f"{self.text} {self._pages}")) * 2 > len(name)

    def evidence(self, counts: set[float]) -> Iterator[Evidence]:
        """`counts` are of its rows and documents, and the constants of its arithmetic."""
        for label in self._labels:
            for piece in evidence_of_text(label, "setting"):
                piece.facets = []
                yield piece
        for day in (period for period in self.periods if period.grain == DAY):
            yield Evidence(day.text, days=[day], origin="setting")
            yield Evidence(day.text, day.last[2], ORDINAL, origin="setting")
        for part in (p for p in self.periods if p.grain in (QUARTER, HALF) and p.year):
            year, month, _ = part.last
            last = period_of((year, month, monthrange(year, month)[1]), f"the end of {part.text}")
            yield Evidence(last.text, days=[last], origin="setting")
        years = {period.year for piece in self.pieces for period in piece.periods if period.year}
        for length in {len(years), max(years) - min(years)} if len(years) > 1 else ():
            yield Evidence(f"{length} years", length, "months", 12, origin="setting")
        for count in counts:
            yield Evidence(f"a count of {count}", count, COUNT, origin="setting")

    def unsupported(self, sentence: Sentence, proved: list[Period]) -> Iterator[str]:
        """`proved` are the periods that every term of a sum was found to be in."""
        for named in sentence.identifiers:
            if not (named.is_in(self.text) or named.is_in(self._pages)):
                yield named.text
        yield from (each.text for each in sentence.references if not self._has_reference(each))
        starts = {
            period.start for period in sentence.periods if period.grain != DAY and period.year
        }
        # "It ends in 2028" must be borne out by a quoted date, if there is one.
        is_the_answer = len(sentence.periods) == 1 and not sentence.figures
        for start in sorted(starts - {period.start for period in proved}):
            period = next(period for period in sentence.periods if period.start == start)
            if not self._has_period(period, is_the_answer):
                yield period.text

    def _has_period(self, period: Period, is_the_answer: bool) -> bool:
        def bears_out(other: Period) -> bool:
            if period.grain == MONTH:
                return period.overlaps(other) and other.grain <= MONTH
            return other.first[0] <= period.year <= other.year

        if is_the_answer and self.pieces and all(piece.days for piece in self.pieces):
            return any(bears_out(p) for each in self.pieces for p in each.days + each.wider_periods)
        if any(map(bears_out, self.periods)) or any(
            period.year in piece.fiscal_years or period.year == piece.value for piece in self.pieces
        ):
            return True
        return any(bears_out(p) for sentence in sentences_in(self._pages) for p in sentence.periods)

    def _has_reference(self, reference: Reference) -> bool:
        number = rf"(?<![\d.,]){re.escape(reference.number)}(?!,?\d)"
        if reference.kind == "page":
            if any(self._is_also_on(quote, reference.number) for quote in self.quotes):
                return True
            if any(reference.text in " ".join(quote.quote.split()) for quote in self.quotes):
                return True
            printed = re.search(rf"(?m)^\W*(?:Page )?{number}\W*$", self._pages)
            return float(reference.number.partition(".")[0]) in self._page_numbers or bool(printed)
        if reference.kind != "clause":
            return bool(re.search(number, f"{self.text} {self._pages}")) or self._is_heading(
                reference
            )
        lead = rf"(?i)(?:^|\n|[a-z§]\.? ?){number}"
        return any(re.search(lead, q.quote) for q in self.quotes) or self._is_heading(reference)

    def _is_also_on(self, quote: Citation, page: str) -> bool:
        query = "SELECT 1 FROM pages WHERE doc_id = ? AND page = ? AND instr(text, ?)"
        return bool(self.documents.db.execute(query, (quote.doc_id, page, quote.quote)).fetchone())

    def _is_heading(self, reference: Reference) -> bool:
        """Whether a quote stands under that number, or under a subdivision of it."""
        for quote in self.quotes:
            text = self.documents.pages.text(quote.doc_id, quote.page)
            before = (
                self.documents.pages.text(quote.doc_id, quote.page - 1) if quote.page > 1 else ""
            )
            lines = _NUMBERED_LINE.findall(f"{before}\n{text[: quote.char_start + 12]}")[-1:]
            opening = text[: quote.char_start].rpartition("\n")[2]
            titles = (
                "SELECT title FROM sections WHERE doc_id = ? AND ? BETWEEN page_start AND page_end"
            )
            found = self.documents.db.execute(titles, (quote.doc_id, quote.page))
            above = " ".join(title for (title,) in found if reference.kind != "clause")
            numbers = [*lines, *re.findall(r"\d+(?:\.\d+)*", f"{opening} {above}")]
            if any(f"{number}.".startswith(f"{reference.number}.") for number in numbers):
                return True
        return False


def _days_at_ends(period: Period) -> Iterator[Period]:
    """ "Before 1 July" is also "to 30 June", and a month runs from its first day to its last."""
    if not period.year:
        return
    year, month, _ = period.last
    first = date(*period.first)
    after = date(year + month // 12, month % 12 + 1, 1) if period.grain != DAY else first
    for day in (first, first - timedelta(1), first + timedelta(1), after - timedelta(1)):
        yield period_of((day.year, day.month, day.day), day.isoformat())
