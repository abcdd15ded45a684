"""The lines of one face, read in order. Some depend on others: a spell's effects, a chosen colour, or levels."""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from oddsmith.decks.cards.abilities.effects import Alter, Choose, Copy, Counters, Modes, Move, Price, Turn
from oddsmith.decks.cards.abilities.faces import Ability, AsEnters, Change, EntersTapped, Face, Grant, Trigger
from oddsmith.decks.cards.abilities.quantities import IT, THIS, Amount
from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.database.magic_text.amounts import CREATURES
from oddsmith.decks.database.magic_text.casting import Terms, Way
from oddsmith.decks.database.magic_text.casting_keywords import CHARGES
from oddsmith.decks.database.magic_text.drafts import (
    TURNED,
    Idle,
    Parts,
    Skipped,
    Steps,
    being,
    both,
    holds,
    math,
    nodes,
)
from oddsmith.decks.database.magic_text.lines import LINES
from oddsmith.decks.database.magic_text.paragraphs import paragraph
from oddsmith.decks.database.magic_text.prices import added
from oddsmith.decks.database.magic_text.references import finished
from oddsmith.decks.database.magic_text.statics import conditional
from oddsmith.decks.database.magic_text.symbols import mana_symbols, mana_value
from oddsmith.decks.database.magic_text.text import Line
from oddsmith.decks.database.magic_text.traits import given, mana_tags, merged
from oddsmith.decks.database.magic_text.type_words import BASIC_TYPES
from oddsmith.decks.database.magic_text.wordings import Unread, matched, require

_CHOICE = (
    r"(~ enters tapped\. )?as (?:~|it) enters, choose a (color|basic land type)(?: other than (\w+))?(?:\. then (.+))?"
)
_RANK = r"(?:level )?([0-9]{1,2})(?:\+|-([0-9]{1,2}))(?: \| (.+))?"
_WOULD_BE_MISREAD = (
    # "Other" is read as other than this card, so the chosen one would not be spared.
    r"choose [\w ]+ creature(?:, then|\.) \w+ (?:all other|the rest)"
    # Damage to a creature does not add up, so the player's own would survive any number of uses.
    r"|(?:\{[^t]\})+: ~ deals \d damage to each creature[^.]* and each player"
)
# A manifested card is never turned up, and nothing is tapped to waterbend.
_IN_PART = ("manifest ", "waterbend ")
# A spell's line that begins so is one of its effects, though a permanent's would be an ability.
_AN_EFFECT = (
    "target ", "draw ", "destroy ", "exile ", "create ", "counter ", "return ", "put ", "look ", "search ", "add ",
    "choose ", "each ", "until ", "creatures ", "at ", "whenever ", "all ", "other ", "~ deals ", "you gain ",
)  # fmt: skip


@dataclass
class FaceLines:
    """`steps` are a spell's effects, and `parts` all else that the lines say. A `partial` line is played in part."""

    face: Face
    transforms: bool
    parts: list[Any] = field(default_factory=list)
    steps: Steps = ()
    idle: list[Line] = field(default_factory=list)
    partial: list[Line] = field(default_factory=list)
    unread: list[Line] = field(default_factory=list)
    _spell: list[str] = field(default_factory=list)

    @property
    def is_spell(self) -> bool:
        return bool(self.face.tags & {"instant", "sorcery"})

    def read(self, lines: list[Line]) -> "FaceLines":
        choice = next(
            (match for line in lines if "choose a" in line.words and (match := re.fullmatch(_CHOICE, line.words))), None
        )
        chosen = [
            line for line in lines if choice and ("the chosen color" in line.words or "the chosen type" in line.words)
        ]
        keeps_exiled = any("exiled with ~" in line.words or "the exiled cards' " in line.words for line in lines)
        rank: Amount = 1  # the lines after a level or a station's number work only with that many counters
        for line in lines:
            text = (
                re.sub("from (?:a graveyard|graveyards)", "from your graveyard", line.words)
                if keeps_exiled
                else line.words
            )
            if text.startswith(("level ", *"0123456789")) and (heading := re.fullmatch(_RANK, text)):
                rank, text = _has_charges(heading[1], heading[2]), heading[3]
            try:
                if choice and choice.string == text:
                    found = self._choosing(choice, chosen)
                elif backup := text and re.fullmatch(r"backup (\d)", text):
                    found = _backup(int(backup[1]), lines[lines.index(line) + 1 :])
                else:
                    found = self._parts(text) if text and line not in chosen else ()
                self._keep(line, found if rank == 1 else _at_rank(found, rank))
            except Unread:
                self.unread.append(line)
                self.parts += _empty_chapter(text)
        if rank != 1 and "spacecraft" in self.face.tags and self.face.power + self.face.toughness > 1:
            self.parts += conditional((Change(frozenset({"creature"})),), rank)
        return self

    def _parts(self, text: str) -> Parts:
        if text.startswith("power-up — "):
            return _power_up(text, self.face.cost)
        found = (_beside_the_spell(text) or self._effects(text)) if self.is_spell else LINES.read(text)
        require(self.transforms or not _turns(found))
        require(self.is_spell or not any(part == Terms(storm=True) or getattr(part, "copies", 0) for part in found))
        require(not self.is_spell or not text.startswith("sneak"))  # it is read as putting a permanent into play
        require(not re.match(_WOULD_BE_MISREAD, text))
        is_prototype = any(isinstance(part, Way) and part.name == "prototype" for part in self.parts)
        require(not is_prototype or not holds(found, Copy))  # a copy would have the larger size
        return found

    def _keep(self, line: Line, found: Parts) -> None:
        is_idle = any(isinstance(part, Idle) for part in found) and all(map(_does_nothing, found))
        if Skipped() in found or (not is_idle and any(words in line.words for words in _IN_PART)):
            self.partial.append(line)
        elif is_idle:
            self.idle.append(line)
        self.parts += found

    def _effects(self, text: str) -> Parts:
        """Add a line to the spell's effects. It may refer to the earlier lines, and to an additional cost."""
        is_apart = any(" • " in each for each in (*self._spell, text)) or holds(self.steps, Skipped)
        steps = (*self.steps, *paragraph(text)) if is_apart else paragraph(". ".join((*self._spell, text)))
        extra = next((part.prices[0] for part in self.parts if isinstance(part, Terms) and part.prices), Price())
        done = finished(steps, added(Price(self.face.cost), extra))
        require(self.transforms or not _turns(steps))
        is_partial = holds(steps[len(self.steps) :] if is_apart else steps, Skipped)
        self.steps = steps
        self._spell.append(text)
        return (Skipped(),) if is_partial else (Idle(done.idle),) * bool(done.idle and done.does_nothing)

    def _choosing(self, choice: re.Match[str], lines: list[Line]) -> Parts:
        """As it enters, it gains the lines that speak of the chosen colour or land type, with one written in."""
        tapped, kind, barred, then = choice.groups()
        options = dict.fromkeys(
            (word for word in (COLOURS if kind == "color" else BASIC_TYPES) if word != barred), Change()
        )
        for line in lines:
            try:
                options = {word: merged(change, _with_choice(line.words, word)) for word, change in options.items()}
            except Unread:
                self.unread.append(line)
        modes = tuple((Alter(THIS, change, lasting=True),) for change in options.values() if change != Change())
        rest = LINES.read(f"as ~ enters, {then}") if then else ()
        return *[EntersTapped()] * bool(tapped), AsEnters((Modes(modes),)) if modes else Idle("protection"), *rest


def _backup(count: int, below: list[Line]) -> Parts:
    """Another creature that gets the counters also has the abilities that are printed below, for this turn."""
    change = reduce(merged, (given(line.words).change for line in below), Change())
    lent = [Alter(being(IT, "not this"), change)] * (change != Change())
    return (Trigger("enters", (Choose(CREATURES, target=True), Counters(IT, count), *lent)),)


def _power_up(text: str, printed: str) -> Parts:
    """It can be used once. On the turn that the card enters, it costs the card's own cost less."""
    cost, effects = matched(r"power-up — ((?:\{\w\})+): (.+)", text).groups()
    left = [symbol for symbol in mana_symbols(cost) if not symbol.isdecimal()]
    for symbol in mana_symbols(printed):
        if symbol in left:
            left.remove(symbol)
    generic = max(0, mana_value(cost) - mana_value(printed) - mana_value("".join(left)))
    less = "".join(f"{{{symbol}}}" for symbol in (generic, *left)).lower()
    at_once = f"exhaust — {less}: {effects}. activate only if ~ entered this turn"
    return *LINES.read(f"exhaust — {cost}: {effects}"), *LINES.read(at_once)


def _has_charges(least: str, most: str | None) -> Amount:
    return both(math(CHARGES, ">=", int(least)), math(CHARGES, "<=", int(most)) if most else 1)


def _at_rank(parts: Parts, rank: Amount) -> Parts:
    is_idle = all(map(_does_nothing, parts)) and holds(parts, Idle)
    return tuple(part for part in parts if isinstance(part, Idle)) if is_idle else conditional(parts, rank)


def _with_choice(text: str, word: str) -> Change:
    text = text.replace("~ is the chosen type", f"~ is a {word} in addition to its other types")
    text = text.replace("mana of the chosen color", f"mana of {word}").replace(
        "of the chosen color", f"that are {word}"
    )
    change = Change()
    for part in LINES.read(text.replace("is the chosen color", f"is {word}")):
        require(isinstance(part, Ability | Idle))
        if not isinstance(part, Idle):
            is_own = isinstance(part, Grant) and part.cards == THIS and part.condition == 1
            change = merged(change, part.change if is_own else Change(abilities=(part,)))
    return merged(change, Change(mana_tags(change.abilities)))


def _turns(data: Any) -> bool:
    return any(
        isinstance(node, Turn) or (isinstance(node, Move) and node.face) or getattr(node, "event", "") == TURNED
        for node in nodes(data)
    )


def _empty_chapter(text: str) -> Parts:
    """A Saga lasts until its last chapter, whether or not that is played."""
    numerals = re.match("([ivx, ]+) — ", text)
    return (LINES.find(f"{numerals[1]} — reveal your hand") or ()) if numerals else ()


def _does_nothing(part: Any) -> bool:
    """A tag such as `has flying` only lets other cards ask for the keyword."""
    is_tag = isinstance(part, Change) and part == Change(part.tags) and all(tag.startswith("has ") for tag in part.tags)
    return is_tag or isinstance(part, Idle)


def _beside_the_spell(text: str) -> Parts | None:
    """A spell's line that is none of its effects: a keyword, a cost, or an ability that works from another zone."""
    parts = LINES.find(text) if "~ from your graveyard" in text or not text.startswith(_AN_EFFECT) else None
    works = parts and all(
        isinstance(part, Way | Terms | Idle | Change)
        or getattr(part, "zone", "board") != "board"
        or getattr(part, "cards", None) == THIS
        for part in parts
    )
    return parts if works else None
