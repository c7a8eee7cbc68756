"""What `flout measure` shows before it asks a model."""

import gc
import logging
import multiprocessing
import os
import sys
from collections.abc import Collection
from contextlib import chdir
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flout import extras
from flout.cli.cost import print_estimate
from flout.config.schema import Config
from flout.errors import FloutError, writing_to

if TYPE_CHECKING:
    from flout.runner.estimate.summary import Outlook


def show_price(config: Config, directory: Path, named: Collection[str], *, ask: bool) -> None:
    """A run checks the weights of the `named` models, and of those that it has to ask."""
    found = _worked_out_apart(config, directory)
    checked = {*named, *found.calls.loc[found.calls["calls"] > 0, "model"]}
    found = found._replace(
        checks={one: cost for one, cost in found.checks.items() if one in checked}
    )
    with chdir(directory):
        print_estimate(found, config, vote_usd=0.05)
    costs = found.calls.loc[found.calls["calls"] > 0, "cost_usd"]
    if ask and sys.stdin.isatty() and (costs != 0).any():
        click.confirm("Go on?", abort=True)


def _worked_out_apart(config: Config, directory: Path) -> "Outlook":
    """Counting imports a user's file, whose weights must not stay in memory beside the run's."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work_out, args=(config, directory, theirs))
    process.start()
    theirs.close()
    try:
        found: Outlook | FloutError = ours.recv()
    except EOFError:
        raise FloutError("The calls could not be counted, so nothing was asked.") from None
    finally:
        process.terminate()  # A thread of the user's file could keep it alive.
        process.join()
    if isinstance(found, FloutError):
        raise found
    return found


def _work_out(config: Config, directory: Path, result: Connection) -> None:
    gc.set_threshold(200_000)  # As in a job: collecting at the usual rate slows the imports.
    from flout.runner.estimate.summary import outlook
    from flout.runner.launch import planned

    logging.getLogger("flout").setLevel(logging.ERROR)  # The stages would report on placeholders.
    os.chdir(directory)
    try:
        with extras.hints(), writing_to("the study's files"):
            result.send(outlook(planned(config, directory), table5=False))
    except FloutError as error:
        result.send(FloutError(str(error)))
