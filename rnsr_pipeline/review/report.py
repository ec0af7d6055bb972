"""One self-contained HTML page on what in a corpus is doubtful."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from typing import Any

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import Pages, Unreadable
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.trade import ledger_of
from rnsr_pipeline.review.draw import draw_region
from rnsr_pipeline.review.invoice_pictures import invoice_pictures
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.table_rows import TABLE_ROWS, finished_tables
from rnsr_pipeline.steps.trade_reviews import VALUES, load_trade_reviews
from rnsr_query.format.html_pages import render_page

MOST_CROPS, MOST_INVOICE_PICTURES = 400, 150
MOST_ROWS = 120  # of a grid; a longer one shows its ends and the rows around each failure


def write_report(plan: Plan, label: str) -> tuple[str, dict[str, int]]:
    """The page, and its counts."""
    counts: Counter[str] = Counter(trusted=0, unchecked=0, untrusted=0, reviewed=0)
    unread = [(f.path, f.error) for f in plan.drive.files if f.status != "ok"]
    doubtful: list[dict[str, Any]] = []
    unchecked, lapsed, own = [], [], plan.target.output.resolve().as_uri()
    for doc_id, job in plan.jobs():
        unread += [
            (f"{job.file.path}, page {p.number}", p.gap)
            for p in job.view(PARSED, Pages).pages
            if p.gap
        ]
        if job.run(TABLE_ROWS).lapsed_reviews:
            lapsed += [(job.file.path, r, r.corpus == own) for r in finished_tables(job)[2]]
        for number, rows in enumerate(job.run(TABLE_ROWS).tables, 1):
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
                tables, reviews, _ = finished_tables(job)
                table, review = tables[number - 1], reviews.get(number - 1)
                crops = list(_crops(job, table)) if len(doubtful) < MOST_CROPS else []
                note = review.note if review and review.corpus == own else ""
                shown = {"table": table, "rows": list(_rows(table)), "crops": crops, "note": note}
                doubtful.append(about | shown)
    found = {**counts, "unread": len(unread)}
    invoices = list(_invoices(plan))
    found |= {"invoices": len(invoices)} if invoices else {}
    unread += [(doc_id, cause) for doc_id, _, cause in plan.lapsed_trade_reviews]
    found |= {"lapsed": len(lapsed)} if lapsed else {}
    lists = {"doubtful": doubtful, "unchecked": unchecked, "unread": unread, "lapsed": lapsed}
    return render_page(
        __package__, "report.html", label=label, counts=found, invoices=invoices, **lists
    ), found


def _invoices(plan: Plan) -> Iterator[dict[str, Any]]:
    """Those that count, and are doubtful or have been reviewed."""
    files = {entry.doc_id: entry.file for entry in plan.entries}
    entries, own = ledger_of(plan)[0], plan.target.output.resolve().as_uri()
    in_file = Counter(entry.doc_id for entry in entries)
    shown = [e for e in entries if e.counts and e.found.status in ("doubtful", "reviewed")]
    for number, entry in enumerate(sorted(shown, key=lambda entry: entry.found.status)):
        found, file = entry.found, files[entry.doc_id]
        places = [*found.places.items(), *(("line", line.place) for line in found.lines)]
        marks = [(name, place.page, place.box) for name, place in places]
        pictures = invoice_pictures(file, found.page_start, marks, plan.settings.passwords)
        reviews = load_trade_reviews(file.sha256 or "", plan.settings)
        nth = entry.trade_id - plan.first_ids[entry.doc_id] + 1
        yield {
            "path": file.path,
            "subject": entry.doc_id + f" --nth {nth}" * (in_file[entry.doc_id] > 1),
            "found": found,
            "stated": [(name, getattr(found, name)) for name in VALUES],
            "pictures": list(pictures) if number < MOST_INVOICE_PICTURES else [],
            "notes": [r.note for r in reviews if r.corpus == own and r.page == found.page_start],
        }


def _rows(table: Table) -> Iterator[dict[str, Any] | None]:
    """None stands for rows that are left out."""
    failed = {check.target for check in table.failures if check.target}
    terms = {term[:2] for check in table.failures for term in check.terms}
    changed = {(c.row, c.col): c.was for c in table.corrections if c.row is not None}
    height = len(table.rows)
    centres = [
        0,
        height - 1,
        *sorted(row for row, _ in {*failed, *changed} if row is not None)[:10],
    ]
    shown = (
        {row + step for row in centres for step in range(-5, 6)}
        if height > MOST_ROWS
        else range(height)
    )
    for row, found in groupby(table.grid.cells, attrgetter("row")):
        if row not in shown:
            yield from [None] * (row - 1 in shown)
            continue
        cells: list[tuple[str, int, str, str | None]] = []
        col = 0
        for cell in found:
            mark = "failed" if (row, cell.col) in failed else "term" * ((row, cell.col) in terms)
            cells += [("", 1, "", None)] * (cell.col - col)
            was = changed.get((row, cell.col))
            marks = f"{table.columns[cell.col].type} {mark}{' corrected' * (was is not None)}"
            cells.append((cell.text, cell.col_span, marks, was))
            col = cell.col + cell.col_span
        yield {
            "kind": table.rows[row].kind,
            "cells": cells + [("", 1, "", None)] * (len(table.columns) - col),
        }


def _crops(job: Job, table: Table) -> Iterator[str]:
    from rnsr_pipeline.readers.pdf.read import open_pdf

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
