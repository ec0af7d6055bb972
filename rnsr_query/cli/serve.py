"""The commands that serve a corpus to an assistant, and that check the set-up."""

import sys

import click

from rnsr_query.cli.output import corpus_argument, json_option, opened, say_columns, say_json
from rnsr_query.errors import require_extra


@click.command()
@corpus_argument
def mcp(corpus: str) -> None:
    """Serve outline, search, SQL, pages and verification to an assistant, over stdio."""
    require_extra("mcp", "mcp")
    from rnsr_query.cli.mcp_server import build_server

    source = opened(corpus)
    source.close()
    build_server(source.path).run("stdio")


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the set-up. Each model that is set is sent one short test message."""
    from rnsr_query.cli.doctor import examine

    found = list(examine())
    if as_json:
        say_json([{"check": name, "ok": ok, "detail": detail} for name, ok, detail in found])
    else:
        say_columns([["ok" if ok else "FAILED", name, detail] for name, ok, detail in found])
    sys.exit(not all(ok for _, ok, _ in found))
