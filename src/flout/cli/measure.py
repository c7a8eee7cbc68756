"""From a model's name to a finding, with no config file to write."""

import logging
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from flout import registry
from flout.cli import config_file, gate
from flout.cli.config_file import DEFAULTS
from flout.cli.duration import show_expected_time
from flout.cli.price import show_price
from flout.config import starter
from flout.config.chosen_remedies import entry_for
from flout.config.loading import load, read_yaml
from flout.config.models import HostedModel, LocalModel
from flout.config.named_models import Keys, Named, entry_of, models_named
from flout.config.schema import Config
from flout.config.setups import relatives, under_setup
from flout.config.weights import hides_its_weights, with_revision
from flout.data.readers.grid import header_key
from flout.english import listed
from flout.errors import DataError
from flout.runner import checks, last_run
from flout.study.design import Study

SAMPLE = "results/samples/study.parquet"


@click.command()
@click.argument("names", metavar="MODEL...", nargs=-1, required=True)
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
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
@click.option(
    "--revision", help="For one MODEL: a label for its weights; on the Hub, a branch or commit."
)
@click.option(
    "--tiling/--no-tiling",
    default=None,
    help="Without tiles a local model is quicker, but is not the model that is deployed.",
)
@click.option("--budget", type=click.FloatRange(0), help="The most to spend, in dollars.")
@click.option(
    "--perturbation",
    "ways",
    metavar="NAME",
    multiple=True,
    help="A way of asking: a built-in one, modifiers, FILE.py:NAME or all. A new study has all, "
    "unless some are named.",
)
@click.option("--system", metavar="TEXT", help="A system prompt for each MODEL.")
@click.option("--remedy", metavar="NAME", help="A remedy to put in place. See `flout remedy`.")
@click.option("--by", metavar="COLUMN", multiple=True, help="A column to split the results by.")
@click.option("--generator", help="The MODEL that writes the modifiers, if not a scene graph.")
@click.option(
    "--max-drop",
    type=click.FloatRange(-100, 100),
    callback=gate.a_number,
    help="Ask in steps until a gate with this limit is decided, and exit as `flout gate` does.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
def measure(
    names: tuple[str, ...],
    data: Path | None,
    size: int | None,
    directory: Path,
    base_url: str | None,
    revision: str | None,
    tiling: bool | None,
    budget: float | None,
    ways: tuple[str, ...],
    system: str | None,
    remedy: str | None,
    by: tuple[str, ...],
    generator: str | None,
    max_drop: float | None,
    yes: bool,
) -> None:
    """Find out which ways of asking throw each MODEL.

    MODEL is BACKEND:ID, such as transformers:HuggingFaceTB/SmolVLM-500M-Instruct,
    openai-compatible:my-vlm or python:my.py:answer; or a name from the catalogue. In a directory
    that has a study, the models, ways of asking and columns join it. So does a model under
    another system prompt or remedy.
    """
    config_file.refuse_defaults(path := directory / "config.yaml")
    with _made(directory), last_run.noting_failure(directory):
        if revision is not None and len(set(names)) > 1:
            raise click.UsageError("--revision is for one model. Measure the others apart.")
        earlier = read_yaml(path) if path.exists() else {}
        measured = _measured(earlier, directory)
        every = [*names, *filter(None, [generator])]
        named = models_named(every, _catalogue(earlier), base_url, directory)
        writer = named[generator].label if generator else None
        keys = starter.with_design(earlier, data, dict(named.values()), writer, directory, ways)
        keys = _with_entries(keys, list(named.values()))
        setup = {
            "system": system,
            "remedy": remedy and entry_for(remedy, earlier.get("remedies") or [], directory),
        }
        asked = [under_setup(named[name], setup, _catalogue(keys), measured) for name in names]
        labels = list(dict.fromkeys(one.label for one in asked))
        keys = _with_entries(keys, asked)
        keys |= {"evaluate": list(dict.fromkeys([*measured, *labels]))}
        keys = _with_columns(keys, by)
        keys |= {"sample": keys.get("sample", {}) | {"size": size}} if size else {}
        keys = _with_limit(keys, max_drop)
        keys |= {} if budget is None else {"budget_usd": budget}
        labelled = []
        if revision is not None:
            labelled = [*labels, *relatives(labels[0], catalogue := _catalogue(keys))]
            entries = {one: with_revision(entry_of(one, catalogue), revision) for one in labelled}
            keys |= {"models": (keys.get("models") or {}) | entries}
        if tiling is not None:
            keys = _with_setting(
                keys, _to_tile(keys, earlier, labels, directory), {"tiling": tiling}
            )
        study = Study.of(load(DEFAULTS, [keys], directory))
        for model in _hosted(study):
            model.api_key()
        if by:
            _check_columns(study.config)
        if keys != earlier:
            config_file.write(keys, path)
        click.echo(f"The study is in {directory}, and its settings in config.yaml there.")
        _run(study, labels, labelled, directory, ask=not yes and budget is None)
    if max_drop is not None:
        click.get_current_context().exit(_gated(directory, max_drop))


def _with_limit(keys: Keys, max_drop: float | None) -> Keys:
    """The limit belongs to one command line. A line without it asks the full sample."""
    sample = keys.get("sample") or {}
    if max_drop is not None:
        return keys | {"sample": sample | {"max_drop": max_drop}}
    if not isinstance(sample, dict) or sample.get("max_drop") is None:
        return keys
    click.echo("Without --max-drop, the study is asked in full.")
    return keys | {"sample": {key: one for key, one in sample.items() if key != "max_drop"}}


def _say_what_else_is_gated(config: Config, labels: list[str]) -> None:
    if others := [one for one in config.evaluate if one not in labels]:
        click.echo(
            f"The gate also covers the study's {listed(others)}, and stops once any model is over "
            "the limit. To gate a model alone, give it a directory of its own with -d."
        )
    if config.remedies:
        click.echo(
            "The study's remedies are tried too, though the gate does not need them. To save those "
            "calls, take `remedies` out of its config.yaml."
        )


def _gated(directory: Path, max_drop: float) -> int:
    """The findings have shown the caveats already."""
    from flout.analysis.gate.checks import Limits
    from flout.cli.terminal import say
    from flout.report.gate.text import lines

    found, _ = gate.of_study(directory, Limits(max_drop))
    say("\n".join(["", f"The gate, at --max-drop {max_drop:g}:", *lines(found)]))
    return gate.EXIT_CODES[found.decision]


def _measured(earlier: Keys, directory: Path) -> list[str]:
    """A study without generators need not list the models that it measures."""
    if "evaluate" not in earlier and earlier.get("generators") == [] and earlier.get("models"):
        return list(load(DEFAULTS, [earlier], directory).evaluate)
    return list(earlier.get("evaluate", ()))


@contextmanager
def _made(directory: Path) -> Iterator[None]:
    """Paths start at the directory, so it has to be there. A wrong line leaves none behind."""
    new = [one for one in (directory, *directory.parents) if not one.exists()]
    directory.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        with suppress(OSError):  # It holds the study by now.
            for one in new:
                one.rmdir()
        raise


def _vouched_for(config: Config, labelled: list[str], directory: Path) -> list[str]:
    """Those that this line gave a revision, unless its last check found other weights."""
    from flout.runner import currency

    try:
        return [] if currency.doubts_on_weights(directory, config, labelled) else labelled
    except DataError:
        return []


def _run(
    study: Study, labels: list[str], labelled: list[str], directory: Path, *, ask: bool
) -> None:
    from flout.cli.terminal import run_quietly

    config, arguments = study.config, ["--directory", str(directory)]
    vouched = _vouched_for(config, labelled, directory) if labelled else []
    for label in labels:
        if (model := config.models[label]).revision and not isinstance(model, LocalModel):
            is_checked = hides_its_weights(model) and label not in vouched
            how = "checked against" if is_checked else "taken to have"
            click.echo(f"{label} is {how} the weights of revision {model.revision}.")
    for label in config.evaluate:
        if system := config.models[label].answer.system:
            shown = " ".join(system.split())
            click.echo(f'{label} has the system prompt "{shown[:60]}{"..." * (len(shown) > 60)}"')
        if remedy := config.models[label].answer.remedy:
            click.echo(
                f"{label} has the remedy {remedy.name}. To gate it alone, give `flout gate` "
                f"--model {shlex.quote(label)}"
            )
    if config.sample.max_drop is not None:
        _say_what_else_is_gated(config, labels)
    is_local = any(isinstance(config.models[one], LocalModel) for one in study.asked.values())
    # Growing a sample already asks the models. A user's own table has nothing to download.
    if (is_local or config.dataset.kind != "table") and not config.sample.grown_by:
        run_quietly([SAMPLE, *arguments], directory, checks.environment([]), announce=False)
        if is_local:
            show_expected_time(config, directory)
    # The study's other models may be served no longer. Any job that asks one checks it first.
    # A gate covers them all, and so has to check them all.
    named = labels if config.sample.max_drop is None else config.evaluate
    checked = [one for one in named if one not in vouched]
    show_price(config, directory, checked, ask=ask)
    run_quietly(arguments, directory, checks.environment(checked, vouched), is_whole=True)


def _hosted(study: Study) -> list[HostedModel]:
    models = (study.config.models[name] for name in study.asked.values())
    return [one for one in models if isinstance(one, HostedModel)]


def _catalogue(keys: Keys) -> Keys:
    return read_yaml(DEFAULTS)["models"] | (keys.get("models") or {})


def _with_entries(keys: Keys, named: list[Named]) -> Keys:
    """Where a model has moved, it has moved under all its setups."""
    models = dict(keys.get("models") or {})
    for label, entry in named:
        if entry:
            place = {key: entry[key] for key in ("id", "base_url") if key in entry}
            models |= {one: models[one] | place for one in relatives(label, models)}
            models[label] = entry
    return keys | ({"models": models} if models else {})


def _with_columns(keys: Keys, columns: tuple[str, ...]) -> Keys:
    if not columns:
        return keys
    analysis, by = keys.get("analysis") or {}, dict[str, str]()
    for column in (*analysis.get("by", ()), *columns):
        by.setdefault(header_key(column), column)
    return keys | {"analysis": analysis | {"by": list(by.values())}}


def _check_columns(config: Config) -> None:
    """Before the config is written, since no later line could take a wrong column out again."""
    from flout.data import columns

    logging.disable(logging.WARNING)  # The run reads the data too, and warns.
    try:
        with registry.plugin_errors():
            questions = registry.DATASETS.load_entry(config.dataset.kind)(config.dataset)
    finally:
        logging.disable(logging.NOTSET)
    columns.check(questions, config.analysis.by)


def _with_setting(keys: Keys, labels: list[str], setting: Keys) -> Keys:
    entries = {label: entry_of(label, _catalogue(keys)) | setting for label in labels}
    return keys | {"models": (keys.get("models") or {}) | entries} if entries else keys


def _to_tile(keys: Keys, earlier: Keys, labels: list[str], directory: Path) -> list[str]:
    """The local models that were named, and those that this command brings in to help."""
    study = Study.of(load(DEFAULTS, [keys], directory))
    used = Study.of(load(DEFAULTS, [earlier], directory)).asked.values() if earlier else ()
    return [
        label
        for label in study.asked.values()
        if isinstance(study.config.models[label], LocalModel)
        and (label in labels or label not in used)
    ]
