"""Completing the rules: all that follows from a step's declaration, and so is not written in it."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

from snakemake.io import ancient

from flout.errors import plain_errors
from flout.runner import freshness
from flout.runner.declarations import Earlier, Rule, leaves
from flout.runner.locations import BUDGET_VARIABLE, SETTINGS, WORKFLOW
from flout.runner.plan import Plan, Step
from flout.runner.scheduling import ON_SUBMIT_HOST, Needs, Scheduling
from flout.runner.snakemake_internals import Directives, Written, note_new_file

_RUN = 'python "$FLOUT_SCRIPTS"/run_step.py "$FLOUT_SCRIPTS"/'
CHEAP = {"mem_mb": 2000, "runtime": 10}


def script(name: str) -> str:
    """A step's command. The variables come from `shell_prefix`, so a new cap reruns nothing."""
    return f"{_RUN}{name}.py {{input.settings:q}} {{log:q}} ${BUDGET_VARIABLE}"


class Wiring:
    def __init__(self, plan: Plan, workflow: Any, offered: Mapping[str, str] | None) -> None:
        """A cluster's job is given the scratch files that the main process `offered`."""
        self.offered = dict(offered or {})
        self._plan, self._workflow = plan, workflow
        self._on_submit_host = Scheduling(plan.study, plan).on_submit_host

    def complete(self, written: Written) -> list[Directives]:
        """Give a step's rule its settings, pins, log, conda env and resources."""
        if not (named := re.match(rf"{re.escape(_RUN)}(\w+\.py)", written.shell or "")):
            return []
        rule = self._plan.rules[written.name] = Rule(
            written.name,
            WORKFLOW / "scripts" / named[1],
            *(written.inputs, written.outputs, written.params, written.constraints),
        )
        constraints = {name: rule.constraint(name) for name in rule.wildcards}
        outputs = {
            key: one if isinstance(one, str) else list(leaves(one))
            for key, one in rule.outputs.items()
        }
        directives: Directives = {
            "name": rule.name,
            "input": {"settings": self._of(rule, self._offer), "files": self._of(rule, _files)},
            "output": outputs | {"record": SETTINGS.format(name=rule.step_name)},
            "log": f"logs/{rule.step_name}.log",
            "wildcard_constraints": constraints,
            "conda": written.conda or "../envs/tables.yaml",
            "resources": CHEAP | dict(written.resources),
            "localrule": True,
        }
        if not rule.asks:
            return [directives]
        wildcard = rule.asks[0].wildcard
        labels = self._of(rule, lambda step: step.models.values())
        fixed = [ask.label for ask in rule.asks if ask.label]
        needs = Needs(
            self._plan.study, labels if wildcard else lambda _: fixed, directives["conda"]
        )
        directives |= {
            "conda": needs.env,
            "threads": needs.threads,
            "resources": needs.resources(rule.asks[0].memory_factor),
            "localrule": not wildcard and needs.stays_local,
        }
        if not (wildcard and self._on_submit_host):
            return [directives]
        # For clusters whose nodes are offline: the same rule, kept local for hosted models.
        self._workflow.ruleorder(rule.name + ON_SUBMIT_HOST, rule.name)
        hosted = f"(?=(?:{constraints[wildcard]})[/.])(?:{self._on_submit_host})"
        local = {"wildcard_constraints": constraints | {wildcard: hosted}, "localrule": True}
        return [directives, directives | local | {"name": rule.name + ON_SUBMIT_HOST}]

    def _of(self, rule: Rule, read: Callable[[Step], Any]) -> Callable[[Any], Any]:
        def of_job(wildcards: Any) -> Any:
            with plain_errors():
                return read(self._plan.step(rule.name, dict(wildcards.items())))

        return of_job

    def _offer(self, step: Step) -> str:
        if step.name not in self.offered:
            self.offered[step.name] = freshness.offer(step, self._plan.workspace.directory)
            note_new_file(self._workflow, self.offered[step.name])
            if changed := freshness.changes(step):
                print(f"Settings of {step.name}: {changed}", file=sys.stderr)
            self._plan.fingerprints.save()
        return self.offered[step.name]


def _files(step: Step) -> list[str]:
    return [ancient(str(one)) if isinstance(one, Earlier) else one for one in step.reads]
