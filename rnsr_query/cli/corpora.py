"""Commands on whole corpora: list them, check one, trace a file, and export tables."""

import sys
from pathlib import Path

import click

from rnsr_query.cli.export import export_options, report_export, require_known_format
from rnsr_query.cli.output import (
    corpus_argument,
    json_option,
    opened,
    say,
    say_columns,
    say_json,
    warn,
)

PROBLEMS_SHOWN = 10


@click.command()
@json_option
def corpora(as_json: bool) -> None:
    """List the corpora that are published by name, and their earlier versions."""
    from rnsr_query.format.published import all_published, earlier_versions, summary_of
    from rnsr_query.settings import load_settings

    settings = load_settings()
    listed = [
        {"name": current.parent.name + f"@{age}" * bool(age), **summary_of(path)}
        for current in all_published(settings)
        for age, path in enumerate([current, *earlier_versions(current)])
    ]
    keys = ["name", "built", "documents", "pages", "tables"]
    rows = [[*(entry[key] for key in keys), entry["digest"][:12]] for entry in listed]
    say_json(listed) if as_json else say_columns([[*keys, "digest"], *rows])
    waiting = sorted(settings.corpora.keys() - {entry["name"] for entry in listed})
    warn(f"{name} is not published yet; run: rnsr ingest --corpus {name}" for name in waiting)


@click.command()
@corpus_argument
@json_option
def check(corpus: str, as_json: bool) -> None:
    """Verify a corpus's digest, triggers and offsets."""
    found = opened(corpus).check()
    if as_json:
        say_json({"ok": not any(found.values()), "problems": found})
    for name, problems in () if as_json else found.items():
        say(f"{name}: {f'{len(problems):,} problem(s)' if problems else 'ok'}")
        for problem in problems[:PROBLEMS_SHOWN]:
            say(f"  {problem}")
    sys.exit(any(found.values()))


@click.command()
@corpus_argument
@click.argument("subject", metavar="FILE_OR_TABLE")
@json_option
def lineage(corpus: str, subject: str, as_json: bool) -> None:
    """Show the hash, step versions and attempts behind a file or a table."""
    found = opened(corpus).lineage(subject)
    if as_json:
        say_json(found)
        return
    say(f"{found['path']} ({found['error'] or found['status']})\nSHA-256 {found['sha256']}")
    say(
        "Steps:    "
        + ", ".join(f"{name} version {version}" for name, version in found["steps"].items())
    )
    say("Settings: " + ", ".join(f"{name}={value}" for name, value in found["settings"].items()))
    say("Pages:    " + ", ".join(f"{count:,} by {name}" for name, count in found["pages"].items()))
    for table in found["tables"]:
        say(f"{table['table_name']}, page {table['page_start']}, by {table['extractor']}")
        say(f"  {table['trust']}: {table['trust_reason']}")
        for attempt in table["attempts"]:
            say(f"  tried {attempt['extractor']}: {attempt['outcome']} {attempt['detail']}")


@click.command()
@corpus_argument
@click.argument("tables", nargs=-1)
@click.option(
    "-o", "--output", required=True, type=Path, help="A file, or a folder of CSV or Parquet."
)
@export_options
@click.option(
    "--as-printed", is_flag=True, help="Keep each table's title, scale, headings and totals."
)
@json_option
def export(
    corpus: str,
    tables: tuple[str, ...],
    output: Path,
    kind: str | None,
    replace: bool,
    as_printed: bool,
    as_json: bool,
) -> None:
    """Write tables, families or views to CSV, XLSX, Parquet or DuckDB.

    Default: all tables and families. A grid alone can also be written as an HTML page.
    """
    require_known_format(output, kind)
    done = opened(corpus).export(
        output, *tables, format=kind, as_printed=as_printed, replace=replace
    )
    report_export(done, f"Wrote {len(done.tables):,} table(s) to {output}", as_json)
