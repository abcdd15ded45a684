"""Versions of a deck, played by one player on the same shuffles."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from oddsmith.decks.advice.mana_base import Counts
from oddsmith.decks.cards.deck import Deck, Entry
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.player.games import VALUE, Job
from oddsmith.decks.goldfish.player.simulator import Simulator, Skill, Version, mean_and_variance
from oddsmith.decks.goldfish.player.turn_ends import Symptom, symptoms
from oddsmith.decks.goldfish.question import Case
from oddsmith.decks.goldfish.rules.rulebook import Floats
from oddsmith.support.confidence import seed_bits
from oddsmith.support.workers import parallel_map

BATCH = 250  # games for which "a spell" is the same card

_WATCHED = 1_000  # games whose states are held at once
_TRAINING_GAMES = 16_000
_PROBE, _STEPS_A_GAME = 100, 250
_STRIDE = 0.7548776662  # its multiples spread evenly between 0 and 1, and so do their pairs with the golden ratio's
_ORDER = {"commander": 0, "mulligan": 2, "spent": 3}

Mixture = Callable[[float], Counts]  # a version whose copies depend on a number from 0 to 1, drawn for each batch


class Games(NamedTuple):
    """The value of each game of one version, and what a player would notice of each if they were watched."""

    values: Floats
    symptoms: Mapping[Symptom, Floats]

    @classmethod
    def joined(cls, parts: Sequence["Games"]) -> "Games":
        seen = {symptom: np.concatenate([part.symptoms[symptom] for part in parts]) for symptom in parts[0].symptoms}
        return cls(np.concatenate([part.values for part in parts]), seen)


class _Batch(NamedTuple):
    seed: int
    numbers: range
    versions: tuple[Counts, ...]


class PairedGames:
    """The `case` has a deck, and then one with the most copies that any version has of the same cards."""

    def __init__(self, case: Case, seed: int, jobs: int | None, cluster: str | None) -> None:
        self.case, self.seed, self.where = case, seed, (jobs, cluster)
        self.match = match_for(case)
        self._runs = 0

    def teach(self, versions: Sequence[Counts]) -> None:
        """The player learns from all these, and takes mulligans as suits the first."""
        dealt = [_version(self.match, counts, counts) for counts in versions]
        simulator = self.match.simulator
        self._skill = simulator.skill or simulator.train(dealt, int(_TRAINING_GAMES * max(0.3, self._pace(dealt[0]))))
        simulator.adopt(self._skill)
        self.pace = self._pace(dealt[0])

    def _pace(self, version: Version) -> float:
        """The share of the usual number of games to play, which is less for a deck with many choices in a turn."""
        steps = self.match.simulator.steps_taken(version, Job(0), _PROBE) / _PROBE
        return min(1.0, max(0.12, _STEPS_A_GAME / max(1, steps)))

    def play(self, versions: Sequence[Mixture], games: int, task: str, *, watch: bool = False) -> list[Games]:
        """Each call deals new games. The shuffles of each version are as near as can be to those of the first."""
        self._runs += 1
        seed = seed_bits(self.seed, self._runs)
        batches = [
            _Batch(seed, range(first, min(games, first + BATCH)), tuple(version(luck) for version in versions))
            for first in range(0, games, BATCH)
            for luck in [(seed / 2**63 + first // BATCH * _STRIDE) % 1]
        ]
        played = parallel_map(partial(_play, self.case, self._skill, watch), batches, task, *self.where)
        return [Games.joined(parts) for parts in zip(*played, strict=True)]


def _deck(match: Match, counts: Counts) -> Deck:
    return replace(match.decks[0], entries=(*map(Entry, match.decks[0].cards, counts),))


def _version(match: Match, counts: Counts, like: Counts) -> Version:
    return match.simulator.version(_deck(match, counts), match.dealers[0], [_deck(match, like)])


def _play(case: Case, skill: Skill, watch: bool, batch: _Batch) -> list[Games]:
    match = match_for(case)
    match.simulator.adopt(skill)
    versions = (_version(match, counts, batch.versions[0]) for counts in batch.versions)
    if watch:
        return [watched_games(match.simulator, version, batch.seed, batch.numbers) for version in versions]
    return [Games(match.simulator.values(version, batch.seed, batch.numbers), {}) for version in versions]


def watched_games(simulator: Simulator, version: Version, seed: int, numbers: range) -> Games:
    parts = []
    for first in numbers[::_WATCHED]:
        results, ends = simulator.watched(version, Job(seed, first), min(_WATCHED, numbers.stop - first))
        parts.append(Games(results[:, VALUE].copy(), symptoms(simulator, results, ends)))
    return Games.joined(parts)


def mean_and_error(values: Floats) -> tuple[float, float]:
    """The mean and its standard error."""
    mean, variance = mean_and_variance(values)
    return mean, math.sqrt(variance / len(values))


def shift_in_words(symptom: Symptom, before: Floats, after: Floats) -> str:
    """Such as `stuck on two lands on turn 4: 14% to 11%`."""
    return f"{symptom.words}: {' to '.join(two_figures(symptom, before, after))}"


def two_figures(symptom: Symptom, *games: Floats) -> list[str]:
    """The means, to as few places as tell them apart."""
    means = [mean_and_error(each)[0] for each in games]
    forms = (".0%", ".1%") if symptom.chance else (".1f", ".2f")
    form = forms[len({format(mean, forms[0]) for mean in means}) == 1]
    return [format(mean, form) for mean in means]


def telling_symptoms(before: Games, after: Games) -> tuple[list[Symptom], list[Symptom]]:
    """The symptoms that clearly get better, and those that clearly get worse: the commander, then the largest."""
    gains = {}
    for symptom, games in before.symptoms.items():
        shift, error = mean_and_error(after.symptoms[symptom] - games)
        if abs(shift) > max(3 * error, 0.002):
            gains[symptom] = shift if symptom.wanted else -shift
    ranked = sorted(gains, key=lambda each: (_ORDER.get(each.code, 1), -abs(gains[each])))
    return [each for each in ranked if gains[each] > 0], [each for each in ranked if gains[each] < 0]
