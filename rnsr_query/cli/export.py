"""The options and the report that `rnsr export` and `rnsr sql -o` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rnsr_query.cli.output import say, say_json, warn
from rnsr_query.export import FORMATS

if TYPE_CHECKING:
    from rnsr_query.export.run import Exported

NOTES_SHOWN = 20  # a screenful. The export has them all


def export_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--replace", is_flag=True, help="Write over files that exist.")(command)
    return click.option(
        "--format",
        "kind",
        type=click.Choice(FORMATS),
        help="Default: by the output's suffix, or else csv.",
    )(command)


def require_known_format(output: Path, given: str | None) -> None:
    suffix = output.suffix.lower()[1:]
    if not given and suffix and suffix not in FORMATS:
        raise click.UsageError(f"say with --format what a .{suffix} file is to be")


def report_export(done: "Exported", summary: str, as_json: bool) -> None:
    if as_json:
        files, about_files = list(map(str, done.files)), list(map(str, done.about_files))
        say_json(
            {"files": files, "tables": done.tables, "notes": done.notes, "about_files": about_files}
        )
    else:
        say(summary)
        if done.about_files:
            where = "*.about.txt" if done.about_files[1:] else done.about_files[0]
            say(f"Units, notes and sources are in {where}")
    # Every untrusted table is named, however many other notes there are.
    others = [note for note in done.notes if " is untrusted: " not in note]
    left_out = set(others[NOTES_SHOWN:])
    warn(note for note in done.notes if note not in left_out)
    warn([f"the export has {len(left_out):,} more note(s)"] if left_out else [])
