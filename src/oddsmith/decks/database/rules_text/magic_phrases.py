"""The phrases within Magic's sentences: sets of cards, counts, conditions and mana."""

import re
from itertools import combinations_with_replacement

from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.game_rules import GAMES
from oddsmith.decks.database.borrowed_colours import ANY_COLOUR, LAND_TYPES
from oddsmith.decks.database.rules_text.effect_text import ANY_CARD
from oddsmith.decks.database.rules_text.wordings import NUMBER, Placeholder, Unread, Wordings, number
from oddsmith.errors import OddsmithError

COLOURS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}
PERMANENTS = ("artifact", "battle", "creature", "enchantment", "land", "planeswalker")
OTHER_LAND_TYPES = (
    "cave",
    "desert",
    "gate",
    "lair",
    "locus",
    "mine",
    "planet",
    "power-plant",
    "sphere",
    "tower",
    "town",
    "urza's",
)

_ADJECTIVES = {
    **{colour: f"#is_{colour}" for colour in (*COLOURS, "colorless", "multicolored", "monocolored")},
    **{word: f"#{word}" for word in ("basic", "snow", "legendary")},
    **dict.fromkeys(("other", "another"), "~@"),
    "historic": "#artifact | #legendary | #saga",
}
_NOUNS = {
    **{word: "#type_" + word.replace("'", "").replace("-", "_") for word in (*LAND_TYPES, *OTHER_LAND_TYPES)},
    **dict.fromkeys(("card", "spell", "a", "an"), ""),
    "permanent": " | ".join(f"#{word}" for word in PERMANENTS),
    "outlaw": "#assassin | #mercenary | #pirate | #rogue | #warlock",
}
_SINGULARS = {"elves": "elf", "dwarves": "dwarf", "wolves": "wolf", "werewolves": "werewolf", "mice": "mouse"}
_SINGULARS |= {"sorceries": "sorcery", "allies": "ally", "heroes": "hero", "mercenaries": "mercenary", "foxes": "fox"}
_SINGULARS |= {"sphinxes": "sphinx", "armies": "army", "fungi": "fungus"}
# Any other word is taken for a type, so these must be refused.
_NOT_TYPE_WORDS = """
    affinity all any at attached attacking basics blocked blocking by cast chosen color colored colors control
    controls counter create defending different discard double-faced draw each enchanted equipped exile exiled
    face-down face-up first for from goaded graveyard hand has have if in instead is it its kicked least life mana
    many modified more name named next no not number of on one only opponent opponents own pay player players put
    random return reveal revealed sacrifice same second suspected tap tapped target teamwork than that the their
    them then these third this those three to top transformed turn two type unlock untap untapped up using way with
    without x you your
"""
_NOT_TYPES = frozenset(_NOT_TYPE_WORDS.split())


def all_of(*sets: str) -> str:
    found = list(dict.fromkeys(one for one in sets if one and one != ANY_CARD))
    return " & ".join(f"({one})" if len(found) > 1 and _is_union(one) else one for one in found) or ANY_CARD


def off_the_board(cards: str) -> str:
    """The set as it applies in the deck or the hand, where a spell with a land on its back is no land."""
    any_land = re.search(r"(?<!~)#land", cards) and not re.search("#basic|#type_|~#land", cards)
    return all_of(cards, "~#is_modal") if any_land else cards


def _is_union(cards: str) -> bool:
    return "|" in re.sub(r"\([^()]*\)", "", cards)


def _word(word: str) -> str:
    if word in _ADJECTIVES:
        return _ADJECTIVES[word]
    if word.startswith("non"):
        negated = _word(word.removeprefix("non").removeprefix("-"))
        return f"~({negated})" if _is_union(negated) else f"~{negated}"
    if word not in _NOUNS and not word.endswith(("us", "ss")):
        word = _SINGULARS.get(word, word.removesuffix("s") if word not in _NOT_TYPES else word)
    if word in _NOT_TYPES or word.endswith("ed") or not re.fullmatch("[a-z]{2,20}|a|power-plant|urza's", word):
        raise Unread(word)
    return _NOUNS.get(word, f"#{word}")


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or word.startswith("non")


def _types(phrase: str) -> str:
    """The set for `basic swamp or forest card` or `red or green creature`, where the options share a word."""
    phrase = re.sub(r"\b(non[\w-]+), (?=non)", r"\1 ", phrase)
    options = [option.split() for option in re.split(r",? (?:and/or|or|and) |, ", phrase)]
    if not all(options) or len(options) > 9 or max(map(len, options)) > 5:
        raise Unread(phrase)
    first, last = options[0], [word for word in options[-1] if _NOUNS.get(word.removesuffix("s")) != ""]
    before: list[str] = []
    if all(len(option) == 1 for option in options[1:-1]) and len(last) == 1 and options[-1][0] not in ("a", "an"):
        before = [] if first[-1].startswith(("card", "spell")) else list(filter(_is_adjective, first[:-1]))
    after = last[1:] if all(len(option) == 1 for option in options[:-1]) and len(options) > 1 else []
    if after and _is_adjective(last[0]) != _is_adjective(first[0]):
        after = []
    own = [[word for word in option if word not in (*before, *after)] for option in options]
    sets = dict.fromkeys(all_of(*map(_word, option)) for option in own)
    found = all_of(*map(_word, before), " | ".join(sets), *map(_word, after))
    return found.replace("#basic & #land", "#basic")


def _costing(cards: str, low: int, high: int) -> str:
    """A land has no cost, and so has the mana value 0."""
    may_be_land = low == 0 and not re.search("~#land|#instant|#sorcery", cards)
    return all_of(cards, f"costs({low}..{high})" + " | #land" * may_be_land)


def cards(phrase: str) -> str:
    return _SETS.read(phrase)


def count(phrase: str) -> str:
    return _COUNTS.read(phrase)


def times(factor: int, count: str) -> str:
    return count if factor == 1 else " + ".join(f"{factor} * {term}" for term in count.split(" + "))


def condition(phrase: str) -> str:
    return _CONDITIONS.read(phrase)


def negated(condition: str) -> str:
    if found := re.fullmatch(r"(\w+(?:\([^<>]*\))?) (>=|<=) (\d+)", condition):
        return f"{found[1]} {'<' if found[2] == '>=' else '>'} {found[3]}"
    return f"not ({condition})" if re.search(" and | or |[<>]|^not", condition) else f"not {condition}"


def mana(phrase: str) -> tuple[str, ...]:
    """The alternatives of `{w} or {u}` or `two mana of any one color`, as `adds` writes them."""
    return _MANA.read(phrase)


def cost(symbols: str) -> str:
    """`{1}{g}` as `1G`. A cost with X, or with a symbol that is no mana, is not read."""
    text = re.sub(r"\{(\w)\}(?!\{\d)", r"\1", symbols.upper())
    try:
        parse_cost(text, GAMES["magic"])
    except OddsmithError:
        raise Unread(symbols) from None
    if "X" in text:
        raise Unread(symbols)
    return text


def _symbols(phrase: str) -> tuple[str, ...]:
    options = [re.sub("[{}]", "", option).upper() for option in re.split(",? or |, ", phrase)]
    letters = "".join(dict.fromkeys("".join(options)))
    every = map("".join, combinations_with_replacement(letters, len(options[0])))
    if len(letters) > 1 and set(every) == set(options):
        return (("{" + "/".join(letters) + "}") * len(options[0]),)
    return tuple(options)


def _at_least(counted: str, least: int) -> str:
    return counted if least == 1 else f"{counted} >= {least}"


_SYMBOLS = r"(?:\{[wubrgc]\})+"

PLACEHOLDERS = {
    "cards": Placeholder(r"[a-z][\w '{}/,-]*?", cards),
    "count": Placeholder(r"\w[\w '/,~-]*?", count),
    "condition": Placeholder(r"[a-z~][\w '/,~-]*?", condition),
    "mana": Placeholder(r"[\w{][\w '{}/,]*?", mana),
    "cost": Placeholder(r"(?:\{[\w/]+\})+", cost),
    # `magic_lines` writes the X of "where X is the number of…" as a count in brackets.
    "amount": Placeholder(
        rf"{NUMBER}|\[[^\]]+\]", lambda words: f"({words[1:-1]})" if "[" in words else str(number(words))
    ),
}

_SETS: Wordings[str] = Wordings(
    PLACEHOLDERS,
    {
        "<cards> with mana value <n> or less": lambda cards, most: _costing(cards, 0, most),
        "<cards> with mana value <n> or greater": lambda cards, least: _costing(cards, least, 99),
        "<cards> with mana value <n>": lambda cards, value: _costing(cards, value, value),
        r"<cards> with mana cost \{0\} or \{1\}": lambda cards: all_of(cards, "costs(0..1) & #is_colorless & ~#has_x"),
        r"<cards> with (power|toughness) (\d) or (less|greater)": lambda cards, *words: all_of(
            cards, "#{}_{}_or_{}".format(*words)
        ),
        "<cards> with (defender|flying|flash|haste)": lambda cards, word: all_of(cards, f"#has_{word}"),
        "<cards> (?:with|that each have) a basic land type": lambda cards: " | ".join(
            f"#type_{kind}" for kind in LAND_TYPES
        ),
        "<cards> of (?:the chosen|that) type": lambda cards: all_of(cards, "#chosen_type"),
        r"<cards> with \{x\} in (?:its|their) mana costs?": lambda cards: all_of(cards, "#has_x"),
        "cards? named ~": "@",
        "(.+)": _types,
    },
)

_COUNTS: Wordings[str] = Wordings(
    PLACEHOLDERS,
    {
        r"(\d+)": "{}",
        "basic land types? among lands you control": " + ".join(f"min(1, board(#type_{kind}))" for kind in LAND_TYPES),
        "<cards> (?:you control|on the battlefield)": "board({})",
        r"<cards> you control (with \w+|of (?:the chosen|that) type)": lambda found, rest: (
            f"board({all_of(found, cards('cards ' + rest))})"
        ),
        r"\w+ you control named ~": "board(@)",
        "<cards> in your hand": "hand({})",
    },
)

_CONDITIONS: Wordings[str] = Wordings(
    PLACEHOLDERS,
    {
        "you control (an? .+?) and (an? .+)": lambda *phrases: " and ".join(f"board({cards(one)})" for one in phrases),
        "you control <n> or more (?:other )?<cards>": lambda least, cards: _at_least(f"board({cards})", least),
        "you control <n> or fewer (?:other )?<cards>": "board({1}) <= {0}",
        "you control no <cards>": "not board({})",
        "~ entered this turn or if <condition>": "{}",
        "you control your commander": "board(#commander)",
        "you control ((?:an?|another) .+)": lambda phrase: f"board({cards(phrase)})",
        "you have no <cards> in (?:your )?hand": lambda cards: f"not hand({off_the_board(cards)})",
        "you have <n> or more cards in (?:your )?hand": f"hand({ANY_CARD}) >= {{}}",
        "you have <n> or fewer cards in (?:your )?hand": f"hand({ANY_CARD}) <= {{}}",
        "it's your first, second, or third turn of the game": "turn <= 3",
        "~ is the first spell you've cast this game": "not cast(~#land)",
    },
)

_MANA: Wordings[tuple[str, ...]] = Wordings(
    PLACEHOLDERS,
    {
        rf"({_SYMBOLS}(?:(?:,| or|, or) {_SYMBOLS})*)": _symbols,
        r"<n> \{([wubrgc])\}": lambda amount, letter: (letter.upper() * amount,),
        "one mana of any (?:one )?color": (ANY_COLOUR,),
        "<n> mana of any one color": lambda amount: tuple(letter * amount for letter in COLOURS.values()),
        "<n> mana in any combination of colors": lambda amount: (ANY_COLOUR * amount,),
        "two mana of different colors": tuple(f"{a}{{{'/'.join('WUBRG'.replace(a, ''))}}}" for a in "WUBR"),
        r"<n> mana in any combination of ((?:\{[wubrg]\}(?:, |,? and/or )?)+)": lambda amount, symbols: (
            ("{" + "/".join(re.findall(r"\{(\w)\}", symbols.upper())) + "}") * amount,
        ),
    },
)
