"""Reading and writing artifacts."""

from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pandera.pandas import DataFrameSchema

from flout.errors import DataError, damaged, writing_to
from flout.schemas.columns import OPTIONAL

FORMAT = 1
FORMAT_KEY = b"flout_format"

CheckedArms = Mapping[tuple[str, str], tuple[pd.DataFrame, pd.DataFrame]]
"""The rewrites and the verdicts of each generator and modifier."""


def frame(rows: Iterable[Mapping[str, Any]], schema: DataFrameSchema) -> pd.DataFrame:
    """A checked table from rows. It has its columns even when there are no rows."""
    defaults = {
        name: one.default for name, one in schema.columns.items() if one.default is not None
    }
    filled = [{**defaults, **row} for row in rows] if defaults else list(rows)
    return conform(pd.DataFrame(filled, columns=list(schema.columns)), schema)


def conform(table: pd.DataFrame, schema: DataFrameSchema) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    for name, column in schema.columns.items():
        if OPTIONAL in (column.metadata or {}):
            table[name] = table.get(name)
            if not column.nullable:
                table[name] = [one if isinstance(one, list) else [] for one in table[name]]
    return schema.validate(table, inplace=True)[list(schema.columns)]


def write(table: pd.DataFrame, schema: DataFrameSchema, path: Path) -> None:
    write_checked(conform(table, schema), path)


def write_checked(table: pd.DataFrame, path: Path) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    metadata = {**arrow.schema.metadata, FORMAT_KEY: str(FORMAT)}
    with writing_to(path):
        pq.write_table(arrow.replace_schema_metadata(metadata), path)


def read(path: Path) -> pd.DataFrame:
    try:
        arrow = pq.ParquetFile(path, pre_buffer=False).read(use_threads=False)
    except FileNotFoundError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise damaged(path) from error
    if int((arrow.schema.metadata or {}).get(FORMAT_KEY, FORMAT)) > FORMAT:
        raise DataError(f"{path} was written by a newer flout. Upgrade flout.")
    table: pd.DataFrame = arrow.to_pandas(use_threads=False)
    for column in arrow.schema:
        if pa.types.is_list(column.type):
            table[column.name] = table[column.name].map(list)
    return table


def read_all(paths: Iterable[Path]) -> pd.DataFrame:
    return pd.concat(map(read, paths), ignore_index=True)


def read_arms(
    arms: Iterable[Sequence[str]], paths: Iterable[Path]
) -> dict[tuple[str, str], pd.DataFrame]:
    """By generator and modifier."""
    return {(arm[0], arm[1]): read(path) for arm, path in zip(arms, paths, strict=True)}


def read_checked_arms(
    arms: Sequence[Sequence[str]], rewrites: Iterable[Path], verdicts: Iterable[Path]
) -> CheckedArms:
    written, checked = read_arms(arms, rewrites), read_arms(arms, verdicts)
    return {arm: (written[arm], checked[arm]) for arm in written}


def rows(table: pd.DataFrame) -> list[Any]:
    """The rows as named tuples."""
    # As `itertuples`, which takes texts out of Arrow one at a time.
    row: Any = namedtuple("Row", list(table.columns), rename=True)  # type: ignore[misc]
    columns = (
        one.tolist() if isinstance(one.dtype, pd.StringDtype) else one for _, one in table.items()
    )
    return list(map(row._make, zip(*columns, strict=True)))
