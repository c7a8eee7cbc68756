"""The record of a study's last run: where its config came from, and whether it finished."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from flout.errors import DataError, FloutError
from flout.storage.fingerprints import read_json, write_json
from flout.storage.hashing import digest

FORMAT = 1
RECORD = "cache/last-run.json"


class Source(NamedTuple):
    """What a run was given as `--configfile` and as `--config`."""

    files: Sequence[Path]
    overrides: Mapping[str, Any]

    def content(self, directory: Path) -> str:
        """A hash of what the config says, whatever its layout and comments."""
        from flout.config.loading import read_yaml  # `flout run` itself needs no config.

        own = [one for one in [directory / "config.yaml"] if one.is_file()]
        return digest([_as_text(read_yaml(one)) for one in self.files or own], self.overrides)[:16]


class LastRun(NamedTuple):
    source: Source
    is_finished: bool
    content: str | None
    """`Source.content`, as the last run that finished found it."""


def read(directory: Path) -> LastRun | None:
    if not (record := read_json(directory / RECORD)):
        return None
    if record.get("format") != FORMAT:
        raise DataError(f"{directory / RECORD} was written by a newer flout. Upgrade flout.")
    files = [Path(os.path.normpath(directory.resolve() / one)) for one in record["config_files"]]
    return LastRun(Source(files, record["overrides"]), record["finished"], record["content"])


def edited_config(directory: Path) -> str | None:
    """Names the config, if it is at hand and no longer says what it did for the last good run."""
    if not (last := read(directory)) or not last.content:
        return None
    is_at_hand = all(one.is_file() for one in last.source.files or [directory / "config.yaml"])
    return "the config" if is_at_hand and last.source.content(directory) != last.content else None


@contextmanager
def recording(directory: Path, source: Source, content: str) -> Iterator[None]:
    """Until the block has ended without an error, the run stands as unfinished."""
    record = {
        "format": FORMAT,
        # From the study's directory, so that the whole project can move.
        "config_files": [os.path.relpath(one, directory.resolve()) for one in source.files],
        "overrides": source.overrides,
    }
    earlier = (read_json(directory / RECORD) or {}).get("content")
    write_json(record | {"finished": False, "content": earlier}, directory / RECORD)
    yield
    write_json(record | {"finished": True, "content": content}, directory / RECORD)


@contextmanager
def noting_failure(directory: Path) -> Iterator[None]:
    """For what can fail before a run has begun. The last good run must not stand in for it."""
    try:
        yield
    except BaseException:
        if record := read_json(directory / RECORD):
            with suppress(FloutError, OSError):
                write_json(record | {"finished": False}, directory / RECORD)
        raise


def _as_text(value: Any) -> Any:
    """YAML can hold dates, and keys that are not text."""
    if isinstance(value, Mapping):
        return {str(key): _as_text(inner) for key, inner in value.items()}
    return list(map(_as_text, value)) if isinstance(value, list) else str(value)
