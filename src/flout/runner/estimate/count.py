"""The requests that the reply store lacks, and what they would cost."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any

import pandas as pd
from PIL import Image

from flout.config.models import HostedModel
from flout.data.images import ImageRef
from flout.models.ask import STAND_IN
from flout.models.backends.hosted import prompt_cache, thinking, tokens
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.study import CONTROL, RULE
from flout.study.ways import MODIFIERS

OUTPUT_TOKENS = {"rewrite": 40, "paraphrase": 20, "verify_by_model": 10}
SHORT_REPLY = 5
_PRETENDED = re.compile(r"x[0-9a-f]{16}")
COLUMNS = (
    "model stage calls exact with_retries input_tokens output_tokens cost_usd cached_tokens".split()
)


@dataclass
class Line:
    model: Model
    calls: list[Request] = field(default_factory=list)
    retries: int = 0
    is_exact: bool = True


class Count:
    def __init__(self) -> None:
        self._lines: dict[tuple[str, str], Line] = {}
        self._of_remedies: dict[tuple[str, str], Line] = {}
        self._seen: set[str] = set()
        self.unknown_images: set[str] = set()
        """Of the stage that ran last: the images of requests that got no real reply."""

    @contextmanager
    def stage(
        self,
        name: str,
        *,
        is_exact: bool = True,
        has_retries: bool = True,
        remedy: str | None = None,
    ) -> Iterator[None]:
        """With `has_retries`, whatever is asked about an image after a pretended reply is one."""
        self.unknown_images = set()
        pretended: set[tuple[str, str]] = set()

        def stand_in(model: Model, lacking: dict[str, Request]) -> dict[str, Reply]:
            line = self._lines.setdefault((model.name, name), Line(model))
            topics = {key: one.image.sha256 if one.image else "" for key, one in lacking.items()}
            for key in lacking.keys() - self._seen:
                # Replies that are still to come may turn out alike, as restated questions do.
                line.is_exact &= is_exact and not _PRETENDED.match(lacking[key].turns[0].text)
                if has_retries and (model.name, topics[key]) in pretended:
                    line.retries += 1
                else:
                    line.calls.append(lacking[key])
                    if remedy:
                        own = self._of_remedies.setdefault((remedy, model.name), Line(model))
                        own.calls.append(lacking[key])
            self._seen.update(lacking)
            pretended.update((model.name, topic) for topic in topics.values())
            self.unknown_images.update(topics.values())
            # An answer that no other request gave, so that the judge would have to rate it.
            return {
                key: Reply("", "missing") if has_retries else Reply(f"x{key[:16]}", "ok")
                for key in lacking
            }

        token = STAND_IN.set(stand_in)
        try:
            yield
        finally:
            STAND_IN.reset(token)

    def table(self) -> pd.DataFrame:
        rows = (
            {"model": model, "stage": stage, "calls": len(line.calls), "exact": line.is_exact}
            | {"with_retries": len(line.calls) + line.retries, **_priced(line, stage)}
            for (model, stage), line in self._lines.items()
        )
        return pd.DataFrame(rows, columns=COLUMNS)

    def by_remedy(self) -> dict[str, tuple[int, float | None]]:
        """Calls for answers, and their dollars if known. A shared call counts for the first."""
        found: dict[str, tuple[int, float | None]] = {}
        for (remedy, _), line in self._of_remedies.items():
            (calls, total), cost = found.get(remedy, (0, 0.0)), _priced(line, "answer")["cost_usd"]
            found[remedy] = calls + len(line.calls), None if None in (total, cost) else total + cost
        return found


def by_way(predictions: Iterable[pd.DataFrame]) -> dict[str, int]:
    """The calls behind pretended replies. One that several arms share counts for the first."""
    ways: dict[str, str] = {}
    for table in predictions:
        for arm, reply, earlier in table[["arm", "reply", "earlier_replies"]].to_numpy():
            source, _, name = arm.partition("/")
            way = name if source in (RULE, CONTROL) else MODIFIERS if name else arm
            for text in filter(_PRETENDED.fullmatch, [*earlier, reply]):
                ways.setdefault(text, way)
    return dict(Counter(ways.values()).most_common())


def _priced(line: Line, stage: str) -> dict[str, Any]:
    config = line.model.config
    if not isinstance(config, HostedModel) or not line.calls:
        return {"input_tokens": 0, "output_tokens": 0, "cost_usd": 0.0, "cached_tokens": 0}
    from flout.models.backends.hosted.prices import BATCH_SHARE, cost_usd

    inputs = _inputs(line, config)
    each = line.model.store.mean("output_tokens") or _guessed_output(config, line.calls, stage)
    outputs, calls = round(each * len(line.calls)), len(line.calls)
    read, written = prompt_cache.likely_use(config, line.calls, _size)
    counts = {"input_tokens": inputs, "cache_read_tokens": read, "cache_write_tokens": written}
    # By the call, since a price can rise with the length of a request.
    typical = {name: round(count / calls) for name, count in counts.items()}
    cost = cost_usd(config, "", typical | {"output_tokens": round(each)})
    total = None if cost is None else cost * calls * (BATCH_SHARE if config.batch else 1)
    return {
        "input_tokens": inputs,
        "output_tokens": outputs,
        "cost_usd": total,
        "cached_tokens": read,
    }


def _inputs(line: Line, config: HostedModel) -> int:
    """In a later turn, a reply that is still to come counts as long as the model's usual one."""
    store, total = line.model.store, 0
    usual = (store.mean("output_tokens") or 0) - (store.mean("thinking_tokens") or 0)
    usual = round(usual) if usual > 0 else SHORT_REPLY
    for request in line.calls:
        known = [
            one for one in request.turns if one.role == "user" or not _PRETENDED.fullmatch(one.text)
        ]
        sizes = map(_size, request.images)
        total += tokens.likely_input(config, replace(request, turns=tuple(known)), sizes)
        total += (len(request.turns) - len(known)) * min(usual, request.max_tokens or usual)
    return total


def _guessed_output(config: HostedModel, calls: list[Request], stage: str) -> float:
    """The mean over the calls, with thinking. A limit on a call's output holds for both."""
    likely = OUTPUT_TOKENS.get(stage, SHORT_REPLY) + thinking.likely_tokens(config)
    return fmean(min(likely, one.max_tokens or tokens.own_limit(config) or likely) for one in calls)


@cache
def _size(image: ImageRef) -> tuple[int, int]:
    with Image.open(image.path) as stored:
        return stored.size
