import math

import pandas as pd
import pytest

from flout.config.loading import load
from flout.errors import BudgetError, ConfigError
from flout.runner.growth.stopping import Round, grow
from support import ROOT


def measuring(spreads, supply=10**6, drop=0.0, each_usd=0.0, images=None):
    """Each model's interval narrows with the root of the size."""

    def measure(size):
        size = min(size, supply)
        rows = [
            {"model": f"m{n}", "group": "closed", "n": size, "images": images or size}
            | {"ci_low": drop - one / math.sqrt(size), "ci_high": drop + one / math.sqrt(size)}
            for n, one in enumerate(spreads)
        ]
        return Round(size, pd.DataFrame(rows), each_usd * size)

    return measure


def end_of(table):
    assert table["ending"].notna().equals(table["size"] == table["size"].max())
    return tuple(table.iloc[-1][["size", "ending"]])


def test_the_widest_interval_decides_and_the_drop_plays_no_part():
    tables = [grow(measuring([30, 100], drop=drop), 5000, 3) for drop in (0, 4, 50)]
    assert {end_of(one) for one in tables} == {(1120, "width")}
    assert list(tables[0]["size"].unique()) == [100, 200, 400, 800, 1120]


@pytest.mark.parametrize(
    ("measure", "most", "budget", "end"),
    [
        (measuring([10]), 5000, None, (100, "width")),
        (measuring([100]), 40, None, (40, "size")),
        (measuring([100]), 300, None, (300, "size")),
        (measuring([100], supply=250), 5000, None, (250, "data")),
        (measuring([100], supply=200), 5000, None, (200, "data")),
        (measuring([100], each_usd=0.01), 5000, 3, (270, "budget")),
        (measuring([100], each_usd=0.01), 5000, 0, (100, "budget")),
        (measuring([1, math.nan]), 500, None, (500, "size")),
        (measuring([1], images=5), 500, None, (500, "size")),
    ],
)
def test_each_way_of_ending(measure, most, budget, end):
    assert end_of(grow(measure, most, 3, budget)) == end


def test_a_step_that_the_cap_cuts_off_leaves_the_one_before():
    def capped(size):
        if size > room:
            raise BudgetError("The budget is reached.")
        return measuring([100])(size)

    room = 300
    assert end_of(grow(capped, 5000, 3)) == (200, "budget")
    room = 50
    with pytest.raises(BudgetError):
        grow(capped, 5000, 3)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"sample": {"until_pct": 3, "sampler": "all"}}, "no size to grow"),
        ({"verification": {"by": "audit"}}, "people's votes"),
        ({"dataset": {"kind": "authors"}}, "recorded data"),
        ({"sample": {"until_pct": 3, "max_drop": 0}}, "decides the size already"),
        ({"sample": {"max_drop": 5}, "verification": {"by": "audit"}}, "leave out --max-drop"),
        ({"sample": {"until_pct": 0}}, "until_pct"),
    ],
)
def test_a_study_that_cannot_grow_says_why(keys, cause):
    with pytest.raises(ConfigError, match=cause):
        load(ROOT / "config.yaml", [{"sample": {"until_pct": 3}} | keys], ROOT)


def test_without_modifiers_the_widest_gated_way_that_was_asked_is_watched():
    def measure(size):
        ways = [("test", size, 200), ("test", size, 800), ("help", size, 9000), ("test", 0, 0)]
        rows = [
            {"model": "m", "group": "closed", "role": role, "n": n, "images": n}
            | {"ci_low": -spread / size, "ci_high": spread / size}
            for role, n, spread in ways
        ]
        return Round(size, pd.DataFrame(rows))

    steps = grow(measure, 1000, 2)
    assert steps[["size", "within_pct"]].to_numpy().tolist() == [[100, 8], [200, 4], [400, 2]]
