"""From a model's name to a finding, with no config file to write."""

import logging
import sys
from contextlib import chdir
from itertools import count
from pathlib import Path
from typing import Any

import click
import yaml

from flout.cli.cost import print_estimate
from flout.config import starter
from flout.config.loading import load, read_yaml
from flout.config.models import HostedModel
from flout.config.schema import Config
from flout.errors import ConfigError
from flout.runner.declarations import leaves
from flout.runner.locations import WORKFLOW
from flout.study.design import Study

DEFAULTS = WORKFLOW / "config.yaml"
HEADER = "# `flout measure` wrote this study. Edit it, and go on with `flout run` in this folder.\n"
SAMPLE = "results/samples/study.parquet"


@click.command()
@click.argument("names", metavar="MODEL...", nargs=-1, required=True)
@click.option(
    "--data",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="A folder of GQA, VQA v2 or parquet files, or a table. By default GQA is downloaded.",
)
@click.option("--size", type=click.IntRange(1), help="How many questions. By default 1000.")
@click.option(
    "--directory",
    "-d",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="flout-study",
    show_default=True,
    help="Where the study is kept.",
)
@click.option("--base-url", help="The address of the server of a hosted model.")
@click.option("--budget", type=click.FloatRange(0), help="The most to spend, in dollars.")
@click.option("--generator", help="The MODEL that writes the modifiers, if not a scene graph.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
def measure(
    names: tuple[str, ...],
    data: Path | None,
    size: int | None,
    directory: Path,
    base_url: str | None,
    budget: float | None,
    generator: str | None,
    yes: bool,
) -> None:
    """Find out how much needless detail throws each MODEL.

    MODEL is BACKEND:ID, such as transformers:HuggingFaceTB/SmolVLM-500M-Instruct,
    openai-compatible:my-vlm or python:my.py:answer; or a name from the catalogue. In a directory
    that has a study, the models join it.
    """
    from flout.cli.terminal import run_quietly

    if (path := directory / "config.yaml").exists() and path.samefile(DEFAULTS):
        raise ConfigError("That directory's config.yaml holds flout's defaults. Name another.")
    earlier = read_yaml(path) if path.exists() else {}
    keys = _keys(earlier, names, data, base_url, generator)
    keys |= {"sample": keys.get("sample", {}) | {"size": size}} if size else {}
    keys |= {} if budget is None else {"budget_usd": budget}
    study = Study.of(config := load(DEFAULTS, [keys], directory))
    hosted = [
        one for name in study.asked.values() if isinstance(one := config.models[name], HostedModel)
    ]
    for model in hosted:
        model.api_key()
    if keys != earlier:
        _write(keys, path)
    click.echo(f"The study is in {directory}, and its settings in config.yaml there.")
    arguments = ["--directory", str(directory)]
    if hosted:
        if not config.sample.until_pct:  # Growing a sample already asks the models.
            run_quietly([SAMPLE, *arguments], directory, announce=False)
        _show_cost(config, directory, ask=not yes and budget is None)
    else:
        click.echo("No hosted model is asked, so it costs nothing.")
    run_quietly(arguments, directory, is_whole=True)


def _keys(
    earlier: dict[str, Any],
    names: tuple[str, ...],
    data: Path | None,
    base_url: str | None,
    generator: str | None,
) -> dict[str, Any]:
    own = earlier.get("models") or {}
    catalogue = read_yaml(DEFAULTS)["models"] | own
    every = starter.models_named(
        list(dict.fromkeys([*names, *filter(None, [generator])])), catalogue, base_url
    )
    labels = {
        name: name if name in every else name.partition(":")[2]
        for name in (*names, generator or "")
    }
    keys = dict(earlier)
    dataset = starter.dataset_at(data) if data or not earlier else earlier.get("dataset")
    if dataset and (dataset != earlier.get("dataset") or generator):
        for key in ("sample", "perturbations") if "dataset" in earlier else ():
            keys.pop(key, None)
        keys |= starter.design_for(dataset, every, generator and labels[generator])
    # A model that the study has keeps whatever else its entry says.
    entries = {name: own.get(name, {}) | entry for name, entry in every.items() if entry}
    # Another dtype would ask a model all over again, so only one that is new here gets `auto`.
    new = every.keys() - {*own, *(_in_use(earlier) if earlier else ())}
    for name in (one for one in every if one in new):
        if (entry := every[name] or catalogue.get(name, {})).get("backend") == "transformers":
            entries[name] = entry | {"dtype": "auto"}
    keys |= {"models": own | entries} if own or entries else {}
    evaluated = [*earlier.get("evaluate", ()), *(labels[name] for name in names)]
    return keys | {"evaluate": list(dict.fromkeys(evaluated))}


def _in_use(keys: dict[str, Any]) -> set[str]:
    """The names that a config gives any part to, with the defaults that it leaves in place."""
    config = read_yaml(DEFAULTS) | keys
    return {
        one
        for one in leaves({**config, "models": None, "train": keys.get("train")})
        if isinstance(one, str)
    }


def _write(keys: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        kept = next(
            one for n in count(1) if not (one := path.with_name(f"config.{n}.yaml")).exists()
        )
        click.echo(f"The earlier config is kept as {path.replace(kept).name}.")
    path.write_text(HEADER + yaml.safe_dump(keys, sort_keys=False, allow_unicode=True), "utf-8")


def _show_cost(config: Config, directory: Path, *, ask: bool) -> None:
    from flout.runner.estimate.summary import outlook
    from flout.runner.launch import planned

    logging.getLogger("flout").setLevel(logging.ERROR)  # The stages would report on placeholders.
    with chdir(directory):
        found = outlook(planned(config, directory), table5=False)
        print_estimate(found, config, vote_usd=0.05)
    costs = found.calls.loc[found.calls["calls"] > 0, "cost_usd"]
    if ask and sys.stdin.isatty() and (costs != 0).any():
        click.confirm("Go on?", abort=True)
