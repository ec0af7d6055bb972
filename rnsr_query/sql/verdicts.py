"""Whether the figures that met in one operation may meet."""

from rnsr_query.sql.measures import (
    UNKNOWN_SCALE,
    LeftOut,
    Measure,
    Operation,
    scales_clash,
    units_clash,
)
from rnsr_query.sql.refusals import (
    CountsTwice,
    LeavesOutCell,
    LeavesOutUnknownScale,
    MixesUnits,
    Refusal,
    RepeatedByJoin,
)

SUMS = (Operation.SUM, Operation.AVERAGE, Operation.WINDOW_SUM)
ALREADY_COUNTED = frozenset({"total", "carried", "part", "memo", "repeated"})


def refusal_of(measure: Measure, operation: Operation) -> Refusal | None:
    if operation not in SUMS:
        return _mixing(measure, operation)
    lost = sorted(filter(_may_be_a_figure, measure.left_out), key=lambda each: each.text or "")
    if lost:
        origin, text = lost[0]
        if text is not None:
            return LeavesOutCell(text, origin.column)
        scale = "_scale" if origin.column.relation.startswith("f_") else "scale"
        return LeavesOutUnknownScale(origin.table or origin.column.relation, scale)
    if measure.is_repeated_by_join:
        return RepeatedByJoin()
    return _mixing(measure, operation) or _counting_twice(measure.kinds)


def _may_be_a_figure(left_out: LeftOut) -> bool:
    return left_out.text is None or any(map(str.isdigit, left_out.text))


def _mixing(measure: Measure, operation: Operation) -> Refusal | None:
    if len(measure.denominations) < 2:
        return None
    columns = {origin.column for origin, _ in measure.origins}
    if units_clash(measure):
        return MixesUnits(operation, sorted(measure.units), False, columns)
    if scales_clash(measure):
        names = [
            "an unknown scale" if scale == UNKNOWN_SCALE else f"x{scale:.15g}"
            for scale in sorted({each.scale for each in measure.denominations})
        ]
        return MixesUnits(operation, names, True, columns)
    return None


def _counting_twice(kinds: frozenset[str]) -> Refusal | None:
    if "item" in kinds and (others := kinds & ALREADY_COUNTED):
        return CountsTwice(min(others))
    return CountsTwice("repeated") if "repeated" in kinds and len(kinds) > 1 else None
