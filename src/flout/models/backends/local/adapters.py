"""LoRA checkpoints, in peft's layout."""

import json
from pathlib import Path

from flout import hub
from flout.errors import ModelError
from flout.hashing import digest, file_digest
from flout.models.types import Pin

FORMAT = 1
CONFIG, WEIGHTS, DESCRIPTION = "adapter_config.json", "adapter_model.safetensors", "flout.json"


def pin(weights: hub.Weights, token_env: str | None) -> Pin:
    """The revision hashes the adapter's weights and settings, and the revision of its base."""
    folder = Path(weights.folder)
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        name, revision = config.pop("base_model_name_or_path"), config.pop("revision", None)
        own = (
            json.loads((folder / DESCRIPTION).read_bytes())
            if (folder / DESCRIPTION).exists()
            else {}
        )
        hashed = file_digest(folder / WEIGHTS)
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"{folder} is not a whole LoRA checkpoint: {error!r}") from None
    if own.get("format", FORMAT) > FORMAT:
        raise ModelError(f"{folder} was written by a newer flout. Upgrade flout.")
    base = hub.fetch(name, revision, token_env)
    if own and base.revision != revision:
        raise ModelError(f"{folder} was trained on other weights than {name} has now.")
    return Pin(
        digest(hashed, config, base.revision),
        weights.folder,
        base={"id": name, "revision": base.revision, "folder": base.folder},
    )
