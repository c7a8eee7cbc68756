"""What the general shrinking cannot know about an architecture."""

from dataclasses import dataclass, field, replace

from tokenizers import AddedToken, Regex
from tokenizers.normalizers import Normalizer, Replace

from support.zoo.configs import HEAD, WIDTH, WINDOW, part
from support.zoo.tokens import Id


@dataclass(frozen=True)
class Recipe:
    config: dict = field(default_factory=dict)  # Settings by dotted path, set after shrinking.
    images: dict = field(default_factory=dict)  # Arguments of the image processor.
    processor: dict = field(default_factory=dict)
    videos: dict = field(default_factory=dict)
    tokenizer: dict = field(default_factory=dict)
    generation: dict = field(default_factory=dict)
    marker: str = "{image}"  # What the chat template writes for an image.
    named: dict = field(default_factory=dict)  # Special tokens, by the tokenizer's attribute.
    unnamed: tuple = ()
    without: tuple = ()  # Attributes that the tokenizer must not have.
    starts_itself: bool = False  # The processor writes the first token, not the tokenizer.
    normalizer: Normalizer | None = None
    gain: float = 1.5  # Of the weights. At 1, attention would average the prompt away.
    like: str = ""  # Whose processor it uses, where transformers registers none for it.
    processor_class: str = ""
    sound_class: str = ""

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
ROPE = {"rope_type": "default", "rope_theta": 10000.0, "mrope_section": [6, 6, 4]}
OVIS_MARKS = [f"<IMG_{name}>" for name in ("START", "GRID", "COL", "ROW", "END")]
CODES = range(64)
ROWS = tuple(f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7))
QWEN = Recipe(mrope(4, 6, 6), marker="<vision_start>{image}<vision_end>", like="qwen2_vl")
QWEN3 = QWEN.plus(mrope(6, 5, 5) | vision(num_position_embeddings=16), like="qwen3_vl")
QWEN3_5 = QWEN3.plus(mrope(2, 1, 1))
QWEN4 = QWEN3.plus(text(ple_layer_ids=[3], ngram_vocab_size_base=500, split_ngram_parts=2))
OMNI = Recipe(
    {"vision_start_token_id": Id("<vision_bos>")}, marker="<vision_bos>{image}<vision_eos>"
)
BLIP2 = Recipe(marker="", without=("image_token",))
GLM = Recipe(mrope(4, 6, 6), marker="<image_start>{image}<image_end>", like="glm4v")
CLIP = Recipe(processor={"num_additional_image_tokens": 1})
NEXT = CLIP.plus(grids(56), images=grids(56))
GEMMA3 = Recipe(
    {"mm_tokens_per_image": 4, "image_token_index": Id("<image>")},
    processor={"image_seq_length": 4},
)
GEMMA4 = Recipe(images={"max_soft_tokens": 70}, like="gemma4")
INTERNVL = Recipe({"image_token_id": Id("<context_image>")}, processor={"image_seq_length": 4})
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
    "apertus1p5": Recipe(
        {"image_token_offset": Id("<code0>"), "audio_token_offset": Id("<code64>")},
        images={"size": {"min_pixels": 32**2, "max_pixels": 80**2}},
        unnamed=[f"<code{code}>" for code in range(128)],
    ),
    "aria": Recipe(
        {"projector_patch_to_query_dict": {196: 8}} | vision(image_size=980, patch_size=70),
        processor={"size_conversion": {980: 8}},
    ),
    "aya_vision": Recipe(
        {"image_token_index": Id("<|IMG_PATCH|>")}, processor={"img_size": 56, "patch_size": 28}
    ),
    "blip": Recipe(gain=2.5),
    "blip-2": BLIP2,
    "chameleon": Recipe(
        {"vq_config.resolution": 64},
        images={"size": {"shortest_edge": 64}, "crop_size": square(64)},
        processor={"image_seq_length": 16},
        unnamed=[f"IMGIMG{chr(65 + code // 10)}{chr(65 + code % 10)}Z" for code in CODES],
        tokenizer={"sep_token": "<sep>"},
    ),
    "cohere2_vision": Recipe(images={"patch_size": 2}),
    "cohere_compass": Recipe(
        text(num_hidden_layers=4, layer_types=SLIDING, logit_scale=0.25)
        | text(rope_parameters={"sliding_attention": ROPE, "full_attention": None}),
        marker=QWEN.marker,
        named={"image_token": "<|IMAGE_PAD|>"},
    ),
    "cosmos3_edge": QWEN.plus(mrope(6, 5, 5), tokenizer={"return_mm_token_type_ids": True}),
    "cosmos3_omni": QWEN3,
    "deepseek_ocr2": DEEPSEEK_OCR.plus(  # Its number of queries fixes the image size.
        {"vision_config.sam_config.image_size": 1024}
        | text(num_experts_per_tok=2, mlp_layer_types=["dense", "sparse", "sparse"]),
        images={"max_patches": 2},
        gain=2.5,
    ),
    "deepseek_vl": Recipe(processor={"num_image_tokens": 16}),
    "deepseek_vl_hybrid": Recipe(
        {"high_res_vision_config.image_size": 256},
        images={"high_res_size": square(256)},
        processor={"num_image_tokens": 16},
    ),
    "diffusion_gemma": GEMMA4.plus(
        {"canvas_length": 8} | text(num_experts=4, top_k_experts=2, moe_intermediate_size=HEAD),
        named={f"{name}_token": f"<{name}>" for name in ("audio", "boa", "eoa")},
    ),
    "dots3_note": Recipe(text(head_dim=3 * HEAD // 2)),
    "emu3": Recipe(
        {"vq_config.hidden_size": WIDTH},
        images={"min_pixels": 16**2, "max_pixels": 40**2},
        unnamed=["<|extra_200|>", *(f"<|visual token {code:06}|>" for code in CODES)],
    ),
    "ernie4_5_vl_moe": GLM.plus(
        mrope(6, 6, 4) | text(moe_intermediate_size=[HEAD, HEAD // 2]),
        videos={"draw_on_frames": False},
    ),
    "florence2": Recipe(
        vision(embed_dim=[HEAD] * 4, depths=[1] * 4, num_heads=[2] * 4, num_groups=[2] * 4),
        images={"size": square(128), "crop_size": square(128), "image_seq_length": 17},
        generation={"decoder_start_token_id": 1},
        marker="",
    ),
    "fuyu": Recipe(  # The processor drops the space that SentencePiece puts first.
        images={"size": square(150)},
        marker="",
        unnamed=[AddedToken(one, normalized=True) for one in ("|SPEAKER|", "|NEWLINE|")],
        normalizer=Replace(Regex(r"\A\|SPEAKER\|(?=.)"), " |SPEAKER|"),
    ),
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
    "granite4_vision": NEXT.plus(
        {"downsample_rate": "1/2", "deepstack_layer_map": [[-1, 0], [-2, 1]]}
        | {"spatial_target_layers": [0, 1, 1, 2]}
        | grids(128)
        | text(logits_scaling=4.0, residual_multiplier=0.5, attention_multiplier=0.2),
        images=grids(128),
        processor=CLIP.processor | {"downsample_rate": "1/2"},
    ),
    "granite_docling": Recipe(
        vision(scale_factor=2)
        | text(embedding_multiplier=2.0, attention_multiplier=0.2, residual_multiplier=0.5),
        processor={"image_seq_len": 4},
        unnamed=ROWS,
        gain=2.5,
    ),
    "hunyuan_vl": GLM.plus(mrope(4, 4, 4, 4) | text(head_dim=HEAD)),
    "hy_v4_vl": Recipe(mrope(4, 2, 2), marker=QWEN.marker),
    "idefics": Recipe(
        {"num_hidden_layers": 4, "cross_layer_interval": 2},
        images={"image_size": 56},
        marker="<image>",
    ),
    "idefics2": Recipe(
        images={"size": {"shortest_edge": 64, "longest_edge": 128}}, processor={"image_seq_len": 8}
    ),
    "idefics3": IDEFICS3,
    "inkling2": Recipe(text(n_layers_per_attn_res_block=2), gain=2.5),
    "inkling2_loop": Recipe(
        text(n_layers_per_attn_res_block=1, loop_layer_index_start=1, loop_layer_index_end=3)
    ),
    "inkling_mm_model": Recipe(vision(n_layers=2) | {"audio_config.mel_vocab_size": 16}),
    "instructblip": BLIP2,
    "internvl": INTERNVL,
    "janus": Recipe(vision(num_image_tokens=16), processor={"num_image_tokens": 16}),
    "kimi_k25": Recipe(text(head_dim=HEAD // 2), images={"max_patches": 96}),
    "kosmos-2": Recipe(processor_class="Kosmos2Processor"),
    "kosmos-2.5": Recipe(
        {"latent_query_num": 8} | text(scale_embedding=False),
        tokenizer={"max_patches": 16},
        processor={"num_image_tokens": 8},
        processor_class="Kosmos2_5Processor",
        gain=4,
        starts_itself=True,
    ),
    "lfm2_vl": Recipe(
        text(num_hidden_layers=4, layer_types=["conv", "full_attention"] * 2),
        images={"tile_size": 64, "max_tiles": 4, "min_image_tokens": 4, "max_image_tokens": 16},
    ),
    "lighton_ocr": PIXTRAL,
    "llama4": Recipe(
        {"image_token_index": Id("<|patch|>")}
        | vision(intermediate_size=4 * WIDTH, vision_output_dim=WIDTH),
        images={"max_patches": 4, "do_normalize": False},  # Normalizing gives bfloat16.
    ),
    "llava": CLIP,
    "llava_next": NEXT,
    "llava_next_video": NEXT,
    "llava_onevision": Recipe(grids(56), images=grids(56), processor={"num_image_tokens": 16}),
    "minicpm_ocr": MINICPM,
    "minicpmv4_6": MINICPM,
    "minicpmv4_7": MINICPM.plus({"newline_id": Id("Ċ")}),
    "minimax_m3_vl": Recipe(
        {"merged_hidden_size": 4 * WIDTH}
        | text(layer_types=["full_attention", "indexed_attention", "indexed_attention"])
        | text(
            mlp_layer_types=["dense", "sparse", "sparse"], rotary_dim=HEAD // 2, index_n_heads=2
        ),
        unnamed=[f"]<]{name}[>[" for name in ("image", "video", "start of image", "end of image")],
    ),
    "mistral3": PIXTRAL,
    "mistral_large4": PIXTRAL.plus(
        text(kv_source_layers=[0, 1, 2, 1, 4], indexer_types=[*["full"] * 3, "shared", "full"])
    ),
    "mllama": Recipe(
        text(num_hidden_layers=4, cross_attention_layers=[1])
        | vision(intermediate_layers_indices=[0], vision_output_dim=2 * WIDTH)
    ),
    "molmo2": MOLMO.plus({"image_patch_id": Id("<im_patch>")}),
    "molmo3": MOLMO,
    "muse_glimmer": MUSE,
    "muse_spark": MUSE.plus({"audio_config": {"hidden_sizes": [8] * 4, "out_hidden_size": WIDTH}}),
    "nemotron_h_omni": Recipe(
        text(mamba_num_heads=8, mamba_head_dim=HEAD, n_groups=2) | vision(max_img_size=256),
        images={"min_num_patches": 16, "max_num_patches": 96},
        sound_class="ParakeetFeatureExtractor",
    ),
    "ovis2": Recipe(
        {"image_token_id": Id("<IMG_ATOM>"), "visual_indicator_token_ids": Id(OVIS_MARKS)},
        processor={"image_seq_length": 16},
        unnamed=["<IMG_ATOM>", *OVIS_MARKS],
    ),
    "paddleocr_vl": QWEN,
    "paligemma": Recipe(images={"image_seq_length": 16}),
    "pp_chart2table": GOT.plus(vision(image_size=256), marker="<image>" * 16),
    "qianfan_ocr": INTERNVL.plus(marker="<image>"),
    "qwen2_5_omni_thinker": OMNI.plus(mrope(4, 6, 6), like="qwen2_5_omni"),
    "qwen2_5_vl": QWEN,
    "qwen2_vl": QWEN,
    "qwen3_5": QWEN3_5,
    "qwen3_5_moe": QWEN3_5,
    "qwen3_omni_moe_thinker": OMNI.plus(QWEN3.config, like="qwen3_omni_moe"),
    "qwen3_vl": QWEN3,
    "qwen3_vl_moe": QWEN3,
    "qwen4": QWEN3,
    "qwen4_exp": QWEN4.plus(
        text(indexer_n_heads=4, indexer_kv_heads=1, indexer_head_dim=HEAD)
        | text(indexer_budget=WINDOW, indexer_compress_ratio=4)
    ),
    "qwen4_moe": QWEN4,
    "smolvlm": IDEFICS3,
    "step3p7": Recipe(
        text(layer_types=SLIDING, sliding_window=WINDOW, num_sliding_attention_heads=8)
        | text(per_layer_config={at: {"num_attention_heads": 8} for at in (0, 2)})
        | vision(image_size=168),
        images={"patch_size": 112},
        gain=1.2,
    ),
    "t5gemma2": Recipe(
        {"encoder.mm_tokens_per_image": 4}
        | {path: Id("<image>") for path in ("image_token_index", "encoder.image_token_index")},
        processor=GEMMA3.processor,
    ),
    "unlimited_ocr": DEEPSEEK_OCR.plus(text(sliding_window=4)),
    "video_llava": CLIP,
    "vipllava": Recipe(
        {"vision_feature_layer": [-2, -1]},
        processor=CLIP.processor | {"vision_feature_select_strategy": "default"},
    ),
}

CANNOT_BE_BUILT = {
    "evolla": "It reads proteins, not images.",
    "fast_vlm": "Its vision tower needs timm.",
    "gemma3n": "Its vision tower needs timm.",
    "instructblipvideo": "Its processor takes videos, not images.",
    "udop": "Its processor needs Tesseract, or a box for each word.",
    "vision-encoder-decoder": "It joins any two models, and has no processor of its own.",
    "mistral4": "It is a text model, with no vision tower and no processor.",
    "perception_lm": "Its vision tower needs timm.",
    "pi0": "It gives a robot's actions, not text.",
    "pi05": "It gives a robot's actions, not text.",
    "pp_formulanet": "Its processor drops the text.",
    "shieldgemma2": "It is a classifier: its processor writes the prompts itself.",
}

# These processors load without the chat template. Pass `apply_chat_template` their tokenizer's.
TEMPLATE_IN_TOKENIZER_ONLY = """blip blip-2 chameleon florence2 fuyu git idefics
    instructblip kosmos-2 kosmos-2.5 pix2struct""".split()
