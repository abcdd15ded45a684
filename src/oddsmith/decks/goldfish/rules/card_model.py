"""What cards do, as data over the steps of `rulebook`. Cards that play alike come out equal, and so become one kind.

A `face` is a position in the deck's list of cards, their other ways and their tokens. Sets of cards are sets of faces.
"""

from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.costs import Payment
from oddsmith.decks.goldfish.rules.conditions import Condition, Count
from oddsmith.decks.goldfish.rules.rulebook import ADD, ATTACH, ATTACK, DAMAGE, PUMP

TO_END = -(1 << 20)  # as the amount of a JUMP or a MAY: all the rest of the effect
EARNED = Count("score")


class Mana(NamedTuple):
    """One mana, of any of `colours`. With None it pays for nothing but the spells of `restricted`."""

    colours: str | None
    restricted: tuple[tuple[Members, str], ...] = ()


class Summand(NamedTuple):
    counted: Count
    weight: int
    cap: int


class Amount(NamedTuple):
    """`base`, plus each term's count, up to its cap, times its weight; or 0 if that is less."""

    base: int
    terms: tuple[Summand, ...]


class Step(NamedTuple):
    """An ADD adds its `mana` or `influence`, or else to the cell `target`. With no `among`, any card will do."""

    action: int
    amount: int = 0
    target: int = 0
    among: Members | None = None
    per: Amount | None = None
    test: Condition = True
    mana: Mana | None = None
    influence: str = ""
    token: "Permanent | None" = None

    @property
    def hurts(self) -> bool:
        """True if this step is only there to deal damage."""
        return self.action in (PUMP, ATTACH, ATTACK) or (self.action, self.target) == (ADD, DAMAGE)


Steps = tuple[Step, ...]

EXPIRE = Step(ADD, -1, -1)  # the permanent whose upkeep this is leaves the board


class Feed(NamedTuple):
    """A play adds `amount` to a count, and `each_turn` for every turn from its own to the last."""

    counted: Count
    amount: int
    each_turn: int = 0


class Way(NamedTuple):
    """One way to play a card, or one ability of a permanent. It is paid by any of `cost`, or free if there is none.

    `face` is given for a spell. `card` is the face that `cast` counts, if it counts, and `spent` what `spent` does.
    A `main` way is the card's own, by which it is cast from the command zone or put on the board.
    """

    cost: tuple[Payment, ...] = ()
    steps: Steps = ()
    needs: Condition = True
    land: bool = False
    limit: str = ""
    less: Amount | None = None
    permanent: "Permanent | None" = None
    tapped: Condition = False
    face: int | None = None
    card: int | None = None
    counts_as_cast: bool = False
    spent: int = 0
    prowess: bool = False
    main: bool = False
    adventure: bool = False
    sacrifice: bool = False
    once: bool = False
    feeds: tuple[Feed, ...] = ()
    slow: bool = False  # it changes nothing before the next turn
    eager: bool = False  # playing it is never worse than ending the turn

    @property
    def price(self) -> int:
        return min((payment.total for payment in self.cost), default=0)


class Static(NamedTuple):
    """A `discount` or an `anthem` of `by`, or `steps` whenever a card among `cards` is `cast` or `enters`."""

    sort: str
    cards: Members
    by: int = 0
    steps: Steps = ()


class Permanent(NamedTuple):
    """Each turn it gives `mana` with no choice, or else has one `tap`, to spend as that mana or on one of `abilities`.

    A permanent that is `used_up` is gone once its tap is spent as mana.
    """

    face: int
    abilities: tuple[Way, ...] = ()
    mana: tuple[Mana, ...] = ()
    tap: Mana | None = None
    used_up: bool = False
    influence: str = ""
    waits: bool = False
    attack: int | None = None
    prowess: int = 0
    warcry: int = 0
    upkeep: Steps = ()
    statics: tuple[Static, ...] = ()


class Kind(NamedTuple):
    """A card in the deck or the hand. In hand it `becomes` another kind as soon as `when` holds."""

    face: int
    ways: tuple[Way, ...] = ()
    becomes: "Kind | None" = None
    when: Condition = False
    commander: bool = False
    rallies: bool = False  # Warcry adds to it

    @property
    def forms(self) -> "list[Kind]":
        """This kind, and those that it can turn into."""
        return [self, *(self.becomes.forms if self.becomes else [])]


Piece = Kind | Way | Permanent | Static | Step


def pieces(*roots: Piece | None) -> Iterator[Piece]:
    """These, and all that they hold."""
    for root in roots:
        if root is None:
            continue
        yield root
        match root:
            case Kind():
                yield from pieces(*root.ways, root.becomes)
            case Way():
                yield from pieces(*root.steps, root.permanent)
            case Permanent():
                yield from pieces(*root.abilities, *root.upkeep, *root.statics)
            case Static():
                yield from pieces(*root.steps)
            case Step():
                yield from pieces(root.token)
