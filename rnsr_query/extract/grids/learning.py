"""Learn from a few filled rows which candidate is a column's value. Nothing leaves the machine."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Any, NamedTuple

from rnsr_query.errors import require_extra
from rnsr_query.extract.grids.candidates import PROPOSERS, propose
from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.features import Candidate, Place, describe, stem
from rnsr_query.extract.grids.mentions import name_words
from rnsr_query.extract.grids.values import Value, key_of
from rnsr_query.values.dates import Order
from rnsr_query.values.vocabulary import glossary, words

FEWEST_EXAMPLES = 3  # that have a value which was found in their document
MOST_EXAMPLES = 300  # more add little, and take long
FOLDS = 10
STRENGTH = 10.0  # the inverse of the regularisation
FAR_WORD = 0.3  # the weight of a word that is only somewhere around a candidate, against a near one
TELLING = 2.0  # and of a feature that says what many rarer ones say
SURE = 0.95  # the precision at which a cell is not worth a model's call
EVEN = 0.5
_JOINED = {
    f"{side}:{word}" for side in ("before", "after") for word in ("&", *words("conjunction"))
}
_THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Example(NamedTuple):
    document: Document
    values: list[Value]  # none, if it states none


class Pick(NamedTuple):
    key: Any
    place: Place
    probability: float


@dataclass
class Model:
    weights: dict[str, float]
    intercept: float
    known: set[Any]  # the values of its examples


@dataclass
class Learner:
    name: str
    column: Column
    proposers: list[str] = field(default_factory=lambda: list(PROPOSERS))
    order: Order | None = None
    model: Model | None = None
    accuracy: float = 0.0  # the F1 of its picks, by cross-validation
    threshold: float = 0.5  # for a pick to be taken when no model can be asked
    sure_above: float = 2.0
    not_found: list[str] = field(default_factory=list)  # examples that do not have their value
    joined: set[str] = field(default_factory=set)  # how an "and" stands beside their values
    spellings: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        asked = " ".join([self.name.replace("_", " "), self.column.ask, *self.column.labels])
        said = set(re.findall(r"[^\W\d_]{3,}", asked.lower())) - {*words("common", "question")}
        stems = set(map(stem, said))
        self._cues = {
            "cue_in_label": {
                f"label_word:{s}:{p}" for s in stems for p in ("whole", "start", "end")
            },
            "cue_near": {f"{side}:{s}" for s in stems for side in ("left", "right")},
            "cue_around": {f"around:{s}" for s in stems},
        }

    def candidates(self, document: Document) -> list[Candidate]:
        proposed = propose(document, self.column, self.proposers, self.order)
        found = describe(document, self.column, proposed)
        allowed = {key_of(choice, self.column) for choice in self.column.choices}
        return [each for each in found if each.key in allowed] if allowed else found

    def learn(self, examples: Sequence[Example]) -> bool:
        """False if too few of the values stand in their documents."""
        truths = [{key_of(v.value, self.column) for v in example.values} for example in examples]
        self.order = self._usual_order(examples)
        lists = [self.candidates(example.document) for example in examples]
        right = [[c for c in found if c.key in t] for found, t in zip(lists, truths, strict=True)]
        missed = zip(examples, right, truths, strict=True)
        self.not_found = [e.document.doc_id for e, found, t in missed if len(found) < len(t)]
        if sum(map(bool, right)) < FEWEST_EXAMPLES:
            return False
        if (needed := _proposers_of([c for found in right for c in found])) != self.proposers:
            self.proposers = needed
            lists = [self.candidates(example.document) for example in examples]
        self.spellings = _spellings(examples)
        self.joined = _JOINED & set().union(*(c.features for found in right for c in found))
        self._cross_validate(lists, truths)
        self.model = self._fit(lists, truths)
        return self.model is not None

    def _usual_order(self, examples: Sequence[Example]) -> Order | None:
        if self.column.type != "date":
            return None
        orders = Counter(filter(None, (example.document.date_order for example in examples)))
        return orders.most_common(1)[0][0] if len(orders) == 1 else None

    def _features(self, candidate: Candidate, known: Any) -> set[str]:
        cues = {name for name, cue in self._cues.items() if not cue.isdisjoint(candidate.features)}
        return cues | ({"cue_in_examples"} if candidate.key in known else set())

    def _fit(self, lists: Sequence[list[Candidate]], truths: Sequence[set[Any]]) -> Model | None:
        require_extra("examples", "sklearn")
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        times = Counter(key for truth in truths for key in truth)
        # What only one document has says nothing of others.
        spread = Counter(f for found in lists for f in set().union(*(c.features for c in found)))
        rows, labels = [], []
        for found, truth in zip(lists, truths, strict=True):
            others = {key for key, count in times.items() if count > (key in truth)}
            is_usable = not truth or any(each.key in truth for each in found)
            for each in found if is_usable else ():
                names = [f for f in each.features if spread[f] > 1]
                rows.append({f: _size(f) for f in (*names, *self._features(each, others))})
                labels.append(each.key in truth)
        if not any(labels):
            return None
        rows, labels = [*rows, {}], [*labels, False]  # so that there are always two classes
        vectors = DictVectorizer()
        matrix = vectors.fit_transform(rows)
        matrix.indices, matrix.indptr = (
            matrix.indices.astype("int32"),
            matrix.indptr.astype("int32"),
        )
        fitted = LogisticRegression(
            C=STRENGTH, solver="liblinear", intercept_scaling=10, random_state=0
        )
        fitted.fit(matrix, labels)
        pairs = zip(vectors.feature_names_, fitted.coef_[0].tolist(), strict=True)
        return Model({f: w * _size(f) for f, w in pairs}, float(fitted.intercept_[0]), set(times))

    def _cross_validate(self, lists: list[list[Candidate]], truths: list[set[Any]]) -> None:
        held_out: list[tuple[list[Pick], set[Any]]] = []
        for fold in range(folds := min(FOLDS, len(lists))):
            rest = [n for n in range(len(lists)) if n % folds != fold]
            model = self._fit([lists[n] for n in rest], [truths[n] for n in rest])
            for n in range(fold, len(lists), folds):
                held_out.append((self.rank(lists[n], model) if model else [], truths[n]))
        wanted = sum(len(truth) for _, truth in held_out)
        scores = {}
        for threshold in _THRESHOLDS:
            marks = [p.key in t for picks, t in held_out for p in self.take(picks, threshold)]
            scores[threshold] = 2 * sum(marks) / (len(marks) + wanted)
            whole = [
                {p.key for p in self.take(picks, threshold)} == truth
                for picks, truth in held_out
                if picks and picks[0].probability >= threshold
            ]
            if threshold >= 0.5 and sum(whole) >= SURE * (len(whole) + 0.5):  # so at least ten
                self.sure_above = min(self.sure_above, threshold)
        # Few examples make a rough curve, so each threshold is judged with its neighbours.
        curve = list(scores.values())
        smooth = [sum(near := curve[max(0, n - 2) : n + 3]) / len(near) for n in range(len(curve))]
        self.threshold = _THRESHOLDS[smooth.index(max(smooth))]
        # With one more right and one more wrong, so that ten of ten does not promise all.
        self.accuracy = round((scores[self.threshold] * wanted + 1) / (wanted + 2), 2)

    def rank(self, candidates: list[Candidate], model: Model) -> list[Pick]:
        """The likeliest first, each at the place that speaks most for it."""
        weight = model.weights.get

        def score(features: set[str]) -> float:
            return sum([weight(name, 0.0) for name in features])

        scored = [
            (model.intercept + score(c.features) + score(self._features(c, model.known)), -n, c)
            for n, c in enumerate(candidates)
        ]
        return [
            Pick(
                c.key,
                max(c.places, key=lambda p: score(p.features)),
                1 / (1 + exp(-max(odds, -30))),
            )
            for odds, _, c in sorted(scored, reverse=True)[:12]
        ]

    def take(self, picks: list[Pick], threshold: float) -> list[Pick]:
        """One, or for a list all that are likely and are no part of each other."""
        taken: list[Pick] = []
        for pick in picks if self.column.type == "list" else picks[:1]:
            is_part = any(pick.key in other.key or other.key in pick.key for other in taken)
            if pick.probability >= threshold and not is_part:
                taken.append(pick)
        return taken

    def rival(self, picks: list[Pick]) -> Pick | None:
        """The next value that is more likely than not, where a column holds only one."""
        first, *others = picks
        for pick in others if self.column.type != "list" else ():
            is_text = self.column.type in ("text", "choice")
            is_part = is_text and (pick.key in first.key or first.key in pick.key)
            if pick.probability >= EVEN and not is_part:
                return pick
        return None

    def confidence_in(self, taken: list[Pick], rival: Pick | None) -> tuple[float, str | None]:
        """And why it is less than the model's own probability."""
        own, reason = min(pick.probability for pick in taken), None
        if rival:
            reason = f"it may be {rival.place.mention.value} instead"
        elif self.column.type == "text" and (taken[0].place.features & _JOINED) - self.joined:
            reason = "it may be only one of several names"
        elif self.accuracy < EVEN:
            reason = "the examples show no steady pattern"
        return round(min(own, EVEN) if reason else own, 2), reason

    def spelt(self, value: Any) -> Any:
        """As the examples spell it: a choice as it is listed, and "&" or "Ltd" as they have it."""
        if self.column.type not in ("text", "list", "choice"):
            return value
        listed = (
            c for c in self.column.choices if key_of(c, self.column) == key_of(value, self.column)
        )
        own = (self.spellings.get(word.lower().rstrip(".,"), word) for word in value.split())
        return next(listed, None) or " ".join(own)


def _size(feature: str) -> float:
    return FAR_WORD if feature.startswith("around:") else TELLING if feature[:4] == "cue_" else 1.0


def _proposers_of(right: list[Candidate]) -> list[str]:
    """Those that often give a right candidate, or alone give one. Others only add wrong ones."""
    given = [set().union(*(place.proposers for place in each.places)) for each in right]
    often = {name for name in PROPOSERS if 3 * sum(name in names for names in given) > len(given)}
    needed = often.union(*(names for names in given if names.isdisjoint(often)))
    return [name for name in PROPOSERS if name in needed] or list(PROPOSERS)


def _spellings(examples: Sequence[Example]) -> dict[str, str]:
    """For each word that has several spellings, the only one that the examples use."""
    used: dict[str, set[str]] = {}
    same = glossary("same_in_a_name")
    texts = (v.value for example in examples for v in example.values if isinstance(v.value, str))
    for word in (word for text in texts for word in text.split()):
        if (plain := "".join(name_words(word))) in same.values():
            used.setdefault(plain, set()).add(word.rstrip(","))
    only = {plain: next(iter(own)) for plain, own in used.items() if len(own) == 1}
    return {
        word: only[plain] for word, plain in (same | {p: p for p in only}).items() if plain in only
    }
