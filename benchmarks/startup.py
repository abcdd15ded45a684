"""Small questions as whole processes, beside `python -c` with an icepool one-liner: the fastest of 15 runs each."""

import json
import sys
from fractions import Fraction

from measure import measure, oddsmith, print_table

RUNS = 15
ICEPOOL = "import icepool; print((icepool.Deck({1: 4, 0: 71}).deal(7).sum() >= 1).probability(True))"
SAME_QUESTION = [("calc", "HG(75, 4, 7, 1, >=)"), ("odds", "4 Torch", "Torch", "--game", "eternal")]
OTHERS = [
    ("odds", "examples/decks/eternal-justice.txt", "power >= 3", "--turn", "3"),
    ("compare", "examples/gambles/arcade.csv"),
    ("solve", "examples/games/cornhole.toml"),
    ("--help",),
]


def rows():
    peer = measure([sys.executable, "-c", ICEPOOL], RUNS)
    for words in SAME_QUESTION:
        [row] = json.loads(measure(oddsmith(*words, "--format", "json"), 1).output)["rows"]
        assert Fraction(row["exact"]) == Fraction(peer.output), "the peer must answer the same question"
    yield "icepool", 1000 * peer.seconds, 1.0, peer.megabytes
    for words in SAME_QUESTION + OTHERS:
        run = measure(oddsmith(*words), RUNS)
        yield f"`oddsmith {' '.join(words[:2])}`", 1000 * run.seconds, run.seconds / peer.seconds, run.megabytes


if __name__ == "__main__":
    print_table(["Process", "ms", "Times icepool's", "MB"], rows())
