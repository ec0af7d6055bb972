"""Which row and column of a table each row and column of a reviewer's grid stands for."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import product

from rnsr_query.values.dates import read_date

Rows = list[list[str]]
Sources = list[int | None]  # for each new row or column, the old one; None if it was added
Keys = Sequence[tuple[Hashable, ...]]  # what each row or column is compared by
LEAST_SHARED = 0.5  # of a row's cells, for it to be an old row edited and not a new one
MOST_COMPARED = 250_000  # pairs of rows; a larger stretch of differences is simply retyped


def match(old: Rows, new: Rows) -> tuple[Sources, Sources]:
    """The sources of the rows, and of the columns. Each grid is a full rectangle."""
    rows = _sources(list(map(_key, old)), list(map(_key, new)))
    if len(old[0]) == len(new[0]):
        return rows, list(range(len(new[0])))
    pairs = [
        (old[source], row) for source, row in zip(rows, new, strict=True) if source is not None
    ]
    columns = (
        [
            tuple((n, key) for n, pair in enumerate(pairs) if (key := _gist(pair[side][col])))
            for col in range(len(grid[0]))
        ]
        for side, grid in enumerate((old, new))
    )
    return rows, _sources(*columns)


def shared(one: Rows, other: Rows, only_figures: bool = False) -> float:
    """The share of their cells that two grids have in common, wherever those stand."""
    a, b = (
        Counter(key for row in rows for key in _key(row) if key.isdigit() or not only_figures)
        for rows in (one, other)
    )
    return (a & b).total() / max(a.total(), b.total()) if a or b else 1.0


def _gist(text: str) -> str:
    """What is left of a cell whichever way a spreadsheet saves it."""
    if date := read_date(text):
        return "".join(sorted((date.day_first or date.month_first or "").split("-")))
    if re.search(r"\d", text) and not re.search(r"[^\W\d_]{4}", text):
        return re.sub(r"\D", "", text).strip("0") or "0"
    return "".join(text.lower().split())


def _key(row: list[str]) -> tuple[str, ...]:
    return tuple(_gist(text) for text in row if text)


def _sources(old: Keys, new: Keys) -> Sources:
    sources: Sources = [None] * len(new)
    stretches = SequenceMatcher(None, old, new).get_opcodes()
    unused: dict[Hashable, deque[int]] = defaultdict(deque)
    for tag, first, end, new_first, new_end in stretches:
        if tag == "equal":
            sources[new_first:new_end] = range(first, end)
        else:
            for index in range(first, end):
                unused[old[index]].append(index)
    for index, key in enumerate(new):  # those that were only moved
        if sources[index] is None and unused[key]:
            sources[index] = unused[key].popleft()
    taken = set(sources)
    rewritten = [
        (
            [index for index in range(first, end) if index not in taken],
            [index for index in range(new_first, new_end) if sources[index] is None],
        )
        for _, first, end, new_first, new_end in stretches
    ]
    for a, b in _edited_pairs(old, new, rewritten):
        if a not in taken and sources[b] is None:
            sources[b] = a
            taken.add(a)
    for gone, come in rewritten:
        gone, come = [a for a in gone if a not in taken], [b for b in come if sources[b] is None]
        if len(gone) == len(come):  # retyped where they stand
            for a, b in zip(gone, come, strict=True):
                sources[b] = a
    return sources


def _edited_pairs(
    old: Keys, new: Keys, stretches: list[tuple[list[int], list[int]]]
) -> list[tuple[int, int]]:
    """Each old and new row that may be one row edited, the likeliest first.

    One that was also moved must keep its first cell, or more than the least share of them.
    """
    in_place = {
        pair
        for gone, come in stretches
        if len(gone) * len(come) <= MOST_COMPARED
        for pair in product(gone, come)
    }
    gone, come = ([index for both in stretches for index in both[side]] for side in (0, 1))
    ranked = []
    for a, b in product(gone, come) if len(gone) * len(come) <= MOST_COMPARED else in_place:
        share, is_moved = _likeness(old[a], new[b]), (a, b) not in in_place
        if share > LEAST_SHARED or (
            share == LEAST_SHARED and (not is_moved or old[a][0] == new[b][0])
        ):
            ranked.append((-share, is_moved, a, b))
    return [(a, b) for *_, a, b in sorted(ranked)]


def _likeness(one: tuple[Hashable, ...], other: tuple[Hashable, ...]) -> float:
    return (Counter(one) & Counter(other)).total() / max(len(one), len(other), 1)
