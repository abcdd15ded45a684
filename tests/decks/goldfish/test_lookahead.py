"""Looking past a draw makes a player stronger, and tells it nothing of the cards that will really come."""

import pytest
from random_goldfish import Problem

from oddsmith.decks.goldfish.match import Match
from oddsmith.decks.goldfish.player import games, learning
from oddsmith.decks.goldfish.question import Case, Question
from oddsmith.decks.goldfish.samples import Sample
from oddsmith.decks.goldfish.simulated import Line, skill_for, version_of
from oddsmith.decks.lists.list_reader import read_list
from oddsmith.language.parser import parse

CANTRIPS = """16 Island; 6 Storm cost=U effect="draw 3; top 2"; 6 Peek cost=U effect="scry 1; draw 1"
3 Boss cost=1UU; 9 Dud"""


def match_of(deck):
    return Match(Case(Question(parse("cast(Boss)")), (read_list(deck, game="magic").deck(),), {}, 3))


@pytest.fixture(scope="module")
def novice():
    """A player who has learnt nothing of the deck, so that it has much to gain."""
    match = match_of(CANTRIPS)
    version = version_of(match, Line(0))
    learning.begin(match.simulator, version)
    return match.simulator, version


def test_looking_ahead_gains(novice):
    simulator, version = novice
    quick, careful = (simulator.run(version, games.Job(0, looks_ahead=ahead), 10_000).values for ahead in (False, True))
    gain = Sample.of(careful - quick)
    assert gain.mean > gain.margin


def test_looking_ahead_does_not_see_the_next_card():
    """The first land must match the spell that is drawn next. A seer always wins, and anyone else half the time."""
    cards = {"Island": {"makes": "U"}, "Mountain": {"makes": "R"}, "Dud": {}}
    cards |= {"Drake": {"cost": "UU"}, "Ogre": {"cost": "RR"}}
    hand = ("Island", "Island", "Mountain", "Mountain", "Dud", "Dud", "Dud")
    deck = (*hand, *["Drake", "Ogre"] * 10)
    match = Problem("magic", cards, deck, "cast(Drake) or cast(Ogre)", 2, hand=hand).match()
    simulator, version = match.simulator, version_of(match, Line(0))
    learning.begin(simulator, version)
    simulator.agent.output[:], simulator.agent.noise = 0, 0.02  # All lines look about as good, but not just alike.
    quick, careful = (simulator.run(version, games.Job(0, looks_ahead=ahead), 4_000).values for ahead in (False, True))
    assert (quick != careful).mean() > 0.2
    assert careful.mean() == pytest.approx(0.5, abs=0.03)


def test_a_replay_shows_the_lines_that_looking_ahead_chose(novice):
    simulator, version = novice
    quick, careful = (simulator.run(version, games.Job(0, looks_ahead=ahead), 2_000).values for ahead in (False, True))
    changed = (quick != careful).nonzero()[0].tolist()
    assert changed
    for game in changed:
        result, _ = simulator.logged(version, games.Job(0, game, looks_ahead=True))
        assert result[games.VALUE] == careful[game]


def test_many_games_to_come_do_not_make_the_player_of_a_plain_deck_look_ahead():
    assert not skill_for(match_of("24 Island; 4 Boss cost=1UU; 32 Dud"), games=150_000).looks_ahead
