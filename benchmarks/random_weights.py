"""Save a model of full size with random weights, to time it where its own are out of reach.

Its replies are random letters, one token each, and run to the token limit. The shapes of Qwen3-VL
need no download. The others fetch SmolVLM's tokenizer.
"""

import argparse
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import torch
import transformers as hf

import qwen_shapes

LETTER_WEIGHT = 10
SMOLVLM = "HuggingFaceTB/SmolVLM-500M-Instruct"
LLAVA_TEMPLATE = (
    "USER: {% for part in messages[0].content %}{{ part.text or '<image>' }} {% endfor %}ASSISTANT:"
)


def smolvlm() -> tuple[Any, Any]:
    return hf.AutoConfig.from_pretrained(SMOLVLM), hf.AutoProcessor.from_pretrained(SMOLVLM)


def llava() -> tuple[Any, Any]:
    """transformers' defaults are LLaVA-1.5-7B's shape. The vocabulary is SmolVLM's."""
    tokenizer = hf.AutoTokenizer.from_pretrained(SMOLVLM)
    text = hf.LlamaConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=4096,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    config = hf.LlavaConfig(
        text_config=text, image_token_index=tokenizer.convert_tokens_to_ids("<image>")
    )
    return config, hf.LlavaProcessor(
        hf.CLIPImageProcessorPil(size={"shortest_edge": 336}, crop_size=336),
        tokenizer,
        patch_size=14,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=LLAVA_TEMPLATE,
    )


SHAPES = {"smolvlm-500m": smolvlm, "llava-7b": llava} | {
    f"qwen3-vl-{size}": partial(qwen_shapes.qwen3_vl, size) for size in qwen_shapes.SHAPES
}


def save(shape: str, folder: Path, device: torch.device) -> int:
    """In bfloat16, with the weights drawn on the device. Gives their number."""
    config, processor = SHAPES[shape]()
    torch.manual_seed(0)
    with device:
        model = hf.AutoModelForImageTextToText.from_config(config, dtype=torch.bfloat16)
    _favour_letters(model, processor.tokenizer)
    model.save_pretrained(folder, max_shard_size="2GB")
    processor.save_pretrained(folder)
    return model.num_parameters()


def _favour_letters(model: Any, tokenizer: Any) -> None:
    """Any other token might end the reply, stand for an image, or be several in a second turn.

    Letters are also among the few answers whose log-probabilities flout keeps.
    """
    spelled = (tokenizer.encode(f" {one}", add_special_tokens=False) for one in ascii_lowercase)
    model.get_output_embeddings().weight.data[[token for [token] in spelled]] *= LETTER_WEIGHT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    print(f"Saved {save(options.shape, options.folder, device):,} weights in {options.folder}.")


if __name__ == "__main__":
    main()
