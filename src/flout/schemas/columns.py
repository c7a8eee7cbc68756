"""What schemas are built from."""

from collections.abc import Mapping
from copy import copy

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

OPTIONAL = "optional"


def text(*allowed: str, nullable: bool = False) -> Column:
    return Column(pd.StringDtype(na_value=float("nan")), _among(allowed), nullable=nullable)


def each_text(*names: str) -> dict[str, Column]:
    return {name: text() for name in names}


def _among(allowed: tuple[str, ...]) -> list[Check]:
    return [Check.isin(allowed)] if allowed else []


def texts() -> Column:
    return Column(object, Check(lambda items: len(items) > 0, element_wise=True))


def optional(column: Column) -> Column:
    """One that a plug-in, or a table of an earlier release, may lack. It is then left empty."""
    column = copy(column)
    column.metadata = {OPTIONAL: True}
    return column


def listed() -> Column:
    """A list of texts, which may be empty."""
    return optional(Column(object))


def flag(default: bool | None = None) -> Column:
    """Not NumPy's `bool`, to which a missing value is true."""
    return Column("boolean", default=default)


def figure(low: float = float("-inf"), high: float = float("inf")) -> Column:
    return Column("float64", Check.in_range(low, high), nullable=True)


def table(unique: list[str], columns: Mapping[str, Column]) -> DataFrameSchema:
    return DataFrameSchema(dict(columns), unique=unique, strict=True, coerce=True)


def count(nullable: bool = False) -> Column:
    return Column("Int64" if nullable else "int64", nullable=nullable)
