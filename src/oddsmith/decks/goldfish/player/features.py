"""A new player for a setting: the features by which it sees a state, and its weights before it has learnt anything.

A feature is described by named parameters with weights. Cards share the parameters of what they do, such as being a
land that makes green, so what is learnt of one card carries over to the others of a singleton deck.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations, product

import numpy as np

from oddsmith.decks.goldfish.player import agent as sizes
from oddsmith.decks.goldfish.player.agent import AMOUNT, HIDDEN, SECOND, Agent
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_model import EARNED, Kind, Mana, Permanent, Step, Way, pieces
from oddsmith.decks.goldfish.rules.setting import Setting
from oddsmith.decks.goldfish.rules.state_layout import within

Traits = Mapping[Hashable, float]

_WANTED, _SCORING, _RAMP, _CARDS, _OTHER = range(1, sizes.ROLES)
_OWN = 0.5  # the weight of a feature's own parameter


def _up_to(name: Hashable, level: int) -> dict[Hashable, float]:
    """A number as steps, so that neighbouring values share most of what is learnt."""
    return {(name, step): 0.5 for step in range(1, level + 1)}


def _named(name: Hashable, traits: Traits) -> dict[Hashable, float]:
    return {(name, trait): weight for trait, weight in traits.items()}


def _steps(way: Way) -> list[Step]:
    return [piece for piece in pieces(way) if isinstance(piece, Step)]


class _Describer:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.packing, self.rules = setting, setting.packing, setting.rules
        self.agent = book.blank(Agent)
        self.features: list[Traits] = []
        self.kinds = [*self.packing.kinds]
        self.cells: dict[int, Traits] = {}
        self.target_pips: Iterable[str] = ()

    def family(self, features: Iterable[Traits]) -> int:
        first = len(self.features)
        self.features += features
        return first

    def _bytes(self, colours: Iterable[str]) -> int:
        return sum(1 << 8 * self.packing.colours.index(colour) for colour in colours)

    def _yield(self, permanent: Permanent, deep: bool = True) -> tuple[int, str]:
        """The mana that a permanent is good for in a turn, and its colours. A fetch land counts as what it can find."""
        plain = [*permanent.mana, *([permanent.tap] if permanent.tap and permanent.tap != Mana(None) else [])]
        amount, colours = len(plain), "".join(map(_colours, plain)) + permanent.influence
        for way in permanent.abilities:
            made, more = self._made(way, deep)
            if made - way.price >= amount and made:
                amount, colours = max(amount, made - way.price), colours + "".join(sorted({*more} - {*colours}))
        return amount, colours

    def _made(self, way: Way, deep: bool = True) -> tuple[int, str]:
        """The mana that the effect of a play brings, at once or as permanents."""
        amount, colours = 0, ""
        for step in way.steps:
            if step.mana:
                amount, colours = amount + step.amount * (2 if step.per else 1), colours + _colours(step.mana)
            elif step.token:
                made, more = self._yield(step.token, False)
                amount, colours = amount + made * step.amount, colours + more
            elif step.action == book.FIND and deep:
                lands = [
                    self._yield(each.permanent, False)
                    for kind in self.kinds
                    if step.among is None or kind.face in step.among
                    for each in kind.ways
                    if each.land and each.permanent
                ]
                amount += bool(lands) and step.target in (book.TO_BOARD, book.TO_BOARD_TAPPED)
                colours += "".join(more for _, more in lands)
        return amount, "".join(sorted({*colours}))

    def _way_traits(self, way: Way) -> dict[Hashable, float]:
        steps = _steps(way)
        mana, colours = self._yield(way.permanent) if way.permanent else (0, "")
        made, more = self._made(way)
        traits: Counter[Hashable] = Counter({("colour", colour): 1 for colour in colours + more})
        traits.update({"mana": min(mana, 4), "made": min(made, 4), "tapped": way.tapped is True, "spell": not way.land})
        traits.update({"maybe tapped": not isinstance(way.tapped, bool), "needs": way.needs is not True})
        traits.update({("does", step.action, step.target): 1 for step in steps if step.action != book.ADD})
        traits.update({("price", min(way.price, 8), mana + made > 0): not way.land})
        scaled: dict[Hashable, float] = {
            "draws": min(4, sum(step.action == book.TAKE for step in steps)) / 2,
            "burn": self._burn(way) / self._damage_unit(),
            "attack": ((way.permanent and way.permanent.attack) or 0) / self._damage_unit(),
            "earns": sum(f.amount + f.each_turn for f in way.feeds if f.counted == EARNED) / self.rules.scale / 4,
        }
        return {"land": way.land, **traits, **{key: max(-3, min(3, value)) for key, value in scaled.items()}}

    def _damage_unit(self) -> int:
        return 3 * max(1, int(self.agent.damage_step))

    def _burn(self, way: Way) -> int:
        haste = way.permanent.attack or 0 if way.permanent and not way.permanent.waits else 0
        return sum(step.amount for step in way.steps if step.hurts) + haste

    def describe_card(self, kind: Kind, cell: int) -> Traits:
        agent, at = self.agent, cell - self.rules.pool
        lands, spells = [way for way in kind.ways if way.land], [way for way in kind.ways if not way.land]
        traits: dict[Hashable, float] = {"card": 1, "plays": bool(kind.ways)}
        for way in kind.ways:
            traits |= {key: weight for key, weight in self._way_traits(way).items() if weight}
        colours = "".join(self._yield(way.permanent)[1] for way in lands if way.permanent)
        agent.in_hand[at] = self._bytes({*colours}) + (bool(lands) << AMOUNT)
        agent.prior[at] = 0.5 * bool(kind.ways)
        if spells:
            spell = max(spells, key=lambda way: (bool(way.feeds), -way.price))
            ramp = (self._yield(spell.permanent)[0] if spell.permanent else 0) + self._made(spell)[0]
            wanted = any(feed.counted != EARNED and self._asked(feed.counted) for feed in spell.feeds)
            cards = any(step.action in (book.LOOK, book.FIND, book.MARKET) for step in _steps(spell))
            roles = {_WANTED: wanted, _RAMP: ramp, _SCORING: spell.feeds or self._burn(spell), _CARDS: cards}
            role = next(filter(roles.get, roles), _OTHER)
            pips = [pip for pip in spell.cost[0].pips if len(pip) == 1] if spell.cost else []
            agent.role[at], agent.price[at] = role, spell.price
            agent.pips[at], agent.burn[at] = self._bytes(pips), self._burn(spell)
            agent.in_hand[at] += (ramp > 0 and not lands) << SECOND
            agent.prior[at] += wanted
            traits["role", role] = 1
            if wanted and not self.setting.goal.mean and (not agent.target or spell.price >= agent.price[agent.target]):
                agent.target, self.target_pips = at, spell.cost[0].pips if spell.cost else ()
        return traits

    def _asked(self, counted: object) -> bool:
        return not self.setting.goal.mean and counted in self.setting.goal.counts

    def describe_permanent(self, permanent: Permanent, cell: int) -> Traits:
        agent, at = self.agent, cell - self.rules.pool
        mana, colours = self._yield(permanent)
        lasting = 0 if permanent.used_up else min(mana, 8)
        agent.on_board[at] = self._bytes(colours) + (lasting << AMOUNT)
        agent.power[at] = permanent.attack or 0
        agent.prior[at] = 0.6 + (0.2 if permanent.used_up else 1) * mana + 0.05 * len({*colours})
        traits: dict[Hashable, float] = {("colour", colour): 0.5 for colour in colours}
        traits |= {"permanent": 0.5, ("mana", permanent.used_up): min(mana, 4) / 2, "upkeep": bool(permanent.upkeep)}
        traits |= {("static", static.sort): 1 for static in permanent.statics}
        traits |= {("use", step.action): 1 for way in permanent.abilities for step in way.steps}
        return traits | {"attack": min(3, (permanent.attack or 0) / self._damage_unit())}

    def describe_cells(self) -> None:
        rules, agent = self.rules, self.agent
        for (mana, owner), at in self.packing.types.items():
            amount, colours = (1, _colours(mana)) if owner < 0 else self._yield([*self.packing.permanents][owner][0])
            agent.in_pool[at] = self._bytes({*colours}) + (min(amount, 8) << AMOUNT)
        for kind, at in self.packing.kinds.items():
            self.cells[rules.hand + at] = _named("hand", self.describe_card(kind, rules.hand + at))
        for kind, at in self.packing.kinds.items():
            if cell := self.packing.cells.get(("waiting", at)):
                self.cells[cell] = _named("hand", self.describe_card(kind, cell))
        for (permanent, _), at in self.packing.permanents.items():
            self.cells[rules.board + at] = _named("board", self.describe_permanent(permanent, rules.board + at))
        for counted, cell in self.packing.cells.items():
            if self._asked(counted):
                agent.prior[cell - rules.pool] = 3

    def describe_demands(self) -> None:
        """Colours can be paid just if each set of them has enough sources (Hall's theorem), so count those."""
        agent, rules = self.agent, self.rules
        pips = [{*pip} for pip in self.target_pips]
        unions = {frozenset().union(*some) for size in range(1, 6) for some in combinations(pips, size)}
        sets = sorted(
            unions, key=lambda among: (len(among) not in (1, max(map(len, unions))), len(among), sorted(among))
        )
        agent.demands = len(sets := sets[: sizes.DEMANDS])
        sources = {rules.board + at: [self._yield(each)] for (each, _), at in self.packing.permanents.items()}
        for kind, at in self.packing.kinds.items():
            lasting = [self._yield(way.permanent) for way in kind.ways if way.permanent]
            sources[rules.hand + at] = [*lasting, *map(self._made, kind.ways)]
        for at, among in enumerate(sets):
            agent.demand[at] = sum(pip <= among for pip in pips)
            for cell, each in sources.items():
                made = max((max(1, min(mana, 2)) for mana, colours in each if among & {*colours}), default=0)
                agent.covers[cell - rules.pool, at // 8] += made << 8 * (at % 8)

    def describe_step(self, first: int) -> Traits:
        """What is left of an effect."""
        traits: Counter[Hashable] = Counter()
        for step in self.packing.steps[first:]:
            if step.action == book.END:
                break
            traits["next", step.action, step.target * (step.action != book.ADD)] += 1
            traits["looks"] += min(step.amount, 4) * (step.action == book.OPEN)
        begins = any(0 <= first - start < 3 for start in (self.rules.first_turn, self.rules.later_turn) if start)
        return {**{key: min(n, 6) / 2 for key, n in traits.items()}, ("turn begins", begins): 1}

    def describe(self) -> None:
        rules, agent, colours = self.rules, self.agent, self.packing.colours
        agent.damage_step = -(-rules.most_damage // (sizes.DAMAGE_LEVELS - 1))
        agent.colours = self.packing.mask(self.setting.reading.colours)
        self.describe_cells()
        self.describe_demands()
        agent.cell_features = self.family(
            {**self.cells.get(cell, {}), ("cell", cell): _OWN, ("copy", cell, copy): _OWN}
            if cell >= rules.pool + rules.types
            else {}
            for cell, copy in product(range(rules.pool, rules.market), range(sizes.COPIES))
        )
        agent.top_features = self.family(
            {
                **_named("top", self.cells[rules.hand + kind]),
                ("on top", kind): _OWN,
                ("place", place): 1,
                ("place", kind, place): _OWN,
            }
            for kind, place in product(range(rules.kinds), range(3))
        )
        agent.step_features = self.family(
            {**self.describe_step(at), ("step", at): _OWN} for at in range(len(self.packing.steps))
        )
        agent.turn_features = self.family({"always": 1, ("turn", turn): 1} for turn in range(rules.turns + 1))
        agent.part_features = self.family({("part", at): 1} for at in range(rules.parts))
        agent.mana_features = self.family(
            _up_to(*pair) for pair in product(("mana", "now", "later"), range(sizes.MANA_LEVELS))
        )
        agent.land_features = self.family(
            {**_up_to("lands", lands), "drop": drop, "can drop": drop and lands > 0}
            for lands, drop in product(range(sizes.LAND_LEVELS), range(2))
        )
        levels = range(sizes.COLOUR_LEVELS)
        agent.colour_features = self.family(
            _up_to(("have", colour), have)
            | _up_to(("coming", colour), min(3, have + coming))
            | _up_to(("now", colour), now)
            if colour < len(colours) and agent.colours >> colour & 1
            else {}
            for colour, have, coming, now in product(range(6), levels, levels, range(3))
        )
        roles = {*agent.role[: rules.market - rules.pool].tolist()} - {0}
        agent.gap_features = self.family(
            {(when, role, "gap", gap): 0.7, (when, role, "fit", fit): 0.5, (when, role, fit, gap): _OWN}
            if role in roles
            else {}
            for when, role, fit, gap in product(
                ("now", "later"), range(sizes.ROLES), range(sizes.FITS), range(sizes.GAPS)
            )
        )
        agent.target_features = self.family(
            {
                **_up_to("short", gap),
                ("fit", fit, left): 0.7,
                ("held", held, left): 0.7,
                ("gap", gap, left, ramp > 0): 0.7,
            }
            for fit, held, left, gap, ramp in product(
                range(sizes.FITS), range(2), range(sizes.SPANS), range(sizes.GAPS), range(3)
            )
            if agent.target
        )
        agent.demand_features = self.family(
            {("tight", scope, at): _OWN, ("lacks", scope, at): _OWN * lacks} if at < agent.demands else {}
            for scope, at, lacks in product(range(2), range(sizes.DEMANDS), range(2))
        )
        agent.lack_features = self.family(
            {**_up_to(("lack", scope), lack), ("lack", scope, left, lack): 0.7}
            for scope, left, lack in product(range(2), range(sizes.SPANS), range(sizes.LACKS))
            if agent.demands
        )
        agent.damage_features = self.family(
            {("damage", at, step): 0.3 for step in range(level, min(level + 8, sizes.DAMAGE_LEVELS + 4))}
            | {("damage", at): level / 12}
            for at, level in product(range(4), range(sizes.DAMAGE_LEVELS))
            if agent.damage_step
        )


def _colours(mana: Mana) -> str:
    return "".join(sorted({*(mana.colours or ""), *(colour for _, colours in mana.restricted for colour in colours)}))


def new_agent(setting: Setting) -> Agent:
    describer = _Describer(setting)
    describer.describe()
    agent, numbers = describer.agent, dict[Hashable, int]()
    links = [
        [(numbers.setdefault(name, len(numbers)), weight) for name, weight in traits.items() if weight]
        for traits in describer.features
    ]
    flat = [link for each in links for link in each]
    within(max(len(links), len(numbers)), sizes.MAX_FEATURES, "features for a player to learn")
    within(len(flat), sizes.MAX_LINKS, "traits for a player to learn")
    agent.features, agent.parameters = len(links), len(numbers)
    agent.first_link[1 : len(links) + 1] = np.cumsum([*map(len, links)])
    agent.link[: len(flat)], agent.link_weight[: len(flat)] = zip(*flat, strict=True)
    noise = (np.random.PCG64(1).random_raw((len(numbers) + 1, HIDDEN)) >> 40) / 2.0**23 - 1
    agent.parameter[: len(numbers)] = 0.05 * noise[1:]
    agent.parameter[numbers["always"]] = 0.2 + 0.3 * noise[0]
    agent.output[:, :HIDDEN] = np.resize([0.15, -0.15], HIDDEN)
    agent.squashed = not setting.goal.life and not setting.goal.mean
    return agent
