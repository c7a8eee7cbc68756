"""The same question asked afresh: how much answers change for no reason."""

import pandas as pd

from flout.perturbations.controls import Arms, table


def write(sample: pd.DataFrame, arms: Arms, seed: int) -> pd.DataFrame:
    return table(sample, ({"modified_question": one, "repeat": 1} for one in sample["question"]))
