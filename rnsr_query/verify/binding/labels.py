"""Is a figure of the invoice, row, column or clause that its claim names?"""

from itertools import product

from rnsr_query.values.currencies import is_currency
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.tokens import Identifier
from rnsr_query.verify.claims.wording import (
    Words,
    says,
    telling_words,
    words_in,
)
from rnsr_query.verify.evidence.piece import ADDING, ALL_OF_IT, Evidence, Facet, Label

OPENING_WORDS = 2  # "Las Vegas" names "Las Vegas Strip Resorts"; one word may be chance
_TOTAL = words_in("total")
_IMPLIED = {"with tax": words_in("total gross"), "without tax": words_in("subtotal net")}


def identifier(claim: Mention, piece: Evidence) -> str | None:
    """The nearest identifiers of the claim's shape must include the claim's."""
    for shape in {named.shape for named in claim.identifiers}:
        stated = {named.key: named.text for named in claim.identifiers if named.shape == shape}
        own: dict[str, str] = {}
        for part in (piece, *piece.parts):
            levels = (
                {i.key: i.text for i in level if i.shape == shape} for level in part.identifiers
            )
            own |= next(filter(None, levels), {})
            if own and part is piece:
                break
        is_partly = says(f"{claim.said} {claim.question}", "partly")
        names_one = len(claim.sentence.identifiers or stated) == 1
        is_of_more = piece.operation in ADDING and names_one and len(own) > 1
        if own and not is_partly and (is_of_more or not own.keys() & stated.keys()):
            theirs, ours = ", ".join(list(own.values())[:5]), ", ".join(stated.values())
            return f"that is for {theirs}, and not {ours}{' alone' * is_of_more}: {piece.shown}"
    return None


def coded_row(claim: Mention, piece: Evidence) -> str | None:
    """The claim's code, such as CET1 or an invoice's number, is another row's or document's."""
    stated = _own_identifiers(claim)
    own = {named.key for part in (piece, *piece.parts) for ids in part.identifiers for named in ids}
    for facet in piece.facets if stated else ():
        is_own_named = any(named.is_in(facet.own.text) for named in claim.identifiers)
        if facet.name in ("clause", "column") or facet.is_total or is_own_named:
            continue
        for rival, named in product(facet.rivals, stated):
            is_alike = rival.text == named.text or (
                facet.own.words & rival.words and named.is_in(rival.text)
            )
            if is_alike and named.key not in own and not rival.figure == piece.printed != "":
                return f'that is {piece.shown}, and not "{rival.text}"'
    return None


def _own_identifiers(claim: Mention) -> list[Identifier]:
    """Not those that it only takes over from the figure before it."""
    if says(f"{claim.said} {claim.question}", "partly"):
        return []
    is_alone = len(claim.sentence.figures) == 1
    return [named for named in claim.identifiers if is_alone or named.text in claim.said]


def total_as_item(claim: Mention, piece: Evidence) -> str | None:
    """A printed total of several rows is not the amount of the one that the claim names."""
    rows = {named.key: named.text for named in piece.totalled}
    named = rows.keys() & {each.key for each in (*claim.identifiers, *claim.sentence.identifiers)}
    if len(named) != 1 or not any(each.key in named for each in _own_identifiers(claim)):
        return None
    wording = f"{claim.sentence.text} {claim.question}"
    is_of_document = says(wording, "total", "comes_to") and words_in(wording) & piece.words
    if is_of_document or says(wording, "partly"):
        return None
    return f"that is the total of {len(rows)} rows, and not {rows[min(named)]} alone: {piece.shown}"


def label(claim: Mention, piece: Evidence) -> str | None:
    """The claim names another row, column or clause, and says nothing that is only its own's."""
    implied = [_IMPLIED.get(value, ()) for value in claim.qualifiers.get("tax", ())]
    said = claim.words.union(claim.all_words, *implied)
    is_money = bool(claim.figure and is_currency(claim.figure.kind))
    for facet in piece.facets:
        rivals = (rival for rival in facet.rivals if rival.is_money or not is_money)
        named = [rival for rival in rivals if _names(claim, rival, facet, piece)]
        named.sort(key=lambda rival: _how_well(claim.words, rival.words), reverse=True)
        parties = {rival.short_name for rival in facet.rivals if rival.short_name & said}
        lists_parts = len(parties) > 1 or any(not named[0].words & r.words for r in named)
        if facet.is_total and (lists_parts or says(claim.said, "partly")):
            continue
        own = facet.own.words - facet.shared - (piece.words if facet.name == "clause" else set())
        own_fit = _how_well(said, facet.own.words - (_TOTAL - said))
        for rival in named:
            is_better = facet.name == "clause" or _how_well(claim.words, rival.words) > own_fit
            if is_better and not said & (own - rival.words - rival.aside):
                instead = f", which has {rival.figure}" * (rival.figure not in rival.text)
                return f'that is {piece.shown}, and not "{rival.text}"{instead}'
    return None


def _how_well(words: Words, label: Words) -> tuple[int, float]:
    return len(words & label), len(words & label) / (len(label) or 1)


def _names(claim: Mention, rival: Label, facet: Facet, piece: Evidence) -> bool:
    """Words of the title or the document's name are said of every rival, and name none."""
    words, own = claim.words, facet.own.words
    if not rival.words or rival.words == own or rival.figure == piece.printed != "":
        return False
    others = piece.words.union(*(f.own.words for f in piece.facets if f is not facet))
    if rival.words == _TOTAL:  # anything may be said to total something
        is_own_named = own & words_in(claim.sentence.rest) or _TOTAL & words_in(piece.label)
        return bool(words & _TOTAL) and words <= _TOTAL | others and not is_own_named
    wanted = rival.words - _TOTAL if rival.words - _TOTAL - own else rival.words
    telling = wanted - own
    if facet.name == "clause":
        if not own:
            return False
        if rival.share == ALL_OF_IT and len(own & words_in(claim.sentence.rest) - others) > 1:
            return False  # the claim has more in common with its own sentence
        said = words - others - _TOTAL
        if said and said <= rival.aside - own:  # all that the claim says is said of the rival
            return True
        if rival.share == ALL_OF_IT and len(wanted) < 2 and rival.aside != wanted:
            return False
    if not telling:  # as "assets" is to "current assets"
        return wanted <= words and facet.name != "clause"
    if facet.name != "clause" and _singles_out(words, rival, facet, piece):
        return True
    if facet.is_total or facet.name in ("column", "clause"):
        telling -= others - (claim.head if facet.name == "column" else set())
    return bool(telling & words) and len(wanted & words) >= rival.share * len(wanted)


def _singles_out(words: Words, rival: Label, facet: Facet, piece: Evidence) -> bool:
    """A long label is named by what sets it apart: how it opens, or how it differs from a twin."""
    own = facet.own.words
    words -= _TOTAL.union(*(f.own.words for f in piece.facets if f is not facet))
    if facet.name != "result":  # whose conditions name each of its rows
        words -= piece.words
    difference = rival.words - own
    is_twin = len(rival.words & own) > len(difference) or facet.name == "section"
    opening = set(telling_words(rival.text)[:OPENING_WORDS]) - own
    is_opening = len(opening) == OPENING_WORDS and opening <= words
    return bool(words & rival.short_name - own) or is_opening or (is_twin and difference <= words)
