"""A deck as kinds of card. Cards that play alike are one kind, and what the goal cannot depend on is dropped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from oddsmith.decks.cards.card_sets import Members, Sets
from oddsmith.decks.cards.costs import Payment
from oddsmith.decks.cards.deck import Card, Deck
from oddsmith.decks.cards.game_rules import Rules
from oddsmith.decks.goldfish.exact.diagram.memory_layout import DAMAGE, SEARCH
from oddsmith.decks.goldfish.exact.diagram.plain_effects import Steps, burn, read_effect
from oddsmith.decks.goldfish.rules.card_reader import as_played
from oddsmith.decks.goldfish.rules.conditions import (
    DAMAGE_DEALT,
    MANA,
    CardSets,
    Condition,
    Count,
    Reader,
    WholeNames,
    counts_in,
    spoilers,
)
from oddsmith.decks.goldfish.rules.goal_parts import Goal, kill, read_goal
from oddsmith.errors import OddsmithError, Place
from oddsmith.language.parser import parse
from oddsmith.language.tree import Node, Value

_PERMANENTS = frozenset({"unit", "creature", "artifact", "enchantment", "planeswalker", "relic", "site"})


class PlainKind(NamedTuple):
    """A land is played as one of `colours`, and a spell is paid in one of `ways`.

    Playing it adds to the counts that it `feeds`. In hand it adds to those in `held`. `found` holds the sets of
    the searches that can find it, and it `becomes` another kind `when` a condition holds.
    """

    colours: tuple[str, ...] = ()
    ways: tuple[Payment, ...] = ()
    tapped: Condition = False
    steps: Steps = ()
    attack: int = 0
    feeds: frozenset[Count] = frozenset()
    held: frozenset[Count] = frozenset()
    found: frozenset[Members] = frozenset()
    becomes: "PlainKind | None" = None
    when: Condition = False

    @property
    def cost(self) -> int:
        return min((way.total for way in self.ways), default=0)

    @property
    def forms(self) -> "list[PlainKind]":
        """This kind, and those that it can turn into."""
        return [self, *(self.becomes.forms if self.becomes else [])]


@dataclass(frozen=True)
class PlainSetting:
    """All that the rules need to know of a deck and a goal. PlainKind 0 does nothing, and no condition counts it.

    `cards` are the deck's entries and then the cards that they can become; `kind_of` gives each one's kind.
    One more of a count that is not in `risky` never hurts the player.
    """

    rules: Rules
    turns: int
    goal: Goal
    cards: tuple[Card, ...]
    kind_of: tuple[int, ...]
    kinds: tuple[PlainKind, ...]
    copies: tuple[int, ...]
    risky: frozenset[Count]

    @property
    def conditions(self) -> list[Condition]:
        return [*self.goal.conditions, *(text for kind in self.kinds for text in (kind.tapped, kind.when))]

    @property
    def lands(self) -> frozenset[int]:
        return frozenset(index for index, kind in enumerate(self.kinds) if kind.colours)

    @cached_property
    def most(self) -> list[int]:
        """The most copies of each kind that there can be, with those that turn into it."""
        pairs = [*zip(self.kinds, self.copies, strict=True)]
        return [sum(copies for source, copies in pairs if kind in source.forms) for kind in self.kinds]

    def counted(self, cards: Iterable[tuple[Card, int]]) -> tuple[int, ...]:
        """How many of these cards are of each kind."""
        counts = [0] * len(self.kinds)
        for card, copies in cards:
            counts[self.kind_of[self.cards.index(as_played(card))]] += copies
        return tuple(counts)


class _Text(NamedTuple):
    """A card's texts, read. `becomes` is a position among the cards."""

    steps: Steps
    tapped: Condition
    when: Condition
    becomes: int | None


def setting_for(deck: Deck, goal: Node | int, turns: int, variables: Mapping[str, Value]) -> PlainSetting:
    """`goal` is a condition, or the life to be taken."""
    cards, successors, most = _with_successors(deck)
    elsewhere = deck.outside
    reader = Reader(CardSets(cards, deck.rules), most, turns, 0, variables)
    effects = [_place(card, "effect", card.effect if copies else "") for card, copies in zip(cards, most, strict=True)]
    steps = [read_effect(effect, reader.members, deck.size, variables) for effect in effects]
    damage = sum(n * ((card.attack or 0) * turns + burn(s)) for card, s, n in zip(cards, steps, most, strict=True))
    reader = replace(reader, damage=damage)
    printed = replace(reader, sets=WholeNames(cards, deck.rules))
    texts = [
        _read(*each, printed if each[0].from_data else reader) for each in zip(cards, steps, successors, strict=True)
    ]
    asked = Sets(cards, deck.rules, elsewhere)
    aim = kill(goal, turns) if isinstance(goal, int) else read_goal(goal, replace(reader, sets=asked))
    turns = max((part.last for part in aim.parts), default=1)

    present = [text for text, copies in zip(texts, most, strict=True) if copies]
    read = counts_in(*aim.conditions, *(condition for text in present for condition in (text.tapped, text.when)))
    risky = _risky(aim, present, read)
    sorter = _Sorter(cards, texts, deck.rules, turns, read, risky, most)
    each = [sorter.kind(card) if copies else PlainKind() for card, copies in enumerate(most)]
    kinds = tuple(dict.fromkeys([PlainKind(), *each]))
    copies = [sum(n for (_, n), its in zip(deck.entries, each, strict=False) if its == kind) for kind in kinds]
    return PlainSetting(deck.rules, turns, aim, (*cards,), (*map(kinds.index, each),), kinds, (*copies,), risky)


def _with_successors(deck: Deck) -> tuple[list[Card], list[int | None], list[int]]:
    """The deck's cards and all that they can become; which each becomes; and the most copies there can be of each."""
    cards = [as_played(card) for card in deck.cards]
    successors: list[int | None] = []
    for card in cards:  # grows as it goes
        if card.becomes and all(card.becomes.card.name != other.name for other in cards):
            cards.append(as_played(card.becomes.card))
        successors.append(card.becomes and [other.name for other in cards].index(card.becomes.card.name))
    most = [0] * len(cards)
    for first, (card, copies) in enumerate(deck.entries):
        forms = [first]
        while (following := successors[forms[-1]]) is not None:
            if following in forms:
                raise OddsmithError(f'"{card.name}" turns back into itself', 'Take "becomes" off one of its forms.')
            forms.append(following)
        for form in forms:
            most[form] += copies
    return cards, successors, most


def _place(card: Card, key: str, text: str) -> Place:
    return Place.whole(text, f"{card.name}, {key}")


def _read(card: Card, steps: Steps, successor: int | None, reader: Reader) -> _Text:
    tapped = (
        reader.condition(parse(_place(card, "tapped", card.tapped))) if isinstance(card.tapped, str) else card.tapped
    )
    when = reader.condition(parse(_place(card, "becomes", card.becomes.when))) if card.becomes else False
    return _Text(steps, card.is_land and tapped, when, None if when is False else successor)


def _risky(goal: Goal, texts: Sequence[_Text], read: set[Count]) -> frozenset[Count]:
    """The counts of which more may hurt: by undoing the goal, tapping a land, or changing a card."""
    if not goal.eager:
        return frozenset({*read, MANA})
    risky = counts_in(*(text.when for text in texts)).union(
        *(spoilers(condition, True) for condition in goal.conditions),
        *(spoilers(text.tapped, False) for text in texts),
    )
    return frozenset(risky | counts_in(*(text.tapped for text in texts)) if MANA in risky else risky)


class _Sorter:
    """Gives each card its kind, keeping only what some condition that is `read` can feel."""

    def __init__(
        self,
        cards: Sequence[Card],
        texts: Sequence[_Text],
        rules: Rules,
        turns: int,
        read: set[Count],
        risky: frozenset[Count],
        most: Sequence[int],
    ) -> None:
        self.cards, self.texts, self.rules, self.turns, self.read, self.risky = cards, texts, rules, turns, read, risky
        playing = [self._playing(card) for card, copies in enumerate(most) if copies]
        self.searches = {step.among for kind in playing for step in kind.steps if step.action == SEARCH}
        self.needs = {colour: most_pips(playing, colour) for colour in rules.colours + "C"}

    def kind(self, card: int) -> PlainKind:
        text = self.texts[card]
        return self._playing(card)._replace(
            colours=self._colours(self.cards[card]),
            found=frozenset(among for among in self.searches if card in among),
            becomes=None if text.becomes is None else self.kind(text.becomes),
            when=text.when,
        )

    def _playing(self, position: int) -> PlainKind:
        card, text = self.cards[position], self.texts[position]
        counts = {count for count in self.read if position in count.members}
        held = frozenset(count for count in counts if count.zone == "hand")
        stays = card.is_land or not _PERMANENTS.isdisjoint(card.tags)
        feeds = frozenset(count for count in counts - held if stays or count.zone == "cast")
        steps = tuple(step for step in text.steps if step.action != DAMAGE or DAMAGE_DEALT in self.read)
        attack = max(0, card.attack or 0) if DAMAGE_DEALT in self.read else 0
        kind = PlainKind((), (), text.tapped, steps, attack, feeds, held)
        if card.is_land:
            return kind
        ways = tuple(way for way in (card.cost.ways if card.cost else ()) if way.total <= self.turns)
        matters = steps or attack or feeds or not self.risky.isdisjoint({*held, MANA})
        return kind._replace(ways=ways) if ways and matters else PlainKind(held=held)

    def _colours(self, card: Card) -> tuple[str, ...]:
        if not card.is_land:
            return ()
        makes = card.makes or ""
        needed = "".join(colour * min(makes.count(colour), self.needs[colour]) for colour in sorted(set(makes)))
        return tuple(sorted(set(needed))) if card.choose and needed else (needed,)


def most_pips(kinds: Iterable[PlainKind], colour: str) -> int:
    """The most symbols of one cost that the colour could be asked to meet."""
    return max((sum(colour in pip for pip in way.pips) for kind in kinds for way in kind.ways), default=0)
