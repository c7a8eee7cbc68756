"""All that leans on parts of Snakemake that it does not document.

`tests/runner/test_internals.py` checks each of these against the installed version.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from flout.errors import FloutError
from flout.runner.declarations import Ask, leaves
from flout.runner.locations import WORKFLOW
from flout.storage.fingerprints import read_json, write_json
from flout.storage.hashing import digest, file_digest


class Rule:
    """Reads one of Snakemake's rules, and changes nothing in it."""

    def __init__(self, workflow: Any, name: str, stage: str) -> None:
        self._workflow, self.name, self.stage = workflow, name, stage

    @cached_property
    def _rule(self) -> Any:
        return self._workflow.get_rule(self.name)

    @property
    def inputs(self) -> dict[str, Any]:
        written = self._rule.ruleinfo.input.kwpaths
        return {name: paths for name, paths in written.items() if name != "settings"}

    @property
    def outputs(self) -> dict[str, Any]:
        return dict(self._rule.ruleinfo.output.kwpaths)

    @property
    def params(self) -> dict[str, Any]:
        return dict(self._rule.params.items())

    @property
    def asks(self) -> list[Ask]:
        return [one for one in leaves(self.params) if isinstance(one, Ask)]

    @property
    def script(self) -> Path:
        return WORKFLOW / "scripts" / str(re.findall(r"\w+\.py", self._rule.shellcmd)[-1])

    def step_name(self, wildcards: Mapping[str, str]) -> str:
        """Such as `answer/blip/0`: its log's path, less the folder and the ending."""
        return str(self._rule.log[0].apply_wildcards(wildcards))[len("logs/") : -len(".log")]

    def match(self, path: str) -> dict[str, str] | None:
        """The wildcards under which Snakemake would have this rule write the path, if any."""
        return dict(self._rule.get_wildcards(path)) if self._rule.is_producer(path) else None


def withdraw(workflow: Any, names: Collection[str]) -> None:
    """Take rules out. An input written as `rules.NAME.output` then finds its rule by its path."""
    for name in names:
        del workflow._rules[name]
        workflow._localrules.discard(name)
    for rule in workflow.rules:
        tied = rule.dependencies.items()
        rule.dependencies = {path: other for path, other in tied if other not in names}


def is_ancient(path: str) -> bool:
    return "ancient" in getattr(path, "flags", ())


def note_new_file(workflow: Any, path: str) -> None:
    """Snakemake lists a folder once. It would take a later file for missing, and if the job's
    outputs are there, pass them off as current."""
    if cache := getattr(workflow, "iocache", None):
        cache.exists_local[path] = True


def typed_targets() -> list[str]:
    """Snakemake reads the Snakefile before it knows of any target, so they come from `argv`."""
    if "snakemake" not in sys.argv[0] or not re.search("table5|results/", " ".join(sys.argv[1:])):
        return []
    from snakemake.cli import get_argument_parser

    return list(get_argument_parser().parse_known_args(sys.argv[1:])[0].targets or ())


def read_snakefile(path: Path) -> None:
    """Run it, but build no graph and start no job."""
    from snakemake.api import SnakemakeApi
    from snakemake.settings.types import (
        OutputSettings,
        ResourceSettings,
        SharedFSUsage,
        StorageSettings,
    )

    # Its copies of the rules then go to a temporary folder, and not to the user's cache.
    storage = StorageSettings(shared_fs_usage=SharedFSUsage.all() - {SharedFSUsage.SOURCE_CACHE})
    with SnakemakeApi(OutputSettings(dryrun=True)) as api:
        _ = api.workflow(
            ResourceSettings(cores=1), storage_settings=storage, snakefile=path
        )._workflow


def config_files(workflow: Any) -> list[Path]:
    return list(map(Path, workflow.config_settings.configfiles))


def config_overrides(workflow: Any) -> dict[str, Any]:
    """What was given as `--config`."""
    return dict(workflow.config_settings.config or {})


def merged_config(files: Sequence[Path], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The `config` that a Snakefile gets from these."""
    from snakemake.settings.types import ConfigSettings

    return dict(ConfigSettings(config=overrides, configfiles=files).overwrite_config)


def is_dry_run(workflow: Any) -> bool:
    return bool(workflow.output_settings.dryrun)


def around_a_real_run(workflow: Any, around: Callable[[], AbstractContextManager[Any]]) -> None:
    """`onstart` and `onsuccess` miss a run with nothing to do, and one that fails in planning."""
    execute = workflow.execute

    def wrapped(**arguments: Any) -> Any:
        kind = arguments["executor_plugin"].common_settings
        with nullcontext() if kind.dryrun_exec or kind.touch_exec else around():
            return execute(**arguments)

    workflow.execute = wrapped


def target_files(workflow: Any) -> list[str]:
    """Those that were asked for. A rule stands for its inputs and outputs."""
    found: list[str] = []
    for target in _targets(workflow):
        rule = workflow.get_rule(target) if workflow.is_rule(target) else None
        if rule and not rule.has_wildcards():
            found += map(str, rule.output or rule.expand_input({})[0])
        else:
            found.append(target)
    return found


def add_targets(workflow: Any, paths: Iterable[str]) -> None:
    workflow.dag_settings.targets = frozenset([*_targets(workflow), *paths])


def _targets(workflow: Any) -> list[str]:
    return list(workflow.dag_settings.targets or [workflow.default_target])


def is_main_process(workflow: Any) -> bool:
    """As against a cluster's job, which reads the Snakefile again."""
    return bool(workflow.is_main_process)


def uses_conda(workflow: Any) -> bool:
    return "CONDA" in {method.name for method in workflow.deployment_settings.deployment_method}


def jobs_to_run(workflow: Any) -> list[Any]:
    return list(workflow.dag.needrun_jobs())


def all_jobs(workflow: Any) -> list[Any]:
    return list(workflow.dag.jobs)


def drop_default_rate_limit(workflow: Any) -> None:
    """No study nears it, and under it a run ends up to a second after its last job.

    Snakemake sets it only once the rules have been read.
    """
    limit = workflow.scheduling_settings and workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduling_settings.max_jobs_per_timespan = None


def record_params_without_pandas() -> None:
    """Snakemake would import pandas, only to find that no param is a table."""
    from snakemake.persistence import PersistenceBase

    if plain := getattr(PersistenceBase, "_serialize_param_builtin", None):
        PersistenceBase._serialize_param_pandas = plain


def keep_translations() -> None:
    """Snakemake translates each file of rules into Python at every reading. From now on, the
    result is kept as Python keeps bytecode, and serves while the file's content is the same."""
    from snakemake import __version__, parser, workflow

    def parse(file: Any, flow: Any, linemap: dict[int, int], **more: Any) -> Any:
        path = Path(file.get_path_or_uri(secret_free=True))
        if not path.is_relative_to(WORKFLOW / "rules"):
            return parser.parse(file, flow, linemap=linemap, **more)
        # `more` has the number of earlier rules, which differs with the config.
        store = path.parent / "__pycache__" / f"{path.name}.{digest(more)[:8]}.json"
        key = digest(__version__, sys.version, str(path), content := file_digest(path))
        if (kept := read_json(store) or {}).get("key") == key:
            linemap.update(kept["lines"])
            return kept["result"]
        result = parser.parse(file, flow, linemap=linemap, **more)
        # Snakemake translates its own copy, and the file may have been edited in between.
        is_same = file_digest(Path(flow.sourcecache.get_path(file))) == content
        if is_same and not sys.dont_write_bytecode:
            with suppress(FloutError, OSError):  # The installation may not be the user's.
                write_json({"key": key, "result": result, "lines": list(linemap.items())}, store)
        return result

    workflow.parse = parse


def keep_going(workflow: Any) -> None:
    """Snakemake has these settings only once the rules have been read."""
    workflow.execution_settings.keep_going = True


def limit_by_default(workflow: Any, resource: str, limit: int) -> None:
    """Unless `--resources` sets it."""
    if resource not in workflow.global_resources:
        workflow.register_resource(resource, limit)
