"""Chat models with a few random weights, saved to a folder. The tokenizer is SmolVLM's."""

import json

import pytest
import torch
import transformers as hf

from flout.models import hub

SIZE = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
QWEN_TOKENS = ["<|vision_start|>", "<|image_pad|>", "<|vision_end|>", "<|video_pad|>"]


def _template(image):
    parts = "{% for part in messages[0].content %}{{ part.text or '" + image + "' }} {% endfor %}"
    return f"USER: {parts}ASSISTANT:" + "{% if enable_thinking %} Hm.{% endif %}"


def tokenizer_of_smolvlm():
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
    tokenizer = tokenizer or tokenizer_of_smolvlm()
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


def scripted(folder, words, special=(), prompt_end="", turn_end="", **generation):
    """A LLaVA whose next token follows from its last alone: after the prompt come `words`.

    Wherever its first choice is ruled out, it says "maybe".
    """
    tokenizer = word_tokenizer(["USER ASSISTANT : maybe", *map(str, range(100, 120))])
    tokenizer.add_tokens([one for one in words if one not in special and one != "</s>"])
    tokenizer.add_tokens(list(special), special_tokens=True)
    model = hf.LlavaForConditionalGeneration.from_pretrained(llava(folder, tokenizer))
    chain = tokenizer.convert_tokens_to_ids([prompt_end or ":", *words])
    text_model, head = model.model.language_model, model.lm_head.weight.data.zero_()
    text_model.embed_tokens.weight.data = torch.eye(*head.shape)
    for layer in text_model.layers:
        layer.self_attn.o_proj.weight.data.zero_()
        layer.mlp.down_proj.weight.data.zero_()
    head[tokenizer.convert_tokens_to_ids("maybe")] = 0.5
    head[chain[1:], chain[:-1]] = 1
    model.save_pretrained(folder)
    if "suppress_tokens" in generation:
        generation["suppress_tokens"] = tokenizer.convert_tokens_to_ids(
            generation["suppress_tokens"]
        )
    settings = {"eos_token_id": tokenizer.eos_token_id} | generation
    (folder / "generation_config.json").write_text(json.dumps(settings))
    reply = "{% if messages[1] %}{{ messages[1].content[0].text }}" + turn_end
    ending = reply + "{% else %}" + prompt_end + "{% endif %}"
    (folder / "chat_template.jinja").write_text(_template("<image>").partition("{% if")[0] + ending)
    return folder


def qwen(folder, name):
    tokenizer = tokenizer_of_smolvlm()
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


def _with_tokens(**named):
    tokenizer = hf.AutoTokenizer.from_pretrained(
        tokenizer_of_smolvlm().name_or_path, extra_special_tokens=named
    )
    return tokenizer, {name: tokenizer.convert_tokens_to_ids(one) for name, one in named.items()}


def _saved(folder, config, processor):
    torch.manual_seed(0)
    model = hf.AutoModelForImageTextToText.from_config(config)
    for weight in model.parameters():  # Gemma's projection starts as zeros, which hide the image.
        if weight.dim() == 2 and not weight.any():
            torch.nn.init.normal_(weight)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def qwen3_vl(folder):
    names = ["vision_start_token", "image_token", "vision_end_token", "video_token"]
    tokenizer, ids = _with_tokens(**dict(zip(names, QWEN_TOKENS, strict=True)))
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [6, 5, 5]}
    config = hf.Qwen3VLConfig(
        text_config=_text(tokenizer)
        | {
            "num_hidden_layers": 3,
            "num_key_value_heads": 1,
            "head_dim": 32,
            "rope_parameters": rope,
        },
        vision_config={"depth": 2, "num_heads": 2, "hidden_size": 32, "intermediate_size": 32}
        | {"out_hidden_size": 64, "deepstack_visual_indexes": [0, 1], "initializer_range": 0.3},
        **{f"{name}_id": token for name, token in ids.items()},
    )
    images = hf.Qwen2VLImageProcessor(
        size={"shortest_edge": 64**2, "longest_edge": 128**2}, patch_size=16
    )
    template = _template("".join(QWEN_TOKENS[:3]))
    return _saved(
        folder, config, hf.Qwen3VLProcessor(images, tokenizer, hf.Qwen3VLVideoProcessor(), template)
    )


def gemma3(folder):
    """Its window is shorter than a prompt, so that it slides."""
    tokenizer, ids = _with_tokens(boi_token="<boi>", eoi_token="<eoi>", image_token="<soft>")
    layers = {"layer_types": ["sliding_attention", "full_attention"], "sliding_window": 12}
    config = hf.Gemma3Config(
        text_config=_text(tokenizer) | layers | {"num_key_value_heads": 1, "head_dim": 32},
        vision_config=SIZE | {"num_hidden_layers": 1, "image_size": 64, "patch_size": 16},
        mm_tokens_per_image=4,
        tie_word_embeddings=False,
        **{f"{name}_index": token for name, token in ids.items()},
    )
    images = hf.Gemma3ImageProcessorPil(size={"height": 64, "width": 64})
    return _saved(folder, config, hf.Gemma3Processor(images, tokenizer, _template("<boi>"), 4))


def internvl(folder, text_type="qwen2"):
    tokenizer, ids = _with_tokens(
        start_image_token="<img>",
        end_image_token="</img>",
        context_image_token="<IMG>",
        video_token="<video>",
    )
    config = hf.InternVLConfig(
        text_config=_text(tokenizer) | {"model_type": text_type, "num_key_value_heads": 1},
        vision_config=SIZE
        | {"num_hidden_layers": 1, "image_size": [56, 56], "patch_size": [14, 14]},
        image_token_id=ids["context_image_token"],
        image_seq_length=4,
    )
    images = hf.GotOcr2ImageProcessor(size={"height": 56, "width": 56})
    videos = hf.InternVLVideoProcessor()
    return _saved(
        folder, config, hf.InternVLProcessor(images, tokenizer, videos, 4, _template("<IMG>"))
    )


def llava_onevision(folder):
    tokenizer, ids = _with_tokens(image_token="<image>", video_token="<video>")
    grids = {"image_grid_pinpoints": [[32, 32], [32, 64], [64, 32]]}
    config = hf.LlavaOnevisionConfig(
        text_config=_text(tokenizer) | {"model_type": "qwen2", "num_key_value_heads": 1},
        vision_config=SIZE
        | {
            "model_type": "siglip_vision_model",
            "num_hidden_layers": 1,
            "image_size": 32,
            "patch_size": 16,
        },
        **{f"{name}_index": token for name, token in ids.items()},
        **grids,
    )
    images = hf.LlavaOnevisionImageProcessor(size={"height": 32, "width": 32}, **grids)
    videos = hf.LlavaOnevisionVideoProcessor()
    processor = hf.LlavaOnevisionProcessor(
        images, tokenizer, videos, 4, "full", _template("<image>")
    )
    return _saved(folder, config, processor)


def smolvlm2(folder):
    tokenizer = tokenizer_of_smolvlm()
    config = hf.SmolVLMConfig(
        text_config=_text(tokenizer) | {"model_type": "llama"},
        vision_config=SIZE | {"num_hidden_layers": 1, "image_size": 64, "patch_size": 16},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
    )
    side = {"longest_edge": 64}
    images = hf.SmolVLMImageProcessor(size=side, max_image_size=side, do_image_splitting=False)
    videos = hf.SmolVLMVideoProcessor()
    return _saved(
        folder, config, hf.SmolVLMProcessor(images, tokenizer, videos, 4, _template("<image>"))
    )


def idefics3(folder, tokenizer):
    """It cuts a photograph into up to four tiles, beside the whole."""
    side = {"longest_edge": 32}
    images = hf.Idefics3ImageProcessorPil(size={"longest_edge": 64}, max_image_size=side)
    processor = hf.Idefics3Processor(images, tokenizer, 1, _template("<image>"))
    config = hf.Idefics3Config(
        text_config=_text(tokenizer) | {"model_type": "llama"},
        vision_config=SIZE
        | {"num_hidden_layers": 1, "image_size": 32, "patch_size": 16, "initializer_range": 0.3},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
    )
    return _saved(folder, config, processor)


def blip(folder):
    """BLIP-VQA, with a tokenizer that knows few words."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "is", "the", "cup", "red", "what"]
    words += map(str, range(200))
    tokenizer = hf.BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    wide = {"num_hidden_layers": 2, "initializer_range": 0.3}
    config = hf.BlipConfig(
        text_config=SIZE | wide | {"vocab_size": len(words), "bos_token_id": 2, "sep_token_id": 3},
        vision_config=SIZE | wide | {"image_size": 32, "patch_size": 16},
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    hf.BlipForQuestionAnswering(config).save_pretrained(folder)
    images = hf.BlipImageProcessorPil(size={"height": 32, "width": 32})
    hf.BlipProcessor(images, tokenizer).save_pretrained(folder)
    return folder


MAKERS = {
    "llava": llava,
    "qwen2_vl": lambda folder: qwen(folder, "Qwen2VL"),
    "qwen2_5_vl": lambda folder: qwen(folder, "Qwen2_5_VL"),
    "qwen3_vl": qwen3_vl,
    "gemma3": gemma3,
    "internvl": internvl,
    "internvl_on_qwen3": lambda folder: internvl(folder, "qwen3"),
    "llava_onevision": llava_onevision,
    "smolvlm2": smolvlm2,
}


def some(*quick, of):
    """Parameters for a test. All but the quick ones are left to `make test-long`."""
    return [pytest.param(one, marks=[] if one in quick else pytest.mark.long) for one in of]
