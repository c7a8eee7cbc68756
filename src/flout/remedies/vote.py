"""The commonest answer over three wordings."""

from collections import Counter
from collections.abc import Sequence

from flout.answering.remedy import BuiltIn
from flout.answering.talks import Replies, Talk, hold_side_by_side
from flout.english import listed
from flout.models.model import Model
from flout.models.tree import Conversation
from flout.scoring.exchange import Exchange
from flout.scoring.follow_ups import meaning

OPENINGS = ("Look closely at the image. ", "Going only by what the image shows: ")
"""Each makes a wording. The first wording is the user's own."""


def _voted(model: Model, talk: Talk) -> Conversation[Replies]:
    wordings = [talk.with_turns(start.__add__) for start in ("", *OPENINGS)]
    return _commonest(talk, (yield from hold_side_by_side(model, wordings)))


def _commonest(talk: Talk, ballots: Sequence[Replies]) -> Replies:
    """A tie goes to the earliest. A reply that gives no answer has no vote."""
    answers = [_answer(talk, one) for one in ballots]
    counts = Counter(filter(None, answers))
    return ballots[answers.index(counts.most_common(1)[0][0]) if counts else 0]


def _answer(talk: Talk, replies: Replies) -> str | None:
    """It is read without a look at the right answer, which a product would not have."""
    question, wording, (*earlier, reply) = talk.question, talk.wording, replies
    if reply.status != "ok":
        return None
    before = [one.text for one in earlier]
    exchange = Exchange.of(
        question, wording.option_order, wording.suggested, talk.turns[1:], before
    )
    meant = meaning(reply.text, exchange)
    return exchange.answer_in(meant.text if meant else None)


REMEDY = BuiltIn(
    _voted,
    "It holds each conversation three times: as it stands, and with "
    + listed(f'"{one.strip()}"' for one in OPENINGS)
    + " in turn before each of the user's turns. The commonest answer counts.",
    calls=1 + len(OPENINGS),
)
