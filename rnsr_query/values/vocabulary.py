"""What the grammar knows of languages, which is all data.

`words/<language>.toml` has our own words by meaning, in lower case, with * for any letters.
`locales.json` has the currencies, months and number symbols that Babel gives for those languages.
"""

import json
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


@cache
def by_language() -> dict[str, dict[str, Any]]:
    files = sorted((_FOLDER / "words").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in files}


@cache
def locale_data() -> dict[str, Any]:
    data: dict[str, Any] = json.loads((_FOLDER / "locales.json").read_text("utf-8"))
    return data


def words(*meanings: str) -> list[str]:
    """Those of every language."""
    found = [word for own in by_language().values() for m in meanings for word in own.get(m, ())]
    if not found:
        raise KeyError(meanings)
    return list(dict.fromkeys(found))


def glossary(name: str) -> dict[str, str]:
    """A table of words and what they stand for, from every language."""
    return {k: v for own in by_language().values() for k, v in own.get(name, {}).items()}


def any_word(*meanings: str) -> str:
    """A pattern for any word that has one of the meanings."""
    return any_of(words(*meanings)).replace(r"\*", r"\w*")


def at_start_of(texts: Iterable[str]) -> str:
    """A look-ahead for their first letters, which spares a long pattern most places in a text."""
    return f"(?=[{re.escape(''.join(sorted({text[0] for text in texts})))}])"


def any_of(texts: Iterable[str]) -> str:
    """A pattern that prefers the longest text. Grouped by first letter, it fails quickly."""
    ordered = sorted(set(texts), key=lambda text: (text[0], -len(text), text))
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(text[1:]) for text in group)})"
        for first, group in groupby(ordered, lambda text: text[0])
    )
    return f"(?:{'|'.join(branches)})"
