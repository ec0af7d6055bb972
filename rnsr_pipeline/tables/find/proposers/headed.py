"""A header, and the records that are alike under it, down the page and over pages."""

from collections.abc import Iterator
from operator import attrgetter

from rnsr_pipeline.model.geometry import Kind, Line
from rnsr_pipeline.tables.find.amounts import Amount, has_total_label
from rnsr_pipeline.tables.find.stitch import starts_anew
from rnsr_pipeline.tables.find.titles import CAPTION
from rnsr_pipeline.tables.labels import is_carried

MOST_LINES_UNDER_HEADER = 8  # before the first amount
MOST_NOTE_LINES = 40  # between two records
LEAST_HEADINGS = 3
LONGEST_HEADING = 6  # words, on average
HEADING_REACH = 3.0  # type sizes, sideways from the amounts
HEADER_LEADING = 1.5  # type sizes, between the lines of one header
SAME_WORDS = 0.6  # the share of a header's words that its repeat has, on a poor scan too


def headed_runs(items: list[Amount]) -> Iterator[list[Amount]]:
    """Stretches of items that are alike, each from its header to a total or another header."""
    run: list[Amount] = []
    words: set[str] = set()
    for item in items:
        if run and _goes_on(run[-1], item, words):
            run.append(item)
            continue
        if run:
            yield run
        header = header_over(item)
        lines = item.page.lines[slice(*header)] if header else []
        widest = max((len(line.phrases) for line in lines), default=0)
        is_list = widest > LEAST_HEADINGS or min(widest, len(item.line.phrases)) >= LEAST_HEADINGS
        run, words = [item] * is_list, words_of(lines)
    if run:
        yield run


def under_one_header(groups: list[list[Amount]]) -> list[list[Amount]]:
    """A column's items of every shape, parted where a new shape has a header of its own."""
    firsts = {group[0] for group in groups}
    parts: list[list[Amount]] = []
    for item in sorted((item for group in groups for item in group), key=attrgetter("place")):
        header = header_over(item) if item in firsts else None
        if not parts or (header and (item.page.number, header[0]) > parts[-1][-1].place):
            parts.append([])
        parts[-1].append(item)
    return parts


def _goes_on(last: Amount, item: Amount, words: set[str]) -> bool:
    if item.page is last.page:
        between = last.page.lines[last.index + 1 : item.index]
        return len(between) <= MOST_NOTE_LINES and not any(
            _closes(line) or (heads(line, item) and not repeats(line, words)) for line in between
        )
    below, above = last.page.lines[last.index + 1 :], item.page.lines[: item.index]
    if item.page.number != last.page.number + 1 or any(map(_closes, below)):
        return False
    if starts_anew(*("\n".join(n.text for n in lines) for lines in (above, last.page.lines))):
        return False
    return any(repeats(line, words) for line in above) or not header_over(item)


def _closes(line: Line) -> bool:
    if CAPTION.match(line.phrases[0].text):
        return True
    has_figure = any(phrase.is_value for phrase in line.phrases)
    return has_figure and has_total_label(line) and not is_carried(line.text)


def header_over(item: Amount) -> tuple[int, int] | None:
    """The range of the lines that head the first record of a table."""
    lines = item.page.lines
    for index in reversed(range(max(0, item.index - MOST_LINES_UNDER_HEADER - 1), item.index)):
        if heads(lines[index], item):
            return whole_header(lines, index, item.index)
        if _closes(lines[index]):
            break
    return None


def heads(line: Line, item: Amount) -> bool:
    """Whether a line is short phrases with no figures, one of them over an amount."""
    phrases, amount = line.phrases, item.phrase
    if len(phrases) < min(len(item.line.phrases), max(LEAST_HEADINGS, len(item.line.phrases) / 3)):
        return False
    return (
        len(phrases) > 1
        and any(p.overlap(amount.x0, amount.x1) > -HEADING_REACH * p.size for p in phrases)
        and _is_wording(line)
    )


def _is_wording(line: Line) -> bool:
    phrases = line.phrases
    figures = sum(p.kind is not Kind.TEXT or p.text[0].isdigit() for p in phrases)
    labels = sum(p.text.endswith(":") for p in phrases)
    is_short = sum(len(p.words) for p in phrases) <= LONGEST_HEADING * len(phrases)
    return 5 * figures < len(phrases) and 2 * labels < len(phrases) and is_short


def whole_header(lines: list[Line], index: int, limit: int) -> tuple[int, int]:
    """With the lines that its headings wrap from and onto, up to `limit`."""

    def wraps(outer: int, inner: int) -> bool:
        line, main = lines[outer], lines[index]
        is_close = abs(line.base - lines[inner].base) < HEADER_LEADING * main.size
        is_alike = line.size < 1.1 * main.size and line.phrases[0].bold == main.phrases[0].bold
        is_narrow = all(p.x1 - p.x0 < 12 * p.size for p in line.phrases)
        return is_close and is_alike and is_narrow and _is_wording(line)

    top, end = index, index + 1
    while top > max(0, index - 2) and wraps(top - 1, top):
        top -= 1
    while end < min(limit, index + 2) and lines[end].x0 > lines[index].x0 and wraps(end, end - 1):
        end += 1
    return top, end


def words_of(lines: list[Line]) -> set[str]:
    return {word.text for line in lines for phrase in line.phrases for word in phrase.words}


def repeats(line: Line, header_words: set[str]) -> bool:
    if len(line.phrases) < 2:
        return False
    words = words_of([line])
    shared = len(words & header_words)
    return shared >= SAME_WORDS * len(words) and 2 * shared >= len(header_words)
