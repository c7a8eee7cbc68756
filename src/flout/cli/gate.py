"""An exit code for CI."""

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flout.cli.json_errors import FLAG, JsonCommand
from flout.cli.options import FOLDER
from flout.errors import DataError, FloutError, suggest
from flout.runner.locations import LOOKS
from flout.study import GROUPS

if TYPE_CHECKING:
    from flout.analysis.gate.checks import Gate, Limits

OUTCOMES = "results/analysis/outcomes.parquet"
"""All that the verdict rests on."""
EXIT_CODES = {"within": 0, "over": 3, "undecided": 4}


def a_number(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("expected a number")
    return value


@click.command(cls=JsonCommand)
@click.option(
    "--max-drop",
    type=click.FloatRange(-100, 100),
    callback=a_number,
    required=True,
    help="The limit on the drop under each way of asking, in percent.",
)
@click.option(
    "--max-given-up",
    type=click.FloatRange(0, 100),
    callback=a_number,
    help="A limit on the right answers given up, in percent. No gain offsets those.",
)
@click.option(
    "--min-accuracy",
    type=click.FloatRange(0, 100),
    callback=a_number,
    help="The least accuracy on the original questions of each group, in percent.",
)
@click.option(
    "--perturbation",
    "perturbations",
    multiple=True,
    help="Gate only this way of asking, such as typos or modifiers. It can be repeated.",
)
@click.option(
    "--baseline",
    help="Limit how much more than this model the others lose, and how much less they score.",
)
@click.option("--model", "models", multiple=True, help="Gate only this model. It can be repeated.")
@click.option(
    "--group",
    "groups",
    type=click.Choice(GROUPS),
    multiple=True,
    help="Gate only these questions. By default both groups.",
)
@click.option(FLAG, "as_json", is_flag=True, help="Print one JSON object, also on an error.")
@click.option("--directory", "-d", type=FOLDER, default=".", help="The study's directory.")
def gate(
    max_drop: float,
    max_given_up: float | None,
    min_accuracy: float | None,
    perturbations: tuple[str, ...],
    baseline: str | None,
    models: tuple[str, ...],
    groups: tuple[str, ...],
    as_json: bool,
    directory: Path,
) -> tuple[int, dict[str, Any]]:
    """Exit with 0 if each model is within the limits, 3 if one is over, else 4.

    It covers every way of asking that should leave the answer alone. The whole 95% interval has to
    lie on one side of a limit. A pass also has to hold if every reply that is missing or unread
    was a loss, and the model has to beat the commonest answer. It exits with 1 unless the tables
    are from a finished run of the study as it is now. After `flout measure --max-drop` has stopped
    early, it repeats that verdict, and exits with 4 for another limit.
    """
    from flout.analysis.gate.checks import Limits
    from flout.report.gate.record import record
    from flout.report.gate.text import lines

    limits = Limits(max_drop, max_given_up, min_accuracy)
    found, remarks = of_study(directory, limits, models, baseline, groups, perturbations)
    if as_json:
        return EXIT_CODES[found.decision], record(found, remarks)
    click.echo("\n".join([*lines(found), *remarks]))
    return EXIT_CODES[found.decision], {}


def of_study(
    directory: Path,
    limits: "Limits",
    models: tuple[str, ...] = (),
    baseline: str | None = None,
    groups: tuple[str, ...] = (),
    perturbations: tuple[str, ...] = (),
) -> tuple["Gate", list[str]]:
    """The verdicts on its current tables, and the caveats that bear on them."""
    from flout import schemas
    from flout.analysis.gate import deciding, stopped
    from flout.report.caveats import LIST, Caveat, from_json
    from flout.report.gate.text import notes
    from flout.runner import currency
    from flout.runner.job import required_json

    try:
        config = currency.require_current(directory, [OUTCOMES, LIST])
        caveats = from_json(required_json(directory / LIST))
    except FloutError:
        # The caveats need arms that the verdict does not, so a run may have stopped short of them.
        config = currency.require_current(directory, [OUTCOMES])
        caveats = [Caveat(f"The caveats are missing or out of date. The target {LIST} lists them.")]
    outcomes = schemas.read(directory / OUTCOMES)
    gated = _gated(list(outcomes["model"].unique()), models, baseline)
    deciding.require_gated(outcomes, perturbations, config.controls)
    doubts = currency.doubts_on_weights(directory, config, gated)
    is_looked_at = config.sample.max_drop is not None
    stop = stopped.stop_in(schemas.read(directory / LOOKS)) if is_looked_at else None
    decide = partial(stopped.gate, stop) if stop else deciding.gate
    found = decide(outcomes, limits, gated, baseline, groups, perturbations)._replace(doubts=doubts)
    return found, list(notes(caveats, found, [*gated, baseline]))


def _gated(valid: list[str], named: tuple[str, ...], baseline: str | None) -> list[str]:
    for name in (*named, *([] if baseline is None else [baseline])):
        if name not in valid:
            raise DataError(f"The study has no model '{name}'. {suggest(name, valid)}")
    gated = [name for name in valid if name in (named or valid) and name != baseline]
    if valid and not gated:
        raise DataError(f"The study has no other model to compare with {baseline}.")
    return gated
