"""Qwen3-VL's shapes, each with a processor that is made here, so that nothing is downloaded."""

from string import ascii_lowercase
from typing import Any, NamedTuple

import transformers as hf
from spellchecker import SpellChecker

MARKS = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
}
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.content is string %}{{ message.content }}{% else %}"
    "{% for part in message.content %}{% if part.type == 'text' %}{{ part.text }}"
    "{% else %}<|vision_start|><|image_pad|><|vision_end|>{% endif %}{% endfor %}{% endif %}"
    "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


class Shape(NamedTuple):
    text: dict[str, Any]
    vision: dict[str, Any]
    is_tied: bool = False
    """Whether the output layer has the embeddings' weights."""
    pixels: tuple[int, int] = (256**2, 4096**2)
    """The fewest and the most that an image is resized to."""


def _text(layers: int, width: int, inner: int, heads: int) -> dict[str, Any]:
    rope = {"rope_type": "default", "rope_theta": 5e6, "mrope_interleaved": True}
    return {
        "num_hidden_layers": layers,
        "hidden_size": width,
        "intermediate_size": inner,
        "num_attention_heads": heads,
        "num_key_value_heads": 8,
        "head_dim": 128,
        "vocab_size": 151_936,
        "max_position_embeddings": 262_144,
        "rope_parameters": rope | {"mrope_section": [24, 20, 20]},
    }


def _vision(layers: int, width: int, inner: int, taps: list[int]) -> dict[str, Any]:
    sizes = {"depth": layers, "hidden_size": width, "intermediate_size": inner, "num_heads": 16}
    return sizes | {"deepstack_visual_indexes": taps}


_WIDE = {"initializer_range": 0.1}
"""With the usual 0.02, so few weights would reply the same to everything."""
SHAPES = {
    "8b": Shape(_text(36, 4096, 12288, 32), _vision(27, 1152, 4304, [8, 16, 24])),
    "2b": Shape(_text(28, 2048, 6144, 16), _vision(24, 1024, 4096, [5, 11, 17]), is_tied=True),
    "tiny": Shape(
        _text(2, 64, 128, 2) | _WIDE | {"num_key_value_heads": 1, "vocab_size": 4096},
        _vision(2, 32, 64, [0]) | _WIDE | {"num_heads": 2},
        pixels=(64**2, 128**2),
    ),
}


def tokenizer(most_tokens: int) -> Any:
    """Qwen's kind, trained on a dictionary. As with Qwen's own, a common word is one token."""
    counts = SpellChecker().word_frequency.dictionary
    words = [word for word, _ in counts.most_common(most_tokens // 8)]
    spellings = [f"{one} {one}" for word in words for one in (word, word.capitalize())]
    letters = ["".join(f" {one}" for one in ascii_lowercase)] * 1000
    trained = hf.Qwen2Tokenizer().train_new_from_iterator(
        [spellings, letters], most_tokens - 8, show_progress=False
    )
    trained.add_tokens(["<|im_start|>", *MARKS.values()], special_tokens=True)
    trained.add_special_tokens({"eos_token": "<|im_end|>"})
    return trained


def qwen3_vl(size: str) -> tuple[Any, Any]:
    """The config and the processor."""
    shape = SHAPES[size]
    words = tokenizer(shape.text["vocab_size"])
    ends = {"eos_token_id": words.eos_token_id, "pad_token_id": words.pad_token_id}
    config = hf.Qwen3VLConfig(
        text_config=shape.text | ends,
        vision_config=shape.vision | {"out_hidden_size": shape.text["hidden_size"]},
        tie_word_embeddings=shape.is_tied,
        **{f"{name}_id": words.convert_tokens_to_ids(mark) for name, mark in MARKS.items()},
    )
    images = hf.Qwen2VLImageProcessor(
        size=dict(zip(("shortest_edge", "longest_edge"), shape.pixels, strict=True)),
        patch_size=16,
        image_mean=[0.5] * 3,
        image_std=[0.5] * 3,
    )
    return config, hf.Qwen3VLProcessor(images, words, hf.Qwen3VLVideoProcessor(), TEMPLATE)
