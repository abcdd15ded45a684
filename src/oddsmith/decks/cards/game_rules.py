"""Each game's rules, as data. A new game is one row of `GAMES`."""

from dataclasses import dataclass, replace
from typing import Literal

from oddsmith.errors import OddsmithError, Place, suggestion

Side = Literal["play", "draw"]


@dataclass(frozen=True)
class Deal:
    """One opening hand: `size` cards, of which the player then puts `bottom` under the deck.

    `power` lists the numbers of power cards that the deal is forced to hold, each as likely as the others.
    """

    size: int
    bottom: int = 0
    power: tuple[int, ...] = ()


@dataclass(frozen=True)
class Rules:
    """`hand` and `first_draw` (the cards drawn on turn 1) are given on the play, then on the draw.

    `mulligan` is `london` (a new hand, and one more card on the bottom each time after the `free` ones), `redraw` (the
    `redraws` in order), `aside` (once: put any cards aside, draw as many, shuffle those back) or `none`.
    A hand with no card tagged `must_hold` is dealt again. `smoothed` is the range of power that `--smoothed` allows.
    With `influence`, lands give all their colours at once and a cost's number is its total; otherwise a land gives
    one mana a turn and coloured symbols add to the number.
    A game with `crystals` gives one more mana each turn, up to that many, and the `coin` to the player on the draw.
    Once a turn, a card tagged `ink` may become a source of one mana. A card tagged `starts_in_hand` takes a place in
    the opening hand. The player who goes first may play no card tagged `not_first` on turn 1. In a game with a
    `commander`, `size` leaves that card out.
    """

    name: str
    title: str
    size: int
    hand: tuple[int, int] = (7, 7)
    first_draw: tuple[int, int] = (0, 1)
    mulligan: Literal["london", "redraw", "aside", "none"] = "london"
    free: int = 0
    redraws: tuple[Deal, ...] = ()
    must_hold: str = ""
    prizes: int = 0
    smoothed: tuple[int, int] | None = None
    has_lands: bool = True
    influence: bool = False
    colours: str = "WUBRGC"
    life: int | None = None
    crystals: int = 0
    coin: bool = False
    ink: str = ""
    starts_in_hand: str = ""
    not_first: str = ""
    commander: bool = False

    @property
    def is_magic(self) -> bool:
        """True if the game is played with Magic's cards, as it is when no game is named."""
        return self.name in ("", "magic") or self.commander

    @property
    def opening_tag(self) -> str:
        """The tag of the cards that the deal treats specially (`must_hold` or `starts_in_hand`), if there is one."""
        return self.must_hold or self.starts_in_hand

    @property
    def land(self) -> str:
        """The game's own word for a land."""
        return "power" if self.influence else "land"

    @property
    def lands(self) -> str:
        return "power" if self.influence else "lands"

    def hand_size(self, on: Side) -> int:
        return self.hand[on == "draw"]

    def draws(self, turn: int, on: Side) -> int:
        """Cards drawn after the opening hand, by this turn. Turn 0 is the opening hand."""
        return self.first_draw[on == "draw"] + turn - 1 if turn else 0

    def crystal_mana(self, turn: int, on: Side) -> int:
        """The most mana that crystals and the Coin give on this turn."""
        return min(turn + (self.coin and on == "draw" and turn > 0), self.crystals)

    def deals(self, on: Side) -> tuple[Deal, ...]:
        """The first hand, and the hand after each mulligan that the rules allow."""
        size = self.hand_size(on)
        if self.mulligan == "london":
            return tuple(Deal(size, max(0, taken - self.free)) for taken in range(size + self.free + 1))
        return (Deal(size), Deal(size)) if self.mulligan == "aside" else (Deal(size), *self.redraws)


_MAGIC = Rules("magic", "Magic", 60, life=20)
_BALANCED = (2, 3, 4)

GAMES = {
    rules.name: rules
    for rules in [
        Rules(
            "eternal",
            "Eternal",
            75,
            mulligan="redraw",
            redraws=(Deal(7, power=_BALANCED), Deal(6, power=_BALANCED)),
            smoothed=(1, 6),
            influence=True,
            colours="FTJPS",
            life=25,
        ),
        _MAGIC,
        Rules("commander", "Commander", 99, first_draw=(1, 1), free=1, life=40, commander=True),
        Rules("brawl", "Brawl", 59, free=1, life=25, commander=True),
        Rules("yugioh", "Yu-Gi-Oh!", 40, hand=(5, 5), mulligan="none", has_lands=False, life=8000),
        Rules(
            "pokemon",
            "Pokémon",
            60,
            first_draw=(1, 1),
            mulligan="none",
            must_hold="basic",
            prizes=6,
            has_lands=False,
            not_first="supporter",
        ),
        Rules("lorcana", "Lorcana", 60, mulligan="aside", has_lands=False, life=20, ink="inkable"),
        Rules(
            "hearthstone",
            "Hearthstone",
            30,
            hand=(3, 4),
            first_draw=(1, 1),
            mulligan="aside",
            has_lands=False,
            life=30,
            crystals=10,
            coin=True,
            starts_in_hand="quest",
        ),
    ]
}

NO_GAME = replace(_MAGIC, name="", title="no game named, so Magic's rules")


def rules_for(game: str | None) -> Rules:
    if not game:
        return NO_GAME
    key = "".join(filter(str.isalpha, game.casefold().replace("é", "e")))
    if key not in GAMES:
        raise OddsmithError(f'there is no game "{game}"', suggestion(game, GAMES), Place.whole(game, "--game"))
    return GAMES[key]
