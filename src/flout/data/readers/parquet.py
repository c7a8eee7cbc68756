"""Parquet, read a few rows at a time since a row may hold an image."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from flout.data.readers.grid import Embedded, Grid, Line
from flout.errors import DataError

ROWS_AT_A_TIME = 256


def read(
    path: Path, wanted: Collection[str], sheet: str | None, encoding: str | None = None
) -> Grid:
    def lines() -> Iterator[Line]:
        for number, cells in enumerate(_rows(path), start=1):
            yield number, list(map(_without_bytes, cells))

    with _opened(path) as file:
        return Grid(file.schema_arrow.names, lines())


def embedded_images(path: Path) -> Iterator[tuple[Embedded, bytes]]:
    for cells in _rows(path):
        for content in filter(None, map(_bytes, cells)):
            yield _without_bytes(content), content


def _rows(path: Path) -> Iterator[tuple[Any, ...]]:
    with _opened(path) as file:
        for batch in file.iter_batches(ROWS_AT_A_TIME):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with pq.ParquetFile(path, buffer_size=2**20) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise DataError(f"{path} is not a readable parquet file: {error}") from None


def _bytes(cell: Any) -> bytes | None:
    """Hugging Face stores an image as `{bytes, path}`, with one or both."""
    content = cell.get("bytes") if isinstance(cell, dict) else cell
    return content if isinstance(content, bytes) else None


def _without_bytes(cell: Any) -> Any:
    if content := _bytes(cell):
        return Embedded(hashlib.sha256(content).hexdigest())
    return cell["path"] if isinstance(cell, dict) and "path" in cell else cell
