"""Commands that look into a corpus without a model."""

from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

from rnsr_query.cli.export import export_options, report_export, require_known_format
from rnsr_query.cli.output import (
    corpus_argument,
    indented,
    json_option,
    opened,
    say,
    say_columns,
    say_json,
    warn,
)
from rnsr_query.cli.plugins import hook
from rnsr_query.format.describe import family_line, inventory_lines, kinds_line

FAMILIES_SHOWN = CORRECTIONS_SHOWN = 20


@click.command()
@corpus_argument
@json_option
def manifest(corpus: str, as_json: bool) -> None:
    """Show what a corpus holds, and what was not read."""
    found = opened(corpus).manifest
    if as_json:
        say_json(found)
        return
    say("\n".join([*inventory_lines(found), kinds_line(found)]))
    if families := found["families"]:
        say("Families:")
        say("\n".join(f"  {family_line(family)}" for family in families[:FAMILIES_SHOWN]))
        if families[FAMILIES_SHOWN:]:
            say(f"  and {len(families) - FAMILIES_SHOWN:,} more: SELECT * FROM families")
    say(f"Format {found['format_version']}, digest {found['digest']}")


@click.command()
@corpus_argument
@click.argument("table", required=False)
@click.option("--doc", help="List only this document's tables; an id or a path.")
@click.option(
    "--trust",
    type=click.Choice(["trusted", "unchecked", "untrusted", "reviewed"]),
    help="List only tables of this trust.",
)
@click.option(
    "--draw",
    type=Path,
    metavar="PNG",
    is_flag=False,
    flag_value=Path(),
    help="Draw TABLE on its pages as the finder saw it. Default: TABLE.png.",
)
@json_option
def tables(
    corpus: str,
    table: str | None,
    doc: str | None,
    trust: str | None,
    draw: Path | None,
    as_json: bool,
) -> None:
    """List the tables, or show one as it was printed."""
    if draw and not table:
        raise click.UsageError("--draw needs a TABLE")
    source = opened(corpus)
    if table is None:
        listed = source.tables(doc, trust)
        if as_json:
            say_json(listed)
            return
        keys = "table_name", "page_start", "item_rows", "trust", "family"
        rows = [[*(t[key] for key in keys), t["title"][:60]] for t in listed]
        say_columns([["table", "page", "rows", "trust", "family", "title"], *rows])
    elif draw:
        source.table(table)
        target = draw / f"{table}.png" if draw.is_dir() else draw
        hook("draw_table")(source.path, table, target)
        say_json({"picture": str(target)}) if as_json else say(str(target))
    elif as_json:
        say_json(source.table(table))
    else:
        _show(source.table(table))


def _show(table: dict[str, Any]) -> None:
    from rnsr_query.format.typed import unit_text

    pages = "-".join(map(str, sorted({table["page_start"], table["page_end"]})))
    say(f"{table['table_name']}: {table['title']}\n{table['path']}, page {pages}")
    say(f"{table['trust']}: {table['trust_reason']}\n")
    rows: dict[int, list[str]] = {}
    failed = [check for check in table["checks"] if not check["passed"]]
    failing = {(check["row"], check["col"]) for check in failed}
    for cell in table["cells"]:
        row = rows.setdefault(cell["row"], [""] * (len(table["columns"]) + 1))
        marks = "! " * ((cell["row"], cell["col"]) in failing) + "* " * cell["corrected"]
        row[cell["col"]] = marks + cell["text"]
        if cell["kind"] == "item" or row[-1] == "":
            row[-1] = " " if cell["kind"] == "item" else f"[{cell['kind']}]"
    say_columns(list(rows.values()), {c["col"] for c in table["columns"] if c["type"] == "number"})
    say()
    described = [
        [
            c["name"],
            c["type"],
            "varies" if c["varies"] else unit_text(c["unit"], c["scale"]),
            c["rule"],
        ]
        for c in table["columns"]
    ]
    say_columns([["column", "type", "unit", "rule"], *described])
    for line in _scale_lines(table):
        say(line)
    for change in table["corrections"][:CORRECTIONS_SHOWN]:
        say(f"* The reviewer changed {change['was']!r} to {change['now']!r}")
    for note in table["notes"]:
        is_general = note["col"] is None or note["kind"] == "review"
        beside = "any figure" if is_general else f"a sum of {table['columns'][note['col']]['name']}"
        say(f"Said beside {beside}: it {note['note']}")
    for check in failed:
        say("! " * (check["row"] is not None) + f"Failed: {check['detail']}")
    for attempt in table["attempts"]:
        say(f"Tried {attempt['extractor']}: {attempt['outcome'].replace('_', ' ')}")


def _scale_lines(table: dict[str, Any]) -> list[str]:
    unknown = {c["col"] for c in table["cells"] if c["value"] and c["scale"] is None}
    columns: dict[str, list[str]] = {}
    for column in table["columns"]:
        if source := "unknown" if column["col"] in unknown else column["scale_source"]:
            columns.setdefault(source, []).append(column["name"])
    return [f"Scale of {', '.join(names)}: {source}" for source, names in columns.items()]


@click.command()
@corpus_argument
@json_option
def duplicates(corpus: str, as_json: bool) -> None:
    """List pairs of documents that may be the same thing twice."""
    pairs = opened(corpus).duplicates()
    if as_json:
        say_json(pairs)
        return
    titles = {True: "Both are counted, so check these:", False: "Only the first is counted:"}
    for both_count, found in groupby(pairs, itemgetter("both_count")):
        say(titles[both_count])
        for pair in found:
            say(f"  {_side(pair, '')} and {_side(pair, 'other_')}: {pair['reason']}")
    warn([] if pairs else ["no pairs were found"])


def _side(pair: dict[str, Any], which: str) -> str:
    total = pair[f"{which}total"]
    amount = None if total is None else f"{total:,.2f} {pair['currency'] or ''}".strip()
    about = ", ".join(filter(None, (pair[f"{which}number"], pair[f"{which}date"], amount)))
    return str(pair[f"{which}path"]) + f" ({about})" * bool(about)


@click.command()
@corpus_argument
@click.argument("statement")
@click.option("-o", "--output", type=Path, help="Write the result to this file.")
@export_options
@json_option
def sql(
    corpus: str, statement: str, output: Path | None, kind: str | None, replace: bool, as_json: bool
) -> None:
    """Run one read-only SQL statement."""
    if output:
        require_known_format(output, kind)
        done = opened(corpus).export(output, sql=statement, format=kind, replace=replace)
        report_export(done, f"Wrote the result to {done.files[0]}", as_json)
        return
    if kind or replace:
        raise click.UsageError("--format and --replace need -o")
    result = opened(corpus).sql(statement)
    say_json(result.dicts()) if as_json else say_columns([result.columns, *result.rows])
    warn(result.notes)


@click.command(context_settings={"ignore_unknown_options": True})
@corpus_argument
@click.argument("text")
@click.option("-k", default=10, show_default=True, type=click.IntRange(1), help="Pages to return.")
@click.option("--doc", multiple=True, help="Search only these documents; ids or paths.")
@click.option("--folder", help="Search only this folder.")
@click.option("--section", type=int, help="Search only this section, by its number in the outline.")
@click.option(
    "--rung",
    type=click.IntRange(0, 5),
    help=(
        "Only one rung: 0 labels, 1 exact text or pattern, 2 keywords, 3 a model's wordings,"
        " 4 embeddings, 5 a model reads everything."
    ),
)
@click.option("--yes", is_flag=True, help="Run rung 5, and not only give its cost.")
@json_option
def search(
    corpus: str,
    text: str,
    k: int,
    doc: tuple[str, ...],
    folder: str | None,
    section: int | None,
    rung: int | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Rank pages for any text."""
    hits = opened(corpus).search(
        text, k, doc=list(doc) or None, folder=folder, section=section, rung=rung, confirm=yes
    )
    if as_json:
        say_json(list(map(asdict, hits)))
        return
    from rnsr_query.search.passage import best_passage

    for hit in hits:
        say(
            f"{hit.path}, page {hit.page}:"
            f" {hit.section[:70]}\n{indented(best_passage(hit, text)[2])}\n"
        )
    warn([] if hits else ["no page matches"])
