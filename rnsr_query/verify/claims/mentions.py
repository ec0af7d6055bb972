"""Each figure and date of a text, with the period, identifier and words that its sentence gives it.

An answer and a quote are read in the same way, so that the two can be compared.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from rnsr_query.values.figures_in_text import Stated
from rnsr_query.values.periods_in_text import DAY, RANGE, UP_TO, Period
from rnsr_query.verify.claims.tokens import Identifier, Sentence, sentences_in
from rnsr_query.verify.claims.wording import (
    Qualifiers,
    Words,
    directions_in,
    end_of_qualifier,
    phrase,
    polarity_of,
    qualifiers_in,
    says,
    telling_words,
    words_in,
)

HEAD_WORDS = 2  # the words just before a figure name it, as in "a late fee of"
_FIRST_DAY, _LAST_DAY = (1, 1, 1), (9999, 12, 31)
_NEW_CLAUSE = re.compile(  # or a verb, as in "and opened" and ", leaving"
    rf"[;:—]|{phrase('subordinating', 'auxiliary', 'baseline', 'rise', 'fall', 'former')}"
    r"|(?:,|\band) (?:it |they )?[a-z]+ed\b|, [a-z]+ing (?!and\b)|, (?:an?|the|its)\b"
)
_NUMBERING = re.compile(r"\s*\d{1,2}(?:\.\d{1,2})+ (?=[A-Z][a-z]* [a-zA-Z])")  # of a clause
_HEDGE = rf"(?:(?:{phrase('about')}|the|an?|your|its|just|well|only) )*\W?$"


@dataclass
class Mention:
    text: str
    sentence: Sentence
    start: int  # in its sentence
    figure: Stated | None = None
    days: list[Period] = field(default_factory=list)  # the readings of a date
    periods: list[Period] = field(default_factory=list)
    identifiers: list[Identifier] = field(default_factory=list)
    said: str = ""  # the part of the sentence that is about it
    words: Words = frozenset()  # those that say what it is
    all_words: Words = frozenset()  # with those of any aside that follows
    head: Words = frozenset()  # the nearest of those
    qualifiers: Qualifiers = field(default_factory=dict)
    polarity: int = 0  # 1 for a gain, -1 for a loss
    direction: int = 0  # 1 for a rise, -1 for a fall
    compares: bool = False  # its direction is a word such as "higher"
    is_former: bool = False  # it is what something changed from, or is compared with
    bound: int = 0  # 1 if the truth is said to be over it, -1 if under
    is_limit: bool = False  # that bound is a term, as in "at least" and "within"
    lead: str = ""  # "by" before the size of a change, and "to" before its outcome
    is_count: bool = False  # a bare number of things, as in "70 units"
    is_denied: bool = False
    is_hedged: bool = False
    is_period_implied: bool = False  # by the question, or by another clause
    is_of_whole_years: bool = False  # neither its answer nor the question names a shorter period
    question: str = ""  # if that gave it its identifiers


def mentions_in(
    text: str, names: Collection[str] = (), every_reading: bool = False
) -> list[Mention]:
    return [m for s in sentences_in(text, names, every_reading) for m in mentions_of(s)]


def mentions_of(sentence: Sentence) -> list[Mention]:
    numbering = _NUMBERING.match(sentence.text)
    places = sorted({(f.start, f.end) for f in sentence.figures})[bool(numbering) :]
    groups = list(period_groups(sentence))
    cuts = [0, *(_cut(sentence, groups, a[1], b[0]) for a, b in pairwise(places))]
    mentions: list[Mention] = []
    for place, scope in zip(places, pairwise([*cuts, len(sentence.text)]), strict=False):
        for figure in (f for f in sentence.figures if (f.start, f.end) == place):
            mention = _in_scope(sentence, figure, groups, *scope)
            if earlier := [m for m in mentions if m.start < mention.start]:
                _inherit(mention, earlier[-1])
            mentions.append(mention)
    _pair_in_order(mentions, groups)
    mentions += [Mention(f.text, sentence, f.start, f) for f in sentence.figures[:1] if numbering]
    return mentions + list(_dates(sentence))


def period_groups(sentence: Sentence) -> Iterator[list[Period]]:
    """Periods that only a word such as "and" parts. A range or a limit is added to its group."""
    link = rf",? ?(?:(?P<range>[-–]|{phrase('range_link')})|{phrase('list_link')})? ?"
    groups: list[list[Period]] = []
    ranges = set()
    for period in sentence.periods:
        between = sentence.text[groups[-1][-1].end : period.start] if groups else "."
        if linked := re.fullmatch(link, between):
            groups[-1].append(period)
            ranges |= {len(groups)} if linked["range"] else set()
        else:
            groups.append([period])
    for number, group in enumerate(groups, 1):
        year = max(period.year for period in group)
        group = [period if period.year else period.in_year(year) for period in group]
        first, last = min(p.first for p in group), max(p.last for p in group)
        before = sentence.text[: group[0].start]
        whole = group[0]._replace(text=sentence.text[group[0].start : group[-1].end], grain=RANGE)
        if number in ranges or (len(group) > 1 and _ends_with(before, "range_start")):
            group.append(whole._replace(first=first, last=last))
        elif year and _ends_with(before, "before"):
            group.append(whole._replace(first=_FIRST_DAY, last=last))
        elif year and _ends_with(before, "up_to"):
            group.append(whole._replace(first=_FIRST_DAY, last=last, grain=UP_TO))
        elif year and _ends_with(before, "after"):
            group.append(whole._replace(first=first, last=_LAST_DAY))
        yield group


def _ends_with(text: str, *meanings: str) -> bool:
    return bool(re.search(rf"{phrase(*meanings)} (?:in |the end of )?{_HEDGE}", text[-60:]))


def _cut(sentence: Sentence, groups: list[list[Period]], start: int, end: int) -> int:
    """Where the words about one figure end, and those about the next begin."""
    start = min(end, end_of_qualifier(sentence.text, start))
    for pattern in _breaks(sentence, start, end):
        for match in re.compile(pattern).finditer(sentence.rest, start, end):
            is_in_group = any(g[0].start < match.start() < max(p.end for p in g) for g in groups)
            aside = re.match(r"\([^()]*\)", sentence.text[match.start() : end])
            leads_to_period = match[0].isalpha() and any(
                0 <= g[0].start - match.end() <= 1 and not says(match[0], "list_link")
                for g in groups
            )
            if not (is_in_group or aside or leads_to_period):
                return match.end() if match[0] == ")" else match.start()
    if sentence.text[end] == "(":
        return end
    counted = re.compile(r" [a-z]+(?= \w)").match(sentence.rest, start, end)
    return counted.end() if counted else start


def _breaks(sentence: Sentence, start: int, end: int) -> Iterator[str]:
    """The surest first. In "5 for rent and 6 for rates", the "for" belongs to the 5."""
    between, conjunction = sentence.text[start:end], phrase("conjunction")
    yield r";|\|"
    if _ends_with(between, "conjunction"):
        yield rf"{conjunction}(?= {_HEDGE})"
    yield r",|\(|\)| [-–—] |—"
    opens_aside = sentence.text[end] == "("
    if opens_aside or re.match(rf" {phrase('attaching')}", between):
        yield conjunction
    if not opens_aside or says(between, "baseline"):
        yield phrase("clause_break")
    yield r":|="


def _in_scope(
    sentence: Sentence, figure: Stated, groups: list[list[Period]], start: int, end: int
) -> Mention:
    text, rest = sentence.text, sentence.rest
    aside = re.compile(rf"[,;—]|{phrase('clause_break')}").search(rest, figure.end, end)
    near_end = aside.start() if aside and not says(aside[0], "baseline") else end
    if aside and (says(aside[0], "attaching") or re.match(r"with [A-Z]", text[aside.start() :])):
        near_end = min(end, (rest + ",").index(",", figure.end))
    before, after = rest[start : figure.start], rest[figure.end : near_end]
    leading = text[: figure.start]
    mention = Mention(figure.text, sentence, figure.start, figure, said=text[start:end])
    mention.words = words_in(f"{before} {after}")
    mention.all_words = words_in(rest[start:end])
    mention.head = frozenset(telling_words(before)[-HEAD_WORDS:] or telling_words(after)[:1])
    mention.qualifiers = qualifiers_in(text[start:end])
    mention.polarity = polarity_of(before, after)
    mention.periods = _own_periods(sentence, groups, start, near_end, end)
    named = [i for i in sentence.identifiers if start <= i.start < end]
    mention.identifiers = [i for i in named if i.start < near_end] or named
    mention.is_hedged = says(text[start:end], "about") or bool({*leading[-3:]} & {*"~≈"})
    is_refuted = re.match(rf" ?{phrase('auxiliary')} ?{phrase('denial')}", text[figure.end :])
    mention.is_denied = _ends_with(leading, "denial") or bool(is_refuted)
    if bound := _ends_with(leading, "over") - _ends_with(leading, "under"):
        mention.bound = -bound if says(leading[-30:], "negation") else bound
    if limit := _ends_with(leading, "floor") - _ends_with(leading, "ceiling"):
        mention.bound, mention.is_limit = limit, True
    plural = re.match(r" ([a-z]+[^su]s)\b", text[figure.end :])
    mention.is_count = bool(plural and telling_words(plural[1]) and not figure.kind)
    mention.lead = "by" if _ends_with(leading, "by") else "to" * _ends_with(leading, "range_link")
    own = [d for d in directions_in(text) if start <= d[0] < near_end]
    if own and not (mention.bound and own[-1][2]):
        _, mention.direction, mention.compares = min(own, key=lambda d: abs(d[0] - figure.start))
    uncompared = re.split(rf"{phrase('baseline')}|\bon\b", text[figure.end : near_end])[0]
    changes = bool(directions_in(text)) or says(text, "change")
    mention.is_former = (changes and not mention.bound and _ends_with(leading, "baseline")) or says(
        f"{leading[start:][-40:]} {uncompared}", "former"
    )
    return mention


def _own_periods(
    sentence: Sentence, groups: list[list[Period]], start: int, near_end: int, end: int
) -> list[Period]:
    """A period that the figure is only compared with, as in "up on 2023", is not its own."""
    own = [
        group
        for group in groups
        if start <= group[0].start < end
        and (len(group) > 1 or not _ends_with(sentence.text[: group[0].start], "baseline"))
    ]
    near = [group for group in own if group[0].start < near_end]
    just_after = [g for g in own if not telling_words(sentence.rest[near_end : g[0].start])]
    in_clause = [g for g in own if not _NEW_CLAUSE.search(sentence.rest, near_end, g[0].start)]
    return [period for group in near or just_after or in_clause for period in group]


def _inherit(mention: Mention, earlier: Mention) -> None:
    """A clause leaves out what the one before it has said."""
    opening = mention.said.lstrip(" ,(")
    is_compared = mention.is_former or bool(re.match(phrase("baseline"), opening))
    names_nothing = not mention.words - words_in(" ".join(_direction_words(mention.said)))
    if (
        is_compared
        and mention.is_former
        and len(telling_words(mention.said.partition(mention.text)[0])) < 2
    ):
        mention.words |= earlier.words
    if names_nothing and (is_compared or mention.periods or earlier.is_former):
        mention.words |= earlier.words
        mention.head = earlier.head
    if names_nothing:
        mention.all_words |= earlier.all_words
    if names_nothing and not mention.direction and re.match(r"(?:to|from|by|or)\b", opening):
        mention.direction, mention.compares = earlier.direction, earlier.compares
    leading = [p for p in earlier.periods if p.start < earlier.start]
    if earlier.is_former and leading and not earlier.sentence.text[leading[0].end :][:1].isalpha():
        mention.periods = mention.periods or leading
    if not (mention.periods or is_compared or names_nothing):
        mention.periods = leading
    if not mention.identifiers and not is_compared:
        mention.identifiers = [i for i in earlier.identifiers if i.start < earlier.start]


def _direction_words(text: str) -> list[str]:
    return re.findall(phrase("rise", "fall", "higher", "lower", "former", "change"), text)


def _pair_in_order(mentions: list[Mention], groups: list[list[Period]]) -> None:
    """Pairs off "5 and 6 in 2023 and 2024". In "in 2024 it fell from 6", 6 is not 2024's."""
    for mention in mentions:
        is_changed_from = _ends_with(mention.sentence.text[: mention.start], "baseline")
        if mention.is_former and is_changed_from:
            mention.periods = [p for p in mention.periods if p.start > mention.start]
    if not mentions:
        return
    sentence = mentions[0].sentence
    listed = groups[0] if len(groups) == 1 and groups[0][-1].grain < RANGE else []
    if len(listed) == len(mentions) > 1 and len({p.start for p in listed}) > 1:
        for mention, period in zip(mentions, listed, strict=True):
            mention.periods, mention.words = [period], mentions[0].words | mention.words
        _share_words(mentions)
    elif says(sentence.text, "respectively"):
        in_order = len(sentence.identifiers) == len(mentions)
        for at, mention in enumerate(mentions):
            mention.periods, mention.said = sentence.periods, sentence.text
            mention.identifiers = [sentence.identifiers[at]] if in_order else sentence.identifiers
        for run in runs_of(mentions):
            _share_words(run)
            _pair_run(run, groups)


def runs_of(mentions: list[Mention]) -> list[list[Mention]]:
    """Figures that are listed with nothing between them, as in "5, 6 and 7"."""
    runs: list[list[Mention]] = []
    end = 0
    for mention in mentions:
        between = mention.sentence.text[end : mention.start]
        if runs and re.fullmatch(rf",? ?{phrase('list_link')}? ?", between):
            runs[-1].append(mention)
        else:
            runs.append([mention])
        end = mention.figure.end if mention.figure else end
    return [run for run in runs if run[0].start != run[-1].start]


def _share_words(mentions: list[Mention]) -> None:
    """What is said before the first of a list, or after its last, is said of them all."""
    for run in runs_of(mentions):
        words, all_words = run[0].words | run[-1].words, run[0].all_words | run[-1].all_words
        for mention in run:
            mention.words, mention.all_words, mention.head = words, all_words, run[0].head


def _pair_run(run: list[Mention], groups: list[list[Period]]) -> None:
    starts = sorted({mention.start for mention in run})
    listed = [g for g in groups if len({p.start for p in g}) == len(g) == len(starts)]
    for mention in run if len(listed) == 1 else ():
        mention.periods = [listed[0][starts.index(mention.start)]]


def _dates(sentence: Sentence) -> Iterator[Mention]:
    days = [period for period in sentence.periods if period.grain == DAY]
    starts = sorted({day.start for day in days})
    for earlier, start in pairwise([0, *starts]):
        readings = [day for day in days if day.start == start]
        said = sentence.text[earlier : readings[0].end]
        clause = re.split(r"[,;]", sentence.rest[earlier:start])[-1]
        head = frozenset(telling_words(clause)[-HEAD_WORDS:])
        named = [i for i in sentence.identifiers if earlier <= i.start < start]
        mention = Mention(readings[0].text, sentence, start, days=readings, said=said)
        mention.identifiers, mention.words, mention.head = named[-1:], head, head
        mention.all_words = words_in(clause)
        nearest = " ".join(clause.split()[-HEAD_WORDS:])
        ends = {name for name in ("starting", "ending") if says(nearest, name)}
        mention.qualifiers = {"date": {f"the {name} date" for name in ends}}
        yield mention
