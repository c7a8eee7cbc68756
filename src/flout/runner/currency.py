"""Whether results come from a finished run of the study as it is now. Nothing is run or asked."""

from collections.abc import Collection, Iterable
from contextlib import chdir
from pathlib import Path

from flout import registry
from flout.config.loading import load_in
from flout.config.replayed import bundle_of
from flout.config.schema import Config
from flout.config.weights import hides_its_weights
from flout.errors import DataError, listing
from flout.models import weights_check
from flout.models.model import Model
from flout.models.pinning import pin_of
from flout.runner import freshness, last_run, snakemake_internals
from flout.runner.declarations import leaves
from flout.runner.launch import planned
from flout.runner.locations import WORKFLOW
from flout.runner.plan import Step
from flout.workspace import Workspace

SHOWN_STEPS = 5
NEXT = "Run the study again first."
_UPSTREAM = "an earlier step has run since"


def require_current(directory: Path, paths: Iterable[str]) -> Config:
    """The study's config, unless one of these files, or a step behind it, is out of date."""
    if not (last := last_run.read(directory)):
        raise DataError(f"{directory} has no record of a run. Run the study first.")
    if not last.is_finished:
        raise DataError(
            f"The last run in {directory} failed, was stopped or is still going. {NEXT}"
        )
    if gone := [str(one) for one in last.source.files if not one.is_file()]:
        raise DataError(f"The last run's config file, {gone[0]}, is gone. {NEXT}")
    with chdir(directory), registry.plugin_errors():
        last.source.content(directory)  # A file that is no longer valid YAML gets its message.
        keys = snakemake_internals.merged_config(*last.source)
        config = load_in(
            directory, WORKFLOW / "config.yaml", [keys], has_file=bool(last.source.files)
        )
        steps = planned(config, directory).plan.upstream(list(paths))
        reasons = [f"{step.name}: {why}" for step in steps if (why := _outdated(step, directory))]
    if reasons:
        # A step that is stale only through an earlier one would hide the cause.
        own = [one for one in reasons if not one.endswith(_UPSTREAM)] or reasons
        headline = "The tables are not from the config, data, code and models as they are now"
        moved = "If the project has only moved, no reply is bought again."
        raise DataError(f"{listing(headline, own[:SHOWN_STEPS])}\n{NEXT} {moved}")
    return config


def doubts_on_weights(directory: Path, config: Config, names: Collection[str]) -> dict[str, str]:
    """By model. One whose last check found other weights than its replies' is refused."""
    doubts = {}
    with chdir(directory):
        for name in () if bundle_of(config) else names:
            if (entry := config.models.get(name)) and hides_its_weights(entry):
                model = Model(name, entry, pin_of(entry), workspace=Workspace(directory))
                if alarm := weights_check.last_alarm(model):
                    raise DataError(alarm)
                if doubt := weights_check.doubt(model):
                    doubts[name] = doubt
    return doubts


def _outdated(step: Step, directory: Path) -> str | None:
    if not step.record.exists():
        return "it has not been run"
    if not step.is_current:
        return f"{changed} changed" if (changed := freshness.changes(step)) else _UPSTREAM
    gone = (one for one in leaves(step.outputs) if not (directory / one).exists())
    return next((f"{one} is gone" for one in gone), None)
