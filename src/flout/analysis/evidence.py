"""What a table of outcomes shows, under each way of scoring the replies that are in doubt.

Each function takes one model's rows of one group, in one arm or in several to pool.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout.analysis.skill import has_skill
from flout.schemas.study import STRUCK
from flout.stats import Flags, Scores
from flout.stats.comparison import drop_interval, drop_ratio
from flout.stats.difference import difference_of_drops
from flout.stats.ratio import Ratio
from flout.stats.weights import weights
from flout.study import ALPHA

SIDES = ("original", "modified")
PAIR = ["question_id", "generator", "modifier"]
Skills = Sequence[bool | None]
"""A model's, and then its baseline's. They are the same under every arm, and slow to work out, so
a caller that has them can pass them in."""


@dataclass(frozen=True)
class Figure:
    """A drop, or a difference between two, in percent."""

    ratio: Ratio
    n: int
    """Questions, each of which counts once however many arms it has."""
    means: Sequence[float]
    """Of each of the scores that it was made from."""
    is_difference: bool = False

    @property
    def images(self) -> int:
        return len(self.ratio.bases)

    @property
    def value(self) -> float:
        return round(100 * self.ratio.value, 10) + 0.0

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.interval_at(ALPHA)

    def interval_at(self, alpha: float) -> tuple[float, float]:
        if not self.is_difference:
            return drop_interval(self.ratio, alpha)
        low, high = self.ratio.interval(alpha)
        return 100 * low, 100 * high


class Evidence(NamedTuple):
    readings: Sequence[Figure]
    """As the replies were scored; then with unread ones wrong, and left out, where that differs."""
    worst: Figure
    """With every pair that is in doubt counted as lost; and without its silences, if those help."""
    images: int
    """That have a rewrite which counts, whatever became of the replies."""
    missing: int
    unread: int
    """How many pairs have such a reply."""
    unsupported: int
    """How many pairs are left out, since the model or its baseline cannot take them."""
    pending: int
    struck: int
    """How many are left out, since they wait for votes or the researcher struck them."""
    hidden_by_silence: int
    """If silence on the originals makes the model look better: on how many pairs."""
    hidden_by_own_verdicts: int
    """If the rewrites that the model itself rejected make it look better: how many those are."""
    skills: Skills

    @property
    def figure(self) -> Figure:
        return self.readings[0]

    @property
    def p(self) -> float:
        """For a change that holds however unread replies are taken."""
        if not self.figure.n:
            return math.nan
        if len({np.sign(one.ratio.changes.sum()) for one in self.readings}) > 1:
            return 1.0
        return max(one.ratio.p for one in self.readings)


def skill_of(outcomes: pd.DataFrame, alpha: float = ALPHA) -> bool | None:
    """On the original questions that the model can take."""
    is_unsupported = outcomes["original_unsupported"].to_numpy(bool)
    return has_skill(outcomes[~is_unsupported] if is_unsupported.any() else outcomes, alpha)


def of_drop(
    outcomes: pd.DataFrame, scale: tuple[float, float] = (0, 1), skills: Skills | None = None
) -> Evidence:
    """`scale` has the lowest and the highest score of which the drop is a share."""
    return _evidence([outcomes], scale, drop_ratio, skills)


def of_difference(
    outcomes: pd.DataFrame,
    baseline: pd.DataFrame,
    scale: tuple[float, float] = (0, 1),
    skills: Skills | None = None,
) -> Evidence:
    """How many points more than the baseline a model loses, on the pairs that both have."""

    def ratio(*columns: NDArray[Any]) -> Ratio:
        before, after, their_before, their_after, images, shares = columns
        return difference_of_drops(
            drop_ratio(before, after, images, shares),
            drop_ratio(their_before, their_after, images, shares),
        )

    return _evidence(_aligned(outcomes, baseline), scale, ratio, skills, is_difference=True)


def of_shortfall(
    outcomes: pd.DataFrame, baseline: pd.DataFrame, skills: Skills | None = None
) -> Evidence:
    """How far a model's score on the modified questions is below the baseline's, in percent."""

    def ratio(*columns: NDArray[Any]) -> Ratio:
        _, ours, _, theirs, images, shares = columns
        return drop_ratio(theirs, ours, images, shares)

    return _evidence(_aligned(outcomes, baseline), (0, 1), ratio, skills)


def figure_of(
    table: pd.DataFrame,
    scores: Sequence[Scores],
    ratio: Callable[..., Ratio] = drop_ratio,
    is_difference: bool = False,
) -> Figure:
    """Over the pairs that are `due` and have all their `scores`."""
    is_scored = ~np.isnan(scores).any(axis=0)
    taken = is_scored & table["due"].to_numpy(bool)
    questions = pd.factorize(table["question_id"])[0]
    # An audit cannot know how many of a question's arms would pass, so it counts the well-formed.
    is_audit = table["weight"].notna().any()
    is_arm = is_scored & table["well_formed"].to_numpy(bool) if is_audit else taken
    arms = np.bincount(questions, is_arm).clip(min=1)[questions]
    shares = weights(table[["weight"]][taken]).to_numpy() / arms[taken]
    images = pd.factorize(table["image_id"][taken], sort=True)[0]
    kept = [one[taken] for one in scores]
    means = [float(one @ shares / shares.sum()) if taken.any() else math.nan for one in kept]
    n = len(np.unique(questions[taken]))
    return Figure(ratio(*kept, images, shares), n, means, is_difference)


class _Replies:
    """One model's scores, with a row for each side."""

    def __init__(self, outcomes: pd.DataFrame) -> None:
        def both(ending: str, kind: type) -> NDArray[Any]:
            return np.array([outcomes[side + ending].to_numpy(kind) for side in SIDES])

        self.scores: Scores = both("", float)
        unread = both("_unread", bool)
        self.is_missing: Flags = np.logical_or(*np.isnan(self.scores))
        self.is_unread: Flags = unread.any(axis=0) & ~self.is_missing
        self.is_silent: Flags = np.logical_or(*both("_silent", bool))
        # The same words twice are the same answer, whatever they mean.
        if (is_alike := unread.all(axis=0)).any():
            is_alike &= (outcomes["original_answer"] == outcomes["modified_answer"]).to_numpy(bool)
        self.in_doubt = self.is_missing | (self.is_unread & ~is_alike)
        self.unread_wrong: Scores = np.where(unread & ~self.is_missing, 0, self.scores)
        self.unread_left_out: Scores = np.where(self.is_unread, math.nan, self.scores)

    def at_worst(self) -> Scores:
        return np.where(self.in_doubt, [[1], [0]], self.unread_wrong)

    def at_best(self) -> Scores:
        """For a baseline. One that broke down would make any model look good beside it."""
        return np.where(self.in_doubt | self.is_silent, 1, self.scores)


def _evidence(
    tables: Sequence[pd.DataFrame],
    scale: tuple[float, float],
    ratio: Callable[..., Ratio],
    skills: Skills | None,
    is_difference: bool = False,
) -> Evidence:
    table, (lowest, highest) = tables[0], scale
    is_unsupported = np.any(
        [one[f"{side}_unsupported"].to_numpy(bool) for one in tables for side in SIDES], axis=0
    )
    if is_unsupported.any():
        table = table.assign(
            **{name: table[name] & ~is_unsupported for name in ("due", "self_rejected")}
        )
    models, is_due = list(map(_Replies, tables)), table["due"].to_numpy(bool)
    made: dict[bytes, Figure] = {}

    def figure(by_model: Sequence[Scores]) -> Figure:
        scores = lowest + (highest - lowest) * np.concatenate(by_model)
        if (key := scores.tobytes()) not in made:  # Most often no reply is in doubt.
            made[key] = figure_of(table, list(scores), ratio, is_difference)
        return made[key]

    figure([one.scores for one in models])
    figure([one.unread_wrong for one in models])
    figure([one.unread_left_out for one in models])
    is_missing = [one.is_missing for one in models] + [one.is_silent for one in models[1:]]
    readings, own, others = list(made.values()), models[0], [one.at_best() for one in models[1:]]
    worst = figure([own.at_worst(), *others])
    # An original without a reply is wrong, and so would pass for a gain that hides real losses.
    spoken = figure([np.where(own.is_silent & ~own.in_doubt, math.nan, own.at_worst()), *others])
    silent_originals = is_due & table["original_silent"].to_numpy(bool) & ~own.is_missing
    is_hidden = silent_originals.any() and (spoken.value > worst.value or not spoken.n)
    worst = spoken if is_hidden else worst
    # As a verifier, a model rejects the very rewrites that it does not understand.
    rejected = table["self_rejected"].to_numpy(bool)
    unverified = worst
    if rejected.any():
        scores = lowest + (highest - lowest) * np.concatenate([own.at_worst(), *others])
        in_full = table.assign(due=is_due | rejected)
        unverified = figure_of(in_full, list(scores), ratio, is_difference)
    verdicts = Counter(table["verdict"][~is_unsupported & ~is_due] if "verdict" in table else ())
    is_flattered = unverified.value > worst.value
    return Evidence(
        readings=readings,
        worst=unverified if is_flattered else worst,
        hidden_by_own_verdicts=int(rejected.sum()) if is_flattered else 0,
        hidden_by_silence=int(silent_originals.sum()) if is_hidden else 0,
        images=table["image_id"][is_due].nunique(),
        missing=int((is_due & np.any(is_missing, axis=0)).sum()),
        unread=int((is_due & np.any([one.is_unread for one in models], axis=0)).sum()),
        unsupported=int(is_unsupported.sum()),
        pending=verdicts["pending"],
        struck=verdicts[STRUCK],
        skills=list(map(skill_of, tables)) if skills is None else skills,
    )


def _aligned(outcomes: pd.DataFrame, baseline: pd.DataFrame) -> list[pd.DataFrame]:
    """Every model of a study has a row for each question and arm."""
    return [outcomes, outcomes[PAIR].merge(baseline, how="left", validate="1:1")]
