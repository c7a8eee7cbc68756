"""Every question, whatever `size` says."""

import pandas as pd


def sample(questions: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    return questions
