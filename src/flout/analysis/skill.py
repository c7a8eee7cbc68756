"""Whether a model has anything to lose: is it better than always giving the commonest answer?"""

import numpy as np
import pandas as pd

from flout.stats import Scores
from flout.stats.ratio import Ratio
from flout.study import ALPHA

RIGHT_FROM = 0.5
RARE_BELOW = 5
"""True answers with fewer questions count as one, so that a lucky guess cannot outweigh many."""


def has_skill(outcomes: pd.DataFrame) -> bool | None:
    """By one model's original answers.

    None if that cannot be told, since each kind of question has only one true answer.
    """
    questions = outcomes.drop_duplicates("question_id")
    leads, images = [], []
    for _, own in questions.groupby("answer_type"):
        if (lead := _lead_in_kind(own)) is not None:
            leads.append(lead)
            images.append(own["image_id"])
    if not leads:
        return None if questions.empty or (questions["original"] > 0).any() else False
    places = pd.factorize(pd.concat(images))[0]
    by_image = np.bincount(places, np.concatenate(leads)).astype(float)
    found = Ratio(by_image, np.bincount(places).astype(float))
    return bool(found.value > 0 and found.p / 2 < ALPHA)


def _lead_in_kind(questions: pd.DataFrame) -> Scores | None:
    """Among options, a model can stick to a word or to a place. It has to do better than both."""
    is_right = questions["original"] >= RIGHT_FROM  # A missing reply shows no skill.
    truths = questions["truth"]
    ways = [(is_right & ~_is_right_twice_over(questions, is_right), truths)]
    if questions["position"].notna().any():
        ways.append((is_right, questions["position"].fillna(-1)))
    leads = [_lead(right, truth) for right, truth in ways if truth.nunique() > 1]
    return min(leads, key=lambda lead: float(lead.sum()), default=None)


def _is_right_twice_over(questions: pd.DataFrame, is_right: pd.Series) -> pd.Series:
    """A judge may accept one vague answer for many true ones, which would pass for skill.

    So the model's own commonest answer is right only for the true answer that it fits most often.
    """
    answers, truths = questions["original_answer"], questions["truth"]
    fits = is_right & answers.isin(answers.mode()[:1])
    return fits & ~truths.isin(truths[fits].mode()[:1])


def _lead(is_right: pd.Series, truths: pd.Series) -> Scores:
    """Each question's part of the lead over the commonest answer. All true answers weigh alike."""
    places = pd.factorize(truths, sort=True)[0]
    counts = np.bincount(places)
    _, classes, sizes = np.unique(
        np.where(counts[places] < RARE_BELOW, -1, places), return_inverse=True, return_counts=True
    )
    lead: Scores = is_right.to_numpy(float) - (places == counts.argmax())
    return lead * len(places) / len(sizes) / sizes[classes]
