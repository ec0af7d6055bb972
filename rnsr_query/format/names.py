"""SQL names that never need quoting."""

import re
import unicodedata
from collections.abc import Iterable

LONGEST_NAME = 48
# SQLite's keywords that cannot stand as a bare column name, or that mean something else there.
_RESERVED = re.compile(
    "add|all|alter|and|as|autoincrement|between|case|cast|check|collate|commit|constraint|create"
    "|current_date|current_time|current_timestamp|default|deferrable|delete|distinct|drop|else"
    "|escape|except|exists|false|foreign|from|group|having|in|index|insert|intersect|into|is|isnull"
    "|join|limit|not|nothing|notnull|null|on|or|order|primary|raise|references|returning|rowid"
    "|select|set|table|then|to|transaction|true|union|unique|update|using|values|when|where|with"
)


def slug(text: str, limit: int = LONGEST_NAME) -> str:
    """Lower-case letters and digits of any script, without accents, joined by underscores."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return "_".join(re.findall(r"[^\W_]+", plain))[:limit].rstrip("_")


def field_name(label: str) -> str:
    """The same for "Order number", "Order #" and "Order no."."""
    return re.sub(r"(?:_number|_nr|(?<=^invoice))$", "_no", slug(label.replace("#", " no ")))


def column_name(heading: str) -> str:
    name = slug(heading.replace("%", " pct ").replace("#", " no "), limit=400)
    if len(name) > LONGEST_NAME:  # a heading's end tells it from its neighbours
        name = name[-LONGEST_NAME:].partition("_")[2] or name[:LONGEST_NAME]
    if name[:1].isdigit():
        return ("y" if re.match(r"(?:19|20)\d\d(?!\d)", name) else "c") + name
    return f"{name}_" if _RESERVED.fullmatch(name) else name


def unique_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    last_number: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            last_number[name] = last_number.get(name, 1) + 1
            candidate = f"{name.rstrip('_')}_{last_number[name]}"
        taken[candidate] = None
    return list(taken)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
