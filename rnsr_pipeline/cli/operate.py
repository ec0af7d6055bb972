"""The commands that run and tidy an installation."""

import json
import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rnsr_pipeline.cli.ingest import json_option
from rnsr_query.format.describe import printable

if TYPE_CHECKING:
    from rnsr_pipeline.engine.store import Store
    from rnsr_query.settings import Settings


@click.command()
@click.option("--port", default=3000, show_default=True, type=click.IntRange(1, 65535))
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The UI has no login, so keep it on loopback.",
)
def ui(port: int, host: str) -> None:
    """Run Dagster's UI, schedules and sensors for the corpora of rnsr.toml."""
    from rnsr_pipeline.defs.serve import serve

    serve(host, port)


@click.command()
@click.option(
    "--keep", default=0, show_default=True, type=click.IntRange(0), help="Earlier versions to keep."
)
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Also trajectories, and the reviews and annotations of files that are gone.",
)
@click.option("--remove", multiple=True, metavar="NAME", help="Also this published corpus, whole.")
@click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
@json_option
def gc(keep: int, everything: bool, remove: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Prune the store, earlier versions and Dagster's records of files that are gone."""
    from rnsr_pipeline.review.prune import prune
    from rnsr_query.settings import load_settings

    settings = load_settings()
    pruned = prune(settings, keep, everything, dry_run, remove, partial(_prune_runs, settings))
    counts = "".join(f"\n  {kind}: {count:,}" for kind, count in pruned.removed.items())
    summary = f"{'Would remove' if dry_run else 'Removed'} {pruned.bytes / 1e6:,.1f} MB{counts}"
    click.echo(json.dumps(asdict(pruned), indent=2) if as_json else summary)
    for note in pruned.notes:
        click.echo(printable(f"Note: {note}"), err=True)


def _prune_runs(
    settings: "Settings", store: "Store", live: set[str | None], dry_run: bool
) -> int | None:
    homes = [
        *settings.data.glob("dagster/*"),
        *map(Path, filter(None, [os.getenv("DAGSTER_HOME")])),
    ]
    if not (homes := [home for home in homes if (home / "history").is_dir()]):
        return None
    from rnsr_pipeline.defs.records import prune_records  # Dagster is slow to import

    return sum(prune_records(home, store, live, dry_run) for home in homes)
