"""flout's own code for answering and for training, on a folder of weights."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import torch

from flout import Workspace, schemas
from flout.config.models import LocalModel
from flout.config.training import Lora
from flout.data.images import images_of
from flout.models.backends import local
from flout.models.model import Model
from flout.training.checkpoints import TRAINING_VERSION
from flout.training.examples import Example
from flout.training.trainer import train
from gpu_parts.questions import Answer

TRAINING_STEPS = 12


class Flout:
    def __init__(self, folder: Path, device: torch.device, scratch: Path) -> None:
        # With a `device_map`, weights go straight to the device, and a CPU batches as a GPU does.
        self._config = LocalModel(
            backend="transformers", id=str(folder), device=str(device), device_map=str(device)
        )
        # With a hash as its revision, every load would read and hash the folder once more.
        self._pin = replace(local.pin(self._config), revision="random")
        self._workspace = Workspace(scratch)

    def _in(self, dtype: str) -> LocalModel:
        return self._config.model_copy(update={"dtype": dtype})

    def loaded(self, dtype: str) -> Answer:
        """As in a job: it stores each image's features, and reads them for a second turn."""
        engine = local.load(self._in(dtype), self._pin, self._workspace)
        return lambda requests: dict(engine.replies(requests))

    def trained(self, dtype: str, questions: pd.DataFrame) -> list[float]:
        """The loss at each step. All steps have the same batch, so it has to fall."""
        lora, out = Lora(), self._workspace.directory / "checkpoint"
        batch = [
            Example(images_of(row)[0], row.question, row.majority_answers[0])
            for row in schemas.rows(questions[: lora.batch_size])
        ]
        model = Model("random", self._in(dtype), self._pin, self._workspace)
        train(model, [batch] * TRAINING_STEPS, lora, 0, TRAINING_VERSION, out)
        return list(pd.read_csv(out / "loss.csv")["loss"])
