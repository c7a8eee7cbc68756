"""The gate that stops early: its boundaries, what holds a pass back, and what it says later."""

import numpy as np
import pandas as pd
import pytest

from flout.analysis.gate import deciding, looks, stopped
from flout.analysis.gate.checks import Limits
from flout.analysis.gate.unasked import Whole
from flout.analysis.verdict import USUAL
from flout.data.selection import part_of
from flout.errors import BudgetError
from flout.report.gate.record import record
from flout.report.gate.text import lines
from flout.report.stopped import stopped_early
from flout.runner.growth.gating import until_decided
from flout.runner.growth.stopping import Round
from verdicts import as_outcomes

FULL, LIMIT = 700, 20
N = np.arange(FULL)
"""The questions are asked in this order, with looks at 70, 140, 280 and 560."""


def arm(way="typos", lost=False, original=True, model="m", **columns):
    before = np.broadcast_to(original, FULL)
    scores = {"original": 1.0 * before, "modified": 1.0 * (before & ~np.asarray(lost))}
    table = as_outcomes({"question_id": N, "image_id": N} | scores)
    usual = {"model": model, "role": "test", "perturbation": way, "modifier": way}
    usual |= {"has_later_turns": False}
    return table.assign(**usual | columns)


def run(*arms, limit=LIMIT, budget_usd=None, cap=FULL):
    table = pd.concat(arms, ignore_index=True)

    def measure(size):
        if size > cap:
            raise BudgetError("The budget is reached.")
        return Round(size, table[table["question_id"] < size], size / 100)

    written = table[table["due"] | table["modified_unsupported"]]
    whole = Whole(table.drop_duplicates("question_id"), written)
    return until_decided(measure, whole, limit, budget_usd)


def end(*arms, **options):
    return tuple(run(*arms, **options).iloc[-1][["size", "verdict", "ending"]])


def later(arms, limits=None, models=("m",), **named):
    stop, table = stopped.stop_in(run(*arms)), pd.concat(arms, ignore_index=True)
    asked = table[table["question_id"] < stop.size]
    return stopped.gate(stop, asked, limits or Limits(LIMIT), models, **named)


@pytest.mark.parametrize(
    ("full", "sizes"), [(700, [70, 140, 280, 560]), (200, [80, 160]), (74, []), (1, [])]
)
def test_the_early_looks_share_their_errors_and_the_last_is_the_ordinary_gate(full, sizes):
    *early, last = looks.planned(full)
    assert [one.size for one in early] == sizes and last == (full, USUAL)
    if early:
        assert np.sum([one.levels for one in early], axis=0) == pytest.approx([0.01, 0.05])


def test_a_part_is_a_random_one_of_each_group_and_lies_within_the_next():
    sample = pd.DataFrame({"question_id": N.astype(str), "group": np.where(N < 650, "a", "b")})
    small, large = (part_of(sample, size, seed=0) for size in (70, 140))
    assert small["group"].value_counts().to_dict() == {"a": 35, "b": 35}
    assert large["group"].value_counts().to_dict() == {"a": 90, "b": 50}
    assert set(small.index) < set(large.index) != set(part_of(sample, 140, seed=1).index)
    assert set(large.index) == set(part_of(sample[::-1], 140, seed=0).index)
    assert 250 < np.mean(large.index[large["group"] == "a"]) < 400


def test_a_clear_case_stops_at_the_first_look():
    assert end(arm()) == (70, "within", "decided")
    assert end(arm(), arm("doubt", lost=N % 3 > 0)) == (70, "over", "decided")


@pytest.mark.parametrize(("every", "limit", "verdict"), [(11, 20, "within"), (3, 19, "over")])
def test_what_the_ordinary_gate_would_just_decide_takes_another_look(every, limit, verdict):
    table = arm(lost=N % every == 1)
    assert deciding.gate(table[:70], Limits(limit), ["m"]).decision == verdict
    assert list(run(table, limit=limit)["verdict"])[-2:] == ["undecided", verdict]


def test_a_run_that_reaches_its_full_size_is_an_ordinary_study():
    found = run(arm(lost=N % 5 == 0))
    assert tuple(found.iloc[-1][["size", "verdict", "ending"]]) == (FULL, "undecided", "size")
    assert found["stopped_early"].isna().all()
    assert stopped.stop_in(found) is None and stopped_early(found) == []


@pytest.mark.parametrize(
    ("thin", "expected"),
    [
        (arm("aside", lost=(N >= 70), due=N % 10 == 0), (560, "over")),
        (arm("aside", lost=True, due=N >= 680), (FULL, "undecided")),
        (arm("aside", due=N < 10), (70, "within")),
        (
            arm("doubt", due=False, modified_unsupported=True, has_later_turns=True),
            (70, "within"),
        ),
    ],
    ids=["covered later", "thin but plainly over", "all asked", "takes no second turn"],
)
def test_a_thin_way_holds_a_pass_back_while_it_has_questions_to_come(thin, expected):
    assert end(arm(), thin)[:2] == expected


def test_so_does_a_thin_group():
    is_open = N % 10 == 0
    found = run(arm(lost=is_open & (N >= 70), group=np.where(is_open, "open", "closed")))
    assert found["awaited"].iloc[0] == "more open questions under typos"
    assert found["verdict"].iloc[-1] == "over"


def test_no_model_passes_early_that_the_ordinary_gate_would_find_without_skill():
    is_yes = (N >= 100) & (N % 10 == 0)
    always_no = arm(original=~is_yes, truth=is_yes, original_answer=False)
    is_count = N % 10 == 0
    counts = np.where(is_count, N // 10 % 3, N % 2)
    always_two = arm(
        original=~is_count | (counts == 2),
        truth=counts,
        answer_type=np.where(is_count, "number", "yes/no"),
        original_answer=np.where(is_count, 2, counts),
    )
    for table in (always_no, always_two):
        assert deciding.gate(table[:70], Limits(LIMIT), ["m"]).decision == "within"
        assert end(table) == (FULL, "undecided", "size")


def test_skill_allows_for_every_look_too():
    lucky = arm(original=np.where(N < 70, N % 20 < 12, N % 4 < 2))
    assert deciding.gate(lucky[:70], Limits(30), ["m"]).decision == "within"
    assert end(lucky, limit=30) == (FULL, "undecided", "size")


@pytest.mark.parametrize(
    "doubt", [{"modified": np.where(N % 4, 1, np.nan)}, {"modified_unread": N % 4 == 0}]
)
def test_missing_and_unread_replies_count_against_an_early_pass(doubt):
    assert end(arm(**doubt)) == (FULL, "undecided", "size")


def test_a_budget_ends_it_at_a_planned_look():
    unclear = arm(lost=N % 5 == 0)
    assert end(unclear, budget_usd=2) == end(unclear, cap=200) == (140, "undecided", "budget")
    assert (
        "140 of 700 questions, when the budget ran out" in stopped_early(run(unclear, cap=200))[0]
    )
    with pytest.raises(BudgetError):
        run(unclear, cap=50)


def test_the_gate_says_that_the_budget_ended_a_run():
    unclear = arm(lost=N % 5 == 0)
    stop = stopped.stop_in(run(unclear, cap=200))
    said = " ".join(lines(stopped.gate(stop, unclear[: stop.size], Limits(LIMIT), ["m"])))
    assert "The budget did not reach to the next look" in said
    assert "without `--max-drop`" not in said


def test_the_gate_then_repeats_a_pass_and_decides_nothing_else():
    arms = [arm(), arm("doubt"), arm(model="b"), arm("doubt", model="b")]
    assert later(arms).decision == later(arms, perturbations=["doubt"]).decision == "within"
    others = [later(arms, one) for one in (Limits(50), Limits(LIMIT, 90), Limits(LIMIT, None, 1))]
    for other in [*others, later(arms, baseline="b")]:
        said = record(other, [])
        assert {said["verdict"], *(one["verdict"] for one in said["rows"])} == {"undecided"}
        assert said["stopped_early"]["size"] == 70 and said["advised_size"] is None
        assert "stopped early for another limit" in "\n".join(lines(other))


def test_a_failure_stands_and_lets_no_other_model_pass_too_soon():
    thin = {"way": "aside", "due": N % 10 == 0}
    arms = [arm(lost=N % 3 > 0), arm(**thin), arm(model="b"), arm(**thin, model="b")]
    assert later(arms).decision == later(arms, Limits(LIMIT, None, 50)).decision == "over"
    assert later(arms, Limits(10)).decision == "undecided"
    other = later(arms, models=["b"])
    assert other.decision == "undecided"
    assert "  An early pass would take more closed questions under aside." in lines(other)
