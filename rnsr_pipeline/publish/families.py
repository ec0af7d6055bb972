"""Group tables that share a header into families, across documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rnsr_query.errors import RnsrError
from rnsr_query.format.names import column_name, slug, unique_names
from rnsr_query.format.typed import TypedColumn
from rnsr_query.values.currencies import is_currency

_UNNAMED = re.compile(r"label|column_\d+|[cy]\d[\d_]*|.*(?:19|20)\d\d")
Header = tuple[str, ...]  # a table's column names, sorted
COMMONEST_NAME = 200  # headers that share a column name; more, and the name tells nothing


@dataclass
class Member:
    """What grouping needs to know about a table."""

    name: str
    doc_id: str
    columns: list[TypedColumn]
    filled: frozenset[int]  # the columns that have anything in an item row
    item_rows: int
    untrusted: bool
    near_duplicate: bool


@dataclass
class Family:
    name: str
    names: list[str]
    # Each member, with the family's name for each of its own columns that the family has.
    members: list[tuple[Member, dict[str, str]]] = field(default_factory=list)
    look_alikes: list[str] = field(default_factory=list)


@dataclass
class Mapping:
    """A family that rnsr.toml declares."""

    name: str
    aliases: dict[str, set[str]]
    optional: set[str]

    def match(self, header: Header) -> dict[str, str] | None:
        found: dict[str, str] = {}
        for target, aliases in self.aliases.items():
            own = [name for name in header if name in aliases and name not in found]
            if own:
                found[target if target in own else own[0]] = target
            elif target not in self.optional:
                return None
        return found or None


def read_mappings(config: dict[str, Any]) -> list[Mapping]:
    mappings = []
    for name, spec in config.items():
        columns = spec.get("columns") if isinstance(spec, dict) else None
        lists = (
            [*columns.values(), spec.get("optional", [])] if isinstance(columns, dict) else [None]
        )
        if not all(isinstance(x, list) and all(isinstance(s, str) for s in x) for x in lists):
            raise RnsrError(
                f'rnsr.toml: [families.{name}] needs lines such as columns.amount = ["Line total"]'
            )
        aliases = {
            column_name(k): set(map(column_name, [k, *v])) for k, v in spec["columns"].items()
        }
        optional = set(map(column_name, spec.get("optional", [])))
        mappings.append(Mapping(f"f_{slug(name).removeprefix('f_')}", aliases, optional))
    return mappings


def group_families(
    members: list[Member], mappings: list[Mapping], published: dict[Header, str]
) -> list[Family]:
    """A header that was `published` as a family keeps that name, even with one table left."""
    by_header: dict[Header, list[Member]] = defaultdict(list)
    for member in members:
        if member.item_rows:
            by_header[tuple(sorted(column.name for column in member.columns))].append(member)
    declared = [Family(mapping.name, list(mapping.aliases)) for mapping in mappings]
    found = []
    for header, tables in by_header.items():
        matches = (
            (family, mapping.match(header))
            for family, mapping in zip(declared, mappings, strict=True)
        )
        family, names = next(((f, names) for f, names in matches if names), (None, None))
        if family is None or names is None:
            is_shared = len({table.doc_id for table in tables}) > 1 and _is_worded(header)
            if not (is_shared or header in published):
                continue
            own = [column.name for column in tables[0].columns]
            family, names = Family(published.get(header, ""), own), {name: name for name in own}
            found.append(family)
        family.members += [(table, names) for table in tables]
    families = [f for f in declared if f.members] + sorted(found, key=lambda f: -len(f.members))
    own_names = {family.name for family in declared}
    taken = list(dict.fromkeys([*own_names, *published.values()]))
    new = [f for f in families[len(families) - len(found) :] if f.name in {"", *own_names}]
    wanted = [_name([table for table, _ in f.members], f.names) for f in new]
    for family, name in zip(new, unique_names([*taken, *wanted])[len(taken) :], strict=True):
        family.name = name
    _find_look_alikes(families, by_header)
    return families


def _is_worded(header: Iterable[str]) -> bool:
    """Years alone, as over any financial statement, do not make tables of one kind."""
    unnamed = [bool(_UNNAMED.fullmatch(name)) for name in header]
    return unnamed.count(False) >= max(2, unnamed.count(True))


def _name(tables: list[Member], columns: list[str]) -> str:
    """After the words that the files' names share, or else after the columns."""
    words = [re.findall(r"[^\W\d_]{3,}", table.doc_id) for table in tables]
    shared = [word for word in words[0] if all(word in others for others in words)]
    one_each = len({table.doc_id for table in tables}) == len(tables) > 2
    named = [name for name in columns if not _UNNAMED.fullmatch(name)]
    return "f_" + slug("_".join(shared if shared and one_each else [named[0], named[-1]]), 40)


def _find_look_alikes(families: list[Family], by_header: dict[Header, list[Member]]) -> None:
    """Tables outside a family that share half its column names, or its shape and kind of file."""
    index: dict[Any, list[Header]] = defaultdict(list)
    for header, tables in by_header.items():
        for clue in _clues(tables):
            index[clue].append(header)
    for family in families:
        inside = {member.name for member, _ in family.members}
        clues = _clues([member for member, _ in family.members])
        shared: Counter[Header] = Counter()
        for clue in clues:
            if len(index[clue]) <= COMMONEST_NAME:
                weight = 1 if isinstance(clue, str) else len(family.names)
                shared.update(dict.fromkeys(index[clue], weight))
        family.look_alikes = sorted(
            table.name
            for header, count in shared.items()
            if count >= 2 and 2 * count >= max(len(header), len(family.names))
            for table in by_header[header]
            if table.name not in inside
        )


def _clues(tables: list[Member]) -> set[Any]:
    clues: set[Any] = {c.name for t in tables for c in t.columns if not _UNNAMED.fullmatch(c.name)}
    for table in tables:
        kinds = Counter(column.type for column in table.columns)
        is_priced = table.columns[-1].type == "number" and is_currency(table.columns[-1].unit)
        if is_priced and table.name[-3:] < "004":
            file_kind = re.findall(r"[^\W\d_]{3,}|$", table.doc_id)[0]
            clues.update(
                {(file_kind, min(kinds["number"], 3)), (kinds["number"] > 2, "priced")}
                - {(False, "priced")}
            )
    return clues


def family_columns(family: Family) -> list[TypedColumn]:
    parts: dict[str, list[TypedColumn]] = defaultdict(list)
    follows_row: dict[str, bool] = defaultdict(lambda: True)
    for member, names in family.members:
        own = [c for c in member.columns if c.name in names and c.col in member.filled]
        own.sort(key=lambda column: family.names.index(names[column.name]))
        money = [column for column in own if is_currency(column.unit) or column.varies]
        lead = next(reversed(money or [c for c in own if c.type == "number"]), None)
        for column in own:
            parts[names[column.name]].append(column)
            if column.type == "number" and lead:
                same = (column.unit, column.scale) == (lead.unit, lead.scale)
                plain = not (column.varies or lead.varies) and (
                    is_currency(column.unit) or not column.unit
                )
                follows_row[names[column.name]] &= same and plain
    return [
        _merged(col, name, parts[name], follows_row[name]) for col, name in enumerate(family.names)
    ]


def _merged(col: int, name: str, parts: list[TypedColumn], follows_row: bool) -> TypedColumn:
    # A column kept as text for being ambiguous does not vote, and its cells count as unread.
    voters = [
        part for part in parts if part.type != "text" or part.kept_as_text != "ambiguous"
    ] or parts
    kinds = Counter(part.type for part in voters)
    kind = max(("number", "date", "text"), key=kinds.__getitem__) if parts else "text"
    heading = parts[0].heading if parts else name
    if kind == "text" or any(part.kept_as_text == "identifiers" for part in parts):
        why = [(part.rule, part.kept_as_text) for part in parts if part.kept_as_text]
        rule, cause = why[0] if why else ("", None)
        return TypedColumn(col, name, heading, "text", rule, None, None, None, 0, cause)
    typed = [part for part in parts if part.type == kind]
    unread = sum(part.unread if part.type == kind else 1 for part in parts)
    units = {(part.unit, part.scale) for part in typed}
    if len(units) == 1 and not any(part.varies for part in typed):
        return TypedColumn(col, name, heading, kind, kind, *units.pop(), None, unread)
    return TypedColumn(
        col, name, heading, kind, kind, None, None, "row" if follows_row else "own", unread
    )
