"""The rules of one deck and goal as numbers, and the state of a game that they govern.

A `Rulebook` is one numpy record, laid out from the annotations of the classes here. The rules read it alike whether
they are compiled or not.

A state is a row of whole numbers, called cells. The first are named below. The rulebook says where the rest begin: a
cell for each kind of card in each zone, for each kind of permanent, and for each type of mana in the pool. A state
holds what the player knows, and so the deck's contents but not its order.
"""

from collections.abc import Sequence
from typing import Annotated, TypeVar, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

MAX_TURN = 30
MAX_PARTS = 10
MAX_KINDS = 400  # of cards, and of permanents
MAX_TYPES = 200  # of mana in the pool
MAX_ROWS = 4_000  # of plays, steps and tests, each
MAX_LIST = 20_000
MAX_SETS = 200
MAX_CELLS = 4_000_000  # in all the comparisons' tables
MAX_WIDTH = 4_000

State = NDArray[np.int32]
Ints = NDArray[np.int64]
Bytes = NDArray[np.int8]
Floats = NDArray[np.float64]

# The first cells of a state.
SCORE = 0  # the part of an E(…) goal that is earned as cards are played; it has no bearing on what can happen
NEXT = 1  # who decides what happens next: one of the three below
TURN = 2
DROPS = 3  # land plays left this turn
MET = 4  # the parts of the goal that have been met, as bits
DAMAGE = 5
BONUS = 6  # attack that auras, weapons and Warcry have added for good
ATTACKERS = 7  # units that attacked this turn
WARCRY = 8  # attack that waits for the next unit or weapon to be drawn
UNSEEN = 9  # cards in the shuffled part of the deck, hidden prizes included
PRIZES = 10  # prizes that are still hidden among those
TOPS = 11  # known cards on top of the deck
PLACED = 12  # how many of those the effect in progress has put back
WINDOW = 13  # how many after those it has yet to place
HELD = 14  # 1 + the kind that is on its way out of the market
DEPTH = 15  # effects in progress
INEXACT = 16  # 1 once a limit of the state has bent a rule, so that no proof may rest on this game
STACK = 17  # from here: the next step of each effect in progress, plus REPEAT for each further time that it runs

REPEAT = 1 << 16
UNCAPPED = 1 << 30

PLAYER, CHANCE, OVER = range(3)

# A move is a code, plus PAYMENT times the mana that pays for it. Code 0 ends the turn, or declines a choice.
PASS = 0
PAYMENT = 1 << 16
PAYMENT_BITS = 46

ALWAYS, NEVER = 0, -1  # in place of a test
MANA = -1  # in place of a count

GENERIC = 64  # beside the six bits for colours: this mana may pay for that card at all

# What a step does. `amount`, `target` and `among` are the step's own.
END = 0  # ends an effect that began at `target`
JUMP = 1  # skips `amount` steps
MAY = 2  # the player may skip `amount` steps
LOOK = 3  # the top `amount` cards become known
TAKE = 4  # the top card goes to the zone `target`
OPEN = 5  # the top `amount` cards are picked up, for PICK and PLACE
PICK = 6  # the player may send one of them that is `among` a set to the zone `target`
PLACE = 7  # the player puts any of them back on top if `amount` is 1, and the rest go to the zone `target`
SHUFFLE = 8  # the prizes become known, and then the known top and bottom are shuffled in
FIND = 9  # the player may send a card of the deck that is `among` a set to the zone `target`
SHED = 10  # the player sends a card in hand that is `among` a set to the zone `target`; all of them if `amount` is 1.
# Sending one to the board is optional.
MARKET = 11  # the player may swap a card in hand for one in the market that is `among` a set
REMOVE = 12  # the player sends a permanent that is `among` a set to the zone `target`
ADD = 13  # the cell `target` grows by `amount`
CREATE = 14  # `amount` of the permanent `target` enter the board, tapped if `among` is 1
PUMP = 15  # `amount` damage if a unit attacked, or for each that did if `target` is 1
ATTACH = 16  # `amount` attack for good
ATTACK = 17  # one of the permanent `target` attacks, or with -1 all the units that have nothing else to tap for

# Where a card can be sent.
TO_HAND, TO_BOARD, TO_BOARD_TAPPED, TO_TOP, TO_BOTTOM, GONE = range(6)


class Span:
    """A stretch of `Rulebook.lists`."""

    first: int
    end: int


class StepRow:
    """A step is skipped unless its `test` holds. With `per`, it does its `amount` that many times over.

    LOOK and OPEN take `per` cards instead, up to `amount`.
    """

    action: int
    amount: int
    target: int
    among: int
    per: int
    test: int


class PlayRow:
    """One way to play a card, or one ability of a permanent."""

    source: int  # the cell that it takes one from: a kind in hand or in waiting, or a permanent's tap in the pool
    price: int  # the least mana that pays for it, before discounts
    land: int  # 1 if it takes a land play
    slow: int  # 1 if it changes nothing before the next turn
    eager: int  # 1 if playing it is never worse than ending the turn
    needs: int  # a test
    limit: int  # a cell that allows one play a turn, or 0
    spell: int  # its column in `gives` and `applies`; 0 if it is not a spell
    less: int  # the amount of generic mana that it need not pay, or 0
    costs: Span  # for each way to pay: its total, its generic part, and the first and the end of its demands
    feeds: Span  # for each cell that it adds to: the cell, the amount, that for each turn left, and the cell's cap
    kind: int  # the kind of card, or -1 for an ability
    leaves: int  # the permanent that it takes off the board, or -1
    permanent: int  # the permanent that it puts there, or -1
    tapped: int  # a test
    effect: int  # its first step, or 0
    prowess: int  # 1 if it is a spell that is not a unit
    looks: int  # 1 if its effect reveals cards


class KindRow:
    """Cards that play alike."""

    landings: Span  # the plays by which it can be put on the board
    becomes: int
    when: int  # a test
    rally: int  # the cell that holds the Warcry on the copies in hand, or 0


class PermanentRow:
    mana: Span  # the pool's cells that gain one when it untaps
    influence: Span  # the cells that gain one when it enters
    tap: int  # its own cell in the pool, if it has one
    floats: int  # the cell that an unspent tap goes to when it leaves the board, or 0
    waits: int  # 1 if it can neither tap nor attack on the turn that it arrives
    attacks: int  # 1 if it attacks each turn with no choice
    attack: int
    attacking: int  # the cell that counts its copies that attacked this turn, or 0
    prowess: int
    warcry: int
    upkeep: int  # its first step, or 0
    home: int  # the kind that it is in hand, or -1


class StaticRow:
    """What a permanent does to other cards: `by` for a discount or an anthem, or the first step of a trigger."""

    permanent: int
    by: int
    among: int  # a row of `applies`


class TestRow:
    """A comparison of counts, looked up in a table. A condition is its first test, and each names the next."""

    yes: int
    no: int
    table: int  # its first cell in `tables`
    axes: Span  # for each count that it reads: the count, and the length of that axis


class PartRow:
    test: int
    first: int
    last: int


class Rulebook:
    turns: int
    life: int  # the damage that wins, or 0 with a goal
    most_damage: int  # more than this makes no difference
    scale: int  # SCORE counts in parts of this size
    kinds: int
    permanents: int
    types: int
    width: int  # cells in a state
    most_depth: int
    most_tops: int
    uses_influence: int
    reads_mana: int

    # Where the cells of each zone begin. Those from `pool` to `hand` are cleared at the end of each turn.
    top: int
    pool: int
    hand: int
    board: int
    influence: int
    deck: int
    bottom: int
    market: int

    first_turn: int  # the steps with which a turn begins
    later_turn: int
    redraw: int  # the steps that shuffle back the cards put aside, after two for each card to be drawn

    # Each of these is a stretch of `statics`, but for those that say otherwise.
    discounts: Span
    anthems: Span
    cast_triggers: Span
    enter_triggers: Span
    sources: Span  # of `lists`: for each cell that plays come from, the cell and the first and end of its plays
    mana_plays: Span  # of `lists`: the abilities that only add mana, the cheapest first
    changing: Span  # of `lists`: the kinds that become others
    ending: Span  # of `lists`: the axes of `end_values`

    parts: int
    part: Annotated[Sequence[PartRow], MAX_PARTS]
    kind: Annotated[Sequence[KindRow], MAX_KINDS]
    permanent: Annotated[Sequence[PermanentRow], MAX_KINDS]
    play: Annotated[Sequence[PlayRow], MAX_ROWS]
    step: Annotated[Sequence[StepRow], MAX_ROWS]
    test: Annotated[Sequence[TestRow], MAX_ROWS]
    statics: Annotated[Sequence[StaticRow], MAX_KINDS]
    count: Annotated[Sequence[Span], MAX_KINDS]  # the cells that each count adds up
    amount: Annotated[Sequence[Span], MAX_KINDS]  # a base, and then for each term its count, weight and cap
    lists: Annotated[Ints, MAX_LIST]

    # Types of mana come in the order in which the player would rather spend them.
    gives: Annotated[Bytes, (MAX_SETS, MAX_TYPES)]  # by spell and type: the colours that it pays, with GENERIC
    weaker: Annotated[Bytes, (MAX_TYPES, MAX_TYPES)]  # 1 if the second can do all that the first can
    uses_up: Annotated[Ints, MAX_TYPES]  # the board's cell that loses one when the type is spent, or 0
    counted: Annotated[Ints, MAX_TYPES]  # 1 if the type is mana, and not just a tap
    applies: Annotated[Bytes, (MAX_SETS, MAX_KINDS)]  # sets of kinds, permanents or spells

    reached: Annotated[Floats, 2**MAX_PARTS]  # the value of a game, by the parts met
    decided: Annotated[Bytes, (MAX_TURN + 1, 2**MAX_PARTS)]  # by turn and parts met: 1 if no play can change the value
    salt: Annotated[Ints, MAX_WIDTH]  # random numbers, for hashing a state
    scratch: Annotated[Ints, (5, MAX_TYPES)]  # working space for payments, so a rulebook serves one thread at a time
    end_values: Annotated[Floats, MAX_CELLS // 2]  # the rest of an E(…) goal, by its counts at the end
    tables: Annotated[Bytes, MAX_CELLS]


R = TypeVar("R")


def layout(record: type) -> np.dtype[np.void]:
    """The numpy type of a class whose annotations are numbers, such classes, or arrays of either with their shapes."""

    def field(hint: type) -> object:
        if not (parts := get_args(hint)):
            return {int: np.int64, float: np.float64}.get(hint) or layout(hint)
        array, shape = parts
        numbers = {Ints: np.int64, Bytes: np.int8, Floats: np.float64, NDArray[np.float32]: np.float32}
        return numbers.get(array) or layout(get_args(array)[0]), shape

    hints = get_type_hints(record, include_extras=True)
    return np.dtype([(name, field(hint)) for name, hint in hints.items()], align=True)  # type: ignore[arg-type,unused-ignore]


def blank(record: type[R]) -> R:
    """A record of zeros. The system gives it memory only as it is touched."""
    return cast(R, np.zeros(1, layout(record)).view(np.recarray)[0])
