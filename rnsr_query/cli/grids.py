"""The command that makes and fills a grid."""

import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from rnsr_query.cli.output import json_option, opened, say, say_json, warn

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpus", required=False)
@click.argument("name", required=False)
@click.option("--columns", type=_FILE, help="A TOML file with a [columns.NAME] for each column.")
@click.option("--examples", type=_FILE, help="A CSV file of rows that you have filled in.")
@click.option("--where", metavar="SQL", help="A condition on documents, or a SELECT of doc_id.")
@click.option("--no-model", is_flag=True, help="Send nothing to a model, even if one is set.")
@click.option("--estimate", is_flag=True, help="Say what the model would cost, and change nothing.")
@click.option("--import", "workbook", type=_FILE, help="Take edits back from an exported workbook.")
@click.option("--drop", is_flag=True, help="Remove the grid. Edits and answers are kept for later.")
@json_option
def extract(
    corpus: str | None,
    name: str | None,
    columns: Path | None,
    examples: Path | None,
    where: str | None,
    no_model: bool,
    estimate: bool,
    workbook: Path | None,
    drop: bool,
    as_json: bool,
) -> None:
    """Fill the grid g_NAME: one row a document, and every cell with its quote.

    What is not given stays as it was. It exits with 1 if a model left cells unread.
    """
    from rnsr_query.extract.grids.report import estimate_line

    if (workbook or drop) and (columns or examples or where or estimate or (workbook and drop)):
        raise click.UsageError("--import and --drop take no other option")
    if workbook:
        from rnsr_query.extract.grids.edits import read_reviewed

        report = opened(corpus or read_reviewed(workbook).corpus).import_edits(workbook, name)
    elif not (corpus and name):
        raise click.UsageError("give CORPUS and NAME, or --import")
    elif drop:
        opened(corpus).drop_grid(name)
        say_json({"dropped": name}) if as_json else say(f"Dropped the grid {name}")
        return
    else:
        report = opened(corpus).extract(
            name,
            columns,
            examples=examples,
            where=where,
            use_model=not no_model,
            estimate=estimate,
            progress=partial(click.echo, err=True),
        )
    if as_json:
        say_json(asdict(report))
    elif estimate:
        say(estimate_line(report.estimate) if report.estimate else "No model would be asked.")
    else:
        say("\n".join(report.lines()))
    warn(report.notes)
    sys.exit(not report.is_finished)
