"""On a poor scan a comma looks like a point. The page's other figures say which it is."""

import re
from collections import Counter

from rnsr_pipeline.readers.scans.read_line import Line

FEWEST_FIGURES = 5  # that group their thousands with one mark, for it to be the page's habit
CLEAR_HABIT = 2  # times as many as with the other mark
IN_DOUBT = 0.04  # the least share that the reader gave the other mark; on clear print it is 0.00
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})+(?![\d%]| %)")


def with_settled_marks(lines: list[Line]) -> list[str]:
    """Each line's text. A mark between thousands, if in doubt, becomes the page's usual one."""
    places = [_marks_in(line.text) for line in lines]
    counts = Counter(line.text[at] for line, ats in zip(lines, places, strict=True) for at in ats)
    usual, other = sorted(",.", key=lambda mark: -counts[mark])
    if counts[usual] < max(FEWEST_FIGURES, CLEAR_HABIT * counts[other]):
        return [line.text for line in lines]
    return [_settled(line, ats, usual) for line, ats in zip(lines, places, strict=True)]


def _marks_in(text: str) -> list[int]:
    figures = _GROUPED.finditer(text)
    return [at for figure in figures for at in range(*figure.span()) if text[at] in ",."]


def _settled(line: Line, places: list[int], usual: str) -> str:
    characters = list(line.text)
    for at in places:
        share = line.comma_shares[at] if usual == "," else 1 - line.comma_shares[at]
        if share >= IN_DOUBT:
            characters[at] = usual
    return "".join(characters)
