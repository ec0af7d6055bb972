"""A pivot table in compact form: each group's total stands above its parts."""

from itertools import accumulate, islice

from rnsr_pipeline.tables.check.sums import Adder, Cue, Series, Sum

DEEPEST = 3  # levels of groups
MOST_PARTS = 500


def pivot_sums(series: list[Series], adder: Adder) -> list[Sum]:
    """Only if every row has a place in one even tree, which chance cannot bring about."""
    grand = series[-1] if series and series[-1].cue is Cue.BARE else None
    rows = series[:-1] if grand else series
    if len(rows) < 5 or not rows[0].numbers or any(row.cue >= Cue.RESULT for row in rows):
        return []
    col = rows[0].largest
    running = accumulate(row.numbers.get(col, 0) for row in rows[1:MOST_PARTS])
    opening = {round(depth * rows[0].numbers[col], 4) for depth in range(1, DEEPEST + 1)}
    if opening.isdisjoint(round(total, 4) for total in running):
        return []
    sums, depths, tops = [], {}, list[Series]()  # tops: rows in no group yet, the nearest last
    for row in reversed(rows):
        depths[row] = 0
        parts = _parts_of(row, tops, depths, col)
        if parts and (found := adder.add(row, [(part, 1) for part in parts])).is_exact:
            sums.append(found)
            depths[row] = depths[parts[0]] + 1
            del tops[-len(parts) :]
        tops.append(row)
    is_even = len({depths[top] for top in tops}) == 1 and depths[tops[0]] > 0
    if not (is_even and len(tops) > 1 and sum(len(found.terms) > 1 for found in sums) > 1):
        return []
    return sums + ([adder.add(grand, [(top, 1) for top in reversed(tops)])] if grand else [])


def _parts_of(row: Series, tops: list[Series], depths: dict[Series, int], col: int) -> list[Series]:
    """All the rows of one level that stand next below it, if they add up to it."""
    parts: list[Series] = []
    for top in islice(reversed(tops), MOST_PARTS):
        if parts and depths[top] != depths[parts[0]]:
            break
        parts.append(top)
    total = sum(part.numbers.get(col, 0) for part in parts)
    return parts if abs(total - row.numbers.get(col, 0)) < 1e-4 else []
