"""Find the phrases that a line is drawn through."""

from bisect import bisect_left
from operator import attrgetter

from rnsr_pipeline.model.document import Piece
from rnsr_pipeline.model.geometry import Ruling

# In type sizes. A rule under the line before, or an underline, is outside these heights.
LOWEST, HIGHEST = 0.15, 0.5
OVERHANG = 1.0  # a longer rule is a table's, and only happens to cross the text


def mark_struck(pieces: list[Piece], rules: list[Ruling]) -> None:
    if not rules:
        return
    rules = sorted(rules, key=attrgetter("at"))
    heights = [rule.at for rule in rules]
    for piece in pieces:
        at = bisect_left(heights, piece.base - HIGHEST * piece.size)
        while at < len(rules) and heights[at] < piece.base - LOWEST * piece.size:
            rule, slack = rules[at], OVERHANG * piece.size
            if abs(rule.start - piece.x0) < slack and abs(rule.end - piece.x1) < slack:
                piece.is_struck = rule.end - rule.start > 0.7 * (piece.x1 - piece.x0)
                break
            at += 1
