"""Names, spelled one way, so that a question can be matched with a file."""

import re

STOP_WORDS = frozenset(
    """a about all also an and any are as at be been between but by can could did do does for from
    had has have how if in into is it its like many may more much not of on or other our per please
    s shall should so such than that the their then there these they this those to under us was we
    were what when where which who whom why will with within would you your""".split()  # noqa: SIM905
)


def name_words(name: str) -> str:
    """A path's words, both as they stand and cut where the case or kind of character changes."""
    words = re.findall(r"[^\W_]+", name)
    parts = [
        part
        for word in words
        for part in re.findall(r"[A-Z][a-z]+|[^\W\d_a-z]{2,}(?![a-z])|[^\W\d_A-Z]{2,}|\d{3,}", word)
    ]
    return " ".join(dict.fromkeys(word.lower() for word in words + parts))


def without_denials(line: str) -> str:
    """What a routing line says that its file is not about must not draw questions to it."""
    return re.sub(r"(?is)\bnot about\b.*", "", line)


def initials(label: str) -> list[str]:
    """ "Depreciation and amortization" is asked for as D&A."""
    words = re.findall(r"[^\W\d_]{2,}", label.lower())[:6]
    whole, bare = (
        "".join(w[0] for w in words if w not in skipped) for skipped in (("and",), STOP_WORDS)
    )
    return list(dict.fromkeys(short for short in (whole, bare, bare[:3]) if len(short) > 1))
