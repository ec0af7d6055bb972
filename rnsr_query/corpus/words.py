"""Names and periods, spelled one way, so that a question can be matched with a file."""

import re

STOP_WORDS = frozenset(
    """a about all also an and any are as at be been between but by can could did do does for from
    had has have how if in into is it its like many may more much not of on or other our per please
    s shall should so such than that the their then there these they this those to under us was we
    were what when where which who whom why will with within would you your""".split()  # noqa: SIM905
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
)
_YEAR = r"((?:19|20)\d\d)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "1st": 1,
    "2nd": 2,
    "3rd": 3,
    "4th": 4,
}
_DATES = (  # each with the places of its year, month and day
    (
        re.compile(rf"(?<!\d){_YEAR}([-. ]?)(0[1-9]|1[0-2])(?:\2([0-3]\d))?(?![\da-z]|-[a-z])"),
        (1, 3, 4),
    ),
    (re.compile(rf"(?<!\d)([0-3]?\d)\.([01]?\d)\.{_YEAR}"), (3, 2, 1)),
    (re.compile(rf"(?:(?<![\w-]){_DAY}[ -](?:of )?)?(?<![a-z]){_MONTH},?[ -]?{_YEAR}"), (3, 2, 1)),
    (re.compile(rf"(?<![a-z]){_MONTH} {_DAY},? {_YEAR}"), (3, 1, 2)),
)
_PERIOD_WORD = re.compile(
    r"(?:fy|cy|[qh][1-4]|[1-4][qh])*(?:\d\d|\d{4})?(?:[qh][1-4])?|fiscal|years?|quarters?"
)


def periods_in(text: str) -> set[str]:
    """Years as 2023, quarters as q2, months as 2023-07 and days as 2023-07-01."""
    text = text.lower().replace("_", " ")
    found = set(
        re.findall(rf"(?:(?<![\d$£€#])(?<!\d[.,])|(?<=[qh][1-4])){_YEAR}(?!\d|[.,]\d{{3}})", text)
    )
    short = re.findall(
        r"(?<![a-z\d])(?:[fc]y|q[1-4]|[1-4]q|h[12])[ '’-]?(\d\d)(?!\d|-?[a-pr-z]|-?q(?![1-4]))",
        text,
    )
    found |= {f"{19 if year > '68' else 20}{year}" for year in short}
    found |= {
        f"q{a or b}"
        for a, b in re.findall(
            r"(?<![a-z])(?<!10)q([1-4])(?:(?!\d)|(?=\d\d))|(?<!\d)([1-4])q(?![a-z])", text
        )
    }
    found |= {
        f"q{_ORDINALS[n]}"
        for n in re.findall(rf"({'|'.join(_ORDINALS)})[ -](?:\w+ )?quarter", text)
    }
    found |= {"q2"} if re.search(r"(?<![a-z])h1(?![a-z])|first[ -]half", text) else set()
    for pattern, places in _DATES:
        for match in pattern.finditer(text):
            year, month, day = match.group(*places)
            number = int(month) if month.isdigit() else _MONTHS.index(month) // 4 + 1
            found |= {year, f"{year}-{number:02}"} | (
                {f"{year}-{number:02}-{int(day):02}"} if day else set()
            )
    return found


def is_period_word(word: str) -> bool:
    return bool(_PERIOD_WORD.fullmatch(word)) and not (
        word.isdigit() and not re.fullmatch(_YEAR, word)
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
