"""All that leans on parts of transformers that it does not document: how its models are built.

`tests/runner/test_internals.py` checks each of these against the installed version.
"""

from collections.abc import Callable
from functools import partial
from inspect import signature
from itertools import islice
from typing import Any

import torch
import transformers
from torch.nn.functional import scaled_dot_product_attention
from transformers.activations import GELUTanh
from transformers.cache_utils import get_layer_types_and_kwargs

KeysValues = tuple[torch.Tensor, torch.Tensor]

_ATTENDING = {"full_attention", "sliding_attention"}
_WITH_A_STATE = {"conv", "linear_attention", "hybrid", "hybrid_sliding"}
_IN_BLOCKS = {"chunked_attention", "indexed_attention"}
"""Kinds of layer. Probes are shorter than a real window or block, so they cannot stand in."""
_ENCODERS = {"vision_model", "vision_tower", "visual"}
_ANY_ENCODER = _ENCODERS | {"image_encoder", "encoder"}
_IMAGE_PARTS = _ENCODERS | {"connector", "multi_modal_projector"}


def text_model(model: Any) -> Any:
    return model.get_decoder()


def image_encoders(model: Any) -> list[tuple[Any, str]]:
    """The methods that turn pixels into features and read no text, each with its owner."""
    methods = [(one, getattr(one, "get_image_features", None)) for one in model.modules()]
    found = [(one, signature(method).parameters) for one, method in methods if method]
    if found and not any("qformer_input_ids" in names for _, names in found):
        return [(one, "get_image_features") for one, _ in found]
    named = (one for name, one in model.named_modules() if name.split(".")[-1] in _ANY_ENCODER)
    return [(one, "forward") for one in islice(named, 1)]


def encode_tiles_singly(model: Any) -> None:
    if model.config.model_type in ("idefics3", "smolvlm") and model.device.type == "cpu":
        encoder = model.model.vision_model
        encoder.forward = partial(_tile_by_tile, encoder.forward)


def _tile_by_tile(
    forward: Callable[..., Any],
    pixel_values: torch.Tensor,
    patch_attention_mask: torch.Tensor,
    **options: Any,
) -> Any:
    """No tile sees another. Singly they take a tile's memory, which also suits a CPU's caches."""
    outputs = [
        forward(pixel_values=tile, patch_attention_mask=mask, **options)
        for tile, mask in zip(pixel_values.split(1), patch_attention_mask.split(1), strict=True)
    ]
    outputs[0].last_hidden_state = torch.cat([one.last_hidden_state for one in outputs])
    return outputs[0]


def layer_kinds(model: Any) -> dict[str, int | None]:
    """The kinds of layer in its text model, each with how far back it sees, if not all the way."""
    kinds, settings = get_layer_types_and_kwargs(model.config.get_text_config(decoder=True))
    layers = zip(kinds, settings, strict=False)
    return {kind: one.get("sliding_window") for kind, one in layers if kind != "dummy"}


def attends_only(model: Any) -> bool:
    """Whether tokens meet only in attention that a mask describes in full."""
    crossing = getattr(model.config.get_text_config(), "cross_attention_layers", None)
    return layer_kinds(model).keys() <= _ATTENDING and not crossing


def takes_padding(model: Any) -> bool:
    """Whether padding can be put before its cache."""
    return layer_kinds(model).keys() <= _ATTENDING | _WITH_A_STATE


def reads_in_parts(model: Any) -> bool:
    """A layer of another kind may treat all that follows its first call as the reply."""
    is_known = layer_kinds(model).keys() <= _ATTENDING | _WITH_A_STATE | _IN_BLOCKS
    return is_known and not model.config.is_encoder_decoder


def positions_change_at(model: Any) -> int | None:
    """Dynamic RoPE and LongRoPE turn all positions anew once any row of a call is this long."""
    text = model.config.get_text_config()
    rope = getattr(text, "rope_parameters", None) or {}
    limits = [
        one.get("original_max_position_embeddings", text.max_position_embeddings)
        if kind == "longrope"
        else text.max_position_embeddings
        for one in (rope, *rope.values())
        if isinstance(one, dict) and (kind := one.get("rope_type")) in ("dynamic", "longrope")
    ]
    return min(limits, default=None)


def _size(model: Any, name: str, otherwise: int) -> int:
    """Of its text model. Where layers differ in it, the largest."""
    found = vars(model.config.get_text_config(decoder=True)).get(name) or otherwise
    return max(found) if isinstance(found, list) else int(found)


def attention_heads(model: Any) -> int:
    return _size(model, "num_attention_heads", 32)


def token_sizes(model: Any) -> tuple[int, int, int]:
    """About how many numbers a token has in the cache, within a layer, and as logits."""
    width, heads = _size(model, "hidden_size", 4096), attention_heads(model)
    in_a_layer = _size(model, "num_key_value_heads", heads) * _size(
        model, "head_dim", width // heads
    )
    return (
        2 * _size(model, "num_hidden_layers", 32) * in_a_layer,
        3 * _size(model, "intermediate_size", 4 * width) + 8 * width,
        _size(model, "vocab_size", 150_000),
    )


def layers_of(cache: Any) -> list[KeysValues]:
    return [(layer.keys, layer.values) for layer in cache.layers]


def keep_rows(cache: Any, rows: list[int]) -> None:
    for layer in cache.layers:  # With a `device_map`, each may be on another device.
        layer.keys, layer.values = layer.keys[rows], layer.values[rows]


def image_modules(model: Any) -> list[Any]:
    return [one for name, one in model.named_modules() if _IMAGE_PARTS & set(name.split("."))]


def encoder_modules(model: Any) -> list[Any]:
    """Those, less what turns the encoder's output into the text model's input."""
    return [one for name, one in model.named_modules() if _ENCODERS & set(name.split("."))]


def replace_gelu(module: Any, gelu: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """If the module is GELU in its tanh form."""
    if type(module) is GELUTanh:
        module.act = gelu


def without_weights(config: Any) -> Any:
    """A model's layers, which take no memory and no time to load."""
    with torch.device("meta"):
        if config.model_type == "blip":
            return transformers.BlipForQuestionAnswering(config)
        return transformers.AutoModelForImageTextToText.from_config(config)


def image_defaults(processor: Any) -> dict[str, Any]:
    """What a processor hands its image processor in every call, over that one's own settings."""
    merged = processor._merge_kwargs(
        processor.valid_processor_kwargs, tokenizer_init_kwargs=processor.tokenizer.init_kwargs
    )
    return dict(merged["images_kwargs"])


def image_settings(processor: Any) -> set[str]:
    """The names of those that a call of the processor takes."""
    general = processor.valid_processor_kwargs.__annotations__["images_kwargs"]
    return {*general.__annotations__, *processor.image_processor.valid_kwargs.__annotations__}


def processor_for_stills(class_name: str) -> Any:
    """A processor's class without its part for videos, which would need torchvision."""

    class ForStills(getattr(transformers, class_name)):  # type: ignore[misc]
        def __init__(self, image_processor: Any, tokenizer: Any, chat_template: Any = None) -> None:
            super().__init__(image_processor, tokenizer, chat_template=chat_template)

    return ForStills


class BlipAttention:
    def __init__(self, attention: Any) -> None:
        self._projections, self._output = attention.self, attention.output

    def keys_values(self, states: torch.Tensor) -> KeysValues:
        keys, values = self._projections.key(states), self._projections.value(states)
        return self._heads(keys), self._heads(values)

    def attend(
        self, hidden: torch.Tensor, seen: KeysValues, mask: torch.Tensor | None
    ) -> torch.Tensor:
        queries = self._heads(self._projections.query(hidden))
        mixed = scaled_dot_product_attention(queries, *seen, attn_mask=mask)
        return self._output(mixed.transpose(1, 2).flatten(2), hidden)

    def _heads(self, states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (self._projections.num_attention_heads, -1)).transpose(1, 2)


class BlipLayer:
    def __init__(self, layer: Any) -> None:
        self.own, self.cross = BlipAttention(layer.attention), BlipAttention(layer.crossattention)
        self.feed_forward = layer.feed_forward_chunk


class BlipParts:
    """BLIP-VQA as an image encoder, a question encoder and an answer decoder."""

    def __init__(self, model: Any) -> None:
        encoder, decoder = model.text_encoder, model.text_decoder.bert
        self.encode_image = model.vision_model
        self.embed_question, self.embed_answer = encoder.embeddings, decoder.embeddings
        self.encoder = list(map(BlipLayer, encoder.encoder.layer))
        self.decoder = list(map(BlipLayer, decoder.encoder.layer))
        predictions = model.text_decoder.cls.predictions
        self.before_head, self.head = predictions.transform, predictions.decoder
        self.start_token = model.decoder_start_token_id
