"""Reduced cards, written out as a `Rulebook`."""

from collections.abc import Iterable, Sequence
from itertools import combinations, count
from typing import Any

import numpy as np

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.costs import Payment
from oddsmith.decks.cards.game_rules import Rules
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_model import (
    EARNED,
    EXPIRE,
    TO_END,
    Amount,
    Kind,
    Mana,
    Step,
    Steps,
    Way,
)
from oddsmith.decks.goldfish.rules.card_reader import DRAW
from oddsmith.decks.goldfish.rules.conditions import MANA, Condition, Count, Lookup, chained
from oddsmith.decks.goldfish.rules.goal_parts import Goal, outcomes
from oddsmith.decks.goldfish.rules.reduction import Relevance, is_mana
from oddsmith.decks.goldfish.rules.state_layout import StateLayout, within, without_abilities

_MOST_CHANGING = 60


class Packing(StateLayout):
    """`rules` is the rulebook. The other attributes say what its numbers stand for."""

    def __init__(
        self, kinds: Sequence[Kind], copies: Sequence[int], turn_steps: Sequence[Steps], goal: Goal, reading: Relevance,
        game: Rules, turns: int,
    ) -> None:  # fmt: skip
        super().__init__(kinds, copies, turn_steps, goal, reading, game, turns)
        rules = self.rules
        self._raw: Any = np.asarray(rules)  # writing through a plain array is several times faster
        self.lists: list[int] = [0]
        self.plays: list[tuple[Way, int]] = []  # each with its kind, or -1 less its permanent
        self.steps: list[Step] = [Step(book.END)]
        self._effects: dict[tuple[Steps, int], int] = {}
        self._tests: dict[Condition, int] = {}
        self._amounts: dict[Amount | None, int] = {None: 0}
        self._counts: dict[Count, int] = {}
        self._sets: dict[tuple[bool, ...] | None, int] = {None: 0}
        self._test_rows, self._table_cells = count(1), 0
        rules.applies[0] = 1
        rules.first_turn, rules.later_turn = map(self._effect, turn_steps)
        rules.redraw = self._effect((*DRAW * max(game.hand), Step(book.SHUFFLE))) + 2 * max(game.hand)
        self._write_types()
        self._write_permanents()
        self._write_plays()
        self._write_goal()
        within(len(self.lists), book.MAX_LIST, "entries in its lists")
        rules.lists[: len(self.lists)] = self.lists
        rules.salt[: rules.width] = np.random.PCG64(0).random_raw(rules.width).view(np.int64)

    def _span(self, numbers: Iterable[int]) -> tuple[int, int]:
        listed = [*numbers]  # making these may add to the lists
        self.lists += listed
        return len(self.lists) - len(listed), len(self.lists)

    def _set(self, members: Members | None, faces: Iterable[int | None]) -> int:
        """The row of `applies` for those of `faces` that are among `members`."""
        if members is None:
            return 0
        row = tuple(face in members for face in faces)
        if row not in self._sets:
            within(len(self._sets) + 1, book.MAX_SETS, "sets of cards")
            self._raw["applies"][len(self._sets), : len(row)] = row
        return self._sets.setdefault(row, len(self._sets))

    def _count(self, counted: Count) -> int:
        if counted == MANA:
            return book.MANA
        if counted not in self._counts:
            at = self._counts[counted] = len(self._counts) + 1
            within(at + 1, book.MAX_KINDS, "different counts")
            self._raw["count"][at] = self._span(self.count_cells(counted))
        return self._counts[counted]

    def _amount(self, amount: Amount | None) -> int:
        if amount not in self._amounts and amount:
            at = self._amounts[amount] = len(self._amounts)
            within(at + 1, book.MAX_KINDS, "different amounts")
            terms = (n for counted, weight, cap in amount.terms for n in (self._count(counted), weight, cap))
            self._raw["amount"][at] = self._span([amount.base, *terms])
        return self._amounts[amount]

    def _axes(self, counts: Sequence[Count], shape: Sequence[int]) -> tuple[int, int]:
        return self._span(
            n for counted, length in zip(counts, shape, strict=True) for n in (self._count(counted), length)
        )

    def _test(self, condition: Condition) -> int:
        if condition not in self._tests:
            self._tests[condition] = chained(condition, self._write_test, book.ALWAYS, book.NEVER)
        return self._tests[condition]

    def _write_test(self, condition: Lookup, yes: int, no: int) -> int:
        at, first = next(self._test_rows), self._table_cells
        self._table_cells += len(condition.cells)
        within(at + 1, book.MAX_ROWS, "comparisons")
        within(self._table_cells, book.MAX_CELLS, "combinations of counts in its comparisons")
        self._raw["test"][at] = yes, no, first, self._axes(condition.counts, condition.shape)
        self._raw["tables"][first : self._table_cells] = condition.table.ravel()
        return at

    def _effect(self, steps: Steps, owner: int = -1) -> int:
        """The first step of an effect. `owner` is the permanent whose ability or upkeep it is."""
        key = steps, owner if steps and (steps[0].action == book.ATTACK or steps[0] == EXPIRE) else -1
        if steps and key not in self._effects:
            first = self._effects[key] = len(self.steps)
            self.steps += [*steps, Step(book.END)]
            within(len(self.steps), book.MAX_ROWS, "steps in its effects")
            for at, step in enumerate(steps):
                amount = len(steps) - at - 1 if step.amount == TO_END else step.amount
                target, among = (key[1], 0) if step.action == book.ATTACK else self._operands(step)
                target = self.rules.board + owner if step == EXPIRE else target
                per, test = self._amount(step.per), self._test(step.test)
                self._raw["step"][first + at] = step.action, amount, target, among, per, test
            self._raw["step"][first + len(steps)] = book.END, 0, first, 0, 0, book.ALWAYS
        return self._effects.get(key, 0)

    def _operands(self, step: Step) -> tuple[int, int]:
        if step.mana:
            return self.rules.pool + self.types[step.mana, -1], 0
        if step.influence:
            return self.rules.influence + self.colours.index(step.influence), 0
        if step.token:
            return self.permanents[step.token, -1], step.target
        if step.action == book.REMOVE:
            return step.target, self._set(step.among, (each.face for each, _ in self.permanents))
        return step.target, self._set(step.among, (kind.face for kind in self.kinds))

    def _write_types(self) -> None:
        rules, types, lasting = self.rules, len(self.types), [permanent for permanent, _ in self.permanents]
        gives, counted = self._raw["gives"][: len(self.spells), :types], self._raw["counted"][:types]
        for (mana, owner), at in self.types.items():
            if mana.colours is not None:
                gives[:, at] = book.GENERIC | self.mask(mana.colours)
            for cards, colours in mana.restricted:
                gives[[face in cards for face in self.spells], at] |= book.GENERIC | self.mask(colours)
            counted[at] = mana != Mana(None)
            rules.uses_up[at] = rules.board + owner if owner >= 0 and lasting[owner].used_up else 0
        if MANA not in self.reading.risky:
            crowded = any(each.zone == "board" for each in self.reading.risky)
            weak = np.array([owner < 0 for _, owner in self.types], bool)
            strong = ~((rules.uses_up[:types] > 0) & crowded)
            covered = (gives[:, :, None] & ~gives[:, None, :] == 0).all(axis=0)
            rules.weaker[:types, :types] = covered & weak[:, None] & strong

    def _write_permanents(self) -> None:
        rules, pool = self.rules, int(self.rules.pool)
        statics: dict[str, list[tuple[int, int, int]]] = {"discount": [], "anthem": [], "cast": [], "enters": []}
        for (each, home), at in self.permanents.items():
            tap = pool + self.types[each.tap, at] if each.tap else 0
            influence = (
                n for c in each.influence for n in (rules.influence + self.colours.index(c), self._most_influence(c))
            )
            self._raw["permanent"][at] = (
                self._span([tap] if tap else (pool + self.types[mana, -1] for mana in each.mana)),
                self._span(influence),
                tap,
                pool + self.types[each.tap, -1] if each.tap and self._floats(each) else 0,
                each.waits,
                each.attack is not None and not each.tap,
                each.attack or 0,
                self.cells.get(("attacking", at), 0),
                each.prowess,
                each.warcry,
                self._effect(each.upkeep, at),
                home,
            )
            for sort, cards, by, steps in each.statics:
                faces = self.spells if sort in ("discount", "cast") else [other.face for other, _ in self.permanents]
                statics[sort].append((at, by or self._effect(steps), self._set(cards, faces)))
        first = 0
        for rows, name in zip(
            statics.values(), ("discounts", "anthems", "cast_triggers", "enter_triggers"), strict=True
        ):
            within(first + len(rows), book.MAX_KINDS, "lasting abilities")
            self._raw["statics"][first : first + len(rows)] = rows
            self._raw[name], first = (first, first + len(rows)), first + len(rows)

    def _most_influence(self, colour: str) -> int:
        if any(counted.zone == "influence" for counted in self._ceilings):
            return book.UNCAPPED
        return max(sum(colour in pip for pip in payment.pips) for way in self._all_ways for payment in way.cost)

    def _write_plays(self) -> None:
        """What meets the goal comes first, then lands and mana, so that a search finds a win soon."""
        groups: list[tuple[int, int, Sequence[Way]]] = []
        for kind, at in self.kinds.items():
            groups.append((self.rules.hand + at, at, sorted(kind.ways, key=lambda way: not way.main)))
            if waiting := self.cells.get(("waiting", at)):
                groups.append(
                    (waiting, at, [way for way in kind.ways if way.main or (kind.commander and way.face is not None)])
                )
        for (each, _), at in self.permanents.items():
            if each.tap:
                groups.append((self.rules.pool + self.types[each.tap, at], -1 - at, each.abilities))

        def urgency(ways: Sequence[Way]) -> tuple[bool, bool, bool, int]:
            feeds = any(feed.counted != EARNED for way in ways for feed in way.feeds)
            return not feeds, not any(way.land for way in ways), not any(map(is_mana, ways)), -ways[0].price

        sources, landings = [], {}
        for source, owner, ways in sorted((group for group in groups if group[2]), key=lambda group: urgency(group[2])):
            sources += [source, len(self.plays), len(self.plays) + len(ways)]
            if source == self.rules.hand + owner and owner >= 0:
                lasting = [way for way in ways if way.main and (way.permanent or way.land)]
                landings[owner] = len(self.plays), len(self.plays) + len(lasting)
            for way in ways:
                self._write_play(source, owner, way)
        for kind, at in self.kinds.items():
            becomes, rally = self.kinds[kind.becomes or kind], self.cells.get(("rally", at), 0)
            self._raw["kind"][at] = landings.get(at, (0, 0)), becomes, self._test(kind.when), rally
        changing = sorted((kind for kind in self.kinds if kind.becomes), key=lambda kind: len(kind.forms))
        within(len(changing), _MOST_CHANGING, "kinds of card that become others")
        mana = [at for at, (way, owner) in enumerate(self.plays) if owner < 0 and is_mana(way)]
        self._raw["sources"] = self._span(sources)
        self._raw["changing"] = self._span(map(self.kinds.__getitem__, changing))
        self._raw["mana_plays"] = self._span(sorted(mana, key=lambda at: self.plays[at][0].price))

    def _write_play(self, source: int, owner: int, way: Way) -> None:
        within(len(self.plays) + 1, book.MAX_ROWS, "ways to play a card")
        own, permanent = -1 - owner, self.permanents[self._placed(way.permanent, owner)] if way.permanent else -1
        if way.once and not way.sacrifice:
            before, home = [*self.permanents][own]
            permanent = self.permanents[without_abilities(before), home]
        costs = [n for payment in way.cost for n in self._payment(payment)]
        feeds = [
            (book.SCORE, amount, each_turn, book.UNCAPPED)
            if counted == EARNED
            else (self.cells[counted], amount, each_turn, self._ceilings[counted])
            for counted, amount, each_turn in way.feeds
        ]
        if way.adventure:
            feeds.append((self.cells["waiting", owner], 1, 0, book.UNCAPPED))
        self._raw["play"][len(self.plays)] = (
            source,
            way.price,
            way.land,
            way.slow,
            way.eager,
            self._test(way.needs),
            self.cells["limit", way.limit] if way.limit else 0,
            self.spells[way.face],
            self._amount(way.less),
            self._span(costs),
            self._span(n for feed in feeds for n in feed),
            max(owner, -1),
            own if way.sacrifice or way.once else -1,
            permanent,
            self._test(way.tapped),
            self._effect(way.steps, own),
            way.prowess,
            any(step.action == book.LOOK for step in way.steps),
        )
        self.plays.append((way, owner))

    def demands(self, payment: Payment) -> list[tuple[int, int]]:
        """Each set of colours, as bits, and the number of the payment's symbols that only that set can meet."""
        pips = [*map(self.mask, payment.pips)]
        unions = {int(np.bitwise_or.reduce(some)) for size in range(1, 7) for some in combinations(set(pips), size)}
        return [(among, sum(not pip & ~among for pip in pips)) for among in sorted(unions)]

    def _payment(self, payment: Payment) -> tuple[int, ...]:
        demands = self.demands(payment)
        needed = [(among, n) for among, n in demands if not _splits(among, n, demands)]
        generic = payment.total - (0 if self.game.influence else len(payment.pips))
        return payment.total, generic, *self._span(n for demand in needed for n in demand)

    def _write_goal(self) -> None:
        rules, goal = self.rules, self.goal
        rules.parts = 0 if goal.life else len(goal.parts)  # a kill is seen as the damage is dealt
        for at, (condition, first, last) in enumerate(goal.parts[: rules.parts]):
            self._raw["part"][at] = self._test(condition), first, last
        rules.reached[: len(goal.reached)] = goal.reached
        if goal.mean:
            self._raw["ending"] = self._axes(goal.mean.counts, goal.mean.values.shape)
            rules.end_values[: goal.mean.values.size] = goal.mean.values.ravel()
        elif not goal.life:
            for turn in range(1, rules.turns + 1):
                open_parts = [at for at, part in enumerate(goal.parts) if part.last >= turn]
                settled = [len(outcomes(goal, met, open_parts)) == 1 for met in range(len(goal.reached))]
                rules.decided[turn, : len(settled)] = settled


def _splits(among: int, needed: int, demands: Sequence[tuple[int, int]]) -> bool:
    """True if a demand follows from a smaller one. Two that add up to it do not imply it, as a dual land meets both."""
    return any(other != among and not other & ~among and n >= needed for other, n in demands)
