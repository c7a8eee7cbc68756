"""An exit code for CI."""

from pathlib import Path
from typing import Any

import click

from flout.cli.options import FOLDER
from flout.errors import DataError, suggest
from flout.study import FEW_IMAGES, GROUPS

WITHIN, OVER, UNDECIDED = 0, 3, 4
WORDS = {WITHIN: "within", OVER: "over", UNDECIDED: "undecided"}


@click.command()
@click.option(
    "--max-drop", type=click.FloatRange(-100, 100), required=True, help="The limit, in percent."
)
@click.option("--baseline", help="Limit how many points more than this model the others lose.")
@click.option("--model", "models", multiple=True, help="Gate only this model. It can be repeated.")
@click.option(
    "--group", type=click.Choice(GROUPS), help="By default closed, if there are such pairs."
)
@click.option("--directory", "-d", type=FOLDER, default=".", help="The study's directory.")
def gate(
    max_drop: float,
    baseline: str | None,
    models: tuple[str, ...],
    group: str | None,
    directory: Path,
) -> None:
    """Exit with 0 if each model's drop is within the limit, 3 if one is over it, else 4.

    The whole 95% interval has to lie on one side of the limit.
    """
    from flout import schemas
    from flout.report.wording import interval, number
    from flout.runner.results import Results

    results = Results(directory)
    table = results.table("headline")
    valid = list(table["model"].unique())
    for name in (*models, *([baseline] if baseline else [])):
        if name not in valid:
            raise DataError(f"The study has no model '{name}'. {suggest(name, valid)}")
    group = group or next(iter(table.loc[table["n"] > 0, "group"]), GROUPS[0])
    what = "the drop is {}%"
    if baseline:
        table, what = results.table("versus"), "it loses {} points more than the baseline"
        table = table[table["other"] == baseline].rename(columns={"difference_pct": "drop_pct"})
    rows = schemas.rows(table[(table["group"] == group) & table["model"].isin(models or valid)])
    if not rows:
        raise DataError(f"The study has no other model to compare with {baseline}.")
    for row in rows:
        click.echo(
            f"{row.model}: {WORDS[_verdict(row, max_drop)]}. On {row.n:,} {group} questions about "
            f"{row.images:,} images, {what.format(number(row.drop_pct) or '?')} "
            f"(95% interval {interval(row.ci_low, row.ci_high) or 'none'})."
        )
    verdicts = {_verdict(row, max_drop) for row in rows}
    if (code := OVER if OVER in verdicts else max(verdicts)) == UNDECIDED:
        is_small = any(row.images < FEW_IMAGES for row in rows)
        size = f", of at least {FEW_IMAGES} images," if is_small else ""
        click.echo(f"A larger sample{size} may decide it.")
    click.get_current_context().exit(code)


def _verdict(row: Any, limit: float) -> int:
    if row.images < FEW_IMAGES:
        return UNDECIDED
    return WITHIN if row.ci_high <= limit else OVER if row.ci_low > limit else UNDECIDED
