"""How large a game may grow, and the refusal that names a variable which may have no end."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError, listed
from oddsmith.language.work_meter import meter
from oddsmith.notes import Note

MAX_STATES = 10_000_000
MAX_GRAPH_BYTES = 1_500_000_000
MAX_PLAIN_OUTCOMES = 1_200_000  # those that are worked out one at a time in Python, where a state counts as a few more
MAX_GROWING_STEPS = 100_000_000  # since the rules of one state can take any amount of work

_FEW = 10_000  # states; a game with fewer is more likely to have slow rules than to be endless
_PATIENCE = 4  # so it gets this many times the steps

Span = tuple[int, int]


class OutgrownError(OddsmithError):
    """The game is past a limit, whichever engine explores it."""


class Limits(NamedTuple):
    states: int = MAX_STATES
    graph_bytes: int = MAX_GRAPH_BYTES
    plain_outcomes: int = MAX_PLAIN_OUTCOMES
    steps: float = MAX_GROWING_STEPS

    @classmethod
    def of(cls, max_states: int | None) -> "Limits":
        """Whoever names a number of states is allowed the room and the work that so many may need."""
        if max_states is None:
            return cls(steps=MAX_GROWING_STEPS)
        if max_states < 1:
            raise OddsmithError(Note(f"--max-states cannot be {max_states}", "bad-limit"), "Give 1 or more.")
        room = max(MAX_GRAPH_BYTES, min(1000 * max_states, _memory() // 2))
        return cls(max_states, room, max(MAX_PLAIN_OUTCOMES, min(20 * max_states, room // 200)), math.inf)

    def raised(self, limit: int) -> int:
        """Another limit, raised as far as `--max-states` has raised the room."""
        return limit * self.graph_bytes // MAX_GRAPH_BYTES

    def too_many_states(self) -> str:
        return f"has more states than the limit of {self.states:,}"

    def too_many_outcomes(self) -> str:
        return f"passes the limit of {self.plain_outcomes:,} outcomes and states for working in fractions"

    def too_many_bytes(self) -> str:
        return f"needs more memory than there is, or than the limit of {self.graph_bytes / 1e9:.1f} GB"


class Watch:
    """Refuses a game whose variables are still spreading when the steps for exploring it have run out.

    A game that is merely slow, with its variables settled in their ranges or counting down to 0, may go on.
    """

    def __init__(self, limits: Limits) -> None:
        self._most, self._began, self._next_look = limits.steps, meter.steps, -1

    def check(self, variables: Sequence[str], spans: Callable[[int], list[Span]], found: int, more: int = 0) -> None:
        """`spans` gives each variable's least and greatest value among the first so many of the states `found`.

        `more` steps than the limit are allowed.
        """
        most = self._most * (_PATIENCE if found < _FEW else 1) + more
        if self.spent() > max(most, self._next_look):
            if any(map(_spread, spans(found - found // 10), late := spans(found))):
                fault = f"takes more work to explore than the limit of {most:,} steps"
                raise outgrown(fault, variables, spans(found // 2 + 1), late)
            self._next_look = self.spent() + self.spent() // 10

    def restart(self) -> None:
        """Count from here, since what was spent on another engine says nothing about the game."""
        self._began = meter.steps

    def spent(self) -> int:
        return meter.steps - self._began


def spans_of(states: Iterable[Sequence[object]], sizes: bool = False) -> list[Span]:
    """Each variable's least and greatest value. A bag counts as its size if `sizes`, and otherwise as 0."""
    columns: Iterable[Sequence[Any]] = zip(*states, strict=True)
    measured = ([len(bag) * sizes for bag in c] if isinstance(c[0], tuple) else c for c in columns)
    return [(min(column), max(column)) for column in measured]


def _spread(early: Span, late: Span) -> int:
    """How far a variable has moved away from 0. One that only counts down to 0 has an end in sight."""
    return max(late[1], 0) - max(early[1], 0) + min(early[0], 0) - min(late[0], 0)


def _memory() -> int:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows has no sysconf, and raises MemoryError in good time
        return 2**40


def outgrown(fault: str, variables: Sequence[str], early: Sequence[Span], late: Sequence[Span]) -> OddsmithError:
    """`early` and `late` give each variable's least and greatest value, halfway through the search and at its end."""
    spans = dict(zip(variables, late, strict=True))
    spread = dict(zip(variables, map(_spread, early, late), strict=True))
    names = [name for name in variables if spread[name] and 4 * spread[name] >= max(spread.values())]
    cause, remedy = f"this game {fault}", "Make the game smaller"
    if names:
        rising = {name for name, before in zip(variables, early, strict=True) if spans[name][1] > max(before[1], 0)}
        way = "growing" if rising.issuperset(names) else "falling" if rising.isdisjoint(names) else "spreading"
        seen = "; ".join(f"{name} runs from {spans[name][0]:,} to {spans[name][1]:,}" for name in names[:3])
        cause += f", and {listed(names, 'and')} {'keeps' if len(names) == 1 else 'keep'} {way} ({seen})"
        cap = "max" if way == "falling" else "min"
        remedy = f"Check that play ends, cap a variable with {cap}(…), or make the game smaller"
    elif spans:
        cause += f'; its widest variable is "{max(spans, key=lambda name: spans[name][1] - spans[name][0])}"'
    turn = "Variables that every turn resets belong under [turn]."
    full = f"{remedy} with --set. {turn} --max-states raises the limits."
    return OutgrownError(cause, Note(full, "game-too-large", plain=f"{remedy}. {turn}"))
