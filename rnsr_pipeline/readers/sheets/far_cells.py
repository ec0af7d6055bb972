"""Close up the empty rows and columns of a sheet that has a cell far from the rest.

calamine holds a sheet as a rectangle, which one stray cell can stretch to 17,000 million places.
"""

from collections.abc import Iterable
from typing import NamedTuple

ROOMIEST = 1_000_000  # places; a rectangle of no more is cheap to hold, however empty


class Places(NamedTuple):
    """The rows and columns that hold anything: the new number of each, by its old one."""

    rows: dict[int, int]
    columns: dict[int, int]

    @classmethod
    def of(cls, rows: Iterable[int], columns: Iterable[int]) -> "Places":
        return cls(_renumbered(rows), _renumbered(columns))


def is_mostly_empty(area: int, most_cells: int) -> bool:
    return area > max(ROOMIEST, most_cells)


def _renumbered(numbers: Iterable[int]) -> dict[int, int]:
    return {old: new for new, old in enumerate(sorted(set(numbers)))}
