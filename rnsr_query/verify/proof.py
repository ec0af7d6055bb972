"""Does an answer's SQL prove it?"""

import re
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from rnsr_query.errors import SqlError
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.verify.claims import claims_in
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.support import PER_HUNDRED, RATIO, Support

_CONSTANTS = {*range(13), 0.5, 24, 30, 52, 60, 360, 365, 366, *(10.0**n for n in range(-9, 13))}
NEGATIVE = re.compile(
    r"(?i)[-−–(] ?\S{0,3}\d|negative|minus|loss|deficit|credit|refund|outflow|used|spent|paid|down"
    r"|less|lower|fell|fall|drop|de(?:clin|creas)|reduc|short"
)
MOST_RECEIPT_ROWS = 1_000
_NOT_SOURCE = re.compile(r"sqlite_|json_|pragma_|annotation_|(?:manifest|embeddings|routes)$")


def run_again(safe: SafeSql, sql: str, seconds: float) -> Rows:
    try:
        rows = safe.run(sql, seconds=seconds, most_rows=MOST_RECEIPT_ROWS)
    except SqlError as error:
        raise Unverified(f"its SQL failed: {error}") from error
    if all(map(_NOT_SOURCE.match, rows.read)):
        raise Unverified(
            "its SQL reads no source data, so it proves nothing; to work on quoted figures,"
            " select FROM pages, at a quote's doc_id and page"
        )
    return rows


def values_read(sql: str, rows: Rows, quoted: set[float]) -> list[Any]:
    """A result's values, but for typed columns that do no arithmetic on a quoted figure."""

    def works_on_quotes(item: Any) -> bool:
        numbers = {float(n.name) for n in item.find_all(exp.Literal) if n.is_number}
        return bool(item.find(exp.Binary) and numbers & quoted - _CONSTANTS)

    try:
        selected = getattr(parse_one(sql, read="sqlite"), "selects", [])
    except SqlglotError:
        selected = []
    is_typed = [
        not (item.find(exp.Column, exp.Star, exp.Count) or works_on_quotes(item))
        for item in selected
    ]
    if is_typed and all(is_typed):
        raise Unverified("its SQL only repeats what is typed into it; compute from the corpus")
    is_typed = is_typed if len(is_typed) == len(rows.columns) else [False] * len(rows.columns)
    return [
        v
        for row in rows.rows
        for v, typed in zip(row, is_typed, strict=True)
        if v is not None and not typed
    ]


def refuse_typed_figures(sql: str, given: set[float]) -> None:
    """A figure that is typed into the arithmetic could make any result."""
    try:
        literals = list(parse_one(sql, read="sqlite").find_all(exp.Literal))
    except SqlglotError:
        return
    for literal in literals:
        nearest = literal.find_ancestor(
            exp.Select, exp.Values, exp.Predicate, exp.Limit, exp.Offset, exp.Substring, exp.Where
        )
        is_figure = (
            re.fullmatch(r"[\d.]*\d(?:e[-+]?\d+)?", literal.name, re.IGNORECASE)
            and literal.name.count(".") < 2
        )
        if (
            is_figure
            and isinstance(nearest, exp.Select | exp.Values)
            and not (
                literal.is_string
                and literal.arg_key == "this"
                and isinstance(literal.parent, exp.If)
            )
        ):
            size = float(literal.name)
            if not (
                size in _CONSTANTS
                or size in given
                or {round(size * 100, 9), round(size * 100 - 100, 9)} & given
            ):
                raise Unverified(
                    f"{literal.name} is typed into its SQL; read it from the corpus there,"
                    " or quote it"
                )


def kind_of_quotient(sql: str, units: set[str]) -> str:
    """So that 0.22 is 22%, and not 0.22%, if the statement divides and has no 100."""
    bare = re.sub(r"'[^']*'", "", sql)
    if "/" not in bare or not units or "%" in units:
        return ""
    if re.search(r"\*\s*100\b|\b100(?:\.0*)?\s*\*", bare):
        return PER_HUNDRED
    return "" if re.search(r"\b100\b|\.01\b", bare) else RATIO


def require_stated(answer: str, values: list[Any], result: Support) -> None:
    numbers = {abs(value) for value in values if isinstance(value, int | float)}
    texts = [value for value in values if isinstance(value, str)]
    if not values:
        raise Unverified("its SQL gives no value; to show that there is none, select a COUNT(*)")
    dates, figures = claims_in(answer)
    found = [known for figure in figures for known in result.matches(figure)]
    stated = any(known.sign or not numbers or not known.size for known in found)
    says_none = numbers == {0} and re.search(r"(?i)\b(?:no|none|nothing)\b", answer)
    says_one = numbers == {1} and re.search(r"(?i)\bone\b", answer)
    says_text = any(t.lower() in answer.lower() for t in texts) or any(map(result.has_date, dates))
    if not (stated or says_none or says_one or (says_text and not numbers)):
        raise Unverified(f"the answer does not state the result of its SQL, which is {values[:10]}")
    signs = {value > 0 for value in values if isinstance(value, int | float) and value}
    if (signs == {False} and not NEGATIVE.search(answer)) or (
        signs == {True} and re.match(r"\W?[-−]\W?\d", answer)
    ):
        raise Unverified(f"its SQL gives {values[:10]}, with the other sign; say so, or use ABS()")
