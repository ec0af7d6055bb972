"""Who issued a trade document, and to whom."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice, takewhile

from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.form import Form, Item
from rnsr_pipeline.records.labelled.pairs import Pair, pairs_of
from rnsr_pipeline.records.trade.headings import Heading
from rnsr_pipeline.records.weights import ISSUER, RECIPIENT, Features, weigh
from rnsr_query.values.label_meanings import Meaning, plain_words

SHEET_READER = "calamine"
LONGEST_NAME = 70  # characters
BLOCK_GAP = 2.1  # type sizes between the lines of one address
TIGHT = 1.6
LABEL_GAP = 3.4
USUAL_SPREAD = 1.15  # type this much larger than most is not yet a letterhead's
ADDRESS_LINES = 5
_PARTS = re.compile(
    r" [·•●|–—-] |, (?!(?i:inc|llc|llp|ltd|lp|s\.?[la]\b))| ?<| ?\((?![^()\d]*\) \w)"
)
_POSTCODE = re.compile(
    r"(?:^|[,·•●|–-] ?|\b[A-Z]{1,2}[ -])\d{4,5},? (?:[A-Z]{2} )?[^\W\d_a-z][^\W\d_]"
    r"|\b[A-Z]{2,3},? \d{4,5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]\b|[a-z],? \d{5,6}$"
)
_DOMAIN = re.compile(r"(?:@|www\.|https?://)([\w.-]+)")
_SMALL_WORDS = {"from", "to", "dated"}
_NO_NAME = ("street", "attention", "contact", "date", "number", "page")
_SIDES = {
    "seller": "seller",
    "buyer": "buyer",
    "consignee": "consignee",
    "from": "seller",
    "to": "buyer",
}


def name_key(name: str) -> str:
    return "".join(plain_words(name))


def parties_of(heading: Heading, line_rows: range) -> tuple[Item | None, Item | None]:
    """`line_rows` are those of its lines and totals, where no party is named."""
    form = heading.form
    features: dict[str, Features] = defaultdict(dict)
    first: dict[str, Item] = {}
    domains = "".join(_DOMAIN.findall(form.page.text.lower())).replace("-", "")

    def note(name: Item, found: Features) -> None:
        own = features[key := name_key(name.text)]
        first.setdefault(key, name)
        own |= {feature: max(value, own.get(feature, 0)) for feature, value in found.items()}

    for side, named in _labelled(heading, line_rows.stop):
        is_company = form.meaning(named.text).has("legal_form")
        note(named, {f"labelled_{side}": 1, "legal_form": is_company})
    is_first = True
    for row in form.rows[: line_rows.start] + form.rows[line_rows.stop :]:
        for item in row:
            if (name := _name_in(form, item)) and _may_be_party(form, item, name):
                found = _features(heading, item, name)
                found["in_the_footer"] = item.row >= line_rows.stop
                found["in_a_web_address"] = _is_in(name, domains)
                found["value_of_a_label"] *= item.row < line_rows.stop
                found["echoed_in_a_logo"] = _is_echoed(heading, name)
                if found["legal_form"] or found["heads_an_address"] or item.row < 2:
                    found["first_on_the_page"], is_first = is_first, False
                    note(name, found)
    issuers = {key: weigh(found, ISSUER) for key, found in features.items()}
    recipients = {key: weigh(found, RECIPIENT) for key, found in features.items()}
    options = [
        (
            issuers.get(a, 0)
            + recipients.get(b, 0)
            + ISSUER["with_the_other_party"] * bool(a and b),
            a,
            b,
        )
        for a in ("", *issuers)
        for b in ("", *(key for key, score in recipients.items() if score > -0.5))
        if not (a and b and (a in b or b in a))
    ]
    _, issuer, recipient = max(options, key=lambda option: option[0])
    return first.get(issuer), first.get(recipient)


def _side(meaning: Meaning) -> str | None:
    """The party that a label introduces."""
    if meaning.unknown > 1 or meaning.concepts - {*_SIDES, *_SMALL_WORDS, "name", "title_word"}:
        return None
    sides = [side for word, side in _SIDES.items() if word in meaning.concepts]
    is_plain = meaning.has("seller", "buyer", "consignee") or len(meaning.concepts) == 1
    return sides[0] if sides and is_plain and not meaning.unknown else None


def _labelled(heading: Heading, foot: int) -> list[tuple[str, Item]]:
    form, found = heading.form, []
    for item, _ in heading.known:
        label, colon, rest = item.text.partition(":")
        if not colon and (own := _own_words(form, label)) != label and label.endswith(own):
            label, rest = label.removesuffix(own), own
        if not (side := _side(form.meaning(label))) or data_in(label):
            continue
        if item.row >= foot and not form.meaning(label).has("seller", "buyer"):
            continue  # a payment slip goes the other way: "To" is the issuer
        inline = [item.part(len(item.text) - len(rest.lstrip()), len(item.text))] * bool(
            rest.strip()
        )
        under = list(islice(form.stacked(item, 1, LABEL_GAP), 3))
        beside = [o for o in form.right_of(item)[:1] if o.x0 - item.x1 < 12 * item.size]
        is_block = bool(under) and not under[0].text.endswith(":") and _name_in(form, under[0])
        is_listed = bool(beside) and bool(under) and bool(form.right_of(under[0])) and colon
        near = bool(beside) and beside[0].x0 - item.x1 < 5 * item.size
        options = under + beside if is_block and not (near and is_listed) else beside + under
        if under and any(
            _is_label(p) and p.features.get("beside") for p in pairs_of(form, under[0])
        ):
            options = beside  # it is one of a column of labels
        names = (_name_in(form, option) for option in inline + options)
        if heading.is_purchase and not form.meaning(label).has("from", "to"):
            side = "buyer" if side == "seller" else "seller"
        if name := next(filter(None, names), None):
            found.append((side, name))
    return found


def _name_in(form: Form, item: Item) -> Item | None:
    """The phrase, or the first part of an address that is set on one line, if it can be a name."""
    if item.start == 0 and form.page.extractor == SHEET_READER:
        return None  # the sheet's name
    if any(datum.kind == "date" for datum in data_in(item.text)):
        return None  # where and when it was written
    text = _own_words(form, _PARTS.split(item.text, maxsplit=1)[0].strip('" '))
    if not 2 < len(text) <= LONGEST_NAME or ":" in text or "@" in text or text[0].islower():
        return None
    meaning, data = form.meaning(text), data_in(text)
    if not meaning.unknown or text.count(" ") > 7:
        return None
    is_numbered = (
        item.row < 2 and len(data) == 1 and data[0].start == 0 and data[0].end < 4
    )  # 3 Oaks
    rest = item.text[item.text.index(text) + len(text) :]
    if (
        not meaning.has("legal_form")
        and _POSTCODE.search(rest)
        and len(_PARTS.findall(rest)) < 2
        and _PARTS.match(rest)
    ):
        return None  # a town
    if not meaning.has("legal_form") and (meaning.has(*_NO_NAME) or (data and not is_numbered)):
        return None
    start = item.text.index(text)
    return item.part(start, start + len(text)) if len(data) < 2 else None


def _own_words(form: Form, text: str) -> str:
    """Without a label before it, as in "Sold by Acme", or a street after it."""
    said = text.split(" ")
    if (
        len(said) > 2
        and _side(label := form.meaning(" ".join(said[:2])))
        and label.has("seller", "buyer")
    ):
        said = said[2:] if not form.meaning(said[1]).has("seller", "buyer", "name") else said
    if any(map(str.isdigit, said[-1])):
        street = (at for at, word in enumerate(said) if at > 1 and form.meaning(word).has("street"))
        said = said[: next(street, None)]
    return " ".join(said)


def _may_be_party(form: Form, item: Item, name: Item) -> bool:
    """Whether it is at the top, has a legal form, or has a postcode after or under it."""
    if item.row < 2 or form.meaning(name.text).has("legal_form"):
        return True
    block = islice(form.stacked(item, 1, LABEL_GAP), ADDRESS_LINES)
    return any(map(_has_postcode, [item.text[name.end - item.start :], *(o.text for o in block)]))


@lru_cache(maxsize=5_000)
def _has_postcode(text: str) -> bool:
    return bool(_POSTCODE.search(text))


def _features(heading: Heading, item: Item, name: Item) -> Features:
    form = heading.form
    rest = item.text[name.end - item.start :]
    block = list(islice(form.stacked(item, 1, LABEL_GAP), ADDRESS_LINES))
    above = next(form.stacked(item, -1, BLOCK_GAP), None)
    address = [rest, *(other.text for other in block)]
    meanings = [form.meaning(text) for text in address]
    until_next = takewhile(lambda meaning: not meaning.has("legal_form"), meanings[1:])
    own_lines = address[: 1 + len(list(until_next))]
    is_placed = any(_POSTCODE.search(text) and ":" not in text for text in own_lines)
    is_inside = (
        above is not None and _name_in(form, above) is not None and not _POSTCODE.search(above.text)
    )
    return {
        "name": 1,
        "legal_form": form.meaning(name.text).has("legal_form"),
        "heads_an_address": is_placed and not (is_inside and above and above.size <= item.size),
        "is_a_bank": form.meaning(name.text).has("contact"),
        "on_the_right": item.x0 > heading.middle,
        "within_a_block": above is not None
        and item.base - above.base < TIGHT * item.size
        and above.size >= 0.9 * item.size
        and not (form.meaning(name.text).has("legal_form") or _side(form.meaning(above.text))),
        "address_on_its_line": bool(_POSTCODE.search(rest)),
        "under_a_return_address": bool(
            above
            and _POSTCODE.search(above.text)
            and _PARTS.search(above.text)
            and above.size < item.size
        ),
        "contact_details": any(
            m.has("contact") or "@" in t for m, t in zip(meanings, address, strict=True)
        ),
        "for_the_attention_of": any(m.has("attention") for m in meanings[:3]),
        "larger_type": min(1.0, max(0.0, 2 * (item.size / heading.body_size - USUAL_SPREAD))),
        "labels_a_value": any(map(_is_label, pairs_of(form, item))),
        "value_of_a_label": any(o.text.endswith(":") for o in form.left_of(item)[:1]),
    }


def _is_label(pair: Pair) -> bool:
    """A name has an address under it, and may have any other block beside it."""
    is_marked = pair.features.get("colon") or pair.features.get("two_column_box")
    return pair.score > 0 and bool(is_marked) and not pair.meaning.has("legal_form")


def _is_echoed(heading: Heading, name: Item) -> bool:
    """Whether its first word stands by itself at the top of the page."""
    first = plain_words(name.text)[:1]
    top = (item for row in heading.form.rows[:3] for item in row if item.start != name.start)
    return any(plain_words(item.text) == first for item in top)


def _is_in(name: Item, domains: str) -> bool:
    words = plain_words(name.text)
    return bool(words) and len(words[0]) > 3 and words[0] in domains
