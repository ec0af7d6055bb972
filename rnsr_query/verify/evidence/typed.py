"""A number that is typed into arithmetic could make any result, so it must be accounted for."""

import math
import re
from dataclasses import replace
from typing import Any

from rnsr_query.values.figures_in_text import LABEL
from rnsr_query.values.vocabulary import glossary
from rnsr_query.verify.evidence.piece import COUNT, RATIO, Evidence
from rnsr_query.verify.evidence.prose import evidence_of_text
from rnsr_query.verify.quotes import Unverified

# Hours in a day, months in a year and the like; and a half.
_FACTORS = {0.5, 1, 4, 7, 12, 24, 30, 52, 60, 360, 365, 365.25, 366}
LARGEST_DIVISOR = 12  # an average of a few figures is often typed as their sum over their number
_SCALES = (1, 10**3, 10**6, 10**9)


class Operands:
    """The figures of the quotes and the question, which a typed number may stand for."""

    def __init__(self, quoted: list[Evidence], question: str, wording: str = "") -> None:
        """`wording` is the text of the quotes, which may say "twice"."""
        said = set(re.findall(r"\w+", f"{question} {wording}".lower()))
        multiples = " ; ".join(n for word, n in glossary("multiple").items() if word in said)
        self._known = [*quoted, *evidence_of_text(f"{question} ; {multiples}", "question")]
        self.assumed: list[Evidence] = []  # those that were taken from the question
        self.constants: set[float] = set()  # such as the 12 months of a year

    def meaning_of(self, typed: Any, prefers_constant: bool) -> Evidence:
        if isinstance(typed, str | None):
            return self._of_text(typed or "")
        constant = Evidence(f"{typed:.15g}", float(typed), origin="typed")
        if not typed or (prefers_constant and (typed == 1 or (is_conversion(typed) and typed > 1))):
            return constant
        for known in self._known:
            if known.kind != LABEL and (found := _as_typed(known, abs(typed))):
                self.assumed += [known] * (known.origin == "question")
                return replace(found, value=float(typed), needs_sign=False)
        self.constants |= {typed} & _FACTORS
        return constant

    def _of_text(self, text: str) -> Evidence:
        """A date that is given to julianday(), or a number in quotation marks."""
        if re.fullmatch(r"-?\d+(?:\.\d+)?", text):
            return self.meaning_of(float(text), False)
        for piece in evidence_of_text(text, "typed"):
            if piece.value is not None:
                return self.meaning_of(abs(piece.value), False)
            for known in self._known:
                if any(day.overlaps(other) for day in piece.days for other in known.days):
                    self.assumed += [known] * (known.origin == "question")
                    return known
            return replace(piece, shown=text)
        return Evidence("", origin="typed")


def _as_typed(known: Evidence, number: float) -> Evidence | None:
    """£2.5 million may be typed as 2.5 or 2500000, and 20% as 20, 0.2, 1.2 or 0.8."""
    if not known.value:
        return None
    for scale in (known.scale, *_SCALES):
        if math.isclose(number * scale, known.size):
            return replace(known, scale=scale)
    if known.kind == "%" and math.isclose(abs(number - 1), known.size):
        return replace(known, kind=RATIO, scale=1)
    return None


def is_conversion(number: float) -> bool:
    """A factor such as 100 or 1,000 changes how a figure is written, and not how much it is."""
    power = math.log10(abs(number)) if number and math.isfinite(number) else 0
    return math.isclose(power, round(power), abs_tol=1e-9) and abs(power) > 1.5


def refuse_typed(operation: str, operands: list[Evidence]) -> None:
    others = [each for each in operands if each.origin != "typed"]
    for at, typed in enumerate(operands):
        if typed.origin != "typed" or (typed.value is None and not typed.days):
            continue
        size = abs(typed.value or 0)
        if typed.days:
            is_allowed = False
        elif operation in ("*", "/"):
            is_divisor = operation == "/" and at == 1 and size in range(1, LARGEST_DIVISOR + 1)
            is_allowed = size in _FACTORS or is_divisor or is_conversion(size)
        elif operation == "power":
            is_allowed = at == 1 and 1 / LARGEST_DIVISOR <= size <= LARGEST_DIVISOR
        else:
            is_plain = all(each.kind in ("", "%", RATIO, COUNT, "days") for each in others)
            is_allowed = not size or (size in (1, 100) and is_plain)
        if not is_allowed:
            raise Unverified(
                f"{typed.shown or f'{size:.15g}'} is typed into the arithmetic;"
                " read it from the corpus, or quote it"
            )
