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
from oddsmith.decks.goldfish.player.supply import packed, pays, total
from oddsmith.decks.goldfish.rules.state import HAND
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


def written(cost, text, *tags):
    return {"cost": cost, "text": text, "tags": [*tags]}


VAULT = written("1", "This artifact doesn't untap during your untap step.\n{T}: Add {C}{C}{C}.", "artifact")
MOX = written("0", "{T}: Add {B}. Activate only if you control three or more artifacts.", "artifact")
TOME = written("0", "{T}: Draw a card.", "artifact")
BAUBLE = written("0", "{T}, Sacrifice this artifact: Draw a card.", "artifact")


@numba.njit
def _look_ahead(rules, agent, desk, state, totals, means, outlooks):
    forecast.clear(means)
    encoding._read_pieces(rules, agent, desk, state, desk.sight, totals, means)
    outlooks[0] = forecast.forecast(rules, agent, state, means)


def outlook_of(hand, turns, played="", **more):
    """At the first main phase, on the play, once the cards that are `played` are down. `more` are further cards."""
    names, cards = [*hand.split(), *played.split()], CARDS | more
    held = (*names, *["Filler"] * (7 - len(names)))
    match = Problem("magic", cards, (*cards,) * 7, "cast(Boss)", turns, hand=held).match()
    simulator, outlooks = match.simulator, blanks(Outlook, 1)
    version = version_of(match, Line(0))
    state, moves = simulator.stepped(version, match.setting.dealt(match.dealers[0].hand), None)
    for name in played.split():
        kind = match.setting.kind_of[[*cards].index(name)]
        held = (move for move in moves if move.option and state.piece[move.piece].zone == HAND)
        state, moves = simulator.stepped(version, state, next(m for m in held if state.piece[m.piece].kind == kind))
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


@pytest.mark.parametrize(
    ("text", "hand", "played", "cost"),
    [
        ("", "Boss", "", 6),
        ("Evoke {B}", "Boss", "", 1),
        ("Affinity for artifacts", "Boss", "Swamp Petal Petal", 4),
        ("Affinity for artifacts", "", "Swamp Petal Petal", 4),  # It is still in the library.
        ("Improvise", "Boss", "Swamp Petal", 5),
        ("You may exile a blue card from your hand rather than pay this spell's mana cost.", "Boss", "", 6),
        ("You may exile a blue card from your hand rather than pay this spell's mana cost.", "Boss Peek", "", 0),
    ],
)
def test_the_target_costs_what_it_would_cost_now(text, hand, played, cost):
    found = outlook_of(hand, 1, played, Boss=written("5B", text, "creature"))
    assert total(found.cost) == cost


@pytest.mark.parametrize(("played", "mana"), [("Swamp Mox", 1), ("Swamp Mox Mox", 1), ("Swamp Mox Mox Mox", 4)])
def test_a_source_with_a_condition_counts_only_while_that_holds(played, mana):
    assert total(outlook_of("Boss", 2, played, Mox=MOX).supply) == mana


@pytest.mark.parametrize(("turns", "short"), [(1, 0), (2, -2)])
def test_a_source_that_stays_tapped_is_paid_for_early_and_saved_for_the_last_turn(turns, short):
    assert outlook_of("Boss Swamp Swamp Vault", turns, Vault=VAULT).short == short


@pytest.mark.parametrize(
    ("hand", "played", "seen"), [("Bauble", "", 3), ("", "Swamp Bauble", 3), ("", "Swamp Tome", 5)]
)
def test_a_permanent_shows_cards_on_every_turn_unless_that_uses_it_up(hand, played, seen):
    assert outlook_of(hand, 3, played, Bauble=BAUBLE, Tome=TOME).seen == seen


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
