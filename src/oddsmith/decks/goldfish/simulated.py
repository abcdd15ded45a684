"""Answers by the simulated player, beside foresight.

`prepare` teaches the player and settles how many games to play. `play_batch` may then run anywhere, since a game
depends only on the seed and its number.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith.answers import Answer, Params
from oddsmith.decks.goldfish.hand_choice import best_parting
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.player.games import FORESEEN, GAVE_UP, VALUE, Job
from oddsmith.decks.goldfish.player.opening import FREE
from oddsmith.decks.goldfish.player.simulator import TRAINING_GAMES, Skill, Version, mean_and_variance
from oddsmith.decks.goldfish.question import Case, outcome_turn
from oddsmith.decks.goldfish.rules.rulebook import Floats
from oddsmith.support.confidence import Z_99, estimated_mean, simulated_chance, simulated_mean

SEER_STEPS = 20_000  # for one game

_SEER_ALLOWANCE = 200  # steps for each game that the player plays, on average
_LEAST_FORESEEN = 1_000
_BATCH = 4_000
_MOST_BATCHES = 2_000
_PILOT = 2_000
_PILOT_SEED = 1 << 60
_NARROW, _WIDE = 0.018, 0.04  # gaps to foresight
_LEARNING_STEPS = 25_000_000

Tallies = dict[tuple[str, int], Counter[float]]  # by what is counted and its line: the games that gave each value


class Line(NamedTuple):
    """One deck, played from the deal on, or after a `move` on the known hand that parts with the cards `parted`."""

    deck: int
    move: str = ""
    parted: int = FREE


class Plan(NamedTuple):
    """The first lines are the headlines, one for each deck. The seer plays the first `foreseen` games of those."""

    skill: Skill
    lines: tuple[Line, ...]
    games: int
    foreseen: int

    def batches(self) -> list[range]:
        size = max(_BATCH, -(-self.games // _MOST_BATCHES))
        return [range(first, min(first + size, self.games)) for first in range(0, self.games, size)]


def version_of(match: Match, line: Line) -> Version:
    dealer = match.dealers[line.deck]
    if line.move == "mulligan" and line.parted == FREE:
        dealer = dealer._replace(hand=None, taken=dealer.taken + 1)
    version = match.simulator.version(match.decks[line.deck], dealer, match.decks)
    version.deal.forced = line.parted
    return version


def prepare(case: Case, games: int | None, foresight: bool = True) -> Plan:
    """With no number of `games`, it is enough for half a point, 0.02 of a turn, or a two-hundredth of a mean."""
    match = match_for(case)
    simulator, decks = match.simulator, range(len(case.decks))
    versions = [version_of(match, Line(deck)) for deck in decks]
    skill = simulator.train(versions, most=5 * min(TRAINING_GAMES, games or TRAINING_GAMES))
    moves = [_moves(match, deck) for deck in decks]

    def pilot(line: Line) -> Floats:
        return simulator.values(version_of(match, line), _PILOT_SEED, range(_PILOT))

    heads = [
        max(some, key=lambda line: math.fsum(pilot(line))) if some and not match.keep else Line(deck)
        for deck, some in enumerate(moves)
    ]
    lines = (*heads, *(line for some in moves if len(some) > 1 for line in some))
    games = games or max(_enough(match, pilot(line)) for line in dict.fromkeys(lines))
    foreseen = _foreseen(match, heads[0], games) if foresight else 0
    if foreseen and (lessons := _more_lessons(match, heads[0], games, foreseen)):
        skill = simulator.train(versions, lessons)
    return Plan(skill, lines, games, foreseen)


def _more_lessons(match: Match, line: Line, games: int, foreseen: int) -> int:
    """The games to learn from afresh, if a better player would put best play in a clearly narrower range; or 0.

    Long learning gains about half a point. That is lost in a wide gap, which is mostly the worth of seeing the cards.
    """
    if match.setting.goal.life or foreseen < 4 * _PILOT:
        return 0
    simulator, version = match.simulator, version_of(match, line)
    results = simulator.play(version, Job(_PILOT_SEED, foresight=SEER_STEPS), 3 * _PILOT)
    gap = math.fsum(results[:, FORESEEN] - results[:, VALUE]) / len(results)
    lessons = min(5 * games, _LEARNING_STEPS * 200 // simulator.steps_taken(version, Job(_PILOT_SEED), 200))
    return lessons if _NARROW < gap < _WIDE and lessons > 3 * TRAINING_GAMES else 0


def _moves(match: Match, deck: int) -> list[Line]:
    """Keeping the known hand, and the mulligan if one is left."""
    dealer = match.dealers[deck]
    if dealer.hand is None:
        return []
    version, deal = version_of(match, Line(deck)), dealer.rules.deals(dealer.on)[dealer.taken]
    lines = [Line(deck, "keep", best_parting(match, deck, version, [deal.bottom]))]
    if dealer.taken < match.mulligans and dealer.rules.mulligan != "aside":
        lines.append(Line(deck, "mulligan"))
    elif dealer.taken < match.mulligans and (most := min(deal.size, sum(dealer.counts) - deal.size)):
        lines.append(Line(deck, "mulligan", best_parting(match, deck, version, range(1, most + 1))))
    return lines


def _enough(match: Match, values: Floats) -> int:
    goal, (mean, variance) = match.setting.goal, mean_and_variance(values)
    if goal.life:  # its interval is wider than the normal one, and holds for any number of games
        games = 1.2 * 12 * variance / 0.017**2 + 5_000 * match.setting.turns
    elif goal.mean:
        games = min(200_000, 1.1 * variance * (Z_99 / (0.005 * max(1, abs(mean)))) ** 2)
    else:
        unlucky = min(0.5, min(mean, 1 - mean) + 0.03)
        games = unlucky * (1 - unlucky) * (Z_99 / 0.005) ** 2
    return max(20, math.ceil(games / 1_000)) * 1_000


def _foreseen(match: Match, line: Line, games: int) -> int:
    """All the games, unless a trial shows that the seer would take far longer than the player."""
    if match.setting.goal.mean:
        return 0
    simulator, version, trial = match.simulator, version_of(match, line), 200
    steps = simulator.steps_taken(version, Job(_PILOT_SEED, foresight=SEER_STEPS), trial)
    affordable = max(games, 60_000) * _SEER_ALLOWANCE * trial // steps
    return min(games, max(_LEAST_FORESEEN, affordable // 1_000 * 1_000))


def play_batch(seed: int, task: tuple[Case, Plan, range]) -> Tallies:
    case, plan, numbers = task
    match = match_for(case)
    simulator, decks = match.simulator, len(case.decks)
    simulator.adopt(plan.skill)
    tallies: Tallies = {}
    values: dict[Line, Floats] = {}
    for at, line in enumerate(plan.lines):
        if line not in values:
            version = version_of(match, line)
            seen = max(0, min(len(numbers), plan.foreseen - numbers[0])) if at < decks else 0
            first = simulator.play(version, Job(seed, numbers[0], foresight=SEER_STEPS), seen)
            values[line] = np.concatenate([first[:, VALUE], simulator.values(version, seed, numbers[seen:])])
            tallies["seer", at], tallies["gave up", at] = tally(first[:, FORESEEN]), tally(first[:, GAVE_UP])
            tallies["gap", at] = tally(first[:, FORESEEN] - first[:, VALUE])
        tallies["value", at] = tally(values[line])
        tallies["change", at] = tally(values[line] - values[plan.lines[0]])
    return tallies


def tally(values: Floats) -> Counter[float]:
    found, games = np.unique(values, return_counts=True)
    return Counter(dict(zip(found.tolist(), games.tolist(), strict=True)))


def merged(batches: Iterable[Tallies]) -> Tallies:
    tallies: Tallies = {}
    for batch in batches:
        for key, counts in batch.items():
            tallies.setdefault(key, Counter()).update(counts)
    return tallies


class Scale(NamedTuple):
    """How the values of games become answers: as a kill of `life` by `turns`, as a `mean`, or as a chance."""

    life: int
    turns: int
    mean: bool
    seed: int

    @classmethod
    def of(cls, match: Match, seed: int) -> "Scale":
        return cls(match.setting.goal.life, match.setting.turns, bool(match.setting.goal.mean), seed)

    def answer(self, measure: str | None, params: Params, values: Mapping[float, int]) -> Answer:
        if self.life:
            turns = {self.turns + 1 - int(value): games for value, games in values.items()}
            return simulated_mean(measure or "mean", params, turns, (1, self.turns + 1), self.seed)
        if self.mean:
            return estimated_mean(measure or "mean", params, values, self.seed)
        return simulated_chance(measure or "chance", params, values.get(1.0, 0), sum(values.values()), self.seed)

    def difference(self, measure: str, params: Params, gains: Mapping[float, int]) -> Answer:
        """The mean of a difference between two values of the same game."""
        signed = {-gain if self.life else gain: games for gain, games in gains.items()}
        return replace(estimated_mean(measure, params, signed, self.seed), percent=not self.life and not self.mean)


def simulated_rows(scale: Scale, plan: Plan, tallies: Tallies, deck: int, params: Params) -> list[Answer]:
    """The goal's value, or the mean kill turn and the chance of each; then keep or mulligan, for a known hand."""
    values = tallies["value", deck]
    rows = [scale.answer(None, params, values)]
    for value, games in sorted(values.items(), reverse=True) if scale.life else ():
        outcome = outcome_turn(scale.turns + 1 - int(value), scale.turns)
        rows.append(simulated_chance("chance", {**params, "outcome": outcome}, games, plan.games, scale.seed))
    heads = len({line.deck for line in plan.lines})
    moves = [
        scale.answer("move", {**params, "move": line.move}, tallies["value", at])
        for at, line in enumerate(plan.lines)
        if at >= heads and line.deck == deck
    ]
    best = (min if scale.life else max)((move.value for move in moves), default=0)
    return rows + [move.marked(move.value == best) for move in moves]


def foresight_row(scale: Scale, plan: Plan, tallies: Tallies, deck: int, params: Params) -> Answer:
    """If the seer played only some of the games, this is the player's value plus the seer's mean gain on those."""
    if plan.foreseen == plan.games:
        return scale.answer("foresight", params, tallies["seer", deck])
    player = scale.answer("foresight", params, tallies["value", deck])
    gap = scale.difference("foresight", params, tallies["gap", deck])
    least, most = (1, scale.turns + 1) if scale.life else (0, 1)
    value = min(most, max(least, player.value + gap.value))
    margin = math.hypot(player.high - player.low, gap.high - gap.low) / 2
    return replace(
        player, value=value, low=max(least, value - margin), high=min(most, value + margin), games=plan.foreseen
    )
