"""Stage: choose the study's questions. One module per sampler, each with `sample`."""

import pandas as pd

from flout.storage.hashing import number


def shuffled(questions: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Ranked by a seeded hash of the id, so neither row order nor other rows move a question."""
    ranks = [number(seed, question_id) for question_id in questions["question_id"]]
    return questions.iloc[sorted(range(len(ranks)), key=ranks.__getitem__)]
