"""Chat models with a few random weights, saved to a folder. The tokenizer is SmolVLM's."""

import torch
import transformers as hf

from flout.models import hub

SIZE = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
QWEN_TOKENS = ["<|vision_start|>", "<|image_pad|>", "<|vision_end|>", "<|video_pad|>"]


def _template(image):
    parts = "{% for part in messages[0].content %}{{ part.text or '" + image + "' }} {% endfor %}"
    return f"USER: {parts}ASSISTANT:"


def _tokenizer():
    folder = hub.fetch("HuggingFaceTB/SmolVLM-256M-Instruct", None).folder
    return hf.AutoTokenizer.from_pretrained(folder)


def _text(tokenizer):
    ends = {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": tokenizer.bos_token_id}
    return (
        SIZE
        | ends
        | {"num_hidden_layers": 2, "vocab_size": len(tokenizer), "initializer_range": 0.3}
    )


def word_tokenizer(texts):
    """So few tokens that a model with it is small enough to keep in the repository."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    words = Tokenizer(models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    special = {"unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}
    trainer = trainers.WordLevelTrainer(special_tokens=[*special.values(), "<image>"])
    words.train_from_iterator(texts, trainer)
    return hf.PreTrainedTokenizerFast(tokenizer_object=words, **special)


def llava(folder, tokenizer=None):
    tokenizer = tokenizer or _tokenizer()
    config = hf.LlavaConfig(
        vision_config=hf.CLIPVisionConfig(
            **SIZE, num_hidden_layers=2, image_size=32, patch_size=16
        ),
        text_config=hf.LlamaConfig(**_text(tokenizer)),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
    )
    torch.manual_seed(0)
    hf.LlavaForConditionalGeneration(config).save_pretrained(folder)
    hf.LlavaProcessor(
        hf.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32),
        tokenizer,
        patch_size=16,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=_template("<image>"),
    ).save_pretrained(folder)
    return folder


def qwen(folder, name):
    tokenizer = _tokenizer()
    tokenizer.add_tokens(QWEN_TOKENS, special_tokens=True)
    tokenizer.image_token = QWEN_TOKENS[1]
    ids = tokenizer.convert_tokens_to_ids(QWEN_TOKENS)
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [4, 6, 6]}
    vision = {"depth": 1, "num_heads": 2, "hidden_size": 64, "initializer_range": 0.3} | (
        {"embed_dim": 32}
        if name == "Qwen2VL"
        else {"out_hidden_size": 64, "intermediate_size": 32, "fullatt_block_indexes": [0]}
    )
    config = getattr(hf, f"{name}Config")(
        text_config=_text(tokenizer) | {"num_key_value_heads": 1, "rope_parameters": rope},
        vision_config=vision,
        **dict(
            zip(
                [
                    "vision_start_token_id",
                    "image_token_id",
                    "vision_end_token_id",
                    "video_token_id",
                ],
                ids,
                strict=True,
            )
        ),
    )
    torch.manual_seed(0)
    getattr(hf, f"{name}ForConditionalGeneration")(config).save_pretrained(folder)
    hf.Qwen2VLImageProcessorPil(
        size={"shortest_edge": 56**2, "longest_edge": 140**2}
    ).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "chat_template.jinja").write_text(_template("".join(QWEN_TOKENS[:3])))
    return folder


MAKERS = {
    "llava": llava,
    "qwen2_vl": lambda folder: qwen(folder, "Qwen2VL"),
    "qwen2_5_vl": lambda folder: qwen(folder, "Qwen2_5_VL"),
}
