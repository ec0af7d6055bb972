"""Which row and column of a table each row and column of a reviewer's grid stands for."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher

from rnsr_query.values.dates import read_date

Rows = list[list[str]]
Sources = list[int | None]  # for each new row or column, the old one; None if it was added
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


def _sources(old: Sequence[tuple[Hashable, ...]], new: Sequence[tuple[Hashable, ...]]) -> Sources:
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
    for _, first, end, new_first, new_end in stretches:
        gone = [index for index in range(first, end) if index not in taken]
        come = [index for index in range(new_first, new_end) if sources[index] is None]
        if len(gone) * len(come) <= MOST_COMPARED:
            likeness = [(-_likeness(old[a], new[b]), a, b) for a in gone for b in come]
            for share, a, b in sorted(likeness):
                if -share >= LEAST_SHARED and a in gone and b in come:
                    sources[b] = a
                    gone.remove(a)
                    come.remove(b)
        if len(gone) == len(come):  # retyped where they stand
            for a, b in zip(gone, come, strict=True):
                sources[b] = a
    return sources


def _likeness(one: tuple[Hashable, ...], other: tuple[Hashable, ...]) -> float:
    return (Counter(one) & Counter(other)).total() / max(len(one), len(other), 1)
