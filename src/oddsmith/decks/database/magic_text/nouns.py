"""Noun phrases: which cards "another nontoken creature you control" means, and how "up to two target" picks of them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from oddsmith.decks.cards.abilities.effects import EVERY, Choose
from oddsmith.decks.cards.abilities.quantities import HOST, IT, THAT, THIS, Amount, Cards, Zone
from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.database.magic_text import type_words as words
from oddsmith.decks.database.magic_text.drafts import AFORESAID, PRONOUN, Idle, Steps, being, math
from oddsmith.decks.database.magic_text.text import card_name
from oddsmith.decks.database.magic_text.wordings import Unread, Wordings, require, slot
from oddsmith.errors import Place
from oddsmith.language import tree
from oddsmith.language.parser import parse
from oddsmith.support.text import fold

STAT = "(mana value|power|toughness)"
MOVED = "was "  # begins the state of cards that this ability has moved, as in `was discarded`
KEYWORD_TAGS = (
    "flying|defender|haste|flash|trample|deathtouch|lifelink|vigilance|reach|menace|first strike|double strike"
    "|hexproof|indestructible|cycling|flashback|delve|convoke|cascade"
)

_HEADS = ("card", "spell", "permanent", "source")
_STATES = {
    "tapped": "tapped", "untapped": "not tapped", "attacking": "attacking", "token": "token", "nontoken": "not token",
    "other": "not this", "another": "not this", "equipped": "equipped", "unblocked": "attacking", "kicked": "kicked",
}  # fmt: skip
_QUALITIES = {word: f"#is_{word}" for word in (*COLOURS, "colorless", "monocolored", "multicolored")}
_QUALITIES |= {word: f"#{word}" for word in words.SUPERTYPES} | {"historic": "(#artifact | #legendary | #saga)"}
_THINGS = r"(?:creature|card|permanent|land|token|artifact|spell|enchantment|equipment|aura|vehicle|copy)s?"
_OWN_PLURAL = ("folk", "equipment", "eldrazi", "myr", "kor", "samurai", "kithkin", "fish", "djinn", "efreet", "elk")


class Noun(NamedTuple):
    """`whose` is empty if the text does not say, and `either` if the player chooses whose.

    It is not `exact` if it has a qualifier that was not understood. Its alternatives stand `apart` if each has its own
    article: in "an instant card or a card with flash", only the second needs flash.
    """

    cards: Cards
    head: str = "permanent"
    whose: Literal["", "mine", "theirs", "either"] = ""
    exact: bool = True
    apart: bool = False


class Subject(NamedTuple):
    """The cards that a clause acts on: all of the `noun`, or those that are picked by the `choice`.

    For "one or two target creatures", up to so many `further` cards are picked after it.
    """

    noun: Noun
    choice: Choose | None = None
    further: int = 0

    @property
    def cards(self) -> Cards:
        return IT if self.choice else self.noun.cards

    def within(self, zone: Zone) -> "Subject":
        """The same, of cards in that zone."""
        require(self.noun.cards.zone != "shown")
        cards = replace(self.noun.cards, zone=zone)
        choice = self.choice and replace(self.choice, cards=cards)
        return self._replace(noun=self.noun._replace(cards=cards), choice=choice)

    def then(self, *effects: Any) -> Steps:
        """The choice, and then effects on `self.cards`."""
        if self.noun.whose == "theirs":
            return self.harmed("removal")
        require(self.noun.exact and (self.noun.head != "spell" or not self.choice))
        require(not self.choice or self.choice.cards.zone != "any")
        if self.choice and self.further:
            others = being(self.choice.cards, "not it")
            return self.choice, Choose(others, self.further, up_to=True, target=True, more=True), *effects
        return (self.choice, *effects) if self.choice else effects

    def harmed(self, kind: str, *effects: Any) -> Steps:
        """As `then`, for effects that a player would aim at the opponent if the text allows it."""
        noun, choice, _ = self
        if noun.whose == "mine" or not (noun.whose or (choice and choice.target)):
            return self.then(*effects)
        is_there = noun.head == "permanent" and noun.exact and _could_be_their_land(noun.cards)
        lacking = bool(choice and choice.target and not choice.up_to) and not is_there
        own = None if noun.whose or noun.head == "spell" else (choice, *effects) if noun.exact else ()
        return (Idle(kind, aims=True, lacking=lacking, own=own, hits_a_land=bool(choice) and is_there),)


def _could_be_their_land(cards: Cards) -> bool:
    return cards.stat is None and set(cards.state) <= {"not this", "not token"} and holds_basic(cards.among, "forest")


def holds_basic(among: str, land_type: str) -> bool:
    """True if the set holds the basic land of that type."""
    tags = {"land", "basic", "is colorless", words.type_tag(land_type)}

    def holds(node: tree.Node) -> bool:
        match node:
            case tree.Unary():
                return not holds(node.operand)
            case tree.Binary():
                return (any if node.op == "|" else all)(map(holds, (node.left, node.right)))
        return isinstance(node, tree.Name) and node.style == "tag" and fold(node.text) in tags

    return not among or holds(parse(Place.whole(among)))


def tag(word: str) -> str:
    return "#" + words.type_tag(word).replace(" ", "_")


def all_of(*sets: str) -> str:
    pieces = (piece for each in sets for piece in ([each] if "|" in each or "(" in each else each.split(" & ")))
    parts = [part for part in dict.fromkeys(pieces) if part]
    return parts[0] if len(parts) == 1 else " & ".join(f"({part})" if _is_union(part) else part for part in parts)


def any_of(sets: Iterable[str]) -> str:
    parts = list(dict.fromkeys(sets))
    return "" if "" in parts else " | ".join(parts)


def _is_union(among: str) -> bool:
    depth = 0
    for character in among:
        depth += (character == "(") - (character == ")")
        if character == "|" and not depth:
            return True
    return False


def among(cards: Cards, more: str) -> Cards:
    return replace(cards, among=all_of(cards.among, more))


def _set_of(word: str) -> str:
    """The set that one word names."""
    if word in _QUALITIES:
        return _QUALITIES[word]
    if word in words.CREATURE_TYPES:
        return f"({tag(word)} | #changeling)"
    if word == "outlaw":
        return "(#assassin | #mercenary | #pirate | #rogue | #warlock | #changeling)"
    if word.startswith("non"):
        return "~" + _set_of(word[3:].lstrip("-"))
    require(word in words.CARD_TYPES or word in words.LAND_TYPES or word in (*words.OTHER_SUBTYPES, "commander"))
    return tag(word)


def _is_adjective(word: str) -> bool:
    return word in _QUALITIES or word in _STATES or word.startswith("non")


def _plain(text: str) -> Noun:
    """Type words and adjectives, perhaps with alternatives: "basic Plains or Island card", "red or green creature"."""
    text = re.sub(r"(non[\w-]+), (?=non)", r"\1 ", text).replace("attacking or blocking", "attacking")
    options = [[words.singular(word) for word in part.split()] for part in re.split(",? (?:or|and) |, ", text)]
    require(all(options) and (len(options) == 1 or " or " in text or " and " in text))
    first, last = options[0], options[-1]
    head = last[-1] if last[-1] in _HEADS else "permanent"
    nouns = [word for word in last if not _is_adjective(word)]
    # In "basic land card or Gate card", the Gate need not be basic.
    is_shared = first[-1] not in _HEADS and not all(map(_is_adjective, first))
    shared = [word for word in first if is_shared and _is_adjective(word)]
    sets, states = [], set()
    for option in options:
        if all(map(_is_adjective, option)) and option is not last:
            option = option + nouns * any(map(_is_adjective, last))  # not in "noncreature or Otter spell"
        elif len(option) == 1 and option[0] not in words.CARD_TYPES and "creature" in nouns[1:]:
            option = [*option, "creature"]
        option = option + [word for word in shared if word in _STATES or not any(map(_is_adjective, option))]
        kinds = [_set_of(word) for word in option if word not in _HEADS and word not in _STATES]
        if "permanent" in option and head != "permanent":
            kinds.append(any_of(map(tag, words.PERMANENT_TYPES)))
        sets.append(all_of(*kinds))
        states.add(tuple(sorted({_STATES[word] for word in option if word in _STATES})))
    require(len(states) == 1)
    return Noun(Cards(any_of(sets), "board" if head == "permanent" else "any", states.pop()), head)


def _with(noun: Noun, more: str = "", *states: str) -> Noun:
    require(not more or not noun.apart)
    return noun._replace(cards=being(among(noun.cards, more), *states))


def _in(noun: Noun, zone: Zone, whose: Any = "mine") -> Noun:
    require(noun.cards.zone == "any")
    return noun._replace(cards=replace(noun.cards, zone=zone), whose=whose)


def _bounded(noun: Noun, stat: Any, least: Amount | None, most: Amount | None) -> Noun:
    is_met_by_lands = stat == "mana value" and least is None and re.search("#land|#type_", noun.cards.among)
    require(noun.cards.stat is None and (not noun.apart or is_met_by_lands))
    return noun._replace(cards=replace(noun.cards, stat=stat, least=least, most=most))


def _type_only(noun: Noun) -> str:
    require(noun.cards.among and not noun.cards.state and not noun.cards.stat)
    return noun.cards.among


def _either(one: Noun, article: str, other: Noun) -> Noun:
    require(replace(one.cards, among="") == replace(other.cards, among="") and one.whose == other.whose)
    cards = replace(one.cards, among=any_of([one.cards.among, other.cards.among]))
    return other._replace(cards=cards, apart=bool(article))


_THEIR = r"(?:an opponent's|target opponent's|each opponent's|that player's|their|your opponents'|defending player's)"
NOUNS: Wordings[Noun] = Wordings(
    "noun",
    {
        r"([a-z', -]+)": _plain,
        "your commanders": Noun(Cards("#commander", "any"), "card", "mine"),
        "<noun> (?:you control|you own|under your control|you cast|you own and control)": lambda n: n._replace(
            whose="mine"
        ),
        "<noun> (?:(?:an|target|each|that) opponent|that player|defending player) controls": lambda n: n._replace(
            whose="theirs"
        ),
        "<noun> (?:your opponents|you don't|they) (?:control|cast)": lambda n: n._replace(whose="theirs"),
        "<noun> (?:you control but don't own|you don't own|that's attacking you(?: or a planeswalker you control)?)": (
            lambda n: n._replace(whose="theirs")
        ),
        "<noun> that(?:'s| are) attacking(?: (?:one of )?your opponents)?": lambda n: _with(n, "", "attacking"),
        "<noun> target player controls": lambda n: n._replace(whose="either"),
        "<noun> (?:on|from) the battlefield": lambda n: n,
        "<noun> (?:in|from) your (graveyard|hand|library)": _in,
        "<noun> in hand": lambda n: _in(n, "hand"),
        "<noun> (?:in|from) (?:a|a single|all|each|target player's)? ?graveyards?": lambda n: _in(n, "graveyard", ""),
        f"<noun> (?:in|from) {_THEIR} (graveyard|hand)s?": lambda n, zone: _in(n, zone, "theirs"),
        "<noun> (?:you own )?from outside the game": lambda n: _in(n, "sideboard"),
        "<noun> (?:from among (?:them|those cards|the (?:revealed |milled )?cards(?: (?:milled|revealed) this way)?)"
        "|revealed this way)": lambda n: _in(n, "shown"),
        "<noun> (discarded|sacrificed|exiled|milled|destroyed|returned)(?: to your hand)? this way": lambda n, verb: (
            _with(n._replace(cards=replace(n.cards, zone="any")), "", MOVED + verb)
        ),
        "<noun> exiled with (?:~|it)": lambda n: _with(_in(n, "exile"), "", "attached"),
        "<noun> attached to ~": lambda n: _with(n, "", "attached"),
        f"<noun> with {STAT} <n> or less": lambda n, stat, most: _bounded(n, stat, None, most),
        f"<noun> with {STAT} <n> or greater": lambda n, stat, least: _bounded(n, stat, least, None),
        f"<noun> with {STAT} <n>": lambda n, stat, just: _bounded(n, stat, just, just),
        f"<noun> with {STAT} less than or equal to <amount>": lambda n, stat, most: _bounded(n, stat, None, most),
        f"<noun> with {STAT} less than <amount>": lambda n, stat, a: _bounded(n, stat, None, math(a, "-", 1)),
        f"<noun> with {STAT} greater than <amount>": lambda n, stat, a: _bounded(n, stat, math(a, "+", 1), None),
        f"<noun> with {STAT} greater than or equal to <amount>": lambda n, stat, a: _bounded(n, stat, a, None),
        "<noun> with a -1/-1 counter on it": lambda n: _bounded(n, "counters", None, -1),
        "<noun> that (?:isn't|aren't) (?:an? )?<noun>": lambda n, kind: _with(n, f"~({_type_only(kind)})"),
        f"<noun> with {STAT} equal to <amount>": lambda n, stat, just: _bounded(n, stat, just, just),
        r"<noun> with mana cost \{0\} or \{1\}": lambda n: _bounded(
            _with(n, "#has_generic_cost"), "mana value", None, 1
        ),
        f"<noun> with(out)? ({KEYWORD_TAGS})": lambda n, no, word: _with(n, "~" * bool(no) + tag(f"has {word}")),
        r"<noun> with \{x\} in (?:its|their) mana costs?": lambda n: _with(n, "#has_x"),
        "<noun> with a basic land type": lambda n: _with(n, any_of(map(tag, words.BASIC_TYPES))),
        r"<noun> with (?:a |one or more )?\+1/\+1 counters? on (?:it|them)": lambda n: _bounded(n, "counters", 1, None),
        "<noun> (not )?named («.+»)": lambda n, no, name: _with(n, "~" * bool(no) + card_name(name)),
        "<noun> of the chosen type": lambda n: _with(n, "#chosen_type"),
        "<noun> that shares a creature type with your commander": lambda n: _with(n, "#like_commander"),
        "<noun> whose controller was dealt combat damage by ~ this turn": lambda n: n._replace(whose="theirs"),
        "<noun> other than ~": lambda n: _with(n, "", "not this"),
        "<noun> that entered this turn": lambda n: _with(n, "", "new"),
        "<noun> that(?:'s| are) one or more colors": lambda n: _with(n, "~#is_colorless"),
        "<noun> that(?:'s| are) (?:an? )?<noun>": lambda n, kind: _with(n, _type_only(kind)),
        "<noun>,? (?:or (an? )?|and )<noun>": _either,
    },
)


def _mine(text: str) -> Cards:
    noun = NOUNS.read(text)
    require(noun.whose != "theirs")
    return noun.cards


def _loose_noun(text: str) -> Noun:
    """Removal is idle whatever else it asks of its target, so a qualifier need not be understood."""
    if noun := NOUNS.find(text):
        return noun
    found = re.fullmatch(
        r"(?:(?:blocking|blocked|face-down|enchanted) )?(.+?)(?: (?:with|that|whose|if|dealt) .*)?", text
    )
    if not found or re.search(r"\byou\b(?! don't)|,? then |\. | and (?!toughness)|\bdeals?\b", text):
        raise Unread(text)
    return NOUNS.read(found[1])._replace(exact=False)


slot("cards", _mine)
slot("loose", _loose_noun)


def _picked(noun: Noun, count: Amount, *, up_to: bool = False, target: bool = False, other: str = "") -> Subject:
    noun = _with(noun, "", "not this") if other else noun
    return Subject(noun, Choose(noun.cards, count, up_to, target))


def _at_random(noun: Noun, count: Amount) -> Subject:
    return Subject(noun, Choose(noun.cards, count, at_random=True))


def _named(cards: Cards) -> Callable[..., Subject]:
    return lambda *_: Subject(Noun(cards, whose="mine"))


def _all(text: str) -> Subject:
    """A bare plural, such as "Goblins you control"."""
    require(any(words.singular(word) != word or word.endswith(_OWN_PLURAL) for word in text.replace(",", "").split()))
    return Subject(NOUNS.read(text))


_SHOWN = Noun(Cards(zone="shown"), "card", "mine")
_OF_THEM = "of (?:them|those cards|the revealed cards)"
SUBJECTS: Wordings[Subject] = Wordings(
    "them",
    {
        "~": _named(THIS),
        "it|them|they|itself|each of them|each of those creatures|each of those permanents": _named(
            being(Cards(zone="any"), PRONOUN)
        ),
        f"(?:that|those|the|the chosen|the revealed) {_THINGS}": _named(being(Cards(zone="any"), AFORESAID)),
        "(?:enchanted|equipped) (?:creature|land|permanent|artifact|forest)": _named(HOST),
        f"the (sacrificed|discarded|exiled|milled) {_THINGS}": lambda verb: _named(
            Cards(zone="any", state=(MOVED + verb,))
        )(),
        "the cast spell": _named(THAT),
        "~ from your (graveyard|hand)": lambda zone: _named(replace(THIS, zone=zone))(),
        "it from your graveyard": _named(Cards(zone="graveyard", state=(PRONOUN,))),
        "that card from your graveyard": _named(Cards(zone="graveyard", state=(AFORESAID,))),
        "your commander": _named(Cards("#commander")),
        "the rest(?: of the(?: revealed)? cards)?|the others?|all other cards revealed this way": Subject(_SHOWN),
        "each of those cards": Subject(_SHOWN),
        f"(up to )?<n> {_OF_THEM}": lambda some, n: _picked(_SHOWN, n, up_to=bool(some)),
        "(another )?target <loose>": lambda other, noun: _picked(noun, 1, target=True, other=other),
        "(?:each of )?(up to )?<n> (other )?target <loose>": lambda some, n, other, noun: _picked(
            noun, n, up_to=bool(some), target=True, other=other
        ),
        "(?:each of )?one(?: or|, two, or) <k> target <loose>": lambda most, noun: _picked(
            noun, 1, target=True
        )._replace(further=most - 1),
        "(?:each of )?any number of (other )?(target )?<noun>": lambda other, target, noun: _picked(
            noun, EVERY, up_to=True, target=bool(target), other=other
        ),
        "(?:each|all) <noun>": Subject,
        "the top <noun> of your graveyard": lambda noun: Subject(_with(_in(noun, "graveyard"), "", "last")),
        "<n> <noun> at random from your graveyard": lambda n, noun: _at_random(_in(noun, "graveyard"), n),
        "another <noun>": lambda noun: _picked(noun, 1, other="other"),
        "(up to )?<n> <noun>": lambda some, n, noun: _picked(noun, n, up_to=bool(some)),
        "(.+)": _all,
    },
)
