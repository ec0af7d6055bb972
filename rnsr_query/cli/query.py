"""The commands that answer questions."""

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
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
    from rnsr_query.verify.result import Answer


@click.command()
@corpus_argument
@click.argument("question")
@click.option("--model", help="The root model. Default: RNSR_ROOT_MODEL.")
@click.option(
    "--max-turns", type=click.IntRange(1), help="The most replies to ask for. Default: 20."
)
@click.option(
    "--max-dollars", type=click.FloatRange(0, min_open=True), help="The most to spend. Default: 2."
)
@click.option(
    "--html", type=Path, metavar="FILE", help="Write it with each quote highlighted in its page."
)
@json_option
def query(
    corpus: str,
    question: str,
    model: str | None,
    max_turns: int | None,
    max_dollars: float | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Answer a question, with evidence that code has checked."""
    from rnsr_query.settings import load_settings

    def show_turn(turn: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"Turn {turn}\r", err=True, nl=False)

    settings = load_settings(root_model=model, max_turns=max_turns, max_dollars=max_dollars)
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError("the page's name must end in .html")
    source = opened(corpus)
    answer = source.ask(question, settings=settings, on_turn=show_turn)
    if max_dollars and answer.usage.dollars is None:
        warn(["a model has no known price, so max_tokens capped it; see prices in rnsr.toml"])
    if as_json:
        say_json(asdict(answer))
    if answer.status == "error":
        raise click.ClickException(answer.notes[0])
    if not as_json:
        show_answer(answer)
    if html:
        source.write_html(answer, html)
    if answer.status not in ("verified", "evidence_only"):
        sys.exit(1)


def show_answer(answer: "Answer") -> None:
    from rnsr_query.format.typed import unit_text

    if answer.answer:
        say(f"{answer.answer}\n")
    say(
        f"Status: {answer.status}"
        + " (its quotes and figures, not its reasoning)" * (answer.status == "verified")
    )
    for citation in answer.citations:
        place = f"page {citation.page}, characters {citation.char_start}-{citation.char_end}"
        place += ", transcribed from a picture" * citation.transcribed
        say(f"\n{citation.path}, {place}\n{indented(citation.quote)}")
    for made in answer.calculations:
        say(f"\nCalculated: {made.expression} = {made.value:,.12g} {made.unit}".rstrip())
        say_columns(
            [
                [f"  {o.name}", o.place.quote, o.unit, o.label[:60], o.place.path, o.place.page]
                for o in made.operands
            ]
        )
    if answer.receipt:
        say(f"\nSQL, run again to check it:\n{indented(answer.receipt.sql)}\n")
        say_columns([[name[:40] for name in answer.receipt.columns], *answer.receipt.rows[:20]])
        sources = answer.receipt.sources
        trust = Counter(source.trust for source in sources if source.trust)
        tables = ", ".join(f"{count:,} {level}" for level, count in trust.items())
        say(
            f"\nIt read {len({s.doc_id for s in sources}):,} document(s)"
            + f"; tables: {tables}" * bool(tables)
        )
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
    warn(answer.notes)


@click.command("answer-csv")
@click.option("--corpus", required=True, help="A file, a published name or a folder.")
@click.option(
    "--questions",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV with a question column, and perhaps id and expected.",
)
@click.option(
    "--output", required=True, type=Path, help="A folder for answers.csv and the checkpoint."
)
@click.option("--model", help="The root model. Default: RNSR_ROOT_MODEL.")
@json_option
def answer_csv(
    corpus: str, questions: Path, output: Path, model: str | None, as_json: bool
) -> None:
    """Answer many questions. Run it again to go on after an interruption."""
    from rnsr_query.agent.batch import answer_csv
    from rnsr_query.settings import load_settings

    def progress(done: int, total: int) -> None:
        click.echo(f"{done:,} of {total:,} answered", err=True)

    summary = answer_csv(
        opened(corpus), questions, output, load_settings(root_model=model), progress
    )
    if as_json:
        say_json(summary)
    else:
        say(
            f"Wrote {output / 'answers.csv'}: "
            + ", ".join(f"{n:,} {status}" for status, n in summary["statuses"].items())
        )
        cost = "no known price" if summary["dollars"] is None else f"${summary['dollars']:.4f}"
        say(f"{summary['input_tokens']:,} tokens in, {summary['output_tokens']:,} out, {cost}")
        if "accuracy" in summary:
            say(f"Accuracy: {summary['accuracy']:.1%} of {summary['scored']:,}")
    sys.exit("error" in summary["statuses"])
