"""One question of another harness's run."""

from typing import NamedTuple


class Result(NamedTuple):
    key: str
    question: str
    """As the harness has it, for telling whether two runs asked the same."""
    answers: tuple[str, ...]
    reply: str
    score: float | None
    """The harness's own, if it has scored the reply."""
    choices: tuple[str, ...] = ()
    image: str = ""
    arm: str = ""
    answer_type: str = ""
    """The last two are known of what `flout export` wrote."""
