"""Writing a pin: the exact weights that a name stands for in this study."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from flout.config.models import LocalModel, ModelConfig
from flout.models import hub
from flout.models.model import backend_module
from flout.models.types import Pin
from flout.storage.fingerprints import read_json
from flout.storage.pin_notes import note_for

if TYPE_CHECKING:
    from flout.schemas import Output

UNFETCHED = "(not fetched yet)"
FETCHING: ContextVar[bool] = ContextVar("fetching", default=True)
"""An estimate switches it off. Weights that were never fetched have no stored reply either."""


def pin_of(config: ModelConfig) -> Pin:
    if isinstance(config, LocalModel) and not FETCHING.get():
        return Pin(UNFETCHED)
    return backend_module(config.backend).pin(config)


def write_pin(resolve: Callable[[], dict[str, Any]], output: "Output") -> None:
    """A name that the pin had resolved before keeps its commit."""
    note = note_for(output.path)
    with hub.keeping(read_json(note) or {}) as resolved:
        pin = resolve()
    output.write(pin and pin | {"resolved": resolved})
    if FETCHING.get():
        note.unlink(missing_ok=True)
