"""The columns that a user asks for."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rnsr_query.errors import RnsrError
from rnsr_query.format.names import column_name

Type = Literal["text", "number", "money", "date", "duration", "boolean", "choice", "list"]
Given = dict[str, Any] | str | os.PathLike[str]
MOST_COLUMNS = 200
_TAKEN = ("doc_id", "path", "checked")


class Column(Struct, forbid_unknown_fields=True, omit_defaults=True):
    type: Type
    ask: str = ""
    labels: list[str] = []
    choices: list[str] = []


def require_name(name: str) -> str:
    """A grid's name, with or without the g_ of its table."""
    name = name.removeprefix("g_")
    if not re.fullmatch("[a-z][a-z0-9_]{0,59}", name):
        raise RnsrError(f"a grid's name is lower-case letters, digits and _, not {name!r}")
    return name


def read_columns(given: Given) -> dict[str, Column]:
    """From a TOML file with a [columns.NAME] for each, or from a dict by name."""
    source, specs = "the columns", given
    if not isinstance(specs, dict):
        try:
            source, specs = str(specs), tomllib.loads(Path(specs).read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise RnsrError(f"cannot read {specs}: {error}") from error
        if set(specs) != {"columns"}:
            raise RnsrError(f"{source} must have only tables such as [columns.governing_law]")
        specs = specs["columns"]
    if not isinstance(specs, dict) or not 0 < len(specs) <= MOST_COLUMNS:
        raise RnsrError(f"{source}: a grid has from 1 to {MOST_COLUMNS} columns")
    return {name: _column(name, spec, source) for name, spec in specs.items()}


def _column(name: str, spec: Any, source: str) -> Column:
    plain = column_name(name)
    if name != plain or name in _TAKEN or "__" in name or not name.isascii():
        better = f"{plain}_value" if plain in _TAKEN else plain if plain.isascii() else "amount"
        raise RnsrError(f"{source}: call the column {name!r} something like {better}")
    spec = {"type": spec} if isinstance(spec, str) else spec
    try:
        column = msgspec.convert({"type": "text", **spec}, Column)
    except (msgspec.ValidationError, TypeError) as error:
        types = "text, number, money, date, duration, boolean, choice or list"
        raise RnsrError(f"{source}: column {name}: {error}; a type is {types}") from error
    if (column.type == "choice") != bool(column.choices) and column.type != "list":
        raise RnsrError(f'{source}: column {name}: type = "choice" goes with choices = ["a", "b"]')
    return column


def as_stored(columns: dict[str, Column]) -> dict[str, dict[str, Any]]:
    stored: dict[str, dict[str, Any]] = msgspec.to_builtins(columns)
    return stored
