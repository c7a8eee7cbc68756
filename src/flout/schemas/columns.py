"""What schemas are built from."""

from collections.abc import Mapping

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema


def text(*allowed: str, nullable: bool = False) -> Column:
    return Column(pd.StringDtype(na_value=float("nan")), _among(allowed), nullable=nullable)


def each_text(*names: str) -> dict[str, Column]:
    return {name: text() for name in names}


def _among(allowed: tuple[str, ...]) -> list[Check]:
    return [Check.isin(allowed)] if allowed else []


def texts() -> Column:
    return Column(object, Check(lambda items: len(items) > 0, element_wise=True))


def flag(default: bool | None = None) -> Column:
    """Not NumPy's `bool`, to which a missing value is true."""
    return Column("boolean", default=default)


def figure(low: float = float("-inf"), high: float = float("inf")) -> Column:
    return Column("float64", Check.in_range(low, high), nullable=True)


def table(unique: list[str], columns: Mapping[str, Column]) -> DataFrameSchema:
    return DataFrameSchema(dict(columns), unique=unique, strict=True, coerce=True)


def count(nullable: bool = False) -> Column:
    return Column("Int64" if nullable else "int64", nullable=nullable)
