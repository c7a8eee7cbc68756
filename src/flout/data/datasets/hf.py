"""A Hugging Face data set, from its parquet files."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

import pandas as pd

from flout.config.datasets import HuggingFace, OwnTable
from flout.data.datasets import table
from flout.errors import DataError, suggest
from flout.storage.hashing import digest

CONVERTED = "refs/convert/parquet"
"""The branch on which the Hub keeps a parquet copy of most data sets."""


class _Shards(OwnTable):
    shards: list[Path]

    def files(self) -> list[Path]:
        return self.shards


def load(config: HuggingFace) -> pd.DataFrame:
    if config.id:
        _download(config, config.id)
    return table.load(_as_table(config))


def fetch_images(config: HuggingFace, paths: Collection[str]) -> None:
    if config.id and not any(_folder(config).rglob("*.parquet")):
        _download(config, config.id)
    table.fetch_images(_as_table(config), paths)


def _folder(config: HuggingFace) -> Path:
    name = digest(config.url, config.id, config.revision, config.subset, config.split)[:16]
    return config.path or config.cache / "downloads/hf" / name


def _as_table(config: HuggingFace) -> OwnTable:
    folder, shards = _folder(config), config.files()
    if folder.is_dir():
        names = (path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.parquet"))
        shards = [folder / name for name in _chosen(names, config)]
    shared = config.model_dump(include={"columns", "cache", "images"})
    return _Shards(kind="table", path=folder, shards=shards, **shared)


def _download(config: HuggingFace, repository: str) -> None:
    from huggingface_hub import HfApi

    hub = HfApi(endpoint=config.url)
    try:
        listed = hub.list_repo_files(repository, repo_type="dataset", revision=config.revision)
        names = _chosen((one for one in listed if one.endswith(".parquet")), config)
        for name in names:
            hub.hf_hub_download(
                repository,
                name,
                repo_type="dataset",
                revision=config.revision,
                local_dir=_folder(config),
            )
    except DataError:
        raise
    except Exception as error:  # The client lets those of its HTTP library through.
        raise DataError(
            f"The data set '{repository}' could not be fetched from the Hugging Face Hub. Check "
            f"`id` and the network, and set HF_TOKEN for a gated one. The client said: {error}"
        ) from None
    for path in _folder(config).rglob("*.parquet"):
        if path.relative_to(_folder(config)).as_posix() not in names:
            path.unlink()  # A shard of an earlier revision.


def _chosen(names: Iterable[str], config: HuggingFace) -> list[str]:
    """The files of one subset and split."""
    found = {name: _subset_and_split(PurePosixPath(name)) for name in sorted(names)}
    if not found:
        hint = f" Try `revision: {CONVERTED}`." if config.id else ""
        raise DataError(f"{config.id or config.path} has no parquet files.{hint}")
    for place, key in enumerate(("subset", "split")):
        valid, wanted = sorted({one[place] for one in found.values()}), getattr(config, key)
        if wanted is None and len(valid) > 1:
            raise DataError(f"dataset.{key}: name one of {', '.join(valid)}.")
        if wanted is not None and wanted not in valid:
            raise DataError(f"dataset.{key}: there is no '{wanted}'. {suggest(wanted, valid)}")
        found = {name: one for name, one in found.items() if wanted in (None, one[place])}
    return list(found)


def _subset_and_split(path: PurePosixPath) -> tuple[str, str]:
    """From SUBSET/SPLIT-00000-of-00003.parquet, or SUBSET/SPLIT/0000.parquet."""
    *folders, split = (
        path.parent.parts if path.stem.isdecimal() and path.parent.name else path.parts
    )
    split = re.sub(r"(-\d+(-of-\d+.*)?)?\.parquet$", "", split) if split == path.name else split
    return "/".join(one for one in folders if one != "data") or "default", split
