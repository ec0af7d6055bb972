"""Cut a text into sentences, and find their identifiers, references, periods and figures."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from rnsr_query.values.currencies import CODES, is_currency
from rnsr_query.values.dates import MONTHS, is_year
from rnsr_query.values.figures_in_text import LABEL, Stated, stated_figures
from rnsr_query.values.periods_in_text import Period, take_periods
from rnsr_query.verify.claims.wording import blank, phrase, without_lengths

WIDEST_RANGE = 10  # "8 to 9 million" shares a scale; the ends of "900 to 1.2 million" do not

_SENTENCE_END = re.compile(
    rf"(?P<short>{phrase('abbreviation')}\. (?=\W?\d)|\b(?:M[rs]s?|Dr|[A-Z])\. )"
    r"|[.!?][\"”)]?\s+(?=[^a-z])"
    r"|\n\s*\n|\n(?=\s*(?:[-*•|]|\d+[.)]) )|\n(?=[A-Z][^\n:]{0,30}:)|(?<=[\d)%])\n(?=[A-Z])"
)
_NO_CLAIM = re.compile(  # list markers, forms such as 10-K, and the end of a ratio
    r"^\s*(?:\d{1,2}[.)]|[-*•]) |(?<!\w )\(\d\) |\b\d\d?-?[KQ]\b(?<![\d.,$£€]{3}K)(?<![$£€]\dK)"
    r"|(?<=\d):1\b(?![.,]\d)|\bone year (?:earlier|before|ago|later)|\*\*"
    r"|(?:[$£€]['’]?|(?<!\d)['’])000s?\b"
)
_CODE = re.compile(
    r"(?<![\w$£€])(?!(?:[FC]Y-?\d+|Q[1-4]|H[12])(?:FY|\b)|Q[1-4]\d{2,4}\b)"
    r"(?P<letters>[A-Z]+)(?:[-/_][A-Z]+)*[-/_]?\d[A-Z\d]*(?:[-/_][A-Z\d]+)*(?![\w]|[.,]\d)"
)
_NUMBERED = re.compile(rf"{phrase('numbered')}:? ?#?(?P<number>\d{{3,}}(?:[-/]\d+)*)(?!\w|[.,]\d)")
_REFERENCE = re.compile(
    rf"(?:(?P<page>{phrase('page')})|(?P<clause>{phrase('clause')})|{phrase('reference')})"
    r" ?(?P<number>\d{1,3}(?:\.\d+)*)[A-Z]?(?:\(\w{1,3}\))*(?![\w%]|,\d)"
)
_LIST_OF_REFERENCES = re.compile(  # "sections 13, 14 and 19" is checked by its first
    rf"({phrase('clauses')} [\d.]+)"
    rf"((?:(?:[,–-]|,? {phrase('range_link', 'list_link')}) ?\d[\d.]*)+)"
)
_ITEM_NUMBER = re.compile(r"(?<!\S)\(?(\d{1,2})\)(?= [^\W\d])")
_LINK = re.compile(rf" ?[-–] ?| {phrase('range_link', 'list_link')} ")


class Identifier(NamedTuple):
    text: str
    start: int = 0

    @property
    def key(self) -> str:
        return re.sub(r"[\W_]", "", self.text).upper()

    @property
    def shape(self) -> str:
        """Two identifiers of one shape name two things of one kind."""
        return re.sub(r"\d+", "0", self.key)

    def is_in(self, text: str) -> bool:
        parts = re.findall(r"\d+|[^\W\d_]+", self.text)
        return bool(re.search(rf"(?i)(?<!\d){'[-/_ ]?'.join(parts)}(?!\d)", text))


class Reference(NamedTuple):
    """A page, a clause, or another numbered part of a document."""

    text: str
    kind: str
    number: str


class Sentence(NamedTuple):
    text: str
    start: int
    rest: str  # with spaces in the place of everything below
    identifiers: list[Identifier]
    references: list[Reference]
    periods: list[Period]
    figures: list[Stated]


def sentences_in(
    text: str, names: Collection[str] = (), every_reading: bool = False
) -> Iterator[Sentence]:
    """`names` are words such as 3M, which are not figures here."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if not match["short"]]
    for start, end in pairwise([0, *ends, len(text)]):
        if (line := re.sub(r"\s", " ", text[start:end])).strip():
            yield _taken_apart(line, start, names, every_reading)


def identifiers_in(text: str) -> list[Identifier]:
    return _take_identifiers(text)[0]


def _taken_apart(text: str, start: int, names: Collection[str], every_reading: bool) -> Sentence:
    rest = re.sub(
        r"(?<![\w$£€.,])\d+[A-Z]+\b", lambda m: blank(m) if m[0].lower() in names else m[0], text
    )
    rest = _NO_CLAIM.sub(blank, without_lengths(_without_numbering(rest)))
    identifiers, rest = _take_identifiers(rest)
    periods, rest = take_periods(rest)
    rest = _LIST_OF_REFERENCES.sub(lambda match: match[1] + " " * len(match[2]), rest)
    references = [
        Reference(m[0], "page" if m["page"] else "clause" if m["clause"] else "", m["number"])
        for m in _REFERENCE.finditer(rest)
    ]
    rest = _REFERENCE.sub(blank, rest)
    figures = sorted(stated_figures(rest, every_reading), key=lambda figure: figure.start)
    figures = _with_shared_units(_without_repeats(figures, rest), rest)
    for figure in figures:
        rest = rest[: figure.start] + " " * (figure.end - figure.start) + rest[figure.end :]
    return Sentence(text, start, rest, identifiers, references, periods, figures)


def _without_numbering(text: str) -> str:
    """Bracketed numbers that count up from 1 only mark the items of a list."""
    marks: list[re.Match[str]] = []
    for match in _ITEM_NUMBER.finditer(text):
        marks += [match] * (int(match[1]) == len(marks) + 1)
    for mark in marks if len(marks) > 1 else ():
        text = text[: mark.start()] + blank(mark) + text[mark.end() :]
    return text


def _take_identifiers(text: str) -> tuple[list[Identifier], str]:
    found = []

    def take_code(match: re.Match[str]) -> str:
        letters = match["letters"]
        is_amount = is_currency(letters) and match[0].removeprefix(letters).isdigit()
        if (is_amount and letters in CODES) or letters.lower() in MONTHS:
            return match[0]
        found.append(Identifier(match[0], match.start()))
        return blank(match)

    def take_number(match: re.Match[str]) -> str:
        if is_year(match["number"]) and not re.search(r"(?i)#|\bno\b|number", match[0]):
            return match[0]
        found.append(Identifier(match["number"], match.start("number")))
        return match[0].removesuffix(match["number"]) + " " * len(match["number"])

    return found, _NUMBERED.sub(take_number, _CODE.sub(take_code, text))


def _without_repeats(figures: list[Stated], text: str) -> list[Stated]:
    """ "Thirty (30) days" is one figure."""
    return [
        figure
        for figure in figures
        if not any(
            other.start < figure.start < other.end and other.printed == figure.printed
            for other in figures
            if text[other.start].isalpha()
        )
    ]


def _with_shared_units(figures: list[Stated], text: str) -> list[Stated]:
    """Each end of "$850-950 million" is in millions of dollars."""
    for at, (low, high) in enumerate(pairwise(figures)):
        is_near = high.printed / WIDEST_RANGE <= low.printed <= high.printed * WIDEST_RANGE
        link = _LINK.fullmatch(text[low.end : high.start])
        is_alike = len({low.kind, high.kind} - {""}) < 2 and LABEL not in (low.kind, high.kind)
        if link and is_near and is_alike and low.scale == 1 and low.kind != "%":
            if not low.kind and not is_currency(high.kind):
                low = low._replace(kind=high.kind, factor=high.factor)
            if not high.kind and is_currency(low.kind) and not link[0].strip().isalpha():
                figures[at + 1] = high._replace(kind=low.kind)
            figures[at] = low._replace(scale=high.scale)
    return figures
