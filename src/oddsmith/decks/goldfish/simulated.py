"""Answers by the simulated player, beside foresight.

`prepare` teaches the player. `measure` then plays batches of games, in rounds, until the answer is sure enough. A batch
may run anywhere, since a game depends only on the seed and its number.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from oddsmith.answers import Answer, Params
from oddsmith.decks.goldfish.hand_choice import best_parting
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.play_notes import remarks
from oddsmith.decks.goldfish.player.games import FORESEEN, GAVE_UP, VALUE
from oddsmith.decks.goldfish.player.learning import Budget, taught
from oddsmith.decks.goldfish.player.opening import FREE
from oddsmith.decks.goldfish.player.simulator import Played, Skill, Version
from oddsmith.decks.goldfish.question import Case, outcome_turn
from oddsmith.decks.goldfish.samples import Sample, Scale
from oddsmith.progress import estimate
from oddsmith.support.confidence import seed_bits
from oddsmith.support.workers import parallel_map

T = TypeVar("T")
R = TypeVar("R")

SEER_STEPS = 10_000  # for one game

_BATCH = 125
_FIRST_ROUND = 1_000
_MOST_BATCHES = 2_000  # in a round
_FOR_ADVICE = Budget(600_000)  # Advice rests on differences, which hardly change with longer learning.
_STEPS_FOR_TURNS = 40_000_000  # the most that go on narrowing the chance of each kill turn
_PILOT, _GLIMPSE = 1_000, 500  # games
_PILOT_SEED = 1 << 60
_SEER_TRIAL, _HOPELESS = 25, 0.7  # games, and the share of its searches that run out at which the seer stops
_SEER_SHARE, _SEER_GAMES = 0.15, 250  # The seer gets this share of the player's steps, and at least so many games.


class Method(NamedTuple):
    """With a number of `games`, the player is simulated even where best play could be found."""

    games: int | None = None
    seed: int = 0
    foresight: bool = True
    jobs: int | None = None
    cluster: str | None = None


class Line(NamedTuple):
    """One deck, played from the deal on, or after a `move` on the known hand that parts with the cards `parted`."""

    deck: int
    move: str = ""
    parted: int = FREE


class Plan(NamedTuple):
    """The first lines are the headlines, one for each deck."""

    skill: Skill
    lines: tuple[Line, ...]


class Batch(NamedTuple):
    """Some games of each line: their `values`, and their `changes` from the first line's. They took so many `steps`.

    The seer's `gaps` over the player, and the games in which it `gave_up`, are for the headlines, if it played.
    """

    values: Sequence[Sample]
    changes: Sequence[Sample]
    gaps: Sequence[Sample] = ()
    gave_up: Sequence[Sample] = ()
    steps: int = 0
    seer_steps: int = 0

    @classmethod
    def merged(cls, batches: Sequence["Batch"]) -> "Batch":
        def joined(each: list[Sequence[Sample]]) -> list[Sample]:
            return [*map(Sample.merged, zip(*filter(None, each), strict=True))]

        values, changes, gaps, gave_up, steps, seer_steps = map(list, zip(*batches, strict=True))
        return cls(joined(values), joined(changes), joined(gaps), joined(gave_up), sum(steps), sum(seer_steps))

    def seer_is_lost(self, scale: Scale) -> bool:
        """True if most of its searches ran out. For a chance it searches only the games that the player lost."""
        searched = (1 if scale.life else 1 - sample.mean for sample in self.values)
        return any(ran_out.mean > share / 2 for ran_out, share in zip(self.gave_up, searched, strict=False))


def version_of(match: Match, line: Line) -> Version:
    dealer = match.dealers[line.deck]
    if line.move == "mulligan" and line.parted == FREE:
        dealer = dealer._replace(hand=None, taken=dealer.taken + 1)
    version = match.simulator.version(match.decks[line.deck], dealer, match.decks)
    version.deal.forced = line.parted
    return version


def skill_for(
    match: Match, games: int | None = None, jobs: int | None = None, watch: Callable[[], None] | None = None
) -> Skill:
    """The player learns from hands of its own, whatever hand the question names, so its skill cannot depend on that."""
    if match.case.question.chart:
        match.simulator.adopt(skill := skill_for(match.uncharted, games, jobs))
        return skill
    dealers = (dealer._replace(hand=None, taken=0) for dealer in match.dealers)
    versions = [
        match.simulator.version(deck, dealer, match.decks) for deck, dealer in zip(match.decks, dealers, strict=True)
    ]
    question = match.case.question
    budget = _FOR_ADVICE if question.usual and not question.goal else Budget()
    return taught(match.simulator, versions, budget._replace(games_to_come=games or 0), jobs, watch)


def prepare(case: Case, games: int | None = None, jobs: int | None = None) -> Plan:
    """The player learns for longer if it is to play many `games`."""
    match = match_for(case)
    skill = skill_for(match, games, jobs, partial(_show_so_far, match))
    moves = [_moves(match, deck) for deck in range(len(case.decks))]

    def pilot(line: Line) -> float:
        return Sample.of(*match.simulator.values(version_of(match, line), _PILOT_SEED, range(_PILOT))).mean

    heads = [
        (max(some, key=pilot) if some[1:] else some[0]) if some and not match.keep else Line(deck)
        for deck, some in enumerate(moves)
    ]
    return Plan(skill, (*heads, *(line for some in moves if len(some) > 1 for line in some)))


def _show_so_far(match: Match) -> None:
    """Report what a player who is still learning gets."""
    sample = Sample.of(*match.simulator.values(version_of(match, Line(0)), _PILOT_SEED, range(_GLIMPSE)))
    estimate(Scale.of(match, 0).answer(None, {}, sample).held_back(remarks(match).held_back_by))


def _moves(match: Match, deck: int) -> list[Line]:
    """Keeping the known hand, and the mulligan if one is left."""
    dealer = match.dealers[deck]
    if not match.whole_hand:
        return []
    version, deal = version_of(match, Line(deck)), dealer.rules.deals(dealer.on)[dealer.taken]
    lines = [Line(deck, "keep", best_parting(match, deck, version, [deal.bottom]))]
    if dealer.taken < match.mulligans and dealer.rules.mulligan != "aside":
        lines.append(Line(deck, "mulligan"))
    elif dealer.taken < match.mulligans and (
        most := min(int(version.deal.aside), deal.size, sum(dealer.counts) - deal.size)
    ):
        lines.append(Line(deck, "mulligan", best_parting(match, deck, version, range(1, most + 1))))
    return lines


def batches(first: int, end: int) -> list[range]:
    size = max(_BATCH, -(-(end - first) // _MOST_BATCHES))
    return [range(start, min(start + size, end)) for start in range(first, end, size)]


def played(case: Case, skill: Skill, method: Method, play: Callable[[Match, int, T], R], tasks: Sequence[T]) -> list[R]:
    """`play(match, seed, task)` for each task, by a player with this skill, on every core or on the cluster."""
    work = partial(_played_task, case, skill, play, seed_bits(method.seed))
    return parallel_map(work, tasks, "Simulating", method.jobs, method.cluster, threads=True)


def _played_task(case: Case, skill: Skill, play: Callable[[Match, int, T], R], seed: int, task: T) -> R:
    match = match_for(case)
    match.simulator.adopt(skill)
    return play(match, seed, task)


def measure(
    case: Case, plan: Plan, method: Method, scale: Scale, params: Params, held_back_by: Sequence[str] = ()
) -> Batch:
    """Each round is at most three times all those before, so that the estimate can be shown as it narrows."""
    found = Batch((), ())
    games, wanted, foreseen = 0, method.games or _FIRST_ROUND, _SEER_GAMES * (method.foresight and not scale.mean)
    while games < wanted:
        end = min(wanted, max(_FIRST_ROUND, 4 * games))
        tasks = [(numbers, numbers.start < foreseen) for numbers in batches(games, end)]
        found = Batch.merged([found, *played(case, plan.skill, method, partial(_play_batch, plan.lines), tasks)])
        games = end
        estimate(scale.answer(None, params, found.values[0]).held_back(held_back_by))
        if not method.games:
            affordable = _STEPS_FOR_TURNS * games // max(1, found.steps)
            needed = (scale.games_needed(sample, affordable) for sample in found.values)
            wanted = -(-max(needed) // _BATCH) * _BATCH
        # The seer takes the first batches of the next round, as far as its share of the steps allows.
        if found.gaps and not found.seer_is_lost(scale):
            allowed = _SEER_SHARE * found.steps * wanted / games - found.seer_steps
            foreseen = games + int(allowed * found.gaps[0].games / max(1, found.seer_steps)) - _BATCH
    return found


def _play_batch(lines: Sequence[Line], match: Match, seed: int, task: tuple[range, bool]) -> Batch:
    numbers, with_seer = task
    heads = lines[: len(match.decks)] if with_seer else ()
    found = {line: _played_line(match, line, seed, numbers, line in heads) for line in dict.fromkeys(lines)}
    runs = {line: played for line, (played, _) in found.items()}
    first, by_outcome = runs[lines[0]], bool(match.setting.goal.life)
    seen = [runs[line].results[: found[line][1]] for line in heads]
    return Batch(
        values=[Sample.of(runs[line].values, runs[line].luck, by_outcome=by_outcome) for line in lines],
        changes=[Sample.of(runs[line].values - first.values, runs[line].luck - first.luck) for line in lines],
        gaps=[Sample.of(results[:, FORESEEN] - results[:, VALUE]) for results in seen],
        gave_up=[Sample.of(results[:, GAVE_UP]) for results in seen],
        steps=sum(run.steps for run in runs.values()),
        seer_steps=sum(run.seer_steps for run in runs.values()),
    )


def _played_line(match: Match, line: Line, seed: int, numbers: range, with_seer: bool) -> tuple[Played, int]:
    """These games, and how many of the first the seer played too. It stops early if most of its searches run out."""
    play = partial(match.simulator.measured, _shared_version(match, line), seed)
    if not with_seer:
        return play(numbers), 0
    trial = play(numbers[:_SEER_TRIAL], SEER_STEPS)
    searched = trial.values < (match.setting.turns if match.setting.goal.life else 1)
    goes_on = trial.results[:, GAVE_UP].sum() <= _HOPELESS * searched.sum()
    rest = play(numbers[_SEER_TRIAL:], SEER_STEPS * goes_on)
    both = Played(
        np.vstack([trial.results, rest.results]), trial.steps + rest.steps, trial.seer_steps + rest.seer_steps
    )
    return both, len(numbers if goes_on else trial.results)


_shared_version = lru_cache(maxsize=8)(version_of)  # Play changes nothing in a version, and making one takes time.


def simulated_rows(scale: Scale, plan: Plan, found: Batch, deck: int, params: Params) -> list[Answer]:
    """The goal's value, or the mean kill turn and the chance of each; then keep or mulligan, for a known hand."""
    sample = found.values[deck]
    rows = [scale.answer(None, params, sample)]
    for value in sorted(sample.outcomes, reverse=True):
        outcome = outcome_turn(scale.turns + 1 - int(value), scale.turns)
        rows.append(scale.chance("chance", {**params, "outcome": outcome}, sample.indicator(value)))
    heads = len({line.deck for line in plan.lines})
    moves = [
        scale.answer("move", {**params, "move": line.move}, found.values[at])
        for at, line in enumerate(plan.lines)
        if at >= heads and line.deck == deck
    ]
    best = (min if scale.life else max)((move.value for move in moves), default=0)
    return rows + [move.marked(move.value == best) for move in moves]


def foresight_row(scale: Scale, found: Batch, deck: int, params: Params) -> Answer:
    """The player's value, plus the seer's mean gain in the games that it played."""
    player = scale.answer("foresight", params, found.values[deck])
    gap = scale.difference("foresight", params, found.gaps[deck])
    least, most = (1, scale.turns + 1) if scale.life else (0, 1)
    value = min(most, max(least, player.value + gap.value))
    margin = math.hypot(player.high - player.low, gap.high - gap.low) / 2
    return replace(player, value=value, low=max(least, value - margin), high=min(most, value + margin), games=gap.games)
