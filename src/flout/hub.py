"""Weights from the Hugging Face Hub or a folder, pinned to one exact revision."""

import os
from dataclasses import dataclass
from pathlib import Path

from flout.errors import ModelError
from flout.hashing import digest, file_digest, folder_files

SMALL_FILES = ["*.json", "*.txt", "*.jinja", "*.model", "*.tiktoken"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


@dataclass(frozen=True)
class Weights:
    revision: str
    """A commit of the Hub repository, or a hash of the folder's files."""
    folder: str


def fetch(model_id: str, revision: str | None, token_env: str | None = None) -> Weights:
    if Path(model_id).is_dir():
        folder = Path(model_id).absolute()
        hashes = {str(path.relative_to(folder)): file_digest(path) for path in folder_files(folder)}
        return Weights(digest(hashes), str(folder))
    token = os.getenv(token_env) if token_env else None
    if token_env and not token:
        raise ModelError(f"'{model_id}' needs a token: set {token_env}.")
    folder = _download(model_id, revision, [*SMALL_FILES, "*.safetensors"], token)
    if not any(folder.glob("*.safetensors")):
        _download(model_id, folder.name, ["pytorch_model*.bin"], token)
    return Weights(folder.name, str(folder))


def locate(model_id: str, weights: Weights, token_env: str | None = None) -> str:
    """The pinned folder, fetched again if the Hub's cache was cleared or is elsewhere."""
    if Path(weights.folder).is_dir():
        return weights.folder
    return fetch(model_id, weights.revision, token_env).folder


def _download(model_id: str, revision: str | None, patterns: list[str], token: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(
                model_id,
                revision=revision,
                allow_patterns=patterns,
                ignore_patterns=OTHER_RUNTIMES,
                token=token,
            )
        )
    except (OSError, ValueError) as error:
        raise ModelError(
            f"'{model_id}' is not a folder, and revision '{revision or 'main'}' of it could not "
            "be fetched from the Hugging Face Hub. Check `id`, `revision` and the network, and "
            f"set HF_TOKEN for gated weights. The Hub client said: {error}"
        ) from error
