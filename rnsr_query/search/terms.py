"""Any text to terms that FTS5 takes literally."""

import re
import unicodedata

MOST_TERMS = 64
_STOP_WORDS = re.compile(
    "a|an|and|are|as|at|be|by|did|do|does|for|from|had|has|have|how|if|in|is|it|its|of|on|or|s"
    "|that|the|their|there|this|to|was|we|were|what|when|where|which|who|why|will|with|you"
)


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
    telling = [term for term in terms if not _STOP_WORDS.fullmatch(term)]
    return list(dict.fromkeys(telling or terms))[:MOST_TERMS]


def any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)
