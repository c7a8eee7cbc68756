"""Where a study keeps what it has paid for, and how much it may spend."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

RUN_VARIABLE, VOUCHED_VARIABLE = "FLOUT_RUN", "FLOUT_VOUCHED"


def current_run() -> str | None:
    """The id that all the jobs of one run share."""
    return os.getenv(RUN_VARIABLE)


def is_vouched_for(model: str) -> bool:
    """Whether the command behind this run has named the model's weights with `--revision`."""
    return model in json.loads(os.getenv(VOUCHED_VARIABLE, "[]"))


@dataclass(frozen=True)
class Workspace:
    directory: Path = Path()
    budget_usd: float | None = None
    """A cap on what hosted models may cost, over all runs in the directory."""

    @property
    def replies(self) -> Path:
        return self.directory / "cache/replies"

    @property
    def replayed(self) -> Path:
        """The unpacked bundle, in a folder that `flout replay` made."""
        return self.directory / "replayed"

    @property
    def frames(self) -> Path:
        return self.directory / "cache/frames.json"

    @property
    def spending(self) -> Path:
        return self.directory / "cache/spending"

    @property
    def batches(self) -> Path:
        return self.directory / "cache/batches"

    @property
    def checks(self) -> Path:
        return self.directory / "cache/checks"

    @property
    def earlier_results(self) -> Path:
        return self.directory / "cache/earlier-results"

    @property
    def given_configs(self) -> Path:
        return self.directory / "cache/configs"

    @property
    def features(self) -> Path:
        return self.directory / "cache/features"

    @property
    def dtypes(self) -> Path:
        return self.directory / "cache/dtypes"

    @property
    def checkpoints(self) -> Path:
        return self.directory / "cache/checkpoints"

    @property
    def first_release_checkpoints(self) -> Path:
        return self.checkpoints / "first-release"

    @property
    def training_states(self) -> Path:
        return self.directory / "cache/training"
