"""The commands that take the model's place, or go over what it did."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from rnsr_query.cli.output import (
    corpus_argument,
    indented,
    json_option,
    opened,
    say,
    say_json,
    warn,
)
from rnsr_query.cli.query import show_answer

trajectory_argument = click.argument(
    "path", metavar="TRAJECTORY", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)


@click.command()
@corpus_argument
@click.argument("question", default="")
@click.option("--prompt", is_flag=True, help="Print the system prompt, and stop.")
@click.option(
    "--record", type=Path, metavar="FILE", help="The trajectory to write, or to go on from."
)
def repl(corpus: str, question: str, prompt: bool, record: Path | None) -> None:
    """Use the model's own sandbox and tools.

    From standard input, cells are fenced, or parted by lines of "# %%".
    """
    from rnsr_query.agent.prompt import system_prompt

    with opened(corpus).start_repl(question, record, is_recorded=not prompt) as run:
        if prompt:
            say(system_prompt(run.safe.db, run.sandbox.limits, run.settings))
            return
        for reply in _typed() if sys.stdin.isatty() else _piped(sys.stdin.read()):
            run.reopen()
            say(re.sub(r"(?m)^</?output>\n?", "", run.take_turn(reply)).rstrip())
            for answer in run.answers.values():
                show_answer(answer)


def _piped(text: str) -> list[str]:
    from rnsr_query.agent.run import cells_in

    cells = cells_in(text, most=None) or re.split(r"(?m)^# ?%%.*$", text)
    return [f"```python\n{cell.strip(chr(10))}\n```" for cell in cells if cell.strip()]


def _typed() -> Iterator[str]:
    from codeop import compile_command
    from contextlib import suppress

    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives input() its editing keys)
    click.echo(
        "db, doc, search, outline, route, FINAL and the rest are here. Ctrl-D ends.", err=True
    )
    lines: list[str] = []
    with suppress(EOFError):
        while True:
            lines.append(input("... " if lines else ">>> "))
            with suppress(SyntaxError, ValueError):  # the sandbox reports it
                if compile_command("\n".join(lines)) is None:
                    continue
            yield from _piped("\n".join(lines))
            lines = []


@click.command()
@trajectory_argument
@json_option
def trajectory(path: Path, as_json: bool) -> None:
    """Show a run: its cells, their results, and each model call with its cost."""
    from rnsr_query.agent.trajectory import read_events

    events = read_events(path)
    if as_json:
        say_json(events)
        return
    for e in events:
        match e["event"]:
            case "start":
                say("\n".join(f"Question: {question}" for question in e["questions"]))
            case "call":
                cost = "no known price" if e["dollars"] is None else f"${e['dollars']:.4f}"
                say(
                    f"{e['model']}: {e['input_tokens']:,} tokens in,"
                    f" {e['output_tokens']:,} out, {cost}, {e['seconds']} s"
                )
            case "failed_call":
                say(f"Failed: {e['cause']}")
            case "cell":
                gave = e["output"] + (e["error"] or "")
                say(f"Cell:\n{indented(e['code'])}\nGave:\n{indented(gave)}")
            case "rejected":
                say(f"Rejected: {e['reason']}")
            case "answer":
                say(f"{e['status']}: {e['answer'] or '; '.join(e['notes'])}")


@click.command()
@trajectory_argument
@corpus_argument
@json_option
def replay(path: Path, corpus: str, as_json: bool) -> None:
    """Run a trajectory again with no model, and report any difference."""
    found = opened(corpus).replay(path)
    say_json({"same": not found, "differences": found}) if as_json else say(
        "\n".join(found) or "No difference."
    )
    sys.exit(bool(found))


@click.command()
@click.argument("answer", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@corpus_argument
@click.option(
    "--html", type=Path, metavar="FILE", help="Write it with each quote highlighted in its page."
)
@json_option
def verify(answer: Path, corpus: str, html: Path | None, as_json: bool) -> None:
    """Check a saved answer's quotes, figures and receipt again, with no model."""
    from rnsr_query.verify.recheck import load_answer

    source, saved = opened(corpus), load_answer(answer)
    problems, notes = source.recheck(saved)
    if html and not problems:
        source.write_html(replace(saved, status="verified", notes=notes), html)
    if as_json:
        say_json({"verified": not problems, "problems": problems, "notes": notes})
    else:
        say("\n".join(f"Rejected: {problem}" for problem in problems) or "Verified.")
        warn(notes)
    sys.exit(bool(problems))
