"""The one scorer of candidate tables."""

from rnsr_pipeline.tables.find.features import arithmetic_in, looks_of
from rnsr_pipeline.tables.find.found import Candidate, Features, Found
from rnsr_pipeline.tables.find.weights import WEIGHTS

_ARITHMETIC = ("adds_up", "multiplies")
_FROM_CELLS = ("has_header", "has_amounts", "many_rows", "full_header", "bold_header", *_ARITHMETIC)


def score(features: Features) -> float:
    return sum([WEIGHTS[name] * value for name, value in features.items()])


def is_hopeless(features: Features) -> bool:
    """Whether nothing in its cells could save a candidate, so that they need not be made."""
    return score(features | dict.fromkeys(_FROM_CELLS, 1.0)) <= 0


def is_table(found: Found) -> bool:
    """Arithmetic is slow, so it is tried only where it could change the answer."""
    found.features |= looks_of([found])
    if score(found.features) <= 0 < score(found.features | dict.fromkeys(_ARITHMETIC, 1.0)):
        found.features |= arithmetic_in([found])
    return score(found.features) > 0


def weigh(candidate: Candidate) -> float:
    """Its score on all of its features. What its proposer has proved stays proved."""
    features, parts = candidate.features, [found for _, found in candidate.parts]
    if "has_header" not in features:
        features |= looks_of(parts)
    if "multiplies" not in features:
        features |= arithmetic_in(parts) | features
    return score(features)
