"""A page's characters to words, grouped by the direction they run in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import copy
from itertools import accumulate, pairwise

from rnsr_pipeline.model.scripts import RIGHT_TO_LEFT
from rnsr_pipeline.readers.pdf.overprint import is_overprinted, printed_once
from rnsr_pipeline.readers.pdf.right_to_left import right_to_left_words
from rnsr_pipeline.readers.pdf.ruler import SLANTED, Ruler, Run
from rnsr_pipeline.readers.pdf.touching import join_touching
from rnsr_pipeline.readers.pdf.vertical import DOWNWARDS, UPRIGHT_IN_COLUMNS, take_columns

# pdfium marks a hyphen at a line's end with U+0002 or U+FFFE, and joins the two lines.
_WORD = re.compile(r"([^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe])")
_WORD_OR_LEADER = re.compile(
    r"(\.{4,}|…{2,}|(?:(?!\.{4}|……)[^\s\x02\ufffe])+[\x02\ufffe]?|[\x02\ufffe])"
)
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_ODD = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ufffe\uffff\ud800-\udfffﬀ-ﬆ]")
_SPELLING = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\u200b": "", "\ufeff": ""} | _LIGATURES
_NOT_LATIN = re.compile(r"[^\x00-\u036f\u2000-\u26ff]")  # most pages have none, and need no more


def words_by_direction(
    ruler: Ruler, text: str, start: int = 0, cuts: Sequence[int] = ()
) -> dict[int, list[Run]]:
    """Words by the quarter turns, anticlockwise, that their baseline makes in PDF space.

    The text is that of the characters from `start` on. Their order is not trusted across `cuts`.
    """
    is_odd, is_latin = _ODD.search(text), not _NOT_LATIN.search(text)
    mirrored: dict[int, list[Run]] = {}
    if not is_latin and RIGHT_TO_LEFT.search(text):
        text, mirrored = right_to_left_words(ruler, text, start)
    found = ruler.measure(*_split(text, start, cuts))
    if is_overprinted(found[0]):
        places = [at for at, letter in enumerate(text) if not letter.isspace()]
        starts = [start + at for at in places]
        letters = ruler.measure([text[at] for at in places], starts, [at + 1 for at in starts])
        found[0] = printed_once(found[0], letters[0])
    for turns in found.keys() - {SLANTED}:
        found[turns] = join_touching(found[turns], ruler)
    if not is_latin and UPRIGHT_IN_COLUMNS.search(text):
        found[0], columns = take_columns(found[0])
        found[DOWNWARDS] += columns
    for turns, words in mirrored.items():
        found[turns] += words
    if is_odd:
        for turns, words in found.items():
            for word in words:
                if _ODD.search(word.text):
                    word.parts = word.parts or [copy(word)]
                    word.text = _ODD.sub(_respell, _paired(word.text))
            found[turns] = [word for word in words if word.text]
    return {turns: words for turns, words in found.items() if words}


def _split(text: str, start: int, cuts: Sequence[int]) -> tuple[list[str], list[int], list[int]]:
    """The text, start and end of each run of characters that has no space or cut in it."""
    pieces = (_WORD_OR_LEADER if "...." in text or "……" in text else _WORD).split(text)
    edges = list(accumulate(map(len, pieces), initial=start))
    texts, starts, ends = pieces[1::2], edges[1:-1:2], edges[2::2]
    if not cuts:
        return texts, starts, ends
    spans = [
        span
        for first, end in zip(starts, ends, strict=True)
        for span in pairwise(
            [first, *cuts[bisect_right(cuts, first) : bisect_left(cuts, end)], end]
        )
    ]
    texts = [text[first - start : end - start] for first, end in spans]
    return texts, [first for first, _ in spans], [end for _, end in spans]


def _respell(odd: re.Match[str]) -> str:
    return _SPELLING.get(odd[0], "\ufffd")


def _paired(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
