"""Propose the values that a phrase may be the label of, and weigh each by named features."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from rnsr_pipeline.records.labelled.data import data_in, kind_of
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_pipeline.records.weights import PAIR, Features, weigh
from rnsr_query.values.label_meanings import Meaning

MOST_LABEL_WORDS = 6
LONGEST_LABEL = 60  # characters
SENTENCE_WORDS = 9  # a phrase of so many words is running text
# In type sizes.
NEAR_BESIDE = 12.0
NEAR_BELOW, FARTHEST_BELOW = 2.6, 3.8
IN_LINE = 0.6
TABLE_ROWS = 3  # a phrase with so many like values under it is a column's heading

_COLON = re.compile(r"[*_]* ?:(?!//|(?<=\d:)\d)[*_]*\s*")
_LAST_WORDS = re.compile(r"(?:[^\W\d_][^\s\d:]*\.? ?|# ?){1,3}$")
_NAMES_DATUM = ("number", "date", "dated", "reference", "total", "subtotal", "due", "amount", "tax")
_NAMES_NUMBER = ("invoice", "receipt", "credit_note", "order", "quotation", "contract")
_LABELLING = (
    *_NAMES_DATUM,
    *_NAMES_NUMBER,
    "seller",
    "buyer",
    "consignee",
    "contact",
    "currency",
    "issued",
)


class Pair(Struct, gc=False, eq=False):
    label: Item
    value: Item
    meaning: Meaning
    features: Features
    score: float = 0.0


@lru_cache(maxsize=500)  # a page's title, number, dates and parties ask about the same phrases
def pairs_of(form: Form, item: Item) -> list[Pair]:
    """Within the phrase, and from its end to its neighbours."""
    pairs, label = _within(form, item)
    if label is not None:
        meaning = form.meaning(label.text)
        own = _label_features(item, label, meaning)
        for value, features in (*_beside(form, item), *_below(form, item, label)):
            features |= own | _value_features(form, value, meaning)
            features["other_weight"] = item.bold != value.bold
            pairs.append(Pair(label, value, meaning, features))
    for pair in pairs:
        pair.score = weigh(pair.features, PAIR)
    return pairs


def _within(form: Form, item: Item) -> tuple[list[Pair], Item | None]:
    """And the label that is left at the end, whose value is elsewhere."""
    text = item.text
    labels = list(_labels_with_colons(form, text)) if ":" in text else []
    pairs = list(_before_data(form, item, labels))
    for (start, end, value_start), following in zip(labels, [*labels[1:], None], strict=False):
        label = item.part(start, end)
        value_end = len(text[: following[0] if following else None].rstrip(" ,;"))
        if value_start == len(text):
            return pairs, label
        if value_start < value_end:
            meaning = form.meaning(label.text)
            value = _narrowed(item.part(value_start, value_end), meaning)
            features = _label_features(item, label, meaning) | {"inline": 1, "colon": 1}
            pairs.append(Pair(label, value, meaning, features | _fit(value.text, meaning)))
    is_label = not labels and not pairs and _may_be_label(text)
    return pairs, item if is_label else None


@lru_cache(maxsize=20_000)
def _may_be_label(text: str) -> bool:
    if len(text) > LONGEST_LABEL or text.count(" ") >= MOST_LABEL_WORDS or len(text) < 2:
        return text == "#"
    data = data_in(text)
    return (text[0].isalpha() or text[0] == "#") and all(
        datum.kind == "percent" or datum.end - datum.start < 4 for datum in data
    )


def _labels_with_colons(form: Form, text: str) -> Iterator[tuple[int, int, int]]:
    """The range of each, and where its value starts."""
    done = 0
    for colon in _COLON.finditer(text):
        start, end = done, colon.start()
        if done or not _may_be_label(text[:end]):
            words = _LAST_WORDS.search(text, max(done, end - LONGEST_LABEL), end)
            if not words or (not done and not data_in(text[:end])):
                continue  # a sentence that leads up to a colon
            start = _label_start(form, text, words.start(), end)
        if start < end:
            yield start, end, colon.end()
            done = colon.end()


def _label_start(form: Form, text: str, start: int, end: int) -> int:
    """Of the words in a range, the last ones that are known; or else the last one."""
    while (space := text.find(" ", start, end - 1)) > 0 and form.meaning(text[start:end]).unknown:
        start = space + 1
    return start


def _before_data(form: Form, item: Item, taken: list[tuple[int, int, int]]) -> Iterator[Pair]:
    """Known words that lead straight to a datum, as in "Invoice no. 7 dated 3 May 2025"."""
    text, done = item.text, 0
    for datum in data_in(text):
        if datum.kind == "percent":
            continue
        start, end = done, len(text[: datum.start].rstrip(" (-–"))
        done = datum.end
        if end <= start or any(a < end <= c for a, _, c in taken) or datum.kind == "time":
            continue
        start = max([start, *(c for _, _, c in taken if c <= end)])
        start += len(text[start:end]) - len(text[start:end].lstrip(" ,;-–|·•()"))
        if start and (words := _LAST_WORDS.search(text, max(start, end - LONGEST_LABEL), end)):
            start = _label_start(form, text, words.start(), end)
        elif text.count(" ", start, end) >= MOST_LABEL_WORDS:
            start = _label_start(form, text, start, end)
        meaning = form.meaning(text[start:end])
        is_dated = datum.kind == "date" and meaning.has("from", "issued")
        if start < end and (is_dated or meaning.has(*_NAMES_DATUM, *_NAMES_NUMBER)):
            label, value = item.part(start, end), item.part(datum.start, datum.end)
            features = _label_features(item, label, meaning) | {"inline": 1}
            yield Pair(label, value, meaning, features | _fit(value.text, meaning))


def _narrowed(value: Item, meaning: Meaning) -> Item:
    """A date or a number, without the time or remark that follows it."""
    data = data_in(value.text)
    wanted = ("date",) if meaning.has("date") else ("code", "figure") * meaning.has("number")
    if (data and data[0].kind in wanted and data[0].start <= 1 and not data[1:2]) or (
        data and data[0].kind == "date" and data[0].start == 0 and meaning.has("date")
    ):
        return value.part(data[0].start, data[0].end)
    return value


def _label_features(item: Item, label: Item, meaning: Meaning) -> Features:
    return {
        "colon": item.text[label.end - item.start :].lstrip("*_ ")[:1] == ":",
        "known_label": meaning.has(*_LABELLING) and meaning.unknown < 2,
        "lower_case_label": label.text[0].islower(),
        "in_sentence": item.text.count(" ") >= SENTENCE_WORDS and label.start > item.start,
    }


@lru_cache(maxsize=20_000)
def _fit(value: str, meaning: Meaning) -> Features:
    kind = kind_of(value)
    wants_date = meaning.has("date", "dated", "issued") and not meaning.has("number")
    wants_code = meaning.has("number") and not meaning.has("date")
    wants_figure = meaning.has("total", "subtotal") and not meaning.unknown
    fits = (
        (wants_date and kind == "date")
        or (wants_code and kind in ("code", "figure"))
        or (wants_figure and kind == "figure")
        or (
            {"number", "date"} <= meaning.concepts and any(d.kind == "date" for d in data_in(value))
        )
    )
    is_wrong = (meaning.has("date") and wants_date and not data_in(value)) or (
        (wants_code or wants_figure) and (kind == "date" or not data_in(value))
    )
    return {"datum": kind is not None, "fitting_value": fits, "unfitting_value": is_wrong}


def _value_features(form: Form, value: Item, meaning: Meaning) -> Features:
    text = value.text
    own = form.meaning(text) if len(text) < LONGEST_LABEL and not kind_of(text) else None
    is_label = bool(_COLON.search(text)) or bool(own and not own.unknown and own.has(*_LABELLING))
    return _fit(text, meaning) | {
        "value_is_label": is_label,
        "value_is_sentence": text.count(" ") >= SENTENCE_WORDS,
    }


def _beside(form: Form, item: Item) -> Iterator[tuple[Item, Features]]:
    right = form.right_of(item)
    has_colon = bool(right) and right[0].text[0] == ":"
    if has_colon and (colon := _COLON.match(right[0].text)):
        rest = right[0].part(colon.end(), len(right[0].text))
        right = [rest] * bool(rest.text) + right[1:]
    if not right:
        return
    value, meaning = right[0], form.meaning(item.text)
    features: Features = {
        "beside": 1,
        "colon_apart": has_colon,
        "far_beside": value.x0 - item.x1 > NEAR_BESIDE * item.size,
        "label_of_the_next_box": {item.start, value.start} <= form.corners
        and _are_alone_in_a_box(form, item, list(islice(form.stacked(item, 1, NEAR_BELOW), 2))),
        "two_column_box": _is_boxed(form, item, value),
        "more_figures_beside": any(kind_of(other.text) == "figure" for other in right[1:2]),
        "page_number": value.text.isdigit() and len(value.text) < 4 and not meaning.concepts,
    }
    yield _narrowed(value, meaning), features


def _is_boxed(form: Form, label: Item, value: Item) -> bool:
    """Whether a row nearby has a label and a value in the same places."""
    near = IN_LINE * label.size
    for step in (-1, 1):
        for other in islice(form.stacked(label, step, NEAR_BELOW), 1):
            if min(abs(other.x0 - label.x0), abs(other.x1 - label.x1)) < near and any(
                min(abs(beside.x0 - value.x0), abs(beside.x1 - value.x1)) < near
                for beside in form.right_of(other)[:1]
            ):
                return _may_be_label(other.text.rstrip(": "))
    return False


def _are_alone_in_a_box(form: Form, label: Item, under: list[Item]) -> bool:
    """Whether a ruled box holds a label in its corner, one line under it, and no more."""
    if not under or label.start not in form.corners or under[0].start in form.corners:
        return False
    return all(
        other.start in form.corners or other.base - under[0].base > NEAR_BELOW * other.size
        for other in under[1:2]
    )


def _below(form: Form, item: Item, label: Item) -> Iterator[tuple[Item, Features]]:
    under = list(islice(form.stacked(item, 1, FARTHEST_BELOW), TABLE_ROWS))
    row, next_row = form.rows[item.row], form.rows[item.row + 1 : item.row + 2]
    is_matched = bool(next_row) and 1 < len(row) == len(next_row[0])
    if is_matched and form.printed is None:  # typed cells keep their order, but not their places
        under[:1] = [next_row[0][row.index(item)]]
    if not under:
        return
    value, kinds = under[0], [kind_of(other.text) for other in under]
    left = form.left_of(value)[:1]
    offsets = value.x0 - item.x0, value.x1 - item.x1, (value.x0 + value.x1 - item.x0 - item.x1) / 2
    features: Features = {
        "above": 1,
        "far_below": value.base - item.base > NEAR_BELOW * item.size,
        "out_of_line": min(map(abs, offsets)) > 2 * item.size,
        "row_of_labels": len(row) > 1 and all(_may_be_label(o.text.rstrip(": ")) for o in row),
        "heads_a_column": len(under) == TABLE_ROWS and kinds[0] is not None and len({*kinds}) == 1,
        "alone_in_a_box": _are_alone_in_a_box(form, item, under),
        "value_has_own_label": any(other.text[-1] == ":" for other in left),
    }
    yield _narrowed(value, form.meaning(label.text)), features
