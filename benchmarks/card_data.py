"""Looking a deck up in a bulk file of the size of Scryfall's Oracle Cards, beside loading it with `json`."""

import json
import os
import tempfile
from pathlib import Path

from measure import measure, oddsmith, peer, print_table

CARDS = 35_000


def card(number: int) -> dict[str, object]:
    """Most of a real card object is addresses, prices and legalities."""
    extras = {
        f"group_{group}": {f"field_{field}": f"{number:032x}/{group}/{field}" for field in range(12)}
        for group in range(6)
    }
    rules = {"mana_cost": "{1}{U}", "type_line": "Instant", "oracle_text": "Scry 1.\nDraw a card."}
    return {"object": "card", "name": f"Spell {number}", "layout": "normal", **rules, **extras}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CACHE_HOME=folder, XDG_DATA_HOME=folder)
        path = Path(folder, "cards.json")
        with path.open("w") as file:
            file.writelines(("," if number else "[") + json.dumps(card(number)) for number in range(CARDS))
            file.write("]")
        ours = oddsmith("deck", "4 Spell 7; 20 Island", "--cards", path)
        loaded = measure(peer("load_cards.py", path, "Spell 7"), runs=2)
        runs = {"first use": measure(ours, runs=1), "later uses": measure(ours)}
        assert all("#instant" in run.output for run in runs.values())
        size = f"{path.stat().st_size / 1e6:.0f} MB"
    print_table(
        [f"--cards on {size}", "seconds", "json.load", "times faster", "MB", "json.load MB"],
        (
            [name, run.seconds, loaded.seconds, loaded.seconds / run.seconds, run.megabytes, loaded.megabytes]
            for name, run in runs.items()
        ),
    )


if __name__ == "__main__":
    main()
