"""What is said of a permanent: "gets +1/+1 and has haste", "becomes a 2/2 Elf creature"; and what a token is."""

import re
from dataclasses import replace
from typing import NamedTuple

from oddsmith.decks.cards.abilities.effects import AddMana, If, Modes, Price
from oddsmith.decks.cards.abilities.faces import Ability, Activated, Change, Face
from oddsmith.decks.cards.abilities.quantities import Amount
from oddsmith.decks.cards.colours import COLOURS, EVERY_COLOUR_TAG, colour_tags
from oddsmith.decks.database.magic_text import idle
from oddsmith.decks.database.magic_text import type_words as words
from oddsmith.decks.database.magic_text.drafts import Idle, math, times
from oddsmith.decks.database.magic_text.text import unquoted
from oddsmith.decks.database.magic_text.wordings import Unread, Wordings, read_slot, require, splits

NO_CHANGE = Change()
VERBS = "(?:gets?|gains?|has|have|becomes?|is|isn't|are|can't|can|do|doesn't|don't|attacks?|blocks?|must|loses?)"

# The tokens that the rules define, by their types and text.
_TOKENS = {
    "treasure": ("artifact", "{t}, sacrifice ~: add one mana of any color"),
    "gold": ("artifact", "sacrifice ~: add one mana of any color"),
    "food": ("artifact", "{2}, {t}, sacrifice ~: you gain 3 life"),
    "clue": ("artifact", "{2}, sacrifice ~: draw a card"),
    "blood": ("artifact", "{1}, {t}, discard a card, sacrifice ~: draw a card"),
    "map": ("artifact", "{1}, {t}, sacrifice ~: target creature you control explores"),
    "mutagen": ("artifact", "{1}, {t}, sacrifice ~: put a +1/+1 counter on target creature"),
    "powerstone": ("artifact", "{t}: add {c}. spend this mana only to cast artifact spells"),
    "junk": ("artifact", "{t}, sacrifice ~: exile the top card of your library. you may play that card this turn"),
    "lander": (
        "artifact",
        "{2}, {t}, sacrifice ~: search your library for a basic land card, put it onto the battlefield tapped",
    ),
    "monster role": ("enchantment aura", "enchanted creature gets +1/+1"),
    "royal role": ("enchantment aura", "enchanted creature gets +1/+1"),
    "wicked role": ("enchantment aura", "enchanted creature gets +1/+1\nwhen ~ dies, each opponent loses 1 life"),
    "sorcerer role": ("enchantment aura", "enchanted creature gets +1/+1\nwhenever enchanted creature attacks, scry 1"),
    "young hero role": (
        "enchantment aura",
        "whenever enchanted creature attacks, if its toughness is 3 or less, put a +1/+1 counter on it",
    ),
    "virtuous role": ("enchantment aura", "enchanted creature gets +1/+1 for each enchantment you control"),
}


class Traits(NamedTuple):
    """More `power` and `toughness`, and a `change`. If it is none of these, it is of the `idle` kind."""

    power: Amount = 0
    toughness: Amount = 0
    change: Change = NO_CHANGE
    idle: str = ""


def merged(one: Change, other: Change) -> Change:
    return Change(
        one.tags | other.tags,
        (one.without | other.without) - one.tags - other.tags,
        one.power if other.power is None else other.power,
        one.toughness if other.toughness is None else other.toughness,
        one.keywords | other.keywords,
        one.abilities + other.abilities,
        one.blank or other.blank,
    )


def _together(one: Traits, other: Traits) -> Traits:
    power, toughness = math(one.power, "+", other.power), math(one.toughness, "+", other.toughness)
    return Traits(power, toughness, merged(one.change, other.change), one.idle or other.idle)


def _listed(table: Wordings[Traits], text: str) -> Traits:
    for left, right in splits(text, (", and ", " and ", ", ")):
        if (first := table.find(left)) and (rest := table.find(right)):
            return _together(first, rest)
    raise Unread(text)


def given(text: str) -> Traits:
    """The abilities of one line of text, to be given to a permanent."""
    parts = read_slot("line", text)
    traits = Traits()
    for part in parts:
        if isinstance(part, Idle):
            traits = _together(traits, Traits(idle=part.kind))
        else:
            require(isinstance(part, Change | Ability))
            require(getattr(part, "zone", "board") == "board")
            change = part if isinstance(part, Change) else Change(abilities=(part,))
            traits = _together(traits, Traits(change=change))
    return traits


def _keyword(text: str) -> Traits:
    """An idle keyword such as flying is not even noted on a permanent that gains it. Shroud binds the player too."""
    read_slot("keyword", text)
    traits = given(text)
    return Traits(idle=traits.idle) if traits.idle and text != "shroud" else traits


ABILITIES: Wordings[Traits] = Wordings(
    "abilities",
    {
        '("[^"]+")': lambda quoted: given(unquoted(quoted)),
        "all creature types": Traits(change=Change(tags=frozenset({"changeling"}))),
        '([^",]+)': _keyword,
        "(.+)": lambda text: _listed(ABILITIES, text),
    },
)


def _described(text: str) -> Change:
    """Size, colours and types, as in "legendary 2/2 red and white Goblin artifact creature"."""
    tags, letters, size = set(), "", (None, None)
    said = [words.singular(word) for word in text.replace(",", "").split() if word != "and"]
    for word in said:
        if found := re.fullmatch(r"([0-9]{1,2})/([0-9]{1,2})", word):
            size = int(found[1]), int(found[2])  # type: ignore[assignment]
        elif word in COLOURS or word == "colorless":
            letters += COLOURS.get(word, "C")
        else:
            kinds = (words.CARD_TYPES, words.CREATURE_TYPES, words.LAND_TYPES, words.OTHER_SUBTYPES, words.SUPERTYPES)
            require(any(word in kind for kind in kinds))
            tags.add(words.type_tag(word))
    colours = colour_tags(letters) if letters else frozenset()
    mana = "".join(words.BASIC_TYPES.get(word, "") for word in said)
    change = Change(colours | tags, EVERY_COLOUR_TAG - colours if letters else frozenset(), *size)
    return merged(change, basic_mana(mana)) if mana else change


def basic_mana(letters: str) -> Change:
    """The mana ability that comes with basic land types."""
    return Change(abilities=(Activated(Price(tap=True), (AddMana((letters,)),)),))


def mana_tags(abilities: tuple[Ability, ...]) -> frozenset[str]:
    """What a land could produce, whatever it costs. Of mana that depends on something, only the usual kind counts."""
    effects = [effect for each in abilities if isinstance(each, Activated) for effect in each.effects]
    effects += [effect for each in effects if isinstance(each, Modes) for option in each.options for effect in option]
    effects += [effect for each in effects if isinstance(each, If) for effect in each.otherwise]
    letters = "".join(colours for each in effects if isinstance(each, AddMana) for colours in each.mana)
    return frozenset(f"makes {letter}" for letter in letters.lower())


def _becomes(description: str, abilities: Traits | None, keeps: str) -> Traits:
    """A land that becomes a basic type loses its other land types and its text. Other types are never taken away."""
    change = _described(description)
    if change.abilities and not keeps:
        change = replace(change, without=frozenset(map(words.type_tag, words.LAND_TYPES)) - change.tags, blank=True)
    if "colors" in keeps:
        change = replace(change, without=change.without & {"is colorless"})
    is_colour = change.tags <= EVERY_COLOUR_TAG
    require(keeps or change.blank or is_colour or change.power is not None or change.tags >= {"artifact", "creature"})
    return _together(Traits(change=change), abilities or Traits())


def _sized(power: int, toughness: int) -> Traits:
    return Traits(change=Change(power=power, toughness=toughness))


_IN_ADDITION = r" in addition to (?:its|their) other (?:\w+ )*types| that's still a land"
_EVERY_BASIC = " ".join(words.BASIC_TYPES)
TRAITS: Wordings[Traits] = Wordings(
    "traits",
    {
        "gets? (?:an additional )?<signed>/<signed>": Traits,
        "gets? (?:an additional )?<signed>/<signed> for each <each>": lambda power, toughness, each: Traits(
            times(power, each), times(toughness, each)
        ),
        "(?:gains?|has|have) <abilities>": lambda traits: traits,
        "(?:has|have) base power and (?:base )?toughness <k>/<k>": _sized,
        "can't attack(?: or block)?": Traits(change=Change(keywords=frozenset({"defender"}))),
        "do(?:es)?n't untap during (?:your|its controller's|their controllers') untap steps?": Traits(
            change=Change(keywords=frozenset({"stays tapped"}))
        ),
        "loses? all abilities": Traits(change=Change(blank=True)),
        "isn't a creature": Traits(change=Change(without=frozenset({"creature"}))),
        "(?:is|are) all colors": lambda: Traits(change=_described(" ".join(COLOURS))),
        f"(?:is|are) every basic land type({_IN_ADDITION})": lambda keeps: _becomes(_EVERY_BASIC, None, keeps),
        "(?:is|are) every creature type": Traits(change=Change(tags=frozenset({"changeling"}))),
        "is every nonbasic land type": Traits(change=Change(frozenset(map(words.type_tag, words.OTHER_LAND_TYPES)))),
        f"(?:is|are) the chosen type(?:{_IN_ADDITION})": Traits(change=Change(frozenset({"chosen type"}))),
        rf"(?:becomes?|is|are) (?:an? )?([\w/, '-]+?)(?: with <abilities>)?({_IN_ADDITION})?": _becomes,
        r"(?:becomes?|is|are) (?:an? )?([\w, '-]+?) with base power and toughness (\d+/\d+)"
        rf"(?:,? and <abilities>)?({_IN_ADDITION})?": lambda kind, size, abilities, keeps: _becomes(
            f"{size} {kind}", abilities, keeps
        ),
        **idle.rows(idle.TRAITS, lambda kind, _: Traits(idle=kind)),
        "(.+(?:,| and) .+)": lambda text: _listed(TRAITS, text),
    },
    VERBS + " [^.]+?",
)


def _token(description: str, name: str, abilities: Traits | None, late_name: str, said: str) -> Face:
    change = _described("role" if description.endswith(" role") and description in _TOKENS else description)
    if description in _TOKENS:
        types, text = _TOKENS[description]
        change = merged(change, _described(types))
        for line in text.split("\n"):
            change = merged(change, given(line).change)
    change = merged(change, abilities.change) if abilities else change
    if change.power is None and "power_and_toughness_are_each" in said:
        change = replace(change, power=0, toughness=0)
    require(change.tags & set(words.PERMANENT_TYPES) and (change.power is not None or "creature" not in change.tags))
    tags = change.tags if change.tags & EVERY_COLOUR_TAG else change.tags | colour_tags("")
    kinds = [word for word in description.split() if word in words.CREATURE_TYPES or word in words.OTHER_SUBTYPES]
    title = (name or late_name or " ".join(kinds) or "token").strip("«»").replace("_", " ").title()
    toughness = 1 if change.toughness is None else change.toughness
    return Face(title, tags, "", change.power or 0, toughness, change.keywords, change.abilities)


def _with_idle_keywords(face: Face, text: str) -> Face:
    """A token's own idle keywords are noted, as a card's are."""
    noted = {f"has {word}" for word in ("flying", "trample", "deathtouch", "reach", "indestructible") if word in text}
    return replace(face, tags=face.tags | noted)


def _read_token(description: str, name: str, abilities: str, late_name: str = "") -> Face:
    return _with_idle_keywords(
        _token(description, name, ABILITIES.read(abilities) if abilities else None, late_name, abilities), abilities
    )


TOKENS: Wordings[Face] = Wordings(
    "token",
    {r"([\w/, '-]+?) tokens?(?: named ([^ ]+|[\w' ~-]+?))?(?: with (.+?))?(?: named ([\w' -]+))?": _read_token},
)
