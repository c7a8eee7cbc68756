"""The training loop, and the checkpoint that it leaves."""

import logging
import math
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from peft import LoraConfig, get_peft_model

from flout.config.models import LocalModel
from flout.config.training import Lora
from flout.errors import ConfigError, ModelError
from flout.models.backends import local
from flout.models.backends.local import adapters, encoding, head, kernels
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import halved, offloading
from flout.models.backends.local.loading import load
from flout.models.backends.local.split_chat import SplitChat
from flout.models.backends.local.transformers_internals import encode_tiles_singly, text_model
from flout.models.model import Model
from flout.progress import Progress
from flout.training.examples import Example
from flout.training.keys import is_tiled, request_of, state_folder
from flout.training.loss import encode, summed_loss, targets_of
from flout.training.state import State

log = logging.getLogger(__name__)

DROPOUT, WARM_UP, LARGEST_GRADIENT = 0.05, 0.1, 1.0
GROW_EVERY = 20
"""After running out of memory: every so many steps, more examples at once are tried again."""
SAVING_SHARE = 0.05
"""Of the time. The state is saved as often as that allows."""
TRAINABLE = {
    *("idefics3", "smolvlm", "llava", "llava_onevision", "internvl", "gemma3"),
    *("qwen2_vl", "qwen2_5_vl", "qwen3_vl"),
}
"""The architectures on which the tests compare the loss with the model's own."""


def train(
    model: Model,
    batches: Sequence[Sequence[Example]],
    lora: Lora,
    seed: int,
    code: object,
    out: Path,
) -> None:
    """`code` stands for the way of training, which a saved state has to share."""
    config = cast(LocalModel, model.config)
    if model.pin.base or not model.pin.follows_instructions:
        raise ConfigError(f"train.model: {model.name} is not a chat model, or is a checkpoint.")
    trainer = Trainer(model, config, lora, seed, state_folder(model, batches, lora, seed, code))
    trainer.run(batches)
    trainer.save(out, {"seed": seed, **lora.model_dump(), "steps": len(batches)})


def _obstacle(network: Any) -> str | None:
    if (kind := network.config.model_type) not in TRAINABLE:
        return f"training is not proven on the architecture '{kind}'"
    return offloading(network)


class Trainer:
    def __init__(
        self, model: Model, config: LocalModel, lora: Lora, seed: int, folder: Path
    ) -> None:
        network, processor = load(config, model.pin)
        chat = GeneralChat(network, processor, config, is_tiled(model))
        if chat.template.opens_thinking:
            raise ConfigError(
                f"train.model: the chat template of {model.name} opens its thinking, and the "
                "examples have none. Switch that off under `chat_template_kwargs`."
            )
        if obstacle := _obstacle(network):
            raise ConfigError(f"train.model: {model.name} cannot be trained, as {obstacle}.")
        self._model, self._lora, self._at_once = model, lora, lora.batch_size
        features = local.features_folder(config, model.pin, model.workspace)
        self._split = SplitChat(chat, encoding.Library(network, features, config.feature_cache_mb))
        encode_tiles_singly(network)
        encoding.intercept(network, processor)
        head.intercept(network, in_float32=False)
        self._text_model = text_model(network)
        inside = next(name for name, one in network.named_modules() if one is self._text_model)
        torch.manual_seed(seed)
        self._adapted = get_peft_model(
            network,
            LoraConfig(
                r=lora.rank,
                lora_alpha=2 * lora.rank,
                lora_dropout=DROPOUT,
                target_modules=rf"{inside}\..*_proj",
            ),
        )
        self._text_model.train()
        # So that images are encoded as in any other job.
        kernels.use_for_images(network)
        self._weights = {name: one for name, one in network.named_parameters() if one.requires_grad}
        self._optimiser = torch.optim.AdamW(self._weights.values(), weight_decay=0)
        self._on_cuda = self._text_model.device.type == "cuda"
        self._half = (
            torch.float16
            if self._on_cuda and not torch.cuda.is_bf16_supported(False)
            else torch.bfloat16
        )
        self._scaler = torch.amp.GradScaler(enabled=self._half == torch.float16)
        adapters.describe(folder, tiling=is_tiled(model))
        self._state = State(folder, self._weights, self._optimiser, self._scaler)

    def run(self, batches: Sequence[Sequence[Example]]) -> None:
        self._state.restore()
        losses = self._state.losses
        log.info(
            "Training %s from step %d of %d, on %s. Threads: %d. Visible GPUs: [%s].",
            *(self._model.name, len(losses), len(batches), self._text_model.device),
            *(torch.get_num_threads(), os.getenv("CUDA_VISIBLE_DEVICES", "")),
        )
        progress, due = Progress("training steps", len(batches) - len(losses)), 0.0
        for step in range(len(losses), len(batches)):
            warm = math.ceil(WARM_UP * len(batches))
            share = min((step + 1) / warm, (len(batches) - step) / (len(batches) - warm + 1))
            self._optimiser.param_groups[0]["lr"] = self._lora.learning_rate * share
            if step % GROW_EVERY == 0:
                self._at_once = min(2 * self._at_once, self._lora.batch_size)
            losses.append(self._step(batches[step]))
            if (started := time.monotonic()) >= due or len(losses) == len(batches):
                self._state.save()
                due = started + (time.monotonic() - started) / SAVING_SHARE
            progress.advance()

    def _step(self, batch: Sequence[Example]) -> float:
        while True:
            try:
                loss = self._gradients(batch)
                break
            except torch.OutOfMemoryError:
                self._at_once = halved(self._at_once, "examples")
        if not math.isfinite(loss):
            raise ModelError("The loss is not finite. Lower `train.learning_rate`.")
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), LARGEST_GRADIENT)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        return loss

    def _gradients(self, batch: Sequence[Example]) -> float:
        """Of the mean over the whole batch's answer tokens, however few examples fit at once."""
        self._optimiser.zero_grad()
        split, pairs = self._split, [(request_of(self._model, one), one.answer) for one in batch]
        tokens, total = sum(len(targets_of(split, *one)) for one in pairs), 0.0
        for start in range(0, len(batch), self._at_once):
            part = [encode(split, *one) for one in pairs[start : start + self._at_once]]
            with torch.autocast(
                "cuda" if self._on_cuda else "cpu", self._half, enabled=self._on_cuda
            ):
                loss = summed_loss(part) / tokens
            self._scaler.scale(loss).backward()
            total += loss.item()
        return total

    def save(self, out: Path, description: dict[str, Any]) -> None:
        self._adapted.save_pretrained(out, save_embedding_layers=False)
        (out / "README.md").unlink(missing_ok=True)  # peft's empty model card.
        adapters.name_base(out, self._model.config.id, self._model.pin)
        adapters.describe(out, **description, tiling=is_tiled(self._model))
        curve = (f"{step},{loss:.6g}\n" for step, loss in enumerate(self._state.losses, start=1))
        (out / "loss.csv").write_text("".join(["step,loss\n", *curve]))
