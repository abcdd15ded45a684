"""The target of a goal, and what each card can do toward casting it, as the tables that `forecast` reads."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from oddsmith.decks.goldfish.player.agent import Agent
from oddsmith.decks.goldfish.player.card_traits import (
    CardTraits,
    Yield,
    costs_a_zone,
    fetches_tapped,
    is_slow,
    is_used_up,
    puts_tapped,
    shown_by,
    size,
)
from oddsmith.decks.goldfish.player.supply import DEMANDS, packed, total, unpacked
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.linking_effects import demands
from oddsmith.decks.goldfish.setting.model import IN_HAND, ON_BOARD, Ability, Kind, Side, Step, steps_of
from oddsmith.decks.goldfish.setting.tables import Row, fill

_MOST_MANA, _MOST_SHOWN, _DEAREST = 8, 6, 30  # that one card counts for
_CANTRIP_COST = 2  # at most
_CANTRIP_USE = 0.6  # the share of a cantrip's cards that are new and in time, if it is still to be drawn
_RAMP, _SEARCHES, _CANTRIPS = 1, 40, 50  # the lowest rank of each sort of aid


class Target:
    """The `spell` of this `side`. The demands are those of its colours, and of the aids' colours while they fit."""

    def __init__(self, traits: CardTraits, side: Side, spell: Ability) -> None:
        self.traits, self.own = traits, traits.own(side)
        fronts = (kind[0] for kind in traits.kinds)
        self.lands = traits.faces.set_of(*(front for front in fronts if any(each.land for each in front.abilities)))
        pips = symbols = spell.cost.pips or spell.influence
        self.demands = [colours for colours, _ in demands(pips)]
        if len(self.demands) >= DEMANDS:  # The single colours matter most, and then all of them together.
            self.demands = [*dict.fromkeys([*map(frozenset, pips), *reversed(self.demands)])][: DEMANDS - 1]
        needed = {pip for kind in traits.kinds for aid in self._uses(kind, kind[0], IN_HAND) for pip in aid.cost.pips}
        for colour in filter(needed.__contains__, traits.colours):
            if len(wider := demands(symbols := (*symbols, colour))) < DEMANDS:
                self.demands = [colours for colours, _ in wider]
        self.cost = self._cost(spell, pips)

    def _cost(self, ability: Ability, pips: tuple[str, ...]) -> int:
        symbols = (sum(colours >= set(pip) for pip in pips) for colours in self.demands)
        return packed([min(ability.cost.total + ability.cost.xs, _DEAREST), *symbols])

    def _supply(self, made: Yield) -> int:
        mana = max(0, min(made.mana, _MOST_MANA))
        return packed([mana, *(mana * (not colours.isdisjoint(made.colours)) for colours in self.demands)])

    def summary(self, kind: Kind, side: Side) -> Row:
        """The fields of a `Summary` that the forecast reads."""
        traits, lasting = self.traits, self._supply(self.traits.lasting(side))
        drops = [each for each in side.abilities if each.land]
        plays = [each for each in drops if each.sort == book.PLAY]
        lands = [(self._supply(traits.as_land(kind, each)), kind[each.face]) for each in plays]
        lands = lands or [(1, side)] * bool(drops)  # Lorcana's ink is no play.
        cheap = (each for each in side.abilities if each.sort == book.ACTIVATED and each.cost.total <= 1)
        return {
            "supply": lasting,
            "supply_now": 0 if fetches_tapped(side) else lasting,
            "land_later": max((supply for supply, _ in lands), default=0),
            "land_now": max(
                (supply for supply, land in lands if not (is_slow(land) or fetches_tapped(land))), default=0
            ),
            "land_shows": max((shown_by(traits.steps_on_playing(kind, each)) for each in plays), default=0),
            "shuffles": any(step.action == book.SHUFFLE for each in cheap for step in steps_of(each)),
        }

    def fill_in(self, agent: Agent, faces: Sequence[tuple[Side, Kind]], summaries: Sequence[Row]) -> None:
        packing, copies = self.traits.packing, self.traits.setting.copies
        agent.target_cost = self.cost
        aids = [self._aid(kind, side, place) for side, kind in faces for place in (IN_HAND, ON_BOARD)]
        fill(agent.aid, aids, "faces of cards")
        fill(agent.pending, [*map(self._pending, range(len(packing.written)))], "steps")
        for bits in range(len(agent.floating)):
            colours = "".join(colour for at, colour in enumerate(packing.colours) if bits >> at & 1)
            agent.floating[bits] = self._supply(Yield(1, colours))
        cantrips = shown = boosts = 0
        for kind, (face, many) in enumerate(zip(packing.first_face, copies, strict=True)):
            aid = aids[2 * face]
            agent.finds_target[kind] = face == agent.target or aid.get("tutors", 0)
            agent.gain[:, :, kind] = gains = [self._gains(summaries[face], aid, later) for later in (False, True)]
            boosts += many * (total(gains[1][1]) > 0)
            if aid.get("shows") and total(aid["cost"]) <= _CANTRIP_COST:
                cantrips, shown = cantrips + many, shown + many * aid["shows"]
        agent.cantrip_share, agent.boost_share = cantrips / sum(copies), boosts / sum(copies)
        agent.cantrip_shows = _CANTRIP_USE * shown / max(1, cantrips)

    def _gains(self, summary: Row, aid: Row, later: bool) -> tuple[int, int, int]:
        """What drawing a card adds to the last turn's supply, for each state of the land drop; see `outlook`."""
        cost = aid.get("cost", 0)
        boost = _most(_less(aid.get("now", 0), cost), aid.get("later", 0) * (later and total(cost) < total(self.cost)))
        land = _most(summary["land_later"], aid.get("land", 0)) if later else summary["land_now"]
        return boost, _most(boost, _less(land, 1)), _most(boost, land)

    def _uses(self, kind: Kind, side: Side, place: int) -> list[Ability]:
        """The abilities that work from this place, and bring mana or cards."""
        return [
            each
            for each in side.abilities
            if each.zones & place and each.sort in (book.PLAY, book.ACTIVATED, book.MANA)
            if not (each.land or each.feeds or costs_a_zone(each))
            if self.traits.brings(kind, each) != Yield() or _finds_cards(self.traits.steps_on_playing(kind, each))
        ]

    def _aid(self, kind: Kind, side: Side, place: int) -> Row:
        """The card's cheapest aid from this place."""
        rows = (self._as_aid(kind, each) for each in self._uses(kind, side, place))
        return min(filter(None, rows), key=lambda row: (total(row["cost"]), row["rank"]), default={})

    def _as_aid(self, kind: Kind, ability: Ability) -> Row:
        traits, side = self.traits, kind[ability.face]
        made, is_source = traits.brings(kind, ability), traits.lasting(side).mana > 0
        if ability.zones & ON_BOARD and is_source and (made.mana or not is_used_up(ability)):
            return {}  # It takes the tap that is counted in the board's supply.
        row = self._doing(traits.steps_on_playing(kind, ability), made)
        if ability.sort == book.PLAY and side.permanent and is_source:
            row |= {"later": self._supply(made), "now": 0 if is_slow(side) else self._supply(made)}
        price = ability.cost.total + ability.cost.xs
        if row["now"] or row["later"]:
            rank = _RAMP + price
        elif row["shows"]:
            rank = _CANTRIPS + 12 * (1 + price) // (1 + row["shows"])
        else:
            rank = _SEARCHES if row["land"] or row["tutors"] else 0
        return row | {"cost": self._cost(ability, ability.cost.pips), "rank": rank} if rank else {}

    def _pending(self, first: int) -> Row:
        """What an ability that waits at this step will still do. Of the turn, only the step itself counts."""
        packing = self.traits.packing
        rest = packing.written[first : first + 1 if first in packing.turn_rows else None]
        steps = tuple(step._replace(branches=()) for step in takewhile(lambda step: step.action != book.END, rest))
        return self._doing(steps, self.traits.made_by(steps)) | {"shows_next": min(_MOST_SHOWN, shown_by(steps[1:]))}

    def _doing(self, steps: Sequence[Step], made: Yield) -> Row:
        """What these steps, which bring this mana, do for the target."""
        sought = [step.cards for step in steps if step.action == book.SEARCH and step.cards]
        searches = [cards.members for cards in sought]
        choices = (step.cards for step in steps if step.action == book.CHOOSE and step.cards)
        picks = [cards.members for cards in choices if cards.zones == 1 << zone.SHOWN]
        takes_any = not picks or any(step.action == book.DRAW for step in steps)
        # A search that asks for a creature or a mana value, as Green Sun's Zenith does, is taken to miss the target.
        plain = [cards.members for cards in sought if not cards.need and not cards.stat]
        to_hand = not made.mana and any(members & self.lands for members in searches)
        return {
            "now": 0 if searches and any(map(puts_tapped, steps)) else self._supply(made),
            "later": self._supply(made) if searches else 0,
            "land": self._supply(Yield(1, made.colours)) * to_hand,
            "tutors": any(members & self.own for members in plain),
            "shows": min(_MOST_SHOWN, shown_by(steps)),
            "takes_target": takes_any or any(members & self.own for members in picks),
            "takes_lands": takes_any or any(members & self.lands for members in picks),
            "returns": _returned(steps),
        }


def _finds_cards(steps: Sequence[Step]) -> bool:
    return any(step.action in (book.DRAW, book.LOOK, book.SEARCH) for step in steps)


def _returned(steps: Sequence[Step]) -> int:
    """The cards that these steps put from the hand on top of the library."""
    again = sum(
        (size(step.amount) - 1) * _returned(*step.branches)
        for step in steps
        if step.action == book.REPEAT and step.branches
    )
    return again + sum(
        size(choice.amount)
        for choice, move in pairwise(steps)
        if choice.action == book.CHOOSE and choice.cards and choice.cards.zones == IN_HAND
        if move.action == book.MOVE and move.zone == zone.TOP
    )


def _most(one: int, other: int) -> int:
    return packed(map(max, unpacked(one), unpacked(other)))


def _less(supply: int, cost: int) -> int:
    return packed(max(0, have - need) for have, need in zip(unpacked(supply), unpacked(cost), strict=True))
