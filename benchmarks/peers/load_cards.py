"""The usual way to look a card up in a bulk file: load it all."""

import json
import sys
from pathlib import Path

with Path(sys.argv[1]).open("rb") as file:
    cards = {card["name"]: card for card in json.load(file)}
print(cards[sys.argv[2]]["mana_cost"])
