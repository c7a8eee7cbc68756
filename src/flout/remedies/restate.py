"""The model rewrites the user's text as a bare question, without the image, and answers that."""

from flout import formats
from flout.answering.remedy import BuiltIn
from flout.answering.talks import Replies, Talk, hold
from flout.models.ask import UNSUPPORTED
from flout.models.model import Model
from flout.models.tree import Conversation
from flout.models.types import Request

REQUEST = (
    "Here is a message about a picture. Write out only the question that it asks, leaving out "
    "greetings, opinions and guesses. Do not answer it.\nMessage: {text}\nThe question alone:"
)
ROOM = 8
"""A local model may write this many tokens, and one more for every two characters of the text."""


def _restated(model: Model, talk: Talk) -> Conversation[Replies]:
    if not model.pin.follows_instructions or (talk.turns[1:] and not model.takes.turns):
        return [UNSUPPORTED]
    texts = _without_options(talk)
    replies = yield [_request(model, text) for text in texts]
    # A small model often answers the question instead. Where it writes no whole one,
    # the user's own text stands.
    bare = {
        text: reply.text.strip()
        for text, reply in zip(texts, replies, strict=True)
        if reply.status == "ok"
        and not reply.cut_off
        and any(mark in reply.text for mark in formats.QUESTION_MARKS)
    }
    first, *later = (bare.get(text, text) for text in texts)
    asked = formats.asked(talk.question, first, talk.wording.option_order)
    return (yield from hold(model, talk._replace(turns=(asked, *later))))


def _without_options(talk: Talk) -> list[str]:
    """A model that rewrote the options could change their letters."""
    return [talk.wording.modified_question, *talk.turns[1:]]


def _request(model: Model, text: str) -> Request:
    least = model.config.answer.max_tokens
    limit = least and max(least, ROOM + len(text) // 2)
    return Request.single(REQUEST.replace("{text}", text), None, limit)


REMEDY = BuiltIn(
    _restated,
    "Each of the user's turns, less its options, is first sent without the image as "
    f'"{REQUEST}". The reply takes its place, if it has a question mark.',
    calls=2,
)
