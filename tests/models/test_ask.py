import json
from dataclasses import replace

import pytest

from flout.config.models import model_config
from flout.data.images import ImageRef
from flout.errors import DataError, ModelError
from flout.models.ask import ask
from flout.models.backends import local
from flout.models.conversation import Turn
from flout.models.model import Model, keeping_the_last_loaded
from flout.models.store import Store
from flout.models.types import Pin, Reply, Request
from flout.workspace import Workspace
from support import ROOT

REQUEST = Request.single("Is it?", ImageRef("a.png", "hash"), 16)
OTHER = Request.single("Is it not?", REQUEST.image, REQUEST.max_tokens)


def echo(request):
    return request.prompt


def never(request):
    raise AssertionError("The store should have had this reply.")


def texts(model, requests):
    return [reply.text for reply in ask(model, requests)]


def only_file(tmp_path):
    [path] = tmp_path.glob("cache/replies/*/*.jsonl")
    return path


def test_a_request_is_paid_for_once(make_model):
    model, moved = (
        make_model(echo),
        REQUEST.with_images(lambda _: ImageRef("elsewhere.png", "hash")),
    )
    assert texts(model, [REQUEST, OTHER, moved]) == ["Is it?", "Is it not?", "Is it?"]
    assert len(model.backend.asked) == 2
    later = make_model(never)
    del later.backend
    assert texts(later, [OTHER, REQUEST]) == ["Is it not?", "Is it?"]
    assert "backend" not in vars(later)


@pytest.mark.parametrize(
    "change",
    [
        {"turns": (Turn.user("is it?", REQUEST.image),)},
        {"turns": (Turn.user("Is it?", ImageRef("a.png", "new")),)},
        {"turns": (Turn.user("Is it?"),)},
        {"system": "Be kind."},
        {"max_tokens": 8},
        {"index": 1},
    ],
)
def test_any_change_to_a_request_asks_again(make_model, change):
    model = make_model(echo)
    ask(model, [REQUEST, replace(REQUEST, **change)])
    assert len(model.backend.asked) == 2


def test_a_local_models_identity_has_what_changes_a_reply_and_no_more(monkeypatch):
    def identity(revision="1", **keys):
        config = model_config({"backend": "transformers", "id": "org/m"} | keys)
        return local.identity(config, Pin(revision, "/hub/m"))

    usual = identity()
    assert identity(device="cpu", rewrite="probe", revision="1") == usual
    for change in ({"id": "org/n"}, {"revision": "2"}, {"dtype": "bfloat16"}, {"tiling": "always"}):
        assert identity(**change) != usual
    monkeypatch.setattr(local, "INFERENCE_VERSION", -1)
    assert identity() != usual


def test_replies_before_a_failure_are_kept(make_model):
    with pytest.raises(AssertionError):
        ask(make_model(lambda one: "kept" if one == REQUEST else never(one)), [REQUEST, OTHER])
    assert texts(make_model(echo), [REQUEST, OTHER]) == ["kept", "Is it not?"]


def test_a_missing_reply_fails_the_job_and_is_not_stored(make_model):
    with pytest.raises(ModelError, match="left 1 of 2 requests unanswered"):
        ask(make_model(lambda one: "a" if one == OTHER else Reply("", "missing")), [REQUEST, OTHER])
    assert texts(make_model(echo), [REQUEST, OTHER]) == ["Is it?", "a"]


def test_a_torn_record_at_any_byte_loses_only_itself(make_model, tmp_path):
    model = make_model(lambda request: "caf\u00e9\n\u2028")
    ask(model, [REQUEST, OTHER])
    path = only_file(tmp_path)
    whole = path.read_bytes()
    for end in range(whole.index(b"\n") + 1, len(whole)):
        path.write_bytes(whole[:end])
        store = make_model(never).store
        store.refresh()
        assert store.get(store.key(REQUEST)).text == "caf\u00e9\n\u2028"
        assert store.get(store.key(OTHER)) is None
    assert texts(make_model(echo), [OTHER]) == texts(make_model(never), [OTHER]) == ["Is it not?"]


def test_a_damaged_record_is_reported_and_the_rest_is_read(make_model, tmp_path, caplog):
    ask(make_model(lambda request: "old"), [REQUEST, OTHER])
    path = only_file(tmp_path)
    path.write_bytes(b"\0\xff" + path.read_bytes()[2:])
    assert texts(make_model(lambda request: "new"), [REQUEST, OTHER]) == ["new", "old"]
    assert "damaged record" in caplog.text


def test_of_two_jobs_that_race_both_use_the_earlier_reply(make_model):
    def overtaken(request):
        ask(make_model(lambda request: "earlier"), [request])
        return "later"

    assert (
        texts(make_model(overtaken), [REQUEST])
        == texts(make_model(never), [REQUEST])
        == ["earlier"]
    )


def test_a_store_from_a_newer_flout_is_refused(make_model, tmp_path):
    ask(make_model(echo), [REQUEST])
    only_file(tmp_path).write_text(json.dumps({"format": 99}) + "\n")
    with pytest.raises(DataError, match="Upgrade flout"):
        ask(make_model(never), [REQUEST])


def test_a_store_in_format_1_opens():
    config = model_config({"backend": "transformers", "id": "org/model"})
    identity = local.identity(config, Pin("abc", "/hub")) | {"inference_version": 1}
    store = Store(ROOT / "tests" / "stored" / "replies-1", identity)
    store.refresh()
    assert store.get(store.key(REQUEST)) == Reply("Yes.", "ok", False, "org/model@abc")


@pytest.mark.parametrize(
    ("text", "cut_off", "status"),
    [("Yes", False, "ok"), ("Yes, it", True, "ok"), (" ", True, "truncated"), ("", False, "empty")],
)
def test_a_replys_status(text, cut_off, status):
    assert Reply.of(text, cut_off=cut_off) == Reply(text, status, cut_off)


def test_half_an_emoji_is_replaced():
    assert Reply.of("Yes \ud83d", cut_off=True).text == "Yes ?"


@pytest.mark.parametrize(
    ("template", "instructable", "prompt"),
    [
        (None, True, "Why {so} \\1?\nGive a very brief answer."),
        (None, False, "Why {so} \\1?"),
        ("", True, "Why {so} \\1?"),
        ("One word.", True, "Why {so} \\1?\nOne word."),
        ("Q: {question} A:", True, "Q: Why {so} \\1? A:"),
        ("Q: {{ question }} A:", False, "Q: Why {so} \\1? A:"),
    ],
)
def test_the_answer_prompt(make_model, template, instructable, prompt):
    model = make_model(echo, Pin(follows_instructions=instructable), answer={"prompt": template})
    assert model.answer_prompt("Why {so} \\1?") == prompt


def test_a_job_of_many_steps_keeps_a_model_loaded_until_another_has_to_load(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(local, "load", lambda config, pin: loaded.append(config.id) or object())

    def backend(name, **keys):
        config = model_config({"backend": "transformers", "id": name, **keys})
        return Model(name, config, Pin("1"), Workspace(tmp_path)).backend

    with keeping_the_last_loaded():
        assert backend("a") is backend("a") is backend("a", answer={"system": "Look."})
        assert backend("b") is not backend("a")
    backend("a")
    assert loaded == ["a", "b", "a", "a"]
