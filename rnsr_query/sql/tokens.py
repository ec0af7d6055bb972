"""What a statement's tokens tell, with no parser, which is slow to import."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Params = Sequence[Any] | Mapping[str, Any]

SUMS = ("sum", "total", "avg")
_EXTREMES = ("max", "min")
_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|\?\d*|->>?|\w+|\S""", re.DOTALL
)
_BEFORE_A_SIGN = {*"(,=<>*/+-", "select", "between", "and", "then", "else", "limit"}
_QUOTES = '"`[]'


class Call(NamedTuple):
    function: str
    start: int  # in the statement's text
    end: int  # after its FILTER clause, if it has one
    is_window: bool
    only_name: str | None  # its argument, if that is a single word or "*"


class Statement:
    def __init__(self, sql: str) -> None:
        self.sql = sql
        self._tokens = [token for token in _TOKEN.finditer(sql) if token[0][:2] not in ("--", "/*")]
        self.words = [token[0].lower() for token in self._tokens]
        found = (
            self._call(index)
            for index, word in enumerate(self.words)
            if word in SUMS + _EXTREMES and self._word(index + 1) == "("
        )
        self.calls = list(filter(None, found))
        self.sums = [call for call in self.calls if call.function in SUMS]

    @property
    def is_explain(self) -> bool:
        return self.words[:1] == ["explain"]

    @property
    def adds_or_subtracts(self) -> bool:
        return any(
            word in ("+", "-") and before not in _BEFORE_A_SIGN
            for before, word in zip(self.words, self.words[1:], strict=False)
        )

    @property
    def is_one_select(self) -> bool:
        """Whether it has no subquery, and no join by that word or by a comma."""
        if self.words.count("select") != 1 or not {"join", "with", "values"}.isdisjoint(self.words):
            return False
        sources = self.words[self.words.index("from") :] if "from" in self.words else []
        clauses = ("where", "group", "order", "window", "limit")
        return next((word for word in sources if word == "," or word in clauses), "") != ","

    def _word(self, index: int) -> str:
        return self.words[index] if index < len(self.words) else ""

    def _call(self, index: int) -> Call | None:
        end = self._after_brackets(index + 1)
        name = self._word(index + 2).strip(_QUOTES) if end == index + 4 else None
        if self._word(end) == "filter":
            end = self._after_brackets(end + 1)
        if self._word(end) == "as" and self._word(end + 1) in ("(", "materialized", "not"):
            return None  # a common table expression of that name
        span = self._tokens[index].start(), self._tokens[end - 1].end()
        return Call(self.words[index], *span, self._word(end) == "over", name)

    def _after_brackets(self, start: int) -> int:
        depth = 0
        for index in range(start, len(self.words)):
            depth += (self.words[index] == "(") - (self.words[index] == ")")
            if depth == 0:
                return index + 1
        return len(self.words)

    def with_named_parameters(self, params: Params) -> tuple[str, Mapping[str, Any]]:
        """So that an expression can be copied without shifting the parameters after it."""
        if isinstance(params, Mapping):
            return self.sql, params
        parts, end, highest = [], 0, 0
        for token in self._tokens:
            if token[0][0] == "?":
                number = int(token[0][1:] or highest + 1)
                parts += [self.sql[end : token.start()], f":p{number}"]
                end, highest = token.end(), max(highest, number)
        named = {f"p{number}": value for number, value in enumerate(params, 1)}
        return "".join([*parts, self.sql[end:]]), named


def strictly_quoted(sql: str) -> str:
    """SQLite takes a misspelt "column" for a string, but never a `column`.

    One that stands where a value does, as in name = "x", stays a string.
    """
    parts, end, before = [], 0, ""
    for token in _TOKEN.finditer(sql):
        is_value = before.lower() in ("=", ">", "->", "->>", "like", "glob", "match")
        if token[0][0] == '"' and "`" not in token[0] and not is_value:
            parts += [sql[end : token.start()], f"`{token[0][1:-1]}`"]
            end = token.end()
        before = token[0]
    return "".join([*parts, sql[end:]])
