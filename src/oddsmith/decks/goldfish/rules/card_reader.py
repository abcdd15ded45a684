"""A deck's cards, with their keys and their game's own rules, as the data of `card_model`.

A new effect that is made of the existing steps is a row of `cards.effects.EFFECTS`, and a case of `_Face._steps`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith.decks.cards.card_sets import Members, Sets
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.deck import LAND_TAGS, Card, Deck, Use
from oddsmith.decks.cards.effects import Clause, parse_adds, parse_effect, parse_mana
from oddsmith.decks.cards.game_rules import Side
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.amounts import read_amount
from oddsmith.decks.goldfish.rules.card_model import (
    EXPIRE,
    TO_END,
    Amount,
    Kind,
    Mana,
    Permanent,
    Static,
    Step,
    Steps,
    Way,
)
from oddsmith.decks.goldfish.rules.conditions import (
    TURN_NUMBER,
    ZONES,
    CardSets,
    Condition,
    Count,
    Reader,
    WholeNames,
    joint,
    lookup,
)
from oddsmith.decks.lists.parsed_list import COMMANDER, MARKET
from oddsmith.errors import OddsmithError, Place
from oddsmith.language.parser import parse
from oddsmith.language.scalar import evaluate
from oddsmith.language.tree import Value

MAX_AMOUNT = 1_000_000

DRAW = (Step(book.LOOK, 1), Step(book.TAKE, target=book.TO_HAND))

_UNITS = frozenset({"unit", "creature"})
_PERMANENTS = _UNITS | {"artifact", "enchantment", "planeswalker", "relic", "site"}
_ZONES = {"hand": book.TO_HAND, "board": book.TO_BOARD, "board tapped": book.TO_BOARD_TAPPED, "top": book.TO_TOP}
_VARYING = {"draw", "scry", "surveil", "arrange", "dig", "land", "damage", "pump", "attach", "token", "treasure"}
_MOST_CARDS = 20  # that an amount which varies can draw or look at
_TOKENS = 30  # of one sort, for sizing the tables of conditions
_TREASURE = Card("Treasure", tags=frozenset({"token", "treasure", "artifact"}), typed=True, from_data=True)
_SOURCE = Card("(mana)", typed=True, from_data=True, adds=("C",))  # a crystal, or a card in the inkwell


def _as_played(card: Card) -> Card:
    return card if card.attack is None else card._replace(tags=card.tags | {"unit"})


def varies(amount: Place) -> bool:
    """True if the amount counts cards, and so is known only in play."""
    return bool(re.search(rf"\b({'|'.join(ZONES)}|influence)\s*\(|\bturn\b", amount.words, re.IGNORECASE))


def _amount_of(text: Place, variables: Mapping[str, Value]) -> int:
    try:
        node = parse(text)
    except OddsmithError:
        remedy = 'Write a number, and ; between effects: "draw 2; discard 1".'
        raise OddsmithError("this is not a number", remedy, text) from None
    amount = evaluate(node, variables)
    if amount.denominator != 1 or not 0 <= amount <= MAX_AMOUNT:
        raise OddsmithError("this is not an amount", f"Write a whole number from 0 to {MAX_AMOUNT:,}.", text)
    return int(amount)


class Holding(NamedTuple):
    """So many copies of a face begin in a `zone`: deck, commander, market or hand."""

    zone: str
    face: int
    copies: int


class DeckReader:
    """`faces` begin with the deck's entries, in order. `kind` reads any face that `holdings` name."""

    def __init__(self, deck: Deck, turns: int, on: Side, variables: Mapping[str, Value]) -> None:
        self.deck, self.rules, self.turns, self.on, self.variables = deck, deck.rules, turns, on, variables
        listed = [("deck", *entry) for entry in deck.entries]
        listed += [(zone, *entry) for zone, entries in deck.zones if zone in (COMMANDER, MARKET) for entry in entries]
        if deck.rules.coin and on == "draw":
            coin = Card("The Coin", cost=parse_cost("0", deck.rules), effect="add C", typed=True, from_data=True)
            listed.append(("hand", coin, 1))
        played = ((_as_played(card), zone == COMMANDER) for zone, card, _ in listed)
        self.faces = [card._replace(tags=card.tags | {COMMANDER}) if leads else card for card, leads in played]
        self.holdings = [Holding(zone, face, copies) for face, (zone, _, copies) in enumerate(listed)]
        self.copies = [holding.copies for holding in self.holdings]
        self.successor: dict[int, int] = {}
        self.ways: dict[int, list[int]] = {}
        self.tokens: dict[Card, int] = {}
        self._find_faces()
        others = [card for zone, entries in deck.zones if zone not in (COMMANDER, MARKET) for card, _ in entries]
        self.written = Reader(CardSets(self.faces, self.rules), self.copies, turns, self._damage(), variables)
        self.printed = replace(self.written, sets=WholeNames(self.faces, self.rules))
        self.asked = replace(self.written, sets=Sets(self.faces, self.rules, others))
        self.conditions: dict[tuple[str, bool, bool], Condition] = {}

    def _find_faces(self) -> None:
        """Add what the cards can become, their other ways, and their tokens."""
        for face, card in enumerate(self.faces):  # the list grows as this goes
            if card.becomes:
                self.successor[face] = self._add(card.becomes.card, self.copies[face])
            self.ways[face] = [self._add(_with_tags(way, card), self.copies[face]) for way in card.ways]
            texts = [*card.effects, *(each.effect for each in card.whenever)]
            for clause in (clause for text in texts for clause in parse_effect(_place(card, "effect", text))):
                if clause.word in ("token", "treasure") and (token := self.token(clause)) not in self.tokens:
                    self.tokens[token] = self._add(token, _TOKENS)
        # With no copies, a crystal or a card in the inkwell is in no set: it is not on the board.
        self.source = self._add(_SOURCE, 0) if self.rules.crystals or self.rules.ink else 0

    def _add(self, card: Card, copies: int) -> int:
        self.faces.append(_as_played(card))
        self.copies.append(copies)
        return len(self.faces) - 1

    def token(self, clause: Clause) -> Card:
        words = {name: place.words for name, place in clause.parts.items()}
        if clause.word == "treasure":
            mana = "C" if self.rules.influence else "{W/U/B/R/G}"
            return _TREASURE._replace(uses=(Use(f"add {mana}", sacrifice=True),))
        uses = (Use(f"add {words['mana']}", sacrifice="sacrifice" in words),) if "mana" in words else ()
        tags = frozenset({"token", *words.get("tags", "").lower().replace("#", " ").split()})
        attack = int(words["attack"]) if "attack" in words else None
        return Card("(token)", tags=tags, attack=attack, haste="haste" in words, uses=uses, typed=True, from_data=True)

    def _damage(self) -> int:
        """Far more than the deck can deal. It sizes the table of a condition on damage."""
        pairs = [*zip(self.faces, self.copies, strict=True)]
        words = [(word, n) for card, n in pairs for word in card.effect.replace(";", " ").split() if word.isdigit()]
        most = sum(n * max(0, card.attack or 0) for card, n in pairs) * self.turns + sum(int(w) * n for w, n in words)
        return 2 * most + 200

    def kind(self, face: int) -> Kind:
        card = self.faces[face]
        ways = [way for other in self.ways[face] for way in _Face(self, other).ways(face)]
        own = _Face(self, face)
        if ways and card.cost and "//" in card.cost.text:  # the other half is among the ways
            own.card = card._replace(cost=parse_cost(card.cost.text.split("//")[0], self.rules))
        ways = [way for way in (*own.ways(face), *ways) if way.needs is not False]
        if not any(way.main for way in ways):
            ways = [way._replace(main=way.counts_as_cast) for way in ways]
        if self.rules.ink and self.rules.ink in card.tags:
            ways.append(Way(land=True, permanent=_Face(self, self.source).permanent()))
        kind = Kind(face, (*ways,), commander=face < len(self.holdings) and self.holdings[face].zone == COMMANDER)
        if card.becomes and (when := own.condition("becomes", card.becomes.when)) is not False:
            kind = kind._replace(becomes=self.kind(self.successor[face]), when=when)
        return kind._replace(rallies=not card.tags.isdisjoint({"unit", "weapon"}))

    def turn_steps(self) -> tuple[Steps, Steps]:
        """How the first turn begins, and how the others do."""
        crystal: Steps = ()
        if self.rules.crystals:
            early = lookup([TURN_NUMBER], np.arange(self.rules.crystals + 2) <= self.rules.crystals)
            crystal = (Step(book.CREATE, 1, test=early, token=_Face(self, self.source).permanent()),)
        return (*crystal, *DRAW * self.rules.draws(1, self.on)), (*crystal, *DRAW, Step(book.ATTACK, target=-1))


def _place(card: Card, key: str, text: str) -> Place:
    return Place.whole(text, f"{card.name}, {key}")


def _with_tags(way: Card, card: Card) -> Card:
    """A way with no types of its own is the same spell at another cost."""
    tags = way.tags if way.tags - {"unit"} else way.tags | card.tags - LAND_TAGS
    return way._replace(tags=tags, typed=True, from_data=card.from_data)


class _Face:
    """Reads the keys of one face."""

    def __init__(self, deck: DeckReader, face: int) -> None:
        self.deck, self.face, self.card, self.rules = deck, face, deck.faces[face], deck.rules
        self.reader = deck.printed if self.card.from_data else deck.written

    def ways(self, whole: int) -> list[Way]:
        """The ways to play this face of the card `whole`: one, unless it chooses a colour."""
        card, rules = self.card, self.rules
        if not card.is_land and card.cost is None:
            return []
        needs, limit = self.condition("needs", card.needs or True), card.limit
        if rules.not_first and rules.not_first in {limit, *card.tags}:
            later = lookup([TURN_NUMBER], np.arange(3) > 1) if self.deck.on == "play" else True
            needs, limit = joint(True, [needs, later]), rules.not_first
        way = Way(
            steps=self.effect("effect", card.effect),
            needs=needs,
            limit=limit,
            tapped=self.condition("tapped", card.tapped),
            card=whole,
            counts_as_cast=not card.cycles and not card.adventure,
            main=self.face == whole,
            adventure=card.adventure,
        )
        if card.is_land:
            makes = card.makes or ""
            choices = sorted(set(makes)) if card.choose and makes and (rules.influence or not card.adds) else [makes]
            return [way._replace(land=True, permanent=self.permanent(colours)) for colours in choices]
        assert card.cost
        way = way._replace(cost=card.cost.ways, permanent=self.permanent() if self._stays() else None)
        if card.cycles:
            return [way._replace(permanent=None)]
        printed = self.deck.faces[whole].cost
        spent = (card.cost if not printed or card.adventure or "//" in printed.text else printed).total
        less = self._amount(_place(card, "less", card.less)) if card.less else None
        return [way._replace(face=self.face, spent=spent, less=less, prowess=card.tags.isdisjoint(_UNITS))]

    def _stays(self) -> bool:
        card = self.card
        lasting = card.adds or card.uses or card.upkeep or card.discount or card.anthem or card.whenever
        return bool(lasting) or not card.tags.isdisjoint(_PERMANENTS)

    def permanent(self, colours: str = "") -> Permanent:
        card, influence = self.card, self.rules.influence
        abilities = [self._mana_ability(text) for text in card.adds or () if text.strip()]
        if card.is_land and card.adds is None:
            abilities.append(Way(steps=(Step(book.ADD, 1, mana=Mana("" if influence else colours)),)))
        for use in card.uses:
            steps, needs = self.effect("use", use.effect), self.condition("use", use.needs or True)
            abilities.append(
                Way(use.cost.ways if use.cost else (), steps, needs, sacrifice=use.sacrifice, once=use.once)
            )
        statics = [
            Static(sort, self._cards(_place(card, sort, modifier.cards)), modifier.by)
            for sort, modifier in (("discount", card.discount), ("anthem", card.anthem))
            if modifier
        ]
        statics += [
            Static(event, self._cards(_place(card, "whenever", cards)), steps=self.effect("whenever", effect))
            for event, cards, effect in card.whenever
        ]
        unit = not card.tags.isdisjoint(_UNITS)
        return Permanent(
            self.face,
            (*abilities,),
            influence=colours if influence else "",
            waits=unit and not card.haste,
            attack=max(0, card.attack or 0) if unit else None,
            prowess=card.prowess,
            warcry=card.warcry,
            upkeep=self.effect("upkeep", card.upkeep),
            statics=(*statics,),
        )

    def _mana_ability(self, text: str) -> Way:
        ability = parse_adds(_place(self.card, "adds", text), self.rules)
        only = self._cards(ability.only) if ability.only else None
        per = self._amount(ability.per) if ability.per else None
        needs = self._condition(ability.condition) if ability.condition else True
        return Way(ability.cost.ways if ability.cost else (), self._add(ability.mana, only, per), needs)

    def _add(self, symbols: Sequence[str], only: Members | None = None, per: Amount | None = None) -> Steps:
        symbols = [""] * len(symbols) if self.rules.influence else symbols
        return tuple(
            Step(
                book.ADD, symbols.count(each), per=per, mana=Mana(each) if only is None else Mana(None, ((only, each),))
            )
            for each in dict.fromkeys(symbols)
        )

    def condition(self, key: str, text: str | bool) -> Condition:
        return text if isinstance(text, bool) else self._condition(_place(self.card, key, text))

    def _condition(self, text: Place, wanted: bool = True) -> Condition:
        key, known = (text.words, wanted, self.card.from_data), self.deck.conditions
        if key not in known:
            known[key] = self.reader.condition(parse(text), wanted=wanted)
        return known[key]

    def _cards(self, text: Place) -> Members:
        return self.reader.members(parse(text))

    def _amount(self, text: Place) -> Amount:
        return read_amount(parse(text), self.reader)

    def effect(self, key: str, text: str) -> Steps:
        steps: Steps = ()
        for clause in reversed(parse_effect(_place(self.card, key, text))):
            if clause.word == "next":  # the rest is the upkeep of a token that no set holds, which then goes
                steps = (Step(book.CREATE, 1, token=Permanent(len(self.deck.faces), upkeep=(EXPIRE, *steps))),)
            else:
                steps = (*self._steps(clause), *steps)
        return steps

    def _steps(self, clause: Clause) -> Sequence[Step]:
        parts = clause.parts
        number = parts.get("amount") or parts.get("few")
        per = self._amount(number) if number and clause.word in _VARYING and varies(number) else None
        amount = 1 if per else _amount_of(number, self.deck.variables) if number else 0
        cards = min(_MOST_CARDS if per else amount, self.deck.deck.size)
        among = self._cards(parts["cards"]) if "cards" in parts else None
        to = _ZONES[" ".join(parts["to"].words.lower().split())] if "to" in parts else book.TO_HAND
        opened = [Step(book.LOOK, cards, per=per), Step(book.OPEN, cards, per=per)]
        match clause.word:
            case "draw" if "until" in parts:
                hand = Count("hand", frozenset(range(len(self.deck.faces))))
                return [step._replace(test=lookup([hand], np.arange(cards + 1) < cards)) for step in DRAW] * cards
            case "draw":
                return [*opened, Step(book.PLACE, 0, book.TO_HAND)] if per else DRAW * cards
            case "mill":
                return [Step(book.LOOK, 1), Step(book.TAKE, target=book.GONE)] * cards
            case "discard" | "bottom" | "top":
                zone = {"discard": book.GONE, "bottom": book.TO_BOTTOM, "top": book.TO_TOP}[clause.word]
                return [Step(book.SHED, 1, zone)] if "all" in parts else [Step(book.SHED, 0, zone, among)] * cards
            case "scry" | "surveil":
                return [*opened, Step(book.PLACE, 1, book.TO_BOTTOM if clause.word == "scry" else book.GONE)]
            case "arrange":
                return [*opened, Step(book.PLACE, 2)]
            case "dig":
                picks = [Step(book.PICK, 0, to, among)] * min(cards, int(parts["take"].words))
                rest = {
                    "bottom": Step(book.PLACE, 0, book.TO_BOTTOM),
                    "gone": Step(book.PLACE, 0, book.GONE),
                    "top": Step(book.PLACE, 2),
                    "shuffled": Step(book.SHUFFLE),
                }
                return [*opened, *picks, rest[parts["rest"].words.lower() if "rest" in parts else "bottom"]]
            case "shuffle":
                return [Step(book.SHUFFLE)]
            case "search":
                return [Step(book.SHUFFLE), Step(book.FIND, 0, to, among)]
            case "put":
                return [Step(book.SHED, 0, book.TO_BOARD_TAPPED if "tapped" in parts else book.TO_BOARD, among)]
            case "market":
                return [Step(book.MARKET, 0, book.GONE, among)]
            case "return" | "sacrifice":
                return [Step(book.REMOVE, 0, book.TO_HAND if clause.word == "return" else book.GONE, among)]
            case "add":
                return self._add(parse_mana(parts["mana"], self.rules))
            case "influence":
                colours = "".join(parse_mana(parts["mana"], self.rules))
                return [Step(book.ADD, 1, influence=colour) for colour in colours if self.rules.influence]
            case "land" | "damage":
                cell = book.DROPS if clause.word == "land" else book.DAMAGE
                return [Step(book.ADD, amount, cell, per=per)] if amount else []
            case "pump":
                return [Step(book.PUMP, amount, "all" in parts, per=per)]
            case "attach":
                return [Step(book.ATTACH, amount, per=per)]
            case "token" | "treasure":
                token = _Face(self.deck, self.deck.tokens[self.deck.token(clause)]).permanent()
                return [Step(book.CREATE, amount, "tapped" in parts, per=per, token=token)]
            case "may":
                return [Step(book.MAY, 1), Step(book.SHUFFLE)] if "shuffle" in parts else [Step(book.MAY, TO_END)]
        return [Step(book.JUMP, TO_END, test=self._condition(parts["condition"], wanted=False))]
