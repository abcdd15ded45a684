"""What a card does, as named traits with weights. Cards that share a trait share what is learnt of it.

No trait names a card or a deck, so weights that were learnt on some decks are a start for any other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from oddsmith.decks.goldfish.player.agent import MOST_MANA, ROLES
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.conditions import Count
from oddsmith.decks.goldfish.setting.footprints import Origin
from oddsmith.decks.goldfish.setting.model import (
    ON_BOARD,
    Ability,
    Expression,
    Kind,
    Side,
    Step,
    Tally,
    all_abilities,
    steps_of,
)
from oddsmith.decks.goldfish.setting.setting import Setting

Traits = dict[str, float]

OWN = "own "  # begins the name of a trait that belongs to one card or step of one deck

WANTED, SCORING, RAMP, CARDS, OTHER = range(1, ROLES)

_VARYING = 2  # what an amount that varies is taken to be
_ON_PLAYING = (book.ENTERS, book.CAST)


class Yield(NamedTuple):
    """So much `mana`, of these `colours`. A colour comes once for each source of it."""

    mana: int = 0
    colours: str = ""


def size(amount: Expression) -> int:
    return amount if isinstance(amount, int) else _VARYING


def up_to(name: str, level: int, weight: float = 0.5) -> Traits:
    """A number as steps, so that neighbouring values share most of what is learnt."""
    return {f"{name} {step}": weight for step in range(1, level + 1)}


def shown_by(steps: Iterable[Step]) -> int:
    """The cards that these steps draw or look at."""
    return max(0, sum(size(step.amount) for step in steps if step.action in (book.DRAW, book.LOOK)))


def finds_cards(steps: Iterable[Step]) -> bool:
    return any(step.action in (book.DRAW, book.LOOK, book.SEARCH) for step in steps)


def price_of(ability: Ability) -> int:
    """With X as 1."""
    return ability.cost.total + ability.cost.xs


def pips_of(spell: Ability) -> tuple[str, ...]:
    return spell.cost.pips or spell.influence


def varies(side: Side) -> bool:
    """True if the game decides how much mana it taps for, or of which colours."""
    tapping = (each for each in side.abilities if each.sort == book.MANA and each.taps and not each.sacrifices)
    return any(each.needs != 1 or not isinstance(each.amount, int) for each in tapping)


def enters_tapped(side: Side) -> list[Expression]:
    """The conditions on which it does."""
    return [each.needs for each in side.abilities if each.sort == book.ENTERS_TAPPED]


def is_slow(side: Side) -> bool:
    """True for a permanent that cannot tap on the turn that it comes."""
    return side.starts_sick or enters_tapped(side) == [1]


def stays_tapped(side: Side) -> bool:
    return bool(side.traits & zone.STAYS_TAPPED)


def is_used_up(ability: Ability) -> bool:
    """True if its price is its own card."""
    return ability.sacrifices or any(step.action == book.MOVE and step.acts_on("this") for step in ability.price)


def puts_tapped(step: Step) -> bool:
    return step.action == book.MOVE and step.zone == zone.BOARD and step.other != 0


def fetches_tapped(side: Side) -> bool:
    """True for a land such as Evolving Wilds, whose only mana is that of a land which it puts in tapped."""
    steps = [step for each in side.abilities for step in steps_of(each)]
    return any(map(puts_tapped, steps)) and not any(step.action == book.ADD_MANA for step in steps)


def _searches(ability: Ability) -> bool:
    return any(step.action == book.SEARCH for step in ability.steps)


def costs_a_zone(ability: Ability) -> bool:
    """True if its price is the whole hand or the like, as that of Lion's Eye Diamond is."""
    return any(step.action == book.MOVE and step.cards and not step.cards.names_pieces for step in ability.price)


def _distinct(colours: str) -> str:
    return "".join(sorted(set(colours)))


class CardTraits:
    """`wanted` is the set of the cards that the goal asks for, and `damage_unit` a typical card's damage."""

    def __init__(self, setting: Setting, damage_unit: int) -> None:
        self.setting, self.faces, self.damage_unit = setting, setting.cards, damage_unit
        self.packing, self.kinds = setting.packing, setting.kinds
        self.aimed = set() if setting.goal.mean else setting.goal.counts
        self.wanted = 0
        for count in self.aimed:
            self.wanted |= self.faces.bits(count.members) if count.zone in ("hand", "board") else 0
        self.asked_kinds = [kind for kind in self.kinds if any(map(self._feeds_goal, kind[0].abilities))]
        self.sought = self.wanted | self.faces.bits([*{kind[0].number for kind in self.asked_kinds}])
        self._lands: dict[int, str] = {}
        self.colours = self._colours_by_need()

    def _colours_by_need(self) -> list[str]:
        """Colours are told by their places in this list, so that white in one deck can be what red is in another."""
        needs: defaultdict[str, float] = defaultdict(float)
        for kind, copies in zip(self.kinds, self.setting.copies, strict=True):
            costs = (pips_of(each) for each in kind[0].abilities if each.sort == book.PLAY)
            for colours in next(costs, ()):
                for colour in colours:
                    needs[colour] += (100 if self.is_wanted(kind) else copies) / len(colours)
        return sorted(self.packing.colours, key=lambda colour: -needs[colour])

    def colour_traits(self, colours: str, weight: float) -> Traits:
        return {f"colour {rank}": weight for rank, colour in enumerate(self.colours) if colour in colours}

    def own(self, side: Side) -> int:
        return self.faces.bits([side.number]) if side.number >= 0 else 0

    def _feeds_goal(self, play: Ability) -> bool:
        return any(isinstance(step.subject, Tally) and step.subject.name in self.aimed for step in play.feeds)

    def is_wanted(self, kind: Kind) -> bool:
        return kind in self.asked_kinds or bool(self.own(kind[0]) & self.wanted)

    def lasting(self, side: Side, deep: bool = True) -> Yield:
        """The mana that a permanent is good for in a turn. A fetch land counts as what it can find.

        Mana that `varies` counts as one. On the board, `encoding` asks the rules for it.
        """
        best, colours, extra = 0, "", Yield()
        for ability in all_abilities(side):
            if ability.sort in (book.MANA, book.ACTIVATED) and ability.zones & (ON_BOARD | 1 << zone.ASIDE):
                made = self.made_by(ability.steps, deep)
                used_up = (
                    is_used_up(ability) or stays_tapped(side) or (ability.sort == book.ACTIVATED and not ability.taps)
                )
                if made.mana > ability.cost.total or (made.mana and best):
                    best = max(best, (made.mana - ability.cost.total) * (not used_up or _searches(ability)))
                    colours += made.colours if made.mana > ability.cost.total or ability.cost.total == 1 else ""
            elif ability.sort == book.EXTRA_MANA:
                extra = Yield(len(ability.mana), "".join(ability.mana))
            elif ability.sort == book.AS_ENTERS:
                gains = (
                    step
                    for step in steps_of(ability)
                    if isinstance(step.subject, Tally) and step.action == book.ADD_TO_TALLY
                )
                extra = Yield(
                    extra.mana,
                    "".join(
                        str(step.subject.name)[-1] * size(step.amount)
                        for step in gains
                        if "influence" in str(step.subject.name)
                    ),
                )
        return Yield(min(best, 1 if varies(side) else MOST_MANA) + extra.mana, _distinct(colours) + extra.colours)

    def as_land(self, kind: Kind, side: Side, *, at_once: bool = False) -> Yield:
        """The mana that playing a card as a land is good for in each later turn, or `at_once`."""
        drops, yields = [each for each in side.abilities if each.land], [Yield()]
        for drop in drops:
            land = kind[drop.face]
            if drop.sort != book.PLAY:  # Lorcana's ink
                yields.append(Yield(1))
            elif not (at_once and (is_slow(land) or fetches_tapped(land))):
                yields.append(lasting if (lasting := self.lasting(land)).mana else self.brings(kind, drop))
        return Yield(max(each.mana for each in yields), _distinct("".join(each.colours for each in yields)))

    def once(self, side: Side) -> int:
        """The mana that a permanent gives as it is used up."""
        spent = (
            each
            for each in side.abilities
            if each.sort in (book.MANA, book.ACTIVATED) and not _searches(each) and not costs_a_zone(each)
        )
        return max(
            (
                self.made_by(each.steps, False).mana - each.cost.total
                for each in spent
                if is_used_up(each) or not each.taps or stays_tapped(side)
            ),
            default=0,
        )

    def made_by(self, steps: tuple[Step, ...], deep: bool = True) -> Yield:
        """The mana that some steps bring, at once or as permanents, but for mana that the goal's cards cannot use."""
        mana, colours = 0, ""
        for at, step in enumerate(steps):
            found = Yield()
            if step.action == book.ADD_MANA:
                colours_made, only_for = step.subject
                found = Yield(size(step.amount), colours_made) if only_for & self.sought or not self.sought else found
            elif step.action == book.CREATE and deep:
                token = self.token(step)[0]
                lasting = self.lasting(token, False)
                found = Yield(size(step.amount) * (lasting.mana + self.once(token)), lasting.colours)
            elif (
                step.action == book.SEARCH and step.cards and deep and (lands := self._land_colours(step.cards.members))
            ):
                to_board = any(each.action == book.MOVE and each.zone == zone.BOARD for each in steps[at:])
                found = Yield(int(to_board), lands.strip())
            elif step.action == book.ADD_LANDS:
                found = Yield(1)
            elif step.branches:
                each = [self.made_by(branch, deep) for branch in step.branches]
                found = Yield(max(one.mana for one in each), "".join(one.colours for one in each))
            mana, colours = mana + found.mana, colours + found.colours
        return Yield(mana, _distinct(colours))

    def token(self, creating: Step) -> Kind:
        return self.kinds[self.packing.kind_of(creating.subject)]

    def _land_colours(self, members: int) -> str:
        """The colours of the lands among these cards, after a space for each land."""
        if members not in self._lands:
            lands = (
                kind[0]
                for kind in self.kinds
                if any(each.land for each in kind[0].abilities) and self.own(kind[0]) & members
            )
            self._lands[members] = "".join(" " + self.lasting(land, False).colours for land in lands)
        return self._lands[members]

    def on_playing(self, kind: Kind, play: Ability) -> list[Ability]:
        """A way to play a card, and the triggers of its own that follow at once."""
        own = (each for each in kind[play.face].abilities if each.own and each.sort in _ON_PLAYING)
        return [play, *own] if play.sort == book.PLAY else [play]

    def steps_on_playing(self, kind: Kind, play: Ability) -> list[Step]:
        return [step for each in self.on_playing(kind, play) for step in steps_of(each)]

    def burn(self, kind: Kind, play: Ability) -> int:
        side = kind[play.face]
        steps = self.steps_on_playing(kind, play)
        hasty = side.power * bool(side.traits & zone.HASTE and play.sort == book.PLAY)
        return hasty + sum(
            min(size(step.amount), 4 * self.damage_unit) for step in steps if step.action in (book.DAMAGE, book.PUMP)
        )

    def brings(self, kind: Kind, play: Ability) -> Yield:
        """All the mana that a play brings."""
        each = [self.made_by(ability.steps) for ability in self.on_playing(kind, play)]
        side = kind[play.face]
        if play.sort == book.PLAY and side.permanent:
            each += (
                self.lasting(side),
                Yield(self.once(side) + any(a.sort in (book.EXTRA_LANDS, book.DISCOUNT) for a in side.abilities)),
            )
        return Yield(sum(one.mana for one in each), _distinct("".join(one.colours for one in each)))

    def role(self, kind: Kind, play: Ability) -> int:
        steps = self.steps_on_playing(kind, play)
        scores = play.feeds or self.burn(kind, play) or kind[play.face].power or any(kind[play.face].printed[1:2])
        mana, cards = self.brings(kind, play).mana, finds_cards(steps)
        roles = {WANTED: self.is_wanted(kind), RAMP: mana, SCORING: scores, CARDS: cards}
        return next(filter(roles.get, roles), OTHER)

    def doings(self, steps: Iterable[Step], own: int) -> Traits:
        """What some steps do. A move is told by where it goes, and by whether it can move a card of the goal."""
        traits: Counter[str] = Counter()
        origin = Origin(own)
        for step in steps:
            if step.action == book.MOVE and step.cards:
                members, zones = origin.of(step.cards)
                source = (
                    "own" if "this" in step.cards.need else zones.bit_length() - 1 if zones.bit_count() == 1 else "any"
                )
                traits[f"moves {source} to {step.zone}"] = 1
                traits[f"moves sought {source} to {step.zone}"] = bool(members & self.sought and source != "own")
            elif step.action in (book.DRAW, book.LOOK):
                traits[f"sees {step.action}"] = min(6, traits[f"sees {step.action}"] + size(step.amount))
            elif step.action == book.SEARCH and step.cards:
                traits["finds sought" if step.cards.members & self.sought else "finds"] = 1
            elif step.action < book.IF and step.action not in (book.CHOOSE, book.SHUFFLE, book.ADD_MANA, book.KEEP):
                traits[f"does {step.action}"] = 1
            origin = origin.after(step)
        return {name: weight / 2 if name.startswith("sees") else weight for name, weight in traits.items() if weight}

    def _scaled(self, damage: int) -> float:
        return max(-3, min(3, damage / self.damage_unit))

    def of_play(self, kind: Kind, play: Ability) -> Traits:
        side, brought, price = kind[play.face], self.brings(kind, play), min(play.cost.total, 8)
        steps = self.steps_on_playing(kind, play)
        tapped = enters_tapped(side)
        traits = self.doings(steps, self.own(side)) | self.colour_traits(brought.colours, 1.0)
        traits |= {
            "land" if play.land else "spell" if play.sort == book.PLAY else "ability": 1,
            "mana": min(brought.mana, 4),
            "varies": varies(side),
        }
        traits |= {"tapped": tapped == [1], "maybe tapped": bool(tapped) and tapped != [1], "needs": play.needs != 1}
        traits |= {"priced": bool(play.price), "cheaper": play.less != 0 or bool(play.helpers), "x": play.cost.xs}
        traits |= {f"price {price} {brought.mana > 0}": not play.land, "burn": self._scaled(self.burn(kind, play))}
        earned = sum(size(step.other) for step in play.feeds if step.action == book.SCORE) / self.packing.rules.scale
        earned += side.printed[1] if side.printed and play.sort == book.PLAY else 0
        lasting = (
            {name: weight / 2 for name, weight in self.on_board(side).items()}
            if play.sort == book.PLAY and side.permanent
            else {}
        )
        return {f"then {name}": weight for name, weight in lasting.items()} | traits | {"earns": min(3, earned / 4)}

    def held(self, kind: Kind, place: int) -> Traits:
        """What a card offers from this zone."""
        traits: Traits = {
            "card": 1,
            "sought": bool(self.own(kind[0]) & self.sought),
            "counted": bool(self.own(kind[0]) & self.setting.reads.zones[place]),
        }
        for ability in kind[0].abilities:
            if ability.zones >> place & 1 and ability.sort in (book.PLAY, book.ACTIVATED):
                traits |= {name: weight for name, weight in self.of_play(kind, ability).items() if weight} | {
                    "plays": 1
                }
            elif ability.sort < book.DISCOUNT and (
                ability.zones >> place & 1 or (ability.own and ability.sort == book.DISCARDED)
            ):
                traits[f"waits for {ability.sort}"] = 1
        if self.setting.reads.placed & self.own(kind[0]):
            traits["can be put in"] = self._scaled(kind[0].power)
        return traits

    def on_board(self, side: Side) -> Traits:
        lasting = self.lasting(side)
        traits: Traits = self.colour_traits(lasting.colours, 0.5)
        traits |= {"permanent": 0.5, "mana": min(lasting.mana, 4) / 2, "once": min(self.once(side), 4) / 2}
        traits["varies"] = varies(side)
        traits |= {"attack": self._scaled(side.power), "sought": bool(self.own(side) & self.wanted)}
        traits["counted"] = 0.5 * bool(self.own(side) & self.setting.reads.zones[zone.BOARD])
        for ability in side.abilities:
            if ability.sort in (book.PLAY, book.MANA, book.ENTERS_TAPPED, book.AS_ENTERS) or (
                ability.own and ability.sort in _ON_PLAYING
            ):
                continue
            when = "use" if ability.sort == book.ACTIVATED else "trigger" if ability.sort < book.DISCOUNT else "static"
            traits[f"has {ability.sort}"] = 1
            traits |= {
                f"{when} {name}": weight for name, weight in self.doings(steps_of(ability), self.own(side)).items()
            }
        return {name: weight for name, weight in traits.items() if weight}


def tally_trait(tally: Tally, aimed: set[Count]) -> str:
    if isinstance(tally.name, Count):
        return "goal" if tally.name in aimed else tally.name.zone
    return str(tally.name) if isinstance(tally.name, str) else "limit"
