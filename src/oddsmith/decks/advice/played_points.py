"""The points of a search, played out. Decks that differ only in their counts share one player and the same shuffles."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from oddsmith.answers import Answer
from oddsmith.decks.advice.card_fixes import rules_text
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.outcome import Method, outcomes, played_plan
from oddsmith.decks.goldfish.question import Case
from oddsmith.decks.goldfish.rules.rulebook import Floats
from oddsmith.decks.goldfish.simulated import Plan, Scale, prepare, tally, version_of
from oddsmith.language import tree
from oddsmith.support.groups import grouped

_GAMES = 12_000
_PAIRED = 40_000  # games whose values are kept, to tell a tie


class PlayedPoint(NamedTuple):
    """If the answer is simulated, `games` has the values of its first games."""

    answer: Answer
    games: Floats | None = None


def played_points(method: Method, cases: Sequence[Case]) -> list[PlayedPoint]:
    """Each case has one deck. As in `goldfish`, it is best play where that fits, unless games are asked for."""
    if not cases:
        return []
    if method.games is None and not cases[0].question.usual:
        return [PlayedPoint(found.rows[0][0]) for found in outcomes([(case, {}) for case in cases], method)]
    groups = grouped(range(len(cases)), lambda at: (cases[at].turn, cases[at].on, _variables_read(cases[at])))
    found: dict[int, PlayedPoint] = {}
    for group in groups.values():
        group.insert(0, group.pop(len(group) // 2))  # the player takes mulligans as suits the first deck
        together = cases[group[0]]._replace(decks=tuple(cases[at].decks[0] for at in group))
        found |= zip(group, _together(together, method), strict=True)
    return [found[at] for at in range(len(cases))]


def _variables_read(case: Case) -> Hashable:
    """The values of the variables that the question or a card's text may read."""
    deck, question = case.decks[0], case.question
    cards = [*deck.cards, *deck.outside]
    words = {*re.findall(r"\w+", " ".join([*map(rules_text, cards), question.hand or "", question.gone or ""]))}
    words.update(*(tree.free_names(node) for node in (question.goal, question.keep) if node))
    return tuple(item for item in case.variables.items() if item[0] in words)


def _together(case: Case, method: Method) -> list[PlayedPoint]:
    plan = prepare(case, method.games or _GAMES, foresight=False)
    plan = plan._replace(lines=plan.lines[: len(case.decks)])
    batches = played_plan(case, plan, method, partial(_play, plan))
    scale = Scale.of(match_for(case), method.seed)
    return [
        PlayedPoint(
            scale.answer(None, {}, sum((counts for counts, _ in parts), Counter[float]())),
            np.concatenate([values for _, values in parts]),
        )
        for parts in zip(*batches, strict=True)
    ]


def _play(plan: Plan, match: Match, seed: int, numbers: range) -> list[tuple[Counter[float], Floats]]:
    played = (match.simulator.values(version_of(match, line), seed, numbers) for line in plan.lines)
    return [(tally(values), values[: max(0, _PAIRED - numbers[0])].copy()) for values in played]
