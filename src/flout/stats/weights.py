"""After an audit, a pair stands for as many pairs as its `weight`, a whole number."""

import pandas as pd


def weights(pairs: pd.DataFrame) -> pd.Series:
    """1 where there was no audit."""
    return (
        pairs["weight"].astype(float).fillna(1)
        if "weight" in pairs
        else pd.Series(1.0, pairs.index)
    )


def repeated(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each as often as it counts. That is right for means, and for errors clustered by image."""
    places = pd.RangeIndex(len(pairs)).repeat(weights(pairs).to_numpy(int))
    return pairs.iloc[places].drop(columns="weight", errors="ignore")
