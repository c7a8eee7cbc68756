"""A tiny LLaVA with random weights, from a folder: an architecture off the fast path."""

import pytest
import torch
import transformers as hf
from PIL import Image

import plain
from flout import hub, images
from flout.config.models import model_config
from flout.models.backends import local
from flout.models.types import Request

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("fast_path")]

TEMPLATE = (
    "USER: {% for part in messages[0].content %}{{ part.text or '<image>' }} {% endfor %}ASSISTANT:"
)


def save_llava(folder):
    borrowed = hub.fetch("HuggingFaceTB/SmolVLM-256M-Instruct", None).folder
    tokenizer = hf.AutoTokenizer.from_pretrained(borrowed)
    size = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = hf.LlavaConfig(
        vision_config=hf.CLIPVisionConfig(
            **size, num_hidden_layers=2, image_size=32, patch_size=16
        ),
        text_config=hf.LlamaConfig(
            **size, num_hidden_layers=1, vocab_size=len(tokenizer), initializer_range=1.0
        ),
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
        chat_template=TEMPLATE,
    ).save_pretrained(folder)


def test_llava_takes_the_general_path_and_gives_the_text_of_plain_generate(tmp_path, caplog):
    save_llava(tmp_path / "llava")
    config = model_config({"backend": "transformers", "id": str(tmp_path / "llava")})
    engine = local.load(config, local.pin(config))
    assert "not proven on the architecture 'llava'" in caplog.text
    path = str(tmp_path / "red.png")
    Image.new("RGB", (40, 30), "red").save(path)
    image = images.ImageRef(path, images.check([path])[path])
    requests = [Request(prompt, image, 5) for prompt in ("What?", "Is the small red thing a cup?")]
    texts = [reply.text for _, reply in engine.replies(requests)]
    assert texts == [
        plain.generate(engine.model, engine.processor, image.open(), one.prompt, 5)
        for one in requests
    ]
    assert texts[0] != texts[1]
