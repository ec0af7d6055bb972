"""Any text to terms that FTS5 takes literally."""

import re
import unicodedata
from functools import lru_cache

from rnsr_query.format.routing_words import STOP_WORDS

MOST_TERMS = 64


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def terms_of(text: str) -> list[str]:
    """The telling words of a text. A code or figure such as INV-1042 or 1,250.00 stays one term."""
    pieces = re.findall(r"\w+(?:[-/.,]\w+)*", unicodedata.normalize("NFKC", text))
    terms = []
    for piece in pieces:
        words = words_of(piece)
        terms += [" ".join(words)] if re.search(r"\d", piece) else words
    terms = list(filter(None, terms))
    telling = [term for term in terms if term not in STOP_WORDS]
    return list(dict.fromkeys(telling or terms))[:MOST_TERMS]


def any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Enough to match "invoices" with "invoiced", where the index's own stemmer is out of reach."""
    return re.sub(r"(?<=\w{3})(?:ies|y|(?:at)?ions?|(?:at)?ings?|e?d|e?s|e)$", "", word)[:7]
