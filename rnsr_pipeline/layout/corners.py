"""Find the text that stands in the top left corner of a ruled box, as a form's labels do."""

from rnsr_pipeline.model.document import Piece
from rnsr_pipeline.model.geometry import Drawing

# In type sizes.
WIDEST_INDENT = 1.2  # from the box's left wall
HIGHEST_TOP, LOWEST_TOP = 1.7, 0.5  # of the box, above the baseline
INSIDE = 1.5  # points from the wall: the box's top reaches so far, and an underline does not


def mark_corners(pieces: list[Piece], drawing: Drawing) -> None:
    for piece in pieces if drawing.vertical.all else ():
        x, y, size = piece.x0, piece.base, piece.size
        for wall in drawing.vertical.between(x - WIDEST_INDENT * size, x + INSIDE):
            top = y - HIGHEST_TOP * size, y - LOWEST_TOP * size
            if wall.start < y < wall.end and drawing.horizontal.crossing(*top, wall.at + INSIDE):
                piece.opens_box = True
