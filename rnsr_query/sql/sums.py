"""Aggregates that add decimals exactly, and that refuse text, mixed units and double counting.

To learn what goes into each sum, the statement is run once more with every added figure tagged
(see `sum_tags`). A tag is a set of `kind:value` marks.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from rnsr_query.format.lookups import table_notes
from rnsr_query.format.typed import columns_of
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.numbers import is_nil

SEPARATOR = "\x1f"
_PLAIN_NUMBER = re.compile(r"\s*[-+]?\d+(?:\.\d+)?\s*")
_NAMES_CELL = re.compile(f"{SEPARATOR}cell:[^{SEPARATOR}]")
_LONG_FORM = {"facts", "cells", "fields", "table_cells"}


class SumWatch:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.refusal = ""
        self._noted: dict[str, set[str]] = defaultdict(set)
        watch = self

        class Sum:
            def __init__(self) -> None:
                self.whole = self.count = 0
                self.fraction: Decimal | None = None

            def step(self, value: Any) -> None:
                if type(value) is float:
                    # 15 digits drop the binary noise of products such as 3 * 1.1.
                    self.fraction = Decimal(f"{value:.15g}") + (self.fraction or 0)
                elif type(value) is int:
                    self.whole += value
                elif value is None:
                    return
                else:
                    watch.refuse(f"it would add up text, such as {value[:40]!r}")
                self.count += 1

            def finalize(self) -> float | None:
                if self.fraction is None:
                    return self.whole if self.count else None
                return float(self.fraction + self.whole)

        class Average(Sum):
            def finalize(self) -> float | None:
                return (
                    float(((self.fraction or 0) + self.whole) / self.count) if self.count else None
                )

        class Tags:
            def __init__(self) -> None:
                self.tags: set[str] = set()

            def step(self, figure: Any, tag: str | None) -> None:
                if figure and tag:
                    self.tags.add(
                        "repeated:yes" if tag in self.tags and _NAMES_CELL.search(tag) else tag
                    )

            def finalize(self) -> str:
                return SEPARATOR.join(self.tags)

        aggregates: dict[str, Any] = {"_exact_sum": Sum, "_exact_total": Sum, "_exact_avg": Average}
        for name, aggregate in aggregates.items():
            db.create_aggregate(name, 1, aggregate)
        tags: Any = Tags
        db.create_aggregate("_tags", 2, tags)
        db.create_function("_judge", 1, self._judge)
        db.create_function("_factor_tag", 1, _factor_tag, deterministic=True)
        db.create_function("_numeric", 1, self._numeric)

    def reset(self) -> None:
        self.refusal = ""
        self._noted.clear()

    def refuse(self, reason: str) -> None:
        self.refusal = reason
        raise ValueError(reason)

    def inspect(
        self, sql: str, params: Sequence[Any] | Mapping[str, Any], read: dict[str, set[str]]
    ) -> None:
        """Raise `sqlite3.Error`, with `refusal` set, if a sum in the statement would mislead."""
        if self._is_plainly_safe(sql, read):
            return
        from rnsr_query.sql.sum_tags import tagged  # sqlglot is slow to import

        try:
            for _ in self.db.execute(*tagged(self.db, sql, params, read)):
                pass
        except (sqlite3.Error, ValueError) as error:
            if not self.refusal and str(error) != "interrupted":
                self.refusal = "the units in it could not be traced; write it more simply"
            raise

    def _is_plainly_safe(self, sql: str, read: dict[str, set[str]]) -> bool:
        """Whether bare columns are added, each of which has one unit and only numbers."""
        if _LONG_FORM & read.keys():
            return False
        sums = re.findall(r"(?i)\b(?:sum|total|avg)\s*\(\s*(\w+\s*\))?", sql)
        simple = all(sums) and len(re.findall(r"(?i)\b(?:select|over|join)\b", sql)) == 1 == len(
            read
        )
        doubts = "SELECT 1 FROM families WHERE family = ? AND untrusted + near_duplicates"
        noted = (
            "SELECT 1 FROM table_notes JOIN source_tables USING (table_name)"
            " WHERE ? IN (table_name, family)"
        )
        return (
            simple
            and not any(self.db.execute(noted, (n,)).fetchone() for n in read)
            and not any(
                column.varies or column.unread or self.db.execute(doubts, (name,)).fetchone()
                for name, names in read.items()
                for column in columns_of(self.db, name)
                if column.name in names
            )
        )

    def _numeric(self, value: Any) -> Any:
        if isinstance(value, str) and not _PLAIN_NUMBER.fullmatch(value):
            self.refuse(f"it would add up text, such as {value[:40]!r}")
        return value

    def _judge(self, tags: str | None) -> int:
        marks: dict[str, set[str]] = defaultdict(set)
        for mark in (tags or "").split(SEPARATOR):
            kind, _, value = mark.partition(":")
            marks[kind].add(value)
        for text in marks["text"]:
            self.refuse(f"it would add up text, such as {text[:40]!r}")
        for text in sorted(marks["unread"] - {""}):
            if re.search(r"\d", text):
                self.refuse(
                    f"the cell {text[:40]!r} could not be read as a number and would be left out;"
                    " to leave it out knowingly, add WHERE <column> IS NOT NULL"
                )
            if not is_nil(text):
                self._noted["unread"].add(text)
        if marks["repeated"]:
            self.refuse(
                "a join repeats rows, which would be added more than once; filter with IN or EXISTS"
            )
        units = marks["unit"] - {""}
        if len(units) > 1 or len(marks["scale"] - {""}) > 1:
            mixed = sorted(units) if len(units) > 1 else [f"x{s}" for s in sorted(marks["scale"])]
            self.refuse(f"it would add {' to '.join(mixed[:4])}; use GROUP BY <units>")
        for kinds in [found for name, found in marks.items() if name.startswith("kind")]:
            if "item" in kinds and (others := kinds & {"total", "carried", "part"}):
                self.refuse(
                    f"it would add {min(others)} rows to the items that they already count;"
                    " add WHERE kind = 'item', or if they are apart, join two sums with +"
                )
        if units and "" in marks["unit"]:
            self._noted["bare"] |= units
        for kind in ("untrusted", "copy", "table"):
            self._noted[kind] |= marks[kind] - {""}
        return 0

    def explain(self, sql: str, relations: list[str]) -> str:
        words = set(re.findall(r"\w+", sql.lower()))
        used = [c for name in relations for c in columns_of(self.db, name) if c.name in words]
        reason = self.refusal
        if "add up text" in reason:
            kept = [f"{c.name} was {c.rule}" for c in used if c.kept_as_text]
            reason += f" ({kept[0]})" if kept else "; use a typed column, or cells.value"
        own = [f"{column.name}__unit" for column in used if column.varies == "own"]
        in_family = any(name.startswith("f_") for name in relations)
        units = own[0] if own else "_currency, _scale" if in_family else "unit, scale"
        if not (own or in_family) and relations:
            reason = reason.replace("use GROUP BY <units>", "add up each table by itself")
        unread = next((column.name for column in used if column.unread), "<column>")
        return "refused this sum: " + reason.replace("<units>", units).replace("<column>", unread)

    def notes(self) -> list[str]:
        wording = {
            "unread": "the sum leaves out cells that are not numbers: {}",
            "bare": "the sum adds figures with no stated unit to ones in {}",
            "untrusted": "the sum includes rows of untrusted tables: {}",
            "copy": "the sum includes likely second copies ({}); to leave them out, add"
            " WHERE _near_duplicate_of IS NULL",
        }
        return [
            note.format(", ".join(sorted(found)[:5]) + (", ..." if len(found) > 5 else ""))
            for kind, note in wording.items()
            if (found := self._noted.get(kind))
        ] + table_notes(self.db, self._noted["table"])


def _factor_tag(tag: str | None) -> str:
    """The tag of one factor of a product. It may repeat, and only money keeps its unit."""
    marks = [mark for mark in (tag or "").split(SEPARATOR) if not mark.startswith("cell:")]
    if any(mark.startswith("unit:") and is_currency(mark[5:8]) for mark in marks):
        return SEPARATOR.join(marks)
    return SEPARATOR.join(mark for mark in marks if not mark.startswith(("unit:", "scale:")))
