"""Which of the lines that stand out on a PDF's pages are its headings, and at what level."""

import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from rnsr_pipeline.layout.headings import LARGER, NUMBERED
from rnsr_pipeline.model.document import Document, Heading
from rnsr_pipeline.text.contents import listed_headings, sound_bookmarks, squashed

MOST_A_PAGE, ALWAYS_ALLOWED = 2.5, 12  # beyond these, the weakest are left out
RUNNING_SHARE = 0.25  # a heading on so many of the pages is a running header
MOST_REPEATS = 3
DENSE_BOOKMARKS = 0.3  # a page; sparser ones get the printed headings under them
_INFERRED = 1_000  # levels from here on are below any that the file states
_CAPTION = re.compile(r"(?i)(?:table|figure|fig\.|chart|source|notes?:)\W*[\d:]")
_MAJOR = ("part", "chapter", "title", "schedule", "annex", "appendix", "teil", "kapitel")


def choose_headings(document: Document) -> list[Heading]:
    """In reading order. Headings that have a style of their own, as in Word, are all kept."""
    stated = [heading for heading in document.headings if not heading.size]
    if not any(page.body_size for page in document.pages) and not document.bookmarks:
        return stated
    marks = sound_bookmarks(document)
    if len(marks) > DENSE_BOOKMARKS * len(document.pages):
        return marks
    listed, listings = listed_headings(document)
    sizes: Counter[float] = Counter()
    for page in document.pages:
        sizes[page.body_size] += len(page.text)
    body = sizes.most_common(1)[0][0] or 10.0
    printed = [
        h for h in document.headings if h.size and h.char_start not in listings.get(h.page, ())
    ]
    styles = {(h.page, h.char_start): h for h in printed}
    weights = dict(
        zip(styles, _weights(list(styles.values()), body, len(document.pages)), strict=True)
    )
    for entry in listed:
        place = entry.page, entry.char_start
        style = styles.get(place)
        styles[place] = replace(
            entry, size=style.size if style else body * LARGER, bold=not style or style.bold
        )
        weights[place] = 10
    room = max(ALWAYS_ALLOWED, int(MOST_A_PAGE * len(document.pages)))
    best = sorted(
        (place for place in weights if weights[place] > 0), key=lambda place: -weights[place]
    )
    chosen = {
        (h.page, h.char_start): h for h in _levelled([styles[place] for place in best[:room]])
    }
    chosen |= {(heading.page, heading.char_start): heading for heading in stated}
    marked = {(mark.page, mark.char_start) for mark in marks}
    rest = [heading for place, heading in chosen.items() if place not in marked]
    return sorted([*marks, *rest], key=lambda heading: (heading.page, heading.char_start))


def _weights(headings: list[Heading], body: float, pages: int) -> list[float]:
    """How much each looks like a heading. One at or below zero is none."""

    def pattern(heading: Heading) -> str:
        return squashed(
            re.sub(r"^\d+ | \d+$", "", heading.title)
            if heading.char_start < 200 and not NUMBERED.fullmatch(heading.title)
            else heading.title
        )

    seen: dict[str, set[int]] = defaultdict(set)
    for heading in headings:
        seen[pattern(heading)].add(heading.page)
    weights = []
    for heading in headings:
        title, on = heading.title, seen[pattern(heading)]
        words, is_numbered = title.split(), bool(NUMBERED.match(title))
        is_larger = heading.size > LARGER * body
        is_running = len(on) >= max(3, RUNNING_SHARE * pages) or (
            heading.char_start < 200 and heading.page - 1 in on
        )
        weight = 4 * min(0.6, heading.size / body - 1) + 0.5 * is_larger + 0.8 * heading.bold
        weight += 1.2 * is_numbered + 0.4 * title.isupper()
        weight -= (
            0.8 * (len(on) > MOST_REPEATS)
            + 0.6 * title.endswith(":")
            + 0.8 * bool(_CAPTION.match(title))
        )
        weight -= 1.3 * (title.endswith(".") and len(words) > 6) + 0.03 * max(0, len(words) - 10)
        if not (is_larger or heading.bold):  # plain type: only a short number and title will do
            is_title = sum(word[0].islower() for word in words) <= len(words) / 2 or len(words) < 7
            weight -= 2 * (
                not is_title or title[-1] in ".:" or not (is_numbered or title.isupper())
            )
        is_broken = title[-1] in ",;" or title[0].islower() or len(title) > 250
        weights.append(0 if is_broken or (is_running and heading.page > min(on)) else weight)
    return weights


def _levelled(headings: list[Heading]) -> list[Heading]:
    """All of a series, such as Item 1 to Item 16, get its commonest level, however each is set."""

    def series(heading: Heading) -> str:
        number = NUMBERED.match(heading.title)
        shape = re.sub(r"\d+", "0", number["decimal"] or "").rstrip(".") if number else ""
        return (
            f"{number['word'].lower()} {len(re.findall('[.][0-9]', number[0]))}"
            if number and number["word"]
            else shape * ("." in shape)
        )

    levels: dict[str, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        levels[series(heading)][_level(heading)] += 1
    return [
        replace(h, level=levels[series(h)].most_common(1)[0][0] if series(h) else _level(h))
        for h in headings
    ]


def _level(heading: Heading) -> int:
    """By type size and weight, and within those by the depth of its number."""
    depth, number = 8, NUMBERED.match(heading.title)
    if number and (number["word"] or "").lower() in _MAJOR:
        return _INFERRED
    if number:
        parts = len(re.findall(r"\d+", number[0]))
        depth = (
            1 if number["roman"] else 2 if number["letter"] else parts + 2 * (not number["word"])
        )
    return (
        _INFERRED
        + 20 * (100 - min(99, round(heading.size)))
        + 10 * (not heading.bold)
        + min(depth, 9)
    )
