"""Lines that may be headings. Which of them are is decided with the whole document in view."""

import re

from rnsr_pipeline.model.document import Heading
from rnsr_pipeline.model.geometry import Kind, Line

LONGEST_LINE = 110
LARGER = 1.12  # than the body's type
# A number, or a word and a number, that opens a heading.
NUMBERED = re.compile(
    r"(?:(?P<word>(?i:part|chapter|article|title|schedule|annex|appendix|exhibit|section|item|note|teil|kapitel|§))"
    r" ?(?:\d+[A-C]?(?:\.\d+)*|[IVXL]+|[A-Z])\b[.:]?|(?P<decimal>\d\d?(?:\.\d\d?)+\.?|\d\d?\.?)"
    r"|(?P<roman>[IVX]+\.)|(?P<letter>[A-Z]\.))(?: +[-–—:]? *(?=[^\W\d_a-z])|$)"
)
_ANCHOR = re.compile(r"\w*_\S*\d\S*")  # a link's target that a converter left in the text


def heading_of(line: Line, text: str, body_size: float, is_apart: bool) -> Heading | None:
    """`is_apart` says that there is space above it. Its page and offset are left to the caller."""
    if len(text) > LONGEST_LINE or len(line.phrases) > 3:
        return None
    if not is_apart and not any(
        w.bold or w.size > LARGER * body_size for phrase in line.phrases for w in phrase.words
    ):
        return None
    words = [w for phrase in line.phrases for w in phrase.words if not w.raised]
    if "_" in text:
        words = [word for word in words if not _ANCHOR.fullmatch(word.text)]
    size = max((word.size for word in words), default=0)
    words = [word for word in words if word.size > 0.6 * size]
    if not words:
        return None
    bold = all(word.bold for word in words[len(words) > 1 and not words[0].text.isalpha() :])
    stands_out = words[-1].size > LARGER * body_size or (bold and size > 0.9 * body_size)
    if not (
        stands_out
        or (is_apart and size > 0.9 * body_size and (text.isupper() or NUMBERED.match(text)))
    ):
        return None
    kept = [
        phrase for phrase in line.phrases if phrase.x0 <= words[-1].x0 and phrase.x1 >= words[0].x1
    ]
    if not kept or len(kept) > 2 or kept[-1].kind is not Kind.TEXT:
        return None
    is_whole = len(words) == sum(len(phrase.words) for phrase in kept)
    title = " ".join([p.text for p in kept] if is_whole else [word.text for word in words])
    return Heading(title, 0, 0, 0, round(size, 1), bold) if re.search(r"\w\w", title) else None
