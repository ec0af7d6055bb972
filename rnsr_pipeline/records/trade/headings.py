"""What a page says that it is: its kind, and its numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from statistics import median

from rnsr_pipeline.records.labelled.data import data_in, kind_of
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_pipeline.records.labelled.pairs import Pair, pairs_of
from rnsr_pipeline.records.trade.amounts import heads_lines
from rnsr_pipeline.records.trade.model import BILLED, Kind
from rnsr_pipeline.records.weights import NUMBER, TITLE, Features, best_of, weigh
from rnsr_query.values.currencies import CURRENCY
from rnsr_query.values.label_meanings import Meaning, meaning_of

LONGEST_TITLE = 90  # characters, with its number and date
LONGEST_NUMBER = 32
LONGEST_NAME = 3  # words, as in "your order no."
# The first that a title names is its kind: a "pro forma invoice" is a quotation.
_KINDS: dict[str, Kind] = {
    "self_billed": "invoice",
    "credit_note": "credit_note",
    "quotation": "quotation",
    "invoice": "invoice",
    "statement": "statement",
    "receipt": "receipt",
    "order": "order",
    "contract": "order",
    "delivery_note": "order",
}
_SMALL_WORDS = {"from", "to", "dated"}
_IN_A_TITLE = {
    *_KINDS,
    *_SMALL_WORDS,
    "title_word",
    "copy",
    "revised",
    "tax",
    "paid",
    "tendered",
    "buyer",
    "seller",
}
_IN_A_NUMBER = {
    *_KINDS,
    *_SMALL_WORDS,
    "title_word",
    "copy",
    "revised",
    "number",
    "document",
    "reference",
}
_MONEY = re.compile(rf"^\W*(?:{CURRENCY}) ?[-(]?\d|^[-(]?[\d ,.]*\d[.,]\d\d(?![\d./])")
_ORDINAL = re.compile(
    r"[1-4](?:\.|st|nd|rd|th|e|re|ère|ème|[º°ª]) (?=\S+$)"
)  # as in "2nd reminder"
_PAGE = re.compile(r"(\d{1,3})(?: ?(?:/|[^\W\d_]{2,4} ) ?(\d{1,3})\b(?![/.,]\d))?")
_NUMBER = re.compile(
    r"#? ?((?:[A-Z]{1,4} )?[\w/.-]*\d[\w/.-]*(?:(?: ?[-/] ?| (?=\d{3}))\d[\w/.-]*)*)"
)


def kind_named(meaning: Meaning) -> Kind | None:
    return next((kind for name, kind in _KINDS.items() if name in meaning.concepts), None)


@dataclass
class Title:
    item: Item
    meaning: Meaning
    kind: Kind
    score: float


@dataclass
class Heading:
    form: Form
    known: list[tuple[Item, Meaning]] = field(init=False)  # short phrases with a known word

    def __post_init__(self) -> None:
        short = (i for row in self.form.rows for i in row if len(i.text) <= 2 * LONGEST_TITLE)
        meanings = ((item, self.form.meaning(item.text)) for item in short)
        self.known = [(item, meaning) for item, meaning in meanings if meaning.concepts]

    def pairs(self, *concepts: str) -> Iterator[Pair]:
        """Those whose label has one of the meanings."""
        for item, meaning in self.known:
            if meaning.has(*concepts):
                yield from (p for p in pairs_of(self.form, item) if p.meaning.has(*concepts))

    @cached_property
    def titles(self) -> list[Title]:
        found = (self._as_title(item) for item, meaning in self.known if kind_named(meaning))
        return [title for title in found if title and title.score > 0]

    @cached_property
    def title(self) -> Title | None:
        return max(self.titles, key=lambda title: title.score, default=None)

    @cached_property
    def body_size(self) -> float:
        return median(row[0].size for row in self.form.rows)

    @cached_property
    def middle(self) -> float:
        rows = self.form.rows
        return (min(row[0].x0 for row in rows) + max(row[-1].x1 for row in rows)) / 2

    @cached_property
    def lines_start(self) -> int:
        """The row of its column headings, or its end."""
        rows = range(len(self.form.rows))
        return next((row for row in rows if heads_lines(self.form, row)), len(rows))

    def _as_title(self, item: Item) -> Title | None:
        if ordinal := _ORDINAL.match(item.text):
            item = item.part(ordinal.end(), len(item.text))
        form, data = self.form, data_in(item.text)
        lead = item.text[: data[0].start] if data else item.text
        meaning = form.meaning(lead)
        if not data and ":" not in lead:  # "Original invoice" is a title if it has no number
            meaning = Meaning(meaning.concepts - {"concerning"}, meaning.unknown)
        if len(item.text) > LONGEST_TITLE or not (kind := kind_named(meaning)):
            return None
        row = form.rows[item.row]
        under = [kind_of(other.text) for other in islice(form.stacked(item, 1, 3), 2)]
        has_value = any(
            pair.score > 0 and kind_of(pair.value.text) for pair in pairs_of(form, item)
        )
        is_label = meaning.has("number") or ":" in lead or has_value or bool(data)
        features = {
            "title": 1,
            "larger_type": min(1.0, max(0.0, 2 * (item.size / self.body_size - 1))),
            "bold": item.bold,
            "capitals": lead.isupper(),
            "lower_case": lead[0].islower(),
            "down_the_page": min(item.row, 40) / 40,
            "unknown_words": meaning.unknown,
            "other_words": len(meaning.concepts - _IN_A_TITLE - {"number"}),
            "labels_a_value": is_label,
            "among_other_labels": len(row) > 2,
            "heads_a_column": len(row) > 1 and len(under) > 1 and all(under),
            "beside_amounts": any(_MONEY.search(other.text) for other in form.right_of(item)[:1]),
            "often_a_reference": kind not in BILLED and is_label,
            "among_the_lines": item.row > self.lines_start,
        }
        return Title(item, meaning, kind, weigh(features, TITLE))

    @cached_property
    def kind(self) -> Kind | None:
        """By its title; or else by labels such as "Invoice date"."""
        if self.title:
            return self.title.kind
        labelled = (p for p in self.pairs(*_KINDS) if p.score > 0 and not p.meaning.unknown)
        votes = Counter(kind_named(p.meaning) for p in labelled if not p.meaning.has("concerning"))
        return min(votes, key=lambda kind: (kind not in BILLED, -votes[kind]), default=None)

    @cached_property
    def _numbers(self) -> list[tuple[Pair, Item]]:
        pairs = self.pairs("number", "document", "reference", "replaces", *_KINDS)
        return [(pair, number) for pair in pairs if (number := _number_in(pair))]

    @property
    def is_purchase(self) -> bool:
        """Whether it is an order that the buyer issues, and not the seller's confirmation."""
        said = self.title.meaning if self.title else None
        return self.kind == "order" and bool(
            said and said.has("order") and not said.has("title_word")
        )

    @property
    def _is_pro_forma(self) -> bool:
        return self.kind == "quotation" and bool(self.title and self.title.meaning.has("invoice"))

    def number_of(self, kind: Kind | None, is_own: bool = True) -> Item | None:
        """The page's own number, or one of another document that it refers to."""
        weighed = []
        for pair, number in self._numbers:
            named = kind_named(pair.meaning)
            is_alike = named in ("invoice", "receipt") and (kind in BILLED or self._is_pro_forma)
            if named == kind or (is_own and (is_alike or not named)):
                weighed.append((number, self._number_features(pair, number, kind, is_own)))
        return best_of(weighed, NUMBER)

    def _number_features(
        self, pair: Pair, number: Item, kind: Kind | None, is_own: bool
    ) -> Features:
        meaning, named = pair.meaning, kind_named(pair.meaning)
        if not is_own:  # what a sentence says of another document does not change whose it is
            name = self.form.meaning(" ".join(pair.label.text.split()[-LONGEST_NAME:]))
            meaning = name if kind_named(name) == named else meaning
        others = set(meaning.concepts - _IN_A_NUMBER)
        others -= {"tax", "seller"} if named else set()
        others -= {"date"} if meaning.has("number") else set()
        others -= set() if is_own else {"buyer", "concerning"}
        is_credit = kind == "credit_note"
        return {
            "pair": min(pair.score, 4),
            "names_the_kind": named == kind,
            "names_a_like_kind": named not in (None, kind) and not is_credit,
            "names_what_it_credits": is_credit
            and meaning.has("invoice")
            and meaning.has("credit_note", "reference"),
            "not_an_order": not is_own and meaning.has("delivery_note"),
            "says_number": meaning.has("number"),
            "says_document": meaning.has("document"),
            "says_reference": meaning.has("reference") and not named,
            "unknown_words": meaning.unknown,
            "other_words": len(others),
            "in_the_title": bool(self.title and abs(self.title.item.row - pair.label.row) < 2),
            "among_the_lines": number.row > self.lines_start,
            "has_a_better_label": any(
                other.value.start == pair.value.start and other.score > pair.score
                for other, _ in self._numbers
                if other.label.row != pair.label.row
            ),
            "short": len(number.text) < 3,
            "down_the_page": min(number.row, 40) / 40,
        }

    @cached_property
    def number(self) -> Item | None:
        return self.number_of(self.kind)

    @property
    def replaces(self) -> Item | None:
        for item, meaning in self.known:
            if meaning.has("replaces"):
                codes = [d for d in data_in(item.text) if d.kind in ("code", "figure")]
                found = [item.part(d.start, d.end) for d in codes]
                found += [n for pair, n in self._numbers if pair.label.start == item.start]
                own = self.number and self.number.text
                return next((number for number in found if number.text != own), None)
        return None

    def is_marked(self, concept: str) -> bool:
        """Whether its title, or a stamp, calls it a "copy" or "revised"."""
        return any(
            meaning.has(concept)
            and not meaning.unknown
            and meaning.concepts <= _IN_A_NUMBER | {"tax"}
            and (meaning.has(*_KINDS) or not any(p.score > 0 for p in pairs_of(self.form, item)))
            for item, meaning in self.known
        )

    @property
    def page_number(self) -> int | None:
        return int(self._paging[1]) if self._paging else None

    @property
    def page_count(self) -> int:
        """Of its whole document, or 0 if it does not say."""
        return int(self._paging[2] or 0) if self._paging else 0

    @cached_property
    def _paging(self) -> re.Match[str] | None:
        """As printed, in "Page 2 of 3"."""
        for item, meaning in self.known:
            if meaning.has("page"):
                text = " ".join([item.text, *(o.text for o in self.form.right_of(item)[:3])])
                for word in re.finditer(r"[^\W\d_]+\W{0,3}", text):
                    is_page = meaning_of(word[0]).has("page")
                    if is_page and (found := _PAGE.match(text, word.end())):
                        return found
        return None


def _number_in(pair: Pair) -> Item | None:
    value = pair.value
    dates = [datum.start for datum in data_in(value.text) if datum.kind == "date"]
    found = _NUMBER.match(value.text[: dates[0]] if dates else value.text)  # as in "17 / 3 May"
    if not found or len(found[1]) > LONGEST_NUMBER or kind_of(found[1]) in ("date", "time"):
        return None
    is_money = kind_of(found[1]) == "figure" and re.search(r"^\d+[.,]\d\d$|,", found[1])
    rest = value.text[found.end() :]
    if (
        is_money
        or rest[:1] in (",", ":", "%")
        or any(d.kind == "date" for d in data_in(value.text)[:1])
    ):
        return None
    return value.part(found.start(1), found.start(1) + len(found[1].rstrip("./-")))
