"""The target of a goal, the ways to cast it and the deck's aids toward that, as the tables that `forecast` reads."""

from collections.abc import Sequence

from oddsmith.decks.goldfish.player.agent import MAX_WAYS, Agent
from oddsmith.decks.goldfish.player.aids import Aids, colours_needed
from oddsmith.decks.goldfish.player.card_traits import CardTraits, fetches_tapped, pips_of, price_of, shown_by
from oddsmith.decks.goldfish.player.outlook import FILLED_DROP
from oddsmith.decks.goldfish.player.supply import DEMANDS, Demands, packed, total, unpacked
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.setting.linking_effects import demands
from oddsmith.decks.goldfish.setting.model import IN_HAND, ON_BOARD, Ability, Kind, Side, steps_of
from oddsmith.decks.goldfish.setting.tables import Row, fill

_CANTRIP_COST = 2  # at most
_CANTRIP_USE = 0.6  # the share of a cantrip's cards that are new and in time, if it is still to be drawn


class Target:
    """The card with this `side`, which is usually played as this `spell`."""

    def __init__(self, traits: CardTraits, side: Side, spell: Ability) -> None:
        self.traits, self.side, self.ways = traits, side, _ways(side) or [spell]
        self.demands = _demands(traits, pips_of(self.ways[0]))

    def summary(self, kind: Kind, side: Side) -> Row:
        """The fields of a `Summary` that the forecast reads."""
        traits, supply = self.traits, self.demands.supply
        lasting = supply(*traits.lasting(side))
        plays = (each for each in side.abilities if each.land and each.sort == book.PLAY)
        cheap = (each for each in side.abilities if each.sort == book.ACTIVATED and each.cost.total <= 1)
        return {
            "supply": lasting,
            "supply_now": 0 if fetches_tapped(side) else lasting,
            "land_later": supply(*traits.as_land(kind, side)),
            "land_now": supply(*traits.as_land(kind, side, at_once=True)),
            "land_shows": max((shown_by(traits.steps_on_playing(kind, each)) for each in plays), default=0),
            "shuffles": any(step.action == book.SHUFFLE for each in cheap for step in steps_of(each)),
        }

    def fill_in(self, agent: Agent, faces: Sequence[tuple[Side, Kind]], summaries: Sequence[Row]) -> None:
        packing, copies = self.traits.packing, self.traits.setting.copies
        agent.target_kind, agent.ways = packing.owners[agent.target], len(self.ways)
        for way, spell in zip(agent.way, self.ways, strict=False):
            way.ability = packing.rules.face[agent.target].first + self.side.abilities.index(spell)
            way.cost = self.demands.cost(price_of(spell), pips_of(spell))
        finder = Aids(self.traits, self.side, self.demands)
        aids = [finder.of_card(kind, side, place) for side, kind in faces for place in (IN_HAND, ON_BOARD)]
        fill(agent.aid, aids, "faces of cards")
        fill(agent.pending, [*map(finder.pending, range(len(packing.written)))], "steps")
        for bits in range(len(agent.floating)):
            colours = "".join(colour for at, colour in enumerate(packing.colours) if bits >> at & 1)
            agent.floating[bits] = self.demands.supply(1, colours)
        cantrips = shown = boosts = 0
        for kind, (face, many) in enumerate(zip(packing.first_face, copies, strict=True)):
            aid = aids[2 * face]
            agent.finds_target[kind] = face == agent.target or aid.get("tutors", 0)
            now, later = (self._gains(summaries[face], aid, later) for later in (False, True))
            agent.gain[:, kind] = [*now, *later]
            boosts += many * (total(later[FILLED_DROP]) > 0)
            if aid.get("shows") and total(aid["cost"]) <= _CANTRIP_COST:
                cantrips, shown = cantrips + many, shown + many * aid["shows"]
        agent.cantrip_share, agent.boost_share = cantrips / sum(copies), boosts / sum(copies)
        agent.cantrip_shows = _CANTRIP_USE * shown / max(1, cantrips)

    def _gains(self, summary: Row, aid: Row, later: bool) -> tuple[int, int, int]:
        """What drawing a card adds to the last turn's supply, for each state of the land drop; see `outlook`."""
        cost = aid.get("cost", 0)
        ramps = later and total(cost) < price_of(self.ways[0])
        boost = _most(_less(aid.get("now", 0), cost), aid.get("later", 0) * ramps)
        land = _most(summary["land_later"], aid.get("land", 0)) if later else summary["land_now"]
        return boost, _most(boost, _less(land, 1)), _most(boost, land)


def _ways(side: Side) -> list[Ability]:
    """The ways to cast a card for the goal: the cheapest that is always open, and any that may be cheaper."""

    def is_conditional(way: Ability) -> bool:
        return (way.needs, way.affordable) != (1, 1)

    ways = [each for each in side.abilities if each.sort == book.PLAY and each.zones & IN_HAND and each.feeds]
    ways.sort(key=lambda way: (is_conditional(way), price_of(way), -len("".join(way.cost.pips))))
    return [*ways[:1], *(way for way in ways[1:] if is_conditional(way) or way.less or way.helpers)][:MAX_WAYS]


def _demands(traits: CardTraits, pips: tuple[str, ...]) -> Demands:
    """Those of the target's coloured symbols, and of the aids' colours while they fit."""
    sets = [colours for colours, _ in demands(pips)]
    if len(sets) >= DEMANDS:  # The single colours matter most, and then all of them together.
        sets = [*dict.fromkeys([*map(frozenset, pips), *reversed(sets)])][: DEMANDS - 1]
    for colour in filter(colours_needed(traits).__contains__, traits.colours):
        if len(wider := demands(pips := (*pips, colour))) < DEMANDS:
            sets = [colours for colours, _ in wider]
    return Demands(sets)


def _most(one: int, other: int) -> int:
    return packed(map(max, unpacked(one), unpacked(other)))


def _less(supply: int, cost: int) -> int:
    return packed(max(0, have - need) for have, need in zip(unpacked(supply), unpacked(cost), strict=True))
