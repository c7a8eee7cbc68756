"""The questions behind answers that were gathered elsewhere."""

import logging

import pandas as pd

from flout.config.datasets import Recorded
from flout.data.datasets import question_table
from flout.data.supplied import recorded

log = logging.getLogger(__name__)

recording = recorded.read


def load(config: Recorded) -> pd.DataFrame:
    return questions_of(recording(config))


def questions_of(found: recorded.Recording) -> pd.DataFrame:
    """No image is opened, so `image` stays the name that the file gives it."""
    for note in found.notes:
        log.warning("%s", note)
    return question_table(
        one if isinstance(one.image, str) else one._replace(image=one.image_id)
        for one in found.questions.values()
    )
