"""What a search for the best counts found, as people read it: the ranking, ties, and what was passed over."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from oddsmith.answers import Answer, Cell, Param, Params, Sheet, exact
from oddsmith.decks.advice.optimiser import Problem, SearchResult, is_chance, longest, measured, number, tuned_breaches
from oddsmith.decks.counting.deck_setup import Point
from oddsmith.language.arithmetic import written
from oddsmith.language.tree import Value
from oddsmith.notes import Note
from oddsmith.support.confidence import estimated_mean

MAX_ROWS = 1_000  # beyond those that tie for best

_SHOWN = 10


class Ranked(NamedTuple):
    """One point that meets the constraints. `shown` are the chances and means that they compare."""

    point: Point
    answer: Answer
    shown: tuple[Value, ...]
    games: Any


class Ranking:
    """The points that meet the constraints, best first. Those that tie with the first are all marked best."""

    def __init__(self, problem: Problem, outcome: SearchResult, *, minimize: bool) -> None:
        self.problem = problem
        self.outcome = outcome
        found = [
            Ranked(point, trial.answer, trial.shown, trial.games)
            for point, trial in outcome.trials
            if trial and trial.answer
        ]
        found.sort(key=lambda each: number(each.answer), reverse=not minimize)
        self.ranked = [each._replace(answer=each.answer.marked(_ties(each, found[0]))) for each in found]
        self.tied = [each for each in self.ranked if each.answer.best]
        self.rows = tuple(each.answer for each in self.ranked[: len(self.tied) + MAX_ROWS])
        self.swept = [
            name
            for name in (self.rows[0].params if self.rows else ())
            if name in problem.setup.axes or len({row.params[name] for row in self.rows}) > 1
        ]

    def sheet(self) -> Sheet:
        sides = [side for constraint in self.problem.constraints for side in measured(constraint)]
        lines: list[tuple[Cell, ...]] = [
            (
                *(answer.params[name] for name in self.swept),
                answer,
                *(exact("value", {}, n, percent=is_chance(side)) for side, n in zip(sides, shown, strict=True)),
            )
            for _, answer, shown, _ in self.ranked[:_SHOWN]
        ]
        title = f"The best {_SHOWN} of {len(self.ranked):,}" if len(self.ranked) > _SHOWN else ""
        columns = (*self.swept, "value", *(side.place.words for side in sides))
        return Sheet(title, columns, tuple(lines), replaces=("value",))

    def summary(self) -> str:
        top, ties, found = self.rows[0], len(self.tied), "" if self.outcome.proved else " found"
        rest = [each.answer for each in self.ranked if not each.answer.best]
        gap = abs(top.value - rest[0].value) if rest else 0
        behind = f" The next is {f'{100 * gap:.2g} percentage points' if top.percent else f'{gap:.3g}'} behind." * bool(
            rest
        )
        if ties == 1:
            return Note(f"The best{found} is {self._stated(top.params)}.{behind}", "best")
        spans = ", ".join(_span(name, [each.answer.params[name] for each in self.tied]) for name in self.swept)
        why = "These games are too few to" if top.method == "simulated" else "The objective does not"
        text = f"The top is a tie: {ties:,} points are tied for the best{found}, with {spans}."
        return Note(f"{text} {why} tell them apart, so choose among them on other grounds.{behind}", "tie")

    def method(self) -> list[str]:
        """Notes that say if the best is proved, and which points were passed over."""
        trials, proved, points, fitting, allowed = self.outcome
        if not proved:
            text = f"this is a search, not a proof: it tried {len(trials):,} points of many more"
            notes = [Note(f"{text} (--tries N allows more)", "search", plain=text)]
        elif self.rows[0].method == "simulated":
            notes = [Note(f"all {len(trials):,} allowed points were tried, each on the same shuffles", "all-tried")]
        else:
            notes = [Note(f"all {len(trials):,} allowed points were tried, so the best is proved", "all-tried")]
        size = longest(self.problem.setup.decklist)
        illegal = sum(bool(trial and trial.illegal) for _, trial in trials)
        failed = sum(bool(trial and trial.miss) for _, trial in trials) - illegal
        if fitting is not None and allowed is not None:
            failed += fitting - allowed
        reasons = {
            "a negative count" + f" or over {size} cards" * (size is not None): 0
            if fitting is None
            else points - fitting,
            "no deck that can be dealt, or a given that cannot be met": sum(trial is None for _, trial in trials),
            "a deck that is not legal": illegal,
            "a constraint that fails": failed,
        }
        if parts := [f"{count:,} for {reason}" for reason, count in reasons.items() if count]:
            notes.append(Note(f"passed over, of {points:,} points: {'; '.join(parts)}", "passed-over"))
        return [*notes]

    def legality(self) -> list[str]:
        """A warning if a point that is marked best breaks the game's rules, with the best one that does not."""
        decklist = self.problem.setup.decklist
        if not decklist.rules.name:
            return []
        broken = [(each, found) for each in self.tied[:MAX_ROWS] if (found := tuned_breaches(decklist, each.point))]
        if not broken:
            return []
        first, found = broken[0]
        text = f"{self._stated(first.answer.params)} is not legal: {'; '.join(breach.text for breach in found)}"
        if decklist.size is not None and all(breach.rule == "copies" for breach in found):
            text += " (no matter if a name stands for several cards)"
        legal = next((each for each in self.ranked[: 10 * MAX_ROWS] if not tuned_breaches(decklist, each.point)), None)
        if not legal:
            return [Note(text, "not-legal")]
        text += f". The best legal point that was tried is {self._stated(legal.answer.params)}"
        return [Note(f"{text}; --legal tries only those", "not-legal", plain=text, legal=True)]

    def _stated(self, params: Params) -> str:
        return ", ".join(f"{name}={_written(params[name])}" for name in self.swept)


def _ties(point: Ranked, best: Ranked) -> bool:
    """Games on the same shuffles may tell two points apart whose own intervals overlap."""
    answer, top = point.answer, best.answer
    if answer.exact is not None and top.exact is not None:
        return answer.exact == top.exact
    if point.games is not None and best.games is not None:
        behind = estimated_mean("change", {}, Counter((best.games - point.games).tolist()), 0)
        if behind.low * behind.high > 0:
            return False
    return answer.low <= top.high and top.low <= answer.high


def _written(value: Param) -> str:
    return value if isinstance(value, str) else written(value)


def _span(name: str, values: Sequence[Param]) -> str:
    different = sorted(set(values))
    if len(different) > 2:
        return f"{name} from {_written(different[0])} to {_written(different[-1])}"
    return f"{name}={' or '.join(map(_written, different))}"
