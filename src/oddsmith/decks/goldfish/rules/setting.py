"""One deck, goal and last turn, made ready to play."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.deck import Deck, Entry
from oddsmith.decks.cards.game_rules import Side
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_reader import DeckReader
from oddsmith.decks.goldfish.rules.goal_parts import kill, read_goal
from oddsmith.decks.goldfish.rules.packing import Packing
from oddsmith.decks.goldfish.rules.reduction import reduced
from oddsmith.decks.lists.parsed_list import COMMANDER, MARKET
from oddsmith.language.tree import Node, Value


class Setting:
    """`goal` is a goal or the life to be taken. Cards among different sets of `apart` are never one kind.

    `kind_of` gives the kind of each of the deck's entries, and `copies` the deck by kinds.
    """

    def __init__(
        self,
        deck: Deck,
        goal: Node | int,
        turns: int,
        on: Side,
        variables: Mapping[str, Value],
        apart: Iterable[Members] = (),
    ) -> None:
        self.deck, self.on = deck, on
        self.cards = cards = DeckReader(deck, turns, on, variables)
        self.goal = kill(goal, turns) if isinstance(goal, int) else read_goal(goal, cards.asked)
        self.turns = turns if self.goal.mean else max((part.last for part in self.goal.parts), default=1)
        held = [holding for holding in cards.holdings if holding.copies]
        printed = [cards.kind(holding.face) for holding in cards.holdings]  # a mistake in any card is refused
        self.required = self.tagged(deck.rules.opening_tag)
        self.power = self.tagged("land") if deck.rules.redraws or deck.rules.smoothed else frozenset()
        kinds, steps, self.reading = reduced(
            [printed[holding.face] for holding in held],
            cards.turn_steps(),
            self.goal,
            [*apart, self.required, self.power],
            len(cards.faces),
        )
        forms = [*dict.fromkeys(form for kind in kinds for form in kind.forms)]
        most = [sum(h.copies for h, kind in zip(held, kinds, strict=True) if form in kind.forms) for form in forms]
        self.packing = Packing(forms, most, steps, self.goal, self.reading, deck.rules, self.turns)
        self.rules = self.packing.rules
        self.kind_of = {holding.face: self.packing.kinds[kind] for holding, kind in zip(held, kinds, strict=True)}
        self.copies = self.counted(deck.entries)
        # The copies of each kind that can come into the deck from elsewhere.
        self.spare = [total - dealt for total, dealt in zip(most, self.copies, strict=True)]
        self._undealt = self.undealt(deck)

    def tagged(self, tag: str) -> Members:
        return frozenset(self.cards.asked.sets.tagged.get(tag, ()))

    def kinds_among(self, members: Members) -> frozenset[int]:
        return frozenset(kind for face, kind in self.kind_of.items() if face in members)

    def counted(self, entries: Iterable[Entry]) -> tuple[int, ...]:
        """Some of the deck's cards, by kinds."""
        counts, faces = [0] * int(self.rules.kinds), {card: face for face, card in enumerate(self.deck.cards)}
        for card, copies in entries:
            counts[self.kind_of.get(faces[card], 0)] += copies
        return tuple(counts)

    def undealt(self, deck: Deck) -> book.State:
        """The state before the opening hand. `deck` is the setting's own, or has fewer copies of its cards."""
        rules, state = self.rules, np.zeros(self.rules.width, np.int32)
        state[rules.deck : rules.deck + rules.kinds] = self.counted(deck.entries)
        state[book.UNSEEN] = deck.size
        state[book.PRIZES] = max(0, min(deck.rules.prizes, deck.size - deck.rules.hand_size(self.on)))
        elsewhere = {(zone, card.name): copies for zone, entries in deck.zones for card, copies in entries}
        for zone, face, copies in self.cards.holdings:
            kind, held = self.kind_of.get(face, 0), elsewhere.get((zone, self.cards.faces[face].name), 0)
            if zone == "hand":
                state[rules.hand + kind] += copies
            elif zone == COMMANDER and ("waiting", kind) in self.packing.cells:
                state[self.packing.cells["waiting", kind]] += held
            elif zone == MARKET and rules.market < rules.deck:
                state[rules.market + kind] += held
        return state

    def opened(self, kept: Sequence[int], bottom: Sequence[int]) -> book.State:
        """The state with this hand and these cards under the deck, ready for `turns.advance`."""
        rules, state = self.rules, self._undealt.copy()
        for zone, cards in ((rules.hand, kept), (rules.bottom, bottom)):
            state[zone : zone + rules.kinds] += np.array(cards, np.int32)
            state[rules.deck : rules.deck + rules.kinds] -= np.array(cards, np.int32)
            state[book.UNSEEN] -= sum(cards)
        return state
