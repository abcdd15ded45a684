"""The game, as its clients see it. `state[NEXT]` says who decides:

- the PLAYER makes one of `legal_moves`, by `make_move`;
- CHANCE takes a card from the shuffled part of the deck, each as likely as the others, by `reveal`;
- or the game is OVER, and `counts.final_value` and `counts.score` add up to its value.

`make_move`, `reveal` and `advance` change the state, and run on to the next decision.
"""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import holds, pool_size
from oddsmith.decks.goldfish.rules.payments import discount, list_payments, pay
from oddsmith.decks.goldfish.rules.rulebook import Ints, PlayRow, Rulebook, State
from oddsmith.decks.goldfish.rules.steps import DONE, choose, current_step, list_choices, perform
from oddsmith.decks.goldfish.rules.zones import begin_effect, deal_damage, enter, leave, untap
from oddsmith.support.kernels import inlined, part

EVERY_PAYMENT = 1 << 30


@part
def legal_moves(rules: Rulebook, state: State, payments: int, moves: Ints) -> int:
    """Write the player's moves to `moves`, PASS last, and give their number. `moves` is full if some did not fit.

    Each play comes with up to `payments` ways to pay, and four times as many if it reveals a card. Plays that can no
    longer affect the goal are left out.
    """
    if state[book.DEPTH]:
        return list_choices(rules, state, moves)
    found, mana = 0, pool_size(rules, state)
    for at in range(rules.sources.first, rules.sources.end, 3):
        source = rules.lists[at]
        if not state[source]:
            continue
        state[source] -= 1
        for code in range(rules.lists[at + 1] + 1, rules.lists[at + 2] + 1):
            play = rules.play[code - 1]
            too_late = state[book.TURN] + play.slow > rules.turns
            if too_late or play.land > state[book.DROPS] or (play.limit and state[play.limit]):
                continue
            less = discount(rules, state, play) if play.less or rules.discounts.end > rules.discounts.first else 0
            if play.price - less > mana or not holds(rules, state, play.needs) or found >= len(moves) - 1:
                continue
            if play.costs.first == play.costs.end:
                moves[found] = code
                found += 1
            else:
                found = list_payments(rules, state, code, less, payments << 2 * play.looks, moves[:-1], found)
        state[source] += 1
    moves[found] = book.PASS
    return found + 1


@inlined
def needless_pass(rules: Rulebook, state: State, moves: Ints, found: int) -> bool:
    """True if one of `moves[:found]`, from `legal_moves`, is proven to be at least as good as ending the turn."""
    eager = 0
    for at in range(0 if state[book.DEPTH] else found - 1):
        eager |= rules.play[(moves[at] & (book.PAYMENT - 1)) - 1].eager
    return eager > 0


@part
def make_move(rules: Rulebook, state: State, move: int) -> None:
    if state[book.DEPTH]:
        choose(rules, state, move)
    elif move != book.PASS:
        _play(rules, state, rules.play[(move & (book.PAYMENT - 1)) - 1], move // book.PAYMENT)
    elif state[book.TURN] == rules.turns:
        state[book.NEXT] = book.OVER
        return
    else:
        _begin_turn(rules, state)
    advance(rules, state)


@inlined
def reveal(rules: Rulebook, state: State, kind: int) -> None:
    state[rules.deck + kind] -= 1
    state[book.UNSEEN] -= 1
    if reveals_prize(rules, state):
        state[book.PRIZES] -= 1
    else:
        state[rules.top + state[book.TOPS]] = kind
        state[book.TOPS] += 1
    advance(rules, state)


@inlined
def reveals_prize(rules: Rulebook, state: State) -> bool:
    """A prize is as likely to be any unseen card, so it need not be dealt until the player sees the deck."""
    return current_step(rules, state).action == book.SHUFFLE


@part
def advance(rules: Rulebook, state: State) -> None:
    while True:
        if rules.changing.end > rules.changing.first and state[book.TURN]:
            _transform(rules, state)
        if rules.life and state[book.DAMAGE] >= rules.life:
            state[book.NEXT] = book.OVER
            return
        if state[book.DEPTH]:
            step = current_step(rules, state)
            if not holds(rules, state, step.test):
                state[book.STACK + state[book.DEPTH] - 1] += 1
                continue
            state[book.NEXT] = perform(rules, state, step)
            if state[book.NEXT] != DONE:
                return
        elif state[book.TURN]:
            _judge(rules, state)
            return
        else:
            _begin_turn(rules, state)


@inlined
def _judge(rules: Rulebook, state: State) -> None:
    for at in range(rules.parts):
        goal = rules.part[at]
        due = goal.first <= state[book.TURN] <= goal.last
        if due and not state[book.MET] >> at & 1 and holds(rules, state, goal.test):
            state[book.MET] |= 1 << at
    state[book.NEXT] = book.OVER if rules.decided[state[book.TURN], state[book.MET]] else book.PLAYER


@part
def _transform(rules: Rulebook, state: State) -> None:
    """Every card in hand whose condition holds changes at once, and then they are looked at again."""
    changes = 1
    while changes:
        changes = 0
        for at in range(rules.changing.end - rules.changing.first):
            kind = rules.lists[rules.changing.first + at]
            if state[rules.hand + kind] and holds(rules, state, rules.kind[kind].when):
                changes |= 1 << at
        for at in range(rules.changing.end - rules.changing.first):
            if changes >> at & 1:
                kind = rules.lists[rules.changing.first + at]
                state[rules.hand + rules.kind[kind].becomes] += state[rules.hand + kind]
                state[rules.hand + kind] = 0


@part
def _begin_turn(rules: Rulebook, state: State) -> None:
    state[book.TURN] += 1
    state[book.DROPS], state[book.ATTACKERS] = 1, 0
    passing = state[rules.pool : rules.hand]
    for cell in range(len(passing)):
        passing[cell] = 0
    begin_effect(rules, state, rules.first_turn if state[book.TURN] == 1 else rules.later_turn, 1)
    board = state[rules.board :]
    for permanent in range(rules.permanents):
        if board[permanent]:
            untap(rules, state, permanent, board[permanent])
            begin_effect(rules, state, rules.permanent[permanent].upkeep, board[permanent])


@inlined
def _play(rules: Rulebook, state: State, play: PlayRow, payment: int) -> None:
    state[play.source] -= 1
    tapped = holds(rules, state, play.tapped)
    pay(rules, state, payment)
    state[book.DROPS] -= play.land
    if play.limit:
        state[play.limit] = 1
    for at in range(play.feeds.first, play.feeds.end, 4):
        cell, gain = rules.lists[at], rules.lists[at + 1] + rules.lists[at + 2] * (rules.turns + 1 - state[book.TURN])
        state[cell] = min(rules.lists[at + 3], state[cell] + gain)
    if play.leaves >= 0:
        leave(rules, state, play.leaves)
    begin_effect(rules, state, play.effect, 1)
    if play.spell:
        _on_cast(rules, state, play)
    if play.permanent >= 0 and play.kind < 0:  # the same permanent, now without its abilities
        state[rules.board + play.permanent] += 1
    elif play.permanent >= 0:
        enter(rules, state, play.permanent, 1, tapped)


@inlined
def _on_cast(rules: Rulebook, state: State, play: PlayRow) -> None:
    for at in range(rules.cast_triggers.first, rules.cast_triggers.end):
        trigger = rules.statics[at]
        if rules.applies[trigger.among, play.spell]:
            begin_effect(rules, state, trigger.by, state[rules.board + trigger.permanent])
    if play.prowess and state[book.ATTACKERS]:
        for permanent in range(rules.permanents):
            unit = rules.permanent[permanent]
            if unit.prowess:
                deal_damage(rules, state, unit.prowess * state[unit.attacking])
    rally = rules.kind[play.kind].rally
    if rally and state[rally]:
        share = state[rally] // (state[rules.hand + play.kind] + 1)
        state[rally] -= share
        state[book.BONUS] += share
        if state[book.ATTACKERS] and (play.permanent < 0 or not rules.permanent[play.permanent].waits):
            deal_damage(rules, state, share)
