"""Take the numbers in the margin of a pleading, a transcript or a bill out of its sentences."""

from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter
from statistics import median

from rnsr_pipeline.layout.phrases import words_to_lines
from rnsr_pipeline.model.content import Furniture, PageContent, PlacedWords
from rnsr_pipeline.model.geometry import Line, Word

FEWEST_NUMBERS = 4
LONGEST_NUMBER = 4  # digits
STEPS = (1, 5)  # every line is numbered, or every fifth
FULL_PAGE = 20  # numbers: pleading paper has 25 to 32
EVEN_STEPS = 0.15  # of the distance between two numbers
PROSE_WORDS = 7  # on a line that is part of a sentence, and no item of a list
RUN_ON = 0.3  # of the lines go on with the sentence above, where only lines are numbered
UNCOUNTED = 0.2  # of the numbers may have an extra line after them, as a formula makes
MOST_ROWS = 0.4  # of the lines have cells; a pleading's caption has some, and a table more
HEADING_REACH = 2.5  # type sizes above its first number, where a table's column has a heading


def take_line_numbers(page: PageContent) -> None:
    placed = next((block for block in page.blocks if isinstance(block, PlacedWords)), None)
    if placed is None or not (numbers := _count_in_margin(placed.words)):
        return
    taken = set(map(id, numbers))
    rest = [word for word in placed.words if id(word) not in taken]
    top = numbers[0].base - HEADING_REACH * numbers[0].size
    beside = [word for word in rest if top < word.base < numbers[-1].base + numbers[-1].size]
    edge = max(number.x1 for number in numbers)
    if not beside or min(word.x0 for word in beside) < edge:
        return
    if _are_line_numbers(numbers, words_to_lines(beside)):
        placed.words = rest
        page.blocks.append(Furniture("Line numbers", " ".join(word.text for word in numbers)))


def _count_in_margin(words: list[Word]) -> list[Word]:
    """The leftmost column of numbers, if it counts up."""
    figures = [word for word in words if word.text.isdecimal() and len(word.text) <= LONGEST_NUMBER]
    if len(figures) < FEWEST_NUMBERS:
        return []
    first = min(figures, key=attrgetter("x0"))
    column = sorted(
        (w for w in figures if w.x0 < first.x1 + first.size / 2), key=attrgetter("base")
    )
    steps = {int(lower.text) - int(upper.text) for upper, lower in pairwise(column)}
    return column if len(column) >= FEWEST_NUMBERS and any(steps == {n} for n in STEPS) else []


def _are_line_numbers(numbers: list[Word], lines: list[Line]) -> bool:
    """Rather than those of the items of a list, or the rows of a table."""
    rows = sum(len(n.phrases) > 2 or (len(n.phrases) == 2 and n.phrases[1].is_value) for n in lines)
    if rows > MOST_ROWS * len(lines):
        return False
    lengths = [sum(len(phrase.words) for phrase in line.phrases) for line in lines]
    run_on = sum(
        length >= PROSE_WORDS and below.text[0].islower()
        for length, below in zip(lengths, lines[1:], strict=False)
    )
    step = int(numbers[1].text) - int(numbers[0].text)
    bases = [line.base for line in lines]
    levels = [bisect_left(bases, number.base - number.size / 2) for number in numbers]
    # An item of a list has one number, however many lines it takes.
    counts_lines = sum(b - a > step for a, b in pairwise(levels)) < UNCOUNTED * len(numbers)
    if counts_lines and run_on >= RUN_ON * len(lines):
        return True
    gaps = [lower.base - upper.base for upper, lower in pairwise(numbers)]
    is_printed_paper = len(numbers) >= FULL_PAGE and max(gaps) < (1 + EVEN_STEPS) * min(gaps)
    has_blanks = len(set(levels)) < len(levels) or levels[-1] == len(lines)
    reads_as_prose = run_on > 1 or median(lengths) >= PROSE_WORDS
    return is_printed_paper and numbers[0].text == "1" and (has_blanks or reads_as_prose)
