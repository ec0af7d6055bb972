"""Mark struck-out and hidden text within a string, so that it can pass through a library.

Readers add the marks. `Flow` takes the marked text out, and sets it apart from the page's body.
"""

import re
from typing import NamedTuple

from rnsr_pipeline.model.content import Deletion, Hidden, SetApart
from rnsr_pipeline.readers.symbol_fonts import in_unicode

STRUCK, HIDDEN, END = "\ufdd0", "\ufdd1", "\ufdd2"  # Unicode keeps these for a program's own use
TAB = "⇥"  # anydoc turns a tab into a space, so it is given this in its place
_MARK = re.compile(f"[{STRUCK}{HIDDEN}{END}]")
_WITHIN_A_LINE = re.compile(rf"[^\n\r\t{TAB}]+")
_MARKED = re.compile(rf"(?:[{STRUCK}{HIDDEN}][^{END}]*{END})+")
_BETWEEN_SPACES = re.compile(rf"(?<= )(?:{_MARKED.pattern} )+")
_PASSAGE = re.compile(rf"([{STRUCK}{HIDDEN}])[^{END}]*{END}(?:\s*\1[^{END}]*{END})*")


class Look(NamedTuple):
    """What a run's formatting does to its meaning."""

    symbol_font: str = ""
    is_struck: bool = False
    is_hidden: bool = False

    def applied_to(self, text: str) -> str:
        text = in_unicode(text, self.symbol_font)
        if self.is_hidden or self.is_struck:
            return marked(text, HIDDEN if self.is_hidden else STRUCK)
        return text


PLAIN = Look()


def marked(text: str, mark: str) -> str:
    """Each line and tab stop is marked by itself, since they may be parted later."""
    return _WITHIN_A_LINE.sub(rf"{mark}\g<0>{END}", _MARK.sub("", text))


def seen(text: str) -> str:
    return _MARKED.sub("", _BETWEEN_SPACES.sub("", text)) if END in text else text


def set_apart(text: str) -> list[SetApart]:
    return [
        Deletion(words) if passage[1] == STRUCK else Hidden(words)
        for passage in _PASSAGE.finditer(text)
        if (words := _MARK.sub("", passage[0]).strip())
    ]
