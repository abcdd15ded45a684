"""How a game's rules, a position and a node of the diagram lie in memory, for the kernels."""

from typing import Any

import numpy as np

from oddsmith.decks.goldfish.rules.rulebook import MAX_PARTS, MAX_TURN

MAX_SEEN = 120  # cards in one game; a position keeps each count in a byte
MAX_KINDS = 104
MAX_CHANGING = 60
MAX_COUNTS = 32
MAX_LAND_TYPES = 32
MAX_ROWS = 4_000  # of plays, steps and tests, each
MAX_CELLS = 4_000_000  # in all the tests' tables

COLOURS = 6
AXES = 12  # of one test's table

Model = Any  # a record of MODEL
Position = Any  # a record of POSITION
Array = np.ndarray[Any, Any]

# What a step does.
MAIN = 0  # the player plays a card, or ends the turn
LOOK = 1  # the card that lies `amount` below the top of the deck becomes known
TAKE = 2  # the top card goes to the hand
PLACE = 3  # of the next `amount` cards being scried, one stays on top or goes to the bottom
SEARCH = 4
DISCARD = 5
BOTTOM = 6
DAMAGE = 7
ATTACK = 8
NEXT_TURN = 9

NEVER, ALWAYS = -1, -2  # in place of a test
IN_HAND, TALLIED, UNSPENT, DEALT, TURN = range(5)  # where a count is read

# What decides among a position's successors. Each successor's `play` says which it is.
CHOICE = 0  # the player
REVEAL = 1  # the kind of a card from the shuffled part of the deck
FIND = 2  # the player, among the kinds that the deck holds; NOTHING only if it holds none of them
# The diagram has nodes of those sorts, and of these.
RETURN = 3  # a kind joins the cards that the next search shuffles in; then comes one successor
LEAF = 4  # the leaf of each value has that number

# A node's row is its sort and its edges, and then these, counted from the end. The edges of a REVEAL or a FIND go by
# kind, with NOTHING last. A CHOICE lists its options, and the last may be another CHOICE that lists more.
LEAST, MOST, CLASSES = -3, -2, -1
ABSENT = -1

_FIELDS = np.dtype(
    [
        ("damage", "i4"),
        ("attack", "i4"),  # of the units that will attack next turn
        ("step", "i2"),
        ("met", "i2"),  # the parts of the goal, as bits
        ("play", "i2"),  # the play that led here, or the kind that was drawn, found or put away
        ("floor", "i2"),  # once quiet spells have begun, the first play still allowed
        ("value", "i1"),  # -1 until the game is over
        ("turn", "i1"),
        ("dropped", "i1"),  # true if this turn's land has been played
        ("lands", "i1"),
        ("tops", "i1"),  # how many of `known` lie on top of the deck; the rest lie at the bottom
        ("knowns", "i1"),
        ("placed", "i1"),  # how many cards of a scry have been left on top
        ("unseen", "i1"),  # cards in the shuffled part of the deck, where it can run out
        ("returned", "i1"),  # the kind that the move to here put among the cards that a search will shuffle in
        ("influence", "i1", COLOURS),
        ("tallies", "i1", MAX_COUNTS),
        ("board", "i1", MAX_LAND_TYPES),
        ("untapped", "i1", MAX_LAND_TYPES),
        ("hand", "i1", MAX_KINDS),
        ("left", "i1", MAX_KINDS),  # copies in the deck, of the kinds that are tracked
        ("known", "i1", MAX_SEEN),
    ]
)


def offset(field: str) -> int:
    assert _FIELDS.fields
    return int(_FIELDS.fields[field][1])


# `bytes` and `words` lie over the other fields, for packing and copying.
POSITION = np.dtype(
    {
        "names": [*(_FIELDS.names or ()), "bytes", "words"],
        "formats": [
            *(_FIELDS[name] for name in _FIELDS.names or ()),
            ("u1", _FIELDS.itemsize),
            ("i8", _FIELDS.itemsize // 8),
        ],
        "offsets": [*map(offset, _FIELDS.names or ()), 0, 0],
    }
)

_PLAY = np.dtype(
    [
        ("kind", "i4"),
        ("land", "i4"),  # its type of land, or -1 for a spell
        ("total", "i4"),
        ("gives", "i4", COLOURS),  # influence
        ("demands", "i4"),
        ("among", "i1", 2**COLOURS),  # each demand is for so many mana or influence among a set of colours
        ("needs", "i1", 2**COLOURS),
    ],
    align=True,
)

_KIND = np.dtype(
    [
        ("tapped", "i4"),
        ("step", "i4"),
        ("attack", "i4"),
        ("becomes", "i4"),
        ("when", "i4"),
        ("most", "i4"),  # copies that there can be
        ("room", "i4"),  # in a hand, where other lands may pass for it
        ("burn", "i4"),  # the most damage that a copy can deal at once
        ("kept", "i4"),  # copies that are of use just by being in hand
        ("gives", "i1", COLOURS),
        ("rivals", "i4"),
        ("rival", "i1", MAX_KINDS),  # the kinds that outdo a token, or may stand in for a land
        ("mutual", "i1", MAX_KINDS),  # true if it may stand in for each of them too
        ("stocked", "i1"),  # true if the deck can hold any
        ("tracked", "i1"),  # true if positions keep `left` for it
        ("never_worse", "i1"),
        ("token", "i1"),
        ("feeds", "i1", MAX_COUNTS),
        ("held", "i1", MAX_COUNTS),
    ],
    align=True,
)

_STEP = np.dtype(
    [
        ("action", "i4"),
        ("amount", "i4"),
        ("sheds", "i4"),  # cards that the rest of its effect takes from the hand
        ("sinks", "i4"),  # 1 if that puts one on the bottom, and 2 if it also searches
        ("among", "i1", MAX_KINDS),
    ],
    align=True,
)

# For each `pruning.Now`. `recycles` goes by a step's `sinks`.
_OUTLOOK = np.dtype([("recycles", "i1", 3), ("caps", "i1", MAX_KINDS)])

# A condition is the number of its first test, and each test names the one to try next.
_TEST = np.dtype(
    [
        ("yes", "i4"),
        ("no", "i4"),
        ("first", "i4"),  # of its cells
        ("axes", "i4"),
        ("count", "i4", AXES),
        ("length", "i4", AXES),
    ]
)

MODEL = np.dtype(
    [
        *((name, "i8") for name in ("turns", "kinds", "plays", "counts", "parts", "types", "words", "packed")),
        ("life", "i8"),  # 0 with a goal
        ("most_damage", "i8"),
        ("first_quiet", "i8"),  # the plays from here on are quiet spells
        ("first_turn", "i8"),  # the steps with which the turns begin
        ("later_turn", "i8"),
        ("influence", "i1"),
        ("runs_out", "i1"),
        ("orderly", "i1"),  # true if more mana, or one more card in hand, never hurts
        ("watches_damage", "i1"),  # true if any card's condition reads it
        ("digs", "i1"),  # true if any card draws or searches
        ("changes", "i8"),
        ("changing", "i8", MAX_CHANGING),  # the kinds that become others, each after the one that it becomes
        ("needs", "i8", (MAX_TURN + 2, COLOURS)),  # the most of each colour that is of use, from each turn on
        ("colours", "i8", MAX_LAND_TYPES),
        ("source", "i8", MAX_COUNTS),
        ("ceiling", "i8", MAX_COUNTS),
        ("risky", "i8", MAX_COUNTS),
        ("part", [("test", "i4"), ("first", "i4"), ("last", "i4")], MAX_PARTS),
        ("pack", [("byte", "i4"), ("word", "i4"), ("shift", "i4")], _FIELDS.itemsize),
        ("kind", _KIND, MAX_KINDS),
        ("play", _PLAY, MAX_ROWS),
        ("step", _STEP, MAX_ROWS),
        ("test", _TEST, MAX_ROWS),
        ("sure", "i1", (MAX_TURN + 2, 2**MAX_PARTS)),
        ("fewest", "i1", (MAX_TURN + 2, 2**MAX_PARTS)),
        ("outlook", _OUTLOOK, (MAX_TURN + 1, MAX_TURN + 1, 2, MAX_TURN + 1)),
        ("cells", "i1", MAX_CELLS),
    ],
    align=True,
)
