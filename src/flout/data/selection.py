"""From a data set's questions to a sample whose images are on disk and hashed."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from flout import limits, registry, schemas
from flout.data import datasets, images
from flout.data.clusters import clustered
from flout.data.separation import trainable, without_images_of
from flout.errors import refuse
from flout.storage.hashing import number

log = logging.getLogger(__name__)


def part_of(sample: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """The head of one seeded order, in which the groups take turns. In each it is a random one.

    The sampler's own order would not do: it may put rare kinds of question first, and then a part
    would have another drop than the whole.
    """
    ranks = [number(seed, "part", one) for one in sample["question_id"]]
    order = sample.iloc[sorted(range(len(ranks)), key=ranks.__getitem__)]
    turns = order.groupby("group").cumcount().to_numpy()
    return order.iloc[turns.argsort(kind="stable")[:size]]


def select(
    supply: pd.DataFrame, avoided: Iterable[pd.DataFrame], settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The sample, and the hash of each of its images."""
    too_long = supply[supply["question"].str.len() > limits.PROMPT_LENGTH]  # From a plug-in.
    headline = f"These questions are over the limit of {limits.PROMPT_LENGTH:,} characters"
    refuse(headline, list(too_long["question_id"]))
    too_many = supply[supply["more_images"].map(len) >= limits.IMAGES]
    refuse(f"These questions have more than {limits.IMAGES} images", list(too_many["question_id"]))
    for table in avoided:  # Only a training sample avoids another.
        supply = without_images_of(trainable(supply), table)
    sampler = registry.SAMPLERS.load_entry(settings["sampler"])
    chosen = sampler(supply, settings["size"], settings["seed"])
    if "part" in settings:
        chosen = part_of(chosen, settings["part"], settings["seed"])
    chosen = chosen.sort_values("question_id")
    paths = images.paths_in(chosen)
    log.info("Sampled %d of %d questions, on %d images.", len(chosen), len(supply), len(paths))
    module, config = datasets.from_settings(settings["dataset"])
    if hasattr(module, "fetch_images"):
        module.fetch_images(config, set(paths))
    found = {} if settings["recorded"] else images.check(paths)
    hashed = chosen.assign(
        image_sha256=chosen["image"].map(found),
        more_images_sha256=[
            [found[path] for path in more] if found else [] for more in chosen["more_images"]
        ],
    )
    # Among the sampled questions only: the others could chain all of them into one cluster.
    return schemas.conform(clustered(hashed), schemas.SAMPLE), found
