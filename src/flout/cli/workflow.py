"""Starting a study, and running the workflow."""

import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import click

from flout.errors import suggest
from flout.runner.locations import SNAKEMAKE, WORKFLOW

RUNNING = frozenset(
    "-- -d --directory --configfile --configfiles -C --config -c --cores -j --jobs -k --keep-going "
    "--profile --workflow-profile --executor -e --sdm --software-deployment-method --resources "
    "--retries -f --force -F --forceall -R --forcerun".split()
)
"""With any other option of Snakemake's, such as -n, its own output is what the user wants."""
HEADER = """\
# A flout study. Run it with `flout run` in this folder; `flout run -n` shows what would run.
# Relative paths start here. A line after `# ` shows a default: remove the `# ` to change it.
"""


@click.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@click.option("--study", help="Start from a ready config, such as `authors` or `paper`.")
def init(directory: Path, study: str | None) -> None:
    """Write a commented config.yaml into DIRECTORY."""
    ready = {path.stem: path for path in sorted((WORKFLOW / "studies").glob("*.yaml"))}
    if study and study not in ready:
        raise click.ClickException(f"There is no ready study '{study}'. {suggest(study, ready)}")
    text = ready[study].read_text(encoding="utf-8") if study else _commented_defaults()
    path = directory / "config.yaml"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise click.ClickException(f"{path} was not written: {error.strerror}.") from None
    click.echo(f"Wrote {path}. Edit it, then run: flout run --directory {directory}")


def _commented_defaults() -> str:
    """Live defaults would pass for the user's choices, and outlast a change of data set."""
    defaults = (WORKFLOW / "config.yaml").read_text(encoding="utf-8")
    keys = defaults[defaults.index("\nseed:") :]
    return HEADER + re.sub(r"^(?!#|$|seed:|dataset:)", "# ", keys, flags=re.MULTILINE)


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: Sequence[str]) -> None:
    """Run the workflow. --no-check leaves out the check for new weights, where nothing is asked.

    All other ARGUMENTS go to Snakemake. --verbose shows its own log.
    """
    from flout.runner import checks

    # Click would swallow a `--`, which Snakemake needs between a list option and a target.
    typed = _with_packaged_profiles(sys.argv[sys.argv.index("run") + 1 :])
    given = [one for one in typed if one != "--no-check"]
    if {"--help", "-h"} & set(given):
        click.echo(f"{click.get_current_context().get_help()}\n\nSnakemake's options follow.\n")
    environment = checks.environment(None if given == typed else [])
    if not {one.partition("=")[0] for one in given if one.startswith("-")} <= RUNNING:
        os.execve(sys.executable, [*SNAKEMAKE, *given], os.environ | environment)
    from flout.cli.terminal import run_quietly

    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    run_quietly(given, parser.parse_known_args(given)[0].directory.absolute(), environment)


def _with_packaged_profiles(arguments: Sequence[str]) -> list[str]:
    """Let `--profile NAME` find flout's own profiles, unless NAME is a folder of the user's."""
    options = ("--profile", "--workflow-profile")
    split = [
        part
        for one in arguments
        for part in (one.split("=", 1) if one.startswith(options) else [one])
    ]
    for index, name in enumerate(split[1:], start=1):
        packaged = WORKFLOW / "profiles" / name
        if split[index - 1] in options and packaged.is_dir() and not Path(name).is_dir():
            split[index] = str(packaged)
    return split
