"""The seer against an unpruned one, who plays the twin's rules over the same cards."""

from fractions import Fraction

import numpy as np
import pytest
from plain_goldfish.optimum import Optimum
from random_goldfish import Problem, casting_problem, chance_problem

from oddsmith.decks.counting.card_stream import mixed
from oddsmith.decks.goldfish.player import games
from oddsmith.decks.goldfish.player.foresight import deal_next
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.simulated import SEER_STEPS, Line, version_of

# Decks with a known hand, whose games are short enough for the twin, and are neither all won nor all lost.
SEEDS = [
    2, 13, 14, 20, 24, 29, 30, 31, 32, 48, 53, 58, 60, 61, 66, 67, 79, 81, 83, 100, 101, 107, 108, 112, 113, 122, 125,
    129, 136, 138, 141, 149, 150, 152, 156, 160, 161, 162, 173, 176,
]  # fmt: skip
DECKS = 80


class PlainSeer(Optimum):
    """Chance gives the card that the engine's dealer would, from the same deck at the same place in its stream."""

    def __init__(self, problem: Problem, setting, slots, seed: int, most: int) -> None:
        super().__init__(setting.deck, problem.goal, problem.on, problem.turns, most)
        self.rules, self.slots, self.seed = setting.rules, slots, seed
        self.kinds = {setting.cards.faces[face].name: kind for face, kind in setting.kind_of.items()}

    def chance(self, unseen) -> Fraction:
        p, state = unseen.position, np.zeros(self.rules.width, np.int32)
        for name in p.unseen:
            state[self.rules.deck + self.kinds[name]] += 1
        state[book.DEPTH] = 1  # at a step that reveals no prize
        with np.errstate(over="ignore"):
            kind, place = deal_next(self.rules, self.slots, state, self.seed, p.place)
        name = next(name for name in p.unseen if self.kinds[name] == kind)
        return self.value(self.game.revealed(unseen, name).but(place=int(place)))


def verdicts(problem: Problem, count: int, most: int = 10**9) -> tuple[np.ndarray, list]:
    """The engine's games, and the plain seer's value of each. The player only passes, so the seer must find a win."""
    match = problem.match()
    simulator, version = match.simulator, version_of(match, Line(0))
    simulator.agent.nodes = 0
    results, values = simulator.play(version, games.Job(1, foresight=SEER_STEPS), count), []
    start = problem.twin().start(problem.hand)
    for game in range(count):
        with np.errstate(over="ignore"):
            seer = PlainSeer(problem, match.setting, version.slots, mixed(1, game), most)
        value = seer.value(start)
        values.append(value + problem.turns + 1 if problem.life else value)
    return results, values


@pytest.mark.parametrize("seed", SEEDS)
def test_the_seer_wins_just_the_games_that_can_be_won(seed):
    results, values = verdicts(chance_problem(seed)._replace(mulligans=0, keep=""), 8)
    assert not results[:, games.GAVE_UP].any()
    assert results[:, games.FORESEEN].tolist() == values
    assert len(set(values)) > 1
    assert (results[:, games.FORESEEN] > results[:, games.VALUE]).any()


def test_the_seer_never_gives_up_a_game_that_its_full_search_wins():
    """With no cards that the goal must cast, the relaxation proves nothing, and the seer tries every line."""
    saved = wins = 0
    for seed in range(DECKS):
        match = casting_problem(seed).match()
        simulator, version, job = match.simulator, version_of(match, Line(0)), games.Job(1, foresight=SEER_STEPS)
        simulator.agent.nodes, relaxed, results, steps = 0, simulator.room.relaxed, [], []
        for musts in (relaxed.musts, relaxed.musts[:0]):
            simulator.room, simulator.agent.visited = simulator.room._replace(relaxed=relaxed._replace(musts=musts)), 0
            results.append(simulator.play(version, job, 60))
            steps.append(int(simulator.agent.visited))
        pruned, full = results
        won = (full[:, games.FORESEEN] > 0) & (full[:, games.GAVE_UP] == 0)
        assert pruned[won, games.FORESEEN].all(), seed
        saved, wins = saved + (steps[0] < steps[1]), wins + won.any()
    assert min(saved, wins) > DECKS / 2
