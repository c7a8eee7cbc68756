"""Reading Snakemake's output: how far a run has come, and why it failed."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

STAGES = {
    "Reading the data": "dataset modifiable sample scenes recorded disjoint",
    "Checking for new weights": "check_weights",
    "Fetching models": "pin_model pin_judge pin_text_model",
    "Growing the sample": "grow",
    "Rewriting": "rewrite rewrite_from_graph own_rewrites control paraphrase perturb doses "
    "needed_questions",
    "Verifying": "verify_by_model check_by_graph verify verify_training tasks votes judge_votes "
    "await_votes references people audit",
    "Training": "train",
    "Answering": "answer answer_needed gather",
    "Scoring": "read_replies judge score",
    "Writing the report": "cost figures typeset write_report",
}
OTHER_STAGE = "Analysing"
_STAGE_OF = {rule: stage for stage, rules in STAGES.items() for rule in rules.split()}
_TARGETS = ("all", "paper", "settings", "wordings", "total")
_PLANNED = re.compile(r"(\S+) +(\d+)")
_FINISHED = re.compile(r"Finished jobid: \d+ \(Rule: (.+)\)")
_STEP = re.compile(r"(.+): (\d+)/(\d+) \(\d+%\), (\S+) left")
SHOWN_LINES = 20


class Step(NamedTuple):
    """How far one job has come."""

    what: str
    done: int
    total: int
    left: str


class Watcher:
    def __init__(self) -> None:
        self.planned, self.finished = Counter[str](), Counter[str]()
        """Jobs, by stage."""
        self._is_in_plan = False

    @property
    def has_plan(self) -> bool:
        return bool(self.planned) and not self._is_in_plan

    def take(self, line: str) -> str | Step | None:
        """Gives the stage that a line moves on, or the step."""
        if line == "Job stats:":
            self._is_in_plan = not self.planned
        elif self._is_in_plan and (found := _PLANNED.fullmatch(line)):
            self._is_in_plan = found[1] != "total"
            if found[1] not in _TARGETS:
                self.planned[_stage(found[1])] += int(found[2])
        elif (found := _FINISHED.fullmatch(line)) and found[1] not in _TARGETS:
            self.finished[stage := _stage(found[1])] += 1
            return stage
        elif found := _STEP.fullmatch(line):
            return Step(found[1], int(found[2]), int(found[3]), found[4])
        return None


def _stage(rule: str) -> str:
    return _STAGE_OF.get(rule.removesuffix("_on_submit_host").partition("/")[0], OTHER_STAGE)


def cause(log: str, directory: Path) -> str:
    """flout's own messages, with their indented lines, or else the end of the log."""
    failed = re.findall(r"^Error in rule (?:.*\n)+?\s+log: (logs/.+?\.log)", log, re.MULTILINE)
    # A cluster's job writes to its own log alone.
    own = [
        (directory / one).read_text(errors="replace")
        for one in failed
        if (directory / one).is_file()
    ]
    pattern = r"^(?:\S+ \S+ ERROR )?Error: (.*(?:\n  - .*)*)"
    messages = re.findall(pattern, "\n".join([log, *own]), re.MULTILINE)
    if "Directory cannot be locked" in log:
        return "Another run is using the study. If none is, as after a kill: flout run --unlock"
    last = next((one for one in reversed(own) if "Unexpected error" in one), log)
    return "\n".join(dict.fromkeys(messages) or last.splitlines()[-SHOWN_LINES:])
