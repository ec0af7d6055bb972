"""One figure or date that the corpus shows, with all that is printed around it."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rnsr_query.values.periods_in_text import Period
from rnsr_query.values.vocabulary import any_word
from rnsr_query.verify.claims.tokens import Identifier
from rnsr_query.verify.claims.wording import Qualifiers, Words, says, telling_words, words_in
from rnsr_query.verify.result import Citation

RATIO, COUNT = "ratio", "count"  # kinds, besides those of a stated figure
ADDING = ("sum", "count")  # operations whose every term must be what a claim says
PERCENT = 0.01
_SCALE_NAMES = {1: "", 1e3: "thousands", 1e6: "millions", 1e9: "billions"}
_OF_OWNERS = ("party", "issuer", "number")  # facets that say whose a figure is, and not what
_LEGAL_FORM = re.compile(rf"(?i) {any_word('legal_form')}\.?$")
_ACRONYM = re.compile(r"\([“\"]?([A-Z]{3,})[”\"]?\)")
# How much of a label a claim must repeat to name it. A label in prose is only two words.
ALL_OF_IT, MOST_OF_IT, HALF_OF_IT, ANY_OF_IT = 1, 0.6, 0.5, 0

# "setting" is what only stands around the evidence, such as a document's date or a count of rows.
Origin = Literal["printed", "result", "setting", "condition", "question", "typed"]


class Label(NamedTuple):
    text: str
    words: Words
    share: float = MOST_OF_IT
    figure: str = ""  # the one that it labels, as printed
    is_money: bool = True  # or may be
    aside: Words = frozenset()  # the other words of its clause
    short_name: Words = frozenset()  # a party's first word, or an acronym in brackets


def label_of(text: str, figure: str = "", heading: str = "") -> Label:
    """`heading` is that of the column that the label is in."""
    is_party = bool(_LEGAL_FORM.search(text)) or bool(heading and says(heading, "party"))
    short_name = frozenset(telling_words(text)[:1] if is_party else ())
    short_name |= words_in(" ".join(_ACRONYM.findall(text)))
    return Label(text, words_in(text), MOST_OF_IT, figure, short_name=short_name)


class Facet(NamedTuple):
    """One way in which a figure differs from those near it: by its row, column or clause."""

    name: str
    own: Label
    rivals: list[Label]
    is_total: bool = False  # of its rivals
    shared: Words = frozenset()  # what all of them are, as under the heading "Revenue"


@dataclass
class Evidence:
    shown: str  # as a refusal gives it
    value: float | None = None  # as printed or computed, with its sign
    kind: str = ""  # nothing, if it may be in any unit
    scale: float = 1  # what the value is multiplied by: 1,000 for thousands, 0.01 for a percentage
    is_scale_known: bool = True
    days: list[Period] = field(default_factory=list)  # the readings of a date
    origin: Origin = "printed"
    place: Citation | None = None
    printed: str = ""
    is_scale_apart: bool = False  # its scale is in a heading, and not beside it

    periods: list[Period] = field(default_factory=list)
    rival_periods: list[tuple[Period, str]] = field(default_factory=list)  # with their figures
    wider_periods: list[Period] = field(default_factory=list)  # of its title or sentence
    fiscal_years: set[int] = field(default_factory=set)  # that its period may be said to be in
    # From its row or clause outwards, to its document.
    identifiers: list[list[Identifier]] = field(default_factory=list)
    totalled: list[Identifier] = field(default_factory=list)  # the rows that a printed total adds
    facets: list[Facet] = field(default_factory=list)
    words: Words = frozenset()  # of its title and its document's name
    qualifiers: Qualifiers = field(default_factory=dict)

    polarity: int = 0  # 1 for a gain, -1 for a loss
    needs_sign: bool = False  # it is negative, and not merely printed as a deduction
    side: str = ""  # "charge" or "relief", if its label allows both
    change: int = 0  # 1 if it is a rise or has risen, -1 for a fall
    is_change: bool = False
    is_level: bool = False  # it is what something stood at, and not how far it moved
    is_former: bool = False  # of two figures that its sentence gives for one thing
    is_latest: bool = False
    bound: int = 0  # 1 if it is a floor, -1 if a ceiling
    sides: tuple["Evidence", ...] = ()  # the two that it is the difference of
    operation: str = ""  # the last that made it
    is_not: frozenset[str] = frozenset()  # "most", "least", "latest" or "earliest"
    parts: list["Evidence"] = field(default_factory=list)  # the printed figures that made it
    assumed: list["Evidence"] = field(default_factory=list)  # and those from the question

    @property
    def size(self) -> float:
        return abs(self.value or 0) * self.scale

    @property
    def rows(self) -> set[str]:
        """The labels of the rows that it is from."""
        facets = (facet for part in self.parts or [self] for facet in part.facets)
        return {facet.own.text for facet in facets if facet.name.startswith("row")}

    @property
    def label(self) -> str:
        facets = (facet for facet in self.facets if facet.name not in _OF_OWNERS)
        return ", ".join(filter(None, (facet.own.text for facet in facets)))


def sign_of(value: float | None) -> int:
    return (value > 0) - (value < 0) if value else 0


def rank(column: list[Evidence]) -> None:
    """Mark the figures of one column that are not its largest, or not its smallest."""
    sizes: dict[str, list[float]] = {}
    for piece in column:
        sizes.setdefault(piece.kind, []).append(piece.size)
    ends = {kind: (min(found), max(found)) for kind, found in sizes.items()}
    for piece in column:
        least, most = ends[piece.kind]
        piece.is_not |= {*["least"] * (piece.size > least), *["most"] * (piece.size < most)}


def unit_words(piece: Evidence) -> str:
    """Its unit and scale for a reader, such as "GBP thousands"."""
    if piece.kind in ("%", RATIO):
        return "%" if math.isclose(piece.scale, PERCENT) else ""
    if not piece.is_scale_known:
        return f"{piece.kind}, scale unknown".strip(", ")
    if piece.kind in ("days", "months") and piece.scale != 1:
        return "weeks" if piece.kind == "days" else "years"
    scale = _SCALE_NAMES.get(round(piece.scale, 9), f"x{piece.scale:,.10g}")
    return f"{piece.kind * (piece.kind != COUNT)} {scale}".strip()
