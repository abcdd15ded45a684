"""A player for one setting, and having it play. Once it has its skill, any number of threads may use it at once."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, cast

import numpy as np

from oddsmith.decks.cards.deck import Deck
from oddsmith.decks.counting.card_stream import slots_for
from oddsmith.decks.counting.opening_hands import Dealer, hands
from oddsmith.decks.counting.query_layout import Hand
from oddsmith.decks.goldfish.player import games
from oddsmith.decks.goldfish.player.agent import MAX_HAND, Agent, Desk, Trace
from oddsmith.decks.goldfish.player.features import Weights, new_agent, shipped, sort_of
from oddsmith.decks.goldfish.player.games import Job, Logged, Notebook, TurnEnd, play_games
from oddsmith.decks.goldfish.player.opening import FREE, MAX_KEYS, DealRules
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.state import Move, State
from oddsmith.decks.goldfish.setting.setting import Setting
from oddsmith.decks.goldfish.setting.tables import within
from oddsmith.support.records import Floats, Ints, Singles, blank, blanks, copied

HABIT = 0.0005
OTHER_HANDS = 12  # against which the luck of a hand is measured


class _Effort(NamedTuple):
    """The states of a plan while the player learns and once it has, its doubt, and the ways to pay that it tries."""

    learning_nodes: int
    nodes: int
    doubt: float
    payments: int


# Where every card counts, plans are large and their lines nearly alike, so that more of them gain little.
_EFFORTS = {"chance": _Effort(300, 600, 0.1, 2), "kill": _Effort(200, 200, 0.15, 2), "mean": _Effort(150, 150, 0.04, 1)}
_LOG = 1_500
_SLICE = 1_000  # games between two looks at Ctrl-C
_NO_NOTES = Notebook(blanks(TurnEnd, 0), blanks(Logged, 0), blanks(Trace, 0))
_NO_RESULTS = np.zeros((0, games.COLUMNS))

_thread = threading.local()


def _desks() -> tuple[Desk, Desk]:
    """This thread's desk, and its spare one."""
    if not hasattr(_thread, "desks"):
        _thread.desks = blank(Desk), blank(Desk)
    desks: tuple[Desk, Desk] = _thread.desks
    return desks


class KindRule(NamedTuple):
    """A player's own rule for keeping. It reads a hand by `groups`, and `group_of` gives the group of each kind."""

    group_of: Sequence[int]
    groups: int
    keeps: Callable[[Hand, int], object]

    def grouped(self, hand: Hand) -> Hand:
        return tuple(np.bincount(self.group_of, hand, self.groups).astype(int).tolist())


class Skill(NamedTuple):
    """What a player has learnt. It is small, and is sent to a cluster's workers."""

    embedding: Singles
    output: Singles
    unit: float
    doubt: float
    hope: float
    deal_values: Floats
    looks_ahead: bool


class Version(NamedTuple):
    """A deck, ready to be dealt."""

    deal: DealRules
    slots: Ints
    undealt: State


class Played(NamedTuple):
    """A row of `results` for each game, with the columns of `games`, and the states that player and seer visited."""

    results: Floats
    steps: int
    seer_steps: int

    @property
    def values(self) -> Floats:
        return self.results[:, games.VALUE]

    @property
    def luck(self) -> Floats:
        return self.results[:, games.LUCK]


class Simulator:
    """The player takes up to `mulligans`, by `rule` if there is one. It starts from `weights`, or the shipped ones."""

    def __init__(
        self, setting: Setting, mulligans: int, rule: KindRule | None = None, weights: Weights | None = None
    ) -> None:
        self.setting, self.rules, self.mulligans, self.rule = setting, setting.rules, mulligans, rule
        self.agent, self.parameter_names = new_agent(setting, weights or shipped(sort_of(setting.goal)))
        self._effort = effort = _EFFORTS[sort_of(setting.goal)]
        self.agent.nodes, self.agent.doubt, self.agent.payments = effort.learning_nodes, effort.doubt, effort.payments
        self.deal_values = np.zeros(len(setting.deck.rules.deals(setting.on)))
        self._fetched, self._spare = _fetchable(setting), setting.spare
        self.skill: Skill | None = None
        self._adopting = threading.Lock()

    def adopt(self, skill: Skill) -> None:
        with self._adopting:
            if skill is not self.skill:
                agent = self.agent
                agent.embedding[: agent.features], agent.output[:] = skill.embedding, skill.output
                agent.unit, agent.doubt, agent.hope = skill.unit, skill.doubt, skill.hope
                agent.nodes, self.deal_values = self._effort.nodes, skill.deal_values
                agent.habit, agent.rate, agent.noise, self.skill = HABIT * skill.unit, 0.0, 0.0, skill

    @property
    def looks_ahead(self) -> bool:
        return bool(self.skill and self.skill.looks_ahead)

    def version(self, deck: Deck, dealer: Dealer, like: Sequence[Deck] = ()) -> Version:
        """`deck` has no card that the setting lacks. All the decks `like` it get nearly the same shuffles."""
        first, size = self.setting.counted((*like, deck)[0].entries), max(each.size for each in (*like, deck))
        copies = self.setting.counted(deck.entries)
        slots = slots_for(copies, first, size, self._spare, self._fetched)
        return Version(self._deal_rules(dealer._replace(counts=copies)), slots, self.setting.undealt(deck))

    def resumed(self, version: Version, state: State) -> Version:
        """The games that go on from this state."""
        deal = blank(DealRules)
        deal.at_most[0] = 1.0
        return Version(deal, version.slots, state)

    def _deal_rules(self, dealer: Dealer) -> DealRules:
        deal, deals = blank(DealRules), dealer.rules.deals(dealer.on)
        within(deals[0].size, MAX_HAND, "cards in an opening hand")
        deal.first, deal.last, deal.forced = dealer.taken, max(self.mulligans, dealer.taken), FREE
        deal.aside = (dealer.rules.most_aside or MAX_HAND) * (dealer.rules.mulligan == "aside")
        known = dealer.hand or ()
        deal.known, deal.hand[: sum(known)] = sum(known), np.repeat(np.arange(len(known)), known)
        for taken in range(deal.first, deal.last + 1):
            deal.cards[taken], deal.bottoms[taken], deal.at_most[taken] = deals[taken].size, deals[taken].bottom, 1.0
            held = known if taken == dealer.taken else ()
            if sum(held) < deals[taken].size:
                kinds, at_most = _demanded(dealer, taken, held)
                deal.demanded[taken, kinds], deal.at_most[taken, : len(at_most)] = 1, at_most
        if self.rule:
            self._write_rule(deal, dealer.counts, self.rule)
        return deal

    def _write_rule(self, deal: DealRules, copies: Hand, rule: KindRule) -> None:
        groups = rule.grouped(copies)
        keys = (np.random.PCG64(2).random_raw(len(groups) + len(deal.deal_key)) >> 8).astype(np.int64)
        deal.ruled, deal.card_key[: len(copies)], deal.deal_key[:] = True, keys[[*rule.group_of]], keys[len(groups) :]
        held = tuple(
            (taken, int(deal.cards[taken] - deal.bottoms[taken])) for taken in range(deal.first, deal.last + 1)
        )
        takens, kept = _kept_hands(rule.keeps, tuple(min(each, MAX_HAND) for each in groups), held)
        within(len(kept), MAX_KEYS, "hands that the rule keeps")
        deal.keys, deal.kept_keys[: len(kept)] = len(kept), np.sort(deal.deal_key[takens] + kept @ keys[: len(groups)])

    def run(self, version: Version, job: Job, count: int, notebook: Notebook = _NO_NOTES) -> Played:
        (desk, spare), results = _desks(), np.zeros((count, games.COLUMNS))
        version.deal.values[: len(self.deal_values)] = self.deal_values
        desk.visited = spare.visited = desk.foreseen = 0
        size = count if len(notebook.ends) or len(notebook.traces) else _SLICE
        for first in range(0, max(count, 1), max(size, 1)):
            some = job._replace(first=job.first + first)
            play_games(self.rules, self.agent, desk, spare, *version, some, notebook, results[first : first + size])
        return Played(results, int(desk.visited + spare.visited), int(desk.foreseen))

    def play(self, version: Version, job: Job, count: int) -> Floats:
        """A row for each game, with the columns of `games`."""
        return self.run(version, job, count).results

    def measured(self, version: Version, seed: int, numbers: range, foresight: int = 0) -> Played:
        """These games at the player's full strength, with their luck. The seer has `foresight` steps for each."""
        job = Job(seed, numbers.start, foresight=foresight, other_hands=OTHER_HANDS, looks_ahead=self.looks_ahead)
        return self.run(version, job, len(numbers))

    def values(self, version: Version, seed: int, numbers: range) -> tuple[Floats, Floats]:
        """The value of each of these games, and its luck. To be quick, the player does not look ahead."""
        played = self.run(version, Job(seed, numbers.start, other_hands=OTHER_HANDS), len(numbers))
        return played.values, played.luck

    def watched(self, version: Version, job: Job, count: int) -> tuple[Floats, Any]:
        """The results of a few games, and by game and turn a `TurnEnd`."""
        ends = blanks(TurnEnd, count * int(self.rules.turns))
        return self.run(version, job, count, _NO_NOTES._replace(ends=ends)).results, np.reshape(
            cast(Any, ends), (count, -1)
        )

    def traced(self, version: Version, job: Job, traces: Sequence[Trace]) -> Played:
        """A game for each of these traces, which it fills."""
        return self.run(version, job, len(traces), _NO_NOTES._replace(traces=traces))

    def teach(self, pupil: Agent, version: Version, traces: Sequence[Trace] = _NO_NOTES.traces) -> None:
        """One step of learning, by this simulator's agent or a copy. With no traces it only makes the embeddings."""
        notebook, (desk, spare) = _NO_NOTES._replace(traces=traces), _desks()
        play_games(self.rules, pupil, desk, spare, *version, Job(0, task=games.LEARNS), notebook, _NO_RESULTS)

    def logged(self, version: Version, job: Job) -> tuple[Floats, Sequence[Logged]]:
        """One game's result, and each move and card in it. The last entry holds only the state in which it ended."""
        log = blanks(Logged, _LOG)
        return self.run(version, job, 1, _NO_NOTES._replace(log=log)).results[0], log[: _desks()[0].logged]

    def stepped(self, version: Version, state: State, move: Move | None) -> tuple[State, list[Move]]:
        """The state after a move, or with none after all that needs no decision, and the moves that there are then.

        Where chance decides, a move's `piece` is the kind that it reveals.
        """
        desk, spare = _desks()
        states, moves = np.asarray(desk.state), np.asarray(desk.moves)
        states[0], moves[0], desk.found = state, move or 0, move is not None
        play_games(self.rules, self.agent, desk, spare, *version, Job(0, task=games.STEPS), _NO_NOTES, _NO_RESULTS)
        return copied(desk.state[0]), [*map(copied, desk.moves[: desk.found])]


@lru_cache(maxsize=16)
def _kept_hands(
    keeps: Callable[[Hand, int], object], copies: Hand, held: tuple[tuple[int, int], ...]
) -> tuple[Ints, Ints]:
    """The mulligans taken and the cards of each hand that is kept. `held` pairs those mulligans with a hand's size."""
    kept = [(taken, *hand) for taken, size in held for hand, _ in hands(copies, size) if keeps(hand, taken)]
    table = np.array(kept, np.int64).reshape(-1, 1 + len(copies))
    return table[:, 0], table[:, 1:]


def _demanded(dealer: Dealer, taken: int, held: Hand) -> tuple[list[int], Floats]:
    """The kinds whose number in a hand the game fixes, and the chance of so many or fewer besides those `held`."""
    size, kinds, weights = dealer.demand(taken)
    inside, outside = (
        sum(dealer.counts[kind] for kind in kinds),
        sum(dealer.counts) - sum(dealer.counts[kind] for kind in kinds),
    )
    known = sum(held[kind] for kind in kinds) if held else 0
    others, rest = sum(held) - known, size - sum(held)
    chances = [
        weights[known + n]
        * comb(inside - known, n)
        * comb(outside - others, rest - n)
        / (comb(inside, known + n) * comb(outside, size - known - n))
        if known + n in weights
        else 0.0
        for n in range(rest + 1)
    ]
    if not any(chances):
        dealer.deal(taken)  # which says why
    sums = np.cumsum(chances)
    return [*kinds], sums / sums[-1]


def _fetchable(setting: Setting) -> frozenset[int]:
    """The kinds that a search for lands alone can find."""
    searches = {step.cards.members for step in setting.packing.order.steps if step.action == book.SEARCH and step.cards}
    dealt = [(at, kind[0]) for at, kind in enumerate(setting.kinds) if setting.copies[at]]
    found = [{at for at, side in dealt if setting.cards.bits_of(among, side.number) & 1} for among in searches]
    lands = {at for at, side in dealt if any(each.land for each in side.abilities)}
    return frozenset(kind for some in found if some <= lands for kind in some)
