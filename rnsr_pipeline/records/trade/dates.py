"""A trade document's own date, and the day on which it is due."""

from rnsr_pipeline.records.labelled.data import data_in, without_data
from rnsr_pipeline.records.labelled.form import Item
from rnsr_pipeline.records.labelled.pairs import Pair
from rnsr_pipeline.records.trade.headings import Heading, kind_named
from rnsr_pipeline.records.trade.model import BILLED
from rnsr_pipeline.records.weights import DATE, Features, best_of

_LABELS = ("date", "dated", "issued", "due", "other_date", "printed", "from", "to")
_HARMLESS = {"date", "dated", "issued", "from", "to", "document", "tax", "title_word", "number"}


def dates_of(heading: Heading) -> tuple[Item | None, Item | None]:
    labels: dict[int, Pair] = {}
    for pair in sorted(heading.pairs(*_LABELS), key=lambda pair: pair.score):
        for datum in data_in(pair.value.text)[:1] if pair.score > 0 else ():
            labels[pair.value.start + datum.start] = pair
    weighed, due = [], []
    for row in heading.form.rows:
        dates = [(i, d) for i in row for d in data_in(i.text) if d.kind == "date"]
        for item, datum in dates:
            date = item.part(datum.start, datum.end)
            label = labels.get(date.start)
            features: Features = {
                "date": 1,
                "with_a_time": any(d.kind == "time" for i in row for d in data_in(i.text)),
                "in_a_sentence": item.text.count(" ") > 9,
                "among_the_lines": date.row > heading.lines_start and not label,
                "down_the_page": min(date.row, 40) / 40,
            }
            if label:
                features |= _label_features(heading, item, label)
                due += [date] * label.meaning.has("due")
            else:
                features |= {
                    "one_of_several_on_its_row": len(dates) > 1,
                    "in_a_long_row": len(row) > 3,
                }
            weighed.append((date, features))
    return best_of(weighed, DATE), next(iter(due), None)


def _label_features(heading: Heading, item: Item, pair: Pair) -> Features:
    meaning = pair.meaning
    if not meaning.has("date") and pair.label.start > item.start:  # as in "Order 12 of 3 May"
        meaning = heading.form.meaning(without_data(item.text[: pair.value.start - item.start]))
    named = kind_named(meaning)
    is_own = named == heading.kind or {named, heading.kind} <= {*BILLED}
    others = meaning.concepts - _HARMLESS - {"printed"}
    return {
        "says_date": pair.meaning.has("date", "dated", "issued"),
        "names_the_kind": named == heading.kind or meaning.has("issued", "document"),
        "says_printed": meaning.has("printed"),
        "unknown_words": min(meaning.unknown, 2),
        "says_another": len(others) > (named is not None and is_own),
    }
