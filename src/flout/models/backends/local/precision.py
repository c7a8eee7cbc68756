"""`dtype: auto`. It is settled once for a study's model, so that no pair mixes two precisions."""

import json
import logging
from pathlib import Path

from filelock import FileLock

from flout.config.models import LocalModel
from flout.errors import ModelError, damaged, writing_to
from flout.models.pinning import FETCHING
from flout.models.types import Pin
from flout.storage.atomic import write_atomically
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest
from flout.workspace import Workspace

log = logging.getLogger(__name__)

FORMAT = 1


def settled(config: LocalModel, pin: Pin, workspace: Workspace) -> LocalModel:
    """The first job that asks the model decides, for its checkpoints too.

    An estimate may run far from the GPUs. It decides nothing, and finds no replies under `auto`.
    """
    revision = (pin.base or {}).get("revision", pin.revision)
    path = workspace.dtypes / f"{digest(revision)[:16]}.json"
    if not (path.exists() or FETCHING.get()):
        return config
    if not path.exists():
        _decide(config, revision, path)
    note = read_json(path) or {}
    if note.get("format", FORMAT) > FORMAT:
        raise ModelError(f"{path} was written by a newer flout. Upgrade flout.")
    if note.get("dtype") not in ("bfloat16", "float32"):
        raise damaged(path)
    log.info("For %s, `dtype: auto` is %s in this study.", config.id, note["dtype"])
    return config.model_copy(update={"dtype": note["dtype"]})


def _decide(config: LocalModel, revision: str | None, path: Path) -> None:
    from flout.models.backends.local import devices  # It imports PyTorch.

    dtype = devices.best_dtype(devices.resolve_device(config.device))
    note = {"format": FORMAT, "id": config.id, "revision": revision, "dtype": dtype}
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / ".lock"):
            if not path.exists():  # Another shard may have been quicker.
                write_atomically(json.dumps(note).encode(), path)
