"""Dominance: one node of the diagram dominates another if it is at least as good with every deck.

It is if its player can copy the other's: card for card when a card is revealed or found, and with some option for each
of the other's options. Both then keep the same deck, so by induction the first is worth no less. "No" only means that
no such proof was found.
"""

from oddsmith.decks.goldfish.exact.diagram.memory_layout import ABSENT, CHOICE, LEAST, MOST, RETURN, Array
from oddsmith.support.kernels import part

PROOF_DEPTH = 400
VERDICTS = 2**20  # pairs that are remembered; a new one takes the place of an old one

_PATIENCE = 3_000  # steps for one question
_NO, _YES, _OPEN = 0, 1, 2


@part
def dominates(rows: Array, verdicts: Array, proof: Array, better: int, worse: int) -> tuple[bool, int]:
    """The answer, and the steps that it took. A row of `proof` holds a pair of nodes and the edge that is next."""
    depth = steps = 0
    verdict = _at_once(rows, verdicts, better, worse)
    if verdict != _OPEN:
        return verdict == _YES, 0
    proof[0, 0], proof[0, 1], proof[0, 2] = better, worse, 1
    while depth >= 0:
        steps += 1
        if steps > _PATIENCE or depth + 1 == len(proof):
            return False, steps
        a, b, edge = proof[depth, 0], proof[depth, 1], proof[depth, 2]
        any_will_do = rows[a, 0] == CHOICE and rows[b, 0] != CHOICE
        decisive = _YES if any_will_do else _NO
        if verdict != decisive and edge < (2 if rows[a, 0] == rows[b, 0] == RETURN else rows.shape[1] - 3):
            proof[depth, 2] += 1
            below_a = a if rows[b, 0] == CHOICE else rows[a, edge]
            below_b = b if any_will_do else rows[b, edge]
            verdict = _OPEN
            if rows[a, 0] == rows[b, 0] != CHOICE and (below_a == ABSENT) != (below_b == ABSENT):
                verdict = _NO  # such as searches for different cards
            elif below_a != ABSENT and below_b != ABSENT:
                verdict = _at_once(rows, verdicts, below_a, below_b)
                if verdict == _OPEN:
                    depth += 1
                    proof[depth, 0], proof[depth, 1], proof[depth, 2] = below_a, below_b, 1
            continue
        verdict = decisive if verdict == decisive else 1 - decisive
        verdicts[_slot(a, b)] = (a << 31 | b) << 1 | verdict
        depth -= 1
    return verdict == _YES, steps


@part
def _at_once(rows: Array, verdicts: Array, a: int, b: int) -> int:
    if a == b or rows[a, LEAST] >= rows[b, MOST]:
        return _YES
    if rows[a, LEAST] < rows[b, LEAST] or rows[a, MOST] < rows[b, MOST]:
        return _NO
    unlike = rows[a, 0] != rows[b, 0] or (rows[a, 0] == RETURN and rows[a, 2] != rows[b, 2])
    if unlike and rows[a, 0] != CHOICE and rows[b, 0] != CHOICE:
        return _NO
    known = verdicts[_slot(a, b)]
    return int(known & 1) if known >> 1 == a << 31 | b else _OPEN


@part
def _slot(a: int, b: int) -> int:
    return (a * 0x2545F4914F6CDD1D + b * 0x369DEA0F31A53F85) >> 32 & (VERDICTS - 1)
