"""A model in the job's process gets a few images at a time, with all their turns."""

import logging

import pytest

from flout import progress
from flout.answering.predictions import answer, answer_together
from flout.config.models import model_config
from flout.config.remedies import Remedy
from flout.errors import ModelError
from flout.models import model as model_module
from flout.models import usage, weights_check
from flout.models.conversation import EVERYTHING
from flout.models.model import Model
from flout.models.types import Pin, Reply
from flout.workspace import Workspace
from support import fake_backend
from support.talking import in_whole_rounds, study

IMAGES = 10


class Chat(fake_backend.Scripted):
    images_at_once = 3

    def __init__(self):
        super().__init__(lambda request: "Torn?" if "alone:" in request.prompt else "Yes.")
        self.calls, self.loads = [], 0

    def replies(self, requests):
        self.calls.append(list(requests))
        return super().replies(requests)

    def load(self, config, pin):
        self.loads += 1
        return self

    def parts(self):
        """The images of each call that shows any."""
        shown = [{one.image.path for one in call if one.image} for call in self.calls]
        return list(filter(None, shown))


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setattr(model_module, "backend_module", lambda _: fake_backend)
    monkeypatch.setattr(fake_backend, "takes", lambda *_: EVERYTHING, raising=False)
    monkeypatch.setattr(fake_backend, "load", (backend := Chat()).load)
    return backend


@pytest.fixture
def asked(tmp_path):
    return study(tmp_path, IMAGES)


def local(folder, **answering):
    config = model_config({"backend": "transformers", "id": "fake", "answer": answering})
    return Model("m", config, Pin("1"), Workspace(folder))


@pytest.mark.parametrize("remedy", [None, "warn", "restate", "vote"])
def test_a_few_images_get_all_their_turns_before_the_next(chat, asked, tmp_path, remedy):
    table = answer(model := local(tmp_path, remedy=remedy), *asked)
    parts = chat.parts()
    assert parts[::2] == parts[1::2] and list(map(len, parts[::2])) == [3, 3, 3, 1]
    firsts, seconds = chat.calls[-2:]
    assert {(len(one.turns), one.index) for one in firsts} == {(1, 0)}
    assert {(len(one.turns), one.index) for one in seconds} == {(3, 0), (1, 1)}
    assert len(chat.asked) == len(set(chat.asked))
    assert len(list((tmp_path / "cache/replies" / model.store.name).iterdir())) == 1
    assert table.equals(answer(in_whole_rounds(local(tmp_path / "other", remedy=remedy)), *asked))


def test_the_number_of_images_is_read_anew_for_each_part(chat, asked, tmp_path):
    def script(request):
        chat.images_at_once = 6 if request.image else 2
        return "Yes."

    chat.script = script
    answer(local(tmp_path), *asked)
    assert list(map(len, chat.parts())) == [2, 2, 6, 6, 2, 2]


def test_a_backend_that_holds_no_images_gets_the_whole_study_in_each_round(chat, asked, tmp_path):
    answer(in_whole_rounds(local(tmp_path)), *asked)
    assert list(map(len, chat.parts())) == [IMAGES, IMAGES]


def test_stored_replies_load_no_model_and_are_noted_in_the_same_order(
    chat, asked, tmp_path, monkeypatch
):
    noted = []
    monkeypatch.setattr(usage, "note", lambda name, key, used: noted.append(key))
    assert answer(local(tmp_path), *asked).equals(answer(local(tmp_path), *asked))
    assert chat.loads == 1 and len(noted) == 2 * len(chat.asked)
    assert noted[: len(chat.asked)] == noted[len(chat.asked) :]


def test_an_unanswered_request_holds_up_only_its_own_conversations(chat, asked, tmp_path):
    def script(request):
        is_lost = request.image and request.prompt.startswith("Is parcel 4") and not request.index
        return Reply("", "missing") if is_lost else "Yes."

    chat.script = script
    with pytest.raises(ModelError, match="left 1 of 68 requests unanswered"):
        answer(local(tmp_path), *asked)
    chat.script, chat.asked = lambda request: "Yes.", []
    answer(local(tmp_path), *asked)
    assert [len(one.turns) for one in chat.asked] == [1, 3, 3]


def test_what_another_job_stores_meanwhile_is_not_asked(chat, asked, tmp_path):
    def script(request):
        if request.image and not other.backend.asked:
            answer(other, *asked)
        return "Yes."

    other = local(tmp_path)
    other.backend, chat.script = fake_backend.Scripted(lambda request: "No."), script
    table = answer(local(tmp_path), *asked)
    assert len(chat.parts()) == 1
    assert table.equals(answer(local(tmp_path), *asked))


def test_a_job_has_one_check_of_weights_one_summary_and_one_count_of_progress(
    chat, asked, tmp_path, monkeypatch, caplog
):
    checked = []
    monkeypatch.setattr(weights_check, "verify", lambda model, wanted: checked.append(len(wanted)))
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    with caplog.at_level(logging.INFO):
        answer(local(tmp_path), *asked)
    assert checked == [5 * IMAGES] and caplog.text.count("replies are stored") == 1
    counts = [one.args[1:3] for one in caplog.records if one.args[0] == "m replies"]
    assert [done for done, _ in counts] == list(range(2, 7 * IMAGES + 1))
    assert counts[-1] == (7 * IMAGES, 7 * IMAGES)


def test_all_remedies_share_one_load_and_each_images_turn(chat, asked, tmp_path):
    (sample, arms), model = asked, local(tmp_path)
    terse = {"name": "terse", "prompt": "{question} One word."}
    remedies = [Remedy.model_validate(one) for one in ("warn", "restate", "vote", terse)]
    answerers = [(one, arms) for one in (model, *map(model.with_remedy, remedies))]
    tables, parts = answer_together(sample, answerers), chat.parts()
    assert chat.loads == 1 and len(chat.asked) == len(set(chat.asked))
    assert parts[::2] == parts[1::2] and list(map(len, parts[::2])) == [3, 3, 3, 1]
    together, chat.asked = set(chat.asked), []
    for remedy, table in zip([None, *remedies], tables, strict=True):
        assert table.equals(answer(local(tmp_path / "apart", remedy=remedy), sample, arms))
    assert set(chat.asked) == together
