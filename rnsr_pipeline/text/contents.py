"""Headings that a PDF itself lists: in its bookmarks, or on a printed contents page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from rnsr_pipeline.model.document import Document, Heading, Page
from rnsr_query.values.vocabulary import any_word

FEWEST_ENTRIES = 4
FRONT_PAGES = 12
_CONTENTS = re.compile(rf"(?im)^\W*(?:table of )?{any_word('contents')}\W*$")
_ENTRY = re.compile(
    r"(?=.*[^\W\d_]{2})(.*[^ .·…_])(?:[ .·…_]{2,}+|\.)((?:[A-Z]-)?\d{1,4}|[ivx]{1,5})"
)
_MEANINGLESS = re.compile(
    r"(?i)\W*(?:(?:page|seite|scan|slide|image|img|untitled|bookmark)?[\W_]*\d*|_.*|.*\.(?:pdf|docx?|tiff?|jpe?g))"
)


def squashed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def sound_bookmarks(document: Document) -> list[Heading]:
    """None, if they are only a scanner's page numbers or do not follow the pages."""
    marks = [mark for mark in document.bookmarks if not _MEANINGLESS.fullmatch(mark.title)]
    in_order = sum(a.page <= b.page for a, b in pairwise(marks))
    pages = {mark.page for mark in marks}
    if len(marks) < max(2, len(document.bookmarks) / 2) or in_order < 0.8 * (len(marks) - 1):
        return []
    if len(pages) == 1 and len(document.pages) > 3:
        return []
    placed: list[Heading] = []
    for mark in sorted(marks, key=lambda mark: mark.page):
        floor = placed[-1].char_start if placed and placed[-1].page == mark.page else 0
        wanted = squashed(mark.title)[:40]
        lines = _lines(document.pages[mark.page - 1])
        start = next(
            (at for at, line in lines if at >= floor and squashed(line).startswith(wanted)), floor
        )
        placed.append(Heading(mark.title, mark.level, mark.page, start))
    return placed


def listed_headings(document: Document) -> tuple[list[Heading], dict[int, range]]:
    """Where the contents' entries are really printed, and the part of each page that lists them."""
    entries: list[tuple[str, int | None]] = []
    listings: dict[int, range] = {}
    for page in document.pages[:FRONT_PAGES]:
        lines = list(_lines(page))
        found = [
            (at, line, match)
            for at, line in lines
            if len(line) < 250 and (match := _ENTRY.fullmatch(line))
        ]
        numbers = [int(match[2]) for *_, match in found if match[2].isdigit()]
        rising = sum(a <= b for a, b in pairwise(numbers))
        is_named = _CONTENTS.search(page.text) or page.number - 1 in listings or "...." in page.text
        if is_named and len(numbers) >= FEWEST_ENTRIES and rising >= 0.8 * (len(numbers) - 1):
            listings[page.number] = range(found[0][0], found[-1][0] + len(found[-1][1]))
            entries += [
                (m[1].strip(" ."), int(m[2]) if m[2].isdigit() else None) for *_, m in found
            ]
    return _located(entries, document, listings) if entries else [], listings


def _located(
    entries: list[tuple[str, int | None]], document: Document, listings: dict[int, range]
) -> list[Heading]:
    """Printed page numbers are not the PDF's, so the entries found vote on the difference."""
    keys = [squashed(title)[:40] for title, _ in entries]
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    openings = {title[:2].lower() for title, _ in entries}
    for page in document.pages:
        lines = list(_lines(page))
        for (at, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
            if (
                len(line) < 130
                and line[:2].lower() in openings
                and at not in listings.get(page.number, ())
            ):
                for key in {squashed(line)[:40], squashed(line + following[:60])[:40]}:
                    places[key].append((page.number, at))
    votes = Counter(
        shift
        for key, (_, printed) in zip(keys, entries, strict=True)
        if printed is not None
        for shift in {page - printed for page, _ in places[key]}
    )
    shift, agreeing = votes.most_common(1)[0] if votes else (0, 0)
    headings = []
    for key, (title, printed) in zip(keys, entries, strict=True):
        expected = (printed or 0) + shift
        near = [place for place in places[key] if abs(place[0] - expected) <= 2] or places[key][
            : len(places[key]) == 1
        ]
        if near:
            headings.append(
                Heading(title, 0, *min(near, key=lambda place: abs(place[0] - expected)))
            )
        elif (
            printed and agreeing >= max(3, len(entries) / 2) and 0 < expected <= len(document.pages)
        ):
            headings.append(Heading(title, 0, expected, 0))
    return headings


def _lines(page: Page) -> Iterator[tuple[int, str]]:
    return ((match.start(), match[0]) for match in re.finditer(r"\S.*", page.text))
