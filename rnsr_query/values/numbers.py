"""Read a printed figure under both decimal conventions, and leave the choice to its column."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rnsr_query.values.currencies import CURRENCY, DOLLARS, currency_code, is_currency
from rnsr_query.values.scales import scale_of
from rnsr_query.values.vocabulary import locale_data

DecimalMark = Literal[".", ","]

DASH = r"[-−–—―‒‐‑]{1,3}"
NIL = rf"{DASH}|\.(?: ?\.){{1,3}}|…{{1,2}}|(?i:n\.?/?a\.?|n\.?/?m\.?|nil|none)"
MOST_DIGITS = 15  # what a float holds exactly; anything longer is an identifier
LONGEST_FIGURE = 48  # characters, with its signs and units; anything longer is prose

_TRIANGLES = "△▲"  # before a figure, they are the minus of Japanese accounts
# With the dashes and hyphens that typesetters use for one.
_MINUSES = locale_data()["minus_signs"] + "–‒‐‑" + _TRIANGLES
# Other than points and commas. Word processors curl the Swiss apostrophe.
_GROUPERS = "".join(sorted({*re.sub(r"\s", " ", locale_data()["group_marks"]), "’"} - {*".,"}))
_SIGN = f"[{re.escape(_MINUSES)}+]"
_FIGURE = re.compile(
    rf"(?P<before>(?:(?:{CURRENCY}|{_SIGN}|\() ?){{0,4}})"
    rf"(?P<digits>\d(?:[\d.,{_GROUPERS}]*\d)?|[.,]\d+)(?:[.,/][-–—]{{1,2}})?"
    rf"(?P<after>(?: ?(?:[)%]|{_SIGN}|{CURRENCY}|[^\W\d_]{{1,10}}[.²³]?)){{0,3}}?)"
    r"(?: ?(?:[*†‡]+|\([a-z]\)))*"
)
_PLAIN = re.compile(
    r"-?(?:0|[1-9][0-9]{0,14})(?:\.([0-9]{1,2}))?"
)  # the commonest, and unambiguous
_AFFIX = re.compile(rf"(?:{CURRENCY})(?![^\W\d_])|[()%]|{_SIGN}|[^\W\d_]+[.²³]?")
_NIL = re.compile(rf"(?:{CURRENCY})? ?(?:{NIL}) ?(?:%|{CURRENCY})?|[*†‡]+")
_ZERO = re.compile(rf"(?:{CURRENCY})? ?(?:{DASH}|(?i:nil)) ?(?:%|{CURRENCY})?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SPACES = re.compile(r"\s+")
# A sum that ends a sentence. Without a currency or thousands, "3." or "1.2." numbers a clause.
_BEFORE_FULL_STOP = re.compile(rf"(.*(?:(?:{CURRENCY}) ?\d|\d,\d\d)(?:[\d.,]*\d)?\)?)\.")


def _convention(mark: str, groupers: str) -> re.Pattern[str]:
    western = rf"[1-9]\d{{0,2}}([{groupers}])\d{{3}}(?:\2\d{{3}})*"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    return re.compile(rf"(\d*|{western}{indian})(?:\{mark}(?P<fraction>\d+))?")


_CONVENTIONS = _convention(".", f",{_GROUPERS}"), _convention(",", f".{_GROUPERS}")


class Number(Struct, frozen=True, gc=False):
    value: float
    decimals: int


class Figure(Struct, frozen=True, gc=False):
    with_point: Number | None
    with_comma: Number | None
    unit: str  # a currency, "%", a word such as "kg", or nothing
    scale: int  # of a suffix such as "M"; 1 if there is none
    side: str  # "CR", "DR", "OD" (overdrawn) or nothing
    padded: bool  # has leading zeros, as identifiers do

    def reading(self, mark: DecimalMark) -> Number | None:
        return self.with_point if mark == "." else self.with_comma

    @property
    def proves(self) -> DecimalMark | None:
        """The decimal mark, if the figure makes sense under only one."""
        return "." if self.with_comma is None else "," if self.with_point is None else None

    @property
    def ambiguous(self) -> bool:
        return self.proves is None and self.with_point != self.with_comma


@lru_cache(maxsize=50_000)
def read_figure(text: str) -> Figure | None:
    if plain := _PLAIN.fullmatch(text):
        reading = Number(float(text) + 0.0, len(plain[1] or ""))
        return Figure(reading, None if plain[1] else reading, "", 1, "", False)
    if len(text) >= LONGEST_FIGURE:
        return None
    text = _SPACES.sub(" ", text.strip()).translate(_FULL_WIDTH)
    if text.endswith(".") and (closed := _BEFORE_FULL_STOP.fullmatch(text)):
        text = closed[1]
    if not (match := _FIGURE.fullmatch(text)):
        return None
    before, after = _AFFIX.findall(match["before"]), _AFFIX.findall(match["after"])
    affixes = before + after
    minuses = sum(affix in _MINUSES for affix in affixes)
    if affixes.count("(") != affixes.count(")") or minuses > 1 or "+" in after:
        return None
    if not set(_TRIANGLES).isdisjoint(after) or ("▲" in before and "%" in after):
        return None  # outside Japan, these show a rise
    units = [affix for affix in affixes if affix not in f"()+{_MINUSES}"]
    sides = [unit for unit in units if unit.upper().rstrip(".") in ("CR", "DR", "OD")]
    is_money = any(map(is_currency, units))
    # Without a currency, "5 m" is a length and "4B" a label.
    scales = [unit for unit in units if scale_of(unit) and (is_money or len(unit) > 1)]
    units = [currency_code(unit) for unit in units if unit not in sides + scales]
    if len(set(units)) > 1 and set(units) <= DOLLARS:
        units = [unit for unit in units if unit != "USD"]
    glued = match["after"][:1].isalpha() and not (is_money or sides or scales)
    if len(set(units)) > 1 or (glued and units[0] not in ("x", "kg", "h", "bps")):
        return None
    digits = match["digits"]
    sign = -1 if minuses or "(" in affixes else 1
    with_point, with_comma = (_read(digits, convention, sign) for convention in _CONVENTIONS)
    if not (with_point or with_comma):
        return None
    return Figure(
        with_point,
        with_comma,
        unit=units[0] if units else "",
        scale=(scale_of(scales[0]) or 1) if scales else 1,
        side=sides[0].upper().rstrip(".") if sides else "",
        padded=digits[0] == "0" and digits[1:2].isdigit(),
    )


def _read(digits: str, convention: re.Pattern[str], sign: int) -> Number | None:
    match = convention.fullmatch(digits)
    if not match:
        return None
    whole, fraction = re.sub(r"\D", "", match[1]), match["fraction"] or ""
    if len(whole) > MOST_DIGITS:
        return None
    return Number(sign * float(f"{whole or 0}.{fraction or 0}") + 0.0, len(fraction))


@lru_cache(maxsize=5_000)
def is_nil(text: str) -> bool:
    """A dash, "n/a" or the like: a cell that says there is no figure."""
    return bool(_NIL.fullmatch(text))


def is_zero_dash(text: str) -> bool:
    return bool(_ZERO.fullmatch(text))


def majority_mark(votes: Iterable[DecimalMark | None]) -> DecimalMark | None:
    """The decimal mark that at least four in five of the votes are for."""
    counts = Counter(vote for vote in votes if vote)
    for mark, count in counts.items():
        if count >= 0.8 * counts.total():
            return mark
    return None
