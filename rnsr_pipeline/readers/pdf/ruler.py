"""Measure runs of a text page's characters as words, by the direction that they run in."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from math import hypot

import pypdfium2.raw as raw

from rnsr_pipeline.model.geometry import Word, upright
from rnsr_pipeline.readers.pdf import calls

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|cmbx|-bd|-sb", re.IGNORECASE)
_FORCE_BOLD = 1 << 18

SLANTED = 4  # the direction of a watermark or stamp that runs at no right angle
UNEVEN_ENDS = 0.15  # of a word's height: its ends differ so when it carries a raised mark
WIDEST_LETTER = 0.8  # of the type size, on average: a wider word may hide a gap
HIDDEN_GAP = 0.3  # of the type size
SAME_LEVEL = 0.12  # of the type size: baselines that are nearer than this are one


class Run(Word):
    """A word of a text page. Unless it is made of `parts`, its characters follow `start`."""

    start: int = 0
    parts: "Sequence[Run]" = ()

    @classmethod
    def of(cls, parts: "Sequence[Run]") -> "Run":
        """One word of several that stand in this order."""
        first, text = parts[0], "".join([part.text for part in parts])
        if len(parts) == 1:
            return first
        x1, size = max(part.x1 for part in parts), max(part.size for part in parts)
        return cls(text, first.x0, x1, first.base, size, first.bold, first.attached, parts=parts)


class Ruler:
    """Measures words by their two end characters, and asks for a style only where it may change."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._bold_fonts: dict[int, bool] = {}

    def measure(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> dict[int, list[Run]]:
        found: dict[int, list[Run]] = defaultdict(list)
        words = found[0]
        turns, base, size, bold, previous_end = 0, 0.0, 0.0, True, -1
        level_top = level_bottom = reach = 0.0
        for text, start, end, first, last in zip(
            texts,
            starts,
            ends,
            calls.char_boxes(self.handle, starts),
            calls.char_boxes(self.handle, [end - 1 for end in ends]),
            strict=True,
        ):
            x0, top, _, bottom = first
            _, last_top, x1, last_bottom = last
            if bold or turns or x0 > reach or top != level_top or bottom != level_bottom:
                turns, base, size, bold = self._style(start, first)
                words, level_top, level_bottom = found[turns], top, bottom
                if turns and turns != SLANTED:
                    x0, top, _, bottom = upright(first, turns)
                    _, last_top, x1, last_bottom = upright(last, turns)
            reach = x1 + size
            attached, previous_end = start == previous_end, end
            even = top == last_top or _is_even(top, bottom, last_top, last_bottom)
            # A figure's point may be drawn after its digits, and so be given after them.
            even = even and not (
                text[-1] in ".," and text[-2:-1].isdigit() and self._goes_back(end)
            )
            if (
                (even and 0 < x1 - x0 < WIDEST_LETTER * size * (end - start))
                or end - start == 1
                or turns == SLANTED
            ):
                words.append(Run(text, x0, x1, base, size, bold, attached, False, False, start))
            else:
                for direction, run in self.letters(text, start).items():
                    found[direction] += _regroup(run)
        return found

    def letters(self, text: str, start: int) -> dict[int, list[Run]]:
        end = start + len(text)
        return self.measure(text, range(start, end), range(start + 1, end + 1))

    def letters_of(self, word: Run) -> list[Run]:
        if word.parts:
            return [letter for part in word.parts for letter in self.letters_of(part)]
        if len(word.text) == 1:
            return [word]
        return [letter for run in self.letters(word.text, word.start).values() for letter in run]

    def _goes_back(self, end: int) -> bool:
        before, last = calls.char_boxes(self.handle, [end - 2, end - 1])
        return last[0] < before[0]

    def _style(self, index: int, box: tuple[float, ...]) -> tuple[int, float, float, bool]:
        """A character's direction, baseline, type size and weight."""
        (a, b, c, d), (x, y), size, font = calls.char_style(self.handle, index)
        if size < 0:
            a, b, size = -a, -b, -size
        if b and min(abs(a), abs(b)) > 0.25 * max(abs(a), abs(b)):
            return SLANTED, -y, size, False
        if a >= abs(b):
            turns, base, size, height = 0, -y, size * abs(d), box[1] - box[3]
        else:
            turns = 2 if -a >= abs(b) else 1 if b > 0 else 3
            base, size = upright((x, y, x, y), turns)[1], size * hypot(c, d)
            height = box[2] - box[0] if turns % 2 else box[1] - box[3]
        if not 0.4 * height < size < 2.5 * height:  # Type 3 fonts state no usable size
            size = abs(height) or size or 1.0
        if font not in self._bold_fonts:
            self._bold_fonts[font] = _is_bold(self.handle, index)
        return turns, round(base, 2), size, self._bold_fonts[font]


def _is_even(top: float, bottom: float, last_top: float, last_bottom: float) -> bool:
    allowed = UNEVEN_ENDS * abs(top - bottom)
    return abs(bottom - last_bottom) <= allowed and abs(top - last_top) <= 2 * allowed


def _is_bold(handle: int, index: int) -> bool:
    name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    text_page = ctypes.cast(handle, raw.FPDF_TEXTPAGE)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), flags)
    return bool(_BOLD_NAME.search(name.value) or flags.value & _FORCE_BOLD)


def _regroup(letters: list[Run]) -> list[Run]:
    """Letters to words, broken where the baseline moves, a gap opens or a letter goes back."""
    words = [copy(letter) for letter in letters[:1]]
    for before, letter in pairwise(letters):
        word = words[-1]
        size = max(word.size, letter.size)
        touching = before.x0 - SAME_LEVEL * size < letter.x0 < word.x1 + HIDDEN_GAP * size
        completes_pair = "\udc00" <= letter.text <= "\udfff"
        if completes_pair or (touching and abs(letter.base - word.base) < SAME_LEVEL * size):
            word.text += letter.text
            word.x1, word.size = max(word.x1, letter.x1), size
        else:
            letter.attached = touching
            words.append(copy(letter))
    return words
