"""A setting's kinds of card in the diagram's simpler terms, in which more of them may be one kind."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.costs import Payment
from oddsmith.decks.goldfish.exact.diagram.memory_layout import BOTTOM, DAMAGE, DISCARD, LOOK, PLACE, SEARCH, TAKE
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_model import Kind, Permanent, Step, Way
from oddsmith.decks.goldfish.rules.conditions import MANA, Condition, Count
from oddsmith.decks.goldfish.rules.setting import Setting


class PlainStep(NamedTuple):
    """`among` holds the cards that a search can find."""

    action: int
    amount: int = 0
    among: Members = frozenset()


Steps = tuple[PlainStep, ...]

DRAW = (PlainStep(LOOK), PlainStep(TAKE))


def tally(steps: Steps, *actions: int) -> int:
    """How many of the steps are such actions."""
    return sum(step.action in actions for step in steps)


def burn(steps: Steps) -> int:
    return sum(step.amount for step in steps if step.action == DAMAGE)


class PlainKind(NamedTuple):
    """A land is played as one of `colours`, and a spell is paid in one of `ways`.

    Playing it adds to the counts that it `feeds`. In hand it adds to those in `held`. `found` holds the sets of
    the searches that can find it, and it `becomes` another kind `when` a condition holds.
    """

    colours: tuple[str, ...] = ()
    ways: tuple[Payment, ...] = ()
    tapped: Condition = False
    steps: Steps = ()
    attack: int = 0
    feeds: frozenset[Count] = frozenset()
    held: frozenset[Count] = frozenset()
    found: frozenset[Members] = frozenset()
    becomes: "PlainKind | None" = None
    when: Condition = False

    @property
    def cost(self) -> int:
        return min((way.total for way in self.ways), default=0)

    @property
    def forms(self) -> "list[PlainKind]":
        """This kind, and those that it can turn into."""
        return [self, *(self.becomes.forms if self.becomes else [])]


class PlainSetting:
    """Kind 0 does nothing, and no condition counts it. `kind_of` gives the kind for each of the setting's own.

    One more of a count that is not in `risky` never hurts the player.
    """

    def __init__(self, setting: Setting) -> None:
        self.rules, self.turns, self.goal = setting.deck.rules, setting.turns, setting.goal
        self._read = setting.reading.counts
        self.risky = setting.reading.risky if self.goal.eager else {*self._read, MANA}
        kinds = [*setting.packing.kinds]
        self._power = {kinds[at] for at in setting.kinds_among(setting.power)}
        dealt = [form for kind, copies in zip(kinds, setting.copies, strict=True) if copies for form in kind.forms]
        playing = [*map(self._playing, dealt)]
        self._searches = {step.among for kind in playing for step in kind.steps if step.action == SEARCH}
        self._needs = {colour: most_pips(playing, colour) for colour in self.rules.colours + "C"}
        plain = [self._kind(kind) if kind in dealt else PlainKind() for kind in kinds]
        self.kinds = tuple(dict.fromkeys([PlainKind(), *plain]))
        self.kind_of = [*map(self.kinds.index, plain)]
        self.copies = self.counted(setting.copies)
        pairs = [*zip(self.kinds, self.copies, strict=True)]
        # The most copies of each kind that there can be, with those that turn into it.
        self.most = [sum(copies for source, copies in pairs if kind in source.forms) for kind in self.kinds]
        self.conditions = [*self.goal.conditions, *(text for kind in self.kinds for text in (kind.tapped, kind.when))]

    def counted(self, cards: Sequence[int]) -> tuple[int, ...]:
        """Numbers of cards by the setting's kinds, as numbers by these."""
        return tuple(np.bincount(self.kind_of, cards, len(self.kinds)).astype(int).tolist())

    def _kind(self, kind: Kind) -> PlainKind:
        colours = {self._colours(way.permanent) for way in kind.ways if way.land}
        return self._playing(kind)._replace(
            colours=tuple(sorted(colours - {""})) or ("",) * (bool(colours) or kind in self._power),
            found=frozenset(among for among in self._searches if kind.face in among),
            becomes=kind.becomes and self._kind(kind.becomes),
            when=kind.when,
        )

    def _playing(self, kind: Kind) -> PlainKind:
        held = frozenset(count for count in self._read if count.zone == "hand" and kind.face in count.members)
        way = kind.ways[0] if kind.ways else Way()  # a land has a way for each colour that it may choose
        payments = tuple(payment for payment in way.cost if payment.total <= self.turns)
        if not way.land and not payments:
            return PlainKind(held=held)
        stays = way.permanent or Permanent(-1)
        feeds = {count for count in self._read if count.zone == "board" and stays.face in count.members}
        feeds.update(feed.counted for feed in way.feeds)
        steps = tuple(plain for step in way.steps for plain in _plain_steps(step))
        return PlainKind((), payments, way.land and way.tapped, steps, stays.attack or 0, frozenset(feeds), held)

    def _colours(self, land: Permanent | None) -> str:
        makes = land.influence + "".join(mana.colours or "" for mana in land.mana) if land else ""
        return "".join(colour * min(makes.count(colour), self._needs[colour]) for colour in sorted(set(makes)))


def _plain_steps(step: Step) -> list[PlainStep]:
    """A scry is all in its LOOK and OPEN, and a search in its FIND."""
    match step.action:
        case book.LOOK:
            return [PlainStep(LOOK, depth) for depth in range(step.amount)]
        case book.TAKE:
            return [PlainStep(TAKE)]
        case book.OPEN:
            return [PlainStep(PLACE, waiting) for waiting in range(step.amount, 0, -1)]
        case book.SHED:
            return [PlainStep(DISCARD if step.target == book.GONE else BOTTOM)]
        case book.FIND:
            return [PlainStep(SEARCH, among=step.among or frozenset())]
    return [PlainStep(DAMAGE, step.amount)] * (step.action == book.ADD)


def most_pips(kinds: Iterable[PlainKind], colour: str) -> int:
    """The most symbols of one cost that the colour could be asked to meet."""
    return max((sum(colour in pip for pip in way.pips) for kind in kinds for way in kind.ways), default=0)
