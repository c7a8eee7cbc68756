"""From a data set's questions to a sample whose images are on disk and hashed."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from flout import limits, registry, schemas
from flout.data import datasets, images
from flout.data.separation import without_images_of
from flout.errors import refuse

log = logging.getLogger(__name__)


def select(
    supply: pd.DataFrame, avoided: Iterable[pd.DataFrame], settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The sample, and the hash of each of its images."""
    too_long = supply[supply["question"].str.len() > limits.PROMPT_LENGTH]  # From a plug-in.
    headline = f"These questions are over the limit of {limits.PROMPT_LENGTH:,} characters"
    refuse(headline, list(too_long["question_id"]))
    for table in avoided:
        supply = without_images_of(supply, table)
    sampler = registry.SAMPLERS.load_entry(settings["sampler"])
    chosen = sampler(supply, settings["size"], settings["seed"]).sort_values("question_id")
    count = chosen["image"].nunique()
    log.info("Sampled %d of %d questions, on %d images.", len(chosen), len(supply), count)
    module, config = datasets.from_settings(settings["dataset"])
    if hasattr(module, "fetch_images"):
        module.fetch_images(config, set(chosen["image"]))
    found = {} if settings["recorded"] else images.check(chosen["image"])
    return schemas.conform(
        chosen.assign(image_sha256=chosen["image"].map(found)), schemas.SAMPLE
    ), found
