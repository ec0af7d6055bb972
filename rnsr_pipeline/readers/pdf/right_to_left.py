"""Words of Hebrew and Arabic lines, made from the places of their letters."""

import re
import unicodedata
from collections import defaultdict
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from rnsr_pipeline.model.scripts import RIGHT_TO_LEFT, reorder
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.objects import NARROWEST_TEXT
from rnsr_pipeline.readers.pdf.ruler import HIDDEN_GAP, SAME_LEVEL, Ruler, Run

# In type sizes. A letter with marks, or a ligature, may have only the box and level of some ink.
NARROWEST_SPACE = 0.18
HIGHEST_MARK = 0.4
_LINE = re.compile(r"[^\r\n]+")
_LAM_ALEF = re.compile("ل[آأإا]")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")  # a letter's form in one place in a word
_DIRECTION_MARKS = dict.fromkeys([0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F)])


def right_to_left_words(ruler: Ruler, text: str, start: int) -> tuple[str, dict[int, list[Run]]]:
    """The text with spaces for its right-to-left lines, and the words of those by direction."""
    letters: dict[int, list[Run]] = defaultdict(list)

    def take(line: re.Match[str]) -> str:
        if not RIGHT_TO_LEFT.search(line[0]):
            return line[0]
        for turns, found in ruler.letters(line[0], start + line.start()).items():
            letters[turns] += found
        return " " * len(line[0])

    rest = _LINE.sub(take, text)
    for letter in letters.get(0, ()):
        letter.x0 = min(letter.x0, calls.char_style(ruler.handle, letter.start)[1][0])
    return rest, {turns: _words(found) for turns, found in letters.items()}


def _words(letters: list[Run]) -> list[Run]:
    marks = [letter for letter in letters if _is_mark(letter)]
    placed = [letter for letter in letters if not (_is_mark(letter) or _is_guessed(letter))]
    glyphs = [_glyph(list(same)) for _, same in groupby(placed, attrgetter("base", "x0", "x1"))]
    hosts = [glyph for glyph in glyphs if not glyph.text.isspace()]
    for mark in marks if hosts else ():
        host = min(hosts, key=lambda glyph: _distance(mark, glyph))
        host.text, host.parts = host.text + mark.text, [*host.parts, mark]
    words = [word for row in _rows(glyphs) for word in _cut(row)] if hosts else marks
    for word in words:
        if RIGHT_TO_LEFT.search(word.text):
            word.text = _SHAPED.sub(_unshaped, reorder(word.text, is_right_to_left=True))
        word.text = word.text.translate(_DIRECTION_MARKS)
    return [word for word in words if word.text]


def _is_mark(letter: Run) -> bool:
    return unicodedata.category(letter.text) == "Mn"


def _is_guessed(letter: Run) -> bool:
    """Whether it is a space that pdfium has added, which has no width."""
    return letter.text.isspace() and letter.x1 - letter.x0 < NARROWEST_TEXT


def _distance(mark: Run, glyph: Run) -> float:
    x = (mark.x0 + mark.x1) / 2
    rise = abs(mark.base - glyph.base)
    across = -glyph.size if mark.x0 == glyph.x0 else max(glyph.x0 - x, x - glyph.x1)
    return across + rise * (rise > glyph.size / 2)


def _unshaped(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", letter[0])


def _glyph(letters: list[Run]) -> Run:
    """The letters of one ligature, from left to right. pdfium gives most of them so."""
    text = "".join([letter.text for letter in letters])
    text = text[::-1] if _LAM_ALEF.fullmatch(text) else text
    return replace(letters[0], text=text, attached=False, parts=letters)


def _rows(glyphs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for glyph in sorted(glyphs, key=attrgetter("base")):
        first = rows[-1][0] if rows else glyph
        furthest = HIGHEST_MARK if glyph.size == first.size else SAME_LEVEL
        if not rows or glyph.base - first.base > furthest * glyph.size:
            rows.append([])
        rows[-1].append(glyph)
    for row in rows:
        base = row[len(row) // 2].base
        for glyph in row:
            glyph.base = base
    return [sorted(row, key=lambda glyph: glyph.x0 + glyph.x1) for row in rows]


def _cut(row: list[Run]) -> list[Run]:
    """Its words, each with its letters from left to right."""
    words: list[list[Run]] = [[]]
    for before, glyph in pairwise([row[0], *row]):
        widest = HIDDEN_GAP if _is_mark(before.parts[-1]) else NARROWEST_SPACE
        if glyph.text.isspace() or glyph.x0 - before.x1 > widest * glyph.size:
            words.append([])
        if not glyph.text.isspace():
            words[-1].append(glyph)
    return [Run.of(word) for word in words if word]
