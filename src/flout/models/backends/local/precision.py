"""`dtype: auto`. It is settled once for a study's model, so that no pair mixes two precisions."""

import json
import logging

import torch
from filelock import FileLock

from flout.config.models import LocalModel
from flout.errors import ModelError, damaged, writing_to
from flout.models.backends.local.devices import has_bfloat16, resolve_device
from flout.models.types import Pin
from flout.storage.atomic import write_atomically
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest
from flout.workspace import Workspace

log = logging.getLogger(__name__)

FORMAT = 1


def best_for(device: torch.device) -> str:
    return "bfloat16" if has_bfloat16(device) else "float32"


def settled(config: LocalModel, pin: Pin, workspace: Workspace) -> LocalModel:
    """The first job that loads the model decides, for its checkpoints too."""
    if config.dtype != "auto":
        return config
    revision, best = (
        (pin.base or {}).get("revision", pin.revision),
        best_for(resolve_device(config.device)),
    )
    path = workspace.dtypes / f"{digest(revision)[:16]}.json"
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / ".lock"):
            if not path.exists():
                note = {"format": FORMAT, "revision": revision, "dtype": best}
                write_atomically(json.dumps(note).encode(), path)
    note = read_json(path) or {}
    if note.get("format", FORMAT) > FORMAT:
        raise ModelError(f"{path} was written by a newer flout. Upgrade flout.")
    if note.get("dtype") not in ("bfloat16", "float32"):
        raise damaged(path)
    if note["dtype"] != best:
        log.warning(
            "%s stays in %s, as in this study's earlier jobs. This device is quicker in %s.",
            *(config.id, note["dtype"], best),
        )
    return config.model_copy(update={"dtype": note["dtype"]})
