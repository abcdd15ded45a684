"""A quick proof that the seer has lost, which spares it most of its search.

The game is relaxed: the seer gets every card that its draws and the `potential` of its cards could reach, and all the
mana that those could make, in any colour. If a card that the goal must cast is then still out of reach, or too dear,
no line of play wins. Only one limit is kept: what is spent on seeing cards cannot also pay for that card.
"""

from typing import NamedTuple

from oddsmith.decks.counting.card_stream import EMPTY, KIND, LAND_RANK, RANK, lands_left, slot_at
from oddsmith.decks.goldfish.rules.rulebook import DROPS, PRIZES, TOPS, TURN, UNSEEN, Ints, Rulebook, State
from oddsmith.support.kernels import inlined, part

MOST_HELD = 120
MOST_MANA = 24  # with more to spend on seeing cards, all of them are paid for


class Potential(NamedTuple):
    cards: int = 0  # of the deck that it can see or take out
    now: int = 0  # mana this turn
    later: int = 0  # mana on any one later turn
    lands: int = 0  # cards that can take a land play; the first mana of each is not in `now` or `later`
    land_cards: int = 0  # as `cards`, by taking a land play
    fetches: int = 0  # lands that it can take out of the deck
    brings: int = 0  # the musts that it can bring to hand, as bits
    price: int = 0  # the least mana for which it gives any `cards`
    cost: int = 0  # the least mana for which it does anything


_CARDS, _NOW, _LATER, _LANDS, _LAND_CARDS, _FETCHES, _BRINGS, _PRICE, _COST = range(len(Potential._fields))


class Relaxation(NamedTuple):
    """`musts` has a cell and a price for each card that the goal must cast. The last three are working space."""

    potentials: Ints
    musts: Ints
    waiting: Ints
    seen: Ints
    bought: Ints


@part
def hopeless(rules: Rulebook, relaxed: Relaxation, slots: Ints, state: State, seed: int, place: int) -> bool:
    """True only if the goal cannot be met from this state, in which no effect is in progress."""
    lacking = price = 0
    for at in range(len(relaxed.musts)):
        if not state[relaxed.musts[at, 0]]:
            lacking, price = lacking | 1 << at, max(price, relaxed.musts[at, 1])
    count = _gather(rules, relaxed.waiting, state) if lacking else MOST_HELD
    left, waiting, seen, bought = rules.turns - state[TURN], relaxed.waiting, relaxed.seen, relaxed.bought
    seen[:] = bought[:] = 0  # `bought` is the most cards that each amount of mana can see
    cards, fetchable, drops = state[PRIZES], lands_left(slots, state[rules.deck :]), state[DROPS] + left
    now = later = lands = land_cards = best_land = fetches = peak = passed = every_card = 0
    while count < MOST_HELD:
        before, count = count, 0
        for at in range(before):
            does = relaxed.potentials[left, waiting[at]]
            if does[_COST] > peak:
                waiting[count] = waiting[at]
                count += 1
                continue
            now, later = now + does[_NOW], later + does[_LATER]
            lands, fetches = lands + does[_LANDS], fetches + does[_FETCHES]
            land_cards, best_land = land_cards + does[_LAND_CARDS], max(best_land, does[_LAND_CARDS])
            lacking &= ~does[_BRINGS]
            if not does[_PRICE]:
                cards += does[_CARDS]
            elif does[_CARDS]:
                every_card += does[_CARDS]
                for mana in range(MOST_MANA, does[_PRICE] - 1, -1):
                    bought[mana] = max(bought[mana], bought[mana - does[_PRICE]] + does[_CARDS])
        spare = peak = now + min(lands, state[DROPS])
        for turn in range(1, left + 1):
            mana = later + min(lands, state[DROPS] + turn)
            spare, peak = spare + mana, max(peak, mana)
        if not lacking and peak >= price:
            return False
        if count < before:
            continue
        spare = max(0, spare - price)
        reach = cards + min(land_cards, drops * best_land) + (bought[spare] if spare <= MOST_MANA else every_card)
        if passed >= reach:
            return True
        if reach + fetches >= state[UNSEEN]:
            return False
        while passed < reach and count < MOST_HELD:
            # A card uses up some of the reach only if the deck is sure to hold it still.
            place += 1
            slot = slot_at(slots, seed, place)
            if slots[slot, LAND_RANK] >= 0:
                passed += slots[slot, LAND_RANK] < fetchable - fetches
                fetchable -= 1
                waiting[count] = rules.deck
                count += 1
            elif slots[slot, RANK] != EMPTY:
                kind = slots[slot, KIND]
                passed += slots[slot, RANK] < state[rules.deck + kind] - seen[kind]
                seen[kind] += 1
                waiting[count] = rules.hand + kind
                count += 1
            if count > before and relaxed.potentials[left, waiting[count - 1], _FETCHES]:
                break
    return False


@inlined
def _gather(rules: Rulebook, waiting: Ints, state: State) -> int:
    """List the cell of each thing that the seer has, once for each copy, as far as they fit. Gives their number."""
    waiting[0], count = TURN, 1
    for cell in range(rules.pool, rules.influence):
        for _ in range(min(state[cell], MOST_HELD - count)):
            waiting[count] = cell
            count += 1
    for top in range(min(state[TOPS], MOST_HELD - count)):
        waiting[count] = rules.hand + state[rules.top + top]
        count += 1
    return count
