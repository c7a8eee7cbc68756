"""How much memory a job of a local model asks for."""

import json
import math
import re
from contextlib import suppress
from pathlib import Path

from flout.config.models import LocalModel
from flout.storage.fingerprints import read_json

LEAST_MB, OTHER_MB, HEADROOM = 8000, 4000, 1.2
"""`OTHER_MB` is for PyTorch, images and activations."""


def needed_mb(model: LocalModel, pin: Path) -> int:
    """Weights pass through the host's memory on their way to a GPU."""
    on_cpu = model.device == "cpu" or not model.resources.gpus
    each = 4 if model.dtype == "float32" or (model.dtype == "auto" and on_cpu) else 2
    return max(LEAST_MB, round(HEADROOM * _parameters(model, pin) * each / 1e6) + OTHER_MB)


def _parameters(model: LocalModel, pin: Path) -> float:
    """From its weights once they are fetched. Until then, from a size such as 7B in its name."""
    pinned = read_json(pin) or {}
    folder = Path((pinned.get("base") or pinned).get("folder") or model.id)
    with suppress(OSError, ValueError, KeyError):
        if counted := sum(map(_in_file, folder.glob("*.safetensors"))):
            return counted
    sizes = re.findall(r"(?<![\w.])(\d+(?:\.\d+)?)b\b", model.id.lower().replace("_", "-"))
    return max(map(float, sizes), default=0) * 1e9


def _in_file(path: Path) -> int:
    """By its header alone. The safetensors library is not there where Snakemake runs in conda."""
    with path.open("rb") as file:
        header = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), 10**8)))
    return sum(math.prod(one["shape"]) for name, one in header.items() if name != "__metadata__")
