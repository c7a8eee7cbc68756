"""Knowing the price, and settling batches."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flout.cli.options import in_study
from flout.config.models import HostedModel
from flout.config.schema import Config
from flout.workspace import Workspace

if TYPE_CHECKING:
    from flout.models.batch_ledger import Orders
    from flout.runner.estimate.summary import Outlook


@click.command()
@click.option(
    "--vote-usd",
    type=click.FloatRange(0),
    default=0.05,
    show_default=True,
    help="The price of one vote.",
)
@click.option("--table5", is_flag=True, help="Include the rewrites of the training samples.")
@click.option("--csv", "as_csv", is_flag=True, help="Print only the table, as CSV.")
@in_study
def estimate(config: Config, vote_usd: float, table5: bool, as_csv: bool) -> None:
    """Say what the rest of the study will cost. No model is asked."""
    from flout.runner.estimate.summary import outlook
    from flout.runner.launch import planned
    from flout.schemas.csv_files import write_csv

    logging.getLogger("flout").setLevel(logging.ERROR)  # The stages would report on placeholders.
    found = outlook(planned(config, Path.cwd()), table5=table5)
    if as_csv:
        write_csv(found.calls, sys.stdout)
    else:
        print_estimate(found, config, vote_usd)


def print_estimate(found: "Outlook", config: Config, vote_usd: float) -> None:
    from tabulate import tabulate

    from flout import schemas
    from flout.models.spending import Ledger
    from flout.models.weights_check import MOST_CALLS

    calls = found.calls
    rows = [
        [
            *(one.model, one.stage, f"{'' if one.exact else 'at most '}{one.calls:,}"),
            *(f"{count:,}" for count in (one.with_retries, one.input_tokens, one.output_tokens)),
            "unknown" if unknown else f"{one.cost_usd:.4f}",
        ]
        for one, unknown in zip(schemas.rows(calls), calls["cost_usd"].isna(), strict=True)
    ]
    headers = ["model", "stage", "calls", "with all retries", "tokens in", "tokens out", "dollars"]
    if rows:
        click.echo(
            tabulate(rows, headers, colalign=["left"] * 2 + ["right"] * 5, disable_numparse=True)
            + "\n"
        )
    unpriced = ", ".join(calls.loc[calls["cost_usd"].isna(), "model"].unique())
    known = calls["cost_usd"].sum()
    total = "at an unknown price" if unpriced and not known else f"for about ${known:.2f}"
    bound = "" if calls["exact"].all() else " It may take fewer."
    click.echo(f"Still to ask: {calls['calls'].sum():,} calls, {total}.{bound}")
    if unpriced:
        lacking = f"That leaves out {unpriced}" if known else f"No price is known for {unpriced}"
        click.echo(f"{lacking}: set a `price` in the config.")
    if found.by_way:
        ways = ", ".join(f"{name} {count:,}" for name, count in found.by_way.items())
        click.echo(f"Answers by way of asking: {ways}.")
    for name, (count, cost) in found.by_remedy.items():
        price = f", for about ${cost:.4f}" if cost else ""
        click.echo(f"The answers with the remedy {name} take {count:,} of the calls{price}.")
    for name, cost in found.checks.items():
        price = f", for about ${cost:.4f}" if cost else ""
        click.echo(f"Checking {name} for new weights takes up to {MOST_CALLS} calls more{price}.")
    if cached := calls["cached_tokens"].sum():
        click.echo(f"About {cached:,} of the tokens in should come from a prompt cache.")
    if calls["output_tokens"].sum():
        click.echo("Tokens out include thinking, and are a guess until a model has stored replies.")
    cap = (
        "no budget is set" if config.budget_usd is None else f"the budget is ${config.budget_usd:g}"
    )
    click.echo(f"Charged so far: ${sum(Ledger(Workspace().spending).charged()):.2f}; {cap}.")
    if found.votes is not None:
        click.echo(
            f"Votes still needed, with checks: {found.votes:,}, "
            f"for ${found.votes * vote_usd:,.2f} at ${vote_usd:g} each."
        )
        if config.verification.by == "audit" and len(
            calls.query("stage == 'answer' and calls > 0")
        ):
            click.echo("That leaves out the flips of replies that are still to come.")
    if found.closed_questions and found.detectable_drop_pct >= 100:
        click.echo(f"{found.closed_questions:,} closed questions are too few to detect any drop.")
    elif found.closed_questions:
        click.echo(
            f"With {found.closed_questions:,} closed questions, a cell could detect a drop of "
            f"about {found.detectable_drop_pct:.1f}% at best. Attrition raises that."
        )


@click.group()
def batches() -> None:
    """See and settle the batches that are out."""


def _books() -> list["Orders"]:
    from flout.models.batch_ledger import Orders

    return [Orders(folder) for folder in sorted(Workspace().batches.glob("*"))]


def _hosted_models(config: Config) -> dict[str, HostedModel]:
    return {name: one for name, one in config.models.items() if isinstance(one, HostedModel)}


@batches.command("list")
@in_study
def list_orders(config: Config) -> None:
    """List the batches that are out or were cancelled, and those whose files are not deleted."""
    from flout.models.backends import hosted

    models, lines = _hosted_models(config).values(), []
    current = {hosted.orders_of(one, hosted.pin(one), Workspace()).folder for one in models}
    for book in _books():
        states = [(one, one.batch or "not confirmed") for one in book.open()]
        states += [(one, f"{one.batch} was cancelled") for one in book.cancelled()]
        states += [(one, "files not deleted") for one in book.left_behind() if one.was_read]
        # flout never goes back to an address that the config no longer names.
        note = [] if book.folder in current else ["(for earlier settings: restore them to go on)"]
        lines += [
            "  ".join(
                [one.label, one.model, f"{len(one.requests)} requests", one.when, state, *note]
            )
            for one, state in states
        ]
    click.echo("\n".join(lines) or "No batch is out.")


@batches.command()
@in_study
def resume(config: Config) -> None:
    """Let the next run buy the replies that cancelled batches did not give."""
    cancelled = [(book, order) for book in _books() for order in book.cancelled()]
    for book, order in cancelled:
        book.resume(order)
    click.echo("Run the study again." if cancelled else "No run has found a cancelled batch.")


@batches.command()
@in_study
def clean(config: Config) -> None:
    """Store the replies of the batches that have ended, and delete their files. It buys nothing."""
    from flout.models.ask import ask
    from flout.models.backends import hosted
    from flout.models.model import Model

    workspace = Workspace(Path.cwd())
    for name, settings in _hosted_models(config).items():
        model = Model(name, settings, hosted.pin(settings), workspace=workspace)
        if hosted.has_loose_ends(settings, model.pin, workspace):
            ask(model, [], quiet=True)
            if hosted.orders_of(settings, model.pin, workspace).left_behind():
                raise click.ClickException(f"Not all files of {name} could be deleted.")
    click.echo("Done. `flout batches list` shows what is left.")


@batches.command()
@click.argument("label")
@click.option("--batch", help="The provider's id of the order's batch.")
@click.option("--absent", is_flag=True, help="There is no batch, or its results are lost.")
@in_study
def settle(config: Config, label: str, batch: str | None, absent: bool) -> None:
    """Say what became of the order LABEL, where flout could not find out."""
    from flout.models.spending import Ledger

    if bool(batch) == absent:
        raise click.UsageError("Give either --batch or --absent.")
    found = [(book, one) for book in _books() for one in book.open() if one.label == label]
    if not found:
        raise click.ClickException(f"No order '{label}' is open. See `flout batches list`.")
    book, order = found[0]
    if batch:
        book.created(order, batch)
    else:
        # A batch that did exist has probably been billed.
        Ledger(Workspace().spending).settle(label, sum(order.worst_cases) if order.batch else 0)
        book.close(order, was_read=False)
    click.echo("Settled. Run the study again.")
