"""A pdfium text page to words, grouped by the direction they run in."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain
from math import hypot
from operator import attrgetter
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.model.geometry import Word, upright
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.overprint import is_overprinted, printed_once

# pdfium marks a hyphen at a line's end with U+0002 or U+FFFE, and joins the two lines.
_WORD = re.compile(r"([^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe])")
_WORD_OR_LEADER = re.compile(
    r"(\.{4,}|…{2,}|(?:(?!\.{4}|……)[^\s\x02\ufffe])+[\x02\ufffe]?|[\x02\ufffe])"
)
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_ODD = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ufffe\uffff\ud800-\udfffﬀ-ﬆ]")
_SPELLING = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\u200b": "", "\ufeff": ""} | _LIGATURES
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|cmbx|-bd|-sb", re.IGNORECASE)
_FORCE_BOLD = 1 << 18

SLANTED = 4  # the direction of a watermark or stamp that runs at no right angle
UNEVEN_ENDS = 0.15  # of a word's height: its ends differ so when it carries a raised mark
WIDEST_LETTER = 0.8  # of the type size, on average: a wider word may hide a gap
TOUCHING = 0.05  # of the type size
HIDDEN_GAP = 0.3  # of the type size


def words_by_direction(text_page: Any) -> dict[int, list[Word]]:
    """Words by the quarter turns, anticlockwise, that their baseline makes in PDF space."""
    handle = calls.address(text_page.raw)
    text = _characters(text_page, handle)
    pieces = (_WORD_OR_LEADER if "...." in text or "……" in text else _WORD).split(text)
    ends = list(accumulate(map(len, pieces)))  # of each gap and each word, in turn
    found = _Ruler(handle).measure(pieces[1::2], ends[:-1:2], ends[1::2])
    if is_overprinted(found[0]):
        starts = [at for at, letter in enumerate(text) if not letter.isspace()]
        letters = _Ruler(handle).measure(
            [text[at] for at in starts], starts, [n + 1 for n in starts]
        )
        found[0] = printed_once(found[0], letters[0])
    if _ODD.search(text):
        for turns, words in found.items():
            for word in words:
                if _ODD.search(word.text):
                    word.text = _ODD.sub(_respell, _paired(word.text))
            found[turns] = [word for word in words if word.text]
    return {turns: words for turns, words in found.items() if words}


def _respell(odd: re.Match[str]) -> str:
    return _SPELLING.get(odd[0], "\ufffd")


def _characters(text_page: Any, handle: int) -> str:
    """The page's text with one character for each of pdfium's character indexes."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range()
    if len(text) == count:
        return text
    codes = calls.each(calls.char_code, handle, range(count))
    return "".join([chr(code) if 0 <= code <= 0x10FFFF else "\ufffd" for code in codes])


def _paired(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Ruler:
    """Measures words by their two end characters, and asks for a style only where it may change."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._bold_fonts: dict[int, bool] = {}

    def measure(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> dict[int, list[Word]]:
        found: dict[int, list[Word]] = defaultdict(list)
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
            if text[-1] == "." and not turns and _has_point_inside(text, first, last):
                letters = self.measure(text, range(start, end), range(start + 1, end + 1))
                run = _regroup(sorted(chain(*letters.values()), key=attrgetter("x0")))
                run[0].attached = bool(words) and abs(run[0].x0 - words[-1].x1) < TOUCHING * size
                words += run
            elif (
                (even and 0 < x1 - x0 < WIDEST_LETTER * size * (end - start))
                or end - start == 1
                or turns == SLANTED
            ):
                words.append(Word(text, x0, x1, base, size, bold, attached))
            else:
                letters = self.measure(text, range(start, end), range(start + 1, end + 1))
                for direction, run in letters.items():
                    found[direction] += _regroup(run)
        return found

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
        return turns, base, size, self._bold_fonts[font]


def _has_point_inside(text: str, first: tuple[float, ...], last: tuple[float, ...]) -> bool:
    """Overprinted text can come out of order, so that 1.9 is given as "19." instead."""
    digit = first[2] - first[0]
    is_level = first[1] == last[1] and -digit < last[0] - first[0]
    return text[:-1].isdigit() and is_level and last[0] - first[0] < (len(text) - 1.7) * digit


def _is_even(top: float, bottom: float, last_top: float, last_bottom: float) -> bool:
    allowed = UNEVEN_ENDS * abs(top - bottom)
    return abs(bottom - last_bottom) <= allowed and abs(top - last_top) <= 2 * allowed


def _is_bold(handle: int, index: int) -> bool:
    name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    text_page = ctypes.cast(handle, raw.FPDF_TEXTPAGE)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), flags)
    return bool(_BOLD_NAME.search(name.value) or flags.value & _FORCE_BOLD)


def _regroup(letters: list[Word]) -> list[Word]:
    """Letters to words, broken where the baseline moves or a gap opens."""
    words = letters[:1]
    for letter in letters[1:]:
        word = words[-1]
        size = max(word.size, letter.size)
        touching = -size < letter.x0 - word.x1 < HIDDEN_GAP * size
        completes_pair = "\udc00" <= letter.text <= "\udfff"
        if completes_pair or (touching and abs(letter.base - word.base) < 0.12 * size):
            word.text += letter.text
            word.x1, word.size = max(word.x1, letter.x1), size
        else:
            letter.attached = touching
            words.append(letter)
    return words
