"""The words that tell one text from others."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

from rnsr_query.format.routing_words import STOP_WORDS

_WORD = re.compile(
    r"[A-Z]{2,}[-.][A-Z\d][-.A-Z\d]*\d|[^\W\d_]{3,}"
)  # a code such as AC-2, or a word


def count_terms(text: str, most: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for word, count in Counter(_WORD.findall(text)).items():
        if word.lower() not in STOP_WORDS:
            counts[word.lower() if word.isalpha() else word] += count
    return dict(counts.most_common(most))


def distinctive(texts: Sequence[Mapping[str, int]], most: int) -> list[list[str]]:
    """For each text, the terms that are frequent in it and in few of the others."""
    holders = Counter(term for counts in texts for term in counts)
    rarity = {term: log((len(texts) + 1) / count) for term, count in holders.items()}
    weighed = (
        Counter({t: (1 + log(n)) * rarity[t] for t, n in counts.items()}) for counts in texts
    )
    return [[term for term, _ in weights.most_common(most)] for weights in weighed]
