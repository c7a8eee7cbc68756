"""An architecture's own processor, set to the sizes of the shrunk model."""

import inspect
import re

import transformers as hf
from transformers.models.auto.feature_extraction_auto import FEATURE_EXTRACTOR_MAPPING_NAMES
from transformers.models.auto.image_processing_auto import IMAGE_PROCESSOR_MAPPING_NAMES
from transformers.models.auto.processing_auto import PROCESSOR_MAPPING_NAMES
from transformers.models.auto.video_processing_auto import VIDEO_PROCESSOR_MAPPING_NAMES

from support.zoo import tokens


def make(model_type, settings, recipe):
    def registered(names):
        return names.get(model_type) or names[recipe.like]

    kind = getattr(hf, recipe.processor_class or registered(PROCESSOR_MAPPING_NAMES))
    takes = inspect.signature(kind.__init__).parameters
    vision = settings.get("encoder", settings)
    vision = vision.get("vision_config") or vision
    tokenizer = _tokenizer(kind, settings, recipe)
    images = getattr(hf, min(registered(IMAGE_PROCESSOR_MAPPING_NAMES).values(), key=len))
    parts = {
        "tokenizer": tokenizer,
        "qformer_tokenizer": tokenizer,
        "image_processor": images(**_image_settings(images().to_dict(), vision) | recipe.images),
        "patch_size": vision.get("patch_size"),
    }
    for name in ("vision_feature_select_strategy", "num_query_tokens", "spatial_merge_size"):
        parts[name] = settings.get(name)
    if "video_processor" in takes:
        videos = registered(VIDEO_PROCESSOR_MAPPING_NAMES)["torchvision"]
        parts["video_processor"] = getattr(hf, videos)(**recipe.videos)
    if "feature_extractor" in takes:
        sound = recipe.sound_class or registered(FEATURE_EXTRACTOR_MAPPING_NAMES)
        parts["feature_extractor"] = getattr(hf, sound)()
    parts = {name: part for name, part in parts.items() if name in takes and part is not None}
    processor = kind(**parts | recipe.processor)
    marker = recipe.marker.format(image=getattr(processor, "image_token", ""))
    processor.chat_template = tokenizer.chat_template = tokens.template(marker)
    return processor


def _tokenizer(kind, settings, recipe):
    """It has the special tokens that the processor's source, the config or the recipe names."""
    source = inspect.getsource(inspect.getmodule(kind))
    names = re.findall(r"tokenizer\.(?!add_)(\w+_token)(?:_id)?\b", source)
    names += re.findall(r"(\w+_token)_(?:id|index)\b", " ".join(settings))
    named = {name: f"<{name.removesuffix('_token')}>" for name in names if name not in tokens.ENDS}
    named = {name: token for name, token in named.items() if name not in recipe.without}
    written = re.findall(r"""["'](<[^<>\s"'{\\]+>|\[[A-Z_]+\])["']""", source)
    marked = re.findall(r"<[^<>]+>", recipe.marker)
    unnamed = [*written, *marked, *recipe.unnamed]
    return tokens.tokenizer(named | recipe.named, unnamed, recipe)


def _image_settings(default, vision):
    """Images become a few dozen tokens. Those that were cut into tiles still are."""
    small = {}
    side, patch = vision.get("image_size"), vision.get("patch_size")
    side = side[0] if isinstance(side, list) else side
    if isinstance(default.get("patch_size"), int) and patch:
        small["patch_size"] = patch
    if "temporal_patch_size" in default:
        frames = vision.get("temporal_patch_size") or vision.get("patch_temporal")
        small["temporal_patch_size"] = frames or 1
    for name in ("size", "crop_size"):
        keys = set(default.get(name) or ())
        if keys == {"shortest_edge", "longest_edge"} and "merge_size" in default:
            token = (patch * default["merge_size"]) ** 2
            small[name] = {"shortest_edge": 4 * token, "longest_edge": 24 * token}
        elif keys and side:
            small[name] = dict.fromkeys(keys, side)
    if "crop_to_patches" in default:
        small |= {"crop_to_patches": True, "max_patches": 4}
    if "max_image_tokens" in default:
        small |= {"max_image_tokens": 24}
    return small
