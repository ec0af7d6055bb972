"""What a computed figure is evidence of: its unit, scale, period and direction.

SQL and `calc` both give a tree of operations, whose leaves are printed figures or typed ones.
"""

import math
import operator
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from rnsr_query.values.currencies import DOLLARS, is_currency
from rnsr_query.verify.claims.wording import words_in
from rnsr_query.verify.evidence.cells import direction_between
from rnsr_query.verify.evidence.piece import COUNT, RATIO, Evidence, Facet, Label, sign_of
from rnsr_query.verify.evidence.typed import Operands, is_conversion, refuse_typed
from rnsr_query.verify.quotes import Unverified

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Typed(NamedTuple):
    value: Any


class Operation(NamedTuple):
    """One of + - * / power neg abs sum avg count max min; or "other", which may do anything."""

    name: str
    parts: list["Term"]


Term = Evidence | Typed | Operation


def same_kind(one: str, other: str) -> bool:
    return one == other or ("$" in (one, other) and bool({one, other} & DOLLARS))


def leaves_of(term: Term) -> Iterator[Evidence | Typed]:
    if isinstance(term, Operation):
        for part in term.parts:
            yield from leaves_of(part)
    else:
        yield term


def derive(term: Term, operands: Operands) -> Evidence:
    """Its `parts` are empty if it rests on nothing that is printed."""
    reads = any(isinstance(leaf, Evidence) and leaf.place for leaf in leaves_of(term))

    def walk(term: Term, is_factor: bool) -> Evidence:
        if isinstance(term, Typed):
            term = operands.meaning_of(term.value, prefers_constant=reads and is_factor)
        if isinstance(term, Evidence):
            return replace(term, parts=[term] if term.origin == "printed" else [])
        return _apply(term.name, [walk(part, term.name in "*/") for part in term.parts])

    return walk(term, False)


def _apply(name: str, parts: list[Evidence]) -> Evidence:
    if name == "count":
        return _combined(name, parts, float(len(parts)), COUNT, 1)
    if name == "sum" and not parts:
        return Evidence("", 0.0, origin="result", operation=name)
    if all(part.origin == "typed" for part in parts):
        value = _value(name, parts)  # if it is not known, no rule can allow it
        shown = f"a figure made from {', '.join(filter(None, (p.shown for p in parts))) or 'text'}"
        return Evidence(
            shown * (value is None), math.inf if value is None else value, origin="typed"
        )
    if name in ("max", "min") and all(part.value is not None for part in parts):
        picked = (max if name == "max" else min)(parts, key=lambda part: part.value or 0)
        others = {"most", "least"} - {"most" if name == "max" else "least"}
        is_telling = len({p.value for p in parts}) > 1 and (picked.value or 0) > 0
        return replace(picked, is_not=frozenset(others if is_telling else ()))
    if name in ("neg", "abs"):
        keeps_sign = parts[0].needs_sign and not parts[0].operation
        polarity = parts[0].polarity if keeps_sign or (parts[0].value or 0) > 0 else 0
        return replace(
            parts[0], value=_value(name, parts), needs_sign=keeps_sign, polarity=polarity
        )
    refuse_typed(name, parts)
    if name in ("*", "/"):
        return _product(name, *parts)
    return _total(name, parts)


def _value(name: str, parts: list[Evidence]) -> float | None:
    values = [part.value for part in parts if part.value is not None]
    if not values or len(values) < len(parts):
        return None
    if name in _ARITHMETIC:
        return float(_ARITHMETIC[name](*values)) if values[1] or name != "/" else None
    if name in ("sum", "avg"):
        return math.fsum(values) / (len(values) if name == "avg" else 1)
    return {"neg": -values[0], "abs": abs(values[0])}.get(name)


def _total(name: str, parts: list[Evidence]) -> Evidence:
    """Figures that are added must be in one unit and scale."""
    measured = [p for p in parts if p.origin != "typed" and p.value != 0 and not p.days] or parts
    kinds = [part.kind for part in measured if part.kind not in ("", COUNT, RATIO)]
    scaled = [part for part in measured if part.kind or part.scale != 1] or measured
    is_mixed = any(not same_kind(kind, kinds[0]) for kind in kinds)
    is_uneven = any(not math.isclose(part.scale, scaled[0].scale) for part in scaled)
    if name in ("+", "-") and (is_mixed or is_uneven):
        shown = " and ".join(f"{p.kind} x{p.scale:,.10g}".removesuffix(" x1") for p in measured)
        raise Unverified(f"it adds or subtracts figures in different units or scales: {shown}")
    kind = "" if is_mixed else kinds[0] if kinds else measured[0].kind
    piece = _combined(name, parts, _value(name, parts), kind, scaled[0].scale)
    if name in ("+", "-"):
        _refuse_cancelling(*parts)
    if name == "-":
        _set_change(piece, *parts)
        if all(part.parts for part in parts):
            piece.sides = tuple(parts)
        piece.needs_sign, piece.polarity = (piece.value or 0) < 0, 0
        if not piece.is_change and all(p.parts and (p.value or 0) <= 0 for p in parts):
            piece.needs_sign = False
    elif name in ("+", "sum"):
        is_mixed_sign = len({sign_of(part.value) for part in parts} - {0}) > 1
        piece.needs_sign = (piece.value or 0) < 0 and (is_mixed_sign or piece.needs_sign)
        piece.polarity = -1 if piece.needs_sign else 0
    return piece


def _product(name: str, left: Evidence, right: Evidence) -> Evidence:
    value = _value(name, [left, right])
    for figure, factor in ((left, right), (right, left))[: 2 if name == "*" else 1]:
        if factor.origin == "typed":
            by = (factor.value or 1) ** (1 if name == "*" else -1)
            if is_conversion(by) or by == 1:
                return replace(figure, value=value, scale=figure.scale / abs(by))
            kind = "" if figure.kind in (COUNT, "days", "months") else figure.kind
            scale = figure.scale if kind or figure.kind == COUNT else 1 if figure.kind else None
            return replace(
                figure,
                value=value,
                kind=kind,
                scale=scale or figure.scale,
                qualifiers={},
                is_level=False,
                bound=0,
                operation=name,
            )
    sides = [_as_number(side, other) for side, other in ((left, right), (right, left))]
    kinds = [side.kind for side in sides if side.kind not in ("", "%", RATIO, COUNT)]
    scale = float(_ARITHMETIC[name](sides[0].scale, sides[1].scale))
    is_rate = any(not side.kind and (side.value or 0) % 1 for side in sides)  # of exchange, perhaps
    kind = kinds[0] if len(kinds) == 1 and not is_rate else ""
    is_quotient = name == "/" and (same_kind(left.kind, right.kind) or not is_currency(kind))
    if is_quotient or (not kinds and {RATIO, "%"} & {left.kind, right.kind}):
        kind = RATIO
    piece = _combined(name, [left, right], value, kind, scale)
    if name == "/":
        _refuse_cancelling(left, right)
        piece.is_scale_known = left.is_scale_known == right.is_scale_known
        if left.rows == right.rows and not left.is_change:
            _set_change(piece, left, right)
    return piece


def _as_number(side: Evidence, other: Evidence) -> Evidence:
    """A fee times three years is times 3, and not times 36 months."""
    is_length = side.kind in ("days", "months") and side.kind != other.kind
    return replace(side, kind=COUNT, scale=1) if is_length else side


def _refuse_cancelling(left: Evidence, right: Evidence) -> None:
    places = [[part.place for part in side.parts] for side in (left, right)]
    is_same = (left.value, left.operation) == (right.value, right.operation)
    if (
        is_same
        and left.value
        and left.operation != "count"
        and places[0]
        and places[0] == places[1]
    ):
        raise Unverified(
            "it has the same figure on both sides, so its result is not from the corpus"
        )


def _set_change(piece: Evidence, left: Evidence, right: Evidence) -> None:
    """Whichever way round it was subtracted, a change runs from the earlier to the later."""
    ends = [max((p.last for p in side.periods), default=None) for side in (left, right)]
    if left.is_change or right.is_change:
        return
    if ends[0] and ends[1] and ends[0] != ends[1]:
        earlier, later = (left, right) if ends[0] < ends[1] else (right, left)
    elif left.is_former != right.is_former:
        earlier, later = (left, right) if left.is_former else (right, left)
    else:
        return
    piece.sides = left, right
    piece.is_change, piece.change = True, direction_between(earlier, later, later.needs_sign)


def _combined(
    name: str, operands: list[Evidence], value: float | None, kind: str, scale: float
) -> Evidence:
    parts = [part for operand in operands for part in operand.parts]
    piece = Evidence("", value, kind, scale, origin="result", operation=name, parts=parts)
    if kind != COUNT and all(each.origin in ("typed", "question") for each in operands):
        piece.origin = "typed"
    piece.is_scale_known = kind == COUNT or all(each.is_scale_known for each in operands)
    piece.is_scale_apart = any(each.is_scale_apart for each in operands)
    piece.periods = list(dict.fromkeys(p for part in parts if not part.days for p in part.periods))
    piece.fiscal_years = {year for part in parts for year in part.fiscal_years}
    piece.wider_periods = list(dict.fromkeys(p for part in parts for p in part.wider_periods))
    piece.words = frozenset(word for part in parts for word in part.words)
    if changed := next((each for each in operands if each.is_change), None):
        piece.is_change, piece.change = True, changed.change
    if name in ("*", "/"):
        piece.sides = next((each.sides for each in operands if each.sides), ())
    if kind != COUNT:
        piece.needs_sign = any(each.needs_sign for each in operands) and (value or 0) < 0
        piece.polarity = -1 if piece.needs_sign and not piece.is_change else 0
    if parts and name in ("sum", "+", "-", "avg", "count"):
        piece.qualifiers = {
            about: values
            for about, values in parts[0].qualifiers.items()
            if all(part.qualifiers.get(about) == values for part in parts)
        }
    piece.facets = list(_shared_facets(parts, name)) if parts else []
    return piece


def _shared_facets(parts: list[Evidence], name: str) -> Iterator[Facet]:
    """A label that all the parts have is the result's. A sum of several is not any one of them."""
    for facet in parts[0].facets:
        owns = [next((f.own for f in p.facets if f.name == facet.name), None) for p in parts]
        labels = list(dict.fromkeys(filter(None, owns)))
        if None in owns or facet.name == "clause" or (facet.name, name) == ("column", "count"):
            continue
        if len({label.words for label in labels}) == 1:
            rivals = [r._replace(figure="") for r in facet.rivals if r.words != words_in("total")]
            yield facet._replace(rivals=rivals)
        elif name == "sum" and facet.name != "column":
            common = frozenset.intersection(*(label.words for label in labels))
            own = Label(f"{len(labels)} different rows together", common)
            yield Facet(facet.name, own, labels, is_total=True)
