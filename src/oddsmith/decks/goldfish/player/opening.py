"""Dealing a simulated game: the opening hand, the mulligans, and what goes on the bottom or is put aside."""

from typing import Annotated

import numpy as np

from oddsmith.decks.counting.card_stream import take_card, uniform
from oddsmith.decks.goldfish.player.agent import Agent
from oddsmith.decks.goldfish.player.network import estimate
from oddsmith.decks.goldfish.rules.counts import copy_state
from oddsmith.decks.goldfish.rules.rulebook import MAX_KINDS, UNSEEN, Floats, Ints, Rulebook, State
from oddsmith.decks.goldfish.rules.turns import advance
from oddsmith.decks.goldfish.rules.zones import begin_effect
from oddsmith.support.kernels import inlined, part

MAX_DEALS = 10
MAX_HAND = 7
MAX_KEYS = 1 << 21
FREE = -1  # in place of a choice of cards

_DEAL = 1 << 32  # how far apart the deals lie in a game's stream; play begins at 0
_CHOICES = 20 * _DEAL


class DealRules:
    """How the hand comes about, with an entry for each number of mulligans taken."""

    first: int  # the mulligans that were taken before
    last: int
    aside: int  # 1 if a mulligan puts cards aside
    known: int  # 1 if `hand` is the first hand
    forced: int  # the places in that hand of the cards that go, as bits, if it must be kept so; else FREE
    hand: Annotated[Ints, MAX_HAND]
    cards: Annotated[Ints, MAX_DEALS]
    bottoms: Annotated[Ints, MAX_DEALS]
    demanded: Annotated[Ints, (MAX_DEALS, MAX_KINDS)]  # 1 for the kinds of which the game fixes the number in a hand
    at_most: Annotated[Floats, (MAX_DEALS, MAX_HAND + 1)]  # the chance of each such number or fewer
    values: Annotated[Floats, MAX_DEALS]  # what the player expects from each deal

    # The player's own rule for keeping: a hand's key adds up those of its cards and of its deal.
    ruled: int
    keys: int
    card_key: Annotated[Ints, MAX_KINDS]
    deal_key: Annotated[Ints, MAX_DEALS]
    kept_keys: Annotated[Ints, MAX_KEYS]  # in order

    # What the last game did.
    taken: int
    parted: int
    wanted: Annotated[Ints, 2]  # the other cards and the demanded ones that were still to be dealt
    dealt: Annotated[Ints, MAX_HAND]


@part
def open_game(
    rules: Rulebook, agent: Agent, deal: DealRules, slots: Ints, undealt: State, nodes: State, seed: int
) -> float:
    """Put the start of a game in `nodes[0]`, and give the value that the player expects from it.

    While it learns, the player often starts from a later deal, or keeps a hand at random, to find what those are worth.
    """
    taken, curious = deal.first, agent.rate > 0 and uniform(seed, _CHOICES) < 0.5
    if curious and not deal.aside:
        taken += int((deal.last + 1 - taken) * uniform(seed, _CHOICES + 1) ** 2)
    while True:
        _deal_hand(rules, deal, slots, undealt, nodes[1], seed, taken)
        value, parted = -np.inf, 0
        if deal.forced != FREE:
            parted = deal.forced
        elif curious and deal.aside:
            parted = int(2 ** deal.cards[taken] * uniform(seed, _CHOICES + 1)) * (taken < deal.last)
        else:
            value, parted = _best_choice(rules, agent, deal, nodes, taken, deal.ruled > 0 and not curious)
            if taken < deal.last and not deal.aside and not curious:
                if value == -np.inf if deal.ruled else value < deal.values[taken + 1]:
                    taken += 1
                    continue
            elif value == -np.inf:
                value, parted = _best_choice(rules, agent, deal, nodes, taken, False)
        deal.taken, deal.parted = taken, parted
        _start(rules, deal, nodes[1], nodes[0], taken, parted)
        return estimate(rules, agent, nodes[0])[0]


@inlined
def _deal_hand(
    rules: Rulebook, deal: DealRules, slots: Ints, undealt: State, state: State, seed: int, taken: int
) -> None:
    """Take a hand out of the deck, into `deal.dealt`, in order of kinds."""
    copy_state(rules, undealt, state)
    place, cards, demanded = (taken + 1) * _DEAL, deal.cards[taken], 0
    chance = uniform(seed, place)
    while deal.at_most[taken, demanded] <= chance:
        demanded += 1
    deal.wanted[0], deal.wanted[1] = cards - demanded, demanded
    for at in range(cards):
        if deal.known and taken == deal.first:
            kind = deal.hand[at]
            state[rules.deck + kind] -= 1
        else:
            kind, place = take_card(slots, state[rules.deck :], deal.demanded[taken], deal.wanted, seed, place)
        spot = at
        while spot and deal.dealt[spot - 1] > kind:
            deal.dealt[spot] = deal.dealt[spot - 1]
            spot -= 1
        deal.dealt[spot] = kind
    state[UNSEEN] -= cards


@part
def _start(rules: Rulebook, deal: DealRules, dealt: State, state: State, taken: int, parted: int) -> None:
    copy_state(rules, dealt, state)
    gone = 0
    for at in range(deal.cards[taken]):
        gone += parted >> at & 1
        state[(rules.bottom if parted >> at & 1 else rules.hand) + deal.dealt[at]] += 1
    if deal.aside and gone:
        begin_effect(rules, state, rules.redraw - 2 * gone, 1)
    advance(rules, state)


@part
def _best_choice(
    rules: Rulebook, agent: Agent, deal: DealRules, nodes: State, taken: int, ruled: bool
) -> tuple[float, int]:
    """The best cards to part with, of those that leave a hand which the player's rule keeps, and the value of that."""
    cards, any_number = deal.cards[taken], deal.aside and taken < deal.last
    if not any_number and not deal.bottoms[taken] and not ruled and taken == deal.last:
        return 0.0, 0
    liked, best, chosen = -np.inf, -np.inf, 0
    for parted in range(1 << cards if any_number or deal.bottoms[taken] else 1):
        gone, key, repeats = 0, deal.deal_key[taken], False
        for at in range(cards):
            if parted >> at & 1:
                gone += 1
                repeats |= at > 0 and deal.dealt[at - 1] == deal.dealt[at] and not parted >> (at - 1) & 1
            else:
                key += deal.card_key[deal.dealt[at]]
        if repeats or (gone > nodes[1, UNSEEN] if any_number else gone != deal.bottoms[taken]):
            continue
        if ruled and ((gone and any_number) or not _keeps(deal, key)):
            continue
        _start(rules, deal, nodes[1], nodes[0], taken, parted)
        value, bonus = estimate(rules, agent, nodes[0])
        if value + bonus > liked:
            liked, best, chosen = value + bonus, value, parted
    return best, chosen


@inlined
def _keeps(deal: DealRules, key: int) -> bool:
    low, high = 0, deal.keys
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if deal.kept_keys[middle] < key else (low, middle)
    return bool(low < deal.keys and deal.kept_keys[low] == key)
