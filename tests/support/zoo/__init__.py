"""A tiny checkpoint with random weights for every image-text architecture of transformers."""

import torch
import transformers as hf
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES

from support.zoo import configs, processors, tokens, weights
from support.zoo.recipes import CANNOT_BE_BUILT, RECIPES, TEMPLATE_IN_TOKENIZER_ONLY, Recipe

__all__ = ["ARCHITECTURES", "CANNOT_BE_BUILT", "TEMPLATE_IN_TOKENIZER_ONLY", "build"]

ARCHITECTURES = list(MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES)
MOST_PARAMETERS = 30_000_000


def build(model_type, folder):
    """Save a model and its processor, which the Auto classes then load with no network."""
    if model_type in CANNOT_BE_BUILT:
        raise ValueError(f"{model_type} cannot be built. {CANNOT_BE_BUILT[model_type]}")
    recipe = RECIPES.get(model_type, Recipe())
    settings = configs.shrunk(model_type, recipe.config)
    processor = processors.make(model_type, settings, recipe)
    config = hf.CONFIG_MAPPING[model_type].from_dict(tokens.with_ids(settings, processor))
    with torch.device("meta"):
        size = hf.AutoModelForImageTextToText.from_config(config).num_parameters()
    if size > MOST_PARAMETERS:
        raise ValueError(f"{model_type} still has {size:,} parameters. Give it a recipe.")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = hf.AutoModelForImageTextToText.from_config(config)
        weights.draw(model, processor.tokenizer, recipe.gain)
    model.generation_config = hf.GenerationConfig(
        bos_token_id=processor.tokenizer.bos_token_id,
        eos_token_id=processor.tokenizer.eos_token_id,
        pad_token_id=processor.tokenizer.pad_token_id,
        **recipe.generation,
    )
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder
