"""Does an answer give each figure the scale that its evidence has?"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.figures_in_text import Stated
from rnsr_query.values.scales import SCALE_SUFFIX
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.receipt import Units
from rnsr_query.verify.support import Support

UNKNOWN = "the scale of its figures is unknown: the document states scales, but none for this table"
_SCALE = re.compile(rf"(?i)'000|\b{SCALE_SUFFIX}s?\b")
_TYPED_SCALE = re.compile(r"(?i)\*\s*(?:1000|1e\d)|\b(?:1000+|1e\d+)(?:\.0*)?\s*\*")


class QuotedCell(NamedTuple):
    size: float
    unit: str | None
    scale: int | None


def scales_of(units: Units) -> set[int | None]:
    return {scale for unit, scale in units if unit != "%"}


def _scales_printed_at(figure: Stated, cells: list[QuotedCell]) -> set[int | None]:
    return {cell.scale for cell in cells if cell.size == figure.printed}


def refuse_added_scales(
    figures: list[Stated],
    units: Units,
    cells: list[QuotedCell],
    texts: list[str],
    sql: str,
    values: list[Any],
) -> None:
    """A figure of unknown scale holds only as it is printed, whatever the question suggests."""
    scales = scales_of(units)
    if None not in scales:
        return
    as_printed = Support()
    for text in texts:
        as_printed.add_text(text)
    if not _TYPED_SCALE.search(sql):
        as_printed.add_values(values, "")
    for figure in figures:
        own = _scales_printed_at(figure, cells) or scales
        is_amount = figure.scale > 1 or is_currency(figure.kind)
        if is_amount and None in own and own <= {None, 1} and not as_printed.matches(figure):
            raise Unverified(f"the answer states {figure.text}, but {UNKNOWN}; state it as printed")


def missing_scales(
    figures: list[Stated],
    evidence: Support,
    units: Units,
    cells: list[QuotedCell],
    sql: str,
    wording: str,
) -> Iterator[str]:
    """`wording` is that of the question and the answer, which may give one scale for all."""
    if re.search(r"[*/]", sql.replace("(*)", "")):
        return
    for figure in figures:
        own = _scales_printed_at(figure, cells) or scales_of(units)
        scale = min((scale or 1 for scale in own), default=1)
        lacks_scale = figure.scale > 1 or not _SCALE.search(wording)
        is_amount = is_currency(figure.kind) and figure.printed
        found = evidence.matches(figure)
        is_as_printed = found and not any(known.is_scaled for known in found)
        if scale > 1 and is_amount and lacks_scale and is_as_printed:
            yield f"{figure.text} lacks the scale of its table, whose figures are x{scale:,}"
