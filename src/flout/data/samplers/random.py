"""A simple random sample."""

import pandas as pd

from flout.data.samplers import shuffled


def sample(questions: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    return shuffled(questions, seed).head(size)
