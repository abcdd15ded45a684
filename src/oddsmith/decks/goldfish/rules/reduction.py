"""Dropping from the cards what cannot affect the goal, so that more of them are one kind and fewer plays need trying.

Nothing here changes the value of a game. Starting from what the goal reads, a play is kept if it can change something
that is read, and then what that play reads is read too, until nothing more is added. A count is risky if more of it
can ever hurt; a play that does nothing is still kept if it lowers a risky count.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import lcm

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.card_model import (
    EARNED,
    EXPIRE,
    Amount,
    Feed,
    Kind,
    Mana,
    Permanent,
    Piece,
    Static,
    Step,
    Steps,
    Way,
    pieces,
)
from oddsmith.decks.goldfish.rules.conditions import DAMAGE_DEALT, MANA, Count, counts_in, spoilers
from oddsmith.decks.goldfish.rules.goal_parts import Goal

_NO_GAIN = (book.JUMP, book.MAY)


@dataclass
class Relevance:
    """What the goal and the plays that are kept can tell apart."""

    counts: set[Count] = field(default_factory=set)
    risky: set[Count] = field(default_factory=set)
    colours: set[str] = field(default_factory=set)
    mana: bool = False
    empties: bool = False  # a smaller hand may help
    prowess: bool = False
    warcry: bool = False
    attackers: bool = False  # a unit with no attack can still be given some
    in_hand: set[Members] = field(default_factory=set)
    on_board: set[Members] = field(default_factory=set)  # a permanent among these matters by being there
    boosted: set[Members] = field(default_factory=set)
    triggering: set[Members] = field(default_factory=set)  # a spell among these matters by being cast
    cheaper: set[Members] = field(default_factory=set)  # by a discount, or by mana that only they can use
    holds_lands: bool = False  # some effect may reward keeping a land in hand


def score_scale(goal: Goal) -> int:
    return lcm(*(weight.denominator for _, weight in goal.mean.earned)) if goal.mean else 1


def reduced(
    kinds: Sequence[Kind], turn_steps: Sequence[Steps], goal: Goal, apart: Iterable[Members], faces: int
) -> tuple[list[Kind], list[Steps], Relevance]:
    """The same kinds and steps, reduced. Cards in hand are also told `apart` by these sets."""
    reading = _reading([], goal, apart)
    while True:
        reducer = _Reducer(reading, goal, faces)
        kept, steps = [*map(reducer.kind, kinds)], [*map(reducer.steps, turn_steps)]
        before, reading = reading, _reading(pieces(*kept, *(step for each in steps for step in each)), goal, apart)
        if reading == before:
            return kept, steps, reading


def _reading(kept: Iterable[Piece], goal: Goal, apart: Iterable[Members]) -> Relevance:
    found = Relevance(counts_in(*goal.conditions), in_hand={*apart})
    found.risky.update(*(spoilers(condition, True) for condition in goal.conditions))
    if not goal.eager:
        found.risky |= found.counts
    if goal.mean:
        found.counts.update(goal.mean.counts)
        found.risky.update(goal.mean.counts)
    taps: set[Count] = set()
    for piece in kept:
        match piece:
            case Kind():
                found.counts |= counts_in(piece.when)
                found.risky |= counts_in(piece.when)
            case Way():
                taps |= counts_in(piece.tapped)
                found.counts |= counts_in(piece.needs, piece.tapped)
                _read_amount(piece.less, found)
                found.risky |= spoilers(piece.needs, True) | spoilers(piece.tapped, False)
                found.colours.update(*(pip for payment in piece.cost for pip in payment.pips))
                found.mana |= any(payment.total or payment.pips for payment in piece.cost)
                _read_order(piece.steps, found)
            case Permanent():
                found.prowess |= piece.prowess > 0
                found.warcry |= piece.warcry > 0
                found.attackers |= piece.warcry > 0
                for mana in (*piece.mana, *filter(None, [piece.tap])):
                    found.cheaper.update(cards for cards, _ in mana.restricted)
                _read_order(piece.upkeep, found)
            case Static():
                sets = {"discount": found.cheaper, "anthem": found.boosted, "cast": found.triggering}
                sets.get(piece.sort, found.on_board).add(piece.cards)
                found.attackers |= piece.sort == "anthem"
                found.holds_lands |= piece.sort == "enters"
                _read_order(piece.steps, found)
            case Step():
                _read_step(piece, found)
    if MANA in found.risky:
        found.risky |= taps
    found.mana |= MANA in found.counts
    found.in_hand.update(count.members for count in found.counts if count.zone == "hand")
    found.on_board.update(count.members for count in found.counts if count.zone == "board")
    return found


def _read_step(step: Step, found: Relevance) -> None:
    found.counts |= counts_in(step.test)
    _read_amount(step.per, found)
    found.risky |= counts_in(step.test)
    found.attackers |= step.action in (book.PUMP, book.ATTACH)
    found.holds_lands |= step.action in (book.SHED, book.MARKET, book.REMOVE)
    if step.mana:
        found.cheaper.update(cards for cards, _ in step.mana.restricted)
    if step.among is not None:
        (found.on_board if step.action == book.REMOVE else found.in_hand).add(step.among)


def _read_amount(amount: Amount | None, found: Relevance) -> None:
    for counted, _, _ in amount.terms if amount else ():
        found.counts.add(counted)
        found.risky.add(counted)


def _read_order(steps: Steps, found: Relevance) -> None:
    """An effect that puts back more cards than it drew puts back fewer from a smaller hand."""
    drawn = 0
    for step in steps:
        drawn += step.action == book.TAKE and step.target == book.TO_HAND
        if step.action == book.SHED and step.target in (book.TO_TOP, book.TO_BOTTOM):
            drawn -= 1
            found.empties |= drawn < 0 or step.amount > 0


def _representatives(sets: Iterable[Members], faces: int) -> list[int]:
    """For each face, the first one that is in just the same sets."""
    listed, first = [*sets], dict[tuple[bool, ...], int]()
    return [first.setdefault(tuple([face in cards for cards in listed]), face) for face in range(faces + 1)]


def _among(face: int | None, sets: Iterable[Members]) -> bool:
    return any(face in cards for cards in sets)


def is_mana(way: Way) -> bool:
    return bool(way.steps) and all(step.mana for step in way.steps)


def is_attack(way: Way) -> bool:
    return any(step.action == book.ATTACK for step in way.steps)


class _Reducer:
    def __init__(self, reading: Relevance, goal: Goal, faces: int) -> None:
        self.reading, self.goal, self.damage = reading, goal, DAMAGE_DEALT in reading.counts
        self.in_hand = _representatives(reading.in_hand, faces)
        self.on_board = _representatives(reading.on_board | reading.boosted, faces)
        self.as_spell = _representatives(reading.triggering | reading.cheaper, faces)
        self.unwanted = [count.members for count in reading.risky if count.zone == "hand"]
        self.fed = sorted(
            (count for count in reading.counts if count.zone in ("cast", "played", "spent", "tempo")),
            key=lambda count: (count.zone, sorted(count.members)),
        )

    def kind(self, kind: Kind) -> Kind:
        rid = self.reading.empties or MANA in self.reading.risky or _among(kind.face, self.unwanted)
        ways = [self._way(way, wanted=rid or bool(kind.becomes)) for way in kind.ways]
        kept = [*dict.fromkeys(way for way in ways if way)]
        if len(kept) == 1 and not kind.becomes and self._eager(kind, kept[0], kind.ways):
            kept = [kept[0]._replace(eager=True)]
        return Kind(
            self.in_hand[kind.face],
            (*kept,),
            kind.becomes and self.kind(kind.becomes),
            kind.when,
            kind.commander and bool(kept),
            kind.rallies and self.reading.warcry,
        )

    def _eager(self, kind: Kind, way: Way, printed: Sequence[Way]) -> bool:
        """A plain land that nothing rewards for staying in hand can be played now by a player who copies any line."""
        reading, faces = self.reading, [each.permanent.face for each in printed if each.permanent]
        if not way.land or way.steps or way.feeds or way.limit or reading.holds_lands or MANA in reading.risky:
            return False
        held = _among(kind.face, (count.members for count in reading.counts if count.zone == "hand"))
        crowded = [count.members for count in reading.risky if count.zone == "board"]
        lasting = way.permanent and (way.permanent.upkeep or way.permanent.statics or way.permanent.attack is not None)
        influence = any(count.zone == "influence" for count in reading.risky)
        return not (held or lasting or influence or any(_among(face, crowded) for face in faces))

    def _way(self, way: Way, wanted: bool = False) -> Way | None:
        reading = self.reading
        steps, feeds = self.steps(way.steps), self._feeds(way)
        permanent = way.permanent and self._permanent(way.permanent)
        seen = _among(way.face, reading.triggering) or (way.prowess and reading.prowess)
        now = wanted or bool(feeds) or seen or self._gains(steps)
        if way.needs is False or not (now or permanent):
            return None
        ready = bool(
            permanent and not permanent.waits and (permanent.mana or permanent.tap or permanent.attack is not None)
        )
        if permanent and way.permanent:
            now |= bool(permanent.statics or permanent.influence) or (ready and way.tapped is not True)
            now |= _among(way.permanent.face, reading.on_board)
        return way._replace(
            steps=steps,
            permanent=permanent,
            tapped=ready and way.tapped,
            face=None if way.face is None else self.as_spell[way.face],
            card=None,
            counts_as_cast=False,
            spent=0,
            prowess=way.prowess and reading.prowess,
            feeds=feeds,
            slow=not now and not way.adventure,
        )

    def _gains(self, steps: Steps) -> bool:
        """False if the steps only pay a price, such as a discard."""
        prices = (book.SHED, book.REMOVE) if not self.reading.risky and not self.reading.empties else ()
        return any(
            step.action not in _NO_GAIN and not (step.action in prices and step.target == book.GONE) for step in steps
        )

    def _feeds(self, way: Way) -> tuple[Feed, ...]:
        def feed(count: Count) -> Feed:
            if way.card not in count.members:
                return Feed(count, 0)
            if count.zone == "tempo":
                return Feed(count, 0, way.spent)
            return Feed(count, way.spent if count.zone == "spent" else int(way.counts_as_cast))

        feeds, scale = [*map(feed, self.fed)], score_scale(self.goal)
        earned = [
            (feed(count), int(weight * scale)) for count, weight in (self.goal.mean.earned if self.goal.mean else ())
        ]
        feeds.append(Feed(EARNED, sum(f.amount * w for f, w in earned), sum(f.each_turn * w for f, w in earned)))
        return tuple(each for each in feeds if each.amount or each.each_turn)

    def steps(self, steps: Steps) -> Steps:
        kept = [each for step in steps if step.test is not False and (each := self._step(step))]
        while kept and (kept[-1].action in _NO_GAIN or kept[-1] == EXPIRE):
            kept.pop()
        return tuple(kept)

    def _step(self, step: Step) -> Step | None:
        if step.token:
            token = self._permanent(step.token)
            return token and step._replace(token=token)
        if step.mana:
            return step._replace(mana=self._mana(step.mana)) if self.reading.mana else None
        if step.influence:
            return step if self._influence(step.influence) else None
        return step if self.damage or not step.hurts else None

    def _mana(self, mana: Mana) -> Mana:
        def needed(colours: str) -> str:
            return "".join(sorted(self.reading.colours.intersection(colours)))

        restricted = tuple((cards, needed(colours)) for cards, colours in mana.restricted if cards)
        return Mana(None if mana.colours is None else needed(mana.colours), restricted)

    def _influence(self, colours: str) -> str:
        read = any(count.zone == "influence" for count in self.reading.counts)
        return "".join(sorted(colour for colour in colours if read or colour in self.reading.colours))

    def _permanent(self, permanent: Permanent) -> Permanent | None:
        reading = self.reading
        fights = (
            self.damage
            and permanent.attack is not None
            and (permanent.attack or permanent.prowess or permanent.warcry or reading.attackers)
        )
        abilities = [
            way for each in permanent.abilities if (way := self._way(each, each.sacrifice and self._crowds(permanent)))
        ]
        statics = [
            static._replace(steps=steps)
            for static in permanent.statics
            if static.cards
            and (
                (steps := self.steps(static.steps))
                or {"discount": reading.mana, "anthem": self.damage}.get(static.sort)
            )
        ]
        kept = Permanent(
            self.on_board[permanent.face],
            influence=self._influence(permanent.influence),
            attack=permanent.attack if fights else None,
            prowess=permanent.prowess if fights else 0,
            warcry=permanent.warcry if fights else 0,
            upkeep=self.steps(permanent.upkeep),
            statics=(*statics,),
        )
        if fights and abilities:
            abilities.append(Way(steps=(Step(book.ATTACK),)))
        kept = _with_abilities(kept, [*dict.fromkeys(abilities)])
        if kept == Permanent(kept.face) and not _among(permanent.face, reading.on_board):
            return None
        return kept._replace(waits=permanent.waits and bool(abilities or fights))

    def _crowds(self, permanent: Permanent) -> bool:
        return _among(permanent.face, (count.members for count in self.reading.risky if count.zone == "board"))


def _with_abilities(permanent: Permanent, abilities: Sequence[Way]) -> Permanent:
    """Mana that needs no decision goes straight to the pool, where its colour is chosen as it is spent."""

    def symbols(way: Way) -> tuple[Mana, ...]:
        free = not any(payment.total or payment.pips for payment in way.cost) and way.needs is True and not way.once
        if not free or not is_mana(way) or any(step.per or step.test is not True for step in way.steps):
            return ()
        return tuple(step.mana for step in way.steps if step.mana for _ in range(step.amount))

    if len(abilities) == 1 and (mana := symbols(abilities[0])):
        if not abilities[0].sacrifice:
            return permanent._replace(mana=mana)
        if len(mana) == 1:
            return permanent._replace(tap=mana[0], used_up=True)
    plain = [way for way in abilities if len(symbols(way)) == 1 and not way.sacrifice]
    each = [symbols(way)[0] for way in plain]
    colours = [mana.colours for mana in each if mana.colours is not None]
    tap = Mana(
        "".join(sorted({*"".join(colours)})) if colours else None, tuple(r for mana in each for r in mana.restricted)
    )
    if others := tuple(way for way in abilities if way not in plain):
        return permanent._replace(tap=tap, abilities=others)
    return permanent._replace(mana=(tap,) if plain else ())
