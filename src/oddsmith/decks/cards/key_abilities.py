"""What a card does in play: the player's own keys as typed data, laid key by key over what card data says.

>>> from oddsmith.decks.cards.costs import parse_cost
>>> from oddsmith.decks.cards.game_rules import GAMES
>>> opt = Card("Opt", cost=parse_cost("U", GAMES["magic"]), effect="draw 1")
>>> reading_of(opt, GAMES["magic"]).faces[0].abilities[0].effects
(Draw(count=1),)
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from oddsmith.decks.cards.abilities import effects as do
from oddsmith.decks.cards.abilities.effects import Effects, Price
from oddsmith.decks.cards.abilities.faces import (
    PERMANENT_TAGS,
    Ability,
    Activated,
    AsEnters,
    Becomes,
    Boost,
    EntersTapped,
    Face,
    Play,
    Reading,
    Rule,
    Trigger,
)
from oddsmith.decks.cards.abilities.quantities import IT, THIS, Amount, Cards, Count, Math
from oddsmith.decks.cards.ability_walk import fetches, makes_mana, parts_of
from oddsmith.decks.cards.colours import EVERY_COLOUR_TAG, colour_tags
from oddsmith.decks.cards.corrections import ABILITY_KEYS, PLAY_FIELDS
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.deck import BLANK, LAND_TAGS, LAND_TYPES, Card, Use
from oddsmith.decks.cards.game_rules import Rules
from oddsmith.decks.cards.key_effects import (
    SACRIFICE_THIS,
    TAP,
    UNITS,
    influence_gains,
    read_amount,
    read_condition,
    read_effects,
    read_mana_ability,
    read_set,
)
from oddsmith.errors import Place

# A card that has one of these stays on the board.
_LASTING = ("adds", "uses", "upkeep", "discount", "anthem", "whenever")
_ADVENTURE = "on an adventure"

Test = Callable[[Ability], bool]


@lru_cache(maxsize=2048)
def reading_of(card: Card, rules: Rules) -> Reading:
    """The card as it is played. A card that has no cost and is no land has a face with no `Play`."""
    known = card.reading or Reading(())
    faces = _Overlay(card, rules).faces
    unplayed = known.unplayed
    if card.becomes:
        unplayed += reading_of(card.becomes.card, rules).unplayed
    return Reading(tuple(faces), known.idle, unplayed)


def plain_play(face: Face) -> tuple[Play, ...]:
    """The ways to play a face that has no text: as a land, or for each half of its cost."""
    if "land" in face.tags:
        return (Play(),)
    return tuple(Play(Price(half.strip())) for half in face.cost.split("//") if half.strip())


def land_mana(makes: str | None, rules: Rules, *, choose: bool = False) -> tuple[Ability, ...]:
    """The abilities of a land that `makes` this. One whose colours are not known is colourless."""
    if rules.influence:
        gains = influence_gains(makes or "")
        if choose and len(gains) > 1:
            gains = (do.Modes(tuple(influence_gains(letter) for letter in dict.fromkeys(makes or ""))),)
        return (Activated(TAP, (do.AddMana(("C",)),)), *([AsEnters(gains)] if gains else []))
    return () if makes == "" else (Activated(TAP, (do.AddMana((makes or "C",)),)),)


class _Overlay:
    """Lays one card's keys over the `faces` that card data gave it, or over a blank one."""

    def __init__(self, card: Card, rules: Rules) -> None:
        self.card, self.rules = card, rules
        known = card.reading.faces if card.reading else ()
        self.keys = set(card.given)
        if known and "only" not in self.keys:
            self.faces = list(known)
        else:
            first = known[0] if known else Face(card.name)
            self.faces = [Face(card.name, first.tags - LAND_TAGS, toughness=first.toughness)]
            self.keys = {"cost", "makes", *(key for key in PLAY_FIELDS if getattr(card, key) != getattr(BLANK, key))}
        self.land = self._lay_types()
        self._lay_play()
        self._lay_land()
        self._lay_permanent()
        self._lay_ways()
        if self.card.choose and self.keys & {"choose", "makes"}:
            self._choose_colour(card, self.land)

    def _place(self, key: str, text: str) -> Place:
        return Place.whole(text, f"{self.card.name}, {key}")

    def _effects(self, key: str, text: str) -> Effects:
        return read_effects(self._place(key, text), self.rules)

    def _condition(self, key: str, text: str) -> Amount:
        return read_condition(self._place(key, text)) if text else 1

    def _swap(self, old: Test, *new: Ability, at: int = 0) -> None:
        """Put `new` in the place of the `old` abilities of one face."""
        face = self.faces[at]
        self.faces[at] = replace(face, abilities=(*(each for each in face.abilities if not old(each)), *new))

    def _add(self, *new: Ability, at: int = 0) -> None:
        self._swap(lambda _: False, *new, at=at)

    def _lay_types(self) -> int:
        """Give the first face the card's tags. The result is the face that a land's keys are about."""
        card, first = self.card, self.faces[0]
        lands = [at for at, face in enumerate(self.faces) if "land" in face.tags]
        elsewhere = frozenset[str]().union(*(face.tags for face in self.faces[1:])) | LAND_TAGS
        traits = {trait for trait in card.traits if not trait.startswith("kin ")}
        tags = (first.tags | traits | card.tags - elsewhere) - LAND_TAGS
        if card.is_land and lands[:1] in ([], [0]):
            tags |= LAND_TAGS
        if "basic" in tags and card.is_land and not any(tag.startswith("type ") for tag in tags):
            tags |= {f"type {kind}" for kind, colour in LAND_TYPES.items() if colour == card.makes}
        if self.rules.is_magic and "cost" in self.keys and card.cost and tags.isdisjoint(EVERY_COLOUR_TAG):
            tags |= colour_tags(card.cost.text.upper())
        if "attack" in self.keys and card.attack is not None:
            tags, first = tags | {"unit"}, replace(first, power=card.attack)
        if PERMANENT_TAGS.isdisjoint(tags) and any(key in self.keys and getattr(card, key) for key in _LASTING):
            tags |= {"permanent"}
        self.faces[0] = replace(first, tags=tags)
        if card.is_land and not lands:  # the player made it one
            self.keys.add("makes")
            self._swap(_is_play, Play())
        elif not card.is_land and not self.rules.influence:  # or said that it is none
            for at in lands:
                self._swap(_is_play, at=at)
        return lands[0] if card.is_land and lands else 0

    def _lay_play(self) -> None:
        card, keys, face = self.card, self.keys, self.faces[0]
        is_land, stays = "land" in face.tags, not PERMANENT_TAGS.isdisjoint(face.tags)
        if "cost" in keys and card.cost and not is_land:
            self._lay_cost(card.cost.text)
        if "effect" in keys and stays:
            effects = self._effects("effect", card.effect)
            self._swap(_is_own_entry, *([Trigger("enters", effects)] if effects else []))
        if not keys.isdisjoint(ABILITY_KEYS | {"needs"}) and not any(map(_is_play, self.faces[0].abilities)):
            self._add(*plain_play(self.faces[0]))
        changes: dict[str, Any] = {}
        if "effect" in keys and not stays:
            self._drop_other_plays(lambda _: True)
            self._swap(_is_play, *plain_play(self.faces[0]))
            changes["effects"] = self._effects("effect", card.effect)
        if "needs" in keys:
            changes["needs"] = self._condition("needs", card.needs)
        if "less" in keys:
            changes["less"] = read_amount(self._place("less", card.less)) if card.less else 0
        if "limit" in keys:
            changes["limit"] = card.limit
        if changes:
            self._change_plays(changes)
        if "cycles" in keys and card.cycles and card.cost and not is_land:
            self._swap(_is_play, self._cycling(card))

    def _lay_cost(self, cost: str) -> None:
        face = self.faces[0]
        if face.cost and parse_cost(face.cost, self.rules)[1:] == parse_cost(cost, self.rules)[1:]:
            return
        halves = [half.strip() for half in cost.split("//")]
        usual = next((each for each in face.abilities if isinstance(each, Play) and each.zone == "hand"), Play())
        self.faces[0] = replace(face, cost=cost)
        self._drop_other_plays(lambda play: play.zone == "hand")
        paid = halves[:1] if self.card.ways and "ways" in self.keys else halves  # the other half is among the ways
        plays = [replace(usual, price=replace(usual.price, mana=half)) for half in paid]
        others = [each for each in self.faces[0].abilities if each != usual]
        self.faces[0] = replace(self.faces[0], cost=" // ".join(paid), abilities=(*plays, *others))

    def _drop_other_plays(self, unwanted: Callable[[Play], bool], *, lands: bool = False) -> None:
        """Take away the `unwanted` ways to cast the card but for its usual one, and with `lands` its land faces too."""
        usual = next(filter(_is_play, self.faces[0].abilities), None)
        for at, face in enumerate(self.faces):
            if lands or "land" not in face.tags:
                self._swap(lambda each: isinstance(each, Play) and each is not usual and unwanted(each), at=at)

    def _change_plays(self, changes: dict[str, Any]) -> None:
        """Change the usual way to play the card, which is one for each half of its cost."""
        face, abilities = self.faces[0], list[Ability]()
        left = max(1, len(plain_play(face)))
        for each in face.abilities:
            if not isinstance(each, Play) or (left := left - 1) < 0:
                abilities.append(each)
            elif (play := replace(each, **changes)).needs != 0:
                abilities.append(play)
        self.faces[0] = replace(face, abilities=tuple(abilities))

    def _cycling(self, way: Card) -> Activated:
        price = Price(way.cost.text if way.cost else "", effects=(do.Move(THIS, "graveyard", "cycled"),))
        needs = self._condition("needs", way.needs)
        return Activated(price, self._effects("effect", way.effect), "hand", needs, limit=way.limit)

    def _lay_land(self) -> None:
        """Its mana and whether it enters tapped, which other permanents can have too."""
        card, keys, at = self.card, self.keys, self.land
        if card.is_land and keys & {"makes", "choose"}:
            self._swap(lambda each: makes_mana(each) or fetches(each) or _sets_colour(each), at=at)
            self._add(*land_mana(card.makes, self.rules, choose=card.choose), at=at)
            for other in range(at + 1, len(self.faces)):
                if "land" in self.faces[other].tags:
                    self._swap(_is_play, at=other)
        if "adds" in keys and card.adds is not None:
            abilities = (read_mana_ability(self._place("adds", text), self.rules) for text in card.adds if text.strip())
            self._swap(makes_mana, *abilities, at=at)
        if "tapped" in keys:
            condition = self._condition("tapped", str(card.tapped).lower() or "false")
            self._swap(_enters_tapped, *([EntersTapped(condition)] if condition else []), at=at)

    def _lay_permanent(self) -> None:
        card, keys = self.card, self.keys
        if "uses" in keys:
            uses = (self._use(use, number) for number, use in enumerate(card.uses, 1))
            self._swap(
                lambda each: isinstance(each, Activated) and each.zone == "board" and not makes_mana(each), *uses
            )
        if "upkeep" in keys:
            effects = self._effects("upkeep", card.upkeep)
            self._swap(_triggers_on("upkeep"), *([Trigger("upkeep", effects)] if effects else []))
        if "whenever" in keys:
            self._swap(
                lambda each: _triggers_on("cast", "enters")(each) and not _is_own(each) and not _is_prowess(each)
            )
            for event, cards, effect in card.whenever:
                others = Cards(read_set(self._place("whenever", cards)), "any", ("not this",))
                self._add(Trigger(event, self._effects("whenever", effect), others))
        if "discount" in keys:
            self._swap(lambda each: isinstance(each, Rule) and each.name == "discount")
            if card.discount:
                cards = read_set(self._place("discount", card.discount.cards))
                self._add(Rule("discount", Cards(cards, "any"), card.discount.by))
        if "anthem" in keys:
            self._swap(lambda each: isinstance(each, Boost) and not {"this", "host"} & {*each.cards.state})
            if card.anthem:
                others = Cards(read_set(self._place("anthem", card.anthem.cards)), state=("not this",))
                self._add(Boost(others, card.anthem.by))
        if "prowess" in keys:
            prowess = Trigger("cast", (do.Pump(THIS, card.prowess),), Cards(f"~({UNITS})", "any"))
            self._swap(_is_prowess, *[prowess] * bool(card.prowess))
        if "warcry" in keys:
            self._swap(_is_warcry, *[Trigger("attacks", (do.Gain("warcry", card.warcry),))] * bool(card.warcry))
        if "haste" in keys:
            keywords = self.faces[0].keywords
            self.faces[0] = replace(
                self.faces[0], keywords=keywords | {"haste"} if card.haste else keywords - {"haste"}
            )
        if card.becomes:
            faces = reading_of(card.becomes.card, self.rules).faces
            when = self._condition("becomes", card.becomes.when)
            self._swap(lambda each: isinstance(each, Becomes), *[Becomes(faces, when)] * (when != 0))

    def _use(self, use: Use, number: int) -> Activated:
        needs, paid = self._condition("use", use.needs), Effects((SACRIFICE_THIS,) * use.sacrifice)
        if use.once and not use.sacrifice:
            unused = Count(Cards(state=("this", f"not used {number}")))
            needs, paid = unused if needs == 1 else Math(unused, "and", needs), (do.Label(THIS, f"used {number}"),)
        price = Price(use.cost.text if use.cost else "", tap=True, effects=paid)
        return Activated(price, self._effects("use", use.effect), needs=needs)

    def _lay_ways(self) -> None:
        if "ways" not in self.keys:
            return
        self._drop_other_plays(lambda _: True, lands=True)
        self._swap(lambda each: isinstance(each, Activated) and each.zone == "hand" and not self.card.cycles)
        for way in self.card.ways:
            if way.cycles and not way.is_land:
                self._add(self._cycling(way))
            else:
                self._add_way(way)

    def _add_way(self, way: Card) -> None:
        """A way with no types of its own is the same spell at another cost."""
        first, at = self.faces[0], len(self.faces)
        same_spell = not way.tags - {"unit"}
        tags = way.tags | first.tags - LAND_TAGS - {"permanent"} if same_spell else way.tags
        tags = tags - PERMANENT_TAGS | {"adventure"} if way.adventure else tags
        face, *more = _Overlay(way._replace(tags=tags, cycles=False), self.rules).faces
        if way.adventure:
            away = (do.Move(THIS, "exile"), do.Label(IT, _ADVENTURE))
            plays = (replace(each, effects=(*each.effects, *away)) for each in face.abilities if isinstance(each, Play))
            face = replace(face, abilities=tuple(plays))
            left = Count(Cards(zone="any", state=("this", _ADVENTURE)))
            self._add(*(replace(play, zone="exile", needs=left) for play in plain_play(first)))
        elif same_spell and self.card.cost and "//" not in self.card.cost.text:
            face = replace(face, cost=first.cost)
        if face.tags == first.tags and face.cost == first.cost and PERMANENT_TAGS.isdisjoint(face.tags):
            self._add(*face.abilities)
        else:
            self.faces.append(face)
            if more:
                self._choose_colour(way, at)

    def _choose_colour(self, land: Card, at: int) -> None:
        """A Magic land that must choose turns to a face of one colour as it enters."""
        colours = land.makes or ""
        if self.rules.influence or not land.is_land or land.adds or len(colours) < 2:
            return
        self._swap(lambda each: makes_mana(each) or _sets_colour(each), at=at)
        face, first = self.faces[at], len(self.faces)
        kept = tuple(each for each in face.abilities if not isinstance(each, Play | AsEnters))
        self.faces += [replace(face, abilities=(*land_mana(colour, self.rules), *kept)) for colour in colours]
        self._add(AsEnters((do.Modes(tuple((do.Turn(first + n),) for n in range(len(colours)))),)), at=at)


def _is_play(ability: Ability) -> bool:
    return isinstance(ability, Play)


def _triggers_on(*events: str) -> Test:
    return lambda ability: isinstance(ability, Trigger) and ability.event in events


def _is_own(ability: Ability) -> bool:
    return isinstance(ability, Trigger) and "this" in ability.cards.state


def _is_own_entry(ability: Ability) -> bool:
    return _triggers_on("enters")(ability) and _is_own(ability)


def _is_prowess(ability: Ability) -> bool:
    match ability:
        case Trigger("cast", (do.Pump(cards),)):
            return cards == THIS
    return False


def _is_warcry(ability: Ability) -> bool:
    return _triggers_on("attacks")(ability) and any(gain.what == "warcry" for gain in parts_of(ability, do.Gain))


def _sets_colour(ability: Ability) -> bool:
    """True if it gives a power its influence, or a land its one colour."""
    gains = (gain.what.startswith("influence") for gain in parts_of(ability, do.Gain))
    return isinstance(ability, AsEnters) and (
        any(gains) or any(parts_of(ability, do.Turn)) or any(parts_of(ability, do.AddMana))
    )


def _enters_tapped(ability: Ability) -> bool:
    """A shock land has to pay not to."""
    return isinstance(ability, EntersTapped) or (isinstance(ability, AsEnters) and any(parts_of(ability, do.Tap)))
