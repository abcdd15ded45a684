"""Which cell of a state holds what: the kinds of card, the permanents and the types of mana, each with its number."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from oddsmith.decks.cards.game_rules import Rules
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_model import (
    Kind,
    Mana,
    Permanent,
    Step,
    Steps,
    Way,
    pieces,
)
from oddsmith.decks.goldfish.rules.conditions import DAMAGE_DEALT, MANA, Count, lookups
from oddsmith.decks.goldfish.rules.goal_parts import Goal
from oddsmith.decks.goldfish.rules.reduction import Relevance, is_attack, is_mana, score_scale
from oddsmith.errors import OddsmithError

T = TypeVar("T", bound=Hashable)

_MOST_DEPTH = 24
SENDS = (book.PICK, book.FIND, book.SHED)

Placed = tuple[Permanent, int]  # a permanent, and its kind in hand if it can go back there, else -1


def within(number: int, limit: int, what: str) -> None:
    if number > limit:
        cause = f"this game has {number:,} {what}, past the limit of {limit:,}"
        raise OddsmithError(cause, "Ask about a nearer turn, or describe fewer cards.")


def _numbered(things: Iterable[T]) -> dict[T, int]:
    return {thing: at for at, thing in enumerate(dict.fromkeys(things))}


def without_abilities(permanent: Permanent) -> Permanent:
    """What is left after an ability that works `once`: it can still attack, and tap for mana."""
    kept = tuple(way for way in permanent.abilities if not way.once and (is_mana(way) or is_attack(way)))
    if permanent.tap != Mana(None) or any(map(is_mana, kept)):
        return permanent._replace(abilities=kept)
    return permanent._replace(abilities=(), tap=None, waits=permanent.waits and permanent.attack is not None)


class StateLayout:
    """`rules` is a rulebook that has only its sizes and zones so far.

    `kinds` must hold every form of each kind, and `copies` how many of each there can be.
    """

    def __init__(
        self, kinds: Sequence[Kind], copies: Sequence[int], turn_steps: Sequence[Steps], goal: Goal, reading: Relevance,
        game: Rules, turns: int,
    ) -> None:  # fmt: skip
        self.kinds, self.goal, self.reading, self.game = _numbered(kinds), goal, reading, game
        self.turn_steps = turn_steps
        self.colours = "".join(dict.fromkeys(game.colours + "C"))
        self.rules = rules = book.blank(book.Rulebook)
        everything = [*pieces(*kinds, *(step for steps in turn_steps for step in steps))]
        self._all_ways = [piece for piece in everything if isinstance(piece, Way)]
        self._all_steps = [piece for piece in everything if isinstance(piece, Step)]
        self._returnable = [s.among for s in self._all_steps if (s.action, s.target) == (book.REMOVE, book.TO_HAND)]
        self.permanents = _numbered(self._find_permanents())
        self.types = _numbered(sorted(dict.fromkeys(self._find_types()), key=self._flexibility))
        self.spells = _numbered([None, *(way.face for way in self._all_ways)])
        within(max(len(kinds), len(self.permanents)), book.MAX_KINDS, "kinds of card")
        within(len(self.types), book.MAX_TYPES, "types of mana")
        within(len(self.spells), book.MAX_SETS, "kinds of spell")
        rules.turns, rules.life, rules.scale = turns, goal.life, score_scale(goal)
        rules.kinds, rules.permanents, rules.types = len(kinds), len(self.permanents), len(self.types)
        rules.uses_influence, rules.reads_mana = game.influence, MANA in reading.counts
        self._ceilings = self._find_ceilings()
        rules.most_damage = self._ceilings.get(DAMAGE_DEALT, 0)
        self._lay_out(copies)

    def _placed(self, permanent: Permanent, kind: int) -> Placed:
        return permanent, kind if any(cards is None or permanent.face in cards for cards in self._returnable) else -1

    def _find_permanents(self) -> Iterable[Placed]:
        found = [(way.permanent, at) for kind, at in self.kinds.items() for way in kind.ways if way.permanent]
        for permanent, kind in (*found, *((step.token, -1) for step in self._all_steps if step.token)):
            yield self._placed(permanent, kind)
            if any(way.once for way in permanent.abilities):
                yield self._placed(without_abilities(permanent), kind)

    def _find_types(self) -> Iterable[tuple[Mana, int]]:
        """Each type is some mana, and the permanent whose tap it is, or -1."""
        yield from ((step.mana, -1) for step in self._all_steps if step.mana)
        for (permanent, _), at in self.permanents.items():
            yield from ((mana, -1) for mana in permanent.mana)
            if permanent.tap:
                yield permanent.tap, at
                if self._floats(permanent):
                    yield permanent.tap, -1

    def _floats(self, permanent: Permanent) -> bool:
        removed = (step.among for step in self._all_steps if step.action == book.REMOVE)
        pays = permanent.tap is not None and permanent.tap != Mana(None) and not permanent.used_up
        return pays and any(cards is None or permanent.face in cards for cards in removed)

    def _flexibility(self, of: tuple[Mana, int]) -> tuple[bool, int, int, bool]:
        mana, owner = of
        used_up = owner >= 0 and [*self.permanents][owner][0].used_up
        return used_up, -1 if mana.colours is None else len(mana.colours), len(mana.restricted), owner >= 0

    def _find_ceilings(self) -> dict[Count, int]:
        """Past its ceiling, more of a count makes no difference."""
        conditions = [*self.goal.conditions, *(kind.when for kind in self.kinds), *(s.test for s in self._all_steps)]
        conditions += [condition for way in self._all_ways for condition in (way.needs, way.tapped)]
        axes = [
            pair for each in conditions for test in lookups(each) for pair in zip(test.counts, test.shape, strict=True)
        ]
        if self.goal.mean:
            axes += zip(self.goal.mean.counts, self.goal.mean.values.shape, strict=True)
        amounts = [*(way.less for way in self._all_ways), *(step.per for step in self._all_steps)]
        axes += [(term.counted, term.cap + 1) for each in amounts if each for term in each.terms]
        ceilings: dict[Count, int] = {}
        for counted, length in axes:
            ceilings[counted] = max(ceilings.get(counted, 0), length - 1)
        return ceilings

    def _lay_out(self, copies: Sequence[int]) -> None:
        rules, kinds, steps = self.rules, len(self.kinds), self._all_steps
        lasting = [permanent for permanent, _ in self.permanents]
        nested = sum(bool(each.upkeep) + 2 * sum(bool(static.steps) for static in each.statics) for each in lasting)
        rules.most_depth = min(_MOST_DEPTH, 2 + nested + 3 * any(s.action in SENDS for s in steps))
        put_back = [
            copies[at]
            * sum(isinstance(p, Step) and p.target == book.TO_TOP and p.action in SENDS for p in pieces(kind))
            for kind, at in self.kinds.items()
        ]
        rules.most_tops = max([1, *(s.amount for s in steps if s.action == book.LOOK)]) + min(sum(put_back), 16)
        self.cells: dict[object, int] = {}
        width = book.STACK + int(rules.most_depth)

        def zone(size: int) -> int:
            nonlocal width
            width += size
            return width - size

        def own_cells(keys: Iterable[object]) -> None:
            self.cells |= {key: zone(1) for key in dict.fromkeys(keys)}

        read = sorted(self._ceilings, key=lambda counted: (counted.zone, sorted(counted.members)))
        rules.top, rules.pool = zone(int(rules.most_tops)), zone(len(self.types))
        own_cells(("limit", way.limit) for way in self._all_ways if way.limit)
        own_cells(counted for counted in read if counted.zone == "played")
        boosted = self.reading.boosted
        own_cells(
            ("attacking", at)
            for at, each in enumerate(lasting)
            if each.attack is not None and (each.prowess or any(each.face in cards for cards in boosted))
        )
        rules.hand = zone(kinds)
        own_cells(
            ("waiting", at) for kind, at in self.kinds.items() if kind.commander or any(w.adventure for w in kind.ways)
        )
        rules.board, rules.influence = zone(len(lasting)), zone(6 * self.game.influence)
        own_cells(counted for counted in read if counted.zone in ("cast", "spent", "tempo"))
        own_cells(("rally", at) for kind, at in self.kinds.items() if kind.rallies)
        rules.market = zone(kinds * any(step.action == book.MARKET for step in steps))
        rules.deck, rules.bottom = zone(kinds), zone(kinds)
        rules.width = width
        within(width, book.MAX_WIDTH, "cells in a state")

    def mask(self, colours: Iterable[str]) -> int:
        return sum(1 << self.colours.index(colour) for colour in set(colours))

    def count_cells(self, counted: Count) -> list[int]:
        rules, members = self.rules, counted.members
        match counted.zone:
            case "hand":
                return [rules.hand + at for kind, at in self.kinds.items() if kind.face in members]
            case "board":
                return [rules.board + at for (each, _), at in self.permanents.items() if each.face in members]
            case "influence":
                return [rules.influence + colour for colour in members] * self.game.influence
        return [{"turn": book.TURN, "damage": book.DAMAGE}.get(counted.zone) or self.cells[counted]]
