"""Moves in words, with the names of actual cards. It steps through the rules uncompiled."""

import copy
from collections.abc import Sequence
from random import Random

import numpy as np

from oddsmith.decks.cards.deck import BLANK, Card, Deck
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.reduction import is_attack, is_mana
from oddsmith.decks.goldfish.rules.setting import Setting
from oddsmith.decks.goldfish.rules.steps import current_step, to_board
from oddsmith.decks.goldfish.rules.turns import advance, make_move, reveal

_AWAY = {book.TO_BOTTOM: "put {} on the bottom", book.TO_TOP: "put {} on top", book.GONE: "discard {}"}


def _name(card: Card) -> str:
    return "a blank" if card == BLANK else card.name


class Narrator:
    """Follows one game. Cards of one kind play alike, so each one that shows up gets the name of any that is unused."""

    def __init__(self, setting: Setting, deck: Deck, seed: int = 0) -> None:
        self.setting, self.rules, self.state = setting, setting.rules, setting.undealt(deck)
        self.unused: list[list[str]] = [[] for _ in setting.packing.kinds]
        self.held: list[list[str]] = [[] for _ in setting.packing.kinds]
        self.known = {kind: _name(setting.cards.faces[face]) for face, kind in reversed(setting.kind_of.items())}
        self.waiting: dict[int, list[str]] = {}
        self.board: dict[int, str] = {}
        self.drawn: list[str] = []
        for entry in deck.entries:
            if entry.copies:
                self.unused[setting.counted([entry]).index(entry.copies)] += [_name(entry.card)] * entry.copies
        random = Random(seed)
        for names in self.unused:
            names.sort(key=lambda _: random.random())
        for zone, face, copies in setting.cards.holdings:
            if zone != "deck" and copies:
                kind, names = setting.kind_of[face], [setting.cards.faces[face].name] * copies
                {"hand": self.held[kind], "market": self.unused[kind]}.get(
                    zone, self.waiting.setdefault(kind, [])
                ).extend(names)
        for face, successor in setting.cards.successor.items():
            if face in setting.kind_of:
                self.known.setdefault(
                    int(self.rules.kind[setting.kind_of[face]].becomes), setting.cards.faces[successor].name
                )

    def branch(self) -> "Narrator":
        other = copy.copy(self)
        other.state, other.board, other.drawn = self.state.copy(), dict(self.board), [*self.drawn]
        other.unused, other.held, other.waiting = copy.deepcopy((self.unused, self.held, self.waiting))
        return other

    def take(self, kind: int, name: str | None = None) -> str:
        """The name of a card that comes out of the deck."""
        names = self.unused[kind]
        return names.pop(names.index(name) if name in names else 0) if names else self.known.get(kind, "a card")

    def begin(self, state: book.State, kinds: Sequence[int], names: Sequence[str]) -> None:
        """Start the game with these cards, which have been taken, in hand. This advances `state`."""
        self.state = state
        for kind, name in zip(kinds, names, strict=True):
            self.held[kind].append(name)
        advance(self.rules, state)
        self._follow_hand()

    def reveal(self, kind: int) -> None:
        reveal(self.rules, self.state, kind)
        self._follow_hand()

    def move(self, move: int) -> str:
        """Make a move, and say what it was; "" if it needs no word."""
        words = self._choice(move) if self.state[book.DEPTH] else self._play(move % book.PAYMENT)
        make_move(self.rules, self.state, move)
        self._follow_hand()
        return words

    def _follow_hand(self) -> None:
        for kind, names in enumerate(self.held):
            copies = self.state[self.rules.hand + kind]
            del names[copies:]
            while len(names) < copies:
                names.append(self.take(kind))
                self.drawn.append(names[-1])

    def _play(self, code: int) -> str:
        if code == book.PASS:
            return ""
        (way, owner), play = self.setting.packing.plays[code - 1], self.rules.play[code - 1]
        if owner < 0:
            verb = "tap" if is_mana(way) else "attack with" if is_attack(way) else "use"
            return f"{verb} {self._permanent(-1 - owner)}"
        in_hand = play.source == self.rules.hand + owner
        name = (self.held[owner] if in_hand else self.waiting[owner]).pop(0)
        self.board[int(play.permanent)] = name
        if way.adventure:
            self.waiting.setdefault(owner, []).append(name)
        lands = [other for other in [*self.setting.packing.kinds][owner].ways if other.land]
        if way.land and way.permanent and len(lands) > 1:
            colours = way.permanent.influence + "".join(mana.colours or "" for mana in way.permanent.mana)
            return f"{name} for {colours}" if colours else name
        if way.main:
            return name
        return f"{name} as a land" if way.land else f"{name} (for {way.price}, its other way)"

    def _permanent(self, permanent: int) -> str:
        return self.board.get(permanent, "a token")

    def _choice(self, code: int) -> str:
        step, chosen = current_step(self.rules, self.state), code - 1
        action, zone = step.action, int(step.target)
        if action == book.MAY:
            if step.amount == 1 and self._shuffles_next():
                return "shuffle" * (code != book.PASS)
            return "decline" * (code == book.PASS)
        if action == book.PLACE:
            rest = int(self.state[book.WINDOW])
            away = f"put {rest} {'on the bottom' if zone == book.TO_BOTTOM else 'in the graveyard'}"
            return away if code == book.PASS else f"keep {(*self.unused[chosen], self.known.get(chosen))[0]} on top"
        if code == book.PASS:
            return "find nothing" * (action in (book.FIND, book.PICK))
        if action == book.REMOVE:
            if zone == book.TO_HAND and (home := self.rules.permanent[chosen].home) >= 0:
                self.held[home].append(self._permanent(chosen))
            return f"{'return' if zone == book.TO_HAND else 'sacrifice'} {self._permanent(chosen)}"
        kind = int(self.rules.play[chosen].kind) if to_board(zone) else chosen
        if action == book.MARKET and not self.state[book.HELD]:
            return f"take {(*self.unused[kind], self.known[kind])[-2 if self.unused[kind] else 0]} from the market"
        name = self.held[kind].pop() if action in (book.SHED, book.MARKET) else self.take(kind)
        if to_board(zone):
            self.board[int(self.rules.play[chosen].permanent)] = name
        elif zone == book.TO_HAND:
            self.held[kind].append(name)
        elif zone == book.TO_TOP:
            self.unused[kind].insert(0, name)
        if action == book.SHED:
            return _AWAY.get(zone, "put {} on the board").format(name)
        return {book.MARKET: "give up {}", book.FIND: "find {}"}.get(action, "take {}").format(name)

    def _shuffles_next(self) -> bool:
        frame = int(np.int64(self.state[book.STACK + self.state[book.DEPTH] - 1]) % book.REPEAT)
        return bool(self.rules.step[frame + 1].action == book.SHUFFLE)
