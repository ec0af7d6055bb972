"""What a document is known by: its title, date and words, and a sketch that links its versions."""

import re
from heapq import nsmallest
from itertools import chain
from zlib import crc32

from msgspec import Struct

from rnsr_pipeline.model.document import Document
from rnsr_pipeline.records.labelled.fields import Field
from rnsr_pipeline.text.terms import count_terms
from rnsr_query.values.dates import MONTHS, read_date
from rnsr_query.values.dates_in_text import split_dates
from rnsr_query.values.label_meanings import meaning_of
from rnsr_query.values.periods import periods_in
from rnsr_query.values.vocabulary import words

SKETCH_SIZE = 64
SAMPLE = 60_000  # characters
FEWEST_WORDS = 40
OPENING = 1_200  # characters
MOST_TERMS = MOST_NAMES = 60
NAMED_WITHIN = 2_500  # characters of either end
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+(?: [A-ZÀ-Þ][^\W\d_]+)+")
_OWN_DATE = re.compile(
    r"(?i)(?:(?!due|delivery|payment|birth)\w+ )?dated?|date of issue|issued|sent"
    r"|(?:rechnungs|beleg-?)?datum|fecha"
)
# What stands before a document's own date, unless that opens a line.
_DATED = re.compile(r"(?im)(?:^|dated?|made on|as of|vom)\s*(?=(.{6,32}))")


class Profile(Struct):
    date: str | None
    sketch: list[int]  # the least hashes of its runs of four words
    numbers: dict[str, str]  # its own reference numbers, by label
    title: str
    opening: str
    periods: list[str]
    terms: dict[str, int]
    characters: int
    names: list[str]  # of people and firms, near its start and its end


def profile_of(document: Document, fields: list[Field], title: str) -> Profile:
    text = "\n".join(page.text[:SAMPLE] for page in document.pages[:25])[:SAMPLE]
    opening = [field for field in fields if field.page == 1]
    labelled = (field.value.date for field in opening if _OWN_DATE.fullmatch(field.key))
    written = map(_opening_date, _DATED.findall(text[:1_500]))
    said = re.findall(r"\w+", text.lower())
    fours = zip(said, said[1:], said[2:], said[3:], strict=False)
    runs = {crc32(run.encode()) for run in map(" ".join, fours)}
    numbers = {
        f.key.lower(): f.text
        for f in opening
        if re.search(r"(?i)(?:\bno|nr|number|#|^invoice|^ref\w*)\.?$", f.key)
    }
    sketch = nsmallest(SKETCH_SIZE, runs) if len(said) >= FEWEST_WORDS else []
    day = next(filter(None, chain(labelled, written)), None)
    # A report's own period is the first that it names, and is earlier than its date.
    named = (
        periods_in(line)
        for line in text[:OPENING].split("\n")
        if re.search("(?i)end|year|quarter", line)
    )
    periods = next(filter(None, named), None) or periods_in(day or "")
    spread = document.pages[:: 1 + len(document.pages) // 25]
    terms = count_terms(" ".join(page.text[: SAMPLE // len(spread)] for page in spread), MOST_TERMS)
    size = sum(len(page.text) for page in document.pages)
    return Profile(
        day,
        sketch,
        numbers,
        title,
        text[: min(OPENING, 300 + size // 20)],
        sorted(periods),
        terms,
        size,
        _names(text),
    )


def _names(text: str) -> list[str]:
    """Runs of words with capitals, without those that are also used in lower case or as labels."""
    ends = (
        text if len(text) < 2 * NAMED_WITHIN else f"{text[:NAMED_WITHIN]}\n{text[-NAMED_WITHIN:]}"
    )
    common = {*re.findall(r"\w+", text), *MONTHS, *words("version_mark")}
    names = set()
    for run in set(_CAPITALISED.findall(ends)):
        own = [word for word in run.lower().split() if word not in common and len(word) > 2]
        names.add(" ".join(word for word in own if meaning_of(word).unknown))
    return sorted(names - {""})[:MOST_NAMES]


def _opening_date(text: str) -> str | None:
    found = next((d.text for d in split_dates(text)[0] if text.startswith(d.text)), "")
    return date.iso(date.proves) if (date := read_date(found)) else None
