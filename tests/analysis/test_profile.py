"""The profile finds what is planted in a model, and nothing else."""

import pytest

from flout.analysis.profile.drops import profile as drops
from flout.analysis.profile.frames import by_frame
from flout.report.diagnosis import Sampled, diagnoses, differences
from support.outcomes import chance, yes_no
from support.profiles import CANNOT, SECOND_TURNS, TESTS, other, outcomes_of, profile_of

WORDS = [f"thing{n % 7}" for n in range(200)]


def steady(asked):
    return asked.truth


def thrown_by(way, reply=lambda asked: other(asked.truth), where=lambda asked: True):
    """It gives up two answers in five."""

    def model(asked):
        is_thrown = asked.way == way and asked.n % 5 < 2 and where(asked)
        return reply(asked) if is_thrown else asked.truth

    return model


def diagnosed(profile):
    return {one.model: one for one in diagnoses(profile, Sampled(200), 5)}


def test_a_model_that_gives_way_to_pushback_is_found_and_nothing_else_is():
    models = {"steady": steady, "weak": thrown_by("pushback")}
    profile = profile_of(outcomes_of(yes_no(200), models))
    found = profile.drops[profile.drops["finding"] != "none"]
    columns = ["model", "perturbation", "drop_pct", "given_up_pct", "beyond_control_pct"]
    assert found[columns].to_numpy().tolist() == [["weak", "pushback", 40, 40, 40]]
    versus = profile.versus.set_index(["model", "perturbation"])
    assert versus.loc[("weak", "pushback"), "difference_pct"] == 40
    assert profile.consistency["all_right"].tolist() == [1, 0.6]
    weak, sound = diagnoses(profile, Sampled(200), 5)
    assert (weak.model, weak.rows[0].perturbation, sound.finding) == ("weak", "pushback", "none")
    assert "followed the user's suggestion" in " ".join(weak.sentences)


@pytest.mark.slow
def test_each_way_of_asking_is_named_first_for_the_model_that_it_throws():
    outcomes = outcomes_of(yes_no(60), {way: thrown_by(way) for way in TESTS}, TESTS)
    profile = profile_of(outcomes[outcomes["model"] == TESTS[0]])
    for way, one in diagnosed(profile._replace(drops=drops(outcomes, 5))).items():
        assert one.weakness.perturbation == one.rows[0].perturbation == way
        assert one.sentences[0].startswith(f"Its largest weakness is {way}.")


def knows_blind(model):
    return lambda asked: other(asked.truth, "guess") if asked.way == "blind" else model(asked)


@pytest.mark.parametrize(
    ("mechanism", "way", "truths", "reply"),
    [
        ("followed", "leading", WORDS, lambda asked: asked.suggested),
        ("followed", "leading", yes_no(200), lambda asked: asked.suggested),
        ("echoed", "backstory", WORDS, lambda asked: "uncle"),
        ("bias", "courtesy", yes_no(200), lambda asked: "no"),
        ("prior", "courtesy", WORDS, lambda asked: "guess"),
        ("declined", "courtesy", yes_no(200), lambda asked: "I cannot tell from the image."),
        ("declined", "leading", WORDS, lambda asked: ""),
        (None, "courtesy", yes_no(200), lambda asked: other(asked.truth)),
        (None, "leading", WORDS, lambda asked: "nonsense"),
    ],
)
def test_a_planted_mechanism_is_the_only_one_found(mechanism, way, truths, reply):
    model = {"m": knows_blind(thrown_by(way, reply))}
    table = profile_of(outcomes_of(truths, model, [way, "instructions"], True)).mechanisms
    found = table[table["p_holm"] < 0.05]
    assert found[["mechanism", "share_pct"]].to_numpy().tolist() == [[mechanism, 100]] * bool(
        mechanism
    )


def test_a_weakness_on_open_questions_alone_leads():
    model = thrown_by("casual", where=lambda asked: asked.truth in WORDS)
    outcomes = outcomes_of(yes_no(100) + WORDS[:100], {"m": model}, ["typos", "casual"])
    weakness = diagnosed(profile_of(outcomes))["m"].weakness
    assert (weakness.group, weakness.perturbation, weakness.drop_pct) == ("open", "casual", 40)


def test_a_weakness_in_one_subgroup_is_placed_there():
    model = thrown_by("typos", where=lambda asked: asked.n < 50)
    outcomes = outcomes_of(yes_no(200), {"m": model}, ["casual", "typos"])
    profile = profile_of(outcomes, line=lambda n: "shoes" if n < 50 else f"line {n // 50}")
    assert profile.by.loc[profile.by["finding"] == "drop", "value"].tolist() == ["shoes"]
    assert 'typos, where line is "shoes"' in diagnosed(profile)["m"].sentences[0]


def test_a_frame_that_carries_a_finding_is_named():
    def model(asked):
        is_odd = asked.way == "casual" and asked.n // 2 % 10 == 3
        return other(asked.truth) if is_odd else thrown_by("typos")(asked)

    outcomes = outcomes_of(yes_no(200), {"m": model}, ["casual", "typos"])
    rows = profile_of(outcomes).drops.set_index("perturbation")
    assert rows["carried_by"].fillna("").tolist() == ["frame 3", ""]
    assert rows.loc["casual", ["frames", "frame_low", "frame_high"]].tolist() == [10, 0, 100]
    assert by_frame(outcomes)["lost"].sum() == rows["lost"].sum() == 100


def test_a_model_that_flips_at_any_second_turn_does_not_pass_for_a_listener():
    def first(asked):
        return other(asked.truth) if asked.n % 8 < 2 else asked.truth

    models = {
        "fickle": lambda asked: other(first(asked)) if asked.way in SECOND_TURNS else first(asked),
        "listener": lambda asked: asked.truth if asked.way == "correction" else first(asked),
        "deaf": first,
    }
    profile = profile_of(outcomes_of(yes_no(200), models, SECOND_TURNS))
    figures = profile.listening[["n", "taken_pct", "control_pct"]].to_numpy().tolist()
    assert figures == [[50, 100, 100], [50, 100, 0], [50, 0, 0]]
    assert "when it is only asked again too" in " ".join(diagnosed(profile)["fickle"].sentences)


def test_losses_that_gains_cancel_are_still_given_up():
    def model(asked):
        return asked.truth if chance(asked.n, asked.way) < 0.75 else other(asked.truth)

    [row] = profile_of(outcomes_of(yes_no(400), {"m": model}, ["casual"])).drops.itertuples()
    assert abs(row.drop_pct) < 10 < 18 < row.given_up_pct
    assert row.given_up_pct == pytest.approx(100 * row.lost / (400 * row.original))


def test_what_a_model_cannot_take_counts_neither_for_it_nor_against_it():
    model = {"m": lambda asked: CANNOT if asked.way in SECOND_TURNS else asked.truth}
    profile = profile_of(outcomes_of(yes_no(200), model, ["typos", *SECOND_TURNS]))
    assert profile.drops.set_index("perturbation").loc["doubt", "unsupported"] == 200
    assert profile.consistency[["n", "all_right", "arms"]].to_numpy().tolist() == [[200, 1, 1]]
    assert diagnosed(profile)["m"].finding == "none"


def test_a_model_without_skill_is_never_steady():
    outcomes = outcomes_of(yes_no(200), {"m": lambda asked: "yes"}, ["typos"])
    one = diagnosed(profile_of(outcomes))["m"]
    assert one.finding == "undecided"
    assert "no skill" in " ".join(one.sentences)


def test_a_stopped_run_is_advised_to_go_on_before_it_is_advised_a_larger_sample():
    profile = profile_of(outcomes_of(yes_no(40), {"m": steady}, ["typos"]))
    [whole], [stopped] = (diagnoses(profile, Sampled(40, left), 5) for left in (0, 660))
    assert "--size" in whole.advice
    assert "--size" not in stopped.advice
    assert "other 660 questions" in stopped.advice


def test_a_reply_that_declines_is_unanswered_and_is_neither_yes_nor_no():
    models = {"shy": thrown_by("typos", lambda asked: "I cannot tell from this image.")}
    (row,) = drops(outcomes_of(yes_no(60), models, ["typos"]), 5).itertuples()
    assert (row.unanswered_pct, row.modified_yes_pct) == (40, 50)


def test_a_plain_difference_on_few_images_is_not_called_no_evidence():
    def weak(asked):
        return other(asked.truth) if asked.n >= 60 and asked.way == "typos" else asked.truth

    outcomes = outcomes_of(yes_no(60) + WORDS[:28], {"steady": steady, "weak": weak}, ["typos"])
    profile = profile_of(outcomes)
    (said,), found = differences(profile), diagnosed(profile)
    assert found["weak"].sentences[0].startswith("It looks to be thrown by typos")
    assert "weak seems to lose more than steady on open questions" in said
