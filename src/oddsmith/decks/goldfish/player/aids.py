"""What each card, and each ability in progress, can do toward casting the target, as the fields of an `Aid`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from oddsmith.decks.goldfish.player.agent import ANY_TIME, IF_UNUSED, NEXT_TURN
from oddsmith.decks.goldfish.player.card_traits import (
    CardTraits,
    Yield,
    costs_a_zone,
    finds_cards,
    is_slow,
    is_used_up,
    price_of,
    puts_tapped,
    shown_by,
    size,
    stays_tapped,
)
from oddsmith.decks.goldfish.player.supply import Demands, total
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.model import IN_HAND, NO_MANA, ON_BOARD, Ability, Cost, Kind, Operation, Side, Step
from oddsmith.decks.goldfish.setting.tables import Row

_MOST_SHOWN = 6  # cards that one aid counts for
_RAMP, _SEARCHES, _CANTRIPS = 1, 40, 50  # the lowest rank of each sort of aid
_EACH_TURN = (book.UPKEEP, book.DRAW_STEP, book.MAIN_BEGINS, book.END_STEP)
_IN_COMBAT = (book.ATTACKS, book.HITS)
_X = Operation(book.X)


def colours_needed(traits: CardTraits) -> set[str]:
    """By the aids that are played from the hand."""
    held = (each for kind in traits.kinds for each in _uses(kind[0], IN_HAND) if _helps(traits, kind, each))
    return {pip for ability in held for pip in ability.cost.pips}


class Aids:
    def __init__(self, traits: CardTraits, target: Side, demands: Demands) -> None:
        self.traits, self.target, self.demands = traits, traits.own(target), demands
        fronts = (kind[0] for kind in traits.kinds)
        self.lands = traits.faces.set_of(*(front for front in fronts if any(each.land for each in front.abilities)))

    def of_card(self, kind: Kind, side: Side, place: int) -> Row:
        """Its cheapest aid from this place."""
        rows = (
            row | _timing(side, ability) if place == ON_BOARD else row
            for ability in _uses(side, place)
            if (row := self._of_ability(kind, ability) or next(filter(None, self._left_by(kind, ability)), {}))
        )
        return min(rows, key=lambda row: (total(row["cost"]), row["rank"]), default={})

    def pending(self, first: int) -> Row:
        """What an ability that waits at this step will still do. Of the turn, only the step itself counts."""
        traits, packing = self.traits, self.traits.packing
        rest = packing.written[first : first + 1 if first in packing.turn_rows else None]
        steps = [step._replace(branches=()) for step in takewhile(lambda step: step.action != book.END, rest)]
        fixed = tuple(step for step in steps if step.amount != _X)
        by_x = tuple(step._replace(amount=1) for step in steps if step.amount == _X)
        mana, colours = traits.made_by(by_x)
        return self._doing(fixed, traits.made_by(fixed)) | {
            "shows_next": min(_MOST_SHOWN, shown_by(steps[1:])),
            "shows_by_x": min(1, shown_by(by_x)),
            "now_by_x": self.demands.supply(min(1, mana), colours),
        }

    def _left_by(self, kind: Kind, ability: Ability) -> Iterator[Row]:
        """The aids of the permanents that an ability leaves, such as a Clue, that can be used at once."""
        steps = self.traits.steps_on_playing(kind, ability)
        tokens = [self.traits.token(step) for step in steps if step.action == book.CREATE]
        is_cast = ability.sort == book.PLAY and kind[ability.face].permanent
        for card, side in [(token, token[0]) for token in tokens] + [(kind, kind[ability.face])] * is_cast:
            for use in _uses(side, ON_BOARD):
                if not (use.is_trigger or (use.taps and is_slow(side))):
                    yield self._of_ability(card, use, ability.cost)

    def _of_ability(self, kind: Kind, ability: Ability, paid_first: Cost = NO_MANA) -> Row:
        traits, side = self.traits, kind[ability.face]
        if not _helps(traits, kind, ability):
            return {}
        made, is_source = traits.brings(kind, ability), traits.lasting(side).mana > 0
        if ability.zones & ON_BOARD and is_source and (made.mana or (ability.taps and not is_used_up(ability))):
            return {}  # It takes the tap that is counted in the board's supply.
        row = self._doing(traits.steps_on_playing(kind, ability), made)
        if ability.sort == book.PLAY and side.permanent and is_source:
            supply = self.demands.supply(*made)
            row |= {"later": supply, "now": 0 if is_slow(side) else supply, "keeps": False}
        price, pips = paid_first.total + price_of(ability), paid_first.pips + ability.cost.pips
        if row["now"] or row["later"]:
            rank = _RAMP + price
        elif row["shows"]:
            rank = _CANTRIPS + 12 * (1 + price) // (1 + row["shows"])
        else:
            rank = _SEARCHES if row["land"] or row["tutors"] else 0
        return row | {"cost": self.demands.cost(price, pips), "rank": rank} if rank else {}

    def _doing(self, steps: Sequence[Step], made: Yield) -> Row:
        """What these steps, which bring this mana, do for the target."""
        sought = [step.cards for step in steps if step.action == book.SEARCH and step.cards]
        searches = [cards.members for cards in sought]
        choices = (step.cards for step in steps if step.action == book.CHOOSE and step.cards)
        picks = [cards.members for cards in choices if cards.zones == 1 << zone.SHOWN]
        takes_any = not picks or any(step.action == book.DRAW for step in steps)
        # A search that asks for a creature or a mana value, as Green Sun's Zenith does, is taken to miss the target.
        plain = [cards.members for cards in sought if not cards.need and not cards.stat]
        to_hand = not made.mana and any(members & self.lands for members in searches)
        fades = any(step.action in (book.ADD_MANA, book.ADD_LANDS) for step in steps)
        return {
            "now": 0 if searches and any(map(puts_tapped, steps)) else self.demands.supply(*made),
            "keeps": made.mana > 0 and not (searches or fades),
            "later": self.demands.supply(*made) if searches else 0,
            "land": self.demands.supply(1, made.colours) * to_hand,
            "tutors": any(members & self.target for members in plain),
            "shows": min(_MOST_SHOWN, shown_by(steps)),
            "takes_target": takes_any or any(members & self.target for members in picks),
            "takes_lands": takes_any or any(members & self.lands for members in picks),
            "returns": _returned(steps),
        }


def _uses(side: Side, place: int) -> list[Ability]:
    """The abilities that the player can count on from this place."""
    sorts = (book.PLAY, book.ACTIVATED, book.MANA, *_EACH_TURN)
    return [
        each
        for each in side.abilities
        if each.zones & place and not (each.land or each.feeds or costs_a_zone(each))
        if each.sort in sorts or (each.sort in _IN_COMBAT and each.own and place == ON_BOARD)
    ]


def _helps(traits: CardTraits, kind: Kind, ability: Ability) -> bool:
    return traits.brings(kind, ability) != Yield() or finds_cards(traits.steps_on_playing(kind, ability))


def _timing(side: Side, ability: Ability) -> Row:
    """When a permanent's ability can be used."""
    once_a_turn = ability.taps or ability.once or ability.sort in _IN_COMBAT
    when = NEXT_TURN if ability.sort in _EACH_TURN else IF_UNUSED if once_a_turn else ANY_TIME
    return {"when": when, "again": not (is_used_up(ability) or stays_tapped(side))}


def _returned(steps: Sequence[Step]) -> int:
    """The cards that these steps put from the hand on top of the library."""
    again = sum(
        (size(step.amount) - 1) * _returned(*step.branches)
        for step in steps
        if step.action == book.REPEAT and step.branches
    )
    return again + sum(
        size(choice.amount)
        for choice, move in pairwise(steps)
        if choice.action == book.CHOOSE and choice.cards and choice.cards.zones == IN_HAND
        if move.action == book.MOVE and move.zone == zone.TOP
    )
