"""A pinned model in memory, on its device."""

import ctypes
import os
import platform
from typing import Any

import torch
import transformers

from flout.config.models import LocalModel
from flout.errors import ModelError
from flout.models import hub
from flout.models.backends.local import adapters, int8, processors
from flout.models.backends.local.devices import best_dtype
from flout.models.backends.local.devices import resolve_device as resolve_device
from flout.models.types import Pin


def load(config: LocalModel, pin: Pin) -> tuple[Any, Any]:
    """The model, with its adapter if it is a checkpoint, and its processor."""
    base = pin.base or {"id": config.id, "revision": pin.revision, "folder": pin.folder}
    folder = hub.locate(
        str(base["id"]), hub.Weights(str(base["revision"]), str(base["folder"])), config.token_env
    )
    device = resolve_device(config.device)
    if config.dtype == "auto":
        config = config.model_copy(update={"dtype": best_dtype(device)})
    if config.vision_quantization and device.type != "cpu":
        raise ModelError(
            f"`vision_quantization` is for a CPU, and {config.id} would run on {device}. Remove it "
            "and use `dtype: auto`, or set `device: cpu`."
        )
    transformers.logging.disable_progress_bar()
    _keep_freed_memory()
    # Else CUDA rounds float32 convolutions to 10 bits.
    torch.backends.cudnn.allow_tf32 = False
    loader = (
        transformers.AutoModelForImageTextToText
        if pin.follows_instructions
        else transformers.BlipForQuestionAnswering
    )
    try:
        options = _options(config, device)
        model, report = loader.from_pretrained(folder, output_loading_info=True, **options)
        processor = processors.load(folder, model.config.model_type, config)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(
            f"Cannot load '{config.id}' as a vision-language model: {error}"
        ) from error
    if missing := sorted(report["missing_keys"]):
        # transformers would fill them with random numbers, and the model would still reply.
        raise ModelError(
            f"'{config.id}' lacks {len(missing)} weights that {type(model).__name__} needs, "
            f"such as {missing[0]}."
        )
    if "device_map" not in options:
        model = model.to(device)
    model = (_adapted(model, config, pin) if pin.base else model).eval()
    if config.vision_quantization:
        int8.use_for_images(model)
    return model, processor


def _keep_freed_memory() -> None:
    """glibc gives a large tensor's pages back at once, and the next has to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        # PyTorch reads this at its first allocation. Huge pages take far fewer faults.
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
        trim_threshold, mmap_threshold, arena_max, libc = -1, -3, -8, ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**30)
        libc.mallopt(mmap_threshold, 2**25)
        libc.mallopt(arena_max, 1)  # A thread's own arena would ignore the first of these.


def _options(config: LocalModel, device: torch.device) -> dict[str, Any]:
    options: dict[str, Any] = {"dtype": getattr(torch, config.dtype)}
    if config.device_map or config.quantization:
        options["device_map"] = config.device_map or str(device)
    if config.quantization:
        options["quantization_config"] = transformers.BitsAndBytesConfig(
            **{f"load_in_{config.quantization}": True},
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=options["dtype"],
        )
    return options


def _adapted(model: Any, config: LocalModel, pin: Pin) -> Any:
    from peft import PeftModel

    adapters.check(pin)
    adapted = PeftModel.from_pretrained(model, str(pin.folder))
    # Merging is quicker, but with fewer bits it would round the adapter's small changes away.
    is_exact = config.dtype == "float32" and not config.quantization
    return adapted.merge_and_unload() if is_exact else adapted.get_base_model()
