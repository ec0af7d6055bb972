"""Mirror a page that is read from right to left, so that its columns and labels come first."""

from itertools import pairwise

from rnsr_pipeline.layout.phrases import words_to_lines
from rnsr_pipeline.model.content import PlacedWords, TaggedCell
from rnsr_pipeline.model.geometry import Kind, Line, Ruling, Strokes, mirror_image
from rnsr_pipeline.model.scripts import RIGHT_TO_LEFT, is_right_to_left

LEAST_ROWS = 2  # of labels and figures, for a table to decide the direction of its page


def mirror_if_right_to_left(placed: PlacedWords, tagged: list[list[TaggedCell]]) -> None:
    text = " ".join([word.text for word in placed.words])
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return
    lines = words_to_lines(placed.words)
    from_right = sum(map(_label_side, lines))
    if not (from_right > 0 if abs(from_right) >= LEAST_ROWS else is_right_to_left(text)):
        return
    for line in lines:
        words = [word for phrase in line.phrases for word in phrase.words]
        for word, following in pairwise(words):
            word.attached = following.attached
        words[-1].attached = False
    for word in placed.words:
        word.x0, word.x1, word.mirrored = -word.x1, -word.x0, True
    for cell in (cell for table in tagged for cell in table):
        cell.boxes = [mirror_image(box) for box in cell.boxes]
    placed.strokes, placed.mirrored = _mirrored(placed.strokes), True


def _label_side(line: Line) -> int:
    """1 for a row of figures with a Hebrew or Arabic label at its right, -1 for one at its left."""
    left, right = line.phrases[0], line.phrases[-1]
    if left.is_value and RIGHT_TO_LEFT.search(right.text):
        return 1
    return -(right.is_value and left.kind is Kind.TEXT and not RIGHT_TO_LEFT.search(line.text))


def _mirrored(strokes: Strokes) -> Strokes:
    return Strokes(
        [Ruling(rule.at, -rule.end, -rule.start) for rule in strokes.horizontal],
        [Ruling(-wall.at, wall.start, wall.end) for wall in strokes.vertical],
        [Ruling(edge.at, -edge.end, -edge.start) for edge in strokes.shade_edges],
        [mirror_image(box) for box in strokes.art],
    )
