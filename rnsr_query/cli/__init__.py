"""The `rnsr` command. Other packages add commands through the `rnsr.commands` entry point."""

import atexit
import gc
from typing import Any

import click

from rnsr_query import __version__
from rnsr_query.cli import corpora, grids, inspect, outline, query, runs, serve
from rnsr_query.cli.plugins import NEEDS_PIPELINE, PIPELINE_COMMANDS, plugins
from rnsr_query.errors import RnsrError
from rnsr_query.format.describe import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *plugins("rnsr.commands")])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and (plugin := plugins("rnsr.commands").get(cmd_name)):
            command: click.Command = plugin.load()
            return command
        if cmd_name in PIPELINE_COMMANDS:
            raise click.ClickException(NEEDS_PIPELINE)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (RnsrError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    "rnsr",
    cls=_Commands,
    commands=[
        command
        for module in (corpora, grids, inspect, outline, query, runs, serve)
        for command in vars(module).values()
        if isinstance(command, click.Command)
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Read documents into one SQLite file, and answer questions from it with checked evidence."""


def start() -> None:
    """The `rnsr` script. A short command would spend a tenth of its time collecting garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    main()
