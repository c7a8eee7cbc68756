"""A log of Inspect AI: JSON, or a zip of JSON files."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from flout import limits
from flout.data.readers.row import as_text
from flout.data.readers.text import parse_json, read_bytes
from flout.data.runs.result import Result
from flout.errors import DataError

VALUES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


def read(path: Path) -> list[Result]:
    """A sample that ended in an error has no result."""
    try:
        return [_result(one) for one in _samples(path) if not one.get("error")]
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise DataError(
            f"{path} is not a log of Inspect AI with samples ({error!r}). Of an lmms-eval run, "
            "name the file of samples, which ends in .jsonl."
        ) from None


def _samples(path: Path) -> Iterator[Any]:
    if path.suffix.lower() == ".json":
        yield from parse_json(read_bytes(path), path)["samples"]
        return
    try:
        with ZipFile(path) as log:
            for member in log.infolist():
                if member.filename.startswith("samples/") and not member.is_dir():
                    if member.file_size > limits.ARCHIVE_BYTES:
                        raise BadZipFile(f"{member.filename} is over the limit")
                    yield parse_json(log.read(member), path)
    except (BadZipFile, NotImplementedError, OSError, zlib.error) as error:
        raise DataError(
            f"Cannot unpack {path}: {error}. `inspect log convert --to json` gives one to compare."
        ) from None


def _result(sample: Any) -> Result:
    target, asked, replies = sample["target"], sample["input"], sample["output"]["choices"]
    scores = list((sample.get("scores") or {}).values())
    value = scores[0]["value"] if scores else None
    return Result(
        as_text(sample["id"], "id", required=True),
        asked if isinstance(asked, str) else _text(asked[-1]["content"]),
        (target,) if isinstance(target, str) else tuple(target),
        _text(replies[0]["message"]["content"]) if replies else "",
        None
        if value is None or isinstance(value, dict | list)
        else float(VALUES.get(value, value)),
        tuple(sample.get("choices") or ()),
    )


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
