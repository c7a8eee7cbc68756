"""Check that a model is still the one that gave its stored replies."""

from flout.config.models import model_config
from flout.models.model import Model
from flout.models.pinning import pin_of
from flout.models.weights_check import FORMAT, verify
from flout.runner.job import Json, Output
from flout.workspace import Workspace


def main(model: Json, workspace: Workspace, outcome: Output) -> None:
    config = model_config(model["config"])
    found = verify(Model(model["name"], config, pin_of(config), workspace=workspace)) or {}
    left_out = ("alarm", "replies", "time_ns")
    outcome.write({"format": FORMAT} | {key: found[key] for key in found if key not in left_out})
