"""A new player for a setting: the features by which it sees a state, and its weights before it has seen the deck.

A feature is described by named parameters with weights. Those whose names begin with OWN belong to one card or step of
this deck, and start at 0. The others are shared by all decks, and start from the weights that ship with the product.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from oddsmith.decks.goldfish.player import agent as sizes
from oddsmith.decks.goldfish.player import target_features
from oddsmith.decks.goldfish.player.agent import COPIES, HIDDEN, Agent
from oddsmith.decks.goldfish.player.card_traits import (
    CARDS,
    OWN,
    RAMP,
    SCORING,
    WANTED,
    CardTraits,
    Traits,
    pips_of,
    price_of,
    tally_trait,
    up_to,
    varies,
)
from oddsmith.decks.goldfish.player.supply import DEMANDS, packed, total
from oddsmith.decks.goldfish.player.target import Target
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.goal_parts import Goal
from oddsmith.decks.goldfish.setting.model import Ability, Kind, Side
from oddsmith.decks.goldfish.setting.setting import Setting
from oddsmith.decks.goldfish.setting.tables import Row, fill, within
from oddsmith.support.records import Singles, blank

OUTPUT_ROWS = 9  # With more turns left than this, the output weights start as those for this many.
WEIGHTS_FOLDER = Path(__file__).with_name("weights")

_OWN = 0.5  # the weight of a feature's own parameter
_LUCK = 0.25  # of all those of luck, which then learn more slowly
_FIRST_SPREAD = 0.1
_MOST_UNUSUAL = 2.5  # A deck beyond this in some trait is like none that the weights were made on.
_ROLE_SCALES = {WANTED: 15, SCORING: 2, RAMP: 5, CARDS: 4}


class Weights(NamedTuple):
    """The shared parameters by name, and the output weights by the turns left."""

    parameters: dict[str, Singles]
    output: Singles


def sort_of(goal: Goal) -> str:
    """Each sort of goal has weights of its own."""
    return "kill" if goal.life else "mean" if goal.mean else "chance"


def untrained() -> Weights:
    output = np.zeros((OUTPUT_ROWS, HIDDEN + 1), np.float32)
    output[:, :HIDDEN] = np.resize([0.15, -0.15], HIDDEN)
    return Weights({}, output)


@cache
def shipped(sort: str) -> Weights:
    """`benchmarks/starting_weights.py` makes these."""
    with np.load(WEIGHTS_FOLDER / f"{sort}.npz") as stored:
        names = bytes(stored["names"]).decode().split("\n")
        return Weights(dict(zip(names, stored["parameters"].astype(np.float32), strict=True)), stored["output"])


def _named(name: str, traits: Traits, scale: float = 1) -> Traits:
    return {f"{name} {trait}": weight * scale for trait, weight in traits.items() if weight}


def _covers_demand(demand: int, summary: Row) -> bool:
    return total(summary["land_later"] >> 8 * demand) > 0


def _has_role(role: int, summary: Row) -> bool:
    return bool(summary.get("role") == role)


class _Describer:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.packing, self.rules = setting, setting.packing, setting.rules
        self.agent = agent = blank(Agent)
        most = int(self.rules.most_damage)
        life = most if most < book.UNCAPPED else setting.goal.life or setting.deck.rules.life or 20
        agent.damage_step = -(-life // (sizes.DAMAGE_LEVELS - 6)) * setting.reads.damage
        self.traits = CardTraits(setting, 3 * max(1, int(agent.damage_step)))
        self.features: list[Traits] = []
        self.faces = [
            (side, setting.kinds[kind]) for side, kind in zip(self.packing.sides, self.packing.owners, strict=True)
        ]
        self.spells = [self._usual_spell(kind) if side is kind[0] else None for side, kind in self.faces]
        wanted = {at: each for at, each in enumerate(self.spells) if each and self.traits.is_wanted(self.faces[at][1])}
        agent.target = max(wanted, key=lambda at: price_of(wanted[at]), default=-1)
        self.target = Target(self.traits, self.faces[agent.target][0], wanted[agent.target]) if wanted else None

    def _usual_spell(self, kind: Kind) -> Ability | None:
        spells = [
            each
            for each in kind[0].abilities
            if each.zones >> zone.HAND & 1 and each.sort in (book.PLAY, book.ACTIVATED) and not each.land
        ]
        return max(spells, key=lambda each: (bool(each.feeds), each.usual, -each.cost.total), default=None)

    def _bytes(self, colours: Sequence[str]) -> int:
        return packed(map(colours.count, self.packing.colours))

    def summary(self, side: Side, kind: Kind, spell: Ability | None) -> Row:
        traits = self.traits
        lasting, once = traits.lasting(side), max(0, traits.once(side))
        row: Row = {"colours": self._bytes(lasting.colours), "mana": lasting.mana, "once": min(once, sizes.MOST_MANA)}
        row |= {"varies": varies(side), "worth": side.printed[1] if side.printed else 0}
        row |= self.target.summary(kind, side) if self.target else {}
        row["fielded_prior"] = 0.6 + lasting.mana + 0.2 * once + 0.05 * len(set(lasting.colours))
        row["held_prior"] = 0.5 * any(each.sort == book.PLAY for each in side.abilities) + traits.is_wanted(kind)
        row["land"] = any(each.land for each in side.abilities)
        row["land_colours"] = self._bytes(traits.as_land(kind, side).colours)
        row["ready"] = traits.as_land(kind, side, at_once=True).mana
        if spell:
            row |= {
                "role": traits.role(kind, spell),
                "price": min(price_of(spell), 99),
                "burn": traits.burn(kind, spell),
                "pips": self._bytes(pips_of(spell)),
            }
            earns = any(step.action == book.SCORE for step in spell.feeds) or row["worth"] > 0
            row["earns"] = earns if self.setting.goal.mean else row["role"] == SCORING
            row["gauged"] = row["role"] == WANTED or not self.target  # The forecast says more of the others.
        return row

    def family(self, features: Iterable[Traits]) -> int:
        first = len(self.features)
        self.features += features
        return first

    def describe_cards(self, summaries: list[Row]) -> None:
        agent, traits = self.agent, self.traits
        held = [
            traits.held(kind, zone.HAND) | {f"role {row.get('role', 0)}": 1} if side is kind[0] else {}
            for (side, kind), row in zip(self.faces, summaries, strict=True)
        ]
        cards: list[Traits] = []
        for at, (side, kind) in enumerate(self.faces):
            kept, front = int(self.rules.face[at].kept), side is kind[0]
            alone = self.setting.copies[self.packing.owners[at]] == 1 and not self.setting.linked.copies_made
            places = {
                "held": held[at],
                "fielded": traits.on_board(side) if side.permanent or side.number < 0 else {},
                "buried": traits.held(kind, zone.GRAVEYARD) if front and kept >> zone.GRAVEYARD & 1 else {},
                "exiled": traits.held(kind, zone.EXILE) if front and kept >> zone.EXILE & 1 else {},
                "coming": held[at],
            }
            for place, found in places.items():
                shared = _named(place, found) | {f"{OWN}{place} {at}": _OWN} if found else {}
                again = (
                    {
                        f"{place} again": 0.5,
                        f"{place} sought again": found.get("sought", 0),
                        f"{OWN}{place} {at} again": _OWN,
                    }
                    if found
                    else {}
                )
                cards += shared, *[{} if alone else shared | again] * (COPIES - 1)
        agent.card_features = self.family(cards)
        agent.next_features = self.family(
            _named("next" + " later" * place, each, 0.7) | {f"{OWN}next {at} {place}": _OWN}
            for (at, each), place in product(enumerate(held), range(sizes.TOP_PLACES))
        )
        agent.charge_features = self.family(
            {f"charges {level}": 0.5, f"{OWN}charges {at} {level}": _OWN} if side.abilities else {}
            for (at, (side, _)), level in product(enumerate(self.faces), range(sizes.CHARGE_LEVELS))
        )
        # Whether a permanent is new or used. Of a source of mana, the totals say all that matters.
        agent.spent_features = self.family(
            {f"{OWN}spent {at} {used}": 0.7} if side.abilities or side.power else {}
            for (at, (side, _)), used in product(enumerate(self.faces), range(2))
        )
        agent.luck_features = self.family(
            _named("luck", held[face], _LUCK) | {f"{OWN}luck {face}": _LUCK} for face in self.packing.first_face
        )

    def describe_deck(self, summaries: list[Row]) -> Traits:
        """What a draw is likely to bring, as shares of the library, each scaled to differ by about 1 between decks."""
        copies = self.setting.copies
        cards = [(summaries[face], many) for face, many in zip(self.packing.first_face, copies, strict=True)]

        def share(counts: Callable[[Row], object]) -> float:
            return sum(many for row, many in cards if counts(row)) / sum(copies)

        covering = (
            share(partial(_covers_demand, at)) for at in range(1, DEMANDS) if total(self.agent.way[0].cost >> 8 * at)
        )
        traits = {
            "lands": 6 * (share(lambda row: row["land"]) - 0.37),
            "tapped lands": 6 * share(lambda row: row["land"] and not row["ready"]),
            "scarcest colour": 6 * (min(covering, default=0.3) - 0.3),
            **{f"role {role}": scale * share(partial(_has_role, role)) for role, scale in _ROLE_SCALES.items()},
        }
        return {name: min(weight, _MOST_UNUSUAL) for name, weight in traits.items()}

    def describe_step(self, first: int, left: int) -> Traits:
        """What is left of an ability that waits at this step, or at which part of the turn the game is."""
        steps, action = self.packing.written, self.packing.written[first].action
        if first in self.packing.turn_rows:
            name = "redraw" if first == self.rules.redraw_step else f"turn step {action}"
            return (
                {name: 1, f"{name} {left}": 0.5}
                if action in (book.DRAW, book.MAIN, book.CHOOSE, book.NEW_TURN, book.EVENT, book.YIELD)
                else {}
            )
        if action >= book.END or (left and action not in (book.DRAW, book.LOOK, book.CHOOSE, book.SEARCH)):
            return {}
        end = next(at for at in range(first, len(steps)) if steps[at].action == book.END)
        mana = sum(step.action == book.ADD_MANA for step in steps[first:end])
        rest = self.traits.doings(steps[first + (action in (book.DRAW, book.LOOK)) : end], 0)
        return (
            _named("then", rest | {"mana": min(mana, 3)}, 0.7)
            | up_to(f"at {action}", left + 1)
            | {f"{OWN}step {first}": _OWN}
        )

    def describe(self) -> None:
        rules, agent, setting = self.rules, self.agent, self.setting
        summaries = [
            self.summary(side, kind, spell) for (side, kind), spell in zip(self.faces, self.spells, strict=True)
        ]
        fill(agent.summary, summaries, "faces of cards")
        if self.target:
            self.describe_target(self.target, summaries)
        influence = "".join(str(tally.name)[-1] for tally in self.packing.tallies if "influence" in str(tally.name)[:9])
        agent.colours, agent.counts_life = (
            self.packing.mask("".join(setting.reads.colours) + influence),
            setting.reads.life,
        )
        agent.colour_counts[:] = [
            packed(bits >> at & 1 for at in range(book.COLOURS)) for bits in range(1 << book.COLOURS)
        ]
        weights = setting.goal.mean.turn_weights if setting.goal.mean else ()
        agent.ahead[: len(weights) + 1] = [
            sum(weights[max(0, turn - 1) :]) / rules.scale for turn in range(len(weights) + 1)
        ]
        self.describe_cards(summaries)
        agent.step_features = self.family(
            self.describe_step(*each) for each in product(range(len(self.packing.steps)), range(COPIES))
        )
        deck = self.describe_deck(summaries)
        agent.turn_features = self.family(
            {
                **_named("deck", deck, 0.7),
                **_named(f"deck {min(rules.turns - turn, 5)}", deck, 0.5),
                "always": 1,
                f"turn {min(turn, 9)}": 0.7,
                f"left {min(rules.turns - turn, 9)}": 0.7,
                f"{OWN}turn {turn}": 1,
            }
            for turn in range(rules.turns + 1)
        )
        agent.part_features = self.family({"part met": 1, f"{OWN}part {at}": 1} for at in range(rules.parts))
        agent.tally_features = self.family(
            up_to(f"tally {tally_trait(tally, self.traits.aimed)}", level + 1) | up_to(f"{OWN}tally {at}", level + 1)
            for (at, tally), level in product(
                enumerate([*self.packing.tallies][: sizes.TALLIES]), range(sizes.TALLY_LEVELS)
            )
        )
        self.describe_summaries({row["role"] for row in summaries if row.get("gauged")})

    def describe_target(self, target: Target, summaries: list[Row]) -> None:
        agent, steps = self.agent, self.packing.written
        target.fill_in(agent, self.faces, summaries)
        ends = [at for at, step in enumerate(steps) if step.action in (book.DRAW, book.LOOK, book.MAIN)]
        agent.waits_at[ends] = range(1, len(ends) + 1)
        # Cards and steps of one sort, which these words name, share what is learnt of them in each plight.
        cards = [
            f"{place} {row.get('role', 0)} {row['land']} {row['shuffles']} {aid.shows > 0} {aid.returns > 0}"
            * bool(side is kind[0] if place == "held" else side.permanent or side.number < 0)
            for at, ((side, kind), row) in enumerate(zip(self.faces, summaries, strict=True))
            for place, aid in (("held", agent.aid[2 * at]), ("fielded", agent.aid[2 * at + 1]))
        ]
        waits = (f"at {steps[at].action} {at in self.packing.turn_rows} {agent.pending[at].returns > 0}" for at in ends)
        target_features.describe(agent, self.family, cards, ["", *waits])

    def describe_summaries(self, roles: set[int]) -> None:
        agent, levels = self.agent, range(sizes.COLOUR_LEVELS)
        agent.mana_features = self.family(
            up_to(*pair) for pair in product(("mana", "now", "later"), range(sizes.MANA_LEVELS))
        )
        agent.spending_features = self.family(up_to("spendable", mana) for mana in range(sizes.MANA_LEVELS))
        agent.land_features = self.family(
            {**up_to("lands", lands), "drop": drop, "can drop": drop and lands > 0}
            for lands, drop in product(range(sizes.LAND_LEVELS), range(2))
        )
        ranks = [*map(self.traits.colours.index, self.packing.colours), *range(len(self.packing.colours), book.COLOURS)]
        agent.colour_features = self.family(
            up_to(f"have {ranks[colour]}", have)
            | up_to(f"coming {ranks[colour]}", min(3, have + coming))
            | up_to(f"open {ranks[colour]}", now)
            if agent.colours >> colour & 1
            else {}
            for colour, have, coming, now in product(range(book.COLOURS), levels, levels, range(3))
        )
        agent.gap_features = self.family(
            {f"{when} {role} gap {gap}": 0.7, f"{when} {role} fit {fit}": 0.5, f"{when} {role} {fit} {gap}": _OWN}
            if role in roles
            else {}
            for when, role, fit, gap in product(
                ("now", "later"), range(sizes.ROLES), range(sizes.FITS), range(sizes.GAPS)
            )
        )
        agent.damage_features = self.family(
            {f"damage {at} {step}": 0.3 for step in range(level, level + 8)} | {f"damage {at}": level / 12}
            for at, level in product(range(4), range(sizes.DAMAGE_LEVELS))
            if agent.damage_step
        )
        agent.life_features = self.family(
            up_to("life low", sizes.LIFE_LEVELS - 1 - level) for level in range(sizes.LIFE_LEVELS)
        )


def _first_values(name: str) -> Any:
    """A shared parameter that has no weights yet starts from small numbers that depend on its name alone."""
    bits = np.random.PCG64(crc32(name.encode())).random_raw(HIDDEN)
    return ((bits >> np.uint64(40)) / 2**23 - 1) * _FIRST_SPREAD


def new_agent(setting: Setting, weights: Weights) -> tuple[Agent, list[str]]:
    """The agent, and the name of each of its parameters."""
    describer = _Describer(setting)
    describer.describe()
    agent, features = describer.agent, describer.features
    numbers: dict[str, int] = {}
    links = [numbers.setdefault(name, len(numbers)) for traits in features for name in traits]
    within(max(len(features), len(numbers)), sizes.MAX_FEATURES, "features for the player to learn")
    within(len(links), sizes.MAX_LINKS, "traits for the player to learn")
    agent.features, agent.parameters = len(features), len(numbers)
    agent.first_link[1 : len(features) + 1] = np.cumsum([*map(len, features)])
    agent.link[: len(links)] = links
    agent.link_weight[: len(links)] = [weight for traits in features for weight in traits.values()]
    parameters, known = agent.parameter, weights.parameters
    for name, at in numbers.items():
        if name in known or not (known or name.startswith((OWN, "luck"))):
            parameters[at] = known[name] if name in known else _first_values(name)
    agent.output[:] = weights.output[np.minimum(np.arange(len(agent.output)), OUTPUT_ROWS - 1)]
    agent.squashed, agent.unit = sort_of(setting.goal) == "chance", 1.0
    agent.counts_casts = agent.squashed and all(count.zone == "cast" for count in setting.goal.counts)
    return agent, [*numbers]
