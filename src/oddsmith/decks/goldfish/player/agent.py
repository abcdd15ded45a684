"""The memory of a simulated player: the `Agent`, which threads share, and the `Desk` at which each of them plans."""

from collections.abc import MutableSequence, Sequence
from typing import Annotated

from oddsmith.decks.goldfish.rules.rulebook import COLOURS, MAX_FACES, MAX_ROWS, MAX_TURN
from oddsmith.decks.goldfish.rules.state import MAX_KINDS, Move, State
from oddsmith.support.records import VECTOR, Bytes, Floats, Ints, Long, Longs, Short, Shorts, Singles

HIDDEN = VECTOR  # units in the network's one hidden layer
MAX_FEATURES = 30_000
MAX_LINKS = 300_000
MAX_ACTIVE = 224  # features of one state
MAX_TRACE = 80  # positions of one game that are learnt from
MAX_NODES = 1_500
MAX_MOVES = 60_000
MAX_HAND = 7
MAX_WAYS = 4  # to cast the target
SEEN_SLOTS = 2048
TRIED_SLOTS = 1 << 14

# Where a card is, as far as the network tells.
HELD, FIELDED, BURIED, EXILED, COMING = range(5)
PLACES = 5

# How many values each summary can take.
COPIES = 3
MANA_LEVELS = 13
LAND_LEVELS = 6
COLOUR_LEVELS = 4
GAPS = 7  # from 2 mana to spare, to 4 short
FITS = 3  # the colours are on the board, or come with the lands in hand, or are missing
ROLES = 6  # of a spell in hand; `card_traits` lists them
DAMAGE_LEVELS = 26
TOP_PLACES = 3  # that are told apart among the known top cards
TALLIES, TALLY_LEVELS = 12, 4
LIFE_LEVELS = 6
CHARGE_LEVELS = 4
MOST_MANA = 8  # that one card counts for


class Summary:
    """What one copy of a face adds to the summaries of a state.

    A count for each colour takes one byte of a number, as in a `supply`, so that one addition sums them all. That is
    most of the work of reading a state.
    """

    colours: int  # that it makes on the board
    land_colours: int  # that it could make as a land
    pips: int
    supply: int  # that it gives on the board, on later turns
    supply_now: int  # and now, if it is untapped
    land_later: int  # the same two, if it is played as a land
    land_now: int
    held_prior: float  # a rule of thumb, which guides the first games and breaks ties
    fielded_prior: float
    burn: Long
    worth: Short  # what it earns on the board each turn
    mana: Short  # on the board, each turn
    varies: Short  # 1 if the game decides that mana and its colours, as for Urza's Tower or Chrome Mox
    once: Short  # mana that uses it up
    land: Short
    ready: Short  # the mana that it makes on the turn that it is played as a land, if that is sure
    land_shows: Short  # cards, as it enters
    shuffles: Short  # 1 if it can shuffle the library for next to nothing
    price: Short
    earns: Short  # 1 if the goal rewards the mana that is spent on it
    role: Short  # 0 unless it is a spell
    gauged: Short  # 1 if the network is told how far it is from being cast


# When an aid on the board can be used.
ANY_TIME, IF_UNUSED, NEXT_TURN = range(3)


class Aid:
    """What a card can do toward casting the target, for its `cost`, or what an ability in progress will still do."""

    cost: int
    now: int  # the supply that it adds on this turn
    later: int  # and on each later one
    land: int  # the supply of the land that it finds for the hand
    now_by_x: int  # what each point of X adds to `now`, for an ability in progress
    keeps: Short  # 1 if the supply `now` can be saved for the last turn, as a Treasure can
    tutors: Short  # 1 if it finds the target
    shows: Short  # cards
    shows_by_x: Short
    shows_next: Short  # of those, the cards that come after the step in progress
    takes_target: Short  # 1 if the target can be taken from among those that it shows
    takes_lands: Short
    returns: Short  # cards that it puts back on top
    when: Short
    again: Short  # 1 if it can be used on every turn
    rank: Short  # The lowest is used first. It is 0 for a card that is no aid.


class Way:
    """A way to cast the target: a row of the rulebook's abilities, and its cost before discounts."""

    ability: int
    cost: int


class Agent:
    # The network's large tables come first, so that each row begins at the start of a cache line.
    embedding: Annotated[Singles, (MAX_FEATURES, HIDDEN)]
    parameter: Annotated[Singles, (MAX_FEATURES, HIDDEN)]
    gradient: Annotated[Singles, (MAX_FEATURES, HIDDEN)]
    parameter_gradient: Annotated[Singles, (MAX_FEATURES, HIDDEN)]

    counts_casts: int  # 1 if the goal asks only for spells to be cast, so that it is met as soon as it holds
    squashed: int  # 1 if the value is a chance
    unit: float  # the size of a typical difference in value
    nodes: int  # the most states that a plan may visit
    doubt: float  # how much worse than the best line a state may look and still be tried, in units
    hope: float  # the least gain for which a plan starts another line
    payments: int  # the ways to pay for a card that a plan tries
    habit: float  # the weight of the rule of thumb beside the network's value
    noise: float  # how far a choice may stray from the best; 0 once learning is over
    rate: float  # the step size of learning

    summary: Annotated[Sequence[Summary], MAX_FACES]
    waits_at: Annotated[Shorts, MAX_ROWS]  # by step: its number among those at which a plan can end, or 0

    # For the forecast. `target` fills these in.
    target: int  # the face of the dearest card that the goal asks for, or -1
    target_kind: int
    ways: int
    way: Annotated[Sequence[Way], MAX_WAYS]  # The first is the plainest.
    aid: Annotated[Sequence[Aid], 2 * MAX_FACES]  # for each face, from the hand and then from the board
    floating: Annotated[Ints, 1 << COLOURS]  # the supply of one mana that may be any of these colours
    pending: Annotated[Sequence[Aid], MAX_ROWS]  # by step
    finds_target: Annotated[Shorts, MAX_KINDS]  # 1 for the target's kind, and for those that can search for it
    gain: Annotated[Ints, (6, MAX_KINDS)]  # what drawing a kind adds to the last turn's supply; see `outlook`
    cantrip_share: float  # of the deck
    cantrip_shows: float  # cards, on average
    boost_share: float  # the share of the deck that brings more mana than a land drop does

    colours: int  # the colours that matter, as bits
    colour_counts: Annotated[Ints, 1 << COLOURS]  # any colours, as bits, turned into a byte each
    damage_step: int  # the damage that one level stands for; 0 if damage does not matter
    counts_life: int
    ahead: Annotated[Floats, MAX_TURN + 2]  # by turn: what a point of worth on the board will still earn

    # Features are numbered family by family. This is the first number of each family; `encoding` adds to it.
    card_features: int
    next_features: int
    charge_features: int
    luck_features: int
    out_features: int
    step_features: int
    turn_features: int
    part_features: int
    tally_features: int
    mana_features: int
    spending_features: int
    land_features: int
    colour_features: int
    gap_features: int
    target_features: int
    miss_features: int
    dig_features: int
    odds_features: int
    part_odds_features: int
    idle_features: int
    barred_features: int
    spent_features: int
    card_plight_features: int
    step_plight_features: int
    top_features: int
    sight_features: int
    damage_features: int
    life_features: int

    # A feature's embedding is a weighted sum of parameters, which cards that are alike share.
    features: int
    parameters: int
    output: Annotated[Singles, (MAX_TURN + 1, HIDDEN + 1)]  # by the turns left; the last is the bias
    first_link: Annotated[Longs, MAX_FEATURES + 1]
    link: Annotated[Longs, MAX_LINKS]
    link_weight: Annotated[Singles, MAX_LINKS]

    # For learning, which one thread does.
    touched: Annotated[Bytes, MAX_FEATURES]
    parameter_touched: Annotated[Bytes, MAX_FEATURES]
    parameter_scale: Annotated[Floats, MAX_FEATURES]
    output_gradient: Annotated[Singles, (MAX_TURN + 1, HIDDEN + 1)]
    output_scale: Annotated[Floats, MAX_TURN + 1]


class Sight:
    """A state as the network sees it, and what it makes of it."""

    value: float  # the final value that it expects
    known: float  # the part of that which needs no network; for a chance, of its log odds
    prior: float
    left: int  # turns
    mana: int  # that the board makes each turn
    colours: int  # and how many sources it has of each colour, a byte each
    supply: int  # This and the next two are those of the `Outlook`. With no target, nothing is needed.
    need: int
    gains: int
    count: int
    active: Annotated[Shorts, MAX_ACTIVE]


# The sorts of position: one that a plan led to, one that it passed on the way there, and the game's end.
REACHED, PASSED, ENDED = range(3)


class Position:
    """A state of a game that is to be learnt from."""

    sort: int
    value: float  # the final value, if the game has ENDED
    regret: float  # how much better than the choice that led here the best one looked
    revealed: int  # the kind of the card that chance then revealed, or -1
    sight: Sight
    library: Annotated[Shorts, MAX_KINDS]  # the copies of each kind from which that card came


class Trace:
    """The positions of one game, in order. The last is its end."""

    count: int
    position: Annotated[Sequence[Position], MAX_TRACE]


class Node:
    """A state of a plan. Its moves lie from `first` to `end`, and the move at `move` led to it from `parent`."""

    parent: int
    move: int
    first: int
    end: int
    promise: float
    liking: float  # of the line that ends here
    place: int  # for the seer: the place in the stream of cards


class Desk:
    hidden: Annotated[Singles, HIDDEN]
    swing: Annotated[Singles, HIDDEN]  # the revealed card's weights for luck, less the mean card's
    products: Annotated[Singles, HIDDEN]
    outs: Annotated[Singles, 2]  # the same for bringing all the mana that is lacking, and for bringing some

    visited: int  # states, by which all budgets go
    foreseen: int  # the same, by the seer
    watching: int  # 1 if `castable` is being kept
    castable: Annotated[Ints, MAX_KINDS]  # bit t is set if some line of play on turn t could cast this kind
    stamp: int  # tells the keys of this plan from those of earlier ones
    nodes: int  # of the last plan, or 0 if it left nothing to compare
    logged: int
    shown: int  # cards that chance has revealed in this game
    drift: float  # of this game; see `learning`
    found: int

    # The last deal.
    taken: int
    parted: int
    wanted: Annotated[Ints, 2]  # the other cards and the demanded ones that were still to be dealt
    dealt: Annotated[Ints, MAX_HAND]

    sight: Sight
    copies: Annotated[Bytes, MAX_FACES * PLACES]  # all 0 between uses
    counted: Annotated[Longs, MAX_ACTIVE]
    spells: Annotated[Longs, MAX_ACTIVE]
    node: Annotated[Sequence[Node], MAX_NODES]
    seen: Annotated[Ints, SEEN_SLOTS]
    tried: Annotated[Ints, TRIED_SLOTS]
    moves: Annotated[MutableSequence[Move], MAX_MOVES]
    start: State
    state: Annotated[Sequence[State], MAX_NODES]
