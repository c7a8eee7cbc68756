"""All that a training job needs to go on where another was stopped, in one safetensors file."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from flout.storage.atomic import write_atomically

FORMAT = 1
"""Part of the file's name: a state in another format is not found, and training starts afresh."""


class State:
    def __init__(self, folder: Path, weights: dict[str, Any], optimiser: Any, scaler: Any) -> None:
        self._path = folder / f"state-{FORMAT}.safetensors"
        self._weights, self._optimiser, self._scaler = weights, optimiser, scaler
        self.losses: list[float] = []
        """One for each step so far."""

    def save(self) -> None:
        notes = json.dumps({"losses": self.losses, "scaler": self._scaler.state_dict()})
        tensors = {
            "notes": torch.tensor(list(notes.encode()), dtype=torch.uint8),
            "random/cpu": torch.get_rng_state(),
            **{
                f"random/{n}": torch.cuda.get_rng_state(n) for n in range(torch.cuda.device_count())
            },
            **{f"weights/{name}": weight for name, weight in self._weights.items()},
            **{
                f"optimiser/{index}/{name}": value
                for index, moments in self._optimiser.state_dict()["state"].items()
                for name, value in moments.items()
            },
        }
        write_atomically(
            save({name: one.detach().cpu() for name, one in tensors.items()}), self._path
        )

    def restore(self) -> None:
        try:
            tensors = load(self._path.read_bytes())
        except (OSError, SafetensorError):
            return
        moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for name, value in tensors.items():
            match name.split("/"):
                case ["weights", key]:
                    self._weights[key].data.copy_(value)
                case ["optimiser", index, key]:
                    moments[int(index)][key] = value.clone()
                case ["random", "cpu"]:
                    torch.set_rng_state(value)
                case ["random", device] if int(device) < torch.cuda.device_count():
                    torch.cuda.set_rng_state(value, int(device))
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": dict(moments)})
        notes = json.loads(bytes(tensors["notes"].tolist()))
        self.losses = notes["losses"]
        if notes["scaler"]:
            self._scaler.load_state_dict(notes["scaler"])
