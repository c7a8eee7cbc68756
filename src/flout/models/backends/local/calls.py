"""A call of `generate`, taken apart so that it can be paused, copied and joined with others.

`generate` itself puts the call together, and the model's own methods take each step, so nothing
here knows an architecture. Like `transformers_internals.py`, it leans on undocumented parts.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from itertools import chain
from typing import Any, NamedTuple, Self

import torch
from torch.nn.functional import pad
from transformers import cache_utils
from transformers.utils import ModelOutput

_ENCODED = "mm_encoder_outputs"
_CACHES = (
    cache_utils.Cache,
    cache_utils.CacheLayerMixin,
    cache_utils.LinearAttentionCacheLayerMixin,
)


class Call(NamedTuple):
    model: Any
    """The one that `generate` runs. Some models hand the call on to their text model."""
    tokens: torch.Tensor
    options: dict[str, Any]
    """The positions, the masks, the encoded images, the cache, and whatever else it takes."""

    @classmethod
    def of(cls, model: Any, inputs: Mapping[str, Any]) -> Self:
        """As it stands just before the first step. Most models have encoded the images by then."""

        def stop(model: Any, input_ids: torch.Tensor, **model_kwargs: Any) -> Any:
            for name in ("logits_processor", "stopping_criteria", "generation_config"):
                del model_kwargs[name]
            return cls(model, input_ids, model_kwargs)

        call: Self = model.generate(**inputs, max_new_tokens=1, custom_generate=stop)
        return call

    @property
    def length(self) -> int:
        return self.tokens.shape[1]

    @property
    def cache(self) -> Any:
        return self.options.get("cache")

    def with_options(self, **options: Any) -> Self:
        return self._replace(options=self.options | options)

    def up_to(self, length: int) -> Self:
        """With only the first tokens of its prompt."""
        shorter = {
            name: value.narrow(axis, 0, length)
            for name, value in self.options.items()
            if _is_by_token(name, value) and value.shape[axis := _token_axis(name)] == self.length
        }
        return self._replace(tokens=self.tokens[:, :length]).with_options(**shorter)

    def run(self, done: int) -> Any:
        """The model's output for the tokens after the `done` that its cache holds. That grows."""
        inputs = self.model.prepare_inputs_for_generation(
            self.tokens,
            next_sequence_length=self.length - done if done else None,
            is_first_iteration=not done,
            **self.options,
        )
        return self.model(**inputs, return_dict=True)

    def followed_by(self, tokens: Sequence[Sequence[int]], output: Any = None) -> Self:
        """With these further tokens in each row. `output` is what `run` last gave."""
        more = torch.tensor(tokens, dtype=self.tokens.dtype, device=self.tokens.device)
        options = self.model._update_model_kwargs_for_generation(
            output or {},
            dict(self.options),
            is_encoder_decoder=self.model.config.is_encoder_decoder,
            **({"num_new_tokens": more.shape[1]} if more.shape[1] != 1 else {}),
        )
        return self._replace(tokens=torch.cat([self.tokens, more], dim=1), options=options)

    def only(self, rows: Sequence[int]) -> Self:
        """Of a call that `as_rows` gave."""
        tokens, options = _walked(
            [(self.tokens, self.options)],
            lambda name, parts: parts[0].index_select(
                _row_axis(name), torch.tensor(rows, device=parts[0].device)
            ),
        )
        return self._replace(tokens=tokens, options=options)

    def shapes(self) -> tuple[Any, ...]:
        """Calls that agree in this need no padding to be read together."""
        tensors = {name: one for name, one in self.options.items() if torch.is_tensor(one)}
        return (self.length, *((name, one.shape) for name, one in tensors.items()))


def generate(model: Any, inputs: Mapping[str, Any], choose: Any, **options: Any) -> None:
    """A whole, plain call. Some models' `generate` would drop `choose` as a logits processor."""

    def run(model: Any, input_ids: Any, **model_kwargs: Any) -> Any:
        model_kwargs["logits_processor"].append(choose)
        return model._sample(input_ids, **model_kwargs)

    model.generate(**inputs, **options, custom_generate=run)


def reading_together(calls: Sequence[Call]) -> Call:
    """Calls that have not yet run, as the rows of one without a cache. Padding comes last."""
    first = calls[0]
    if len(calls) == 1:
        return first.with_options(cache=None)
    options = {
        name: _rows(name, [one.options[name] for one in calls], is_before=False)
        for name, value in first.options.items()
        if torch.is_tensor(value)
    }
    options[_ENCODED] = _chained([one.options[_ENCODED] for one in calls])
    tokens = _rows("", [one.tokens for one in calls], is_before=False)
    return first._replace(tokens=tokens).with_options(cache=None, **options)


def replying_together(calls: Sequence[Call]) -> Call:
    """Calls that have read their prompts, as the rows of one.

    Padding comes first, so that every token keeps its distance to the next. It is put into the
    cache afterwards, and so never passes through a layer that keeps a running state.
    """
    return as_rows([one._replace(options=_for_replying(one)) for one in calls])


def as_rows(calls: Sequence[Call]) -> Call:
    """Calls that have read their prompts, with all their options."""
    parts = [(one.tokens, one.options) for one in calls]
    tokens, options = _walked(parts, lambda name, some: _rows(name, some, is_before=True))
    return Call(calls[0].model, tokens, options)


def bytes_in(value: Any) -> int:
    """Of the tensors in a cache."""
    sizes: list[int] = []
    _walked([value], lambda _, parts: sizes.append(parts[0].nbytes))
    return sum(sizes)


def _for_replying(call: Call) -> dict[str, Any]:
    """The images are in the cache by now, so what describes them is left out."""
    options = {
        name: value
        for name, value in call.options.items()
        if name in ("cache", "encoder_outputs")
        or _is_by_token(name, value)
        or isinstance(value, int)
    }
    mask = "decoder_attention_mask" if call.model.config.is_encoder_decoder else "attention_mask"
    return {mask: torch.ones_like(call.tokens)} | options


def _is_by_token(name: str, value: Any) -> bool:
    ends = ("position_ids", "type_ids", "attention_mask", "indices")
    is_of_image = name.startswith(("pixel", "image", "patch", "qformer"))
    return torch.is_tensor(value) and name.endswith(ends) and not is_of_image


def _row_axis(name: str) -> int:
    """A position may have several parts, such as an image's time, height and width."""
    return -2 if name.endswith("position_ids") else 0


def _token_axis(name: str) -> int:
    return -1 if name.endswith("position_ids") else 1


def _rows(name: str, parts: Sequence[torch.Tensor], is_before: bool) -> torch.Tensor:
    axis = _row_axis(name) % parts[0].dim()
    shape = [max(sizes) for sizes in zip(*(one.shape for one in parts), strict=True)]

    def padded(part: torch.Tensor) -> torch.Tensor:
        lacking = [(size - part.shape[at]) * (at != axis) for at, size in enumerate(shape)]
        sides = [(one, 0) if is_before else (0, one) for one in reversed(lacking)]
        return pad(part, [*chain(*sides)]) if any(lacking) else part

    return torch.cat([padded(one) for one in parts], dim=axis)


def _walked(values: Sequence[Any], join: Callable[[str, Any], Any], name: str = "") -> Any:
    """One value of the form that all of these have. Of counts, it takes the largest."""
    first = values[0]
    if torch.is_tensor(first) and first.dim():
        return first if first.shape == (0,) else join(name, values)
    if torch.is_tensor(first):
        return max(values).clone()
    if isinstance(first, Mapping):
        items = {key: _walked([one[key] for one in values], join, str(key)) for key in first}
        return type(first)(**items) if isinstance(first, ModelOutput) else items
    if type(first) in (list, tuple):
        return type(first)(_walked(some, join, name) for some in zip(*values, strict=True))
    if isinstance(first, _CACHES):
        whole = copy(first)
        vars(whole).update(_walked([vars(one) for one in values], join))
        return whole
    return max(values) if type(first) is int else first


def _chained(values: Sequence[Any], is_by_image: bool = True) -> Any:
    """The encoder's outputs for several calls, as if it had got all their images at once."""
    first = values[0]
    if isinstance(first, Mapping):
        items = {
            key: _chained([one[key] for one in values], key == "pooler_output")
            for key in first
            if key not in ("last_hidden_state", "hidden_states", "attentions")
        }
        return type(first)(**items)
    if torch.is_tensor(first) and first.dim():
        return torch.cat(list(values))
    if type(first) not in (list, tuple):
        return first
    if is_by_image and all(map(torch.is_tensor, first)):
        return type(first)(chain(*values))
    # Features for several layers of the text model.
    return type(first)(map(_chained, zip(*values, strict=True)))
