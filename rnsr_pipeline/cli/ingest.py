"""The command that makes a corpus."""

import json
import sys
import time
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rnsr_query.format.describe import inventory_lines, printable
from rnsr_query.settings import PARSERS, load_settings

if TYPE_CHECKING:
    from rnsr_pipeline.publish.run import IngestResult
    from rnsr_pipeline.publish.target import Target


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=Path, help="The corpus to write. Default: corpus.db.")
@click.option("--corpus", "name", help="Publish this corpus of rnsr.toml, in place of PATHS.")
@click.option(
    "--force", is_flag=True, help="Publish it even if it fails its gate, or a folder is empty."
)
@click.option(
    "--parser",
    type=click.Choice(PARSERS),
    help="fast: word geometry alone. auto (the default): also retry tables that fail a check."
    " docling: Docling for every page.",
)
@click.option("--no-ocr", is_flag=True, help="Transcribe no scans, and list them as unread.")
@click.option(
    "--force-ocr", is_flag=True, help="Transcribe every PDF page, even one that has text."
)
@click.option("--include", multiple=True, metavar="GLOB", help="Read only files that match.")
@click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out files and folders that match."
)
@click.option("--workers", type=click.IntRange(1), help="Processes to use. Default: one a core.")
@click.option("--strict", is_flag=True, help="Exit with 1 if any file or page was not read.")
@json_option
def ingest(
    paths: tuple[Path, ...],
    output: Path | None,
    name: str | None,
    force: bool,
    parser: str | None,
    no_ocr: bool,
    force_ocr: bool,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    workers: int | None,
    strict: bool,
    as_json: bool,
) -> None:
    """Read files and folders into a corpus."""
    from rnsr_pipeline.publish.target import Target, configured

    if bool(paths) == bool(name) or (name and output):
        raise click.UsageError("give PATHS, or else --corpus NAME with no -o")
    if no_ocr and force_ocr:
        raise click.UsageError("give --no-ocr or --force-ocr, not both")
    started = time.perf_counter()
    patterns = {"include": list(include) or None, "exclude": list(exclude) or None}
    settings = load_settings(
        parser=parser,
        workers=workers,
        ocr=False if no_ocr else force_ocr or None,
        force_ocr=force_ocr or None,
        **patterns,
    )
    target = (
        configured(name, settings)
        if name
        else Target(list(paths), output or Path("corpus.db"), settings)
    )
    result = _ingest(target, force)
    if as_json:
        work = {"computed": result.computed, "reused": result.reused, "rewritten": result.rewritten}
        about = {"corpus": str(result.corpus), **work, "grids": list(map(asdict, result.grids))}
        click.echo(json.dumps(about | result.manifest, indent=2))
    else:
        state = "Published" if result.rewritten else "Already up to date:"
        work_done = f"{result.computed:,} files read, {result.reused:,} from the store"
        click.echo(
            f"{state} {name or result.corpus} ({work_done}, {time.perf_counter() - started:.1f} s)"
        )
        click.echo("\n".join(inventory_lines(result.manifest)))
        for grid in result.grids:
            click.echo(printable("\n".join([*grid.lines(), *(f"Note: {n}" for n in grid.notes)])))
    if strict and (result.unread or not all(grid.is_finished for grid in result.grids)):
        sys.exit(1)


def ingest_folder(folder: Path) -> Path:
    """The corpus of a folder, kept in the store and brought up to date."""
    from rnsr_pipeline.engine.store import Store, key_of
    from rnsr_pipeline.publish.target import Target

    settings = load_settings()
    output = Store(settings.cache).root / "corpora" / f"{key_of(folder.resolve().as_uri())}.db"
    return _ingest(Target([folder], output, settings)).corpus


def _import_sqlite_utils_alone() -> None:
    """It loads pandas and NumPy if it can, which takes over ten times as long as loading itself."""
    hidden: dict[str, Any] = {name: None for name in ("numpy", "pandas") if name not in sys.modules}
    sys.modules.update(hidden)
    try:
        import_module("sqlite_utils")
    finally:
        for name in hidden:
            del sys.modules[name]


def _ingest(target: "Target", force: bool = False) -> "IngestResult":
    from tqdm import tqdm

    from rnsr_pipeline.engine.worker import spare_the_collector
    from rnsr_pipeline.publish import run

    spare_the_collector()
    _import_sqlite_utils_alone()

    with tqdm(bar_format="{l_bar}{bar}| {elapsed}<{remaining}", leave=False, disable=None) as bar:

        def progress(activity: str, done: int, total: int) -> None:
            if done == 0:
                bar.reset(total)
                bar.set_description(activity)
            bar.update(done - bar.n)

        return run.build(target, progress, force)
