"""Noticing new weights behind an old name, by asking some stored requests again.

A reply that differs is asked for once more. If the weights are the same, the stored reply and the
first new one are two draws of one model, however noisy, so the third is as likely to side with
either. New weights side with the new reply.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from math import comb
from pathlib import Path
from typing import Any

from flout.config.models import HostedModel
from flout.config.weights import hides_its_weights
from flout.data.images import ImageRef
from flout.errors import DataError, ModelError
from flout.formats.answers import is_number, words
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.storage import locks
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest
from flout.storage.journal import Journal, Record
from flout.workspace import current_run, is_vouched_for

log = logging.getLogger(__name__)

FORMAT = 1
MOST_CALLS, MOST_SUSPECTS = 100, 5
ROUNDING = 0.05
"""The share of replies that may change for good with the same weights, as on other hardware."""
LEVELS = (0.005, 0.01)
"""Of the two tests: more lasting changes than `ROUNDING`, and more than changes that revert."""
LEVELS_AFTER_AN_ALARM = (0.2, 0.2)
"""So that trying again does not get new weights through."""

Stored = tuple[Request, Reply]
_passed: dict[tuple[Path, str], Record] = {}
"""A job asks in many rounds, and need not read the journal for each."""


@dataclass
class Check:
    asked: int = 0
    lasting: int = 0
    """Replies that differed from the stored one, and came again."""
    reverted: int = 0
    replies: list[Reply] = field(default_factory=list)
    differing: list[Request] = field(default_factory=list)
    """The requests of the lasting changes."""

    def shows_new_weights(self, levels: tuple[float, float]) -> bool:
        beyond_rounding = _at_least(self.lasting, self.asked, ROUNDING)
        beyond_noise = _at_least(self.lasting, self.lasting + self.reverted, 0.5)
        return beyond_rounding < levels[0] and (not self.reverted or beyond_noise < levels[1])


def compared(
    stored: Iterable[Stored], ask: Callable[[list[Request]], list[Reply]], most: int = MOST_CALLS
) -> Check:
    """Ask the first of these again, in at most so many calls."""
    check, waiting = Check(), iter(stored)
    # Each request of a round may take a second call.
    while chosen := list(islice(waiting, (most - len(check.replies)) // 2)):
        firsts = ask([request for request, _ in chosen])
        differing = [
            (request, old, new)
            for (request, old), new in zip(chosen, firsts, strict=True)
            if _wording(old) != _wording(new)
        ]
        seconds = ask([request for request, _, _ in differing]) if differing else []
        for (request, old, new), second in zip(differing, seconds, strict=True):
            # A model that samples may word all three anew, and still side with one answer.
            gist = _wording if _wording(second) in (_wording(old), _wording(new)) else _decisive
            if gist(old) != gist(second) == gist(new):
                check.lasting += 1
                check.differing.append(request)
            check.reverted += gist(old) == gist(second) != gist(new)
        check.asked += len(chosen)
        check.replies += [*firsts, *seconds]
    return check


def verify(model: Model, wanted: Mapping[str, Request]) -> Record | None:
    """Check the model, once in a run, unless the user vouches for its weights.

    `wanted` has the requests of the job that is about to ask it, by key.
    """
    if (
        not (run := current_run())
        or not hides_its_weights(model.config)
        or is_vouched_for(model.name)
    ):
        return None
    folder = _journal(model).folder
    if (folder, run) not in _passed:
        with locks.holding(folder / ".lock"):
            found = next((one for one in reversed(_records(model)) if one["run"] == run), None)
            found = found or _checked(model, run, wanted)
        if found["alarm"]:
            raise ModelError(found["alarm"])
        _passed[folder, run] = found
    return _passed[folder, run]


def before_adding(model: Model, wanted: Mapping[str, Request]) -> None:
    """A reply from other weights would stay among the stored ones, so a doubt stops the job too."""
    if (found := verify(model, wanted)) and found["differing"] and (said := doubt(model)):
        raise ModelError(said)


def last_alarm(model: Model) -> str | None:
    """Why the model no longer seemed the one behind its stored replies, when last looked at."""
    return next((one["alarm"] for one in reversed(_records(model))), None)


def doubt(model: Model) -> str | None:
    """Whether it answers some stored requests otherwise now, though too few for an alarm.

    New weights that fail under one way of asking change only a few of all the replies. Changes do
    not count if they revert about as often as they last, as those of a model that samples do.
    """
    records = _finished_checks(model)
    if not records or not (count := len(records[-1]["differing"])):
        return None
    lasting, reverted = (sum(one[name] for one in records) for name in ("changed", "reverted"))
    if reverted and _at_least(lasting, lasting + reverted, 0.5) >= LEVELS[1]:
        return None
    return (
        f"{model.name} now answers {count} of its stored requests differently, twice in a row. "
        "That can be rounding, or new weights that fail under one way of asking. So its findings "
        "may be out of date, it passes no gate, and no reply is added to the stored ones. "
        f"{_what_to_do('LABEL')} If you know that the weights are the same, set "
        "`check_weights: false` in its entry."
    )


def other_version(model: Model, reply: Reply) -> str | None:
    """The version that the server names for a reply, if no stored reply is from it."""
    known = model.store.versions
    is_new = reply.model_version and known and reply.model_version not in known
    return reply.model_version if is_new and isinstance(model.config, HostedModel) else None


def refuse_version(model: Model, version: str) -> ModelError:
    alarm = _version_alarm(model, version)
    _journal(model).append([{"run": current_run(), "alarm": alarm}])
    return ModelError(alarm)


def _checked(model: Model, run: str, wanted: Mapping[str, Request]) -> Record:
    def ask(requests: list[Request]) -> list[Reply]:
        given = dict(model.backend.replies(requests))
        if any(one not in given or given[one].status == "missing" for one in requests):
            raise ModelError(f"{model.name} did not answer the check of its weights. Run again.")
        return [given[one] for one in requests]

    model.store.refresh()
    # What differed last time is asked again, so that trying again gets nothing through the gate.
    # It is no random draw, so it has no part in the test.
    earlier = [key for one in _finished_checks(model)[-1:] for key in one["differing"]]
    suspects = _candidates(model, run, wanted, set(earlier[:MOST_SUSPECTS])) if earlier else ()
    again = compared(suspects, ask)
    check = compared(_candidates(model, run, wanted), ask, MOST_CALLS - len(again.replies))
    check.replies += again.replies
    differing = list(dict.fromkeys(map(model.store.key, [*again.differing, *check.differing])))
    alarm = None
    if version := next(filter(None, (other_version(model, one) for one in check.replies)), None):
        alarm = _version_alarm(model, version)
    elif check.shows_new_weights(LEVELS_AFTER_AN_ALARM if last_alarm(model) else LEVELS):
        alarm = (
            f"{model.name} seems to have new weights: of {check.asked} stored requests, it now "
            f"answers {check.lasting} differently, twice in a row. {_what_to_do('LABEL')}"
        )
    record = {"run": run, "alarm": alarm, **_summary(check), "differing": differing}
    texts = [{"text": one.text, "usage": dict(one.usage)} for one in check.replies]
    _journal(model).append([record | {"replies": texts}])
    if not alarm and (said := doubt(model)):
        log.warning("Warning: %s", said)
    elif check.replies and not alarm:
        price = f", at ${record['cost_usd']:.4f}" if record["cost_usd"] else ""
        log.info(
            "Checked %s in %d calls%s: no sign of new weights.", model.name, record["calls"], price
        )
    return record


def _summary(check: Check) -> dict[str, Any]:
    def total(name: str) -> float | None:
        values = [one.usage.get(name) for one in check.replies]
        return None if None in values else sum(filter(None, values))

    used = {name: total(name) for name in ("input_tokens", "output_tokens", "cost_usd")}
    counts = {"asked": check.asked, "changed": check.lasting, "reverted": check.reverted}
    return counts | {"calls": len(check.replies), **used}


def _version_alarm(model: Model, version: str) -> str:
    return (
        f"{model.name} now answers as {version}, but its stored replies are from "
        f"{', '.join(sorted(model.store.versions))}. {_what_to_do(version)}"
    )


def _what_to_do(label: str) -> str:
    return (
        f"To measure the new ones, name them: `flout measure` takes `--revision {label}`, and the "
        f"model's entry in the config `revision: {label}`. The stored replies are kept, and serve "
        "again if the earlier weights come back."
    )


def _candidates(
    model: Model, run: str, wanted: Mapping[str, Request], only: set[str] | None = None
) -> Iterator[Stored]:
    """The stored requests that can be asked again, in a random order that spreads over images.

    Those come first that the tables rest on: the study's answers, or else what the job wants.
    """
    directory, answers = model.workspace.directory, set[str]()
    for used in directory.glob("results/usage/answer/**/*.json"):
        # Under another system prompt the model has another name, but the same store and check.
        answers.update(*(read_json(used) or {}).get("replies", {}).values())
    answers &= (stored := model.store.requests()).keys()
    paths = {image.sha256: image.path for one in wanted.values() for image in one.images}
    for listed in directory.glob("results/samples/*.images.json"):
        paths = {sha256: path for path, sha256 in (read_json(listed) or {}).items()} | paths
    seen, ranked = Counter[object](), []
    for key, request in sorted(stored.items(), key=lambda one: digest(run, one[0])):
        if (only is None or key in only) and (reply := model.store.get(key)):
            comes_later = key not in (answers or wanted)
            seen[kind := (comes_later, request.image and request.image.sha256)] += 1
            ranked.append(((comes_later, seen[kind]), request, reply))
    for _, request, reply in sorted(ranked, key=lambda one: one[0]):
        request = request.with_images(
            lambda image: ImageRef(paths.get(image.sha256, image.path), image.sha256)
        )
        with suppress(DataError):  # An image is gone, or has other pixels.
            for image in request.images:
                image.read()
            yield request, reply


def _wording(reply: Reply) -> tuple[str, ...]:
    """Its words. After an opening yes or no, the rest makes no difference."""
    said = words((spoken := reply.spoken()).text)
    return spoken.status, *(said[:1] if said[:1] in (["yes"], ["no"]) else said)


def _decisive(reply: Reply) -> tuple[str, ...]:
    said = set(words(reply.spoken().text))
    return tuple(sorted(word for word in said if word in ("yes", "no") or is_number(word)))


def _at_least(count: int, trials: int, chance: float) -> float:
    """A binomial tail. The environments of jobs that ask models have no SciPy."""
    ways = range(count, trials + 1)
    return sum(comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in ways)


def _journal(model: Model) -> Journal:
    return Journal(model.workspace.checks / model.store.name, "checks of weights", FORMAT)


def _records(model: Model) -> list[Record]:
    found: list[Record] = []
    _journal(model).read(lambda record, _: found.append(record), lambda _: None)
    return sorted(found, key=lambda one: one["time_ns"])


def _finished_checks(model: Model) -> list[Record]:
    """The journal also has the alarms that a server's new version raised."""
    return [one for one in _records(model) if "differing" in one]
