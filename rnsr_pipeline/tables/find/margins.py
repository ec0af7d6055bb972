"""Part a table from a caption that stands in the margin beside it."""

from rnsr_pipeline.layout.phrases import phrases_to_lines
from rnsr_pipeline.model.geometry import Line, Phrase
from rnsr_pipeline.tables.find.found import phrases_of
from rnsr_pipeline.tables.find.rows import LOOSEST_WRAP
from rnsr_pipeline.tables.find.titles import CAPTION

LEAST_ROWS_BESIDE = 2  # one line beside a caption may be the rest of it


def part_margin_caption(lines: list[Line]) -> list[list[Line]]:
    """The regions to read in turn. The caption follows the lines that it stands beside."""
    for index, line in enumerate(lines[1:], 1):
        if line.phrases[1:] or not CAPTION.match(line.phrases[0].text):
            continue
        caption = _wrapped(line.phrases[0], lines[index + 1 :])
        end = sum(other.base <= caption[-1].base + 1 for other in lines)
        rest = phrases_to_lines(p for p in phrases_of(lines[index:end]) if p not in caption)
        x0, x1 = min(p.x0 for p in caption), max(p.x1 for p in caption)
        beside = [lines[index - 1], *rest]
        is_clear = all(n.x0 > x1 for n in beside) or all(n.x1 < x0 for n in beside)
        if is_clear and sum(len(n.phrases) > 1 for n in rest) >= LEAST_ROWS_BESIDE:
            margin = phrases_to_lines(caption)
            return [lines[:index] + rest, margin, *part_margin_caption(lines[end:])]
    return [lines]


def _wrapped(first: Phrase, below: list[Line]) -> list[Phrase]:
    phrases = [first]
    for line in below:
        if line.base - phrases[-1].base > LOOSEST_WRAP * first.size:
            break
        phrases += [p for p in line.phrases if p.overlap(first.x0, first.x1) > 0]
    return phrases
