"""Which of flout's extras has a library that turns out to be missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from flout.errors import FloutError

MODULES = {
    "report": "anyascii fontTools matplotlib pylatexenc rouge_score sacrebleu sklearn statsmodels "
    "umap",
    "raters": "fastapi multipart python_multipart starlette uvicorn",
    "hub": "huggingface_hub",
    "local": "bert_score peft safetensors sentence_transformers torch torchvision transformers",
    "hosted": "anthropic boto3 genai_prices google httpx2 openai",
    "demo": "skimage",
}


@contextmanager
def hints() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        name = (error.name or "").partition(".")[0]
        if not (extra := next((one for one in MODULES if name in MODULES[one].split()), None)):
            raise
        raise FloutError(
            f"This needs {name}: install flout with its `{extra}` extra, as flout[{extra}]."
        ) from None
