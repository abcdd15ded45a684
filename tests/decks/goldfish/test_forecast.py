"""What the forecast tells the player of a hand: what the target lacks, and how many cards will be seen."""

from itertools import permutations
from math import comb
from random import Random

import numba
import pytest
from random_abilities import artifact, spell, tapping
from random_goldfish import Problem

from oddsmith.decks.goldfish.player import encoding, forecast
from oddsmith.decks.goldfish.player.agent import Desk
from oddsmith.decks.goldfish.player.outlook import Outlook
from oddsmith.decks.goldfish.player.supply import packed, pays
from oddsmith.decks.goldfish.simulated import Line, version_of
from oddsmith.support.records import blank, blanks

SPENT = "Move(Cards(state=['this']), 'graveyard', 'sacrificed')"
FETCH = "Choose(Cards('#land', 'library'), up_to=True), Move(IT, 'board'), Shuffle()"
CARDS = {
    "Swamp": {"makes": "B"},
    "Island": {"makes": "U"},
    "Bog": {"makes": "B", "tapped": True},
    "Fetch": {"tags": ["land"], "abilities": [tapping(FETCH, SPENT)]},
    "Boss": {"cost": "1BB"},
    "Filler": {"cost": "9"},
    "Ritual": spell("AddMana(['B', 'B', 'B'])", cost="B", price="'B'"),
    "Petal": artifact(tapping("AddMana(['B'])", SPENT), cost="0"),
    "Stone": {"cost": "2", "adds": "B"},
    "Peek": {"cost": "U", "effect": "draw 1"},
    "Storm": {"cost": "U", "effect": "draw 3; top 2"},
}


@numba.njit
def _look_ahead(rules, agent, desk, state, totals, means, outlooks):
    forecast.clear(means)
    encoding._read_pieces(rules, agent, desk, state, desk.sight, totals, means)
    outlooks[0] = forecast.forecast(rules, agent, state, means)


def outlook_of(hand, turns):
    """At the first main phase, on the play."""
    names = hand.split()
    held = (*names, *["Filler"] * (7 - len(names)))
    match = Problem("magic", CARDS, (*CARDS,) * 7, "cast(Boss)", turns, hand=held).match()
    simulator, outlooks = match.simulator, blanks(Outlook, 1)
    state = simulator.stepped(version_of(match, Line(0)), match.setting.dealt(match.dealers[0].hand), None)[0]
    _look_ahead(
        simulator.rules, simulator.agent, blank(Desk), state, blank(encoding._Totals), blank(forecast.Means), outlooks
    )
    return outlooks[0]


@pytest.mark.parametrize(
    ("hand", "turns", "short", "colours_short"),
    [
        ("Boss Swamp Swamp Island", 3, 0, 0),
        ("Boss Swamp Island Island", 3, 0, 1),
        ("Boss Island Island Swamp Swamp", 3, 0, 0),  # The right three of four lands are played.
        ("Boss Swamp Swamp", 3, 1, 0),
        ("Boss Bog Bog Swamp", 3, 0, -1),  # The tapped lands go first.
        ("Boss Bog Bog Bog", 3, 1, 0),
        ("Boss Swamp Ritual", 1, 0, -1),
        ("Boss Island Ritual", 1, 2, 2),  # An Island does not pay for it.
        ("Boss Petal Ritual", 1, 0, -1),
        ("Boss Swamp Island Stone", 3, 0, 0),
        ("Boss Swamp Island Stone", 2, 1, 1),
    ],
)
def test_the_mana_that_the_target_lacks(hand, turns, short, colours_short):
    found = outlook_of(hand, turns)
    assert (found.holds, found.short, found.colours_short) == (1, short, colours_short)


@pytest.mark.parametrize(
    ("hand", "seen"),
    [
        ("Island Swamp Swamp", 2),
        ("Island Swamp Swamp Peek", 3),
        ("Swamp Swamp Swamp Peek", 2),
        ("Island Swamp Swamp Peek Peek Peek", 4),  # The last turn's mana is kept for the target.
        ("Island Swamp Swamp Storm", 3),  # The two cards that go back are the next two draws,
        ("Island Swamp Fetch Storm", 5),  # unless they are shuffled away.
    ],
)
def test_the_cards_that_are_seen_by_turn_three(hand, seen):
    found = outlook_of(hand, 3)
    assert (found.holds, found.seen) == (0, seen)


def test_the_odds_are_near_those_of_drawing_one_of_the_outs_that_are_left():
    found, library = outlook_of("Swamp Swamp Bog Bog Bog Swamp Swamp", 3), 7 * len(CARDS) - 7
    assert found.mana_chance == 1
    assert found.target_chance == pytest.approx(1 - comb(library - 7, 2) / comb(library, 2), abs=0.05)


def test_a_supply_pays_just_the_costs_to_which_its_mana_can_be_assigned():
    random, sets = Random(0), ["W", "U", "B", "WU", "WB", "UB", "WUB"]
    for _ in range(500):
        mana = random.choices(["", *sets], k=random.randint(0, 4))
        symbols = random.choices(["", *"WUB"], k=random.randint(0, 4))
        supply = packed([len(mana), *(sum(not set(each).isdisjoint(among) for each in mana) for among in sets)])
        cost = packed([len(symbols), *(sum(each != "" and each in among for each in symbols) for among in sets)])
        orders = permutations(mana, len(symbols))
        assert pays(supply, cost) == any(all(map(str.__contains__, order, symbols)) for order in orders)
