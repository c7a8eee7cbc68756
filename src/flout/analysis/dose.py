"""Stage: accuracy and margin on the same questions, with none to five modifiers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from flout import schemas
from flout.analysis import pairs
from flout.schemas.analysis import DOSE
from flout.stats import means
from flout.stats.multiplicity import holm
from flout.study.names import DOSES, ORIGINAL, RULE, arm_name, dose_arm, filler_arm

LEVELS = np.array([0, *DOSES])


def curves(
    sample: pd.DataFrame, arms: schemas.CheckedArms, metrics: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """A row for each model and dose. The slopes and their tests are the same in a model's rows."""
    rows = [
        {"model": model, **row}
        for model, scored in metrics.items()
        for row in _of_model(sample, arms, scored)
    ]
    table = schemas.frame(rows, DOSE)
    tests = table.drop_duplicates("model").set_index("model")["p"]
    return table.assign(p_holm=table["model"].map(holm(tests)))


def _of_model(
    sample: pd.DataFrame, arms: schemas.CheckedArms, metrics: pd.DataFrame
) -> list[dict[str, Any]]:
    for arm, tables in arms.items():
        fates = pairs.fates(sample, *tables, metrics, arm_name(*arm))
        sample = sample[
            sample["question_id"].isin(fates.loc[fates["fate"] == pairs.COUNTED, "question_id"])
        ]

    def by_dose(column: str, name_of: Callable[[int], str]) -> pd.DataFrame:
        """A row for each question, indexed by image, and a column for each dose."""
        names = [ORIGINAL, *(arm_name(RULE, name_of(dose)) for dose in DOSES)]
        scores = (
            pairs.scores(metrics, name, column).reindex(sample["question_id"]) for name in names
        )
        return pd.DataFrame(dict(zip(LEVELS, scores, strict=True))).set_axis(sample["image_id"])

    right, right_in_filler = by_dose("correct", dose_arm), by_dose("correct", filler_arm)
    margin, margin_in_filler = by_dose("margin", dose_arm), by_dose("margin", filler_arm)
    has_margins = (margin.notna() & margin_in_filler.notna()).all(axis=1).to_numpy()
    margin, margin_in_filler = margin[has_margins], margin_in_filler[has_margins]
    shared = {
        "n": len(sample),
        "images": sample["image_id"].nunique(),
        "margin_n": len(margin),
        **means.mean(slopes(right)).columns("slope"),
        "p": means.p_value(slopes(right)),
        "filler_slope": slopes(right_in_filler).mean(),
        "p_against_filler": means.p_value(slopes(right - right_in_filler)),
        **means.mean(slopes(margin)).columns("margin_slope"),
        "margin_p": means.p_value(slopes(margin)),
    }
    return [
        {
            "dose": dose,
            "words_added": _words_added(sample, arms[RULE, dose_arm(dose)][0]) if dose else 0,
            **means.share(right[dose]).columns("accuracy"),
            **means.share(right_in_filler[dose]).columns("filler_accuracy"),
            **means.mean(margin[dose]).columns("margin"),
            **means.mean(margin_in_filler[dose]).columns("filler_margin"),
            **shared,
        }
        for dose in map(int, LEVELS)
    ]


def slopes(scores: pd.DataFrame) -> pd.Series:
    """Each question's own least-squares slope: its change for one more modifier."""
    centred = LEVELS - LEVELS.mean()
    return pd.Series(scores.to_numpy(float) @ centred / (centred @ centred), scores.index)


def _words_added(sample: pd.DataFrame, rewrites: pd.DataFrame) -> float:
    added = rewrites.loc[rewrites["question_id"].isin(sample["question_id"]), "added_text"]
    return float(pd.Series([len(text.split()) for text in added], dtype=float).mean())
