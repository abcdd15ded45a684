"""The ways to pay a cost from the pool.

Some mana meets a cost's coloured symbols just if, for each set of colours, it holds as many of those colours as there
are symbols that need one of them (Hall's theorem). Each such set is a demand. A payment is written as bits: for each
type of mana in the pool, in order, how many are spent, in just the bits that the pool's own number takes.
"""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import amount_now
from oddsmith.decks.goldfish.rules.rulebook import Ints, PlayRow, Rulebook, State
from oddsmith.support.kernels import inlined, part


@inlined
def _bits(number: int) -> int:
    bits = 1
    while number >> bits:
        bits += 1
    return bits


@part
def discount(rules: Rulebook, state: State, play: PlayRow) -> int:
    less = amount_now(rules, state, play.less) if play.less else 0
    for at in range(rules.discounts.first, rules.discounts.end):
        static = rules.statics[at]
        less += state[rules.board + static.permanent] * static.by * rules.applies[static.among, play.spell]
    return less


@part
def list_payments(rules: Rulebook, state: State, code: int, less: int, most: int, moves: Ints, found: int) -> int:
    """Append to `moves[:found]` up to `most` payments for the play `code`, the least flexible mana first.

    The play's source must already be out of the state. A payment is left out if it keeps mana that is weaker than some
    which it spends, and swapping the two would pay as well. Returns the new number of moves.
    """
    play = rules.play[code - 1]
    gives = rules.gives[play.spell]
    types, held, shifts = rules.scratch[0], rules.scratch[1], rules.scratch[2]
    usable = supply = shift = 0
    for mana in range(rules.types):
        copies = state[rules.pool + mana]
        if copies:
            if gives[mana] & book.GENERIC and shift + _bits(copies) > book.PAYMENT_BITS:
                state[book.INEXACT] = 1
            elif gives[mana] & book.GENERIC:
                types[usable], held[usable], shifts[usable] = mana, copies, shift
                usable += 1
                supply += copies
            shift += _bits(copies)
    end = min(len(moves), found + most)
    for at in range(play.costs.first, play.costs.end, 4):
        price = rules.lists[at] - min(less, rules.lists[at + 1])
        first, last = rules.lists[at + 2], rules.lists[at + 3]
        if rules.uses_influence:
            if not _influence_met(rules, state, first, last):
                continue
            last = first
        if price <= supply:
            found = _spend(rules, code, usable, supply - price, first, last, moves, found, end)
    return found


@inlined
def _influence_met(rules: Rulebook, state: State, first: int, last: int) -> bool:
    for at in range(first, last, 2):
        influence = 0
        for colour in range(6):
            influence += state[rules.influence + colour] * (rules.lists[at] >> colour & 1)
        if influence < rules.lists[at + 1]:
            return False
    return True


@inlined
def _spend(
    rules: Rulebook, code: int, usable: int, spare: int, first: int, last: int, moves: Ints, found: int, end: int
) -> int:
    """Try each way to keep `spare` mana back, from the most flexible type down, as far as the demands allow."""
    gives = rules.gives[rules.play[code - 1].spell]
    types, held, shifts = rules.scratch[0], rules.scratch[1], rules.scratch[2]
    kept, slack = rules.scratch[3], rules.scratch[4]
    demands = (last - first) // 2
    for demand in range(demands):
        slack[demand] = -rules.lists[first + 2 * demand + 1]
        for at in range(usable):
            slack[demand] += held[at] if gives[types[at]] & rules.lists[first + 2 * demand] else 0
        if slack[demand] < 0:
            return found
    at, before = usable, found
    while found < end:
        while at:
            at -= 1
            keep = min(held[at], spare)
            for demand in range(demands):
                if gives[types[at]] & rules.lists[first + 2 * demand]:
                    keep = min(keep, slack[demand])
            kept[at] = keep
            spare -= keep
            _tighten(rules, gives[types[at]], first, demands, keep)
        if not spare and (found == before or not _wasteful(rules, gives, usable, first, demands)):
            payment = 0
            for each in range(usable):
                payment += (held[each] - kept[each]) << shifts[each]
            moves[found] = code + payment * book.PAYMENT
            found += 1
        room = 0  # what the types before `at` could keep
        while at < usable and not (kept[at] and room > spare):
            spare += kept[at]
            _tighten(rules, gives[types[at]], first, demands, -kept[at])
            room += held[at]
            at += 1
        if at == usable:
            break
        kept[at] -= 1
        spare += 1
        _tighten(rules, gives[types[at]], first, demands, -1)
    return found


@inlined
def _tighten(rules: Rulebook, colours: int, first: int, demands: int, kept: int) -> None:
    for demand in range(demands):
        if colours & rules.lists[first + 2 * demand]:
            rules.scratch[4, demand] -= kept


@inlined
def _wasteful(rules: Rulebook, gives: Ints, usable: int, first: int, demands: int) -> bool:
    types, held, kept, slack = rules.scratch[0], rules.scratch[1], rules.scratch[3], rules.scratch[4]
    for weak in range(usable):
        for strong in range(weak + 1, usable):
            if kept[weak] and kept[strong] < held[strong] and rules.weaker[types[weak], types[strong]]:
                swaps = True
                for demand in range(demands):
                    among = rules.lists[first + 2 * demand]
                    if not slack[demand] and gives[types[strong]] & among and not gives[types[weak]] & among:
                        swaps = False
                if swaps:
                    return True
    return False


@inlined
def pay(rules: Rulebook, state: State, payment: int) -> None:
    """Take a payment out of the state's pool."""
    mana = 0
    while payment:
        if state[rules.pool + mana]:
            bits = _bits(state[rules.pool + mana])
            spent = payment & ((1 << bits) - 1)
            payment >>= bits
            state[rules.pool + mana] -= spent
            if rules.uses_up[mana]:
                state[rules.uses_up[mana]] -= spent
        mana += 1
