"""The characters that a reader of the page would not see.

Those outside their clip or the page are known by their places. Any other suspect is drawn and
left out in turn, and is unseen if that changes nothing, unless it spells out a picture of writing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from msgspec import Struct

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.characters import Characters
from rnsr_pipeline.readers.pdf.clips import cutting_windows
from rnsr_pipeline.readers.pdf.objects import Boxes, Flags, Indexes, PageObjects, overlaps
from rnsr_pipeline.readers.pdf.pixels import Pixels, View
from rnsr_pipeline.readers.pdf.ruler import Ruler, Run
from rnsr_pipeline.readers.pdf.suspects import find_suspects, is_blank_on_paper

# Differences of colour, of 255.
FAINTEST_MARK = 8  # a pale watermark makes about 20
FAINTEST_WRITING = 48  # a scan's paper varies by less
# Shares of a letter's box.
LEAST_SHOWN = 0.25  # less of a letter than this, at the edge of a clip or cover, cannot be read
LEAST_MARKED = 0.06  # a letter's strokes fill a fifth or more; a neighbour's edge fills less
THIN_GLYPH, SNAP = 2.0, 0.6  # points: a minus may be drawn a pixel away from its box
SLIGHT_OVERLAP = 1.0  # points, as between lines that are set close
SAME_PLACE = 0.75  # points, between two copies of a letter
SMALLEST_TYPE, ORDINARY_TYPE = 1.01, 5.0  # points; a plan is all in small type, to be enlarged
MOST_TURNS = 4  # of drawing, in which suspects that lie on each other are told apart


class Unseen(Struct):
    """Indexes of characters."""

    hidden: set[int] = set()
    repeated: set[int] = set()  # unseen, but the same letter shows in the same place


def unseen_characters(
    page: Any, objects: PageObjects, characters: Characters, covers: list[Box], has_layers: bool
) -> Unseen:
    if not len(objects.texts):
        return Unseen()
    windows = cutting_windows(objects, page.get_bbox())
    suspects = find_suspects(objects, covers, has_layers)
    if not (windows or suspects.any()):
        return Unseen()
    letters = _letters_by_object(
        objects, characters, [*windows, *np.flatnonzero(suspects).tolist()]
    )
    unseen = {
        index
        for order in letters
        if order in windows
        for index in letters[order]
        if _is_outside(characters.outline(index), windows[order])
    }
    for order in letters:
        if suspects[order] and is_blank_on_paper(objects, order):
            unseen.update(letters[order])
    doubted = {
        order: inside
        for order in letters
        if suspects[order] and (inside := [n for n in letters[order] if n not in unseen])
    }
    if doubted:
        view = View(page, objects, objects.boxes[list(doubted)])
        if unmarked := set(_unmarked(view, objects, characters, doubted, np.flatnonzero(suspects))):
            background = view.draw(without=objects.texts, annotated=False)
            for word in _words(characters.text, unmarked):
                if not _lies_on_writing(view, background, characters, word):
                    unseen.update(word)
    repeated = _repeated(characters, unseen)
    hidden = unseen - repeated
    hidden -= set(_drawn_again(page, objects, characters, hidden, unseen))
    for word in _words(characters.text, hidden | repeated):
        if not hidden.isdisjoint(word):  # a figure and its correction may have digits in common
            hidden.update(word)
    repeated -= hidden
    return Unseen(_without_lone_points(characters.text, hidden, repeated), repeated)


def too_small(words: list[Run], ruler: Ruler) -> set[int]:
    """The characters of words that are mere specks, on a page of ordinary type."""
    sizes = [word.size for word in words]
    if not sizes or min(sizes) >= SMALLEST_TYPE or median(sizes) < ORDINARY_TYPE:
        return set()
    specks = [word for word in words if word.size < SMALLEST_TYPE]
    return {letter.start for word in specks for letter in ruler.letters_of(word)}


def _letters_by_object(
    objects: PageObjects, characters: Characters, chosen: list[int]
) -> dict[int, list[int]]:
    orders = {objects.handles[order]: order for order in chosen}
    letters = defaultdict(list)
    for index, owner in enumerate(characters.owners):
        if owner in orders and not characters.text[index].isspace():
            letters[orders[owner]].append(index)
    return letters


def _drawn_again(
    page: Any, objects: PageObjects, characters: Characters, hidden: set[int], unseen: set[int]
) -> Iterator[int]:
    """The hidden letters in whose place there is text that no other character accounts for.

    Of a letter that is drawn twice, pdfium gives only the first, and the second may show.
    """
    texts = objects.text_boxes
    doubled = [n for n in hidden if np.count_nonzero(_holds(texts, characters.outline(n))) > 1]
    if not doubled:
        return
    view = View(page, objects, characters.boxes[doubled])
    marks = _changes(view.draw(without=objects.texts[:0]), view.draw(without=objects.texts))
    for index, box in enumerate(characters.boxes.tolist()):
        if index not in unseen and not characters.text[index].isspace():
            view.part(marks, box)[:] = False
    yield from (n for n in doubled if _is_legible(view, marks, characters.outline(n)))


def _holds(boxes: Boxes, letter: Box) -> Flags:
    x, y = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2
    return (boxes[:, 0] < x) & (x < boxes[:, 2]) & (boxes[:, 1] < y) & (y < boxes[:, 3])


def _changes(before: Pixels, after: Pixels) -> Flags:
    changed = abs(after - before) >= FAINTEST_MARK
    return changed[..., 0] | changed[..., 1] | changed[..., 2]


def _is_outside(box: Box, window: Box) -> bool:
    width = min(box[2], window[2]) - max(box[0], window[0])
    height = min(box[3], window[3]) - max(box[1], window[1])
    area = (box[2] - box[0]) * (box[3] - box[1])
    return min(width, height) < 0 or width * height < LEAST_SHOWN * area


def _unmarked(
    view: View,
    objects: PageObjects,
    characters: Characters,
    letters: dict[int, list[int]],
    suspects: Indexes,
) -> Iterator[int]:
    """The letters that make no mark on the page."""
    orders = np.array(list(letters))
    is_painted = objects.modes[orders] != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    for order in orders[~is_painted].tolist():
        yield from letters[order]
    if not is_painted.any():
        return
    orders = orders[is_painted]
    bare = view.draw(without=suspects)
    turns = _turns(objects.boxes[orders])
    for turn in set(turns.tolist()):
        drawn = orders[turns == turn]
        marks = _changes(bare, view.draw(without=np.setdiff1d(suspects, drawn)))
        for index in (index for order in drawn.tolist() for index in letters[order]):
            box = calls.ink_box(characters.handle, index)
            # A letter that no font on this computer has is not drawn, and so proves nothing.
            if box[2] > box[0] and not _is_legible(view, marks, box):
                yield index


def _is_legible(view: View, marks: Flags, box: Box) -> bool:
    """Whether the marks in a letter's box reach far enough across it, and far enough down."""
    left, bottom, right, top = box
    dx, dy = (SNAP * (side < THIN_GLYPH) for side in (right - left, top - bottom))
    part = view.part(marks, (left - dx, bottom - dy, right + dx, top + dy))
    columns, rows = part.any(0), part.any(1)
    return bool(
        np.count_nonzero(part) > LEAST_MARKED * part.size
        and (dx or columns.sum() >= LEAST_SHOWN * columns.size)
        and (dy or rows.sum() >= LEAST_SHOWN * rows.size)
    )


def _turns(boxes: Boxes) -> Indexes:
    """For each box, the first turn that no box which it lies on has taken."""
    turns = np.zeros(len(boxes), np.intp)
    for number in range(1, len(boxes)):
        shared = np.minimum(*overlaps(boxes[:number], boxes[number]))
        taken = set(turns[:number][shared > SLIGHT_OVERLAP].tolist())
        turns[number] = min(set(range(MOST_TURNS)) - taken, default=0)
    return turns


def _words(text: str, indexes: set[int]) -> Iterator[range]:
    kept = "".join([letter if at in indexes else " " for at, letter in enumerate(text)])
    return (range(*word.span()) for word in re.finditer(r"\S+", kept))


def _lies_on_writing(view: View, background: Pixels, characters: Characters, word: range) -> bool:
    """Whether the page, without its text, varies both ways under most letters. A rule does not."""
    written = 0
    for left, top, right, bottom in calls.char_boxes(characters.handle, word):
        inset = (top - bottom) / 6  # to leave out the lines above and below
        part = view.part(background, (left, bottom + inset, right, top - inset))
        written += bool(part.size) and all(
            np.ptp(part, axis).max() > FAINTEST_WRITING for axis in (0, 1)
        )
    return 2 * written >= len(word)


def _repeated(characters: Characters, unseen: set[int]) -> set[int]:
    """A page that is printed in bands, for one, draws a line at their edge in both."""
    shown = defaultdict(list)
    for index, letter in enumerate(characters.text if unseen else ""):
        if index not in unseen:
            shown[letter].append(index)
    places = {c: characters.boxes[shown[c]] for c in {characters.text[at] for at in unseen}}
    return {
        index
        for index in unseen
        if (abs(places[characters.text[index]] - characters.boxes[index]) < SAME_PLACE).all(1).any()
    }


def _without_lone_points(text: str, hidden: set[int], repeated: set[int]) -> set[int]:
    """A comma or point beside a letter that shows is kept: a figure would change without it."""
    for word in _words(text, hidden):
        beside = [text[at : at + 1] for at in (word.start - 1, word.stop) if at not in repeated]
        if any(map(str.isalnum, beside)) and all(text[at] in ".," for at in word):
            hidden.difference_update(word)
    return hidden
