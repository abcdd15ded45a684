"""A deck's typed data as the model: each card's faces, with the abilities that its game adds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from oddsmith.decks.cards.abilities import effects as do
from oddsmith.decks.cards.abilities import faces as typed
from oddsmith.decks.cards.abilities.faces import PERMANENT_TAGS, Face
from oddsmith.decks.cards.abilities.quantities import THIS as THIS_CARD
from oddsmith.decks.cards.abilities.quantities import Amount, Cards, Count, Math
from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.deck_faces import MANA_SOURCE, UNITS, DeckFaces
from oddsmith.decks.goldfish.setting.linking_amounts import ZONES
from oddsmith.decks.goldfish.setting.linking_effects import WARCRY, EffectLinker, targets_are_there, trigger_steps
from oddsmith.decks.goldfish.setting.model import (
    EVERY_CARD,
    EVERY_ZONE,
    NO_FACE,
    ON_BOARD,
    THIS,
    TURN_NUMBER,
    Ability,
    Cost,
    Filter,
    Kind,
    Side,
    Step,
    Tally,
    all_abilities,
    combined,
    count_of,
    every,
    steps_of,
    tally_of,
)

_KEYWORDS = {
    "haste": zone.HASTE,
    "double strike": zone.DOUBLE_STRIKE,
    "double damage": zone.DOUBLE_DAMAGE,
    "vigilance": zone.VIGILANCE,
    "lifelink": zone.LIFELINK,
    "defender": zone.DEFENDER,
    "stays tapped": zone.STAYS_TAPPED,
}
_SIDE_SPELLS = frozenset({"adventure", "omen"})
_SACRIFICE = do.Move(THIS_CARD, "graveyard", "sacrificed")


class Linked:
    """`cards` are those of `faces.cards`, in order, and then the emblems. The game begins with those in `aside`."""

    def __init__(self, faces: DeckFaces, life: int) -> None:
        self.faces = faces
        self.emblems: dict[Kind, int] = {}
        self.names = Counter[str]()  # the copies of each name, for the legend rule
        for face, copies in zip(faces.faces, faces.copies, strict=True):
            self.names[face.name] = max(self.names[face.name], copies)
        self._linker = _CardLinker(self, 0, life)
        self.cards = [_CardLinker(self, card, life).kind() for card in range(len(faces.cards))]
        # The card that stands for a mana crystal, in a game that gives one each turn.
        self.source = self._linker.mana_source() if faces.rules.crystals else None
        abilities = all_abilities(*(side for kind in (*self.cards, *self.emblems) for side in kind))
        steps = [step for ability in abilities for step in steps_of(ability)]
        self.aside = [self.emblem_for(_warcry(faces))] if any(step.subject == WARCRY for step in steps) else []
        self.cards += self.emblems
        self.copies_made = any(step.action == book.COPY for step in steps)
        if faces.rules.influence and any(step.action == book.CHARGES for step in steps):
            self.cards = [tuple(map(_less_its_charges, kind)) for kind in self.cards]

    def emblem_for(self, side: Side) -> int:
        """The number of the card that stands for this emblem."""
        return self.emblems.setdefault((side,), len(self.faces.cards) + len(self.emblems))


def _warcry(faces: DeckFaces) -> Side:
    """The bonus that Warcry has built up goes to the next unit or weapon that is drawn."""
    waiting, that = tally_of(WARCRY), Filter(need=frozenset({"that"}))
    steps = Step(book.COUNTERS, that, waiting), Step(book.ADD_TO_TALLY, amount=-book.UNCAPPED, subject=WARCRY)
    drawn = Filter(faces.units | faces.tagged("weapon"))
    return Side(NO_FACE, (Ability(book.DRAWN, 1 << zone.ASIDE, drawn, waiting, steps=steps),), toughness=0)


def _less_its_charges(side: Side) -> Side:
    """In Eternal, a card's charges stand for how much less it costs."""
    charges = count_of(THIS, book.OTHER_COUNTERS)
    return side._replace(
        abilities=tuple(
            each._replace(less=combined(book.PLUS, each.less, charges)) if each.sort == book.PLAY else each
            for each in side.abilities
        )
    )


class _CardLinker(EffectLinker):
    def __init__(self, linked: Linked, card: int, life: int) -> None:
        super().__init__(linked.faces, linked.faces.owner[card], life)
        self.linked, self.card, self.rules = linked, card, linked.faces.rules

    def kind(self) -> Kind:
        """Every way to play the card is an ability of its first face, which is the one that it shows until then."""
        faces = self.faces.cards[self.card]
        sides = [self._side(face, index) for face, index in zip(faces, self.faces.index[self.card], strict=True)]
        plays = [play for number, face in enumerate(faces) for play in self._plays(face, number)]
        if self.rules.ink and self.rules.ink in faces[0].tags:
            plays.append(self._inking())
        return sides[0]._replace(abilities=(*plays, *sides[0].abilities)), *sides[1:]

    def _side(self, face: Face, index: int) -> Side:
        abilities = self._abilities(face.abilities)
        cost = parse_cost(face.cost, self.rules) if face.cost else None
        symbols = re.findall(r"\{[^{}]+\}|[A-Z]", face.cost.upper())
        colours = "".join(letter for word, letter in COLOURS.items() if f"is {word}" in face.tags)
        permanent = not PERMANENT_TAGS.isdisjoint(face.tags)
        front = self.faces.cards[self.card][0]
        if not cost and front.cost and "land" not in face.tags:  # A transformed card has its front's mana value.
            cost = parse_cost(front.cost, self.rules)
        value = cost.total if cost else 0
        devotion = (sum(colour in symbol for symbol in symbols) for colour in "WUBRG")
        attaches = any(isinstance(e, do.Attach) for a in face.abilities if isinstance(a, typed.Play) for e in a.effects)
        return Side(
            index,
            abilities,
            face.power,
            face.toughness,
            _traits(face.keywords) | zone.CREATURE * (not UNITS.isdisjoint(face.tags)),
            permanent=permanent,
            aura="aura" in face.tags and attaches,
            walker="planeswalker" in face.tags and any(each.sort == book.AS_ENTERS for each in abilities),
            legend=face.name if "legendary" in face.tags and self.rules.is_magic else "",
            colours=colours,
            printed=(value, value if permanent else 0, *devotion),
        )

    def change(self, change: typed.Change) -> Side:
        sets_power = change.power is not None or change.toughness is not None
        power, toughness = change.power or 0, 1 if change.toughness is None else change.toughness
        abilities, traits = self._abilities(change.abilities), _traits(change.keywords)
        return Side(self.faces.retype_bit(change), abilities, power, toughness, traits, sets_power, change.blank)

    def emblem(self, emblem: do.Emblem) -> int:
        abilities = []
        for ability in self._abilities(emblem.abilities):
            if emblem.until == "triggered" and ability.is_trigger:
                ability = ability._replace(steps=(Step(book.MOVE, THIS, zone=zone.EXILE), *ability.steps), once="once")
            abilities.append(ability._replace(zones=1 << zone.ASIDE))
        return self.linked.emblem_for(Side(NO_FACE, (*abilities,), toughness=0, fleeting=emblem.until == "turn"))

    def mana_source(self) -> int:
        abilities = tuple(each._replace(zones=1 << zone.ASIDE) for each in self._abilities(MANA_SOURCE.abilities))
        return self.linked.emblem_for(Side(NO_FACE, abilities))

    def _inking(self) -> Ability:
        """In Lorcana, once a turn, a card from the hand becomes a source of mana."""
        steps = Step(book.MOVE, THIS, zone=zone.EXILE), Step(book.CREATE, zone=zone.ASIDE, subject=self.mana_source())
        land_play = Step(book.ADD_LANDS, amount=-1)
        return Ability(book.ACTIVATED, 1 << zone.HAND, steps=(land_play, *steps), land=True)

    def _plays(self, face: Face, number: int) -> Iterator[Ability]:
        front, rules = self.faces.cards[self.card][0], self.rules
        land = "land" in face.tags
        from_data = self.card < len(self.faces.holdings) and self.faces.holdings[self.card].card.reading is not None
        # A goal's `cast(X)` counts neither an adventure, nor the land on the back of a real spell.
        is_side_spell = number > 0 and not _SIDE_SPELLS.isdisjoint(face.tags)
        is_land_on_back = number > 0 and land and "land" not in front.tags and from_data
        printed = face.cost or front.cost
        plays = [play for play in face.abilities if isinstance(play, typed.Play)]
        # In the hand and elsewhere, the usual way to play it is the first that works there.
        usual = [next((play for play in plays if play.only_from != no), None) for no in ("hand", "elsewhere")]
        for play in plays:
            is_a_half = "//" in face.cost and not play.labels and play.zone == "hand"
            steps, needs, limit = self._with_targets(play), self.condition(play.needs), play.limit
            if rules.not_first and rules.not_first in {limit, *face.tags}:
                later = combined(book.BELOW, 1, TURN_NUMBER) if self.faces.on == "play" else 1
                needs, limit = every(needs, later), rules.not_first
            own_cost = play.price.mana if "//" in printed else printed  # Each half of a split card has its own.
            ability = steps._replace(
                sort=book.PLAY,
                zones=1 << ZONES[play.zone] if play.zone != "shown" else 0,
                needs=every(needs, steps.needs),
                face=number,
                less=self.amount(play.less),
                helpers=self._helpers(play.help),
                convokes=play.help == "convoke",
                land=land,
                only_from=play.only_from,
                usual=any(play is each for each in usual) or is_a_half,
                answers=play.answers,
                labels=frozenset(play.labels),
                card=self.faces.index[self.card][0],
                counts_as_cast=not (is_side_spell or is_land_on_back),
                spent=parse_cost(own_cost, rules).total if printed and not land else 0,
                printed=play,
            )
            for each in self.priced(play.price, ability):
                if limit:
                    used = Tally(("limit", limit), passing=True)
                    each = each._replace(
                        affordable=every(each.affordable, combined(book.BELOW, tally_of(used), 1)),
                        price=(*each.price, Step(book.ADD_TO_TALLY, subject=used)),
                    )
                yield each

    def _with_targets(self, ability: typed.Play | typed.Activated) -> Ability:
        """The steps, and the condition that their targets are there."""
        steps, targets = [*self.steps(ability.effects)], 0
        needs = targets_are_there(tuple(steps))
        for step in steps:
            if step.action != book.CHOOSE or not step.flags & book.TARGETS or not step.cards:
                break
            # The first target cannot be the card that the price picked, such as the creature sacrificed to it.
            price_picks = any(isinstance(effect, do.Choose) for effect in ability.price.effects)
            if not targets and price_picks and not step.acts_on("it"):
                steps[0] = step._replace(cards=step.cards._replace(forbid=step.cards.forbid | {"it"}))
            targets += 1
        return Ability(book.ACTIVATED, needs=needs, steps=tuple(steps), targets=targets)

    def _helpers(self, sort: str) -> Filter | None:
        if sort == "delve":
            return Filter(zones=1 << zone.GRAVEYARD)
        members = self.faces.units if sort == "convoke" else self.faces.tagged("artifact")
        return Filter(members, ON_BOARD, forbid=frozenset({"tapped"})) if sort and members else None

    def _abilities(self, abilities: tuple[typed.Ability, ...]) -> tuple[Ability, ...]:
        chapters = [each for each in abilities if isinstance(each, typed.Chapter)]
        found = [linked for at, each in enumerate((*abilities, *_saga(chapters))) for linked in self._ability(each, at)]
        # A payment uses the first of a permanent's mana abilities that gives several mana.
        return tuple(sorted(found, key=lambda each: not (each.sort == book.MANA and each.bulk)))

    def _ability(self, ability: typed.Ability, number: int) -> Iterator[Ability]:
        match ability:
            case typed.Play() | typed.Chapter():
                pass
            case typed.Activated():
                yield from self._activated(ability)
            case typed.Trigger():
                cards = self.filter(ability.cards)._replace(zones=EVERY_ZONE)
                steps = trigger_steps(self.steps(ability.effects))
                event, once = book.EVENTS.index(ability.event), f"turn: trigger {number}" * ability.once_a_turn
                subject, needs = cards if event < book.START else None, self.condition(ability.condition)
                yield Ability(event, _zones(ability.zone), subject, needs, steps=steps, once=once, batch=ability.batch)
            case typed.EntersTapped():
                yield Ability(book.ENTERS_TAPPED, needs=self.condition(ability.condition))
            case typed.AsEnters():
                yield Ability(book.AS_ENTERS, steps=self.steps(ability.effects))
            case typed.Boost():
                power, toughness = self.amount(ability.power), self.amount(ability.toughness)
                needs = self.condition(ability.condition)
                yield Ability(book.BOOST, _zones(ability.zone), self.filter(ability.cards), needs, power, toughness)
            case typed.Grant():
                change, needs = self.change(ability.change), self.condition(ability.condition)
                sort = book.RETYPE if change.retypes else book.GRANT
                yield Ability(sort, _zones(ability.zone), self.filter(ability.cards), needs, subject=change)
            case typed.ExtraMana():
                yield Ability(book.EXTRA_MANA, cards=self.filter(ability.cards), mana=ability.mana)
            case typed.Rule():
                cards, sort = self.filter(ability.cards), book.DISCOUNT + book.RULES.index(ability.name)
                if sort not in (book.MAY_PLAY, book.NO_ABILITIES):
                    cards = cards._replace(zones=EVERY_ZONE)
                yield Ability(sort, ON_BOARD, cards, self.condition(ability.condition), self.amount(ability.amount))
            case typed.Becomes():
                needs, card = self.condition(ability.condition), self.faces.made[ability.faces]
                yield Ability(book.BECOMES, 1 << zone.HAND, needs=needs, subject=card)
            case _:
                assert_never(ability)

    def _activated(self, printed: typed.Activated) -> Iterator[Ability]:
        cases = _mana_cases(printed)
        for ability in [replace(printed, needs=needs, effects=effects) for needs, effects in cases] or [printed]:
            steps = self._with_targets(ability)
            linked = steps._replace(
                zones=_zones(ability.zone),
                needs=every(self.condition(ability.needs), steps.needs),
                less=self.amount(ability.less),
                once=ability.limit and f"turn: {ability.limit}",
                printed=printed,
            )
            for each in self.priced(ability.price, linked):
                yield self._as_mana(each, ability) if cases else each

    def _as_mana(self, ability: Ability, printed: typed.Activated) -> Ability:
        """The ability as a mana ability, which serves a payment with no move of its own."""
        [adding] = [effect for effect in printed.effects if isinstance(effect, do.AddMana)]
        pain = sum(
            step.amount for step in steps_of(ability) if step.action == book.GAIN_LIFE and isinstance(step.amount, int)
        )
        return ability._replace(
            sort=book.MANA,
            mana=adding.mana,
            amount=self.amount(adding.times),
            only=self.members(adding.only) if adding.only else EVERY_CARD,
            sacrifices=_SACRIFICE in printed.price.effects,
            life=-pain,
            cost=Cost(),
            affordable=1,
        )


def _zones(name: str) -> int:
    return 1 << ZONES[name] if name in ZONES else EVERY_ZONE & ~(1 << zone.GONE)


def _traits(keywords: frozenset[typed.Keyword]) -> int:
    return sum(_KEYWORDS[keyword] for keyword in keywords)


def _is_pain(effect: do.Effect) -> bool:
    return (
        isinstance(effect, do.Gain) and effect.what == "life" and isinstance(effect.amount, int) and effect.amount < 0
    )


def _mana_cases(ability: typed.Activated) -> list[tuple[Amount, do.Effects]]:
    """If the ability only taps for mana, each way that it can, with the condition for it. Otherwise none."""
    price, effects = ability.price, ability.effects
    plain_price = price.mana in ("", "0") and all(_is_pain(each) or each == _SACRIFICE for each in price.effects)
    if ability.zone != "board" or ability.limit or not plain_price or not (price.tap or _SACRIFICE in price.effects):
        return []
    cases = [(ability.needs, effects)]
    if len(effects) == 1 and isinstance(choice := effects[0], do.If):
        unless = Math(choice.condition, "==", 0)
        cases = [
            (Math(ability.needs, "and", when), then)
            for when, then in ((choice.condition, choice.then), (unless, choice.otherwise))
        ]
    adds_once = all(
        [isinstance(each, do.AddMana) for each in some if not _is_pain(each)] == [True] for _, some in cases
    )
    return cases if adds_once else []


def _saga(chapters: list[typed.Chapter]) -> list[typed.Ability]:
    """A Saga enters with one lore, and gets another as each later main phase begins."""
    if not chapters:
        return []
    last, lore = max(max(each.numbers) for each in chapters), Count(Cards(state=("this",)), "charges")
    finish = do.If(Math(lore, ">=", last), (_SACRIFICE,))

    def told(number: int) -> do.Effects:
        # As the one option of a `Modes`, a chapter does nothing unless its targets are there.
        effects = (do.Modes((each.effects,)) for each in chapters if number in each.numbers)
        return (*effects, *[finish] * (number == last))

    later: do.Effects = ()
    for number in range(last, 1, -1):
        later = (do.If(Math(lore, "==", number), told(number), later),)
    more = do.Counters(THIS_CARD, 1, charges=True)
    return [typed.AsEnters((more,)), typed.Trigger("enters", told(1)), typed.Trigger("main", (more, *later))]
