"""Japanese and Chinese that run down the page in columns, with each character upright."""

import re
from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from rnsr_pipeline.model.geometry import ASCENT, DESCENT
from rnsr_pipeline.readers.pdf.ruler import Run

DOWNWARDS = 3  # quarter turns: such columns are the lines of a page that is turned to the left
UPRIGHT_IN_COLUMNS = re.compile(
    "[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe10-\ufe4f\uff01-\uff60]"
)
# In type sizes.
SAME_COLUMN = 0.75  # between middles; punctuation is set off to one side
WIDEST_STEP = 1.35  # from one character to the next; the rows of a table are further apart
WIDEST_CELL = 1.3  # a short figure may stand upright in the place of one character
LONGEST_BREAK = 3.0  # within a column, as for a space
SHORTEST_COLUMN = 3  # characters


def take_columns(words: list[Run]) -> tuple[list[Run], list[Run]]:
    """The words that run across the page, and the columns as words that run downwards."""
    cells = [w for w in words if len(w.text) == 1 or w.x1 - w.x0 < WIDEST_CELL * w.size]
    stacks = [stack for band in _bands(cells) for stack in _stacks(band)]
    beside = _Rows(words)
    columns = [stack for stack in stacks if _is_column(stack, beside)]
    if 2 * sum(map(len, columns)) > sum(len(word.text) for word in words):
        # On a page of columns, a short one needs no proof of its own.
        columns = [s for s in stacks if any(UPRIGHT_IN_COLUMNS.match(cell.text) for cell in s)]
    taken = {id(cell) for column in columns for cell in column}
    rest = [word for word in words if id(word) not in taken]
    return rest, [word for column in columns for word in _turned(column)]


def _middle(word: Run) -> float:
    return (word.x0 + word.x1) / 2


def _bands(cells: list[Run]) -> list[list[Run]]:
    bands: list[list[Run]] = []
    for cell in sorted(cells, key=_middle):
        size = min(cell.size, bands[-1][0].size) if bands else 0
        if not bands or _middle(cell) - _middle(bands[-1][0]) > SAME_COLUMN * size:
            bands.append([])
        bands[-1].append(cell)
    return bands


def _stacks(band: list[Run]) -> list[list[Run]]:
    stacks: list[list[Run]] = []
    for cell in sorted(band, key=attrgetter("base")):
        if not stacks or cell.base - stacks[-1][-1].base > LONGEST_BREAK * cell.size:
            stacks.append([])
        stacks[-1].append(cell)
    return stacks


class _Rows:
    def __init__(self, words: list[Run]) -> None:
        self._words = sorted((w for w in words if len(w.text) > 1), key=attrgetter("base"))

    def has_word_beside(self, cell: Run) -> bool:
        """Whether a longer word stands on the same baseline, as in the row of a table."""
        at = bisect_left(self._words, cell.base - DESCENT * cell.size, key=attrgetter("base"))
        return at < len(self._words) and self._words[at].base < cell.base + DESCENT * cell.size


def _is_column(stack: list[Run], rows: _Rows) -> bool:
    close = sum(
        b.base - a.base < WIDEST_STEP * a.size and bool(UPRIGHT_IN_COLUMNS.match(b.text))
        for a, b in pairwise(stack)
    )
    is_dense = close >= SHORTEST_COLUMN - 1 and 2 * close >= len(stack)
    return is_dense and not all(map(rows.has_word_beside, stack))


def _turned(column: list[Run]) -> list[Run]:
    middles = sorted(map(_middle, column))
    size = max(cell.size for cell in column)
    base = -middles[len(middles) // 2] + (ASCENT - DESCENT) / 2 * size
    words: list[list[Run]] = []
    for previous, cell in pairwise([column[0], *column]):
        # Punctuation that is set off from its place leaves a wider step after it.
        widest = WIDEST_STEP if previous.text.isalnum() else WIDEST_STEP + 1
        if not words or cell.base - previous.base > widest * size:
            words.append([])
        top = cell.base - ASCENT * size
        words[-1].append(replace(cell, x0=top, x1=top + size, base=base, attached=False))
    return [Run.of(word) for word in words]
