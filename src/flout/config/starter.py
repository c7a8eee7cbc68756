"""A config from what `flout measure` was told."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from flout import registry
from flout.errors import ConfigError, suggest

SMALL_GENERATOR = "smolvlm-500m"
SIGNS = {"gqa": "val_balanced_questions.json", "vqav2": "v2_OpenEnded_*", "hf": "*.parquet"}
Keys = dict[str, Any]


def models_named(
    names: Sequence[str], catalogue: Mapping[str, Any], base_url: str | None
) -> dict[str, Keys | None]:
    """By label. One from the catalogue needs no entry."""
    found: dict[str, Keys | None] = {}
    for name in names:
        backend, _, model_id = name.partition(":")
        if name in catalogue or name in registry.MODELS.installed():
            found[name] = None
        elif not model_id or not registry.BACKENDS.knows(backend):
            raise ConfigError(
                f"'{name}' is not BACKEND:ID, where BACKEND is one of "
                f"{', '.join(registry.BACKENDS)}; "
                f"nor is it in the catalogue. {suggest(name, catalogue)}"
            )
        elif model_id in found:
            raise ConfigError(
                f"Two models would both be called '{model_id}'. Name them in a config."
            )
        else:
            found[model_id] = _entry(backend, model_id, base_url)
    if base_url and not any("base_url" in (entry or {}) for entry in found.values()):
        raise ConfigError("--base-url is for a hosted model, such as openai-compatible:my-vlm.")
    return found


def _entry(backend: str, model_id: str, base_url: str | None) -> Keys:
    """A path is typed from where the user is, and a config's start at the study's directory."""
    file, _, function = model_id.rpartition(":")
    if backend == "python" and file.endswith(".py"):
        model_id = f"{Path(file).expanduser().absolute()}:{function}"
    elif backend == "transformers" and Path(model_id).expanduser().is_dir():
        model_id = str(Path(model_id).expanduser().absolute())
    elif backend == "openai-compatible" and not base_url:
        raise ConfigError(
            f"{model_id} needs its server's address: --base-url http://localhost:8000/v1"
        )
    is_served = backend in registry.PROVIDERS and base_url
    return {"backend": backend, "id": model_id, **({"base_url": base_url} if is_served else {})}


def dataset_at(path: Path | None) -> Keys:
    if path is None:
        return {"kind": "gqa"}
    kind = "table"
    if path.is_dir():
        found = (
            name
            for name, sign in SIGNS.items()
            if any(path.glob(sign)) or any(path.glob(f"*/{sign}"))
        )
        kind = next(found, "")
        if not kind:
            raise ConfigError(
                f"{path} has neither GQA's files (val_balanced_questions.json, "
                "val_sceneGraphs.json "
                "and images/), nor VQA v2's, nor parquet. For a table, name the file."
            )
    elif path.suffix.lower() == ".tsv":
        with path.open("rb") as file:
            has_index = b"index" in file.readline(10_000).strip().split(b"\t")
        kind = "vlmevalkit" if has_index else kind
    return {"kind": kind, "path": str(path)}


def design_for(dataset: Keys, models: Mapping[str, Keys | None], generator: str | None) -> Keys:
    """The least that gives a finding: the paper's arms, and what could undercut it."""
    keys: Keys = {"dataset": dataset, "controls": ["filler"], "judge": {"kind": "vqa"}}
    if dataset["kind"] == "gqa" and not generator:
        return keys | {
            "sample": {"modifiable": True},
            "generators": ["graph"],
            "perturbations": ["needed"],
        }
    hosted = [name for name, one in models.items() if one and one["backend"] in registry.PROVIDERS]
    keys["generators"] = [generator or next(iter(hosted), SMALL_GENERATOR)]
    # No model checks its own rewrites, and a hosted study need not have PyTorch for a small one.
    is_alone = bool(hosted) and list(models) == keys["generators"]
    return keys | ({"verification": {"by": "none"}} if is_alone else {})
