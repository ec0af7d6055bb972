"""Units of weight, length, volume and time, and durations such as 1:30 and "1h 30m"."""

import re

from rnsr_query.values.vocabulary import any_of, glossary

HOURS = "h"
_SYMBOLS = {word: symbol for symbol, words in glossary("measure").items() for word in words.split()}
_HOUR, _MINUTE = (
    any_of([*(word for word, symbol in _SYMBOLS.items() if symbol == wanted), wanted[0]])
    for wanted in (HOURS, "min")
)
_ON_A_CLOCK = re.compile(r"([-−]?)(\d{1,5}):([0-5]\d)(?::([0-5]\d))?")
_IN_WORDS = re.compile(
    rf"(?i)([-−]?)(?=\d)(?:(\d{{1,5}}(?:\.\d+)?) ?{_HOUR}\.?,? ?)?"
    rf"(?:(\d{{1,4}}) ?{_MINUTE}\.?|(?<=[a-z])([0-5]\d))?"
)


def measure_named(text: str) -> str | None:
    """The symbol of the unit that a whole text names: "t" for "Tonnes"."""
    return _SYMBOLS.get(text.lower().removesuffix("."))


def looks_like_a_clock(text: str) -> bool:
    return bool(_ON_A_CLOCK.fullmatch(text))


def read_duration(text: str) -> float | None:
    """In hours."""
    if match := _ON_A_CLOCK.fullmatch(text):
        hours = int(match[2]) + int(match[3]) / 60 + int(match[4] or 0) / 3600
    elif match := _IN_WORDS.fullmatch(text):
        hours = float(match[2] or 0) + int(match[3] or match[4] or 0) / 60
    else:
        return None
    return -hours if match[1] else hours
