"""Settle which candidates get the words that several of them claim."""

from collections import Counter

from rnsr_pipeline.layout.phrases import make_phrase, phrases_to_lines
from rnsr_pipeline.model.geometry import Line, Phrase
from rnsr_pipeline.tables.find.amounts import is_money
from rnsr_pipeline.tables.find.features import figure_rows
from rnsr_pipeline.tables.find.found import Block, Candidate, Found, PageLayout
from rnsr_pipeline.tables.find.score import score, weigh
from rnsr_pipeline.tables.find.weights import CLOSE


class Choice:
    """The tables that hold the words of some pages, until better ones take their place.

    A table is worth its score for each word under its header, so one that explains a whole list
    outweighs the scraps that explain parts of it.
    """

    def __init__(self) -> None:
        self._holders: dict[PageLayout, dict[int, Found]] = {}
        self._tables: dict[Found, Candidate] = {}

    def holders(self, page: PageLayout) -> dict[int, Found]:
        """The table that each word is in, by the word's id."""
        if page not in self._holders:
            tables = [block for block in page.blocks if isinstance(block, Found)]
            self._holders[page] = {word: found for found in tables for word in _words(found)}
            for found in tables:
                self._tables.setdefault(found, Candidate([(page, found)]))
        return self._holders[page]

    def table_of(self, found: Found) -> Candidate:
        return self._tables[found]

    def join(self, candidate: Candidate) -> None:
        """Make one table of parts that already hold their words."""
        previous = None
        for _, found in candidate.parts:
            found.continues, previous = previous, found
            self._tables[found] = candidate

    def offer(self, candidate: Candidate) -> None:
        if (worth := _worth(candidate)) <= 0:
            return
        held = [
            self.holders(page).get(word) for page, part in candidate.parts for word in _words(part)
        ]
        rivals = list(dict.fromkeys(self._tables[found] for found in dict.fromkeys(held) if found))
        rivals_worth = sum(map(_worth, rivals))
        if worth <= rivals_worth:
            if worth > CLOSE * rivals_worth:
                _doubt(rivals, [candidate])
            return
        if rivals_worth > CLOSE * worth:
            _doubt([candidate], rivals)
        losers = {found for rival in rivals for _, found in rival.parts}
        winners = dict(candidate.parts)
        for page in {page for table in (*rivals, candidate) for page, _ in table.parts}:
            page.blocks = _replaced(page.blocks, losers, winners.get(page))
            self._holders.pop(page, None)
        self.join(candidate)


def drop_letterheads(pages: list[PageLayout]) -> None:
    """What stands above a table's next part, just as it stood on the page before, is text."""
    earlier: set[tuple[str, ...]] = set()
    for page in pages:
        tables = {b: tuple(c.text for c in b.cells) for b in page.blocks if isinstance(b, Found)}
        top = min((found.phrases[0].base for found in tables if found.continues), default=None)
        for found, texts in tables.items():
            if top is not None and found.phrases[0].base < top and texts in earlier:
                found.features = found.features | {"repeated_letterhead": 1.0}
                if score(found.features) <= 0:
                    page.blocks = _replaced(page.blocks, {found}, None)
        earlier = set(tables.values())


def _words(found: Found) -> list[int]:
    return [id(word) for phrase in found.phrases for word in phrase.words]


def _worth(candidate: Candidate) -> float:
    parts = [part for _, part in candidate.parts]
    cells = [cell for part in parts for cell in part.cells if cell.row >= part.header_rows]
    return weigh(candidate) * sum([cell.text.count(" ") + 1 for cell in cells])


def _last_column(tables: list[Candidate]) -> list[int]:
    """The amounts that a sum would take: those of each part's last column of money."""
    amounts = []
    for part in (part for table in tables for _, part in table.parts):
        last = max((cell.col for cell in part.cells if is_money(cell.plain)), default=None)
        rows = [row.figures for row in figure_rows([part]) if not row.is_total]
        amounts += [row[last] for row in rows if last in row]
    return amounts


def _doubt(winners: list[Candidate], losers: list[Candidate]) -> None:
    """Tell the user of a close second that has other figures, unless a total settles it."""
    rows = figure_rows([part for table in winners for _, part in table.parts])
    ours, theirs = Counter(n for row in rows for n in row.figures.values()), _last_column(losers)
    if Counter(theirs) <= ours:
        return
    shape = f"{len(losers)} tables" if losers[1:] else "a table"
    doubt = (
        f"is in a part of the page that could also be read as {shape} of {len(theirs):,}"
        f" amount{'s' * (len(theirs) > 1)}, adding up to {sum(theirs) / 100:,.2f}"
    )
    for winner in winners:
        if not winner.features["adds_up"] and not winner.parts[0][1].doubts:
            winner.parts[0][1].doubts = [doubt]


def _replaced(blocks: list[Block], losers: set[Found], winner: Found | None) -> list[Block]:
    """The winner stands where its first word stood. What the losers leave is text again."""
    taken = set(_words(winner)) if winner else set()
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Found) and block not in losers:
            kept.append(block)
            continue
        for line in phrases_to_lines(block.phrases) if isinstance(block, Found) else [block]:
            rest = [left for phrase in line.phrases if (left := _without(phrase, taken))]
            if rest:
                kept.append(Line(rest, line.base, line.size))
            if winner and rest != line.phrases:
                kept.append(winner)
                winner = None
    return kept


def _without(phrase: Phrase, taken: set[int]) -> Phrase | None:
    words = [word for word in phrase.words if id(word) not in taken]
    if len(words) == len(phrase.words):
        return phrase
    return make_phrase(words) if words else None
