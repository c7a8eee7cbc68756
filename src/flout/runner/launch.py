"""What the Snakefile does besides its rules: find the config, start the jobs, report the end."""

import os
import shlex
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from flout import registry
from flout.config import frames
from flout.config.loading import load_in
from flout.config.models import HostedModel, OtherModel
from flout.config.replayed import bundle_of
from flout.config.schema import Config
from flout.errors import FloutError, plain_errors, writing_to
from flout.models import function_identity
from flout.runner import checks, events, freshness, last_run, lifelines, snakemake_internals, warm
from flout.runner.first_release import set_aside_checkpoints
from flout.runner.locations import (
    BUDGET_VARIABLE,
    MODEL_PIN,
    REMEDY_FINDINGS,
    REPORT,
    SETTINGS,
    SUMMARY,
    WORKFLOW,
)
from flout.runner.plan import Plan, Step
from flout.runner.scheduling import check_keys
from flout.runner.warm import ahead
from flout.storage import pin_notes
from flout.storage.fingerprints import SCRATCH, read_json, write_json
from flout.storage.hashing import digest
from flout.study.design import Study
from flout.workspace import RUN_VARIABLE, Workspace

FROZEN = "FLOUT_FROZEN_CONFIG"
_STARTED = time.time()
_GIVEN: ContextVar["Launch | None"] = ContextVar("given", default=None)


class Launch:
    """One reading of the Snakefile."""

    def __init__(self, study: Study, directory: Path, targets: Sequence[str] = ()) -> None:
        self.study = study
        self.plan = Plan(self.study, Workspace(directory, study.config.budget_usd))
        self.targets = {typed: _plain_spelling(typed, directory) for typed in targets}
        self.offered: dict[str, str] = {}
        """Each step's file of settings. A cluster's job has those of the run that submitted it."""
        self.is_cluster_job = False
        self._withdrawn: list[str] = []
        self._step_of: dict[str, Step] = {}
        self.names: dict[str, Any] = {}
        """What the Snakefile and the rules have defined."""
        self.id, self.checks = uuid.uuid4().hex, checks.wanted(self.plan)
        self.source: last_run.Source | None = None
        """Where the config came from, unless this is a cluster's job or no run at all."""
        self.content = ""

    def begin(self, workflow: Any, names: dict[str, Any]) -> None:
        """Before the rules."""
        self.names, self._workflow = names, workflow
        if _starts_warm(workflow) and not snakemake_internals.is_dry_run(workflow):
            self._import_for_certain_jobs()
        snakemake_internals.record_params_without_pandas()
        snakemake_internals.keep_translations()
        # Jobs on one provider take turns under any profile, unless --resources says otherwise.
        for model in self.study.selected_models:
            if isinstance(model, HostedModel):
                snakemake_internals.limit_by_default(workflow, model.resource, 1)

    def _import_for_certain_jobs(self) -> None:
        """While the rules are read. A check runs even if all is current."""
        is_new = not (self.plan.workspace.directory / SETTINGS).parent.exists()
        for script, is_certain in {"dataset": is_new, "check_weights": self.checks}.items():
            if is_certain:
                warm.expect({}, ahead.modules_of(WORKFLOW / f"scripts/{script}.py"))

    def step(self, rule: str, stage: str) -> Callable[[Any], str]:
        """The `settings` input of the rule of this name. A terminal shows its jobs as `stage`."""
        if rule in self.plan.rules:
            raise TypeError(f"Two rules have the settings of {rule}. Give each its own name.")
        self.plan.rules[rule] = snakemake_internals.Rule(self._workflow, rule, stage)

        def settings(wildcards: Any) -> str:
            with _plain_errors():
                return self._offer(self.plan.step(rule, dict(wildcards.items())))

        return settings

    def withdraw(self, rules: Sequence[str]) -> None:
        """For a replay: nothing can run these rules, whatever the target."""
        snakemake_internals.withdraw(self._workflow, rules)
        for name in rules:
            del self.plan.rules[name]
        self._withdrawn += rules

    def _offer(self, step: Step) -> str:
        if step.name not in self.offered:
            self.offered[step.name] = path = freshness.offer(step, self.plan.workspace.directory)
            self._step_of[path] = step
            snakemake_internals.note_new_file(self._workflow, path)
            if changed := freshness.changes(step):
                print(f"Settings of {step.name}: {changed}", file=sys.stderr)
            self.plan.fingerprints.save()
        return self.offered[step.name]

    def end(self, workflow: Any, default_target: Sequence[str]) -> None:
        """After the rules. A missing file or a wrong target ends the process before any job."""
        if source := self.source:
            files = [one for one in self.targets.values() if one.startswith("results/")]
            with _preparing(workflow), registry.plugin_errors():
                for paths in (list(default_target), files):
                    _ = [step.settings for step in self.plan.upstream(paths)]
            snakemake_internals.around_a_real_run(workflow, lambda: self._running(workflow, source))

    @contextmanager
    def _running(self, workflow: Any, source: last_run.Source) -> Iterator[None]:
        directory = self.plan.workspace.directory
        snakemake_internals.drop_default_rate_limit(workflow)
        # The job that waits for votes fails, and the run is to do all else.
        if self.study.config.verification.asks_people:
            snakemake_internals.keep_going(workflow)
        with ExitStack() as stack:
            with _plain_errors():
                lifelines.watch()
                stack.enter_context(last_run.recording(directory, source, self.content))
                os.environ.update(stack.enter_context(lifelines.offered(directory)))
                os.environ[RUN_VARIABLE] = self.id
                if bundle_of(self.study.config):
                    os.environ[registry.NO_PLUG_INS] = "1"
                typed = snakemake_internals.target_files(workflow) if self.checks else []
                targets = [_plain_spelling(one, directory) for one in typed]
                if added := checks.behind(self.plan, targets, self.checks):
                    snakemake_internals.add_targets(workflow, added)
            yield

    def absolute_targets(self) -> dict[str, str]:
        """Snakemake finds no rule for these, and would take a stale file there for current."""
        return {
            typed: plain
            for typed, plain in self.targets.items()
            if Path(typed).is_absolute() and typed != plain
        }

    def start(self, workflow: Any) -> None:
        jobs = [
            one for one in snakemake_internals.jobs_to_run(workflow) if one.input.get("settings")
        ]
        steps = [self._step_of[job.input.settings] for job in jobs]
        stages = [(job.name, step.rule.stage) for job, step in zip(jobs, steps, strict=True)]
        events.send("planned", jobs=stages)
        with _plain_errors():
            frames.keep_note(self.plan.workspace, self.study.config.frames)
            freshness.forget(self._withdrawn, self.plan.workspace.directory)
            _prepare(self.plan, steps)
        if _starts_warm(workflow):
            warm.expect(*ahead.for_steps(steps, self.study.config))
        # A cluster's job reads the Snakefile again, and must not see an edit made in mid-run.
        frozen = {"config": self.study.config.model_dump(mode="json"), "offered": self.offered}
        path = SCRATCH.absolute() / f"config-{digest(frozen)[:16]}.json"
        with _plain_errors():
            write_json(frozen, path)
        os.environ[FROZEN] = str(path)


def of_workflow(workflow: Any, overrides: Mapping[str, Any]) -> Launch:
    """An invalid config ends the process, before any job starts."""
    if given := _GIVEN.get():
        return given
    is_main = snakemake_internals.is_main_process(workflow)
    if not is_main and FROZEN in os.environ:
        with _plain_errors():
            frozen = read_json(Path(os.environ[FROZEN])) or {}
            launch = Launch(Study.of(Config.model_validate(frozen["config"])), Path.cwd())
        launch.offered, launch.is_cluster_job = frozen["offered"], True
        return launch
    files = snakemake_internals.config_files(workflow)
    source = last_run.Source(files, snakemake_internals.config_overrides(workflow))
    with _preparing(workflow):
        content = source.content(Path.cwd())
        config = load_in(Path.cwd(), WORKFLOW / "config.yaml", [overrides], has_file=bool(files))
        launch = Launch(Study.of(config), Path.cwd(), snakemake_internals.typed_targets())
    launch.source, launch.content = source if is_main else None, content
    return launch


@contextmanager
def _plain_errors() -> Iterator[None]:
    """The command that started the run gets the message too."""
    with plain_errors():
        try:
            with writing_to(Path.cwd()):
                yield
        except FloutError as error:
            events.send("error", text=str(error))
            raise


@contextmanager
def _preparing(workflow: Any) -> Iterator[None]:
    is_dry = snakemake_internals.is_dry_run(workflow)
    with _plain_errors(), nullcontext() if is_dry else last_run.noting_failure(Path.cwd()):
        yield


def planned(study: Config | Study, directory: Path) -> Launch:
    """The study's steps, for a command that runs outside the workflow."""
    launch = Launch(study if isinstance(study, Study) else Study.of(study), directory)
    token = _GIVEN.set(launch)
    try:
        snakemake_internals.read_snakefile(WORKFLOW / "Snakefile")
    finally:
        _GIVEN.reset(token)
    return launch


def _plain_spelling(target: str, directory: Path) -> str:
    if not Path(target).is_absolute():
        return os.path.relpath(directory / target, directory)
    inside = (one for one in Path(target).parents if one.exists() and one.samefile(directory))
    return next((os.path.relpath(target, one) for one in inside), target)


def _prepare(plan: Plan, steps: Sequence[Step]) -> None:
    check_keys(steps, plan.study.config)
    set_aside_checkpoints(plan.workspace)
    assign_placeless_replies(plan)
    freshness.set_aside_stale_results(steps, plan.workspace)
    freshness.set_aside_other_growth(plan.study.config.sample.grown_by, plan.workspace)
    pinning = (step for step in steps if step.name.startswith("pin_"))
    pin_notes.hand_over((step.record, Path(step.outputs["pin"])) for step in pinning)


def assign_placeless_replies(plan: Plan) -> None:
    """Before any pin is written anew, since the old ones tell which functions have run."""
    directory, pinned = plan.workspace.directory, []
    for path in (directory / SETTINGS.format(name="pin_model/*")).parent.glob("*.json"):
        model = (read_json(path) or {}).get("model", {})
        pin = read_json(directory / MODEL_PIN.format(selected=path.stem))
        if pin and model.get("backend") == "python":
            pinned.append((model["id"], pin["revision"]))
    models = plan.study.config.models.values()
    functions = [one for one in models if isinstance(one, OtherModel) and one.backend == "python"]
    function_identity.assign_placeless_replies(functions, pinned, plan.workspace)


def shell_prefix(workflow: Any, budget_usd: float | None = None) -> str:
    """Make `python` in a job find flout: in its conda env, or else in Snakemake's own Python."""
    if snakemake_internals.uses_conda(workflow):
        export = f"PYTHONPATH={shlex.quote(str(_flout_alone()))}"
    else:
        export = f'PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"'
    export += f" {BUDGET_VARIABLE}={'' if budget_usd is None else budget_usd}"
    export += f" FLOUT_SCRIPTS={shlex.quote(str(WORKFLOW / 'scripts'))}"
    # Else a script's own folder comes first, and `scripts/tables.py` could shadow a library.
    prefix = f"set -euo pipefail; export PYTHONSAFEPATH=1 {export}; "
    # Libraries batch texts in the order of a set, and a score's last digits depend on its batch.
    prefix += "export PYTHONHASHSEED=0; "
    prefix += warm.shell_function() if _starts_warm(workflow) else ""
    return prefix.replace("{", "{{").replace("}", "}}")


def _starts_warm(workflow: Any) -> bool:
    is_local = snakemake_internals.is_main_process(workflow)
    return warm.is_possible() and is_local and not snakemake_internals.uses_conda(workflow)


def _flout_alone() -> Path:
    """A folder with a link to the package. Its own folder may be all of site-packages."""
    link = SCRATCH.absolute() / digest(str(registry.PACKAGE))[:16] / "flout"
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(registry.PACKAGE)
    return link.parent


def announce(jobs: Iterable[Any]) -> None:
    """Print the tables, but only if this run has made sure that they are current."""
    text = f"Results are in {Path('results').absolute()}"
    outputs = {str(path) for job in jobs for path in job.output}
    events.send("succeeded", current=sorted(outputs & {SUMMARY, REMEDY_FINDINGS, REPORT}))
    if REMEDY_FINDINGS in outputs:
        text = f"{Path(REMEDY_FINDINGS).read_text(encoding='utf-8')}\n{text}"
    if SUMMARY in outputs:
        text = f"\n{Path(SUMMARY).read_text(encoding='utf-8')}\n{text}"
        text += ". Start with report.html." if REPORT in outputs else "."
    # A terminal that cannot show a model's name must not turn a finished run into an error.
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def warn_unfinished(waiting_log: str) -> None:
    pin_notes.take_back(Path("results/pins").rglob("*.json"))
    print(
        "The run did not finish. The error is above, and in logs/. Replies so far are kept in "
        "cache/, as are the tables that it was about to replace; run again to go on.",
        file=sys.stderr,
    )
    log = Path(waiting_log)
    if log.exists() and log.stat().st_mtime >= _STARTED:
        print(log.read_text(encoding="utf-8").partition("Error: ")[2], file=sys.stderr)
