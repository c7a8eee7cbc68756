"""What the general shrinking cannot know about an architecture."""

from dataclasses import dataclass, field, replace

from support.zoo.configs import HEAD, WIDTH, WINDOW, part


@dataclass(frozen=True)
class Recipe:
    config: dict = field(default_factory=dict)  # Settings by dotted path, set after shrinking.
    images: dict = field(default_factory=dict)  # Arguments of the image processor.
    processor: dict = field(default_factory=dict)
    generation: dict = field(default_factory=dict)
    marker: str = "{image}"  # What the chat template writes for an image.
    named: dict = field(default_factory=dict)  # Special tokens, by the tokenizer's attribute.
    unnamed: tuple = ()
    like: str = ""  # Whose processor it uses, where transformers registers none for it.

    def plus(self, config=None, **others):
        return replace(self, config=self.config | (config or {}), **others)


def text(**settings):
    return {f"text_config.{name}": value for name, value in settings.items()}


def vision(**settings):
    return {f"vision_config.{name}": value for name, value in settings.items()}


def mrope(*sections):
    return {"text_config.rope_parameters.mrope_section": list(sections)}


def square(side):
    return {"height": side, "width": side}


def grids(side):
    return {"image_grid_pinpoints": [[side, 2 * side], [2 * side, side], [2 * side, 2 * side]]}


SLIDING = ["sliding_attention", "full_attention"] * 2
ROWS = tuple(f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7))
QWEN = Recipe(mrope(4, 6, 6), marker="<vision_start>{image}<vision_end>", like="qwen2_vl")
QWEN3 = QWEN.plus(mrope(6, 5, 5) | vision(num_position_embeddings=16), like="qwen3_vl")
QWEN3_5 = QWEN3.plus(mrope(2, 1, 1))
GLM = Recipe(mrope(4, 6, 6), marker="<image_start>{image}<image_end>", like="glm4v")
CLIP = Recipe(processor={"num_additional_image_tokens": 1})
NEXT = CLIP.plus(grids(56), images=grids(56))
GEMMA3 = Recipe(
    {"mm_tokens_per_image": 4, "image_token_index": "<image>"}, processor={"image_seq_length": 4}
)
GEMMA4 = Recipe(images={"max_soft_tokens": 70}, like="gemma4")
INTERNVL = Recipe({"image_token_id": "<context_image>"}, processor={"image_seq_length": 4})
IDEFICS3 = Recipe(
    vision(image_size=64, patch_size=16),
    images={"size": {"longest_edge": 128}, "max_image_size": {"longest_edge": 64}},
    processor={"image_seq_len": 4},
    unnamed=ROWS,
)
PIXTRAL = Recipe(
    vision(image_size=140), images={"patch_size": square(14)}, named={"image_token": "[IMG]"}
)
MINICPM = Recipe(
    {"insert_layer_id": 0} | vision(insert_layer_id=0) | mrope(2, 1, 1),
    images={"scale_resolution": 128, "max_slice_nums": 4},
)
GOT = Recipe(vision(image_size=1024, patch_size=16), images={"crop_to_patches": False})
MOLMO = Recipe(
    vision(num_position_embeddings=16) | {"adapter_config.vision_feature_layer": [1, 0]},
    images={"overlap_margins": [1, 1], "max_crops": 4},
)
MUSE = Recipe({"out_hidden_size": 4 * WIDTH})
DEEPSEEK_OCR = Recipe(
    {
        "vision_config.sam_config.downsample_channels": [HEAD, WIDTH],
        "vision_config.sam_config.image_size": 256,
    },
    images={"size": square(256), "tile_size": 128},
)

RECIPES = {
    "aria": Recipe(
        {"projector_patch_to_query_dict": {49: 8}} | vision(image_size=490, patch_size=70),
        images={"max_image_size": 490},
        processor={"size_conversion": {490: 8}},
    ),
    "aya_vision": Recipe(
        {"image_token_index": "<|IMG_PATCH|>"}, processor={"img_size": 56, "patch_size": 28}
    ),
    "cohere2_vision": Recipe(),
    "cohere_compass": QWEN3,
    "cosmos3_edge": QWEN.plus(mrope(6, 5, 5)),
    "cosmos3_omni": QWEN3,
    "deepseek_ocr2": DEEPSEEK_OCR.plus(text(num_experts_per_tok=2, mlp_layer_types=["dense", "sparse"])),
    "deepseek_vl": Recipe(processor={"num_image_tokens": 16}),
    "deepseek_vl_hybrid": Recipe(
        {"high_res_vision_config.image_size": 256},
        images={"high_res_size": square(256)},
        processor={"num_image_tokens": 16},
    ),
    "ernie4_5_vl_moe": GLM.plus(mrope(6, 6, 4) | text(moe_intermediate_size=[HEAD, HEAD // 2])),
    "gemma3": GEMMA3.plus(text(final_logit_softcapping=30.0)),
    "gemma4": GEMMA4.plus(
        {"vision_config": part("gemma4_vision")}
        | text(num_kv_shared_layers=2, final_logit_softcapping=30.0)
        | text(enable_moe_block=True, num_experts=4, top_k_experts=2, moe_intermediate_size=HEAD)
    ),
    "gemma4_unified": GEMMA4.plus({"vision_config": part("gemma4_unified_vision")}),
    "glm46v": GLM,
    "glm4v": GLM,
    "glm4v_moe": GLM.plus(mrope(2, 3, 3)),
    "glm5_next": Recipe(marker=GLM.marker),
    "glm_ocr": GLM,
    "glmga": GLM.plus(like="glm46v"),
    "got_ocr2": GOT,
    "granite4_vision": NEXT,
    "granite_docling": Recipe(vision(scale_factor=2), processor={"image_seq_len": 4}, unnamed=ROWS),
    "hunyuan_vl": GLM.plus(mrope(4, 4, 4, 4) | text(head_dim=HEAD)),
    "hy_v4_vl": Recipe(mrope(4, 2, 2)),
    "idefics2": Recipe(
        images={"size": {"shortest_edge": 64, "longest_edge": 128}}, processor={"image_seq_len": 8}
    ),
    "idefics3": IDEFICS3,
    "internvl": INTERNVL,
    "janus": Recipe(vision(num_image_tokens=16), processor={"num_image_tokens": 16}),
    "kimi_k25": Recipe(images={"max_patches": 96}),
    "lfm2_vl": Recipe(
        text(num_hidden_layers=4, layer_types=["conv", "full_attention"] * 2),
        images={"tile_size": 64, "max_tiles": 4, "min_image_tokens": 4, "max_image_tokens": 16},
    ),
    "lighton_ocr": PIXTRAL,
    "llama4": Recipe(
        {"image_token_index": "<|patch|>"}
        | vision(intermediate_size=4 * WIDTH, vision_output_dim=WIDTH),
        images={"max_patches": 4},
    ),
    "llava": CLIP,
    "llava_next": NEXT,
    "llava_next_video": NEXT,
    "llava_onevision": Recipe(grids(56), images=grids(56), processor={"num_image_tokens": 16}),
    "minicpm_ocr": MINICPM,
    "minicpmv4_6": MINICPM,
    "minicpmv4_7": MINICPM,
    "minimax_m3_vl": Recipe({"merged_hidden_size": 4 * WIDTH}),
    "mistral3": PIXTRAL,
    "mistral_large4": PIXTRAL,
    "mllama": Recipe(
        text(num_hidden_layers=4, cross_attention_layers=[1])
        | vision(intermediate_layers_indices=[0], vision_output_dim=2 * WIDTH)
    ),
    "molmo2": MOLMO,
    "molmo3": MOLMO,
    "muse_glimmer": MUSE,
    "muse_spark": MUSE,
    "ovis2": Recipe(processor={"image_seq_length": 16}),
    "paddleocr_vl": QWEN,
    "qianfan_ocr": INTERNVL,
    "qwen2_5_omni_thinker": QWEN.plus(like="qwen2_5_omni"),
    "qwen2_5_vl": QWEN,
    "qwen2_vl": QWEN,
    "qwen3_5": QWEN3_5,
    "qwen3_5_moe": QWEN3_5,
    "qwen3_omni_moe_thinker": QWEN3.plus(like="qwen3_omni_moe"),
    "qwen3_vl": QWEN3,
    "qwen3_vl_moe": QWEN3,
    "qwen4": QWEN3,
    "qwen4_exp": QWEN3,
    "qwen4_moe": QWEN3,
    "smolvlm": IDEFICS3,
    "unlimited_ocr": DEEPSEEK_OCR,
    "video_llava": CLIP,
    "vipllava": CLIP.plus({"vision_feature_layer": [-2, -1]}),
}

CANNOT_BE_BUILT = {
    "evolla": "It reads proteins, not images.",
    "fast_vlm": "Its vision tower needs timm.",
    "gemma3n": "Its vision tower needs timm.",
    "mistral4": "It is a text model, with no vision tower and no processor.",
    "perception_lm": "Its vision tower needs timm.",
    "pi0": "It gives a robot's actions, not text.",
    "pi05": "It gives a robot's actions, not text.",
    "shieldgemma2": "It is a classifier: its processor refuses text.",
}
