"""The steps that every effect is made of: what each does, and the choices that it offers.

A choice's code is 1 more than the kind, permanent or play that is chosen, and PASS declines.
"""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import amount_now
from oddsmith.decks.goldfish.rules.rulebook import Ints, Rulebook, State, StepRow
from oddsmith.decks.goldfish.rules.zones import (
    attack,
    deal_damage,
    enter,
    leave,
    put_on_board,
    send,
    shuffle_in,
    take_top,
)
from oddsmith.support.kernels import inlined, part

DONE = -1  # the step needed nobody to decide


@inlined
def current_step(rules: Rulebook, state: State) -> StepRow:
    return rules.step[int(state[book.STACK + state[book.DEPTH] - 1] & (book.REPEAT - 1))]


@inlined
def perform(rules: Rulebook, state: State, step: StepRow) -> int:
    """Carry out the current step and give DONE, or leave it current and give who must decide."""
    frame, action = book.STACK + state[book.DEPTH] - 1, step.action
    if action == book.END:
        times = state[frame] // book.REPEAT
        state[frame] = step.target + (times - 1) * book.REPEAT if times else 0
        state[book.DEPTH] -= not times
        return DONE
    amount = step.amount
    if step.per:
        times = amount_now(rules, state, step.per)
        amount = min(amount, times) if action in (book.LOOK, book.OPEN) else amount * times
    if action == book.LOOK and state[book.TOPS] < amount and _can_reveal(rules, state):
        return book.CHANCE
    if action == book.SHUFFLE and state[book.PRIZES]:
        return book.CHANCE
    if _has_choice(rules, state, step):
        return book.PLAYER
    state[frame] += 1 + (step.amount if action == book.JUMP else 0)
    if action == book.TAKE and state[book.TOPS]:
        kind = take_top(rules, state, 0)
        send(rules, state, kind, step.target)
        if state[book.WARCRY] and rules.kind[kind].rally:
            state[rules.kind[kind].rally] += state[book.WARCRY] if step.target == book.TO_HAND else 0
            state[book.WARCRY] = 0
    elif action == book.ADD:
        state[step.target] += amount
        if step.target == book.DAMAGE:
            deal_damage(rules, state, 0)
    elif action == book.OPEN:
        _open(rules, state, min(amount, state[book.TOPS]))
    elif action == book.PLACE:
        _place_rest(rules, state, step)
    elif action == book.SHUFFLE:
        shuffle_in(rules, state)
    elif action == book.SHED and step.amount:
        for kind in range(rules.kinds):
            while state[rules.hand + kind]:
                _shed(rules, state, kind, step.target)
    elif action == book.CREATE and amount:
        enter(rules, state, step.target, amount, step.among == 1)
    elif action == book.PUMP:
        deal_damage(rules, state, amount * (state[book.ATTACKERS] if step.target else min(1, state[book.ATTACKERS])))
    elif action == book.ATTACH:
        state[book.BONUS] = min(rules.most_damage, state[book.BONUS] + amount)
        deal_damage(rules, state, amount * min(1, state[book.ATTACKERS]))
    elif action == book.ATTACK and step.target >= 0:
        attack(rules, state, step.target, 1)
        state[book.WARCRY] += rules.permanent[step.target].warcry
    elif action == book.ATTACK:
        _add_warcry(rules, state)
    return DONE


@inlined
def _add_warcry(rules: Rulebook, state: State) -> None:
    """The attack was counted as the units untapped, but its Warcry comes after the turn's draw."""
    for permanent in range(rules.permanents):
        unit = rules.permanent[permanent]
        if unit.warcry:
            state[book.WARCRY] += state[rules.board + permanent] * unit.warcry * unit.attacks


@inlined
def _can_reveal(rules: Rulebook, state: State) -> bool:
    """True if a card is left to reveal. Once only the bottom is left, this changes `state` to take cards from there.

    The state does not hold the order of the bottom, so it is then taken to be random.
    """
    if state[book.UNSEEN] > state[book.PRIZES]:
        return True
    state[book.UNSEEN] = state[book.PRIZES] = 0
    kinds = 0
    for kind in range(rules.kinds):
        kinds += state[rules.bottom + kind] > 0
        state[book.UNSEEN] += state[rules.bottom + kind]
        state[rules.deck + kind], state[rules.bottom + kind] = state[rules.bottom + kind], 0
    state[book.INEXACT] |= kinds > 1
    return kinds > 0


@inlined
def _open(rules: Rulebook, state: State, cards: int) -> None:
    """The cards are sorted, since the order in which they came no longer matters."""
    state[book.PLACED], state[book.WINDOW] = 0, cards
    top = state[rules.top :]
    for at in range(1, cards):
        while at and top[at - 1] > top[at]:
            top[at - 1], top[at] = top[at], top[at - 1]
            at -= 1


@inlined
def _place_rest(rules: Rulebook, state: State, step: StepRow) -> None:
    while state[book.WINDOW]:
        state[book.WINDOW] -= 1
        send(rules, state, take_top(rules, state, state[book.PLACED]), step.target)
    state[book.PLACED] = 0


@inlined
def _shed(rules: Rulebook, state: State, kind: int, zone: int) -> None:
    state[rules.hand + kind] -= 1
    if rules.kind[kind].rally and not state[rules.hand + kind]:
        state[rules.kind[kind].rally] = 0
    send(rules, state, kind, zone)


@inlined
def _any(rules: Rulebook, state: State, zone: int, size: int, among: int) -> bool:
    found = 0
    for at in range(size):
        found += state[zone + at] * rules.applies[among, at]
    return found > 0


@inlined
def _has_choice(rules: Rulebook, state: State, step: StepRow) -> bool:
    action = step.action
    if action == book.PICK or (action == book.PLACE and step.amount):
        return bool(state[book.WINDOW] > 0)
    if action == book.SHED:
        return not step.amount and _any(rules, state, rules.hand, rules.kinds, step.among)
    if action == book.REMOVE:
        return _any(rules, state, rules.board, rules.permanents, step.among)
    if action == book.MARKET:
        return _any(rules, state, rules.hand, rules.kinds, 0)
    return action in (book.MAY, book.FIND)


@part
def list_choices(rules: Rulebook, state: State, moves: Ints) -> int:
    """Write the current step's choices to `moves`, and give their number."""
    step = current_step(rules, state)
    action, found = step.action, 0
    if action == book.MAY:
        moves[0], moves[1] = 1, book.PASS
        return 2
    if action in (book.PICK, book.PLACE):
        window = state[rules.top + state[book.PLACED] :]
        for at in range(state[book.WINDOW]):
            if (not at or window[at] != window[at - 1]) and rules.applies[step.among, window[at]]:
                found = _offer(rules, window[at], step.target if action == book.PICK else book.TO_HAND, moves, found)
        declines = action == book.PICK or step.amount == 1
    else:
        zone, size, among, declines = rules.hand, rules.kinds, step.among, to_board(step.target)
        if action == book.FIND:
            zone, declines = rules.deck, True
        elif action == book.REMOVE:
            zone, size = rules.board, rules.permanents
        elif action == book.MARKET and not state[book.HELD]:
            zone, declines = rules.market, True
        elif action == book.MARKET:
            among = 0
        for at in range(size):
            if state[zone + at] and rules.applies[among, at]:
                found = _offer(rules, at, step.target, moves, found)
    if declines:
        moves[found] = book.PASS
    return found + declines


@inlined
def to_board(zone: int) -> bool:
    return book.TO_BOARD <= zone <= book.TO_BOARD_TAPPED


@inlined
def _offer(rules: Rulebook, kind: int, zone: int, moves: Ints, found: int) -> int:
    """A card for the board is chosen by the play that it enters as, since a land may have to choose its colour."""
    if not to_board(zone):
        moves[found] = kind + 1
        return found + 1
    for play in range(rules.kind[kind].landings.first, rules.kind[kind].landings.end):
        moves[found] = play + 1
        found += 1
    return found


@inlined
def choose(rules: Rulebook, state: State, code: int) -> None:
    """Make one of the current step's choices."""
    frame, step = book.STACK + state[book.DEPTH] - 1, current_step(rules, state)
    action, chosen = step.action, code - 1
    if action == book.PLACE and code != book.PASS:
        kind = take_top(rules, state, _in_window(rules, state, chosen))
        for at in range(state[book.TOPS], state[book.PLACED], -1):
            state[rules.top + at] = state[rules.top + at - 1]
        state[rules.top + state[book.PLACED]] = kind
        state[book.TOPS] += 1
        state[book.PLACED] += 1
        state[book.WINDOW] -= 1
        return
    if action == book.MARKET and code != book.PASS and not state[book.HELD]:
        state[rules.market + chosen] -= 1
        state[book.HELD] = code
        return
    state[frame] += 1
    if code == book.PASS:
        if action == book.MAY:
            state[frame] += step.amount
        elif action == book.PLACE:
            _place_rest(rules, state, step)
    elif action in (book.PICK, book.FIND) or to_board(step.target):
        kind = rules.play[chosen].kind if to_board(step.target) else chosen
        if action == book.PICK:
            take_top(rules, state, _in_window(rules, state, kind))
            state[book.WINDOW] -= 1
        elif action == book.SHED:
            _shed(rules, state, kind, book.GONE)
        else:
            state[rules.deck + kind] -= 1
            state[book.UNSEEN] -= 1
        if to_board(step.target):
            put_on_board(rules, state, chosen, step.target)
            while frame < book.STACK + state[book.DEPTH] - 1:  # what it sets off waits for the rest of this effect
                state[frame], state[frame + 1] = state[frame + 1], state[frame]
                frame += 1
        else:
            send(rules, state, kind, step.target)
    elif action in (book.SHED, book.MARKET):
        _shed(rules, state, chosen, step.target)
        if action == book.MARKET:
            state[rules.market + chosen] += 1
            state[rules.hand + state[book.HELD] - 1] += 1
            state[book.HELD] = 0
    elif action == book.REMOVE:
        leave(rules, state, chosen)
        if rules.permanent[chosen].home >= 0:
            send(rules, state, rules.permanent[chosen].home, step.target)


@inlined
def _in_window(rules: Rulebook, state: State, kind: int) -> int:
    place = state[book.PLACED]
    while state[rules.top + place] != kind:
        place += 1
    return int(place)
