"""The figures and dates of running text as evidence. Each is read in its whole sentence."""

import re
from collections.abc import Iterator

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.periods_in_text import DAY, WHOLE_YEAR
from rnsr_query.verify.claims.mentions import Mention, mentions_in
from rnsr_query.verify.claims.tokens import Sentence, sentences_in
from rnsr_query.verify.claims.wording import qualifiers_in, says, words_in
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import (
    ALL_OF_IT,
    ANY_OF_IT,
    COUNT,
    HALF_OF_IT,
    PERCENT,
    Evidence,
    Facet,
    Label,
    Origin,
    label_of,
    sign_of,
)
from rnsr_query.verify.result import Citation

NEARBY = 1_200  # characters on each side of a quote, in which its figures may have rivals
MOST_QUOTED_RIVALS = 20  # long quotes have most words, so their figures tell nothing apart
MOST_RIVALS = 6  # among more, some other sentence would have a claim's words by chance


def evidence_in(documents: Documents, tables: Tables, quote: Citation) -> list[Evidence]:
    """A figure that is in a table is read as its cell, and any other as prose."""
    pieces = list(tables.within(quote))
    in_cells = [(p.place.char_start, p.place.char_end) for p in pieces if p.place]
    offset, text = _around(documents, quote)
    document, mentions = documents[quote.doc_id], mentions_in(text, every_reading=True)

    def span(mention: Mention) -> tuple[int, int]:
        start = offset + mention.sentence.start + mention.start
        return start, start + (mention.figure.end - mention.start if mention.figure else 1)

    quoted = [m for m in mentions if span(m)[0] < quote.char_end and span(m)[1] > quote.char_start]
    sentences = {mention.sentence.start for mention in quoted}
    for mention in quoted:
        start, end = span(mention)
        if not any(start < cell_end and end > cell_start for cell_start, cell_end in in_cells):
            piece = _evidence(mention, mentions, sentences)
            end = end if mention.figure else start + len(mention.text)
            piece.place = documents.cite(quote.doc_id, quote.page, start, end)
            piece.identifiers += document.identifiers(quote.page)
            piece.words = words_in(document.name)
            pieces.append(piece)
    return pieces


def quoted_evidence(documents: Documents, tables: Tables, quotes: list[Citation]) -> list[Evidence]:
    """A figure in the prose of one quote may be taken for one in another."""
    found = [
        (n, p) for n, quote in enumerate(quotes) for p in evidence_in(documents, tables, quote)
    ]
    prose = [(n, p) for n, p in found if p.facets[0].name == "clause"]
    for number, piece in prose if len(prose) <= MOST_QUOTED_RIVALS else ():
        piece.facets[0].rivals.extend(
            Label(other.label, other.facets[0].own.words, ANY_OF_IT, other.printed)
            for n, other in prose
            if n != number and (other.kind, bool(other.days)) == (piece.kind, bool(piece.days))
        )
    pieces = [piece for _, piece in found]
    _add_other_documents(documents, pieces)
    return pieces


def _add_other_documents(documents: Documents, pieces: list[Evidence]) -> None:
    """A figure of one quoted invoice may be given to the issuer or the number of another."""
    query = """
        SELECT coalesce(issuer, ''), coalesce(number, '') FROM trade_documents
        WHERE doc_id = ? AND ? BETWEEN page_start AND page_end"""
    places = {(piece.place.doc_id, piece.place.page) for piece in pieces if piece.place}
    trades = {at: row for at in sorted(places) for row in documents.db.execute(query, at)}
    for piece in pieces if len(set(trades.values())) > 1 else ():
        if not piece.place or (at := (piece.place.doc_id, piece.place.page)) not in trades:
            continue
        page = documents.pages.text(*at)
        for column, name in enumerate(("issuer", "number")):
            own = trades[at][column]
            others = dict.fromkeys(trade[column] for trade in trades.values())
            rivals = [label_of(t, heading=name) for t in others if t != own and t not in page]
            if own and rivals:
                piece.facets.append(Facet(name, label_of(own), rivals))


def evidence_of_text(text: str, origin: Origin) -> Iterator[Evidence]:
    """For text that has no place of its own, such as a heading or a cell of a result."""
    mentions = mentions_in(text, every_reading=True)
    for mention in mentions:
        piece = _evidence(mention, mentions, {mention.sentence.start})
        piece.origin = origin
        yield piece


def sentences_of(documents: Documents, quote: Citation) -> list[Sentence]:
    """The whole sentences that a quote is part of."""
    offset, text = _around(documents, quote)
    return [
        sentence
        for sentence in sentences_in(text)
        if quote.char_start - len(sentence.text) < offset + sentence.start < quote.char_end
    ]


def _around(documents: Documents, quote: Citation) -> tuple[int, str]:
    page = documents.pages.text(quote.doc_id, quote.page)
    start = max(0, quote.char_start - NEARBY)
    return start, page[start : quote.char_end + NEARBY]


def _evidence(mention: Mention, others: list[Mention], quoted: set[int]) -> Evidence:
    sentence, figure = mention.sentence, mention.figure
    piece = Evidence(f'{mention.text} (in "{_excerpt(mention)}")', printed=mention.text)
    piece.days = list(mention.days)
    for day in mention.days:  # as in "December 31, 2018 and 2017"
        years = [p for p in sentence.periods if p.grain == WHOLE_YEAR and p.start > day.start]
        listed = [p for p in years if not words_in(sentence.rest[day.end : p.start])]
        piece.days += [day.in_year(period.year) for period in listed]
    if figure:
        # In prose, brackets are seldom a sign.
        is_minus = figure.sign < 0 and not figure.text.startswith("(")
        piece.value, piece.kind = figure.printed * (-1 if is_minus else 1), figure.kind
        piece.kind = COUNT if mention.is_count else piece.kind
        piece.scale = figure.scale * figure.factor * (PERCENT if figure.kind == "%" else 1)
        is_named = any(says(word, "gain", "loss") for word in _last_words(mention))
        piece.polarity = -1 if figure.sign < 0 and is_minus else mention.polarity * is_named
        piece.needs_sign = is_minus and not says(mention.said, "outgoing")
        piece.value *= -1 if figure.sign < 0 and not is_minus else 1
    rivals = [m for m in others if m.text != mention.text and _is_alike(m, mention)]
    beside = [m for m in rivals if m.sentence.start in quoted]
    labels = [_label(m, m.sentence.start in quoted, len(rivals) <= MOST_RIVALS) for m in rivals]
    is_alone = not any(m.sentence is sentence for m in rivals)
    own = (words_in(sentence.rest) if is_alone else mention.all_words) | mention.words
    # What stands before a comma at the start of a sentence is said of all its figures.
    opening = sentence.rest[
        : min([mention.start, *(f.start for f in sentence.figures)])
    ].rpartition(",")[0]
    shared = words_in("" if is_alone else opening)
    piece.facets = [Facet("clause", Label(_excerpt(mention), own), labels, shared=shared)]
    piece.periods = [p for p in mention.periods if p.grain != DAY or not is_alone]
    piece.rival_periods = [(period, m.text) for m in beside for period in m.periods]
    piece.wider_periods = sentence.periods
    piece.identifiers, piece.qualifiers = [mention.identifiers], mention.qualifiers
    piece.change = (not mention.compares and mention.direction) or _since_earlier(mention, beside)
    piece.is_former = mention.is_former and bool(beside)
    piece.is_level = piece.is_former or bool(mention.direction and mention.lead == "to")
    has_former = any(m.is_former and m.sentence is sentence for m in beside)
    piece.is_latest = not piece.is_former and (has_former or (piece.is_level and bool(beside)))
    piece.bound = mention.bound * mention.is_limit
    if piece.kind == "days" and "days" not in qualifiers_in(sentence.text):
        piece.qualifiers = piece.qualifiers | {"days": {"calendar days"}}
    return piece


def _label(rival: Mention, is_quoted: bool, is_one_of_few: bool) -> Label:
    """A claim must say more to name a figure that is only near the quote."""
    aside = rival.all_words | rival.words if is_quoted or is_one_of_few else frozenset()
    share = HALF_OF_IT if is_quoted else ALL_OF_IT
    return Label(_excerpt(rival), rival.head, share, rival.text, aside=aside)


def _since_earlier(mention: Mention, rivals: list[Mention]) -> int:
    """Its direction from the one other figure of its sentence, if that is of an earlier period."""
    others = [m for m in rivals if m.sentence is mention.sentence and m.periods]
    if len(others) != 1 or not (mention.periods and mention.figure and others[0].figure):
        return 0
    is_later = mention.periods[0].last > others[0].periods[0].last
    is_same_thing = others[0].words <= mention.words
    return sign_of(mention.figure.size - others[0].figure.size) * (is_later and is_same_thing)


def _is_alike(one: Mention, other: Mention) -> bool:
    if not (one.figure and other.figure):
        return not (one.figure or other.figure)
    kinds = {one.figure.kind, other.figure.kind}
    return len(kinds) == 1 or kinds == {"days", "months"} or all(map(is_currency, kinds))


def _last_words(mention: Mention) -> list[str]:
    """Those that stand right beside it, as in "a net loss of" and "in losses"."""
    text, end = mention.sentence.rest, mention.start + len(mention.text)
    return [*re.findall(r"\w+", text[: mention.start])[-3:], *re.findall(r"\w+", text[end:])[:1]]


def _excerpt(mention: Mention) -> str:
    said = " ".join(mention.said.split()).strip(" ,;.")
    at = max(0, said.find(mention.text))
    return said[max(0, at - 60) : at + len(mention.text) + 40]
