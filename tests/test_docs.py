"""The docs' commands are run, and their reference is generated: `python -m tests.test_docs`."""

import re
import shlex
import shutil
from dataclasses import fields

import click
import msgspec
import pytest

from examples.generator.__main__ import generate
from rnsr_query import Answer, Settings
from rnsr_query.agent.trajectory import read_events
from rnsr_query.cli import main
from rnsr_query.cli.query import show_answer
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def reference():
    root = click.Context(main, info_name="rnsr", **main.context_settings)
    parts = [
        "# Commands\n\nResults go to standard output, and progress and notes to standard error."
    ]
    parts.append("Exit 0: done. Exit 1: failed, or no verified answer. Exit 2: wrong usage.")
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        text = command.get_help(click.Context(command, root, name, terminal_width=96))
        parts.append(f"## rnsr {name}\n\n```text\n{text}\n```")
    return "\n\n".join(parts) + "\n"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


def test_the_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text(encoding="utf-8") == reference()


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [setting.name for setting in fields(Settings) if f"`{setting.name}`" not in page] == []


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_docs_show(page, rnsr, tmp_path):
    shutil.copytree(ROOT / "examples" / "matter", tmp_path / "examples" / "matter")
    shutil.copy(ROOT / "rnsr.toml", tmp_path)
    for step in "".join(blocks(page, "console")).split("$ rnsr ")[1:]:
        command, *shown = step.splitlines()
        result = rnsr(*shlex.split(command))
        assert result.exit_code == 0, result.output
        assert [line for line in shown if line not in result.stdout] == []
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_readmes_answer_is_the_recorded_one(capsys):
    recorded = read_events(ROOT / "tests" / "model_written" / "matter-07.jsonl")[-1]
    show_answer(msgspec.convert(recorded, Answer))
    assert blocks(ROOT / "README.md", "text") == [capsys.readouterr().out]


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path if path else page
            headings = (
                re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
            )
            assert target.exists() and anchor in [
                "",
                *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings),
            ], (page.name, path)


def test_the_example_matter_is_the_generators(tmp_path):
    generate(tmp_path)

    def names(folder):
        return sorted(path.relative_to(folder) for path in (folder / "matter").rglob("*"))

    assert names(tmp_path) == names(ROOT / "examples")
    questions = "matter-questions.jsonl"
    assert (tmp_path / questions).read_bytes() == (ROOT / "examples" / questions).read_bytes()


if __name__ == "__main__":
    (ROOT / "docs" / "commands.md").write_text(reference(), encoding="utf-8")
