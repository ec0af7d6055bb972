"""Let the places of glyphs decide their order and the spaces between them.

pdfium gives characters in about the order of drawing, and guesses at spaces and line ends.
"""

import ctypes
from itertools import pairwise
from math import dist
from operator import attrgetter

import numpy as np
import pypdfium2.raw as raw

from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.characters import Characters
from rnsr_pipeline.readers.pdf.objects import PageObjects
from rnsr_pipeline.readers.pdf.ruler import HIDDEN_GAP, Ruler, Run

# Of the type size.
TOUCHING = 0.06  # the thinnest space is a tenth
KERNED = 0.2  # neighbours in a word overlap by less
COLLISION = 0.5  # of a letter's width: if two share more, one text is printed over another
LIGATURE = 3  # letters at most, which share one box
LEAST_NESTING = 0.5  # points: the width of the smallest full stop
_LINE_END = [ord("\r"), ord("\n")]  # as pdfium guesses one


def has_nested_text(objects: PageObjects) -> bool:
    """Whether any text is drawn in a gap of other text, as the point of 7.6 may be."""
    left, bottom, right, top = objects.text_boxes.T
    same_line = (bottom[1:] <= top[:-1]) & (top[1:] >= bottom[:-1])
    shared = np.minimum(right[1:], right[:-1]) - np.maximum(left[1:], left[:-1])
    nests = (left[1:] > left[:-1]) != (right[1:] > right[:-1])
    return bool((same_line & nests & (shared > LEAST_NESTING)).any())


def out_of_order(characters: Characters) -> list[int]:
    """Where each text starts and ends that is given after a letter which stands to its right."""
    text, owners, left = characters.text, characters.owners, characters.boxes[:, 0]
    back = (np.flatnonzero(left[1:] < left[:-1] - LEAST_NESTING) + 1).tolist()
    inner = {owners[at] for at in back if not any(map(str.isspace, text[at - 1 : at + 1]))}
    return [
        index
        for index, (before, owner) in enumerate(pairwise(owners if inner else ()), 1)
        if before != owner and (before in inner or owner in inner)
    ]


def join_touching(words: list[Run], ruler: Ruler) -> list[Run]:
    """Make one word of those that touch, or that fit into each other, on a baseline."""
    groups: list[list[Run]] = []
    base = reach = float("-inf")
    last = None
    for word in sorted(words, key=attrgetter("base", "x0")):
        if word.x0 < reach and word.base == base and last:
            if not groups or groups[-1][-1] is not last:
                groups.append([last])
            groups[-1].append(word)
            reach = max(reach, word.x1 + TOUCHING * word.size)
        else:
            base, reach = word.base, word.x1 + TOUCHING * word.size
        last = word
    if not groups:
        return words
    joined: dict[int, list[Run]] = {id(word): [] for group in groups for word in group}
    joined |= {id(group[0]): _join(group, ruler) for group in groups}
    return [made for word in words for made in joined.get(id(word), [word])]


def _join(group: list[Run], ruler: Ruler) -> list[Run]:
    parts = group
    if any(b.x0 < a.x1 - KERNED * a.size for a, b in pairwise(group)):
        parts = sorted((n for word in group for n in ruler.letters_of(word)), key=attrgetter("x0"))
        parts = _once_each(parts)
        if any(map(_collide, parts, parts[1:])):
            return group
    has_leader = "...." in "".join([part.text for part in parts])
    runs = [[parts[0]]]
    for before, part in pairwise(parts):
        part.attached = _is_linked(before, part, ruler)
        if part.attached and not (has_leader and (before.text[-1] == ".") != (part.text[0] == ".")):
            runs[-1].append(part)
        else:
            runs.append([part])
    return [Run.of(run) for run in runs]


def _once_each(letters: list[Run]) -> list[Run]:
    """Without the second of a letter that is printed twice in one place."""
    kept = letters[:1]
    for letter in letters[1:]:
        if not any(
            letter.text == other.text and _collide(other, letter) for other in kept[-LIGATURE:]
        ):
            kept.append(letter)
    return kept


def _collide(a: Run, b: Run) -> bool:
    is_ligature = 0 < b.start - a.start < LIGATURE and (a.x0, a.x1) == (b.x0, b.x1)
    return not is_ligature and a.x1 - b.x0 > COLLISION * min(a.x1 - a.x0, b.x1 - b.x0)


def _is_linked(a: Run, b: Run, ruler: Ruler) -> bool:
    """Whether no space shows between two neighbours."""
    last, gap = a.start + len(a.text) - 1, (b.x0 - a.x1) / a.size
    if b.start == last + 1:
        return gap < HIDDEN_GAP
    if gap > TOUCHING:
        return False
    if (
        b.start == last + 3
        and calls.each(calls.char_code, ruler.handle, (last + 1, last + 2)) == _LINE_END
    ):
        return True
    ends = a.text[-1] + b.text[0]
    if not ends.isalpha() and (ends[1].isalpha() or (ends[0].isalpha() and ends[1].isdigit())):
        return False  # two cells with no margin, or a capital that is kerned over a full stop
    (owner,) = calls.each(calls.char_object, ruler.handle, [last])
    if calls.text_mode(ctypes.c_void_p(owner)) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return False  # the places in an OCR layer are rough
    # A letter's box takes in any ink that leans over the space, so its origin is used instead.
    (_, origin, _, font), (_, next_origin, _, _) = (
        calls.char_style(ruler.handle, index) for index in (last, b.start)
    )
    advance = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(ctypes.cast(font, raw.FPDF_FONT), ord(ends[0]), 1, advance)
    if not advance.value and ends.isdigit():  # the font does not say, but figures never lean far
        return True
    return -KERNED < dist(origin, next_origin) / a.size - advance.value < TOUCHING
