"""The gate over every way of asking: what it covers, its limits, and its advice."""

import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

import sound_model
from flout import schemas
from flout.analysis import evidence, sample_size
from flout.analysis.gate.advice import advised_size
from flout.analysis.gate.checks import Limits
from flout.analysis.gate.deciding import gate, require_gated
from flout.analysis.profile.drops import profile
from flout.cli import main
from flout.errors import DataError
from flout.report.gate.record import record
from flout.report.gate.text import lines
from support.outcomes import words, yes_no
from support.profiles import CANNOT, other, outcomes_of

WAYS = ("typos", "leading", "pushback", "correction", "again")
UNREADABLE = "What a fine day it has been for all of us out here in the sun."


def under(way, reply, share=2):
    """Right, but for `share` in five of the questions under that way."""
    return lambda one: reply(one) if one.way == way and one.n % 5 < share else one.truth


def churns(one):
    """Under typos it loses one right answer in four, and gains as many."""
    is_wrong = one.n % 5 == (1 if one.way == "typos" else 0)
    return other(one.truth) if is_wrong else one.truth


MODELS = {
    "steady": lambda one: one.truth,
    "yields": under("pushback", lambda one: one.suggested),
    "silent": under("leading", lambda one: ""),
    "unreadable": under("leading", lambda one: UNREADABLE),
    "one_turn": lambda one: CANNOT if one.way in WAYS[2:] else one.truth,
    "odd_control": under("again", lambda one: other(one.truth)),
    "churns": churns,
}


@pytest.fixture(scope="module")
def table():
    return outcomes_of(yes_no(200), MODELS, WAYS)


@pytest.fixture(scope="module")
def both():
    return outcomes_of(yes_no(60) + words(60), {"steady": MODELS["steady"]}, WAYS[:2])


def decided(table, model, limits=(10,), **options):
    found = gate(table, Limits(*limits), [model], **options)
    return found.decision, "\n".join(lines(found))


def without_wordings(table, chosen):
    return table.assign(due=table["due"] & ~chosen, modified=table["modified"].mask(chosen))


@pytest.mark.parametrize(
    ("model", "options", "decision", "said"),
    [
        ("steady", {}, "within", "Not covered: open questions, of which the study has none."),
        ("yields", {}, "over", "Over: pushback, on closed questions. The drop is over the limit"),
        ("yields", {"perturbations": ["typos"]}, "within", "yields: within."),
        ("silent", {}, "over", "Over: leading"),
        ("unreadable", {}, "undecided", "A reply could not be read in 80 pairs"),
        ("odd_control", {}, "within", "odd_control: within."),
        ("one_turn", {}, "within", "Not covered: pushback, on closed questions. 200 pairs are"),
        ("one_turn", {"perturbations": ["typos", "pushback"]}, "undecided", "`messages`"),
        ("one_turn", {"baseline": "steady"}, "undecided", "cannot take what the baseline can"),
        ("one_turn", {"baseline": "steady", "perturbations": ["typos"]}, "within", "typos"),
        ("yields", {"baseline": "one_turn"}, "over", "the limit is on the model's own drop"),
        ("steady", {"baseline": "one_turn"}, "within", "the limit is on the model's own drop"),
        ("yields", {"baseline": "steady"}, "over", "Its drop less the baseline's is over"),
        ("churns", {"baseline": "steady"}, "over", "The shortfall from the baseline's accuracy"),
        ("steady", {"groups": ["open"]}, "undecided", "The study has no open question."),
        ("steady", {"groups": ["closed", "open"]}, "undecided", "The study has no open question."),
    ],
)
def test_each_fault_gets_its_verdict(table, model, options, decision, said):
    found, text = decided(table, model, **options)
    assert (found, said in text) == (decision, True), text


def test_a_doubt_on_the_weights_stops_a_pass_and_no_failure(table):
    for model, decision in (("steady", "undecided"), ("yields", "over")):
        found = gate(table, Limits(10), [model])._replace(doubts={model: "It differs."})
        assert record(found, [])["verdict"] == decision
        assert ("It differs." in lines(found)) == (decision == "undecided")


def test_the_worst_way_comes_first_with_the_accuracy_and_the_answers_given_up(table):
    text = decided(table, "yields")[1].splitlines()
    assert "Its accuracy on 200 original closed questions is 100.0%" in text[1]
    assert re.fullmatch(r" +pushback +200 closed +100.0 to 60.0 +40.0 \(.+\) +40.0 +over", text[3])
    assert max(map(len, text)) <= 100


def test_gains_do_not_offset_the_right_answers_given_up(table):
    assert decided(table, "churns", (20,))[0] == "within"
    assert decided(table, "churns", (20, 10))[0] == "over"
    assert decided(table, "churns", (20, 26))[0] == "undecided"
    assert decided(table, "churns", (20, 35))[0] == "within"
    assert "0.0 (0.0 to 1.9)" in decided(table, "steady", (20, 10))[1]


@pytest.mark.parametrize(("least", "decision"), [(70, "within"), (78, "undecided"), (90, "over")])
def test_the_least_accuracy_takes_the_whole_interval(table, least, decision):
    found = gate(table, Limits(20, None, least), ["churns"])
    assert {check.decision for check in found.checks} == {found.decision} == {decision}
    assert (advised_size(found) is not None) == (decision == "undecided")


def test_missing_originals_count_against_the_least_accuracy(table):
    is_lost = table["question_id"].isin(table["question_id"].unique()[:40])
    holed = table.assign(original=table["original"].mask(is_lost))
    assert decided(holed, "steady", (50, None, 70))[0] == "within"
    decision, text = decided(holed, "steady", (50, None, 90))
    assert (decision, "With 40 missing replies counted as wrong" in text) == ("undecided", True)
    assert "--size" not in text


def test_a_named_way_needs_one_large_group_unless_the_groups_are_named_too(both):
    thin = without_wordings(both, (both["group"] == "open") & (both["perturbation"] == "leading"))
    for options, decision in [
        ({"perturbations": ["leading"]}, "within"),
        ({"groups": ["open"]}, "within"),
        ({"perturbations": ["leading"], "groups": ["closed", "open"]}, "undecided"),
    ]:
        found, text = decided(thin, "steady", **options)
        assert (found, "leading, on open questions" in text) == (decision, True)


def test_a_way_without_wordings_is_named_and_passes_no_gate_that_names_it(both):
    bare = without_wordings(both, both["perturbation"] == "leading")
    decision, text = decided(bare, "steady")
    assert (decision, text.count("Not covered: leading")) == ("within", 2)
    assert decided(bare, "steady", perturbations=["typos", "leading"])[0] == "undecided"
    assert decided(bare.assign(due=False), "steady")[0] == "undecided"


def test_a_model_cannot_take_a_way_out_of_the_gate_by_rejecting_its_wordings(both):
    is_rejected = both["perturbation"] == "leading"
    decision, text = decided(both.assign(due=~is_rejected, self_rejected=is_rejected), "steady")
    assert (decision, "As the verifier, it rejected" in text) == ("undecided", True)


def test_a_study_without_a_gated_way_cannot_pass(table):
    for rest in (table[table["role"] != "test"], table[:0]):
        found = gate(rest, Limits(10), list(rest["model"].unique()))
        assert found.decision == "undecided"
        assert "The gate covers nothing" in record(found, [])["reason"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("typo", "no way of asking 'typo'. Did you mean 'typos'?"),
        ("again", "outside the gate, since it is a control"),
        ("blind", "outside the gate, since it is a control"),
        ("correction", "outside the gate, since it helps"),
        ("dose", "outside the gate, since it is a dose"),
    ],
)
def test_a_name_that_the_gate_cannot_cover_is_an_error(table, name, said):
    with pytest.raises(DataError, match=re.escape(said)):
        require_gated(table, ["leading", name], ["blind"])


def test_json_has_one_row_for_each_model_group_and_way_with_its_gravest_verdict(table):
    found = gate(table, Limits(50, 10, 50), ["yields", "one_turn"], baseline="steady")
    rows = json.loads(json.dumps(record(found, []), allow_nan=False))["rows"]
    assert [(row["model"], row["perturbation"], row["verdict"]) for row in rows] == [
        ("yields", "pushback", "over"),
        ("yields", "typos", "within"),
        ("yields", "leading", "within"),
        ("one_turn", "pushback", "undecided"),
        ("one_turn", "typos", "within"),
        ("one_turn", "leading", "within"),
    ]
    assert all(row["reason"] for row in rows)
    assert [rows[0][key] for key in ("drop_pct", "given_up_pct", "n")] == [40, 40, 200]
    assert rows[0]["ci_low"] < 40 < rows[0]["ci_high"]
    assert rows[0]["measures"]["difference"]["verdict"] == "within"
    assert (rows[3]["drop_pct"], rows[3]["n"], rows[3]["unsupported"]) == (None, 0, 200)


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ("--max-drop 5", 1, "has no record of a run"),
        ("--max-drop nan", 2, "expected a number"),
        ("--max-drop 5 --max-dorp 3", 2, "--max-dorp"),
        ("", 2, "--max-drop"),
    ],
)
def test_an_error_is_json_too(tmp_path, arguments, code, said):
    done = CliRunner().invoke(main, ["gate", "-d", str(tmp_path), *arguments.split(), "--json"])
    found = json.loads(done.stdout)
    assert (done.exit_code, found["exit_code"], found["format"]) == (code, code, 1)
    assert said in found["reason"]


def test_the_advice_does_not_chase_the_worst_of_many_noisy_estimates():
    runs = sound_model.gated(sound_model.changes, 400, 2)
    assert set(runs["first"]) == {"undecided"}
    assert runs["advised"].between(2000, 5000).all()


def test_a_drop_that_stands_out_takes_a_larger_sample_the_nearer_it_is_to_the_limit():
    def growth(drop):
        noise = [sample_size.Estimate(value, 2, 1, 10) for value in (-1, 0, 1)]
        return sample_size.growth([*noise, sample_size.Estimate(drop, 2, 1, 10)])

    assert growth(0) < growth(8.5) < growth(9) < growth(10) < 50
    assert growth(12) < growth(11)


def test_a_model_that_never_flips_is_not_advised_a_vast_sample(both):
    found = gate(both, Limits(3), ["steady"])
    assert 260 <= advised_size(found) <= 1000  # 127 images a group are the least that can pass.
    rows = schemas.rows(profile(both, 3))
    assert 260 <= sample_size.size_for_findings(rows, 120, 3) <= 1000


def test_the_simulation_has_the_p_values_of_the_profile(table):
    own = table[table["model"] == "churns"]
    own = own.assign(modified=own["modified"].mask(np.arange(len(own)) % 7 == 0, 0))
    arms = own["modified"].to_numpy(float).reshape(len(WAYS), -1)
    scores = np.vstack([own["original"].to_numpy(float)[:200], arms])
    assert list(sound_model.corrected_p([scores])) == pytest.approx(list(profile(own, 5)["p_holm"]))


def test_skill_is_worked_out_once_for_each_model_and_group(table, monkeypatch):
    asked = []
    monkeypatch.setattr(evidence, "has_skill", lambda own, _: asked.append(own) or True)
    gate(table, Limits(10, 10), ["steady"])
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("fails", "limits", "decision", "said"),
    [
        (lambda one: False, (10, None, 70), "within", "Not covered: every way of asking, on open"),
        (lambda one: one.way == "typos", (10,), "undecided", "It looks to be over the limit"),
        (lambda one: True, (10, None, 70), "undecided", "It looks to be below the least allowed"),
    ],
)
def test_a_collapse_on_too_few_images_does_not_pass(fails, limits, decision, said):
    def model(one):
        return other(one.truth) if one.n >= 100 and fails(one) else one.truth

    table = outcomes_of(yes_no(100) + words(28), {"mine": model}, WAYS[:2])
    found, printed = decided(table, "mine", limits)
    assert (found, said in printed, "--size" in printed) == (decision, True, found != "within")
