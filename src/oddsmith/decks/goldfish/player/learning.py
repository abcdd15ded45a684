"""Teaching a player one deck, by games that are never the ones on which it is then measured.

No chance lies between a state and the end of the line that is planned from it, so a perfect network would give both the
same value. The difference, summed over a game, is the network's drift. Times the cards that are seen in a turn, it
foretells well what further games will gain, so it sets their number. Where that is large, the player also looks ahead.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from oddsmith.decks.goldfish.player import games
from oddsmith.decks.goldfish.player.agent import Trace
from oddsmith.decks.goldfish.player.games import Job
from oddsmith.decks.goldfish.player.simulator import HABIT, Played, Simulator, Skill, Version
from oddsmith.decks.goldfish.player.skill_cache import kept_skill
from oddsmith.progress import step
from oddsmith.support.records import Floats, blanks, copied
from oddsmith.support.workers import parallel_map

NOISE = 0.03

_RATE, _CHANCE_RATE = 0.005, 0.01
_SEED = 1 << 62
_SHARE = 3  # The player learns from one game for each so many on which it is measured.
# Each doubling of the games lowers the drift by only about a tenth, so the games grow as a steep power of it.
_USUAL_DRIFT, _USUAL_GAMES, _POWER = 0.16, 10_000, 8
_FEWEST_GAMES, _MOST_GAMES = 256, 128_000
_FEWEST_STEPS, _MOST_STEPS = 200_000, 20_000_000
_GAMES_TO_LOOK_AHEAD = 40_000  # Looking ahead costs about as much as these, and gains more than twice as many would.
_TRIAL = 48  # games, which show how many steps a game takes
_FEW_STEPS = 50  # in a game, at which dealing and luck cost about as much as the plans
_ANY_DOUBT = 100.0

_GAMES_A_STEP = 32  # of the gradient
_LARGEST_ROUND, _FEWEST_ROUNDS, _TASKS_A_ROUND = 128, 16, 8
_PAUSE = 3  # Once memory is full, a game is studied in one of each so many rounds.
_REMEMBERED = 12  # rounds. To study a game again costs far less than to play a new one.

_FIRST_WATCH, _WATCH_EVERY = 16, 128  # rounds
_LONG = 10_000  # games that are still to come, above which a watcher is called


class Budget(NamedTuple):
    """Learning takes at most so many `steps`, but for a chance or if the player is to play many `games_to_come`."""

    steps: int = 2_500_000
    games_to_come: int = 0


def taught(
    simulator: Simulator,
    versions: Sequence[Version],
    budget: Budget,
    jobs: int | None = None,
    watch: Callable[[], None] | None = None,
) -> Skill:
    """Have the player adopt the skill that it gets from these versions of its deck, unless it has a skill already.

    If learning is long, `watch` is called now and then, and may have the player play as it stands.
    """
    if not simulator.skill:
        learn = partial(_learn, simulator, versions, budget, jobs, watch)
        simulator.adopt(kept_skill(simulator, versions, budget, learn))
    assert simulator.skill
    return simulator.skill


def _learn(
    simulator: Simulator,
    versions: Sequence[Version],
    budget: Budget,
    jobs: int | None,
    watch: Callable[[], None] | None = None,
) -> Skill:
    agent, steps = simulator.agent, begin(simulator, versions[0])
    limit = min(_MOST_GAMES, _MOST_STEPS // steps)
    least = max(_FEWEST_GAMES, _FEWEST_STEPS // max(steps, _FEW_STEPS), min(limit, budget.games_to_come // _SHARE))
    wanted = max(least, min(limit, budget.steps // steps))
    size = min(_LARGEST_ROUND, -(-wanted // (_FEWEST_ROUNDS * _GAMES_A_STEP)) * _GAMES_A_STEP)
    practice, drifts, called_for = Practice(simulator, versions, _SEED, size, jobs), list[float](), 0
    while (left := 1 - practice.games / wanted) > 0:
        with step("Learning to play the deck", practice.games):
            if len(drifts) % (_FEWEST_ROUNDS // 2) == 0:
                value_deals(simulator, versions[0], _SEED, 200)
            results = practice.round((_CHANCE_RATE if agent.squashed else _RATE) * left, NOISE * left)
        cards_a_turn = _mean(results[:, games.SHOWN]) / simulator.setting.turns
        drifts.append(_mean(results[:, games.DRIFT]) / agent.unit * cards_a_turn)
        if practice.games < wanted / 2:  # The second half lets the weights settle, so its length is fixed.
            worth = _USUAL_GAMES * math.prod([fmean(drifts[len(drifts) // 2 :]) / _USUAL_DRIFT] * _POWER)
            affordable = (_MOST_STEPS if agent.squashed else budget.steps) * practice.games / max(1, practice.steps)
            called_for = int(min(worth, affordable, _MOST_GAMES))
            wanted = max(least, 2 * practice.games, called_for)
        if watch and len(drifts) % _WATCH_EVERY == _FIRST_WATCH and wanted - practice.games > _LONG:
            watch()
    value_deals(simulator, versions[0], _SEED, 2_000)
    embedding, output = agent.embedding[: agent.features].copy(), agent.output.copy()
    unit, doubt, hope = float(agent.unit), float(agent.doubt), float(agent.hope)
    looks_ahead = bool(agent.squashed) and called_for >= _GAMES_TO_LOOK_AHEAD
    return Skill(embedding, output, unit, doubt, hope, simulator.deal_values, looks_ahead)


def _mean(values: Floats) -> float:
    """To the same bits on any machine, which numpy's sums are not."""
    return math.fsum(values.tolist()) / len(values)


def begin(simulator: Simulator, version: Version) -> int:
    """Make a new player ready to play, and give the steps that a game takes it.

    For a mean, the unit of value is found by games that are played by rule of thumb. Where a game takes few steps,
    skipping lines that look poor saves next to nothing, so the player tries them all.
    """
    agent = simulator.agent
    simulator.teach(agent, version)
    if simulator.setting.goal.mean:
        agent.habit, agent.unit = 1.0, 0.0
        values = simulator.run(version, Job(_SEED - 1), _TRIAL).values
        agent.unit = max(math.sqrt(_mean((values - _mean(values)) ** 2)), abs(_mean(values)) / 4, 0.01)
    agent.habit = HABIT * agent.unit
    steps = 1 + simulator.run(version, Job(_SEED - 2), _TRIAL).steps // _TRIAL
    if steps <= _FEW_STEPS:
        agent.doubt = _ANY_DOUBT
    return steps


class Practice:
    """Rounds of `size` games, shared among the versions.

    While the player plays a round, a copy of it, the `pupil`, learns from the last few. So all cores have work, and how
    many there are changes nothing. The player takes over what the pupil has learnt between rounds.
    """

    def __init__(
        self, simulator: Simulator, versions: Sequence[Version], seed: int, size: int, jobs: int | None
    ) -> None:
        self.simulator, self.versions, self.seed, self.size, self.jobs = simulator, versions, seed, size, jobs
        self.pupil, self.games, self.steps, self._total = copied(simulator.agent), 0, 0, 0.0
        self._traces = blanks(Trace, size * (_REMEMBERED + 1))

    def round(self, rate: float, noise: float) -> Floats:
        """Gives a row for each game, with the columns of `games`."""
        agent, each = self.simulator.agent, self.size // _TASKS_A_ROUND
        self.pupil.rate, agent.noise = rate, noise * agent.unit
        plays = (partial(self._play, first, each) for first in range(self.games, self.games + self.size, each))
        tasks: list[Callable[[], Played | None]] = [self._study, *plays]
        played = [*filter(None, parallel_map(lambda task: task(), tasks, "", self.jobs, threads=True))]
        results = np.vstack([each.results for each in played])
        self.games, agent.noise = self.games + self.size, 0.0
        self.steps += sum(each.steps for each in played)
        self.catch_up()
        self._total += math.fsum(results[:, games.VALUE].tolist())
        agent.hope = _hope(self._total / self.games) * agent.squashed
        return results

    def catch_up(self) -> None:
        agent, pupil = self.simulator.agent, self.pupil
        agent.embedding[: agent.features], agent.output[:] = pupil.embedding[: agent.features], pupil.output

    def _stored(self, first: int, count: int) -> Sequence[Trace]:
        """Where these games are written down. They take the place of the oldest."""
        return self._traces[first % len(self._traces) :][:count]

    def _play(self, first: int, count: int) -> Played:
        version = self.versions[first // count % len(self.versions)]
        return self.simulator.traced(version, Job(self.seed, first, other_hands=4), self._stored(first, count))

    def _study(self) -> None:
        oldest = max(0, self.games - _REMEMBERED * self.size)
        for first in range(oldest, self.games, _GAMES_A_STEP):
            if not oldest or (first // _GAMES_A_STEP + self.games // self.size) % _PAUSE == 0:
                self.simulator.teach(self.pupil, self.versions[0], self._stored(first, _GAMES_A_STEP))


def _hope(chance: float) -> float:
    """Half a point, but less for a goal that is nearly sure, and down to -2 points for a rare one.

    A rare goal is met by lines that the network gives no chance, so even those that look a little worse are tried.
    """
    return min(0.005, 0.04 * (1 - chance), 0.2 * (chance - 0.1))


def value_deals(simulator: Simulator, version: Version, seed: int, count: int) -> None:
    """What the player expects from each later deal, the last one first, as the bar for keeping the one before."""
    deal = version.deal
    first, known = deal.first, deal.known
    for taken in range(deal.last, first, -1) if not deal.aside and not deal.ruled else ():
        deal.first, deal.known = taken, 0
        expected = simulator.play(version, Job(seed + taken, task=games.DEALS), count)[:, games.EXPECTED]
        simulator.deal_values[taken] = _mean(expected)
    deal.first, deal.known = first, known
