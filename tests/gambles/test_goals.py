"""Goals, against plain recursions and closed forms."""

import math
import random
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from oddsmith.errors import OddsmithError
from oddsmith.gambles import totals
from oddsmith.gambles.gamble import Gamble, Walk
from oddsmith.gambles.goals import deadline, first_passage, plays_to_goal, wiener_hopf, window


def gamble(chances):
    return Gamble.of((F(payoff), F(chance)) for payoff, chance in chances.items())


def random_gambles(rng, payoffs):
    def one():
        weights = {payoff: rng.randint(1, 6) for payoff in rng.sample(payoffs, rng.randint(1, 4))}
        return gamble({payoff: F(weight, sum(weights.values())) for payoff, weight in weights.items()})

    return [one() for _ in range(rng.randint(1, 3))]


def holds(bounds, value, width=2e-10, slack=1e-12):
    value = F(value)
    return (
        bounds.low <= value * (1 + F(slack))
        and value * (1 - F(slack)) <= bounds.high
        and bounds.high - bounds.low <= F(width) * value
    )


def plain_plays(gambles, goal):
    @cache
    def plays(left):
        if left <= 0:
            return 0
        return min(
            (1 + sum(p * plays(left - x) for x, p in g.outcomes if x)) / sum(p for x, p in g.outcomes if x)
            for g in gambles
            if g.highest
        )

    return plays(goal)


def with_a_floor(gambles, goal, toll, size=400):
    """Policy iteration down to a floor too far to matter: the plays if `toll` is 1, and the chance if it is 0."""
    gambles = [g for g in gambles if g.highest > 0]
    moves, ends = sparse.dok_array((len(gambles) * size, size)), np.full((len(gambles), size), float(toll))
    for index, g in enumerate(gambles):
        for left in range(size):
            for payoff, chance in g.outcomes:
                if left < payoff:
                    ends[index, left] -= float(chance) * (1 - toll)
                elif left - payoff < size:
                    moves[index * size + left, left - payoff] = float(chance)
                else:
                    ends[index, left] += toll * float(chance * (left - payoff) / max(g.mean for g in gambles))
    moves, rows = moves.tocsr(), np.arange(size)
    policy = np.full(size, max(range(len(gambles)), key=lambda index: gambles[index].mean))
    while True:
        values = spsolve(sparse.eye_array(size, format="csr") - moves[policy * size + rows], ends[policy, rows])
        sides = ends + (moves @ values).reshape(-1, size)
        better = sides.min(axis=0) < sides[policy, rows] - 1e-13 * np.abs(values) - 1e-30
        if not better.any():
            return abs(values[goal - 1])
        policy = np.where(better, sides.argmin(axis=0), policy)


@pytest.mark.parametrize("route", ["whole numbers", "fixed point", "window"])
def test_plays_without_losses_match_recursion(route, monkeypatch):
    if route == "fixed point":
        monkeypatch.setattr(plays_to_goal, "EXACT_BITS", -1)
    if route == "window":
        monkeypatch.setattr(plays_to_goal, "_QUICK_STEPS", 0)
    rng = random.Random(1)
    for _ in range(40):
        gambles = random_gambles(rng, [0, F(1, 2), 1, F(3, 2), 2, 3, 4, 6, 40])
        goal = F(rng.randint(1, 150), 3)
        found = plays_to_goal.plays(Walk.towards(goal, gambles))
        if any(g.highest for g in gambles):
            assert holds(found, plain_plays(gambles, goal), 0 if route == "whole numbers" else 1e-10, slack=0)
        else:
            assert found is None


@pytest.mark.parametrize("route", ["banded", "ladder", "sweeps"])
def test_both_signs_match_a_far_floor(route, monkeypatch):
    if route != "banded":
        monkeypatch.setattr(window, "_BAND_CELLS", 0)
    if route == "sweeps":
        monkeypatch.setattr(wiener_hopf, "MAX_TRANSFORM", 0)
    rng, checked = random.Random(2), {0: 0, 1: 0}
    while min(checked.values()) < 8:
        gambles, goal = random_gambles(rng, range(-6, 7)), rng.choice([1, 2, 7, 30, 200])
        drift = max((g.mean for g in gambles if g.highest > 0), default=0)
        toll = int(drift > 0)
        if abs(drift) > 0.8 and checked[toll] < 12 and (toll or goal < 10):
            found = (plays_to_goal.plays if toll else plays_to_goal.ever)(Walk.towards(goal, gambles))
            assert holds(found, with_a_floor(gambles, goal, toll), slack=1e-11), (gambles, goal)
            checked[toll] += 1


@pytest.mark.parametrize("drift", [F(1, 10), F(1, 10**4), F(1, 10**9), F(1, 10**20)])
@pytest.mark.parametrize("goal", [1, 2, 25, 10**9])
def test_tiny_drifts_and_far_goals_match_the_closed_form(drift, goal):
    # Two up or one down: a new high is 2 above the last with a chance r that solves r = up + down * (1 - r) * r.
    up, down = (1 + drift) / 3, (2 - drift) / 3
    r = (F(math.isqrt(int((up * up + 4 * up * down) * 10**120)), 10**60) - up) / (2 * down)
    overshoot = r * (1 - (-r) ** min(goal, 300)) / (1 + r)
    found = plays_to_goal.plays(Walk.towards(goal, [gamble({2: up, -1: down})]))
    assert holds(found, (goal + overshoot) / drift, slack=1e-40)


@pytest.mark.parametrize("drift", [F(1, 10), F(1, 10**4), F(1, 10**12)])
@pytest.mark.parametrize("goal", [1, 2, 500])
def test_the_chance_of_ever_matches_the_closed_form(drift, goal):
    # The chance is a * x**goal + b * y**goal, where x and y are the roots of down * z * z = up * (z + 1).
    up, down = (1 - drift) / 3, (2 + drift) / 3
    root = F(math.isqrt(int((up * up + 4 * up * down) * 10**120)), 10**60)
    x, y = (up + root) / (2 * down), (up - root) / (2 * down)
    a = (1 - 1 / y) / (1 / x - 1 / y)
    found = plays_to_goal.ever(Walk.towards(goal, [gamble({2: up, -1: down})]))
    assert holds(found, a * x**goal + (1 - a) * y**goal, slack=1e-40)


def test_a_far_goal_without_losses_tends_to_the_renewal_limit():
    wheel = gamble({2: "1/2", 4: "1/4", 50: "1/4"})
    overshoot = sum(p * x * (x - 2) for x, p in wheel.outcomes) / (2 * wheel.mean)
    assert holds(plays_to_goal.plays(Walk.towards(10**8, [wheel])), (10**8 + overshoot) / wheel.mean, slack=1e-30)


def test_long_steps_both_ways_match_playing_it_out():
    going, plays = np.ones(1), 0.0  # the chance of each number of wins so far, with the goal not yet reached
    for made in range(1, 2500):
        plays += going.sum()
        going = np.convolve(going, [0.4, 0.6])
        going = going[1909 * np.arange(len(going)) - 1000 * made < 10_000]
    assert going.sum() < 1e-12
    assert holds(plays_to_goal.plays(Walk.towards(10, [gamble({"0.909": "0.6", -1: "0.4"})])), plays, slack=1e-11)


def test_steps_of_one_are_exact():
    assert plays_to_goal.plays(Walk.towards(10, [gamble({1: "0.6", -1: "0.4"})])) == (50, 50)
    assert plays_to_goal.ever(Walk.towards(10, [gamble({1: "18/38", -1: "20/38"})])) == (F(9, 10) ** 10,) * 2


def test_a_losing_gamble_can_be_worth_switching_to():
    slow, bold = gamble({1: "0.51", -1: "0.49"}), gamble({1: "0.9", -10: "0.1"})
    lottery = gamble({100: "0.02", -1: "0.98"})
    assert plays_to_goal.plays(Walk.towards(1, [slow, bold])) == (50, 50)  # Wald: nothing beats never overshooting
    mixed = plays_to_goal.plays(Walk.towards(1, [lottery, bold]))
    assert mixed.high < plays_to_goal.plays(Walk.towards(1, [lottery])).low / 5
    assert holds(mixed, with_a_floor([lottery, bold], 1, 1, size=2000), slack=1e-9)


def test_gambles_that_cannot_get_there():
    fair, stuck = gamble({1: "1/2", -1: "1/2"}), gamble({0: "1/2", -1: "1/2"})
    assert plays_to_goal.plays(Walk.towards(1, [fair, stuck])) is None
    assert plays_to_goal.ever(Walk.towards(1, [fair, stuck])) == (1, 1)
    assert plays_to_goal.ever(Walk.towards(1, [stuck, gamble({0: 1})])) == (0, 0)
    assert plays_to_goal.plays(Walk.towards(-3, [stuck])) == (0, 0)
    assert plays_to_goal.ever(Walk.towards(10**9, [gamble({2: "1/4", -1: "3/4"})])).high < 1e-300


def test_payoffs_too_fine_to_follow_still_get_true_bounds(monkeypatch):
    walks = [Walk.towards(3, [gamble({"1.225": up, -1: 1 - up})]) for up in (F(7, 10), F(1, 5))]
    truths = plays_to_goal.plays(walks[0]), plays_to_goal.ever(walks[1])
    monkeypatch.setattr(window, "MAX_WINDOW", 40)
    monkeypatch.setattr(plays_to_goal, "_COARSE_SPAN", 10)
    monkeypatch.setattr(first_passage, "_BUDGETS", ())
    for truth, rough in zip(truths, [plays_to_goal.plays(walks[0]), plays_to_goal.ever(walks[1])], strict=True):
        assert rough.low <= truth.low <= truth.high <= rough.high
        assert not rough.tight


def test_following_the_totals_matches_a_far_floor(monkeypatch):
    monkeypatch.setattr(window, "MAX_WINDOW", 0)
    monkeypatch.setattr(plays_to_goal, "_COARSE_SPAN", 1)
    rng, checked = random.Random(4), {0: 0, 1: 0}
    while min(checked.values()) < 6:
        one, goal = random_gambles(rng, range(-6, 7))[0], rng.choice([1, 2, 7])
        toll = int(one.mean > 0)
        if abs(one.mean) > 0.8 and one.lowest < 0 < one.highest and checked[toll] < 6:
            found = (plays_to_goal.plays if toll else plays_to_goal.ever)(Walk.towards(goal, [one]))
            assert holds(found, with_a_floor([one], goal, toll), slack=1e-11), (one, goal)
            checked[toll] += 1


def test_very_fine_payoffs_are_answered_without_a_window(monkeypatch):
    monkeypatch.setattr(
        window._Estimate, "solve", lambda *_: pytest.fail("a window of millions of distances was tried")
    )

    def walk(up):
        return Walk.towards(3, [gamble({"1.0000001": up, "-0.9999": 1 - up})])

    # These arrive when wins first lead by 3, unless that takes over 10,000 plays, which only the fair coin may.
    assert holds(plays_to_goal.plays(walk(F(3, 5))), 15)
    assert holds(plays_to_goal.ever(walk(F(2, 5))), F(8, 27))
    fair = plays_to_goal.plays(walk(F(1, 2)))
    assert 3 / F("0.00005005") < fair.low < fair.high < fair.low * F("1.01")


@pytest.mark.parametrize("route", ["whole numbers", "floats"])
def test_the_chance_within_some_plays_matches_recursion(route, monkeypatch):
    if route == "floats":
        monkeypatch.setattr(deadline, "_QUICK_STEPS", -1)
    rng = random.Random(3)
    for _ in range(60):
        gambles = random_gambles(rng, [-7, -2, F(-1, 2), 0, 1, F(3, 2), 3, 20])
        goal, plays = F(rng.randint(-2, 40), 3), rng.randint(0, 7)

        @cache
        def chance(left, plays, gambles=tuple(gambles)):
            if left <= 0 or not plays:
                return int(left <= 0)
            return max(sum(p * chance(left - x, plays - 1) for x, p in g.outcomes) for g in gambles)

        found = deadline.chance_within(Walk.towards(goal, gambles), plays)
        assert holds(found, chance(goal, plays), 1e-13 if route == "floats" else 0, slack=0)


def test_many_plays_match_the_reflection_principle():
    plays, goal = 15_001, 100
    ways, above = 1, 0
    for downs in range((plays - goal) // 2 + 1):
        ways, above = ways * (plays - downs) // (downs + 1), above + ways
    walk = Walk.towards(goal, [gamble({1: "1/2", -1: "1/2"})])
    assert holds(deadline.chance_within(walk, plays), F(2 * above, 2**plays), slack=0)
    with pytest.raises(OddsmithError, match="limit"):
        deadline.chance_within(walk, 10**12)


@pytest.mark.parametrize("exact", [True, False])
def test_the_spread_matches_convolution(exact, monkeypatch):
    if not exact:
        monkeypatch.setattr(totals, "EXACT_BITS", -1)
    rng = random.Random(4)
    for _ in range(60):
        one, plays = random_gambles(rng, [-7, F(-1, 3), 0, 1, 2, 3, 10**9])[0], rng.randint(0, 6)
        plain = gamble({0: 1})
        for _ in range(plays):
            plain = Gamble.of((a + b, p * q) for a, p in plain.outcomes for b, q in one.outcomes)
        found = totals.distribution(one, plays)
        assert [total for total, _ in found.chances] == [total for total, _ in plain.outcomes]
        for (_, bounds), (_, chance) in zip(found.chances, plain.outcomes, strict=True):
            assert holds(bounds, chance, 0 if exact else 1e-15, slack=0)
        assert holds(found.behind, plain.loss, slack=0)
        below = [sum(p for x, p in plain.outcomes if x <= total) for total, _ in plain.outcomes]
        assert found.quantiles[1] == next(x for (x, _), p in zip(plain.outcomes, below, strict=True) if p >= F(1, 2))
