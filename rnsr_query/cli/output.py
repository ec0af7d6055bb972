"""Arguments and printing that the commands share."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from rnsr_query.cli.plugins import hook
from rnsr_query.format.describe import printable

if TYPE_CHECKING:
    from rnsr_query.api import Corpus

WIDEST_COLUMN = 100

corpus_argument = click.argument("corpus")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def opened(given: str) -> "Corpus":
    """The corpus in a file, under a name, or of a folder, which is ingested through the store."""
    from rnsr_query.format.connect import connect_early
    from rnsr_query.format.published import resolve

    path = resolve(given)
    path = hook("ingest_folder")(path) if path.is_dir() else path
    connection = connect_early(path)
    from rnsr_query.api import Corpus

    return click.get_current_context().with_resource(Corpus(path, connection()))


def say(text: str = "") -> None:
    click.echo(printable(text))


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, default=bytes.hex))


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(printable(f"Note: {note}"), err=True)


def say_columns(rows: Sequence[Sequence[Any]], to_right: set[int] | None = None) -> None:
    texts = [[_shown(value) for value in row] for row in rows]
    # A long text, such as a page, is printed whole but does not widen its column.
    widths = [
        max((len(text) for text in column if len(text) <= WIDEST_COLUMN), default=0)
        for column in zip(*texts, strict=True)
    ]
    if to_right is None:
        to_right = {i for row in rows for i, v in enumerate(row) if isinstance(v, int | float)}
    lines = (
        "  ".join(
            t.rjust(w) if i in to_right else t.ljust(w)
            for i, (t, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in texts
    )
    say("\n".join(line.rstrip() for line in lines))


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else value.hex() if isinstance(value, bytes) else str(value)


def indented(text: str) -> str:
    return "\n".join(f"    {line}" for line in text.split("\n") if line.strip())
