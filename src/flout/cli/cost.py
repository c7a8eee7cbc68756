"""Knowing the price, and settling batches."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flout.cli.options import in_study
from flout.config.schema import Config
from flout.workspace import Workspace

if TYPE_CHECKING:
    from flout.models.batch_ledger import Order, Orders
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
    click.echo(
        f"Still to ask: {calls['calls'].sum():,} calls, for about ${calls['cost_usd'].sum():.2f}."
    )
    if unpriced := list(calls.loc[calls["cost_usd"].isna(), "model"].unique()):
        click.echo(f"That leaves out {', '.join(unpriced)}: set a `price` in the config.")
    if cached := calls["cached_tokens"].sum():
        click.echo(f"About {cached:,} of the tokens in should come from a prompt cache.")
    if calls["output_tokens"].sum():
        click.echo("Until a model has stored replies, its output is guessed without any thinking.")
    cap = (
        "no budget is set" if config.budget_usd is None else f"the budget is ${config.budget_usd:g}"
    )
    click.echo(
        f"Charged so far: ${sum(Ledger(workspace=Workspace(Path.cwd())).charged()):.2f}; {cap}."
    )
    if found.votes is not None:
        click.echo(
            f"Votes still needed, with checks: {found.votes:,}, "
            f"for ${found.votes * vote_usd:,.2f} at ${vote_usd:g} each."
        )
        if config.verification.by == "audit" and len(
            calls.query("stage == 'answer' and calls > 0")
        ):
            click.echo("That leaves out the flips of replies that are still to come.")
    if found.closed_questions:
        click.echo(
            f"With {found.closed_questions:,} closed questions, a cell could detect a drop of "
            f"about {found.detectable_drop_pct:.1f}% at best. Attrition raises that."
        )


@click.group()
def batches() -> None:
    """See and settle the batches that are out."""


def _open_orders() -> list[tuple["Orders", "Order"]]:
    from flout.models.batch_ledger import FOLDER, Orders

    return [
        (book, order) for book in map(Orders, sorted(FOLDER.glob("*"))) for order in book.open()
    ]


@batches.command("list")
@in_study
def list_orders(config: Config) -> None:
    """List the batches whose results have not been collected."""
    for _, order in (orders := _open_orders()):
        known = [order.label, order.model, f"{len(order.requests)} requests", order.when]
        click.echo("  ".join([*known, order.batch or "not confirmed"]))
    if not orders:
        click.echo("No batch is out.")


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
    found = [(book, order) for book, order in _open_orders() if order.label == label]
    if not found:
        raise click.ClickException(f"No order '{label}' is open. See `flout batches list`.")
    book, order = found[0]
    if batch:
        book.created(order, batch)
    else:
        # A batch that did exist has probably been billed.
        Ledger().settle(label, sum(order.worst_cases) if order.batch else 0)
        book.close(order)
    click.echo("Settled. Run the study again.")
