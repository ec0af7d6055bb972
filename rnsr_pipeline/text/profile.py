"""What a document is known by: its title, date and words, and a sketch that links its versions."""

import re
from heapq import nsmallest
from zlib import crc32

from msgspec import Struct

from rnsr_pipeline.document import Document
from rnsr_pipeline.text.fields import Field
from rnsr_pipeline.text.terms import count_terms
from rnsr_query.corpus.dates import read_date
from rnsr_query.corpus.words import periods_in

SKETCH_SIZE = 64
SAMPLE = 60_000  # characters
FEWEST_WORDS = 40
OPENING = 1_200  # characters
MOST_TERMS = 60
_OWN_DATE = re.compile(
    r"(?i)(?:(?!due|delivery|payment|birth)\w+ )?dated?|date of issue|issued|sent"
    r"|(?:rechnungs|beleg-?)?datum|fecha"
)
_DATED = re.compile(
    r"(?i)(?:^|dated?|made on|as of|vom)\s*"
    r"(\d\d?\S{0,2} \w+,? \d{4}|\w+ \d\d?, \d{4}|[\d./-]{8,10})",
    re.MULTILINE,
)


class Profile(Struct):
    date: str | None
    sketch: list[int]  # the least hashes of its runs of four words
    numbers: dict[str, str]  # its own reference numbers, by label
    title: str
    opening: str
    periods: list[str]
    terms: dict[str, int]
    characters: int


def profile_of(document: Document, fields: list[Field], title: str) -> Profile:
    text = "\n".join(page.text[:SAMPLE] for page in document.pages[:25])[:SAMPLE]
    opening = [field for field in fields if field.page == 1]
    labelled = (field.value.date for field in opening if _OWN_DATE.fullmatch(field.key))
    written = (
        date.iso(date.proves)
        for found in _DATED.findall(text[:1_500])
        if (date := read_date(found))
    )
    words = re.findall(r"\w+", text.lower())
    runs = {crc32(" ".join(words[at : at + 4]).encode()) for at in range(len(words) - 3)}
    numbers = {
        f.key.lower(): f.text
        for f in opening
        if re.search(r"(?i)(?:\bno|nr|number|#|^invoice|^ref\w*)\.?$", f.key)
    }
    sketch = nsmallest(SKETCH_SIZE, runs) if len(words) >= FEWEST_WORDS else []
    day = next(filter(None, (*labelled, *written)), None)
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
    )
