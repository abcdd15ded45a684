"""Reading a state: its counts, whether a condition holds, and the value of a game that is over."""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.rulebook import Rulebook, State
from oddsmith.support.kernels import inlined, part


@inlined
def total(rules: Rulebook, state: State, count: int) -> int:
    """A count that is a sum of cells, which all but MANA are."""
    found = 0
    for at in range(rules.count[count].first, rules.count[count].end):
        found += state[rules.lists[at]]
    return found


@part
def amount_now(rules: Rulebook, state: State, amount: int) -> int:
    span = rules.amount[amount]
    found = rules.lists[span.first]
    for at in range(span.first + 1, span.end, 3):
        found += rules.lists[at + 1] * min(rules.lists[at + 2], total(rules, state, rules.lists[at]))
    return int(max(0, found))


@inlined
def pool_size(rules: Rulebook, state: State) -> int:
    found = 0
    pool = state[rules.pool : rules.pool + rules.types]
    for mana in range(rules.types):
        found += pool[mana] * rules.counted[mana]
    return found


@inlined
def holds(rules: Rulebook, state: State, test: int) -> bool:
    return test == book.ALWAYS or _passes(rules, state, test)


@part
def _passes(rules: Rulebook, state: State, test: int) -> bool:
    return _look_up(rules, state, test, available_mana(rules, state) if rules.reads_mana else 0)


@part
def _look_up(rules: Rulebook, state: State, test: int, mana: int) -> bool:
    while test > book.ALWAYS:
        row = rules.test[test]
        test = row.yes if rules.tables[row.table + _cell(rules, state, row.axes.first, row.axes.end, mana)] else row.no
    return test == book.ALWAYS


@inlined
def _cell(rules: Rulebook, state: State, first: int, end: int, mana: int) -> int:
    """Where the state falls in a table. A count past the end of its axis acts like the end."""
    cell = 0
    for at in range(first, end, 2):
        count, length = rules.lists[at], rules.lists[at + 1]
        cell = cell * length + min(length - 1, mana if count == book.MANA else total(rules, state, count))
    return cell


@part
def available_mana(rules: Rulebook, state: State) -> int:
    """The most mana that the pool and the permanents could still make this turn.

    Taking the cheapest abilities first is best, as each one that is taken only adds to the mana for the next.
    """
    mana = pool_size(rules, state)
    gained = rules.scratch[0]
    gained[: rules.types] = 0
    for at in range(rules.mana_plays.first, rules.mana_plays.end):
        play = rules.play[rules.lists[at]]
        if not state[play.source] or not _look_up(rules, state, play.needs, mana):
            continue
        tap, made, step = play.source - rules.pool, -play.price, play.effect
        while rules.step[step].action != book.END:
            adds = rules.step[step]
            if adds.action == book.ADD:
                made += adds.amount * (amount_now(rules, state, adds.per) if adds.per else 1)
            step += 1
        forgone = rules.counted[tap] + gained[tap]
        if made > forgone and mana - forgone >= play.price:
            copies = state[play.source]
            while mana - copies * forgone < play.price:  # some must be tapped plainly, to pay for the first
                copies -= 1
            mana += copies * (made - forgone)
            gained[tap] += made - forgone
    return mana


@part
def final_value(rules: Rulebook, state: State) -> float:
    """What a game that is over is worth, apart from its SCORE. A kill is worth 1, and 1 for each turn to spare."""
    if rules.life:
        return float(rules.turns + 1 - state[book.TURN]) if state[book.DAMAGE] >= rules.life else 0.0
    mana = available_mana(rules, state) if rules.reads_mana else 0
    cell = _cell(rules, state, rules.ending.first, rules.ending.end, mana)
    return float(rules.reached[state[book.MET]] + rules.end_values[cell])


@inlined
def score(rules: Rulebook, state: State) -> float:
    return float(state[book.SCORE] / rules.scale)


@inlined
def copy_state(rules: Rulebook, source: State, target: State) -> None:
    for cell in range(rules.width):
        target[cell] = source[cell]


@inlined
def fingerprint(rules: Rulebook, state: State) -> int:
    """64 bits that two different states all but never share."""
    mixed = 0
    for cell in range(rules.width):
        mixed += state[cell] * rules.salt[cell]
    return mixed
