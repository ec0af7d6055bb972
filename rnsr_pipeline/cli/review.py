"""The commands for what needs a second look."""

import getpass
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rnsr_pipeline.cli.ingest import ingest_folder, json_option
from rnsr_query.errors import RnsrError
from rnsr_query.format.describe import printable

if TYPE_CHECKING:
    from rnsr_pipeline.engine.job import Job
    from rnsr_pipeline.publish.plan import Plan

_HOW_TO_CORRECT = (
    "Correct {}, then give it to --grid. You may change cells, and add or delete rows.\n"
    "After each row's cells is its kind, such as item or total, which you may change too."
)
_LEFT_OUT = (
    "Left out, as remarks around the grid: {}.\n"
    "To add such a row, give it a kind. To add a column, put it before the kinds."
)


def _plan(corpus: str, to_look_at: bool = False) -> "Plan":
    from rnsr_pipeline.publish.build_state import last_plan
    from rnsr_query.settings import load_settings

    settings = load_settings()
    if "@" in corpus and not Path(corpus).exists():
        raise RnsrError("this works on a corpus's last ingest, and not on an earlier version")
    is_folder = corpus not in settings.corpora and Path(corpus).is_dir()
    return last_plan(ingest_folder(Path(corpus)) if is_folder else corpus, settings, to_look_at)


@contextmanager
def _held(corpus: str) -> Iterator["Plan"]:
    """The plan as it is once any ingest that is under way has ended."""
    from rnsr_pipeline.publish.build_state import locked

    with locked(_plan(corpus).target):
        yield _plan(corpus)


def _say(as_json: bool, value: Any, text: str) -> None:
    click.echo(json.dumps(value, indent=2) if as_json else printable(text))


@click.command()
@click.argument("corpus")
@click.option(
    "-o", "--output", default="report.html", show_default=True, type=Path, help="The page to write."
)
@json_option
def report(corpus: str, output: Path, as_json: bool) -> None:
    """Write one HTML page with each doubtful table and invoice beside its picture."""
    from rnsr_pipeline.review.report import write_report
    from rnsr_query.format.files import write_atomically

    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError("the page's name must end in .html")
    page, counts = write_report(_plan(corpus, to_look_at=True), Path(corpus).name)
    write_atomically(output, page.encode())
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    _say(as_json, {"report": str(output), **counts}, f"Wrote {output} ({listed})")


@click.command()
@click.argument("corpus")
@click.argument("table")
@click.option("--accept", is_flag=True, help="It was read as it is printed.")
@click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="NAME=VALUE",
    help="Correct a value of an invoice, such as total=120.00 or line2=45.50. kind=none drops it.",
)
@click.option("--nth", type=click.IntRange(1), help="Which invoice, if its file holds several.")
@click.option("--template", type=Path, metavar="CSV", help="Write its grid here, to be corrected.")
@click.option("--grid", type=Path, metavar="CSV", help="Use this corrected grid.")
@click.option("--confirm", is_flag=True, help="Use the grid even if it fails its checks.")
@click.option(
    "--undo",
    is_flag=True,
    help="Withdraw its review. For a document, also those that no longer fit.",
)
@click.option("--by", help="The reviewer. Default: your login name.")
@click.option("--note", default="", help="Why. Only this corpus's report shows it.")
@json_option
def review(
    corpus: str,
    table: str,
    accept: bool,
    changes: tuple[str, ...],
    nth: int | None,
    template: Path | None,
    grid: Path | None,
    confirm: bool,
    undo: bool,
    by: str | None,
    note: str,
    as_json: bool,
) -> None:
    """Accept or correct a table or an invoice, and publish the corpus again.

    For an invoice, give its document's id or path in place of TABLE.
    """
    from rnsr_pipeline.review.decide import TableUnderReview
    from rnsr_pipeline.review.invoices import document_job
    from rnsr_pipeline.review.template import read_grid, template_of
    from rnsr_query.format.files import write_new

    if sum(map(bool, (accept, changes, template, grid, undo))) != 1:
        raise click.UsageError("give one of --accept, --set, --template, --grid and --undo")
    by = by or getpass.getuser()
    with _held(corpus) as plan:
        if job := document_job(plan, table):
            if template or grid:
                raise click.UsageError("--template and --grid are for tables; use --set")
            _say(as_json, *_review_document(plan, job, nth, None if undo else changes, by, note))
            return
        if changes:
            raise RnsrError(f"there is no document {table}; --set takes an invoice's id or path")
        subject, changed, remarks = TableUnderReview(plan, table), [], []
        if template:
            write_new(template, template_of(subject.table, subject.stamp))
            _say(as_json, {"template": str(template)}, _HOW_TO_CORRECT.format(template))
            return
        if undo:
            subject.withdraw()
        elif grid:
            edited = read_grid(grid)
            changed = subject.correct(edited, by, note, confirm)
            remarks = edited.remarks
        else:
            subject.accept(by, note)
        if changed or not grid:
            _republish(plan)
        found = TableUnderReview(_plan(corpus), table).table
    outcome = {"table_name": table, "trust": found.trust, "trust_reason": found.trust_reason}
    shown = [*changed[:20], *[f"and {len(changed) - 20:,} more"] * (len(changed) > 20)]
    if remarks:
        shown.append(
            _LEFT_OUT.format(", ".join(map(repr, remarks[:5])) + ", ..." * bool(remarks[5:]))
        )
    if grid and not changed:
        shown.append("The grid changes nothing. To pass the table as it is, use --accept.")
    shown.append(f"{table} is {found.trust}: {found.trust_reason}")
    _say(as_json, outcome | {"changes": changed, "left_out": remarks}, "\n".join(shown))


def _review_document(
    plan: "Plan", job: "Job", nth: int | None, changes: tuple[str, ...] | None, by: str, note: str
) -> tuple[dict[str, Any], str]:
    """With None for `changes`, its reviews are withdrawn."""
    from rnsr_pipeline.review.decide import withdraw_lapsed
    from rnsr_pipeline.review.invoices import InvoiceUnderReview

    subject = InvoiceUnderReview(plan, job, nth)
    if changes is None:
        count = withdraw_lapsed(job) + subject.withdraw()
        _republish(plan)
        return {"withdrawn": count}, f"Withdrew {count} review(s)."
    if bare := next((change for change in changes if "=" not in change), None):
        raise click.UsageError(f"--set takes NAME=VALUE, not {bare!r}")
    pairs = (change.split("=", 1) for change in changes)
    said = subject.decide({name.strip().lower(): text.strip() for name, text in pairs}, by, note)
    _republish(plan)
    outcome = {"path": job.file.path, "changes": said}
    return outcome, "\n".join([*said, f"{job.file.path} is reviewed."])


def _republish(plan: "Plan") -> None:
    from rnsr_pipeline.publish.run import republish

    try:
        republish(plan)
    except RnsrError as error:
        raise RnsrError(f"your decision is kept, but {error}") from error


@click.command()
@click.argument("corpus")
@click.argument("files", nargs=-1)
@click.option(
    "--model", default="", help="The vision model to ask. Default: the one that was asked before."
)
@click.option("--all", "everything", is_flag=True, help="Every unread scan and untrusted table.")
@json_option
def retry(corpus: str, files: tuple[str, ...], model: str, everything: bool, as_json: bool) -> None:
    """Ask the vision model again where its calls failed, or about FILES, and publish again."""
    from rnsr_pipeline.publish.run import republish
    from rnsr_pipeline.review.retry import retry

    with _held(corpus) as plan:
        results = retry(plan, files, model, everything)
        lines = [
            f"{r.path}: {line}" for r in results for line in (*r.mended, *r.unchanged, *r.failed)
        ]
        _say(as_json, list(map(asdict, results)), "\n".join(lines) or "There is nothing to retry.")
        if results:
            republish(plan)
    sys.exit(any(result.failed for result in results))


def edit_lines(corpus: Path, lines: dict[str, str]) -> None:
    """Keep routing lines, given by path, and publish the corpus with them."""
    from rnsr_pipeline.publish.edited_lines import save_edits
    from rnsr_pipeline.publish.run import republish

    with _held(str(corpus)) as plan:
        files = {file.path: file for file in plan.drive.files if file.status == "ok"}
        if unknown := lines.keys() - files.keys():
            raise click.ClickException(
                printable(f"there is no document {min(unknown)!r}, so no line was kept")
            )
        save_edits([(files[path], line) for path, line in lines.items()], plan.settings)
        republish(plan)
