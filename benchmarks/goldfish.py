"""Best play of an aggro deck to turn 8, beside a C++ program that is written for that deck alone. Needs `c++`."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, measure, oddsmith, print_table

NAMES = ("Sigil", "Standard", "Recruit", "Raider", "Captain", "Champion")
TURNS, LIFE = 8, 25


def rows(peer: Path) -> Iterator[tuple[object, ...]]:
    for standards in (0, 4, 8):
        copies = (25 - standards, standards, 16, 16, 12, 6)
        deck = "; ".join(f"{n} {name}" for n, name in zip(copies, NAMES, strict=True))
        options = ["--cards", "examples/cards/aggro.toml", "--game", "eternal", "--turn", TURNS, "--life", LIFE]
        ours = measure(oddsmith("goldfish", deck, *options, "--format", "json"))
        theirs = measure([peer, TURNS, LIFE, *copies], runs=2)
        mean, peers_mean = json.loads(ours.output)["rows"][0]["value"], float(theirs.output.split()[0])
        if abs(mean - peers_mean) > 1e-9:
            raise SystemExit(f"the answers differ with {standards} Standards: {mean} and {peers_mean}")
        yield standards, ours.seconds, theirs.seconds, theirs.seconds / ours.seconds, ours.megabytes, theirs.megabytes


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        peer = Path(folder, "aggro")
        subprocess.run(["c++", "-O2", "-std=c++17", ROOT / "benchmarks/peers/aggro.cpp", "-o", peer], check=True)
        print_table(["Standards", "oddsmith, s", "C++, s", "times faster", "oddsmith, MB", "C++, MB"], rows(peer))


if __name__ == "__main__":
    main()
