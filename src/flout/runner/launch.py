"""What the Snakefile does besides wiring rules: find the config, start jobs, report the end."""

import os
import re
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from flout.config import yaml_checks
from flout.config.loading import load_in
from flout.config.schema import Config
from flout.errors import FloutError, writing_to
from flout.runner import warm
from flout.runner.first_release import set_aside_checkpoints
from flout.runner.freshness.code import SOURCE_ROOT
from flout.runner.freshness.settings import Settings
from flout.runner.locations import BUDGET_VARIABLE
from flout.runner.scheduling import Scheduling
from flout.storage import pin_notes as pins
from flout.storage.fingerprints import SCRATCH, read_json, write_json
from flout.storage.hashing import digest
from flout.study.design import Study

SUMMARY = "results/summary.txt"
FROZEN = "FLOUT_FROZEN_CONFIG"
_STARTED = time.time()


def resolve(workflow: Any, overrides: Mapping[str, Any]) -> tuple[Study, Settings]:
    """The study and its settings. An invalid config ends the process, before any job starts."""
    root, directory = Path(workflow.basedir), Path.cwd()
    with _plain_errors():
        if not workflow.is_main_process and FROZEN in os.environ:
            study = Study.of(Config.model_validate(read_json(Path(os.environ[FROZEN]))))
            return study, Settings(study, directory)
        for file in workflow.config_settings.configfiles:
            yaml_checks.check(Path(file))
        has_file = bool(workflow.config_settings.configfiles)
        study = Study.of(load_in(directory, root / "config.yaml", [overrides], has_file=has_file))
        settings = Settings(study, directory)
        settings.plan(root / "scripts", targets=list(targets().values()))
        _freeze(study.config)
    return study, settings


@cache
def targets() -> dict[str, str]:
    """Each target as it was typed, and its plain spelling.

    Snakemake reads the Snakefile before it knows of any target, so they come from the command line.
    """
    if "snakemake" not in sys.argv[0] or not any(
        re.search("table5|^/", one) for one in sys.argv[1:]
    ):
        return {}
    from snakemake.cli import get_argument_parser

    typed = get_argument_parser().parse_known_args(sys.argv[1:])[0].targets or ()
    return {one: _plain_spelling(one) for one in typed}


def _plain_spelling(target: str) -> str:
    if not Path(target).is_absolute():
        return os.path.normpath(os.path.relpath(target))
    inside = (one for one in Path(target).parents if one.exists() and one.samefile(Path.cwd()))
    return next((os.path.relpath(target, one) for one in inside), target)


def absolute_targets() -> dict[str, str]:
    """Snakemake finds no rule for these, and would take a stale file at such a path for current."""
    return {
        typed: plain
        for typed, plain in targets().items()
        if Path(typed).is_absolute() and typed != plain
    }


def _freeze(config: Config) -> None:
    """A cluster's job reads the Snakefile again, and must not see an edit made in mid-run."""
    content = config.model_dump(mode="json")
    path = SCRATCH.absolute() / f"config-{digest(content)[:16]}.json"
    write_json(content, path)
    os.environ[FROZEN] = str(path)


def start(scheduling: Scheduling, workflow: Any) -> None:
    with _plain_errors():
        scheduling.check_keys(workflow.dag.needrun_jobs())
        set_aside_checkpoints()
        pins.hand_over(_pinning(workflow.dag.needrun_jobs()))
    if _starts_warm(workflow):
        warm.start()


def _pinning(jobs: Iterable[Any]) -> list[tuple[Path, Path]]:
    chosen = (job for job in jobs if job.rule.name.startswith("pin_"))
    return [(Path(job.input.settings), Path(job.output.pin)) for job in chosen]


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would print an exception as a traceback into the Snakefile."""
    try:
        with writing_to(Path.cwd()):
            yield
    except FloutError as error:
        sys.exit(f"Error: {error}")


def shell_prefix(workflow: Any, budget_usd: float | None) -> str:
    """Make `python` in a job find flout: in its conda env, or else in Snakemake's own Python."""
    if _uses_conda(workflow):
        export = f"PYTHONPATH={shlex.quote(str(_flout_alone()))}"
    else:
        export = f'PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"'
    export += f" {BUDGET_VARIABLE}={'' if budget_usd is None else budget_usd}"
    # Else a script's own folder comes first, and `scripts/tables.py` could shadow a library.
    prefix = f"set -euo pipefail; export PYTHONSAFEPATH=1 {export}; "
    prefix += warm.shell_function() * _starts_warm(workflow)
    return prefix.replace("{", "{{").replace("}", "}}")


def _uses_conda(workflow: Any) -> bool:
    return "CONDA" in {method.name for method in workflow.deployment_settings.deployment_method}


def _starts_warm(workflow: Any) -> bool:
    return warm.is_possible() and workflow.is_main_process and not _uses_conda(workflow)


def _flout_alone() -> Path:
    """A folder with a link to the package. Its own folder may be all of site-packages."""
    package = SOURCE_ROOT / "flout"
    link = SCRATCH.absolute() / digest(str(package))[:16] / "flout"
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(package)
    return link.parent


def announce(jobs: Iterable[Any]) -> None:
    """Print the tables, but only if this run has made sure that they are current."""
    text = f"Results are in {Path('results').absolute()}"
    outputs = {str(path) for job in jobs for path in job.output}
    if SUMMARY in outputs:
        text = f"\n{Path(SUMMARY).read_text(encoding='utf-8')}\n{text}"
        text += ". Start with report.html." if "results/report.html" in outputs else "."
    # A terminal that cannot show a model's name must not turn a finished run into an error.
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def warn_unfinished(waiting_log: str) -> None:
    pins.take_back(Path("results/pins").rglob("*.json"))
    print(
        "The run did not finish, so tables in results/ may be from earlier settings. The error "
        "is above, and in logs/. Replies so far are kept in cache/; run again to go on.",
        file=sys.stderr,
    )
    log = Path(waiting_log)
    if log.exists() and log.stat().st_mtime >= _STARTED:
        print(log.read_text(encoding="utf-8").partition("Error: ")[2], file=sys.stderr)
