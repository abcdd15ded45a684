"""Every source of card data behind one look-up."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from oddsmith.cards.costs import parse_cost
from oddsmith.cards.data.facts import Facts
from oddsmith.cards.deck import LAND_TAGS, Becomes, Card
from oddsmith.cards.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.text import read_text


class Ref(NamedTuple):
    """A card as a list names it."""

    name: str
    id: str = ""


class Library:
    def __init__(self, sources: Sequence[str | Path] = ()) -> None:
        self._files = []
        for source in sources:
            from oddsmith.cards.data.cardfile import CardFile

            self._files.append(CardFile(*read_text(source, "--cards")))

    def game(self, refs: Sequence[Ref]) -> str | None:
        return None

    def find(self, refs: Sequence[Ref], rules: Rules) -> list[Card | None]:
        return [self._card(ref, rules) for ref in refs]

    def _card(self, ref: Ref, rules: Rules, depth: int = 0) -> Card | None:
        facts = Facts()
        for file in self._files:
            facts.update(file.facts([ref.name], rules) or {})
        if not facts:
            return None
        tags = facts.get("tags", frozenset()) | (LAND_TAGS if "makes" in facts else set())
        becomes = None
        if "becomes" in facts:
            name, when = facts["becomes"]
            if depth > 9 or not (other := self._card(Ref(name), rules, depth + 1)):
                raise OddsmithError(f'no card is called "{name}"')
            becomes = Becomes(other, when)
        return Card(
            facts["name"],
            tags=tags | ({"unit"} if "attack" in facts else set()),
            cost=parse_cost(facts["cost"], rules) if "cost" in facts else None,
            makes=facts.get("makes"),
            choose=facts.get("choose", False),
            attack=facts.get("attack"),
            tapped=facts.get("tapped", False),
            effect=facts.get("effect", ""),
            becomes=becomes,
            typed=facts.get("typed", False),
        )
