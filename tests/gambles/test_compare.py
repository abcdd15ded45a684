"""`compare` as a whole, and the figures of its examples."""

import math
from fractions import Fraction as F
from pathlib import Path

import pytest

from oddsmith import OddsmithError, compare

EXAMPLES = Path(__file__).parents[2] / "examples" / "gambles"
HEADER = "option,payoff,probability\n"
COINS = HEADER + "Fair,1,1/2\nFair,-1,1/2\nBent,1,0.6\nBent,-1,0.4"


def by_option(table, measure, **params):
    rows = [row for row in table.rows if row.measure == measure and params.items() <= row.params.items()]
    return {row.params["option"]: row for row in rows}


def exacts(table, measure, **params):
    return {option: row.exact for option, row in by_option(table, measure, **params).items()}


def winners(table, measure, **params):
    return [option for option, row in by_option(table, measure, **params).items() if row.best]


@pytest.mark.parametrize(
    ("name", "means", "best"),
    [
        ("arcade", ["8.5", "7.55", "7.55"], "Claw"),
        ("lotteries", ["-0.8", "-0.6"], "Scratch card"),
        ("stocks", ["35", "95", "80"], "Start-up"),
        ("shots", ["1.22", "1.14"], "Drive"),
        ("guessing", ["0", "0", "1/9"], "Guess among 3"),
    ],
)
def test_the_examples_means(name, means, best):
    table = compare(EXAMPLES / f"{name}.csv")
    assert list(exacts(table, "mean").values()) == [F(mean) for mean in means]
    assert winners(table, "mean") == [best]
    assert table.summary[0].startswith(f"{best} is best")


def test_the_arcade_prize():
    table = compare(EXAMPLES / "arcade.csv", goal=500, cost="$0.50")
    costs = by_option(table, "cost")
    assert [round(row.value, 2) for row in costs.values()] == [31.73, 33.67, 42.8, 30.38]
    assert exacts(table, "shortcut_cost")["Claw"] == F(500, 17)
    assert winners(table, "cost") == winners(table, "plays") == ["Claw"]
    assert "1.94 less than Ring toss" in table.summary[1]


def test_the_best_mean_need_not_be_the_fastest():
    assert winners(compare(EXAMPLES / "stocks.csv", goal=1000), "plays") == ["Index fund"]


def test_a_sweep_says_where_the_choice_changes():
    table = compare(EXAMPLES / "insurance.csv", minimize=True, set={"risk": "0.05,0.15,0.2,0.3"})
    assert winners(table, "mean", risk=F("0.15")) == ["Basic cover"]
    assert "Basic cover is best at risk = 0.15 to 0.2" in table.summary[0]
    assert "risk = 0.1." in table.summary[1]
    assert "risk = 7/30" in table.summary[2]


def test_no_break_even_is_claimed_where_it_is_not_exact():
    assert len(compare(HEADER + "A,x*x,1\nB,2,1", set={"x": "1,2"}).summary) == 1


def test_the_goal_can_be_swept():
    table = compare(COINS, goal="G", plays="2 * G", set={"G": [1, 2]})
    assert exacts(table, "plays", G=2)["Bent"] == 10
    assert exacts(table, "chance", G=1) == {"Fair": F(1, 2), "Bent": F(3, 5), "(switching)": F(3, 5)}
    assert not table.warnings


def test_sd_is_exact_only_when_rational():
    fair, bent = by_option(compare(COINS), "sd").values()
    assert (fair.exact, bent.method) == (1, "bounded")
    assert F(bent.low) ** 2 < F("0.96") < F(bent.high) ** 2


def test_ties_weights_and_minimize():
    table = compare(HEADER + "A,1,3\nA,5,1\nB,2,7\nC,3,1", normalize=True, minimize=True, plays=2)
    assert winners(table, "mean") == winners(table, "total") == ["A", "B"]
    assert exacts(table, "spread", outcome=6) == {"A": F(3, 8), "C": 1}
    assert table.summary[0].startswith("A and B tie")


def test_a_fair_walk_arrives_but_not_in_finite_mean_time():
    table = compare(COINS, goal=3, cost=2)
    assert [by_option(table, measure)["Fair"].value for measure in ("plays", "shortcut", "cost")] == [math.inf] * 3
    assert exacts(table, "ever")["Fair"] == 1
    assert winners(table, "plays") == ["Bent"]


@pytest.mark.parametrize("goal", [0, -5])
def test_a_goal_that_is_already_reached(goal):
    table = compare(COINS, goal=goal, plays=0)
    assert {*exacts(table, "plays").values(), *exacts(table, "shortcut").values()} == {0}
    assert set(exacts(table, "chance").values()) == {1}


def test_numbers_past_the_range_of_floats():
    table = compare(HEADER + "A,1,1/3\nA,-1,2/3\nB,2,0.6\nB,-1,0.4", goal="1e400", plays="1e500")
    assert by_option(table, "ever")["A"].high < 1e-300
    assert winners(table, "chance") == ["B"]


def test_a_spread_past_the_limit_is_left_out_with_a_warning():
    table = compare(COINS, plays=10**9)
    assert exacts(table, "total")["Bent"] == 2 * 10**8
    assert not by_option(table, "spread")
    assert "spread" in table.warnings[0]


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"cost": 1}, "needs a goal"),
        ({"goal": 1, "cost": -1}, "negative"),
        ({"plays": 2.5}, "whole"),
        ({"plays": -1}, "whole"),
        ({"goal": "100,200"}, "--set"),
        ({"set": {"option": 1}}, "another name"),
    ],
)
def test_mistaken_options(options, word):
    with pytest.raises(OddsmithError, match=word):
        compare(COINS, **options)
