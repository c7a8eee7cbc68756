"""Check that a model is still the one that gave its stored replies.

It is often a run's only job, so it imports nothing that needs pandas.
"""

from pathlib import Path
from typing import Any

from flout.config.models import model_config
from flout.errors import ModelError
from flout.models.model import Model
from flout.models.pinning import pin_of
from flout.models.weights_check import FORMAT, verify
from flout.storage.fingerprints import write_json
from flout.workspace import Workspace


def main(
    model: dict[str, Any], is_behind_tables: bool, workspace: Workspace, outcome: Path
) -> None:
    config = model_config(model["config"])
    found = verify(Model(model["name"], config, pin_of(config), workspace), {}) or {}
    if is_behind_tables and not found.get("asked"):
        raise ModelError(
            f"{model['name']} cannot be checked for new weights: the replies behind its tables are "
            "not in cache/replies/. Restore that folder, or ask everything anew with "
            "`flout run --no-check --forceall`."
        )
    left_out = ("alarm", "replies", "time_ns", "reverted", "differing")
    kept = {key: found[key] for key in found if key not in left_out}
    write_json({"format": FORMAT} | kept, outcome)
