"""`flout.estimate.rehearsal`: the estimate stage by stage, now on a `DryRun`."""

import pandas as pd

from flout.released.steps import Steps
from flout.runner.estimate.dry_run import DryRun
from flout.runner.estimate.placeholders import UNKNOWN as UNKNOWN
from flout.study import STUDY_SAMPLE, Arm


class Rehearsal:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._dry_run = steps, DryRun(steps.plan)
        self.count = self._dry_run.count
        self.questions, self.sample = (
            self._made(steps.names[name]) for name in ("QUESTIONS", "SAMPLE")
        )
        self.arms: dict[Arm, pd.DataFrame] = {}

    def write(self) -> None:
        for arm in self._steps.study.answered_arms:
            path = self._steps.names["REWRITE"].format(sample=STUDY_SAMPLE, **arm._asdict())
            self.arms[arm] = self._made(path)

    def run(self, references: pd.DataFrame | None = None) -> None:
        """The dry run makes the raters' references itself."""
        self._ask(with_training=False)

    def train(self) -> None:
        self._ask(with_training=True)

    def judge(
        self, stage: str, predictions: pd.DataFrame, sample: pd.DataFrame, *, twice: bool = True
    ) -> None:
        from flout.scoring import judges
        from flout.scoring.judges.rating import judge_answers

        config = self._steps.config
        if config.judge.kind == "llm":
            self._dry_run.run([path := "results/pins/judge.json"])
            pin = self._dry_run.files[path] | ({} if twice else {"second": None})
            placed = judges.placed(pin, self._steps.plan.workspace)
            with self.count.stage(stage, is_exact=False):
                judge_answers(predictions, sample, config.scoring.mode, judges.load("llm"), placed)

    def _ask(self, with_training: bool) -> None:
        asking = self._steps.names["steps_that_ask"](with_training)
        self._dry_run.run(step.outputs["usage"] for step in asking)

    def _made(self, path: str) -> pd.DataFrame:
        self._dry_run.run([path])
        return self._dry_run.files[path]
