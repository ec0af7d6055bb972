"""Compare the trade documents of a corpus: which replace which, and which may be one bill twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise, product

from rnsr_pipeline.records.trade.model import BILLED, TradeDocument
from rnsr_query.values.label_meanings import meaning_of

# Many firms number from 1 again each year, and a correction seldom comes so late.
LONGEST_WAIT, LONGEST_WAIT_OVER_NEW_YEAR = 300, 120  # days
MOST_UNMARKED_VERSIONS = 2  # more totals under one number, and it is an account's number
TELLING_NUMBER = 5  # characters; many firms have a shorter one in common
MOST_COMPARED = 20  # documents with one number, which is then no invoice's own
_REVISION = re.compile(r"(?i)(?<=\d)[-/ ._]?(?:r|rev|v)\.? ?\d?$|(?<=\d)[-/ ]?[a-e]$")
_FILLED_FROM_XML = ("issuer", "recipient", "number", "order_number", "date", "due_date", "currency")


@dataclass(eq=False)
class Entry:
    trade_id: int
    doc_id: str
    parent_id: str | None  # the message or PDF that holds its file
    found: TradeDocument
    replaced_by: "Entry | None" = None
    why_replaced: str = ""

    @property
    def counts(self) -> bool:
        return self.found.kind in BILLED and self.replaced_by is None

    def give_way_to(self, other: "Entry", why: str) -> None:
        while other.replaced_by:
            other = other.replaced_by
        if other is not self and self.replaced_by is None:
            self.replaced_by, self.why_replaced = other, why


def reconcile(entries: list[Entry]) -> list[tuple[Entry, Entry, str]]:
    """Marks what is replaced, and returns the suspicious pairs among what still counts."""
    _compare_with_xml(entries)
    _prefer_attachments(entries)
    _spell_names_alike(entries)
    _drop_mentions(entries)
    for same in _groups(entries, _fingerprint):
        *copies, kept = sorted(same, key=_standing)
        for copy in copies:
            copy.give_way_to(kept, "the same number, date and total")
    for versions in _groups(entries, _identity):
        _keep_latest(versions)
    _follow_references(entries)
    for entry in entries:
        while entry.replaced_by and entry.replaced_by.replaced_by:
            entry.replaced_by = entry.replaced_by.replaced_by
    return list(_suspicious([entry for entry in entries if entry.counts]))


def _squashed(text: str | None) -> str:
    return re.sub(r"[\W_]", "", (text or "").casefold())


def _firm(name: str | None) -> str:
    """The same for "Acme Ltd" and "ACME Limited"."""
    own = [word for word in (name or "").split() if not meaning_of(word).has("legal_form")]
    return _squashed("".join(own) or name)


def _groups(
    entries: Iterable[Entry], key: Callable[[TradeDocument], tuple[Hashable, ...]]
) -> list[list[Entry]]:
    """Those with one key, of which no part is missing."""
    groups = defaultdict(list)
    for entry in entries:
        if entry.replaced_by is None and all(found := key(entry.found)):
            groups[found].append(entry)
    return [group for group in groups.values() if group[1:]]


def _sort(found: TradeDocument) -> str:
    return "invoice" if found.kind == "receipt" else found.kind


def _size(found: TradeDocument) -> float | None:
    return found.total and abs(found.total)


def _fingerprint(found: TradeDocument) -> tuple[Hashable, ...]:
    return _sort(found), _squashed(found.number), found.date, _size(found)


def _identity(found: TradeDocument) -> tuple[Hashable, ...]:
    """A till gives its numbers out again, so a receipt is never another's later version."""
    number = _REVISION.sub("", found.number or "") if found.is_revision else found.number
    return found.kind != "receipt" and found.kind, _firm(found.issuer), _squashed(number)


def _standing(entry: Entry) -> tuple[object, ...]:
    """Of versions of one document, the last in this order counts."""
    found = entry.found
    is_sound = found.total is not None, found.status != "doubtful", found.kind != "receipt"
    return found.date or "", found.is_revision, not found.is_copy, *is_sound, -len(entry.doc_id)


def _compare_with_xml(entries: list[Entry]) -> None:
    """The print is kept, since it is what a person can check, unless it proves nothing."""
    by_file, by_number = defaultdict(list), defaultdict(list)
    for entry in entries:
        if not entry.found.is_electronic:
            by_file[entry.doc_id].append(entry)
            by_number[_sort(entry.found), _squashed(entry.found.number)].append(entry)
    for xml in (entry for entry in entries if entry.found.is_electronic):
        stated = xml.found
        alike = [
            entry
            for entry in by_number[_sort(stated), _squashed(stated.number)]
            if stated.number
            and (entry.found.date in (None, stated.date))
            and (
                _size(entry.found) == _size(stated)
                or _firm(entry.found.issuer) == _firm(stated.issuer)
            )
        ]
        holders = by_file[xml.parent_id or ""]
        is_embedded = len(holders) == 1 and not holders[0].found.is_message
        if printed := next(iter(holders if is_embedded else alike), None):
            _merge(printed, xml)


def _merge(printed: Entry, xml: Entry) -> None:
    ours, theirs = printed.found, xml.found
    if ours.status == "reviewed":
        xml.give_way_to(printed, "its XML")
        return
    differences = [
        f"its XML gives the {name} as {stated}, and its print as {shown}"
        for name, shown, stated in (
            ("total", *(size and f"{size:,.2f}" for size in (_size(ours), _size(theirs)))),
            ("number", ours.number, theirs.number),
            ("date", ours.date, theirs.date),
            ("currency", ours.currency, theirs.currency),
        )
        if shown and stated and _squashed(shown) != _squashed(stated)
    ]
    kept, other = (printed, xml) if ours.status == "proved" and ours.lines else (xml, printed)
    other.give_way_to(kept, "its XML" if kept is printed else "the print of this XML")
    if kept is printed and not differences:
        ours.kind = theirs.kind
        for name in _FILLED_FROM_XML:
            if (stated := getattr(theirs, name)) and stated != getattr(ours, name):
                setattr(ours, name, stated)
                ours.places.pop(name, None)
    for difference in differences:
        kept.found.doubt(difference)


def _prefer_attachments(entries: list[Entry]) -> None:
    """A message that announces an invoice is not a second one."""
    attached = defaultdict(list)
    for entry in entries:
        attached[entry.parent_id].append(entry)
    for message in (entry for entry in entries if entry.found.is_message):
        own = message.found
        for entry in attached[message.doc_id]:
            is_named = own.number and _squashed(own.number) == _squashed(entry.found.number)
            if is_named or _size(own) in (None, _size(entry.found)):
                message.give_way_to(entry, "a message with this attached")


def _spell_names_alike(entries: list[Entry]) -> None:
    """So that grouping by a name does not part "ACME LTD." from "Acme Ltd"."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for name in filter(None, (entry.found.issuer, entry.found.recipient)):
            spellings[_squashed(name)][name] += 1
    usual = {key: max(names, key=lambda n: (names[n], n)) for key, names in spellings.items()}
    for found in (entry.found for entry in entries):
        found.issuer = found.issuer and usual[_squashed(found.issuer)]
        found.recipient = found.recipient and usual[_squashed(found.recipient)]


def _drop_mentions(entries: list[Entry]) -> None:
    """A letter that names an invoice, or asks for its total and a fee, does not replace it."""
    for same in _groups(entries, lambda found: (found.kind == "invoice", _squashed(found.number))):
        titled = [entry for entry in same if not entry.found.is_untitled][:MOST_COMPARED]
        for entry, other in product(same, titled):
            own, named = entry.found, other.found
            is_same_firm = _firm(own.issuer) == _firm(named.issuer)
            is_unproved = own.status in ("read", "doubtful")
            is_passed_on = (
                own.is_message and is_unproved and len(own.number or "") >= TELLING_NUMBER
            )
            repeats_total = own.total != named.total and any(
                line.amount == named.total for line in own.lines if len(named.lines) > 1
            )
            is_mention = own.is_untitled and (is_passed_on or (is_same_firm and is_unproved))
            is_kept = own.is_revision or own.status == "reviewed" or named.total is None
            if not is_kept and (is_mention or (is_same_firm and repeats_total)):
                entry.give_way_to(other, "a letter about this invoice")


def _keep_latest(versions: list[Entry]) -> None:
    versions = sorted(versions, key=_standing)
    unmarked = {(e.found.total, e.found.date) for e in versions if not e.found.is_revision}
    if (
        min(len({*each}) for each in zip(*unmarked or [(0, 0)], strict=True))
        > MOST_UNMARKED_VERSIONS
    ):
        return
    for earlier, later in pairwise(versions):
        old, new = earlier.found, later.found
        if not new.is_revision and _are_far_apart(old.date, new.date):
            continue
        if new.total is None and old.total is not None:
            later.give_way_to(earlier, "the same issuer and number, and no total")
            continue
        earlier.give_way_to(later, "an earlier version, with the same issuer and number")
        is_ordered = new.is_revision > old.is_revision or (old.date and old.date != new.date)
        if not is_ordered and old.total not in (None, new.total) and new.status != "reviewed":
            new.doubt(
                f"{earlier.doc_id}, with a total of {old.total:,.2f}, may be the later version"
            )


def _are_far_apart(first: str | None, second: str | None) -> bool:
    if not (first and second):
        return False
    days = abs((date.fromisoformat(second) - date.fromisoformat(first)).days)
    return days > (LONGEST_WAIT if first[:4] == second[:4] else LONGEST_WAIT_OVER_NEW_YEAR)


def _follow_references(entries: list[Entry]) -> None:
    invoices = defaultdict(list)
    for entry in entries:
        if entry.found.kind == "invoice" and entry.found.issuer:
            invoices[_firm(entry.found.issuer), _squashed(entry.found.number)].append(entry)
    for entry in entries:
        found, firm = entry.found, _firm(entry.found.issuer)
        if found.replaces and found.kind == "invoice":
            for earlier in invoices[firm, _squashed(found.replaces)]:
                if (earlier.found.date or "") <= (found.date or "9"):
                    earlier.give_way_to(entry, "named as replaced")
        if found.kind == "receipt" and (number := found.settles or found.number):
            for invoice in invoices[firm, _squashed(number)]:
                if found.settles or _size(invoice.found) == _size(found):
                    entry.give_way_to(invoice, "a receipt for the payment of this invoice")


_SIGNS: dict[str, Callable[[TradeDocument], tuple[Hashable, ...]]] = {
    "the same issuer, number and amount": lambda t: (_firm(t.issuer), _squashed(t.number), t.total),
    "the same issuer and number": lambda t: _identity(t)[:3],
    "the same number and amount": lambda t: (_squashed(t.number), t.total),
    "the same issuer, date and amount": lambda t: (_firm(t.issuer), t.date, t.total),
    "the same issuer, order and amount": lambda t: (_firm(t.issuer), t.order_number, t.total),
    "the same date and amount, and no number": lambda t: (not t.number, t.date, t.total),
}


def _suspicious(counted: list[Entry]) -> Iterator[tuple[Entry, Entry, str]]:
    """Each document is paired once, with the first that it is like."""
    paired = set()
    for reason, key in _SIGNS.items():
        for group in _groups(counted, lambda t, key=key: (_sort(t), *key(t))):  # type: ignore[misc]
            first, *others = sorted(group, key=lambda entry: entry.found.date or "")
            for other in others:
                years = {entry.found.date[:4] for entry in (first, other) if entry.found.date}
                if other not in paired:
                    paired.add(other)
                    yield first, other, reason + ", in two years" * (len(years) > 1)
