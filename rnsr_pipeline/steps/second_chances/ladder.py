"""Ask ever dearer extractors about a failing table, and let the checks choose."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain

from msgspec.structs import replace

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import Document
from rnsr_pipeline.model.table import Attempt, Check, Table
from rnsr_pipeline.steps.retries import TableReply
from rnsr_pipeline.tables.check.trust import check_table, text_after
from rnsr_pipeline.tables.type.column_types import type_grid
from rnsr_pipeline.tables.type.conventions import conventions_of
from rnsr_query.errors import ModelError
from rnsr_query.settings import Settings

MOST_PAGES = 12  # a longer table is not read again
WIDE = 3  # columns
Extractor = Callable[[bytes], Iterator[list[list[str]]]]
Candidates = Iterable[Iterable[list[list[str]]]]  # each has the rows on each of the table's pages


@cache
def _has_docling() -> bool:
    return bool(find_spec("docling") and find_spec("docling_ibm_models"))


def rungs_for(settings: Settings) -> list[str]:
    if settings.parser != "auto":
        return []
    return [
        "pdfplumber",
        "camelot",
        *["docling"] * _has_docling(),
        *["vision"] * bool(settings.vision_model),
    ]


def awaits_retry(retried: dict[int, Table]) -> bool:
    """Whether a model could not be reached, so that the next run should ask again."""
    return any(
        attempt.outcome == "error" and attempt.extractor in ("docling", "vision")
        for table in retried.values()
        for attempt in {attempt.extractor: attempt for attempt in table.attempts}.values()
        if table.trust == "untrusted"
    )


def can_be_read_again(table: Table, document: Document) -> bool:
    regions = table.grid.regions
    return (
        len(regions) <= MOST_PAGES
        and all(region.box for region in regions)
        and not any(document.pages[region.page - 1].is_scan for region in regions)
    )


def reextract_tables(
    document: Document,
    tables: dict[int, Table],
    rungs: list[str],
    job: Job,
    retried: Sequence[TableReply] = (),
) -> dict[int, Table]:
    """Those of the failing tables that were tried again. A retried one's reply is used as it is."""
    failing = {n: table for n, table in tables.items() if can_be_read_again(table, document)}
    if not failing or not (rungs or retried):
        return {}
    from rnsr_pipeline.readers.pdf.read import open_pdf
    from rnsr_pipeline.steps.second_chances import extractors

    known: dict[str, Extractor] = {
        "pdfplumber": extractors.by_pdfplumber,
        "camelot": extractors.by_camelot,
        "docling": extractors.by_docling,
    }
    if "vision" in rungs:
        from rnsr_pipeline.steps.second_chances.vision import by_vision

        known["vision"] = partial(by_vision, job=job)
    again = {}
    with closing(open_pdf(job.file.read_bytes(), job.settings.passwords)) as pdf:
        for index, table in failing.items():
            crops = [extractors.crop(pdf, region) for region in table.grid.regions]
            reply = next((r for r in reversed(retried) if r.is_about(table.grid.regions)), None)
            ladder: dict[str, Candidates] = {
                name: _readings(known[name], crops)
                for name in rungs
                if not (reply and name == "vision")
            }
            again[index] = _climb(table, ladder, document)
            if reply and again[index].trust == "untrusted":
                again[index] = with_reply(again[index], reply, document)
    return again


def _readings(extract: Extractor, crops: list[bytes]) -> Candidates:
    """Most fail on their first page, so a later page is read only when it is reached."""
    read_later = cache(lambda crop: list(extract(crop)))

    def later_parts(index: int) -> Iterator[list[list[str]]]:
        for readings in map(read_later, crops[1:]):
            yield readings[index] if index < len(readings) else []

    for index, first in enumerate(extract(crops[0])):
        yield chain([first], later_parts(index))


def with_reply(table: Table, reply: TableReply, document: Document) -> Table:
    return _climb(table, {"vision": [reply.parts]}, document)


def _climb(table: Table, ladder: dict[str, Candidates], document: Document) -> Table:
    attempts = list(table.attempts)
    # pdfplumber starts faster, but seldom reads a table of several columns.
    for name in sorted(ladder, key=lambda name: name != "camelot" or table.grid.width < WIDE):
        attempt, repaired = _try(table, name, ladder[name], document)
        attempts.append(attempt)
        if repaired:
            return replace(repaired, attempts=attempts)
        if attempt.outcome == "agreed":
            is_proved = all(check.is_meant for check in table.failures)
            verdict = ", so the document's own total is wrong" * is_proved
            reason = table.trust_reason + f"; {name} reads the same figures{verdict}" * all(
                earlier.outcome != "agreed" for earlier in table.attempts
            )
            return replace(table, attempts=attempts, trust_reason=reason)
    return replace(table, attempts=attempts)


def _try(
    table: Table, name: str, candidates: Candidates, document: Document
) -> tuple[Attempt, Table | None]:
    from rnsr_pipeline.steps.second_chances.locate import NotPrinted, rows_to_grid

    texts = [document.pages[region.page - 1].text for region in table.grid.regions]
    attempt = Attempt(name, "no_table")
    try:
        for parts in candidates:
            try:
                grid = rows_to_grid(parts, table.grid, texts, name)
            except NotPrinted as number:
                if attempt.outcome == "no_table":
                    attempt = Attempt(name, "rejected", f"{number} is not printed in the table")
                continue
            if grid is None:
                continue
            candidate = check_table(
                type_grid(grid, conventions_of(document)), text_after(document, grid)
            )
            if _repairs(candidate, table):
                return Attempt(name, "repaired", f"before: {table.trust_reason}"), candidate
            if _sums(table.failures) and _sums(table.failures) <= _sums(candidate.failures):
                return Attempt(name, "agreed", candidate.trust_reason), None
            attempt = Attempt(name, "no_better", candidate.trust_reason)
    except ModelError as error:
        attempt = Attempt(name, "error", str(error))
    except Exception as error:  # another library's fault must not cost the table that we have
        attempt = Attempt(name, "error", f"{type(error).__name__}: {error}"[:300])
    return attempt, None


def _sums(checks: list[Check]) -> set[tuple[float | None, float | None]]:
    return {(check.printed, check.computed) for check in checks if check.printed is not None}


def _repairs(candidate: Table, table: Table) -> bool:
    """Passing is not enough: a candidate could pass by losing the figures that failed."""
    if candidate.trust != "trusted" or _figures(table) - _figures(candidate):
        return False
    proven = {printed for printed, _ in _sums(candidate.checks)}
    if not all(printed in proven for printed, _ in _sums(table.failures)):
        return False
    headed = [
        sum(bool(column.heading) for column in t.columns) / len(t.columns)
        for t in (candidate, table)
    ]
    return len(candidate.covered()) >= len(table.covered()) and headed[0] >= headed[1]


def _figures(table: Table) -> Counter[float]:
    return Counter(value.number for value in table.values if value and value.number)
