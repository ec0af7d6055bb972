"""The pipeline's commands, which `rnsr` finds through entry points."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rnsr_query.corpus.describe import inventory_lines
from rnsr_query.settings import PARSERS, Settings, load_settings

if TYPE_CHECKING:
    from rnsr_pipeline.run import IngestResult


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o", "--output", default="corpus.db", show_default=True, type=Path, help="The corpus to write."
)
@click.option(
    "--parser",
    type=click.Choice(PARSERS),
    help="fast: word geometry alone. auto (the default): also retry tables that fail a check."
    " docling: Docling for every page.",
)
@click.option("--no-ocr", is_flag=True, help="Transcribe no scans, and list them as unread.")
@click.option("--include", multiple=True, metavar="GLOB", help="Read only files that match.")
@click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out files and folders that match."
)
@click.option("--workers", type=click.IntRange(1), help="Processes to use. Default: one a core.")
@click.option("--strict", is_flag=True, help="Exit with 1 if any file or page was not read.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def ingest(
    paths: tuple[Path, ...],
    output: Path,
    parser: str | None,
    no_ocr: bool,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    workers: int | None,
    strict: bool,
    as_json: bool,
) -> None:
    """Read files and folders into a corpus."""
    started = time.perf_counter()
    patterns = {"include": list(include) or None, "exclude": list(exclude) or None}
    result = _ingest(
        list(paths),
        output,
        load_settings(parser=parser, workers=workers, ocr=False if no_ocr else None, **patterns),
    )
    if as_json:
        work = {"computed": result.computed, "reused": result.reused, "rewritten": result.rewritten}
        click.echo(json.dumps({"corpus": str(output), **work, **result.manifest}, indent=2))
    else:
        state = "Published" if result.rewritten else "Already up to date:"
        work_done = f"{result.computed:,} files read, {result.reused:,} from the store"
        click.echo(f"{state} {output} ({work_done}, {time.perf_counter() - started:.1f} s)")
        click.echo("\n".join(inventory_lines(result.manifest)))
    if strict and result.unread:
        sys.exit(1)


def ingest_folder(folder: Path) -> Path:
    """The corpus of a folder, kept in the store and brought up to date."""
    from rnsr_pipeline.store import Store, key_of

    settings = load_settings()
    output = Store(settings.cache).root / "corpora" / f"{key_of(folder.resolve().as_uri())[:32]}.db"
    return _ingest([folder], output, settings).corpus


def _ingest(paths: list[Path], output: Path, settings: Settings) -> "IngestResult":
    from tqdm import tqdm

    from rnsr_pipeline import run
    from rnsr_pipeline.executor import spare_the_collector

    spare_the_collector()

    with tqdm(bar_format="{l_bar}{bar}| {elapsed}<{remaining}", leave=False, disable=None) as bar:

        def progress(activity: str, done: int, total: int) -> None:
            if done == 0:
                bar.reset(total)
                bar.set_description(activity)
            bar.update(done - bar.n)

        return run.ingest(paths, output, settings=settings, progress=progress)
