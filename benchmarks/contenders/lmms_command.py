"""lmms-eval's own command, with its `huggingface` model set up as flout runs SmolVLM."""

from typing import Any

import transformers
from lmms_eval.__main__ import cli_evaluate
from lmms_eval.models.chat import huggingface

from contenders.lmms import like_flout

if __name__ == "__main__":
    construct = huggingface.Huggingface.__init__

    def constructed(model: Any, *given: Any, **named: Any) -> None:
        construct(model, *given, **named)
        like_flout(model, "float32", tiling=False)

    huggingface.AutoModel = transformers.AutoModelForImageTextToText
    huggingface.Huggingface.__init__ = constructed
    cli_evaluate()
