"""How large a game may grow, and the refusal that names the variable which keeps growing."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.errors import OddsmithError, listed

MAX_STATES = 10_000_000
MAX_GRAPH_BYTES = 1_500_000_000
MAX_PLAIN_OUTCOMES = 1_200_000  # those that are worked out one at a time in Python, where a state counts as a few more

Span = tuple[int, int]


class Limits(NamedTuple):
    states: int = MAX_STATES
    graph_bytes: int = MAX_GRAPH_BYTES
    plain_outcomes: int = MAX_PLAIN_OUTCOMES

    @classmethod
    def of(cls, max_states: int | None) -> "Limits":
        """Whoever names a number of states is allowed the room and the time that so many may need."""
        if max_states is None:
            return cls()
        if max_states < 1:
            raise OddsmithError(f"--max-states cannot be {max_states}", "Give 1 or more.")
        room = max(MAX_GRAPH_BYTES, min(1000 * max_states, _memory() // 2))
        return cls(max_states, room, max(MAX_PLAIN_OUTCOMES, min(20 * max_states, room // 200)))

    def too_many_states(self) -> str:
        return f"has more states than the limit of {self.states:,}"

    def too_many_outcomes(self) -> str:
        return f"passes the limit of {self.plain_outcomes:,} outcomes and states for working in fractions"

    def too_many_bytes(self) -> str:
        return f"needs more memory than there is, or than the limit of {self.graph_bytes / 1e9:.1f} GB"


def _memory() -> int:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows has no sysconf, and raises MemoryError in good time
        return 2**40


def outgrown(fault: str, variables: Sequence[str], early: Sequence[Span], late: Sequence[Span]) -> OddsmithError:
    """`early` and `late` give each variable's least and greatest value, halfway through the search and at its end."""
    growth = {
        name: (high - low - (before[1] - before[0]), low, high)
        for name, before, (low, high) in zip(variables, early, late, strict=True)
    }
    most = max((grown for grown, _, _ in growth.values()), default=0)
    names = [name for name, (grown, _, _) in growth.items() if grown and 4 * grown >= most]
    cause = f"this game {fault}"
    if names:
        spans = "; ".join(f"{name} runs from {growth[name][1]:,} to {growth[name][2]:,}" for name in names[:3])
        cause += f", and {listed(names, 'and')} {'keeps' if len(names) == 1 else 'keep'} growing ({spans})"
    elif growth:
        cause += f'; its widest variable is "{max(growth, key=lambda name: growth[name][2] - growth[name][1])}"'
    remedy = (
        "Check that play ends, cap a variable with min(…), or make the game smaller with --set. "
        "--max-states raises the limits."
    )
    return OddsmithError(cause, remedy)
