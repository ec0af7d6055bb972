"""Judge text by its characters alone, in any language."""

import re

SAMPLED_CHARACTERS, SAMPLED_WORDS = 400, 60  # spread over the page; more would slow every PDF
PLAINLY_WORDS = 0.25  # of the characters: with so many small vowels, a page needs no closer look
FEWEST_WORDS = 12  # with fewer, a few codes would decide
MOST_UNMAPPED = 0.2  # of the characters
MOST_ODD_IN_A_FONT = 0.5  # of the words: more, and the font's map to Unicode is wrong
MOST_ODD_FROM_A_SCANNER = 0.04  # good OCR has fewer, from its codes and abbreviations
FEWEST_VOWELS, LETTERS_TO_TELL = 0.2, 150  # languages in Latin letters have about twice that share

_UNMAPPED = re.compile(r"[\x7f-\x9f\ufffd\ue000-\uefff]")
_WORD = re.compile(r"(?<!\S)(?=\S*[^\d\s.,:;()$€£%/*_=+–—-])\S{3,}")  # not a figure, nor a rule
_ODD = re.compile(
    r"[A-Za-z][\\^`{}|~\[\]<>=]|[\\^`{}|~\]][A-Za-z]"  # a sign against a letter
    r"|[a-z][A-Z]+[a-z]*[A-Z]|[A-Z]{2}[a-z]+[A-Z]|\b[a-z][A-Z]{2}"  # case that goes to and fro
    r"|[a-z]\d+[a-z]|\d[a-zOIS]+[.,]?\d"  # letters and digits in turn
    r"|(?<![^\W\d])[b-df-hj-np-tv-xz]{5,}(?![^\W\d])"  # no vowel
    r"|[\xa1-\xff]{4}"
    r"|^(?!(.)\1)[!-/:-@\[-`{-~]{3}|[!#&*+<>?@]\d*[!\"#$%&'*+<>?@]"  # signs in a row
)
_NO_VOWEL = str.maketrans("", "", "aeiouyAEIOUY")
_NO_LETTER = re.compile(r"[^A-Za-z]+")


def is_garbled(text: str) -> bool:
    """Whether it is what a font with no true map to Unicode gives."""
    characters = text[:: 1 + len(text) // SAMPLED_CHARACTERS]
    if len(_UNMAPPED.findall(characters)) > MOST_UNMAPPED * len(characters):
        return True
    if sum(map(characters.count, "aeiou")) > PLAINLY_WORDS * len(characters):
        return False
    words = text.split(" ")
    sample = " ".join(dict.fromkeys(words[:: 1 + len(words) // SAMPLED_WORDS]))
    return odd_share(sample) > MOST_ODD_IN_A_FONT or _lacks_vowels(sample)


def is_poorly_recognised(text: str) -> bool:
    return odd_share(text) > MOST_ODD_FROM_A_SCANNER


def odd_share(text: str) -> float:
    """Of its words, those that no language would spell so."""
    words = _WORD.findall(text)
    return sum(map(bool, map(_ODD.search, words))) / max(len(words), FEWEST_WORDS)


def _lacks_vowels(text: str) -> bool:
    """Words with digits are left out, since they are codes."""
    letters = _NO_LETTER.sub("", "".join(word for word in text.split() if word.isalpha()))
    vowels = len(letters) - len(letters.translate(_NO_VOWEL))
    return len(letters) >= LETTERS_TO_TELL and vowels < FEWEST_VOWELS * len(letters)
