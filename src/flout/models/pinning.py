"""Writing a pin: the exact weights that a name stands for in this study."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from flout.models import hub
from flout.storage.fingerprints import read_json, write_json
from flout.storage.pin_notes import note_for


def write_pin(resolve: Callable[[], dict[str, Any]], path: Path) -> None:
    """A name that the pin had resolved before keeps its commit."""
    with hub.keeping(read_json(note_for(path)) or {}) as resolved:
        pin = resolve()
    write_json(pin and pin | {"resolved": resolved}, path)
    note_for(path).unlink(missing_ok=True)
