"""Moving cards between zones, and what permanents do as they enter, attack and leave. All of these change `state`."""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import holds
from oddsmith.decks.goldfish.rules.rulebook import Rulebook, State
from oddsmith.support.kernels import inlined, part

_MOST = 10_000  # of one permanent; only a loop of tokens gets there


@inlined
def begin_effect(rules: Rulebook, state: State, step: int, times: int) -> None:
    """The effect runs, so many times, before those that are in progress go on."""
    if step and times > 0:
        if state[book.DEPTH] == rules.most_depth:
            state[book.INEXACT] = 1
        else:
            state[book.STACK + state[book.DEPTH]] = step + (times - 1) * book.REPEAT
            state[book.DEPTH] += 1


@inlined
def deal_damage(rules: Rulebook, state: State, damage: int) -> None:
    state[book.DAMAGE] = min(rules.most_damage, state[book.DAMAGE] + damage)


@part
def attack(rules: Rulebook, state: State, permanent: int, copies: int) -> None:
    unit = rules.permanent[permanent]
    each = unit.attack
    for at in range(rules.anthems.first, rules.anthems.end):
        anthem = rules.statics[at]
        others = state[rules.board + anthem.permanent] - (anthem.permanent == permanent)
        each += others * anthem.by * rules.applies[anthem.among, permanent]
    deal_damage(rules, state, copies * max(0, each) + (0 if state[book.ATTACKERS] else state[book.BONUS]))
    state[book.ATTACKERS] += copies
    if unit.attacking:
        state[unit.attacking] += copies


@inlined
def untap(rules: Rulebook, state: State, permanent: int, copies: int) -> None:
    """A unit with nothing else to tap for attacks at once, so that the upkeep can pump it and its tokens must wait."""
    row = rules.permanent[permanent]
    for at in range(row.mana.first, row.mana.end):
        state[rules.lists[at]] += copies
    if row.attacks:
        attack(rules, state, permanent, copies)


@part
def enter(rules: Rulebook, state: State, permanent: int, copies: int, tapped: bool) -> None:
    """Plays come before the attack in a real turn, so an anthem also adds to the attack that has been counted."""
    row = rules.permanent[permanent]
    if state[rules.board + permanent] + copies > _MOST:
        state[book.INEXACT] = 1
        return
    for at in range(rules.enter_triggers.first, rules.enter_triggers.end):
        trigger = rules.statics[at]
        if rules.applies[trigger.among, permanent]:
            begin_effect(rules, state, trigger.by, min(_MOST, copies * state[rules.board + trigger.permanent]))
    for at in range(rules.anthems.first, rules.anthems.end):
        anthem = rules.statics[at]
        if anthem.permanent == permanent:
            for other in range(rules.permanents):
                if rules.applies[anthem.among, other] and rules.permanent[other].attacking:
                    deal_damage(rules, state, copies * max(0, anthem.by) * state[rules.permanent[other].attacking])
    state[rules.board + permanent] += copies
    for at in range(row.influence.first, row.influence.end, 2):
        state[rules.lists[at]] = min(rules.lists[at + 1], state[rules.lists[at]] + copies)
    if not tapped and not row.waits:
        untap(rules, state, permanent, copies)
        state[book.WARCRY] += copies * row.warcry * row.attacks


@part
def leave(rules: Rulebook, state: State, permanent: int) -> None:
    """A copy that is tapped goes if there is one. Otherwise it is tapped for mana first."""
    row = rules.permanent[permanent]
    state[rules.board + permanent] -= 1
    left = state[rules.board + permanent]
    if row.tap and state[row.tap] > left:
        state[row.tap] -= 1
        if row.floats:
            state[row.floats] += 1
    if row.attacking:
        state[row.attacking] = min(state[row.attacking], left)


@part
def send(rules: Rulebook, state: State, kind: int, zone: int) -> None:
    """Put a card, which has left its zone, in another that is not the board."""
    if zone == book.TO_HAND:
        state[rules.hand + kind] += 1
    elif zone == book.TO_BOTTOM:
        state[rules.bottom + kind] += 1
    elif zone == book.TO_TOP:
        if state[book.TOPS] == rules.most_tops:
            state[rules.deck + take_top(rules, state, state[book.TOPS] - 1)] += 1
            state[book.UNSEEN] += 1
            state[book.INEXACT] = 1
        for at in range(state[book.TOPS], 0, -1):
            state[rules.top + at] = state[rules.top + at - 1]
        state[rules.top] = kind
        state[book.TOPS] += 1
        state[book.PLACED] += state[book.WINDOW] > 0


@part
def put_on_board(rules: Rulebook, state: State, play: int, zone: int) -> None:
    """A card enters as it would by this play, with its own `tapped` and effect, but it is not cast."""
    row = rules.play[play]
    tapped = zone == book.TO_BOARD_TAPPED or holds(rules, state, row.tapped)
    if row.permanent >= 0:
        enter(rules, state, row.permanent, 1, tapped)
    begin_effect(rules, state, row.effect, 1)


@inlined
def take_top(rules: Rulebook, state: State, place: int) -> int:
    """Remove the known card that lies so far below the top of the deck, and give its kind."""
    kind = state[rules.top + place]
    state[book.TOPS] -= 1
    for at in range(place, state[book.TOPS]):
        state[rules.top + at] = state[rules.top + at + 1]
    state[rules.top + state[book.TOPS]] = 0
    return int(kind)


@part
def shuffle_in(rules: Rulebook, state: State) -> None:
    """The known cards on the top and the bottom join the shuffled part."""
    while state[book.TOPS]:
        state[rules.deck + take_top(rules, state, state[book.TOPS] - 1)] += 1
        state[book.UNSEEN] += 1
    state[book.WINDOW] = state[book.PLACED] = 0
    deck, bottom, cards = state[rules.deck :], state[rules.bottom :], 0
    for kind in range(rules.kinds):
        cards += bottom[kind]
        deck[kind] += bottom[kind]
        bottom[kind] = 0
    state[book.UNSEEN] += cards
