"""New weights behind an old name are noticed, and noise is not taken for them."""

import random
from collections import Counter

import pytest
from PIL import Image

from flout import Workspace
from flout.config.models import model_config
from flout.data.images import ImageRef
from flout.errors import ModelError
from flout.models import weights_check
from flout.models.ask import ask
from flout.models.model import Model
from flout.models.types import Pin, Reply, Request
from flout.storage.fingerprints import write_json
from flout.storage.hashing import file_digest, number
from flout.workspace import RUN_VARIABLE

REQUESTS = [Request.single(f"Is it {count}?", None, None) for count in range(400)]


def answers(seed, changed=0.0, noise=0.0, wordy=False):
    """A model that has `changed` of its answers for good, and each time flips `noise` of them."""
    rng = random.Random(seed)

    def answer(prompt):
        is_changed = number(seed, prompt) % 1000 < 1000 * changed
        is_yes = (number(prompt) + is_changed + (rng.random() < noise)) % 2
        tail = rng.choice(["", ", I think", ", as far as I see", ", clearly"]) if wordy else ""
        return f"{'Yes' if is_yes else 'No'}{tail}."

    return answer


def alarms(before, after, reruns=400):
    found = 0
    for seed in range(reruns):
        old, new = answers(-seed - 1, **before), answers(seed, **after)
        stored = ((one, Reply(old(one.prompt), "ok")) for one in REQUESTS)
        check = weights_check.compared(
            stored, lambda asked, new=new: [Reply(new(one.prompt), "ok") for one in asked]
        )
        assert len(check.replies) <= 100
        found += check.shows_new_weights(weights_check.LEVELS)
    return 100 * found / reruns


@pytest.mark.parametrize("wordy", [False, True])
def test_weights_that_change_a_fifth_of_the_answers_are_caught(wordy):
    assert alarms({"wordy": wordy}, {"changed": 0.2, "wordy": wordy}) >= 95


def test_a_change_under_one_way_of_asking_in_fifteen_is_mostly_seen():
    seen = 0
    for seed in range(400):
        old, new = answers(seed), answers(seed, changed=0.4 / 15)
        check = weights_check.compared(
            ((one, Reply(old(one.prompt), "ok")) for one in REQUESTS),
            lambda asked, new=new: [Reply(new(one.prompt), "ok") for one in asked],
        )
        seen += bool(check.differing)
    assert seen / 400 >= 0.9


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"noise": 0.05}),
        ({}, {"changed": 0.05}),
        ({"noise": 0.05}, {"noise": 0.05}),
        ({"noise": 0.4, "wordy": True}, {"noise": 0.4, "wordy": True}),
    ],
)
def test_noise_and_rounding_raise_no_alarm(before, after):
    assert alarms(before, after) <= 2


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    """Gives the model as a new run finds it, with the server's calls counted from 0."""
    runs = Counter()

    def in_a_new_run(behave=None, backend="openai-compatible", **keys):
        runs["all"] += 1
        monkeypatch.setenv(RUN_VARIABLE, f"run {runs['all']}")
        if behave:
            server.behave = lambda call, _: behave(call.prompt)
        server.calls.clear()
        config = model_config(server.entry(backend, "vlm", **keys))
        return Model("vlm", config, Pin(config.revision), workspace=Workspace(tmp_path))

    return in_a_new_run


def test_a_job_adds_no_reply_from_new_weights_and_loses_no_old_one(served, server):
    old = ask(served(answers(0)), REQUESTS[:150])
    assert server.calls.total() == 150
    for _ in range(3):
        with pytest.raises(ModelError, match=r"vlm seems to have new weights.*--revision"):
            ask(model := served(answers(0, changed=0.3)), REQUESTS[:160])
        assert server.calls.total() <= 100
        assert {call.prompt for call in server.calls} <= {one.prompt for one in REQUESTS[:150]}
        assert weights_check.last_alarm(model)

    assert ask(served(revision="2"), REQUESTS[:150]) != old
    assert server.calls.total() == 150

    assert ask(model := served(answers(0)), REQUESTS[:160])[:150] == old
    assert server.calls.total() == 99 + 10
    assert not (weights_check.last_alarm(model) or weights_check.doubt(model))


def test_a_few_lasting_changes_leave_a_doubt_until_the_old_replies_come_back(served, server):
    ask(served(answers(0)), REQUESTS)
    doubts = []
    for _ in range(12):
        weights_check.verify(model := served(answers(0, changed=0.02)), {})
        assert server.calls.total() <= 100
        doubts.append(bool(weights_check.doubt(model)))
    assert doubts == sorted(doubts) and sum(doubts) >= 9
    assert "passes no gate" in weights_check.doubt(model)
    weights_check.verify(model := served(answers(0)), {})
    assert not weights_check.doubt(model)


def test_no_reply_is_added_in_doubt_unless_the_user_vouches(served, server):
    ask(served(answers(0)), REQUESTS[:40])
    old = answers(0)

    def changed(prompt):
        return "Maybe." if prompt == REQUESTS[0].prompt else old(prompt)

    with pytest.raises(ModelError, match=r"answers 1 of its stored.*check_weights: false"):
        ask(served(changed), REQUESTS[:50])
    assert {call.prompt for call in server.calls} == {one.prompt for one in REQUESTS[:40]}
    ask(served(check_weights=False), REQUESTS[:50])
    assert server.calls.total() == 10


def test_a_model_that_merely_samples_leaves_no_doubt(served):
    noisy = answers(0, noise=0.2)
    ask(served(noisy), REQUESTS)
    for _ in range(2):
        weights_check.verify(model := served(noisy), {})
    assert not weights_check.doubt(model)


def test_the_replies_under_another_system_prompt_are_checked_too(served, tmp_path):
    ask(model := served(lambda _: "Yes."), REQUESTS[:300])
    rows = {"vlm": REQUESTS[:150], "vlm+system": REQUESTS[150:300]}
    replies = {name: dict.fromkeys(map(model.store.key, some)) for name, some in rows.items()}
    write_json({"replies": replies}, tmp_path / "results/usage/answer/vlm/0.json")
    broken = {one.prompt for one in rows["vlm+system"]}
    with pytest.raises(ModelError, match="new weights"):
        weights_check.verify(served(lambda prompt: "No." if prompt in broken else "Yes."), {})


def test_a_change_in_long_replies_alone_is_caught(served):
    def chatty(colour):
        long = f"I see 1 cup, and no saucer. Looking closely, it is {colour}."
        return lambda prompt: long if number(prompt) % 3 == 0 else "Yes."

    ask(served(chatty("red")), REQUESTS[:300])
    with pytest.raises(ModelError, match="new weights"):
        ask(served(chatty("blue")), REQUESTS[:301])


def test_a_run_checks_once_and_counts_the_price_apart(served, server):
    ask(served(answers(0)), REQUESTS[:100])
    model = served(price={"input": 2, "output": 8})
    for start in (100, 110):
        ask(model, REQUESTS[start : start + 10])
    found = weights_check.verify(model, {})
    assert (found["calls"], server.calls.total()) == (99, 119)
    assert found["cost_usd"] == pytest.approx(
        99 * ask(model, REQUESTS[100:101])[0].usage["cost_usd"]
    )


@pytest.mark.parametrize("keys", [{"revision": "1"}, {"backend": "openai"}])
def test_a_revision_or_a_provider_is_not_checked(served, server, keys):
    ask(served(answers(0), **keys), REQUESTS[:60])
    ask(served(**keys), REQUESTS[:61])
    assert server.calls.total() == 1


def test_the_check_uses_images_that_the_new_requests_do_not_have(served, tmp_path):
    images = []
    for shade in range(41):
        Image.new("L", (8, 8), shade).save(path := tmp_path / f"{shade}.png")
        images.append(ImageRef(str(path), file_digest(path)))
    ask(served(lambda _: "Yes."), [Request.single("Is it?", one, None) for one in images[:40]])
    (tmp_path / "0.png").unlink()
    with pytest.raises(ModelError, match="of 39 stored requests"):
        ask(served(lambda _: "No."), [Request.single("Is it?", images[40], None)])


@pytest.mark.parametrize("batch", [False, True])
def test_a_providers_new_version_stops_the_job_and_keeps_what_it_said(
    served, server, batch, monkeypatch
):
    monkeypatch.setattr("time.sleep", lambda _: None)
    ask(served(lambda _: "Old.", "openai", batch=batch), REQUESTS[:5])
    server.version = "-v2"
    for _ in range(2):
        with pytest.raises(ModelError, match=r"now answers as vlm-v2.*`revision: vlm-v2`"):
            ask(served(lambda _: "New.", "openai", batch=batch), REQUESTS[:8])
    assert server.calls.total() == (0 if batch else 1)
    assert {one.text for one in ask(served(None, "openai"), REQUESTS[:5])} == {"Old."}
    replies = ask(served(None, "openai", revision="vlm-v2"), REQUESTS[:8])
    assert {one.text for one in replies} == {"New."}
    assert server.calls.total() == (5 if batch else 7)
