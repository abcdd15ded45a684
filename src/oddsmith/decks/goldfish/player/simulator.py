"""A player for one setting: teaching it, and having it play."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from oddsmith.decks.cards.deck import Deck
from oddsmith.decks.counting.card_stream import slots_for
from oddsmith.decks.counting.opening_hands import Dealer, hands
from oddsmith.decks.counting.query_layout import Hand
from oddsmith.decks.goldfish.player import games
from oddsmith.decks.goldfish.player.agent import MAX_NODES, Singles
from oddsmith.decks.goldfish.player.features import new_agent
from oddsmith.decks.goldfish.player.games import Job, Room, play_games
from oddsmith.decks.goldfish.player.opening import FREE, MAX_KEYS, DealRules
from oddsmith.decks.goldfish.player.potential import fetchable, relaxation
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.setting import Setting
from oddsmith.decks.goldfish.rules.state_layout import within
from oddsmith.progress import progress

TRAINING_GAMES = 24_000

_ROUNDS = 25
_NODES = 300
_PAYMENTS = 3  # for a mean, whose plans are large, more than the first way to pay gains nothing
_RATE = 0.008
_HABIT = 0.0005
_NOISE = 0.05
_TRAINING_STEPS = 2_500_000  # about 3 seconds
_PLAIN_JOB = Job(0)
_TRAINING_SEED = 1 << 62
_LOG = 20_000
_SLICE = 2_000  # games between two looks at Ctrl-C


class KindRule(NamedTuple):
    """A player's own rule for keeping. It reads a hand by `groups`, and `group_of` gives the group of each kind."""

    group_of: Sequence[int]
    groups: int
    keeps: Callable[[Hand, int], object]

    def grouped(self, hand: Hand) -> Hand:
        return tuple(np.bincount(self.group_of, hand, self.groups).astype(int).tolist())


class Skill(NamedTuple):
    """What a player has learnt. It is small, and is sent to the workers."""

    embedding: Singles
    output: Singles
    unit: float
    deal_values: book.Floats


class Version(NamedTuple):
    """A deck, ready to be dealt."""

    deal: DealRules
    slots: book.Ints
    undealt: book.State


class Simulator:
    """The player takes up to `mulligans`, by `rule` if there is one. Each card lost takes `penalty` off a game."""

    def __init__(self, setting: Setting, mulligans: int, rule: KindRule | None = None, penalty: float = 0) -> None:
        self.setting, self.rules, self.mulligans, self.rule = setting, setting.rules, mulligans, rule
        self._skills: dict[tuple[int, int], Skill] = {}  # by the numbers of games that were asked for
        self._forget()
        deals = setting.deck.rules.deals(setting.on)
        self.penalties = np.array([penalty * (deals[0].size - deal.size + deal.bottom) for deal in deals])
        width, self.fetched = self.rules.width, fetchable(setting)
        self.room = Room(
            np.zeros((MAX_NODES, width), np.int32),
            np.zeros(width, np.int32),
            np.zeros(1 << 16, np.int64),
            np.zeros(1, np.int64),
            relaxation(setting, self.fetched),
            np.zeros((1, 0, width), np.int32),
        )

    def _forget(self) -> None:
        self.agent, self.skill = new_agent(self.setting), cast(Skill | None, None)
        self.agent.nodes, self.agent.unit = _NODES, 1.0
        self.agent.payments = 1 if self.setting.goal.mean else _PAYMENTS
        self.deal_values = np.zeros(len(self.setting.deck.rules.deals(self.setting.on)))

    def version(self, deck: Deck, dealer: Dealer, like: Sequence[Deck] = ()) -> Version:
        """`deck` has no card that the setting lacks. All the decks `like` it get nearly the same shuffles."""
        first, size = self.setting.counted((*like, deck)[0].entries), max(each.size for each in (*like, deck))
        copies = self.setting.counted(deck.entries)
        slots = slots_for(copies, first, size, self.setting.spare, self.fetched)
        return Version(self._deal_rules(dealer._replace(counts=copies)), slots, self.setting.undealt(deck))

    def resumed(self, version: Version, state: book.State) -> Version:
        """The games that go on from this state."""
        deal = book.blank(DealRules)
        deal.at_most[0] = 1.0
        return Version(deal, version.slots, state)

    def _deal_rules(self, dealer: Dealer) -> DealRules:
        deal, deals = book.blank(DealRules), dealer.rules.deals(dealer.on)
        deal.first, deal.last, deal.forced = dealer.taken, max(self.mulligans, dealer.taken), FREE
        deal.aside = dealer.rules.mulligan == "aside"
        if dealer.hand is not None:
            deal.known = True
            deal.hand[: sum(dealer.hand)] = np.repeat(np.arange(len(dealer.hand)), dealer.hand)
        for taken in range(deal.first, deal.last + 1):
            deal.cards[taken], deal.bottoms[taken], deal.at_most[taken] = deals[taken].size, deals[taken].bottom, 1.0
            if dealer.hand is None or taken > dealer.taken:
                demand = dealer.demand(taken)
                deal.demanded[taken, [*demand.kinds]], deal.at_most[taken, : demand.size + 1] = 1, demand.at_most
        if self.rule:
            self._write_rule(deal, dealer.counts, self.rule)
        return deal

    def _write_rule(self, deal: DealRules, copies: Hand, rule: KindRule) -> None:
        groups = rule.grouped(copies)
        keys = (np.random.PCG64(2).random_raw(len(groups) + len(deal.deal_key)) >> 8).astype(np.int64)
        deal.ruled, deal.card_key[: len(copies)], deal.deal_key[:] = True, keys[[*rule.group_of]], keys[len(groups) :]
        kept = [
            deal.deal_key[taken] + keys[: len(groups)] @ hand
            for taken in range(deal.first, deal.last + 1)
            for hand, _ in hands(groups, int(deal.cards[taken] - deal.bottoms[taken]))
            if rule.keeps(hand, taken)
        ]
        within(len(kept), MAX_KEYS, "hands that the rule keeps")
        deal.keys, deal.kept_keys[: len(kept)] = len(kept), sorted(kept)

    def play(self, version: Version, job: Job, count: int, room: Room | None = None) -> book.Floats:
        """A row for each game, with the columns of `games`."""
        results = np.zeros((count, games.COLUMNS))
        version.deal.values[: len(self.deal_values)] = self.deal_values
        self.room.tried[:] = 0  # or the seer would skip what it tried when it last played these games
        for first in range(0, count, _SLICE):
            some = job._replace(first=job.first + first)
            play_games(self.rules, self.agent, *version, room or self.room, some, results[first : first + _SLICE])
        results[:, [games.VALUE, games.EXPECTED]] -= self.penalties[results[:, [games.TAKEN]].astype(np.int64)]
        return results

    def values(self, version: Version, seed: int, numbers: range) -> book.Floats:
        """The value of each of these games."""
        return self.play(version, Job(seed, numbers.start), len(numbers))[:, games.VALUE].copy()

    def watched(self, version: Version, job: Job, count: int) -> tuple[book.Floats, book.State]:
        """The results of a few games, and by game and turn the state in which each turn ended."""
        assert count <= _SLICE
        ends = np.zeros((count, self.rules.turns, self.rules.width), np.int32)
        return self.play(version, job, count, self.room._replace(ends=ends)), ends

    def steps_taken(self, version: Version, job: Job, count: int) -> int:
        """How many states the player and the seer look at in these games."""
        before = int(self.agent.visited)
        self.play(version, job, count)
        return int(self.agent.visited) - before

    def logged(self, version: Version, job: Job) -> tuple[book.Floats, list[int]]:
        """One game's result, and each move and card in it."""
        log = np.zeros(_LOG, np.int64)
        return self.play(version, job, 1, self.room._replace(log=log))[0], log[1 : log[0] + 1].tolist()

    def train(
        self, versions: Sequence[Version], count: int = TRAINING_GAMES, job: Job = _PLAIN_JOB, most: int = 0
    ) -> Skill:
        """Learn from `count` games, or up to `most` if they are short, shared among these versions.

        They are never the games that are then measured.
        """
        if (key := (count, most)) in self._skills:
            self.adopt(self._skills[key])
            return self._skills[key]
        if self.skill:
            self._forget()
        agent, job = self.agent, job._replace(seed=_TRAINING_SEED)
        agent.habit = 1.0
        before, first = int(agent.visited), self.play(versions[0], job, 200)[:, games.VALUE]
        count = max(count, min(most, _TRAINING_STEPS * 200 // (1 + int(agent.visited) - before)))
        agent.unit = (
            1.0 if agent.squashed else max(math.sqrt(mean_and_variance(first)[1]), abs(math.fsum(first)) / 800, 0.01)
        )
        each = -(-count // (_ROUNDS * len(versions) * 16)) * 16
        for done in range(_ROUNDS):
            progress("Learning to play the deck", done, _ROUNDS)
            left = 1 - done / _ROUNDS
            agent.rate, agent.noise = _RATE * left, _NOISE * left * agent.unit
            agent.habit = agent.unit * (_HABIT + 0.05 * max(0.0, 1 - done / 2))
            for at, version in enumerate(versions):
                self.play(version, job._replace(first=(done * len(versions) + at) * each + 200), each)
            agent.rate = agent.noise = 0.0
            if done % 4 == 0:
                self._value_deals(versions[0], job, 4_000 if done == _ROUNDS - 1 else 200)
        progress("Learning to play the deck", _ROUNDS, _ROUNDS)
        embedding, output = agent.embedding[: agent.features].copy(), agent.output.copy()
        self.skill = self._skills[key] = Skill(embedding, output, float(agent.unit), self.deal_values)
        return self.skill

    def _value_deals(self, version: Version, job: Job, count: int) -> None:
        """What the player expects from each later deal, the last one first, as the bar for keeping the one before."""
        deal = version.deal
        first, known = deal.first, deal.known
        for taken in range(deal.last, first, -1) if not deal.aside and not deal.ruled else ():
            deal.first, deal.known = taken, False
            expected = self.play(version, Job(job.seed + taken, plays=False), count)[:, games.EXPECTED]
            self.deal_values[taken] = math.fsum(expected) / count + self.penalties[taken - 1]
        deal.first, deal.known = first, known

    def adopt(self, skill: Skill) -> None:
        agent = self.agent
        agent.embedding[: agent.features], agent.output[:], agent.unit, self.deal_values = skill
        agent.habit, self.skill = _HABIT * skill.unit, skill


def mean_and_variance(values: book.Floats) -> tuple[float, float]:
    """To the same bits on any machine, which numpy's sums are not."""
    mean = math.fsum(values) / len(values)
    return mean, math.fsum((values - mean) ** 2) / len(values)
