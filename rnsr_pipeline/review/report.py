"""One self-contained HTML page on what in a corpus is doubtful."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from typing import Any

from rnsr_pipeline.document import Pages, Unreadable
from rnsr_pipeline.job import Job
from rnsr_pipeline.parsing import PARSED
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.review.draw import draw_region
from rnsr_pipeline.review.reviews import note_on
from rnsr_pipeline.steps import TABLE_ROWS, finished_tables
from rnsr_pipeline.tables.model import Table
from rnsr_query.pages import render_page

MOST_CROPS = 400
MOST_ROWS = 120  # of a grid; a longer one shows its ends and the rows around each failure


def write_report(plan: Plan, label: str) -> tuple[str, dict[str, int]]:
    """The page, and its counts."""
    counts: Counter[str] = Counter(trusted=0, unchecked=0, untrusted=0, reviewed=0)
    unread = [(f.path, f.error) for f in plan.drive.files if f.status != "ok"]
    doubtful: list[dict[str, Any]] = []
    unchecked = []
    for doc_id, job in plan.jobs():
        unread += [
            (f"{job.file.path}, page {p.number}", p.gap)
            for p in job.view(PARSED, Pages).pages
            if p.gap
        ]
        for number, rows in enumerate(job.run(TABLE_ROWS), 1):
            counts[rows.trust] += 1
            about = {
                "name": f"t_{doc_id}_{number:03}",
                "path": job.file.path,
                "page": rows.pages[0],
                "title": rows.title,
            }
            if rows.trust == "unchecked":
                unchecked.append(about)
            elif rows.trust != "trusted":
                table = finished_tables(job)[number - 1]
                crops = list(_crops(job, table)) if len(doubtful) < MOST_CROPS else []
                note = note_on(table, job.file.sha256 or "", plan.target.output, plan.settings)
                shown = {"table": table, "rows": list(_rows(table)), "crops": crops, "note": note}
                doubtful.append(about | shown)
    found = {**counts, "unread": len(unread)}
    lists = {"doubtful": doubtful, "unchecked": unchecked, "unread": unread}
    return render_page(__package__, "report.html", label=label, counts=found, **lists), found


def _rows(table: Table) -> Iterator[dict[str, Any] | None]:
    """None stands for rows that are left out."""
    failed = {check.target for check in table.failures if check.target}
    terms = {term[:2] for check in table.failures for term in check.terms}
    height = len(table.rows)
    centres = [0, height - 1, *sorted(row for row, _ in failed)[:10]]
    shown = (
        {row + step for row in centres for step in range(-5, 6)}
        if height > MOST_ROWS
        else range(height)
    )
    for row, found in groupby(table.grid.cells, attrgetter("row")):
        if row not in shown:
            yield from [None] * (row - 1 in shown)
            continue
        cells, col = [], 0
        for cell in found:
            mark = "failed" if (row, cell.col) in failed else "term" * ((row, cell.col) in terms)
            cells += [("", 1, "")] * (cell.col - col)
            cells.append((cell.text, cell.col_span, f"{table.columns[cell.col].type} {mark}"))
            col = cell.col + cell.col_span
        yield {
            "kind": table.rows[row].kind,
            "cells": cells + [("", 1, "")] * (len(table.columns) - col),
        }


def _crops(job: Job, table: Table) -> Iterator[str]:
    from rnsr_pipeline.readers.pdf import open_pdf

    if job.file.reader != "pdf" or table.grid.regions[0].box is None:
        return
    failed = {check.target for check in table.failures}
    pages = {cell.page for cell in table.grid.cells if (cell.row, cell.col) in failed}
    regions = [
        region
        for region in table.grid.regions
        if region.page in pages or len(table.grid.regions) < 4
    ]
    try:
        with closing(open_pdf(job.file.read_bytes(), job.settings.passwords)) as pdf:
            for region in regions[:3] or table.grid.regions[:1]:
                picture = io.BytesIO()
                draw_region(pdf, table, region, only_failed=True).quantize(32).save(picture, "PNG")
                yield base64.b64encode(picture.getvalue()).decode()
    except Unreadable:  # the page says that there is no picture
        return
