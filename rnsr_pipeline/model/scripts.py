"""Text that is read from right to left, as Hebrew and Arabic are."""

import re

from bidi import get_display

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LEFT_TO_RIGHT = re.compile(rf"[^\W\d_{_LETTERS}]")
_OPENING = re.compile(r"(?<!\S)[)\]]+(?=\w)")
_CLOSING = re.compile(r"(?<=[^\s(\[])[(\[]+(?!\w)")
_PERCENT_FIRST = re.compile(rf"(?<=[{_LETTERS}] )%(\d+(?:[.,]\d+)*)")  # as Arabic prints it
_MIRRORED = str.maketrans("()[]", ")(][")


def is_right_to_left(text: str) -> bool:
    """Whether half or more of its words are."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    words = text.split()
    count = sum(bool(RIGHT_TO_LEFT.search(word)) for word in words)
    return count >= sum(bool(_LEFT_TO_RIGHT.search(word)) for word in words)


def reorder(text: str, is_right_to_left: bool) -> str:
    """From the order of reading to the order on the page from left to right, or back."""
    return str(get_display(text, base_dir="R" if is_right_to_left else "L"))


def as_read(words: list[str], spaces: list[str], from_right: bool) -> str:
    """Join words that stand from left to right, each after its space, in the order of reading.

    `from_right` says that their page is read so, and then any such word decides for its line.
    """
    shown = [reorder(word, True) if RIGHT_TO_LEFT.search(word) else word for word in words]
    line = "".join([space + word for space, word in zip(spaces, shown, strict=True)])
    line = reorder(line, bool(RIGHT_TO_LEFT.search(line)) if from_right else is_right_to_left(line))
    line = _PERCENT_FIRST.sub(r"\1%", line)
    # Some PDFs name a bracket for its shape and some for its meaning, so its place decides.
    for wrong in (_OPENING, _CLOSING):
        line = wrong.sub(lambda brackets: brackets[0].translate(_MIRRORED), line)
    return line
