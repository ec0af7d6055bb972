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
    """Write one HTML page with each doubtful table beside its picture."""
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
@click.option("--accept", is_flag=True, help="The table was read as it is printed.")
@click.option("--template", type=Path, metavar="CSV", help="Write its grid here, to be corrected.")
@click.option("--grid", type=Path, metavar="CSV", help="Use this corrected grid.")
@click.option("--confirm", is_flag=True, help="Use the grid even if it fails its checks.")
@click.option(
    "--undo",
    is_flag=True,
    help="Withdraw its review. With a document for TABLE, withdraw those that no longer fit.",
)
@click.option("--by", help="The reviewer. Default: your login name.")
@click.option("--note", default="", help="Why. Only this corpus's report shows it.")
@json_option
def review(
    corpus: str,
    table: str,
    accept: bool,
    template: Path | None,
    grid: Path | None,
    confirm: bool,
    undo: bool,
    by: str | None,
    note: str,
    as_json: bool,
) -> None:
    """Accept or correct a table, and publish the corpus again."""
    from rnsr_pipeline.review.decide import TableUnderReview, withdraw_lapsed
    from rnsr_pipeline.review.template import read_grid, template_of
    from rnsr_query.format.files import write_new

    if sum(map(bool, (accept, template, grid, undo))) != 1:
        raise click.UsageError("give one of --accept, --template, --grid and --undo")
    with _held(corpus) as plan:
        if undo and (count := withdraw_lapsed(plan, table)) is not None:
            _republish(plan)
            _say(as_json, {"withdrawn": count}, f"Withdrew {count} review(s) that no longer fit.")
            return
        subject, changes, remarks = TableUnderReview(plan, table), [], []
        if template:
            write_new(template, template_of(subject.table, subject.stamp))
            _say(as_json, {"template": str(template)}, _HOW_TO_CORRECT.format(template))
            return
        if undo:
            subject.withdraw()
        elif grid:
            edited = read_grid(grid)
            changes = subject.correct(edited, by or getpass.getuser(), note, confirm)
            remarks = edited.remarks
        else:
            subject.accept(by or getpass.getuser(), note)
        if changes or not grid:
            _republish(plan)
        found = TableUnderReview(_plan(corpus), table).table
    outcome = {"table_name": table, "trust": found.trust, "trust_reason": found.trust_reason}
    shown = [*changes[:20], *[f"and {len(changes) - 20:,} more"] * (len(changes) > 20)]
    if remarks:
        shown.append(
            _LEFT_OUT.format(", ".join(map(repr, remarks[:5])) + ", ..." * bool(remarks[5:]))
        )
    if grid and not changes:
        shown.append("The grid changes nothing. To pass the table as it is, use --accept.")
    shown.append(f"{table} is {found.trust}: {found.trust_reason}")
    _say(as_json, outcome | {"changes": changes, "left_out": remarks}, "\n".join(shown))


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
