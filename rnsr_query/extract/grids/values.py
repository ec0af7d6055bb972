"""A cell's value: read from what a person or a model wrote, and looked for in a text."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.mentions import (
    Mention,
    dates_in,
    durations_in,
    figures_in,
    find_name,
    name_key,
    name_words,
)
from rnsr_query.format.grids import MONTHS_IN, Cell, Quote, Reader
from rnsr_query.values.dates import Order
from rnsr_query.values.figures_in_text import stated_figures
from rnsr_query.values.vocabulary import words

_TRUTHS = dict.fromkeys(words("yes"), 1) | dict.fromkeys(words("no"), 0)


class Value(NamedTuple):
    """Of a cell, or one item of a list."""

    value: Any
    unit: str | None = None


def readings_of(
    text: str, column: Column, order: Order | None = None, mark: str | None = None
) -> list[Value]:
    """None if it is not of the column's type, and two if it is ambiguous or has two values."""
    text = " ".join(text.split())
    if column.choices:
        return [Value(choice) for choice in column.choices if name_key(choice) == name_key(text)][
            :1
        ]
    if column.type == "boolean":
        truth = _TRUTHS.get(text.lower().rstrip("."))
        return [] if truth is None else [Value(truth)]
    if column.type in ("text", "list"):
        return [Value(text)] * bool(text)
    found = mentions_of_type(column, text, order, mark)
    return list(
        dict.fromkeys(Value(m.value, m.unit if column.type == "money" else None) for m in found)
    )


def mentions_of_type(
    column: Column, text: str, order: Order | None = None, mark: str | None = None
) -> Iterator[Mention]:
    if column.type == "date":
        return dates_in(text, order)
    if column.type == "duration":
        return durations_in(text)
    return figures_in(text, mark, column.type == "money")


def key_of(value: Any, column: Column) -> Any:
    """The same for two ways to write one value."""
    if column.type == "duration":
        count, *_, unit = value.split()
        return round(float(count) * MONTHS_IN[unit.removesuffix("s")], 3), "business" in value
    return name_key(value) if isinstance(value, str) and column.type != "date" else value


def places_of(wanted: Value, column: Column, text: str, order: Order | None) -> Iterator[Mention]:
    if column.type in ("text", "list", "choice"):
        yield from find_name(wanted.value, text)
    elif column.type != "boolean":
        key = key_of(wanted.value, column)
        for mention in mentions_of_type(column, text, order):
            if key_of(mention.value, column) == key and _agree(mention.unit, wanted.unit):
                yield mention


def _agree(printed: str | None, wanted: str | None) -> bool:
    """A bare "$" is read as USD, and may be any dollar."""
    is_dollar = printed in ("USD", "$") and (wanted or "").endswith(("D", "$", "MXN"))
    return not (printed and wanted) or printed == wanted or is_dollar


def fault_in(wanted: Value, column: Column, quote: str, order: Order | None) -> str | None:
    """Why a quote does not show a value. What it says in other words cannot be checked."""
    if column.type == "boolean" or any(places_of(wanted, column, quote, order)):
        return None
    if column.choices:
        named = [choice for choice in column.choices if any(find_name(choice, quote))]
        return f"its quote names {named[0]}" if named and column.type == "choice" else None
    if column.type in ("number", "money") and not re.search(r"\d", quote):
        spelt = {figure.size for figure in stated_figures(quote, every_reading=True)}
        return None if wanted.value in spelt else "its quote has no such figure"
    if column.type not in ("text", "list"):
        return f"its quote has no such {column.type.replace('money', 'amount')}"
    said, own = set(name_words(quote)), wanted.value.split()
    is_sentence = len(own) > 3 and own[1].islower()
    for word in own[is_sentence:] if any(map(str.isupper, wanted.value)) or own[3:] else own:
        is_checked = not word.islower() or not own[3:]
        if is_checked and not said.issuperset(name_words(word)) and not any(find_name(word, quote)):
            return f"its quote does not have {word!r}"
    return None


def cell_of(found: Sequence[tuple[Value, list[Quote]]], column: Column, reader: Reader) -> Cell:
    """From all that a reader found in one document, each value with the quotes that show it."""
    distinct: dict[Any, tuple[Value, list[Quote]]] = {}
    units = {value.unit for value, _ in found} - {None}
    for value, quotes in found:
        distinct.setdefault(
            (key_of(value.value, column), value.unit if units else None), (value, quotes)
        )
    if len(units) == 1:  # an amount that is repeated without its currency is the same amount
        distinct = {k: v for k, v in distinct.items() if k[1] or (k[0], *units) not in distinct}
    values = [value for value, _ in distinct.values()]
    quotes = [quote for _, own in distinct.values() for quote in own]
    if not values:
        return Cell("not_stated", read_by=reader)
    if column.type == "list":
        listed = json.dumps([value.value for value in values], ensure_ascii=False)
        return Cell("found", listed, read_by=reader, quotes=quotes)
    if len(values) > 1:
        reason = f"it may be {' or '.join(map(shown, values[:4]))}"
        return Cell("conflicting", read_by=reader, reason=reason, quotes=quotes)
    return Cell("found", *values[0], read_by=reader, quotes=quotes)


def shown(value: Value) -> str:
    text = f"{value.value:.15g}" if isinstance(value.value, float) else str(value.value)
    return f"{text} {value.unit}" if value.unit else text
