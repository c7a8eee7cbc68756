"""Shrink an architecture's default config, keeping each kind of layer that it has."""

import transformers as hf

# Every part has the same width, so that the parts fit whatever their settings are called.
WIDTH, HEAD, WINDOW, HEADS = 128, 32, 16, 4
PATCHES_A_SIDE = 4
LAYER_COUNTS = """num_hidden_layers depth layers num_layers encoder_layers decoder_layers
    num_decoder_layers num_global_layers resampler_depth""".split()
# The most that each setting may be.
NAMES_BY_SIZE = {
    WIDTH: """hidden_size embed_dim d_model out_hidden_size text_hidden_size projection_dim
        encoder_hidden_size word_embed_proj_dim projector_hidden_size projection_hidden_size
        projection_hidden_dim projection_intermediate_size alignment_intermediate_size output_dim
        intermediate_size intermediate_size_mlp dense_intermediate_size ffn_dim encoder_ffn_dim
        decoder_ffn_dim d_ff mlp_dim adapter_in_dim adapter_out_dim adapter_input_size
        projector_input_dim projector_output_dim vision_hidden_size image_token_embed_dim
        ple_embed_dim codebook_dim mm_embed_dim output_proj_dims
        decoder_hidden_size decoder_intermediate_size""",
    HEAD: """head_dim swa_head_dim v_head_dim d_kv resampler_head_dim linear_head_dim
        linear_key_head_dim linear_value_head_dim index_head_dim indexer_head_dim
        query_pre_attn_scalar kv_lora_rank q_lora_rank hc_lowrank hidden_size_per_layer_input
        moe_intermediate_size shared_expert_intermediate_size shared_experts_intermediate_size
        shared_intermediate_size moe_shared_expert_intermediate_size share_expert_dim
        moe_hidden_size downsample_hidden_size base_channels latent_channels output_channels""",
    HEADS: """num_attention_heads num_heads attention_heads encoder_attention_heads
        decoder_attention_heads swa_num_attention_heads num_sliding_attention_heads
        resampler_n_heads linear_num_heads linear_num_value_heads
        num_experts num_local_experts n_routed_experts moe_num_experts index_kpool
        index_block_size""",
    2: """linear_num_key_heads swa_num_key_value_heads num_experts_per_tok moe_k moe_topk
        index_topk_blocks""",
    1: "n_group topk_group first_k_dense_replace num_res_blocks",
    # With few heads, a sparse layer's scores tie at zero, and any choice of keys is right.
    24: "index_n_heads indexer_n_heads",
    8: "num_query_tokens resampler_n_latents",
    WINDOW: """sliding_window sliding_window_size attention_chunk_size chunk_size floor_scale
        index_topk indexer_budget log_scaling_n_floor qk_rope_head_dim qk_nope_head_dim
        ssm_state_size""",
    64: "codebook_size num_embeddings rel_extent position_embedding_size",
}
SIZES = {name: size for size, names in NAMES_BY_SIZE.items() for name in names.split()}
# These list layers by their numbers.
LAYER_NUMBERS = {
    "deepstack_visual_indexes": [0, 1],
    "fullatt_block_indexes": [1],
    "global_attn_indexes": [1],
}


def shrunk(model_type, changes):
    """The settings as a dict. `changes` has dotted paths, such as `text_config.head_dim`."""
    settings = _shrink(hf.AutoConfig.for_model(model_type).to_dict())
    for path, value in changes.items():
        *parents, name = path.split(".")
        part = settings
        for parent in parents:
            part = part[parent]
        part[name] = value
    return settings


def part(model_type):
    """The shrunk settings of a part that the default config leaves out."""
    return shrunk(model_type, {})


def _shrink(settings):
    small = settings | _fewer_layers(settings)
    for name, value in small.items():
        if isinstance(value, dict) and "model_type" in value:
            small[name] = _shrink(value)
        elif name in SIZES and isinstance(value, int):
            small[name] = min(value, SIZES[name])
        elif name in LAYER_NUMBERS:
            small[name] = LAYER_NUMBERS[name]
    if heads := settings.get("num_key_value_heads"):
        latent = "kv_lora_rank" in settings
        in_tower = "patch_size" in settings and heads == settings.get("num_attention_heads")
        small["num_key_value_heads"] = HEADS if latent or in_tower else 2
    for name in ("qk_head_dim", "number_of_conv_states"):  # The config works them out again.
        small.pop(name, None)
    if "image_size" in settings and "patch_size" in settings:
        patch = settings["patch_size"]
        side = PATCHES_A_SIDE * (patch[0] if isinstance(patch, list) else patch)
        small["image_size"] = [side, side] if isinstance(settings["image_size"], list) else side
    if settings.get("window_size", 0) > 100:  # This window is in pixels, not patches.
        small["window_size"] = PATCHES_A_SIDE * settings["patch_size"]
    if "tie_word_embeddings" in settings:  # With tied random weights, a model repeats itself.
        small["tie_word_embeddings"] = False
    return small


def _fewer_layers(settings):
    """One layer of each kind, then the last two again, so that each feeds a later layer."""
    fewer = {name: 2 for name in LAYER_COUNTS if settings.get(name)}
    count = settings.get("num_hidden_layers")
    if not count:
        return fewer
    lists = {
        name: value
        for name, value in settings.items()
        if isinstance(value, list) and len(value) == count
    }
    numbered = [name for name, value in lists.items() if value == list(range(count))]
    kinds = [[lists[name][at] for name in lists if name not in numbered] for at in range(count)]
    kept = [at for at, kind in enumerate(kinds) if kinds.index(kind) == at]
    kept += (kept * 2)[-2:]
    fewer |= {name: [value[at] for at in kept] for name, value in lists.items()}
    fewer |= {name: list(range(len(kept))) for name in numbered}
    if own := {int(at): one for at, one in settings.get("per_layer_config", {}).items()}:
        fewer["per_layer_config"] = {
            str(new): {name: _unlike(name, value, settings) for name, value in own[old].items()}
            for new, old in enumerate(kept)
            if old in own
        }
    return fewer | {"num_hidden_layers": len(kept)}


def _unlike(name, value, settings):
    """A layer's own size stays larger or smaller than that of the others."""
    usual = SIZES.get(name, HEADS)
    return usual * 2 if value > settings[name] else usual // 2
