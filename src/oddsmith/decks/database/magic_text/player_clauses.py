"""Clauses about the players: mana, damage, life, turns, and what the opponent is made to do."""

import re
from dataclasses import replace
from itertools import combinations_with_replacement

from oddsmith.decks.cards.abilities.effects import (
    EVERY,
    AddMana,
    Choose,
    Counters,
    Damage,
    Draw,
    Effect,
    Emblem,
    End,
    Gain,
    If,
    Keep,
    May,
    Modes,
    Move,
)
from oddsmith.decks.cards.abilities.faces import Trigger
from oddsmith.decks.cards.abilities.quantities import ANY, HOST, IT, THIS, Amount, Cards, Count, Variety
from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.database.magic_text import idle
from oddsmith.decks.database.magic_text.amounts import AMOUNTS, COLOUR, LIFE, THEIR_LIFE
from oddsmith.decks.database.magic_text.drafts import (
    PRONOUN,
    Idle,
    Steps,
    being,
    both,
    has_state,
    holds,
    math,
    minus,
    substituted,
    times,
)
from oddsmith.decks.database.magic_text.nouns import SUBJECTS, Subject, among, tag
from oddsmith.decks.database.magic_text.symbols import fixed_number
from oddsmith.decks.database.magic_text.type_words import BASIC_TYPES
from oddsmith.decks.database.magic_text.wordings import Rows, Unread, Wordings, read_slot, require, splits

ANY_COLOUR = "WUBRG"
_MANA = r"(?:\{[wubrgc]\})+"


def _letters(symbols: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\{(\w)\}", symbols.upper()))


def _one_of(text: str) -> Steps:
    """ "{W} or {U}", or a filter land's "{W}{W}, {W}{U}, or {U}{U}"."""
    options = [_letters(option) for option in re.findall(_MANA, text)]
    colours = "".join(dict.fromkeys(letter for option in options for letter in option))
    size = len(options[0])
    if set(options) == set(combinations_with_replacement(colours, size)):
        return (AddMana((colours,) * size),)
    return (Modes(tuple((AddMana(option),) for option in options)),)


def _many(colours: str, amount: Amount) -> Steps:
    return (AddMana((colours,) * amount) if isinstance(amount, int) else AddMana((colours,), amount),)


def _one_colour(amount: Amount) -> Steps:
    return _many(ANY_COLOUR, 1) if amount == 1 else (Modes(tuple(_many(colour, amount) for colour in ANY_COLOUR)),)


def _one_of_those(cards: Cards, sets: dict[str, str]) -> Steps:
    """One mana of a kind for which one of the cards is in that kind's set."""
    return (Modes(tuple((If(Count(among(cards, each)), (AddMana((letter,)),)),) for letter, each in sets.items())),)


def _colour_among(cards: Cards) -> Steps:
    return _one_of_those(cards, {letter: tag(f"is {word}") for word, letter in COLOURS.items()})


def _could_produce(kind: str, cards: Cards) -> Steps:
    """A basic land type that a land was given counts too."""
    sets = {letter: f"{tag(f'makes {letter.lower()}')} | {tag(word)}" for word, letter in BASIC_TYPES.items()}
    return _one_of_those(cards, sets | ({"C": tag("makes c")} if kind == "type" else {}))


MANA: Wordings[Steps] = Wordings(
    "added",
    {
        f"({_MANA})": lambda symbols: (AddMana(_letters(symbols)),),
        f"((?:{_MANA},? )+or {_MANA})": _one_of,
        r"<n> \{([wubrgc])\}": lambda n, letter: _many(letter.upper(), n),
        r"an amount of \{([wubrgc])\} equal to <amount>": lambda letter, amount: _many(letter.upper(), amount),
        f"<n> mana of {COLOUR}": lambda n, colour: _many(COLOURS[colour], n),
        rf"\{{([wubrg])\}} or one mana of {COLOUR}": lambda letter, colour: _many(letter.upper() + COLOURS[colour], 1),
        "<n> mana (?:of any color|in any combination of colors)(?: in your commander's color identity)?": lambda n: (
            _many(ANY_COLOUR, n)
        ),
        r"<n> mana in any combination of ([{}wubrg, or]+)": lambda n, text: _many("".join(_letters(text)), n),
        "<n> mana of any one color": _one_colour,
        "one mana of any color among <cards>": _colour_among,
        "one mana of any of the exiled cards?'s? colors": lambda: _colour_among(
            Cards(zone="exile", state=("attached",))
        ),
        "one mana of any (color|type) that an? (?=[\\w ]+ you control could)<cards> could produce": _could_produce,
        # The colours of the opponent's lands are not known, so this mana pays only generic costs.
        "one mana of any color that a land an opponent controls could produce": (AddMana(("C",)),),
    },
)


def _to_creatures(amount: Amount, them: Subject) -> Steps:
    """Damage to the player's own creatures is not kept, so it kills only those that it is enough for."""
    if them.noun.whose != "theirs" and them.noun.exact and not them.choice:
        require(them.cards.stat is None)
    dead = replace(among(them.cards, "#creature & ~#has_indestructible"), zone="board", stat="toughness", most=amount)
    types = them.noun.cards.among.split(" | ")
    worn = Counters(among(them.cards, "#planeswalker"), minus(amount), charges=True)
    killed = [Move(dead, "graveyard")] * (types != ["#planeswalker"])
    return them.harmed("removal", *killed, *[worn] * ("#planeswalker" in types))


_OPPONENT = (
    "any (?:other )?target|(?:target|each|an|that) opponent|(?:target|that|defending|enchanted) player|each "
    "other player"
    "|target (?:player|opponent) or planeswalker|target (?:creature|permanent) or player|them"
    "|each of (?:one or two|up to \\w+) targets|the chosen player|up to one target player or planeswalker|that "
    "player or planeswalker"
    "|the player or planeswalker (?:it's|that creature is) attacking|target player or battle"
)


def _damage(amount: Amount, victims: str) -> Steps:
    if re.fullmatch(_OPPONENT, victims):
        return (Damage(amount),)
    if victims in ("you", "each player"):
        return (Gain("life", minus(amount)), *[Damage(amount)] * (victims != "you"))
    if re.fullmatch(
        r"each of up to \w+ other targets|each (?:\w+ or )?\w+ (?:and planeswalker )?(?:they|that player|that "
        r"opponent) controls?",
        victims,
    ):
        return (Idle("removal"),)
    if them := SUBJECTS.find(victims):
        return _to_creatures(amount, them)
    for left, right in splits(victims, (" and ",)):
        # The opponent is the first target, and the only other that is sure to be there is the player.
        right = right.replace("any other target", "you") if re.fullmatch(_OPPONENT, left) else right
        more = re.fullmatch(r"(\w+) damage to (.+)", right)
        try:
            return *_damage(amount, left), *(
                _damage(AMOUNTS.read(more[1]), more[2]) if more else _damage(amount, right)
            )
        except Unread:
            continue
    raise Unread(victims)


def _unknown_damage(victim: str) -> Steps:
    """Damage to a creature is removal however much it is."""
    steps = _damage(1, victim)
    require(all(isinstance(step, Idle) for step in steps))
    return tuple(replace(step, own=step.own and ()) for step in steps)


def _dealt(source: Subject, amount: Amount, victims: str) -> Steps:
    may_be_this = source.cards in (THIS, being(ANY, PRONOUN))
    require(may_be_this or not re.search("each other (?!player|opponent)", victims))
    if source.cards == HOST:  # "its power" is the source's
        amount = substituted(amount, {being(ANY, PRONOUN): HOST})
    steps = _damage(amount, victims)
    if has_state(amount, PRONOUN):  # aimed at the player's own creature, "its power" would pass for the victim's
        steps = tuple(replace(step, own=step.own and ()) if isinstance(step, Idle) else step for step in steps)
    # Players come first, while `IT` is still what the amount speaks of.
    return source.then(*sorted(steps, key=lambda step: not isinstance(step, Damage | Gain)))


def _joined(text: str) -> Steps:
    for left, right in splits(text, (", then ", ", and ", " and ", ", ")):
        if (first := OPPONENT_DOES.find(left)) and (rest := OPPONENT_DOES.find(right)):
            return (*first, *rest)
    raise Unread(text)


OPPONENT_DOES: Wordings[Steps] = Wordings(
    "suffers",
    {
        "loses? <n> life": lambda n: (Damage(n, loss=True),),
        "loses? life equal to <amount>": lambda amount: (Damage(amount, loss=True),),
        "loses? <n> life for each <each>": lambda n, each: (Damage(times(n, each), loss=True),),
        "gains? <n> life": lambda n: (Gain("their life", n),),
        "loses? half their life, rounded up": (Damage(math(math(THEIR_LIFE, "+", 1), "/", 2), loss=True),),
        "loses? the game": (End(won=True),),
        **idle.rows({idle.OPPONENT_DOES: "opponent's cards"}, idle.as_steps),
        "(.+(?:,| and) .+)": _joined,
    },
)

_THIRD_PERSON = re.compile(
    r"\b(draw|discard|mill|lose|gain|create|reveal|put|sacrifice|shuffle|return|exile|add|take|untap|get"
    r"|investigate)s\b"
)
_AS_YOU = {
    "that player controls": "you control", "that player's": "your", "scries": "scry", "searches": "search",
    "their": "your", "they": "you", " of your choice": "",
}  # fmt: skip
# The rest of a sentence about a player, unless it goes on with another subject, as in "and you gain 1 life".
_WHAT_THEY_DO = r"((?![^.]*(?:,| and| then) (?:you|~|each player|(?:each|target) opponent) )[^.]+)"


def as_you(text: str) -> str:
    """Words about a player, as they are when that player is you."""
    text = _THIRD_PERSON.sub(r"\1", text)
    for old, new in _AS_YOU.items():
        text = text.replace(old, new)
    return text


def _as_you(text: str) -> Steps:
    steps: Steps = read_slot("effects", f"you {as_you(text)}")
    return steps


def _target_player(text: str) -> Steps:
    """The player aims it at either, but never at themselves for nothing but harm."""
    theirs = OPPONENT_DOES.find(text)
    try:
        mine = _as_you(text)
    except Unread:
        require(theirs and not re.search("draws|creates|mills|graveyard into", text))
        return theirs or ()
    if theirs and holds(theirs, Gain):
        return mine
    if theirs and holds(theirs, Damage, End):
        return (Modes((theirs, mine)),) if holds(mine, Draw) else theirs
    if "graveyard into" in text:
        return (May(mine),)
    if theirs and re.match("sacrifices|exiles|shuffles|puts all|can't|reveals their hand", text):
        return theirs
    return (May(mine),) if text.startswith("discard") or "until" in text else mine


def _each_player(text: str) -> Steps:
    theirs = OPPONENT_DOES.read(text)
    return *_as_you(text), *(step for step in theirs if not isinstance(step, Idle))


def _self_discard(cards: Cards) -> Steps:
    """Aimed at oneself, a discard spell puts a card where it can be reanimated."""
    return (May((Choose(replace(cards, zone="hand")), Move(IT, "graveyard", "discarded"))),)


def _self_discard_by_name() -> Steps:
    """One card is picked, and then more. They are discarded if they are just the cards of one name."""
    spells, value = Cards("~#land", "hand"), Count(IT, "mana value", greatest=True)
    alike = Cards("~#land", "hand", ("not it",), "mana value", value, value)
    left_out = math(Variety(spells, ()), ">", Variety(being(spells, "not it"), ()))
    is_one_name = both(math(Variety(IT, ()), "==", 1), left_out)
    discarded = If(is_one_name, (Move(IT, "graveyard", "discarded"),))
    return (May((Choose(spells), Choose(alike, EVERY, up_to=True, more=True), discarded)),)


def _at_next_end(*effects: Effect) -> Steps:
    return (Emblem((Trigger("end", effects, ANY),), "triggered"),)


def _divided(source: Subject, amount: Amount, among: str) -> Steps:
    """It all goes to one target."""
    if among.endswith(" targets"):
        return _dealt(source, amount, "any target")
    optional = "up to one " * among.startswith(("any number", "up to"))
    theirs = " an opponent controls" * bool(re.search("opponents? controls?", among))
    return _dealt(source, amount, f"{optional}target creature{theirs}")


def _dealt_to_each(source: Subject, amount: str) -> Steps:
    """Each player's amount is counted among their own cards."""
    return *_dealt(source, AMOUNTS.read(as_you(amount)), "you"), Damage(AMOUNTS.read(amount))


_OF_THAT_PLAYER = r"[^.]*\b(?:that player|they|their)\b[^.]*"
_DEALS = f"(?![^.]* each player{_OF_THAT_PLAYER})<them> deals?"
ROWS: Rows[Steps] = {
    "add (?:an additional )?<added>": lambda steps: steps,
    "choose a color; add an amount of mana of that color equal to your devotion to that color": lambda: (
        Modes(tuple(_many(letter, AMOUNTS.read(f"your devotion to {colour}")) for colour, letter in COLOURS.items())),
    ),
    "choose a color; add an amount of mana of that color equal to <amount>": _one_colour,
    f"{_DEALS} <n> damage to ([^.]+)": _dealt,
    f"{_DEALS} damage equal to <amount> to ([^.]+)": _dealt,
    f"{_DEALS} damage to ([^.]+?) equal to <amount>": lambda source, victims, amount: _dealt(source, amount, victims),
    f"<them> deals? damage to each player equal to ({_OF_THAT_PLAYER})": _dealt_to_each,
    f"{_DEALS} <n> damage divided (?:as you choose|evenly, rounded down,) among ([^.]+)": _divided,
    f"{_DEALS} [^.]*damage [^.]*to (target (?:[\\w-]+ )*?(?:creature|planeswalker)(?: or planeswalker)?"
    "(?: an opponent controls| you don't control)?)(?: equal to [^.,]+)?": lambda source, victim: source.then(
        *_unknown_damage(victim)
    ),
    "have <them> deal ([^.]+)": lambda source, rest: source.then(*read_slot("effects", f"~ deals {rest}")),
    "choose a color; add one mana of that color for each <each>": _one_colour,
    "for each color among <cards>, add one mana of that color": lambda cards: tuple(
        option[0] for option in _colour_among(cards)[0].options
    ),
    r"get an amount of \{e\} equal to <amount>": lambda amount: (Gain("energy", amount),),
    "have (target (?:player|opponent) [^.]+)": lambda text: read_slot("effects", text),
    "gain <n> life": lambda n: (Gain("life", n),),
    "gain life equal to <amount>": lambda amount: (Gain("life", amount),),
    "lose <n> life": lambda n: (Gain("life", minus(n)),),
    "lose life equal to <amount>": lambda amount: (Gain("life", minus(amount)),),
    "lose half your life, rounded up": (Gain("life", minus(math(math(LIFE, "+", 1), "/", 2))),),
    r"get ((?:\{e\})+)": lambda energy: (Gain("energy", energy.count("e")),),
    r"get <n> \{e\}": lambda n: (Gain("energy", n),),
    "you may play (?:up to )?<n> additional lands? this turn": lambda n: (Gain("lands", n),),
    "take an extra turn after this one": (Gain("turns"),),
    "at the beginning of that turn's end step, you lose the game": _at_next_end(*_at_next_end(End(won=False))),
    "your life total becomes <n>": lambda n: (Gain("life", math(n, "-", LIFE)),),
    "after this (?:main |combat )?phase, there is an additional combat phase(?: followed by an additional main phase)?"
    "|there is an additional combat phase after this phase": (Gain("combats"),),
    "roll a (?:d([468]|1[02]|20)|([a-z]+)-sided die)": lambda digits, word: (
        Modes(tuple((Keep(side + 1),) for side in range(fixed_number(digits or word))), at_random=True),
    ),
    "(win|lose) the game": lambda verb: (End(won=verb == "win"),),
    "target player reveals their hand; you choose an? ([^.;]+) from it([^.;]*); that player discards that card": (
        lambda kind, rest: _self_discard(read_slot("cards", kind + rest))
    ),
    "target player reveals their hand and discards all cards with that name": _self_discard_by_name,
    "(?:target opponent reveals their hand|look at target opponent's hand); you (?:may )?(?:choose|exile) [^.;]+"
    "(?:; (?:that player discards|exile) that card)?": (Idle("opponent's cards", aims=True),),
    "(?:(?:target|each|an|that) opponent|that player|defending player|enchanted player|each other player|they) "
    "<suffers>": (lambda steps: steps),
    "(?:up to one |any number of )?target players?(?: each)? " + _WHAT_THEY_DO: _target_player,
    "each player " + _WHAT_THEY_DO: _each_player,
    "choose an exiled card an opponent owns[^.]*": (Idle("opponent's cards", aims=True, lacking=True),),
    "exile the top (?:\\w+ )?cards? of (?:that player's|target opponent's|each opponent's) library": (
        Idle("opponent's cards", aims=True),
    ),
}
