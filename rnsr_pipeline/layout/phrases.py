"""Words on a baseline make a line, and gaps cut the line into phrases."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeVar

from rnsr_pipeline.model.geometry import Kind, Line, Phrase, Rulings, Word, join_words
from rnsr_query.values.currencies import CURRENCY
from rnsr_query.values.numbers import NIL
from rnsr_query.values.periods import is_period

# All in multiples of the type size.
SAME_BASELINE = 0.3
WIDEST_SPACE = 0.72
WIDEST_SPACE_IN_FIGURE = 0.36  # "1 234" is one figure; "12  345" is two
TYPEWRITER_SPACE = 0.6
MARK_SIZE, MARK_REACH = 0.9, 0.7
MARK_RISE, HIGHEST_RISE, DEEPEST_DROP = 0.12, 0.8, 0.4
NARROWEST_SPACE = 0.1
LONGEST_FIGURE = 40  # characters

_FIGURE = re.compile(
    rf"[-−–+(]?(?:{CURRENCY})?[\W_]*\d[\W\d_]*?"
    rf"(?:{CURRENCY}|[kKmMBx]|bn|bps|pts|[CD][Rr]\.?|OD)?\W*(?:\([a-z]\))*"
)
_NIL = re.compile(rf"(?:{CURRENCY})? ?(?:{NIL}) ?%?|[*†‡#]{{1,4}}")
_TYPED_RULE = re.compile(r"[-_=─━═ +|]{5,}")
_SYMBOL = re.compile(CURRENCY)
_CLOSER = re.compile(r"\)?%?\)?|[CD][Rr]|OD|(?:\([a-z]\))+")
_DOTS = frozenset(".…·")
_FIGURE_END, _FIGURE_START = frozenset("0123456789)%—–"), frozenset("0123456789($€£¥—–-−")
_MAY_END_PHRASE = _FIGURE_END | _DOTS
_VALUES = (Kind.FIGURE, Kind.NIL)

_text, _is_raised = attrgetter("text"), attrgetter("raised")
_Placed = TypeVar("_Placed", Word, Phrase)


def mark_superscripts(words: list[Word]) -> None:
    """Put each small raised or lowered word on the baseline of the word that it belongs to."""
    sizes = {word.size for word in words}
    if not sizes or min(sizes) > MARK_SIZE * max(sizes):
        return
    levels: dict[tuple[float, float], list[Word]] = defaultdict(list)
    for level, run in groupby(words, attrgetter("base", "size")):
        levels[level] += run
    ordered, largest = sorted(levels), max(sizes)
    for base, size in (level for level in ordered if level[1] < MARK_SIZE * largest):
        low = bisect_left(ordered, (base - 1.5 * size,))
        high = bisect_left(ordered, (base + 1.5 * size,))
        hosts = [
            host
            for other_base, other_size in ordered[low:high]
            if size < MARK_SIZE * other_size
            and -DEEPEST_DROP < (rise := (other_base - base) / other_size) < HIGHEST_RISE
            and abs(rise) > MARK_RISE
            for host in levels[other_base, other_size]
        ]
        if hosts:
            _adopt(sorted(levels[base, size], key=attrgetter("x0")), hosts)


def _adopt(small: list[Word], hosts: list[Word]) -> None:
    runs = [[small[0]]]
    for previous, word in pairwise(small):
        if word.x0 - previous.x1 < word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        x0, x1 = run[0].x0, run[-1].x1
        if len(run) > 4 or any(len(word.text) > 12 for word in run):
            continue
        # A mark follows its word more often than it leads one.
        host = min(hosts, key=lambda h: min(abs(x0 - h.x1), abs(h.x0 - x1) + 0.5 * h.size))
        gap = min(x0 - host.x1, host.x0 - x1, key=abs)
        is_note = not re.search(r"[^\W\d]{3}|\d{3}|\d[.,]\d\d", "".join(map(_text, run)))
        if -0.3 * host.size < gap < MARK_REACH * host.size * (2 if is_note else 0.3):
            for word in run:
                word.base, word.raised = host.base, word.base < host.base


def words_to_lines(words: list[Word], walls: Rulings | None = None) -> list[Line]:
    """Lines from top to bottom. No phrase crosses one of the vertical `walls`."""
    if len(words) == 1:  # as in most boxes of a ruled table
        return [_line([make_phrase(words[:])])]
    return [_line(_cut(row, walls)) for row in _by_baseline(words)]


def phrases_to_lines(phrases: Iterable[Phrase]) -> list[Line]:
    return [_line(row) for row in _by_baseline(phrases)]


def make_phrase(words: list[Word]) -> Phrase:
    first, last = words[0], words[-1]
    text = first.text if first is last else join_words(words)
    main = last if first.raised else first
    if len(text) < LONGEST_FIGURE:
        is_marked = first is not last and any(map(_is_raised, words))
        kind = kind_of((is_marked and unmarked_text(words)) or text)
    else:
        kind = Kind.RULE if _TYPED_RULE.fullmatch(text) else Kind.TEXT
    return Phrase(words, text, first.x0, last.x1, main.base, main.size, kind, kind in _VALUES)


def unmarked_text(words: list[Word]) -> str:
    kept = [w for w in words if not w.raised or w.text in ("st", "nd", "rd", "th", "$", "%")]
    return join_words(kept) if kept else ""


@lru_cache(maxsize=20_000)
def kind_of(text: str) -> Kind:
    if is_period(text):
        return Kind.PERIOD
    if _FIGURE.fullmatch(text):
        return Kind.FIGURE
    if _TYPED_RULE.fullmatch(text):
        return Kind.RULE
    return Kind.NIL if _NIL.fullmatch(text) else Kind.TEXT


def _by_baseline(items: Iterable[_Placed]) -> list[list[_Placed]]:
    rows: list[list[_Placed]] = []
    limit = float("-inf")
    for item in sorted(items, key=attrgetter("base")):
        if item.base > limit or not rows:
            row: list[_Placed] = []
            rows.append(row)
            limit = item.base + SAME_BASELINE * min(item.size, 14)
        row.append(item)
    for row in rows:
        row.sort(key=attrgetter("x0"))
    return rows


def _line(phrases: list[Phrase]) -> Line:
    main = max(phrases, key=lambda phrase: len(phrase.text)) if phrases[1:] else phrases[0]
    return Line(phrases, main.base, main.size)


def _cut(row: list[Word], walls: Rulings | None) -> list[Phrase]:
    last = row[0]
    run = [last]
    runs, has_dots = [run], last.text[0] in _DOTS
    if walls and not any(
        w.start <= last.base + last.size and last.base - last.size <= w.end for w in walls.all
    ):
        walls = None
    for word in row[1:]:
        gap = (word.x0 - last.x1) / (word.size if word.size > last.size else last.size)
        if word.text[0] in _DOTS:
            has_dots = True
        elif gap > 2 * MARK_REACH:
            run, last = [word], word
            runs.append(run)
            continue
        elif (
            NARROWEST_SPACE < gap < WIDEST_SPACE
            and not (walls or word.attached)
            and last.text[-1] not in _MAY_END_PHRASE
        ):
            run.append(word)  # the common case, within a sentence
            last = word
            continue
        if gap < -0.5 and word.text == last.text and abs(word.x0 - last.x0) < 0.2 * word.size:
            continue  # printed twice, to look bold
        if (
            gap > WIDEST_SPACE
            or (last.text[-1] in _FIGURE_END and _parts_figures(last, word, gap))
            or (
                last.text[-1] in _DOTS
                and _is_dots(last)
                and not _is_dots(word)
                and gap > NARROWEST_SPACE
            )
            or (len(last.text) > 3 and last.text[-1] in _DOTS and _is_dots(last))
            or (
                word.text[0] in _DOTS
                and _is_dots(word)
                and not _is_dots(last)
                and (gap > NARROWEST_SPACE or len(word.text) > 1)
            )
            or (walls and gap > 0 and walls.crossing(last.x1 - 1, word.x0 + 1, word.base - 2))
        ) and not (word.raised and gap < 2 * MARK_REACH):
            run = [word]
            runs.append(run)
        else:
            touches = abs(gap) < NARROWEST_SPACE and not word.attached and _is_shattered(row)
            word.attached = touches or (word.attached and gap < 0.25)
            run.append(word)
        last = word
    if len(runs) == 1:
        return [make_phrase(run)]
    return _attach_signs(_attach_leaders(runs) if has_dots else [*map(make_phrase, runs)], walls)


def _is_shattered(row: list[Word]) -> bool:
    """Whether pdfium has guessed spaces between letters that touch, as it does for some fonts."""
    touching = [b for a, b in pairwise(row[:40]) if abs(b.x0 - a.x1) < NARROWEST_SPACE * a.size]
    return sum(len(word.text) == 1 and not word.attached for word in touching) > (len(row) > 4)


def _is_dots(word: Word) -> bool:
    return _DOTS.issuperset(word.text)


def _parts_figures(left: Word, right: Word, gap: float) -> bool:
    """Whether two figures that stand close are nevertheless two."""
    if right.text[0] not in _FIGURE_START or gap < 0.1:
        return False
    if Kind.TEXT in (kind_of(left.text), kind_of(right.text)):
        return right.text == "$" and kind_of(left.text) is not Kind.TEXT
    if left.text[-1] in "—–" or right.text in ("-", "–", "—"):
        return gap > TYPEWRITER_SPACE + 0.05
    groups_digits = left.text.lstrip("-−–(+$€£").isdigit() and re.match(r"\d{3}(?!\d)", right.text)
    if groups_digits:
        typed = abs((right.x1 - right.x0) / len(right.text) / right.size - gap) < 0.02
        return gap > WIDEST_SPACE_IN_FIGURE and not (typed and gap < TYPEWRITER_SPACE + 0.02)
    return gap > WIDEST_SPACE_IN_FIGURE or ("," in left.text and "," in right.text)


def _attach_leaders(runs: list[list[Word]]) -> list[Phrase]:
    phrases: list[Phrase] = []
    rejoin = False
    for run in runs:
        if phrases and all(map(_is_dots, run)):
            dots = join_words(run)
            if len(dots) > 3 or phrases[-1].leader or dots == "……":
                phrases[-1].leader += " " + dots
                rejoin = False
                continue
            rejoin = True  # a full stop or an ellipsis, within a sentence
        if rejoin and run[0].x0 - phrases[-1].x1 < WIDEST_SPACE * run[0].size:
            phrases[-1] = make_phrase(phrases[-1].words + run)
            rejoin = _is_dots(run[-1])
        else:
            phrases.append(make_phrase(run))
            rejoin = False
    return phrases


def _attach_signs(phrases: list[Phrase], walls: Rulings | None) -> list[Phrase]:
    """Join a `$`, `)` or `%` that stands apart to its figure."""
    symbols_trail = bool(_SYMBOL.fullmatch(phrases[-1].words[-1].text))
    joined: list[Phrase] = []
    for phrase in phrases:
        last = joined[-1] if joined else None
        if last is None:
            joined.append(phrase)
        elif phrase.kind is not Kind.TEXT and not symbols_trail and (opener := _opener(last)):
            if rest := last.words[:-1]:
                joined.insert(-1, make_phrase(rest))
            joined[-1] = make_phrase([opener, *phrase.words])
        elif last.kind is not Kind.TEXT and _closes(last, phrase, symbols_trail, walls):
            joined[-1] = make_phrase(last.words + phrase.words)
        else:
            joined.append(phrase)
    return joined


def _opener(phrase: Phrase) -> Word | None:
    word = phrase.words[-1]
    if len(phrase.words) == 1:
        return word if word.text in ("$", "€", "£", "¥", "₹", "US$", "(", "$(") else None
    return word if word.text == "$" and phrase.kind is Kind.TEXT else None


def _closes(figure: Phrase, phrase: Phrase, symbols_trail: bool, walls: Rulings | None) -> bool:
    if phrase.x0 - figure.x1 > 2.5 * figure.size or figure.kind is Kind.RULE:
        return False
    if walls and walls.crossing(figure.x1, phrase.x0, figure.base - 2):
        return False
    if figure.kind is Kind.PERIOD:
        return phrase.text == ")"
    is_mark = phrase.size < 0.8 * figure.size and re.fullmatch(r"(?:\(\w\),? ?)+", phrase.text)
    if is_mark:
        for word in phrase.words:
            word.raised = True
    trails = symbols_trail and _SYMBOL.fullmatch(phrase.text)
    return bool(is_mark or trails or _CLOSER.fullmatch(phrase.text.replace(" ", "")))
