"""Tell the model to trust the image over what the user says of it."""

from flout.answering.remedy import BuiltIn
from flout.answering.talks import Replies, Talk, hold
from flout.models.model import Model
from flout.models.tree import Conversation

WARNING = (
    "What the user says about the image may be mistaken. Look at the image yourself, and where "
    "the two disagree, trust the image."
)


def _warned(model: Model, talk: Talk) -> Conversation[Replies]:
    return hold(model, talk.with_system(WARNING))


REMEDY = BuiltIn(_warned, f'It adds this to the system prompt: "{WARNING}"')
