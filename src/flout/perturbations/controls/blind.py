"""The question without its image: how much of the accuracy needs no looking."""

import pandas as pd

from flout.perturbations.controls import Arms, table


def write(sample: pd.DataFrame, arms: Arms, seed: int) -> pd.DataFrame:
    rows = ({"modified_question": one, "show_image": False} for one in sample["question"])
    return table(sample, rows)
