"""What the server of warm starts imports for the jobs that a run will have."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from flout.config.models import LocalModel
from flout.config.schema import Config
from flout.runner.code import imported_modules
from flout.runner.events import Stage
from flout.runner.plan import Step

ENTRY = "flout.runner.entry"
TABLES = "flout.runner.job"
"""A script that imports this handles tables."""
# pandas, pandera and Arrow import these at their first table, which is most of a small job's time.
FOR_TABLES = ["pandera.backends.pandas.register", "pandera.backends.pandas.builtin_checks"]
FOR_TABLES += ["pandera.accessors.pandas_accessor", "pandera.api.geopandas"]
FOR_TABLES += ["pyarrow.pandas_compat", "pyarrow.vendored.version", "pandas.io.formats.csvs"]
FOR_TABLES += ["pandas.core.arrays.arrow.extension_types"]
WITH_PYTORCH = ("flout.training", "flout.models.backends")
"""Left to the jobs, since a GPU's driver does not survive a fork."""


@cache
def modules_of(script: Path) -> list[str]:
    """What its job imports in any case."""
    own = [one for one in imported_modules(script) if not one.startswith(WITH_PYTORCH)]
    return [ENTRY, *own, *(FOR_TABLES if TABLES in own else [])]


def for_steps(steps: Sequence[Step], config: Config) -> tuple[dict[str, list[str]], list[str]]:
    """Each script's modules, and all that is likely to be needed, in the order of the stages."""
    later = (
        name
        for step in sorted(steps, key=lambda one: list(Stage).index(Stage(one.rule.stage)))
        for name in (*modules_of(step.rule.script), *_kinds_of_work(step, config))
    )
    scripts = {step.rule.script for step in steps}
    return {str(one): modules_of(one) for one in scripts}, list(dict.fromkeys(later))


def _kinds_of_work(step: Step, config: Config) -> list[str]:
    """Those whose libraries it is likely to import later."""
    rule, models = step.rule.name, [config.models[one] for one in step.models.values()]
    is_needed = {
        "model": any(isinstance(one, LocalModel) for one in models),
        "text model": rule == "embed" and config.text_model is not None,
        "reading": rule in ("judge", "score"),
        "report": rule == "cluster",
        "figures": rule == "figures",
    }
    return [kind for kind, holds in is_needed.items() if holds]
