"""Training never sees an image that the study uses."""

import pandas as pd

from flout.errors import DataError, refuse


def without_images_of(supply: pd.DataFrame, study: pd.DataFrame) -> pd.DataFrame:
    left = supply[~supply["image"].isin(study["image"])]
    if left.empty:
        raise DataError(
            "The study uses every image of the training data. Name other data under "
            "`train.dataset`, or make `sample.size` smaller."
        )
    return left


def check_disjoint(training: pd.DataFrame, study: pd.DataFrame) -> None:
    """By content, which finds a copy under another name."""
    shared = training.merge(study, on="image_sha256")[["image_x", "image_y"]].drop_duplicates()
    refuse(
        "These training images are copies of the study's. Remove them from the training data",
        [f"{ours} is {theirs}" for ours, theirs in shared.to_numpy()],
    )
