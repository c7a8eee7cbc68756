"""Whether a model has anything to lose: is it better than always giving the commonest answer?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout.stats import Flags, Scores
from flout.stats.ratio import Ratio
from flout.study import ALPHA, FEW_IMAGES

Codes = NDArray[np.intp]
"""Texts as numbers from 0."""

RIGHT_FROM = 0.5
RARE_BELOW = 5
"""True answers with fewer questions count as one, so that a lucky guess cannot outweigh many."""
STUCK_FROM = 15
"""Questions with other true answers, all of which a model has to miss to count as stuck."""


class _Kind(NamedTuple):
    """One model's original answers to one kind of question."""

    rows: NDArray[np.intp]
    images: Codes
    ways: list[tuple[Flags, Codes]]
    """Which answers are right, and what the true ones are: by their text, and by their place."""

    @property
    def is_stuck(self) -> bool:
        return len(set(self.images)) >= FEW_IMAGES and any(_is_stuck(*way) for way in self.ways)


def has_skill(outcomes: pd.DataFrame, alpha: float = ALPHA) -> bool | None:
    """By one model's original answers.

    None if that cannot be told, since each kind of question has only one true answer.
    """
    leads, images = np.full(len(outcomes), np.nan), np.zeros(len(outcomes), np.intp)
    for kind in _kinds(outcomes):
        if kind.is_stuck:
            return False
        found = [_lead(right, truth) for right, truth in kind.ways if np.ptp(truth)]
        leads[kind.rows], images[kind.rows] = min(found, key=np.sum, default=np.nan), kind.images
    if not (is_told := ~np.isnan(leads)).any():
        return None if outcomes.empty or (outcomes["original"] > 0).any() else False
    places = pd.factorize(images[is_told])[0]
    by_image = np.bincount(places, leads[is_told]).astype(float)
    lead = Ratio(by_image, np.bincount(places).astype(float))
    return bool(lead.value > 0 and lead.p / 2 < alpha)


def is_stuck(outcomes: pd.DataFrame) -> bool:
    """Whether, in some kind of question, the model is right for one true answer alone."""
    return any(kind.is_stuck for kind in _kinds(outcomes))


def _kinds(outcomes: pd.DataFrame) -> Iterator[_Kind]:
    firsts = np.flatnonzero(~outcomes["question_id"].duplicated())
    images, kinds, truths, positions, answers = (
        pd.factorize(outcomes[name], use_na_sentinel=False)[0][firsts]
        for name in ("image_id", "answer_type", "truth", "position", "original_answer")
    )
    # A missing reply shows no skill.
    is_right = outcomes["original"].to_numpy(float)[firsts] >= RIGHT_FROM
    for kind in np.unique(kinds):
        own = kinds == kind
        by_text = _right_once(is_right[own], answers[own], truths[own]), truths[own]
        # Among options, a model can stick to a word or to a place. It has to do better than both.
        yield _Kind(firsts[own], images[own], [by_text, (is_right[own], positions[own])])


def _is_stuck(is_right: Flags, truths: Codes) -> bool:
    """Right for one true answer alone. Skill in other kinds of question must not cover for that."""
    fitted = truths == _commonest(truths[is_right] if is_right.any() else truths)
    return bool((~fitted).sum() >= STUCK_FROM and not is_right[~fitted].any())


def _right_once(is_right: Flags, answers: Codes, truths: Codes) -> Flags:
    """A judge may accept one vague answer for many true ones, which would pass for skill.

    So the model's own commonest answer is right only for the true answer that it fits most often.
    """
    fits = is_right & (answers == _commonest(answers))
    kept: Flags = is_right & (~fits | (truths == _commonest(truths[fits])))
    return kept


def _lead(is_right: Flags, truths: Codes) -> Scores:
    """Each question's part of the lead over the commonest answer. All true answers weigh alike."""
    is_rare = np.bincount(truths)[truths] < RARE_BELOW
    classes = pd.factorize(np.where(is_rare, -1, truths))[0]
    sizes = np.bincount(classes)
    lead: Scores = is_right.astype(float) - (truths == _commonest(truths))
    return lead * len(truths) / len(sizes) / sizes[classes]


def _commonest(codes: Codes) -> int:
    return int(np.bincount(codes, minlength=1).argmax())
