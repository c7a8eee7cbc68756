"""The arithmetic that Qwen3-VL needs for some replies, if all that they share is done once.

Only matrix products count, at two operations for each weight or attended pair.
"""

from collections import Counter
from typing import Any

from flout.data.images import ImageRef
from gpu_parts.loop import written
from gpu_parts.questions import Replies


def operations(config: Any, processor: Any, replies: Replies) -> Counter[str]:
    """Those for the `weights`, and those for `attention`."""
    images = {image for request in replies for image in request.images}
    patches = {one: _patches(processor, one) for one in images}
    total = sum((_of_image(config.vision_config, n) for n in patches.values()), Counter[str]())
    # A token is the same work wherever the same tokens, and the same image, come before it.
    tree: dict[tuple[int, object], int] = {}
    attended = chosen = 0
    for request, reply in replies.items():
        said = processor.tokenizer.encode(reply.text)
        chosen, node = chosen + len(said), -1
        # A reply's last token does not go through the model.
        tokens: list[object] = processor.tokenizer.encode(written(processor, request)) + said[:-1]
        for image in request.images:
            at = tokens.index(config.image_token_id)
            tokens[at : at + 1] = [image.sha256] * (patches[image] // _merged(config.vision_config))
        for depth, token in enumerate(tokens, start=1):
            attended += depth * ((node, token) not in tree)
            node = tree.setdefault((node, token), len(tree))
    return total + _of_text(config.text_config, len(tree), attended, chosen)


def _patches(processor: Any, image: ImageRef) -> int:
    return int(processor.image_processor(image.open())["image_grid_thw"][0].prod())


def _merged(vision: Any) -> int:
    """How many patches make a token."""
    return int(vision.spatial_merge_size**2)


def _of_image(vision: Any, patches: int) -> Counter[str]:
    width, joined = vision.hidden_size, vision.hidden_size * _merged(vision)
    embedding = vision.in_channels * vision.temporal_patch_size * vision.patch_size**2 * width
    layers = vision.depth * (4 * width**2 + 2 * width * vision.intermediate_size)
    mergers = (
        (1 + len(vision.deepstack_visual_indexes)) * joined * (joined + vision.out_hidden_size)
    )
    return Counter(
        weights=2 * patches * (embedding + layers) + 2 * (patches // _merged(vision)) * mergers,
        attention=4 * vision.depth * width * patches**2,
    )


def _of_text(text: Any, tokens: int, attended: int, chosen: int) -> Counter[str]:
    """`chosen` tokens need the output layer. `attended` counts the pairs of tokens."""
    queries = text.num_attention_heads * text.head_dim
    keys = text.num_key_value_heads * text.head_dim
    layer = text.hidden_size * (2 * queries + 2 * keys + 3 * text.intermediate_size)
    output = text.hidden_size * text.vocab_size
    return Counter(
        weights=2 * tokens * text.num_hidden_layers * layer + 2 * chosen * output,
        attention=4 * text.num_hidden_layers * queries * attended,
    )
