"""The command that answers a question."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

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

if TYPE_CHECKING:
    from rnsr_query.answer.result import Answer


@click.command()
@corpus_argument
@click.argument("question")
@click.option("--model", help="The root model. Default: RNSR_ROOT_MODEL.")
@click.option(
    "--max-turns", type=click.IntRange(1), help="The most replies to ask for. Default: 20."
)
@json_option
def query(
    corpus: str, question: str, model: str | None, max_turns: int | None, as_json: bool
) -> None:
    """Answer a question, with evidence that code has checked."""
    from rnsr_query.settings import load_settings

    def show_turn(turn: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"Turn {turn}\r", err=True, nl=False)

    settings = load_settings(root_model=model, max_turns=max_turns)
    answer = opened(corpus).ask(question, settings=settings, on_turn=show_turn)
    if as_json:
        say_json(asdict(answer))
    if answer.status == "error":
        raise click.ClickException(answer.notes[0])
    if not as_json:
        _show(answer)
        warn(answer.notes)
    if answer.status not in ("verified", "evidence_only"):
        sys.exit(1)


def _show(answer: "Answer") -> None:
    from rnsr_query.corpus.typed import unit_text

    if answer.answer:
        say(f"{answer.answer}\n")
    say(f"Status: {answer.status}")
    for citation in answer.citations:
        place = f"page {citation.page}, characters {citation.char_start}-{citation.char_end}"
        place += ", transcribed from a picture" * citation.transcribed
        say(f"\n{citation.path}, {place}\n{indented(citation.quote)}")
    if answer.receipt:
        say(f"\nSQL, run again to check it:\n{indented(answer.receipt.sql)}\n")
        say_columns([answer.receipt.columns, *answer.receipt.rows[:20]])
    if answer.facts:
        say("\nFigures from tables:")
        say_columns(
            [
                [
                    *(f"  {fact['row_label'][:50]}", fact["column_heading"][-40:], fact["text"]),
                    *(unit_text(fact["unit"], fact["scale"]), fact["trust"]),
                    f"{fact['path']}, page {fact['page']}",
                ]
                for fact in answer.facts
            ]
        )
