"""Weights from the Hugging Face Hub or a folder, pinned to one exact revision."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from flout.errors import ModelError
from flout.storage.fingerprints import FINGERPRINTS, Fingerprints, changed_during_the_run
from flout.storage.hashing import digest, folder_files
from flout.storage.pin_notes import revision_name

SMALL_FILES = ["*.json", "*.txt", "*.jinja", "*.model", "*.tiktoken"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*"]

_RESOLVED: ContextVar[tuple[Mapping[str, str], dict[str, str]] | None] = ContextVar(
    "resolved", default=None
)


@dataclass(frozen=True)
class Weights:
    revision: str
    """A commit of the Hub repository, or a hash of the folder's files."""
    folder: str


@contextmanager
def keeping(earlier: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """In here, a branch or tag stands for the commit that it did before. Gives those in use."""
    token = _RESOLVED.set((earlier, resolved := dict[str, str]()))
    try:
        yield resolved
    finally:
        _RESOLVED.reset(token)


def fetch(model_id: str, revision: str | None, token_env: str | None = None) -> Weights:
    if Path(model_id).is_dir():
        folder = Path(model_id).absolute()
        return Weights(_folder_revision(folder), str(folder))
    token = os.getenv(token_env) if token_env else None
    if token_env and not token:
        raise ModelError(f"'{model_id}' needs a token: set {token_env}.")
    name, (earlier, resolved) = revision_name(model_id, revision), _RESOLVED.get() or ({}, {})
    folder = _download(
        model_id, earlier.get(name, revision), [*SMALL_FILES, "*.safetensors"], token
    )
    resolved[name] = folder.name
    if not any(folder.glob("*.safetensors")):
        _download(model_id, folder.name, ["pytorch_model*.bin"], token)
    return Weights(folder.name, str(folder))


def locate(model_id: str, weights: Weights, token_env: str | None = None) -> str:
    """The pinned folder, fetched again if the Hub's cache was cleared or is elsewhere."""
    if Path(weights.folder).is_dir():
        is_own_folder = len(weights.revision) == 64  # A commit has 40 digits.
        if is_own_folder and _folder_revision(Path(weights.folder)) != weights.revision:
            raise changed_during_the_run(weights.folder)
        return weights.folder
    return fetch(model_id, weights.revision, token_env).folder


def _folder_revision(folder: Path) -> str:
    known = Fingerprints(FINGERPRINTS)
    return digest({str(path.relative_to(folder)): known.of(path) for path in folder_files(folder)})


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
