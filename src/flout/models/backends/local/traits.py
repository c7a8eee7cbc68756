"""What a checkpoint's files say about how it has to be asked. It is worked out once, for its pin.

A reply's key depends on it, and a job whose replies are all stored should not load a processor.
"""

from typing import Any

import transformers

from flout.config.models import LocalModel
from flout.errors import ModelError
from flout.models.backends.local import processors
from flout.models.types import Pin


def of(config: LocalModel, pin: Pin) -> dict[str, Any]:
    folder = str((pin.base or {}).get("folder", pin.folder))
    try:
        shape = transformers.AutoConfig.from_pretrained(folder)
        processor = processors.load(folder, shape.model_type, config)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(
            f"Cannot load '{config.id}' as a vision-language model: {error}"
        ) from error
    switches = processors.switches(processor, config)
    return {"tiles": any(switches.values())} if switches else {}
