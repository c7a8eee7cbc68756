"""A server gets an image's later turns while it still has the image, and is never left idle."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from flout.answering.predictions import answer
from flout.runner.estimate.count import Count
from support.talking import in_whole_rounds, study

IMAGES = 12


class PrefixCache:
    """As a server's behaviour: it keeps the latest few images, each under its system prompt."""

    def __init__(self, room):
        self._room, self._held, self._lock = room, [], threading.Lock()
        self.reads = self.requests = 0

    def __call__(self, call, times):
        if call.image:
            with self._lock:
                prefix = call.system, call.images
                self.requests += 1
                self.reads += prefix not in self._held
                others = [one for one in self._held if one != prefix]
                self._held = [*others, prefix][-self._room :]
        return "Torn?" if "alone:" in call.prompt else "Yes."


@pytest.mark.parametrize("remedy", [None, "restate"])
def test_a_small_prefix_cache_reads_each_image_once(hosted, server, tmp_path, remedy):
    asked, reads, tables = study(tmp_path, IMAGES), [], []
    for name, ordered in (("rounds", in_whole_rounds), ("tree", lambda model: model)):
        server.behave = cache = PrefixCache(room=4)
        model = hosted("openai-compatible", name, concurrency=1, answer={"remedy": remedy})
        tables.append(answer(ordered(model), *asked).drop(columns="model_version"))
        reads.append(cache.reads)
    assert reads == [2 * IMAGES, IMAGES]
    assert tables[0].equals(tables[1]) and max(server.calls.values()) == 2  # The repeats.


def test_a_slow_image_holds_up_no_other(hosted, server, tmp_path):
    later, all_others_done = Counter(), threading.Event()

    def behave(call, times):
        if call.prompt.startswith("Hello! Is parcel 0 "):
            waited.append(all_others_done.wait(20))
        later[call.image] += len(call.turns) > 1
        if later.total() == IMAGES - 1:
            all_others_done.set()
        return "Yes."

    server.behave, waited = behave, []
    sample, arms = study(tmp_path, IMAGES, ["rule/courtesy", "rule/doubt"])
    assert sample["image_sha256"].idxmin() != 0, "The very first request goes alone."
    answer(hosted("openai-compatible", concurrency=2), sample, arms)
    assert waited == [True]


@pytest.mark.parametrize(
    ("ways", "marked", "read"),
    [(["rule/courtesy", "rule/doubt"], True, 2), (["rule/doubt"], False, 0)],
)
def test_a_lone_second_turn_is_marked_only_if_its_image_is_in_the_cache(
    hosted, server, tmp_path, ways, marked, read
):
    asked, count = study(tmp_path, 1, ways, side=700), Count()
    model = hosted("anthropic", "claude-haiku-5-5")
    with count.stage("answer", has_retries=False):
        answer(model, *asked)
    answer(model, *asked)
    first, *later = server.last_body["messages"]
    assert later and ("cache_control" in first["content"][0]) == marked
    [line] = count.table().itertuples()
    assert (line.calls, line.cached_tokens) == (server.calls.total(), read * 625)


def test_a_batch_api_gets_one_batch_for_each_turn(hosted, server, tmp_path):
    answer(hosted("anthropic", batch=True), *study(tmp_path, IMAGES))
    assert server.calls.total() == 7 * IMAGES and not server.arrivals
    assert len(server.batches.made) == 2


def test_two_jobs_about_the_same_images_pay_for_no_call_twice(hosted, server, tmp_path):
    asked, server.latency = study(tmp_path, 2, ["rule/doubt"]), 0.05
    with ThreadPoolExecutor(2) as jobs:
        first, second = jobs.map(lambda _: answer(hosted("openai-compatible"), *asked), range(2))
    assert first.equals(second) and list(server.calls.values()) == [1] * 4
