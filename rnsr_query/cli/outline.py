"""The commands for the outline and for routing through it."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from rnsr_query.cli.output import corpus_argument, json_option, opened, say, say_json, warn
from rnsr_query.cli.plugins import hook

_FILE = ["path", "file", "doc", "document", "doc_id", "expected"]


@click.command()
@corpus_argument
@click.argument("node", required=False)
@click.option(
    "--depth", default=2, show_default=True, type=click.IntRange(1), help="Levels to show."
)
@click.option(
    "--export", "exported", type=Path, metavar="CSV", help="Write each file's routing line here."
)
@click.option(
    "--import", "imported", type=Path, metavar="CSV", help="Keep the lines that were edited here."
)
@click.option(
    "--test",
    "tested",
    type=Path,
    metavar="CSV",
    help="Route these questions: columns question and path.",
)
@json_option
def outline(
    corpus: str,
    node: str | None,
    depth: int,
    exported: Path | None,
    imported: Path | None,
    tested: Path | None,
    as_json: bool,
) -> None:
    """Show the folders, files and sections of a corpus, or those under one of them."""
    from rnsr_query.format.csv_files import csv_bytes, read_records
    from rnsr_query.format.files import write_new

    source = opened(corpus)
    lines = (
        source.sql("SELECT path, line, line_by FROM routes JOIN documents USING (doc_id)").rows
        if exported or imported
        else []
    )
    if exported:
        sheet = [(path, line, by, line) for path, line, by in lines]
        write_new(exported, csv_bytes([("path", "line", "line_by", "as_exported"), *sheet]))
        say_json({"lines": len(lines)}) if as_json else say(
            f"Wrote {len(lines):,} lines to {exported}"
        )
    elif imported:
        rows = read_records(imported, {"path": _FILE, "line": ["line"]}, {"was": ["as_exported"]})
        given = {r["path"]: " ".join(r["line"].split()) for r in rows if r["line"] != r.get("was")}
        standing = {path: " ".join(line.split()) for path, line, _ in lines}
        changed = {path: line for path, line in given.items() if standing.get(path) != line}
        hook("edit_lines")(source.path, changed)
        say_json({"edited": len(changed)}) if as_json else say(
            f"Kept {len(changed):,} edited line(s)"
        )
    elif tested:
        rows = read_records(tested, {"question": ["question"], "path": _FILE})
        found = source.try_lines([(row["question"], row["path"]) for row in rows])
        say_json(found) if as_json else _show_test(found)
        sys.exit(bool(found["wrong"]))
    else:
        entries = source.outline(node, depth)
        say_json(entries) if as_json else _show(entries, "")
        warn([] if entries else ["it is short enough to read, or has no parts"])


def _show(entries: list[dict[str, Any]], indent: str) -> None:
    for entry in entries:
        name = (
            ""
            if entry["line"].startswith(entry["id"]) and entry["kind"] == "group"
            else f"[{entry['id']}] "
        )
        say(f"{indent}{name}{entry['line']}{_pages(entry.get('pages'))}")
        _show(entry.get("children", []), indent + "  ")


def _pages(pages: list[int] | None) -> str:
    return f" (p. {'-'.join(map(str, dict.fromkeys(pages)))})" if pages else ""


def _show_test(found: dict[str, Any]) -> None:
    say(
        f"{found['questions'] - len(found['wrong']):,} of {found['questions']:,} questions"
        " route to their file"
    )
    for case in found["wrong"]:
        say(
            f"Wrong: {case['question']}\n  went to {case['routed'] or 'no file'},"
            f" not {case['expected']}"
        )
    for case in found["vague"]:
        say(f"Too vague: {case['path']}: {case['line']}\n  {case['why']}")


@click.command()
@corpus_argument
@click.argument("question")
@json_option
def route(corpus: str, question: str, as_json: bool) -> None:
    """Show the path that a question takes through the outline, and why."""
    found = opened(corpus).route(question)
    if as_json:
        say_json(asdict(found))
        return
    for step in found.steps:
        say(
            f"Under {step['under'] or 'the top'}, of {step['lines']} line(s):"
            + " none fits" * (not step["kept"])
        )
        for kept in step["kept"]:
            say(f"  [{kept['id']}] {kept['line'][:100]}\n      {kept['reason']}")
    for leaf in found.leaves:
        say(
            f"Read {leaf['path']}{_pages(leaf['pages'])}"
            + f": {leaf['line'][:100]}" * bool(leaf["section"])
        )
    warn(found.notes)
