"""What can go wrong with one try, sorted by what to do about it."""

import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

T = TypeVar("T")

LONGEST_WAIT = 3600
"""A provider that asks for more seconds than this has in effect said that the quota is spent."""

# Filters share their statuses with bad keys and options, so only their words tell them apart.
_MODERATION = re.compile(
    r"requires moderation|(input|image|prompt|content) (was|has been|is) (flagged|blocked)"
    r"|moderation_blocked|content[ _](filter(ing)?|management|moderation)[ _]polic"
    r"|content_filter\b|content[ _]policy[ _]violation|(our|the) safety system"
    r"|data_?inspection_?failed|(inappropriate|unsafe|sensitive|prohibited)[ _]?content"
    r"|violat\w+ (\w+ ){0,2}(usage|content|safety) (polic|guideline)",
    re.IGNORECASE,
)
_NO_ROOM = re.compile(
    r"maximum context length|max_model_len|max_(completion_)?tokens'? is too large"
    r"|`max_new_tokens` must be",
    re.IGNORECASE,
)


class Failure(Exception):
    was_refused = False
    """Whether the request is known to have been turned away, and so not billed."""
    was_overloaded = False
    """No provider bills for that. A batch may still have been created."""


class Passing(Failure):
    """Worth another try, after `wait` seconds if the provider named a time."""

    def __init__(self, message: str, wait: float | None = None, *, limited: bool = False) -> None:
        super().__init__(message)
        self.wait, self.limited = wait, limited


class Fatal(Failure):
    """Another try would fail too."""


class Blocked(Failure):
    """The provider's safety filter turned the request down: a refusal, not a fault."""


class NoRoom(Fatal):
    """The prompt and the limit on output do not fit the model's context together."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        length = re.search(r"(?:context length (?:is|of)|max_model_len\D*|at most) ?(\d+)", message)
        self.context_length = int(length[1]) if length else None


def is_moderation(message: str) -> bool:
    return _MODERATION.search(message) is not None


def from_status(
    status: int,
    message: str,
    headers: Mapping[str, str],
    *,
    out_of_quota: bool = False,
    unknown_model: bool = False,
) -> Failure:
    wait = retry_after(headers)
    if status in (400, 403, 422, 451) and not out_of_quota:
        special = (Blocked if is_moderation(message) else None) or (
            NoRoom if _NO_ROOM.search(message) else None
        )
        if special:
            refusal: Failure = special(f"The request was refused. The server said: {message}")
            refusal.was_refused = True
            return refusal
    if out_of_quota or status == 402:
        advice = "The account's credit or quota is used up. Add credit or wait for it to renew."
    elif unknown_model or status == 404:
        advice = "The model is unknown or retired. Check its `id`, and `base_url`."
    elif status in (401, 403):
        advice = "The key was refused. Check that it is current, and may use this model."
    elif status not in (408, 409, 429) and (status < 500 or status == 501):
        advice = "The request was refused. Check `options`, and that the model takes images."
    elif wait and wait > LONGEST_WAIT:
        advice = f"The provider asks for a pause of {wait / 3600:.1f} hours. Run again then."
    else:
        advice = ""
    failure = (
        Fatal(f"{advice} The server said: {message}")
        if advice
        else Passing(message, wait, limited=status == 429)
    )
    failure.was_refused = status < 500 and status != 408
    failure.was_overloaded = status in (503, 529)
    return failure


def may_be_billed(error: BaseException | None) -> bool:
    """Unless it was turned away, or no connection was ever made."""
    while error is not None:
        if getattr(error, "was_refused", False) or type(error).__name__ in (
            "ConnectError",
            "ConnectTimeout",
        ):
            return False
        error = error.__cause__ or error.__context__
    return True


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait, from a header that gives milliseconds, seconds or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None


def outcome_of(read: Callable[[], T]) -> T | Failure:
    """For an item of a batch, whose failure must not end the reading of the others."""
    try:
        return read()
    except Failure as failure:
        return failure
