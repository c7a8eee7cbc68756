"""The `flout` command. A subcommand imports what is heavy only when it runs."""

from importlib import import_module
from typing import Any

import click

from flout import extras
from flout.errors import FloutError, writing_to

HOMES = {
    **{name: name for name in ("measure", "gate", "remedy")},
    **dict.fromkeys(["init", "run"], "workflow"),
    **dict.fromkeys(["annotate", "review", "votes"], "raters"),
    **dict.fromkeys(["estimate", "batches"], "cost"),
    **dict.fromkeys(["export", "compare"], "harnesses"),
    **dict.fromkeys(["bundle", "replay"], "bundle"),
}
"""The module of each subcommand."""


class _Commands(click.Group):
    """Loads only the subcommand that runs, and shows flout's errors without a traceback."""

    def list_commands(self, context: click.Context) -> list[str]:
        return sorted(HOMES)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        # For a name that is not known, Click suggests one of those that have been added.
        for one in [name] if name in HOMES else HOMES:
            self.add_command(getattr(import_module(f"flout.cli.{HOMES[one]}"), one))
        return super().get_command(context, name)

    def invoke(self, context: click.Context) -> Any:
        try:
            with extras.hints(), writing_to("the study's files"):
                return super().invoke(context)
        except FloutError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="flout")
def main() -> None:
    """Measure how much a vision-language model suffers from the way a question is put."""
