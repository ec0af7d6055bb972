"""A pdfium text page as a string, with one character for each of pdfium's indexes."""

import ctypes
import re
import unicodedata
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.objects import NARROWEST_TEXT, Boxes, PageObjects

NOTHING = "\u200b"  # keeps the index of a character that has become part of another
ACCENT_RISE = 0.5  # of a letter's height: an accent is raised so far at most, over a capital
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛ˊˋ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328\u0301\u0300",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}\u0300-\u036f]")
_DOTTED = {"ı": "i", "ȷ": "j"}  # the forms on which an accent is set


def keep_missing_glyphs(objects: PageObjects) -> None:
    """Call this before the text page is made.

    A lone glyph that no font on this computer has, as is usual with Japanese, has no width, and
    pdfium would leave it out. Outlined text is wider by its outline.
    """
    narrow = objects.blanks.tolist()
    fonts = list(map(calls.object_font, [objects.handles[order] for order in narrow]))
    lacking = {font for font in set(fonts) if not calls.font_is_embedded(font)}
    for order, font in zip(narrow, fonts, strict=True) if lacking else ():
        if font in lacking and objects.modes[order] == raw.FPDF_TEXTRENDERMODE_FILL:
            shape = ctypes.cast(objects.handles[order], raw.FPDF_PAGEOBJECT)
            raw.FPDFTextObj_SetTextRenderMode(shape, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(shape, 10 * NARROWEST_TEXT)
            raw.FPDFPageObj_Transform(shape, 1, 0, 0, 1, 0, 0)  # which measures it again


class Characters:
    """It lasts while its text page is open."""

    def __init__(self, text_page: Any) -> None:
        self.handle = calls.address(text_page.raw)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range()
        if len(self.text) != count:
            codes = calls.each(calls.char_code, self.handle, range(count))
            self.text = "".join([chr(n) if 0 <= n <= 0x10FFFF else "\ufffd" for n in codes])
        if _ACCENT.search(self.text):
            self._set_accents([accent.start() for accent in _ACCENT.finditer(self.text)])

    @cached_property
    def owners(self) -> list[int | None]:
        """The text object of each character."""
        return calls.each(calls.char_object, self.handle, range(len(self.text)))

    @cached_property
    def boxes(self) -> Boxes:
        """Left, bottom, right and top of each character, as wide as its advance."""
        boxes = list(calls.char_boxes(self.handle, range(len(self.text))))
        return np.array(boxes).reshape(-1, 4)[:, [0, 3, 2, 1]]

    def outline(self, index: int) -> Box:
        """The box of a character's ink, or its whole box if it has none."""
        box = calls.ink_box(self.handle, index)
        return box if box[2] > box[0] and box[3] > box[1] else tuple(self.boxes[index].tolist())

    def without(self, indexes: Collection[int]) -> str:
        """The text, with spaces for some of its characters."""
        if not indexes:
            return self.text
        letters = list(self.text)
        for index in indexes:
            letters[index] = " "
        return "".join(letters)

    def _set_accents(self, accents: list[int]) -> None:
        """Make one character of each letter and the accent that is drawn over or under it."""
        letters = list(self.text)
        left, bottom, right, top = self.boxes.T
        for index in accents:
            x0, y0, x1, y1 = self.outline(index)
            x, y = (x0 + x1) / 2, (y0 + y1) / 2
            under = (
                (left < x) & (x < right) & (bottom < y) & (y < top + ACCENT_RISE * (top - bottom))
            )
            hosts = [at for at in np.flatnonzero(under).tolist() if letters[at].isalpha()]
            if letters[index].isascii():  # which is more often a sign of its own
                hosts = [at for at in hosts if abs(at - index) == 1]
            elif letters[index] not in _ACCENTS and index and not hosts:
                hosts = [index - 1]  # a combining mark, which belongs to what it follows
            mark = _ACCENTS.get(letters[index], letters[index])
            for host in sorted(set(hosts) - {index}, key=lambda at: abs(at - index))[:1]:
                whole = unicodedata.normalize(
                    "NFC", _DOTTED.get(letters[host], letters[host]) + mark
                )
                if len(whole) == 1:
                    is_inside = len("".join(letters[max(index - 1, 0) : index + 2]).strip()) == 3
                    letters[host], letters[index] = whole, NOTHING if is_inside else " "
        self.text = "".join(letters)
