"""A small byte-level tokenizer, a chat template, and the ids that a config takes from them."""

import re
from dataclasses import dataclass

import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

TEXT = """system user assistant: You are a helpful assistant. What is in the image? Is there a red
cup on the table? How many people are in this picture? Which color is the left one? Answer the
question with a single word or phrase, yes or no. Are you sure? I think that it is not.\n\n"""
ENDS = {"pad_token": "<pad>", "eos_token": "</s>", "bos_token": "<s>", "unk_token": "<unk>"}
TEMPLATE = (
    "{% for message in messages %}{{ message.role + ':\n' }}"
    "{% if message.content is string %}{{ message.content }}{% else %}"
    "{% for part in message.content if part.type != 'text' %}MARKER{% endfor %}"
    "{% for part in message.content if part.type == 'text' %}{{ part.text }}{% endfor %}"
    "{% endif %}{{ '</s>\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ 'assistant:\n' }}{% endif %}"
)


@dataclass
class Id:
    """Stands in a config for the id of a token, or the ids of a list of them."""

    tokens: str | list


def tokenizer(named, unnamed, recipe):
    """`named` become attributes of the tokenizer, such as `image_token`."""
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=list(ENDS.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    pieces.train_from_iterator([TEXT], trainer)
    if not recipe.starts_itself:
        start = [("<s>", pieces.token_to_id("<s>"))]
        pieces.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=start)
    pieces.normalizer = recipe.normalizer
    pieces.add_special_tokens([*named.values(), *unnamed])
    return hf.TokenizersBackend(
        tokenizer_object=pieces, extra_special_tokens=named, **ENDS, **recipe.tokenizer
    )


def template(marker):
    return TEMPLATE.replace("MARKER", "{{ '" + marker + "' }}")


def with_ids(settings, processor):
    """Fit the settings to the tokenizer."""
    tokenizer = processor.tokenizer
    fitted = dict(settings)
    for name, value in settings.items():
        if isinstance(value, dict) and "model_type" in value:
            fitted[name] = with_ids(value, processor)
        elif isinstance(value, Id):
            fitted[name] = tokenizer.convert_tokens_to_ids(value.tokens)
        elif name in ("vocab_size", "vocab_size_per_layer_input", "unpadded_vocab_size"):
            fitted[name] = len(tokenizer)
        elif name == "vocabulary_map":
            fitted[name] = tokenizer.get_vocab()
        elif found := re.fullmatch(r"(\w+?)(_token_id|_token_index|_id)", name):
            named = f"{found[1]}_token"
            token = getattr(processor, named, None) or getattr(tokenizer, named, "<unk>")
            fitted[name] = tokenizer.convert_tokens_to_ids(str(token))
    return fitted
