"""A pdfium text page to words, grouped by the direction they run in."""

import ctypes
import re
from collections import defaultdict
from math import hypot
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.layout.geometry import Word
from rnsr_pipeline.readers import pdfium_calls as calls

# pdfium marks a hyphen at a line's end with U+0002 or U+FFFE, and joins the two lines.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_LEADER = re.compile(r"(\.{4,}|…{2,})")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_ODD = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ufffe\uffff\ud800-\udfffﬀ-ﬆ]")
_SPELLING = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\u200b": "", "\ufeff": ""} | _LIGATURES
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|cmbx|-bd|-sb", re.IGNORECASE)
_FORCE_BOLD = 1 << 18

UNEVEN_ENDS = 0.15  # of a word's height: its ends differ so when it carries a raised mark
WIDEST_LETTER = 0.8  # of the type size, on average: a wider word may hide a gap
HIDDEN_GAP = 0.3  # of the type size


def upright(box: tuple[float, ...], turns: int) -> tuple[float, float, float, float]:
    """A box in PDF space as seen with text of that direction upright, y growing downwards."""
    left, top, right, bottom = box
    if turns == 0:
        return left, -top, right, -bottom
    if turns == 1:
        return bottom, left, top, right
    if turns == 2:
        return -right, bottom, -left, top
    return -top, -right, -bottom, -left


def words_by_direction(text_page: Any) -> dict[int, list[Word]]:
    """Words by the quarter turns, anticlockwise, that their baseline makes in PDF space."""
    handle = calls.address(text_page.raw)
    text = _characters(text_page, handle)
    spans = [match.span() for match in _WORD.finditer(text)]
    if "...." in text or "……" in text:
        spans = [part for span in spans for part in _around_leaders(text, *span)]
    found: dict[int, list[Word]] = defaultdict(list)
    previous_end = -1
    fonts: dict[int, bool] = {}
    for (start, end), turns, word, suspect in _measure(handle, text, spans, fonts):
        word.attached = start == previous_end
        previous_end = end
        if suspect:
            letters = [(index, index + 1) for index in range(start, end)]
            found[turns] += _regroup([row[2] for row in _measure(handle, text, letters, fonts)])
        else:
            found[turns].append(word)
    if _ODD.search(text):
        for words in found.values():
            for word in words:
                word.text = _ODD.sub(
                    lambda odd: _SPELLING.get(odd[0], "\ufffd"), _paired(word.text)
                )
    return {turns: kept for turns, words in found.items() if (kept := [w for w in words if w.text])}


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


def _around_leaders(text: str, start: int, end: int) -> list[tuple[int, int]]:
    spans = []
    for part in filter(None, _LEADER.split(text[start:end])):
        spans.append((start, start + len(part)))
        start += len(part)
    return spans


def _measure(
    handle: int, text: str, spans: list[tuple[int, int]], fonts: dict[int, bool]
) -> list[tuple[tuple[int, int], int, Word, bool]]:
    """Each span's direction and word, from its two end characters, and whether to look closer."""
    firsts = [start for start, _ in spans]
    measured = []
    for span, first, last, (a, b, c, d, _, _), (x, y), size, font in zip(
        spans,
        calls.structs(calls.char_box, handle, firsts, 4),
        calls.structs(calls.char_box, handle, [end - 1 for _, end in spans], 4),
        calls.structs(calls.char_matrix, handle, firsts, 6),
        calls.origins(handle, firsts),
        calls.each(calls.char_size, handle, firsts),
        map(calls.object_font, calls.each(calls.char_object, handle, firsts)),
        strict=True,
    ):
        if size < 0:
            a, b, size = -a, -b, -size
        if a >= abs(b):
            turns, base, size = 0, -y, size * abs(d)
            x0, top, _, bottom = first
            _, last_top, x1, last_bottom = last
        else:
            turns = 2 if -a >= abs(b) else 1 if b > 0 else 3
            base, size = upright((x, y, x, y), turns)[1], size * hypot(c, d)
            x0, top, _, bottom = upright(first, turns)
            _, last_top, x1, last_bottom = upright(last, turns)
        height = abs(top - bottom)
        if not 0.4 * height < size < 2.5 * height:  # Type 3 fonts state no usable size
            size = height or size or 1.0
        bold = fonts.get(font)
        if bold is None:
            bold = fonts[font] = _is_bold(handle, span[0])
        start, end = span
        suspect = end - start > 1 and (
            abs(bottom - last_bottom) > UNEVEN_ENDS * height
            or abs(top - last_top) > 2 * UNEVEN_ENDS * height
            or not 0 < x1 - x0 < WIDEST_LETTER * size * (end - start)
        )
        word = Word(text[start:end], x0, x1 if x1 > x0 else x0, base, size, bold)
        measured.append((span, turns, word, suspect))
    return measured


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
        if touching and abs(letter.base - word.base) < 0.12 * size:
            word.text += letter.text
            word.x1, word.size = max(word.x1, letter.x1), size
        else:
            letter.attached = touching
            words.append(letter)
    return words
