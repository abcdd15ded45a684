"""The changes that may be made to a deck's mana: which cards can go out, which can come in, and how many."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from oddsmith.decks.advice.card_fixes import finds_mana, land_count, usual_land_count
from oddsmith.decks.advice.well_known import well_known
from oddsmith.decks.cards.deck import BLANK, LAND_TAGS, UTILITY, Card, Deck, Entry
from oddsmith.decks.cards.deck_limits import ANY, most_copies, new_breaches
from oddsmith.decks.database.borrowed_colours import LAND_TYPES, settle
from oddsmith.decks.database.magic_lands import DRAWBACK
from oddsmith.decks.goldfish.usual_aim import is_ramp
from oddsmith.decks.lists.basic_cards import basic_land
from oddsmith.errors import OddsmithError, Place, listed
from oddsmith.notes import Note

A_SPELL = "a spell"
MAX_POOL = 60  # different cards
MOST_MOVED = 20  # copies of one card that can come in

_SPELL = BLANK._replace(name=A_SPELL)
_MAIN_COLOUR = 1 / 8  # of the spells: a colour that fewer need, and no land makes, is not meant to be paid
_FETCH_LANDS = 3
_MOST_MANA = 0.55  # of the deck: with no more lands and ramp than this, no ramp is cut for a spell
_COMMANDER_MANA = 0.5  # of a commander's deck: its games are long, so no spell is cut to go past this
_OTHER_TYPES = frozenset({"artifact", "creature", "enchantment"})
_COMMON_TYPES = frozenset({"unit", "spell", "sorcery", "instant", *LAND_TYPES})

Counts = tuple[int, ...]  # copies of each of `ManaBase.cards`
Lookup = Callable[[Sequence[str]], Sequence[Card | None]]


class Swap(NamedTuple):
    """`copies` of one of `ManaBase.cards` go out, and as many of another come in."""

    out: int
    into: int
    copies: int

    def made(self, counts: Counts) -> Counts:
        return tuple(n + self.copies * ((at == self.into) - (at == self.out)) for at, n in enumerate(counts))


class ManaBase:
    """A deck, with no copies yet of the cards that might join it.

    The last of `cards` is "a spell". Its count starts at 0, and is how many spells were added, or cut if negative.
    `ins` and `outs` may be swapped; `offers` are cards to acquire; `utility` lands are never cut.
    """

    def __init__(self, deck: Deck, pool: Sequence[Entry], lookup: Lookup, *, usual: bool) -> None:
        self.usual, self.warnings = usual, list[str]()
        self.colours, self.usual_lands = _colours(deck), usual_land_count(deck) or 0.4 * deck.size
        stocked = {card.name: copies for card, copies in self._usable(pool, deck)}
        new = [*_basics(deck, self.colours, lookup), *(card for card, _ in pool if card.name in stocked)]
        held = {card.name for card in (*(card for card, copies in deck.entries if copies), *new)}
        offered = [*_offers(deck, self.colours, held, lookup)]
        self.deck = _widened(deck, [*new, *offered])
        self.cards = (*self.deck.cards, _SPELL)
        self._roles = [*map(_role, self.cards)]
        self.start: Counts = (*(copies for _, copies in self.deck.entries), 0)
        self.spell = len(self.deck.cards)
        cards, offered_names = [*enumerate(self.deck.cards)], {card.name for card in offered}
        self.basics = [at for at, card in cards if _is_basic(card, deck) and self._wants(card)]
        self.offers = [at for at, card in cards if card.name in offered_names]
        self._room = {at: stocked[card.name] for at, card in cards if card.name in stocked}
        self._room |= {at: ANY for at, card in cards if self.start[at] and self._can_multiply(card)}
        self._room |= dict.fromkeys([*self.basics, *self.offers], ANY)
        self.ins = [*(at for at in sorted(self._room) if at not in self.offers), self.spell]
        self.utility = [at for at, card in cards if self.start[at] and card.is_land and self._does_more(card)]
        self.outs = [at for at, card in cards if at not in self.utility + self.offers and self._can_go(card, at)]
        self.outs.append(self.spell)
        spells = [at for at, card in cards if self.role(at) == "spell" and (card.cost or not usual)]
        self._spells = sorted(spells, key=lambda at: cost.total if (cost := self.cards[at].cost) else 0)

    def spare(self, named: Iterable[Card]) -> None:
        """Leave alone the cards that a goal names. This changes `outs`, and what "a spell" stands for."""
        kept = {card.name for card in named}
        self.outs = [at for at in self.outs if self.cards[at].name not in kept]
        others = [at for at in self._spells if self.start[at] and self.cards[at].name not in kept]
        self._spells = others or self._spells

    def role(self, at: int) -> str:
        return self._roles[at]

    def total(self, counts: Counts, role: str) -> int:
        return sum(copies for at, copies in enumerate(counts) if copies and self.role(at) == role)

    def ceiling(self, more: int) -> Deck:
        """The most copies of each card that any version is played with, if a trial adds `more` to a legal number."""

        def most(at: int, card: Card, copies: int) -> int:
            if at in self._room:
                return max(copies, min(copies + MOST_MOVED, most_copies(card, self.deck))) + more
            return copies + more if at in self.outs else 2 * copies if at in self._spells else copies

        entries = (Entry(card, most(at, card, copies)) for at, (card, copies) in enumerate(self.deck.entries))
        return replace(self.deck, entries=(*entries,))

    def listed(self, counts: Counts) -> Deck:
        """The deck for the rules of deck building, in which "a spell" is one more entry."""
        return replace(self.deck, entries=(*map(Entry, (*self.deck.cards, BLANK), counts),))

    def most(self, counts: Counts, out: int, into: int) -> int:
        """How many copies can be swapped without breaking a rule, or going further than a player would."""
        spells = sum(self.start[at] for at in self._spells) // 2
        if out == self.spell:
            going = counts[out] + spells
        else:
            going = counts[out] - (self.start[out] > 0 and self._keeps_last(out))
        room = spells if into == self.spell else min(self._room[into], MOST_MOVED)
        before = self.listed(self.start)
        most = max(0, min(going, room + self.start[into] - counts[into])) * (out != into)
        while most and not self._allowed(before, Swap(out, into, most).made(counts)):
            most -= 1
        return most

    def _keeps_last(self, at: int) -> bool:
        """The last copy of a basic stays, and so does that of a land which the list's fetch lands are there to find."""
        fetchers = sum(copies for card, copies in self.deck.entries if _fetches_duals(card))
        typed = any(f"type {kind}" in self.cards[at].tags for kind in LAND_TYPES)
        return at in self.basics or (typed and fetchers >= _FETCH_LANDS)

    def _allowed(self, before: Deck, counts: Counts) -> bool:
        after, (least, most) = self.listed(counts), self.land_range
        mana = land_count(after) + self.total(counts, "ramp")
        cuts_ramp = counts[-1] > 0 and self.total(counts, "ramp") < self.total(self.start, "ramp")
        if cuts_ramp and mana < _MOST_MANA * before.size:
            return False
        if counts[-1] < 0 and before.rules.commander and mana > _COMMANDER_MANA * (before.size + 1):
            return False
        return least <= land_count(after) <= most and not new_breaches(before, after)

    @cached_property
    def land_range(self) -> tuple[float, float]:
        """Lands are added or cut only toward the number that winning decks with this curve play.

        Playing alone would cut the lands that pay for abilities and answers, and add lands for dear cards that are
        never cast at their cost. A list that is well above the usual number often has such uses for its mana.
        """
        deck, scale = self.deck, self.deck.size / 60
        lands, usual = land_count(deck), self.usual_lands
        sinks = sum(self.start[at] for at in self.utility) / 2
        return min(lands, usual + 2 * scale + sinks), max(lands, usual + scale)

    def dealt(self, counts: Counts, luck: float) -> Counts:
        """The copies of the deck's entries, with real cards for "a spell". Evenly spread `luck` gives the average."""
        spells = [at for at in self._spells for _ in range(self.start[at])]
        picked = Counter(spread_picks(spells, abs(counts[-1]), luck))
        return tuple(n + (picked[at] if counts[-1] > 0 else -picked[at]) for at, n in enumerate(counts[:-1]))

    def _usable(self, pool: Sequence[Entry], deck: Deck) -> list[Entry]:
        identity = _commander_identity(deck)
        faults: dict[str, list[str]] = {}
        usable = []
        for card, copies in pool:
            if not card.typed and not card.cost and not card.is_land:
                faults.setdefault("nothing is known of them", []).append(card.name)
            elif not (card.is_land or card.is_modal_land or finds_mana(card)):
                faults.setdefault("they are not known to make mana or draw", []).append(card.name)
            elif identity is not None and not identity.issuperset(card.colour_identity):
                faults.setdefault("they are outside the commander's colours", []).append(card.name)
            elif not card.is_land or not card.makes or self._wants(card) or card.makes == "C":
                usable.append(Entry(card, copies))
        for why, names in faults.items():
            self.warnings.append(Note(f"left out of the pool, as {why}: {listed(names, 'and', most=6)}", "pool-unused"))
        if len(usable) > MAX_POOL:
            cause = f"the pool has {len(usable)} different lands and mana cards, past the limit of {MAX_POOL}"
            raise OddsmithError(cause, "Offer only those that you would think of playing.", Place(origin="--pool"))
        return usable

    def _wants(self, card: Card) -> bool:
        return not self.colours or not self.colours.isdisjoint(card.makes or "")

    def _can_multiply(self, card: Card) -> bool:
        """False for a card whose unplayed text might be the reason that the list has no more of it."""
        limited = (
            card.simplified or card.unplayed or DRAWBACK in card.approximated or "legendary" in card.tags | card.traits
        )
        return (card.is_land or self._is_lasting_ramp(card)) and not limited and not self._does_more(card)

    def _can_go(self, card: Card, at: int) -> bool:
        return not self.start[at] or card.is_land or (self._is_lasting_ramp(card) and not self._does_more(card))

    def _is_lasting_ramp(self, card: Card) -> bool:
        """Tempo cannot tell what a ritual is for, so the usual aim leaves those alone."""
        lasting = card.adds or any("search" in text for text in (card.effect, *(use.effect for use in card.uses)))
        return is_ramp(card) and bool(lasting or not self.usual)

    def _does_more(self, card: Card) -> bool:
        """True if the card may be there for something that is not played: its text, or a type that others read."""
        if _is_basic(card, self.deck):
            return False
        if card.simplified or card.unplayed or UTILITY in card.traits:
            return True
        if card.is_land and card.makes is None and card.adds is None:
            return True
        tags = {tag.removeprefix("type ") for tag in card.tags | card.traits}
        if card.is_land and (tags & _OTHER_TYPES or card.attack is not None or "damage" in card.effect):
            return True
        kinds = {tag.removeprefix("kin ") for tag in tags - LAND_TAGS - _OTHER_TYPES - _COMMON_TYPES}
        if card.is_land and (any(use.sacrifice for use in card.uses) or any(way.cycles for way in card.ways)):
            kinds.add("land card")  # it goes to the graveyard, where other cards may count it or bring it back
        others = [*(other for other, copies in self.deck.entries if copies), *self.deck.commanders]
        unplayed = " ".join(other.simplified for other in others).lower()
        return any(re.search(rf"\b{re.escape(kind)}s?\b", unplayed) for kind in kinds)


def spread_picks(items: Sequence[int], count: int, luck: float) -> list[int]:
    """`count` of the items, from places that are spread evenly along them, and over all values of `luck`."""
    left = [*items]
    return [left.pop(int((luck + 0.6180339887 * pick) % 1 * len(left))) for pick in range(min(count, len(left)))]


def merged_swaps(swaps: Iterable[Swap]) -> list[Swap]:
    """The same net change, with no card that both comes in and goes out."""
    net: Counter[tuple[int, int]] = Counter()
    for first, last, copies in swaps:
        for _ in range(copies):
            out, into = first, last
            if brought := next((pair for pair in +net if pair[1] == first), None):
                net[brought], out = net[brought] - 1, brought[0]
            if cut := next((pair for pair in +net if pair[0] == last), None) if out != into else None:
                net[cut], into = net[cut] - 1, cut[1]
            net[out, into] += out != into
    return [Swap(out, into, copies) for (out, into), copies in net.items() if copies]


def _role(card: Card) -> str:
    return "land" if card.is_land else "modal" if card.is_modal_land else "ramp" if is_ramp(card) else "spell"


def _is_basic(card: Card, deck: Deck) -> bool:
    """True for a basic land or a Sigil, and for a land that is just called Land."""
    empty = replace(deck, entries=())  # since a deck of a draft's size has no limits
    return card.is_land and card.typed and not card.simplified and most_copies(card, empty) == ANY


def _fetches_duals(card: Card) -> bool:
    fetches = card.borrows.kinds if card.borrows and card.borrows.lender == "fetch" else ()
    return any("basic" not in kind for kind in fetches)


def _pips(card: Card) -> set[str]:
    return {colour for way in card.cost.ways for pip in way.pips for colour in pip} if card.cost else set()


def _commander_identity(deck: Deck) -> set[str] | None:
    cards = deck.commanders
    known = cards and all(card.cost or card.identity is not None for card in cards)
    return {*"".join(card.colour_identity for card in cards)} if known else None


def _colours(deck: Deck) -> set[str]:
    """The colours that the deck means to pay."""
    needed: Mapping[str, int] = Counter(c for card, n in deck.entries for c in [*_pips(card)] * n)
    made = {colour for card, copies in deck.entries if copies and card.is_land for colour in card.makes or ""}
    spells = deck.size - land_count(deck)
    colours = {colour for colour, copies in needed.items() if colour in made or copies >= _MAIN_COLOUR * spells}
    colours = colours.union(*map(_pips, deck.commanders))
    identity = _commander_identity(deck)
    return colours if identity is None else colours & {*identity, "C"}


def _basics(deck: Deck, colours: set[str], lookup: Lookup) -> list[Card]:
    """A basic land for each colour of which the list has none, snow-covered if the list's are."""
    own = [card for card in deck.cards if _is_basic(card, deck)]
    snow = bool(own) and all("snow" in card.tags for card in own)
    lacking = [colour for colour in deck.rules.colours if colour in colours - {card.makes for card in own}]
    plain = [basic_land(colour, deck.rules, snow=snow) for colour in lacking]
    return [found or card for card, found in zip(plain, lookup([card.name for card in plain]), strict=True)]


def _offers(deck: Deck, colours: set[str], held: set[str], lookup: Lookup) -> Iterator[Card]:
    groups = [[name for name in names if name not in held] for names in well_known(deck.rules, colours)]
    names = [name for names in groups for name in names]
    known = {name: card for name, card in zip(names, lookup(names), strict=True) if card and card.sources}
    for names in groups:
        yield from [known[name] for name in names if name in known and not known[name].simplified][:1]


def _widened(deck: Deck, cards: Sequence[Card]) -> Deck:
    """The deck with no copies of these cards, which card data has fitted to it as if it had them."""
    names = {card.name for card in deck.cards}
    new = [*{card.name: card for card in cards if card.name not in names}.values()]
    fitted = settle(replace(deck, entries=(*deck.entries, *(Entry(card, 1) for card in new)))).cards
    return replace(deck, entries=(*deck.entries, *(Entry(card, 0) for card in fitted[len(deck.entries) :])))
