"""Amounts, such as "the number of Elves you control", and conditions, such as "you gained life this turn"."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from oddsmith.decks.cards.abilities.quantities import (
    HOST,
    NOTED,
    THIS,
    Amount,
    Cards,
    Count,
    Happened,
    Number,
    Variety,
    X,
)
from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.database.magic_text.drafts import (
    KICKED,
    PRONOUN,
    ROLLED,
    THAT_MANY,
    being,
    both,
    math,
    minus,
    negated,
    this_is,
    times,
)
from oddsmith.decks.database.magic_text.nouns import MOVED, STAT, SUBJECTS, Noun, Subject, among, holds_basic
from oddsmith.decks.database.magic_text.symbols import ORDINALS, number
from oddsmith.decks.database.magic_text.type_words import BASIC_TYPES, CARD_TYPES, type_tag
from oddsmith.decks.database.magic_text.wordings import Wordings, require, slot

MAX_KICKS = 6  # how often a multikicker can be paid
UNDERCITY_ROOMS = 9
_LARGE = 10
COLOUR = "(white|blue|black|red|green)"
LIFE, THEIR_LIFE, TURN = Number("life"), Number("their life"), Number("turn")
GOING_SECOND = Number("going second")
THEIR_LANDS = math(math(TURN, "+", GOING_SECOND), "-", 1)  # in the player's turn, as the opponent plays one each turn
CREATURES, LANDS, HAND, GRAVEYARD = Cards("#creature"), Cards("#land"), Cards(zone="hand"), Cards(zone="graveyard")
SPELLS_CAST = Happened("cast")

# Counters that the rules give a meaning of their own are not plain charges.
_NOT_CHARGES = (
    "stun shield finality flying strike deathtouch hexproof indestructible lifelink menace reach trample vigilance "
    "haste decayed exalted shadow poison experience energy rad defense lore a an of"
)


def _counter(word: str) -> tuple[Any, int]:
    """The stat that counts such counters, and what one of them adds to it."""
    if word in ("+1/+1", "-1/-1"):
        return "counters", 1 if word == "+1/+1" else -1
    require(word.isalpha() and word not in _NOT_CHARGES.split())
    return "charges", 1


slot("counter", _counter, r"[\w+/-]+")


def _known(subject: Subject) -> Cards:
    require(not subject.choice and subject.noun.whose != "theirs")
    return subject.cards


def count(noun: Noun) -> Amount:
    """The opponent has basic lands and a hand, of which nothing more is known, and nothing else."""
    if noun.whose == "theirs":
        could_be_land = any(holds_basic(noun.cards.among, kind) for kind in BASIC_TYPES)
        require(noun.cards.zone == "graveyard" or (noun.cards.zone == "board" and not could_be_land))
        return 0
    require(noun.cards.zone != "any" or noun.cards.state)
    return Count(noun.cards)


def _counters(kind: tuple[Any, int], subject: Subject) -> Amount:
    total = Count(_known(subject), kind[0])
    return total if kind[1] > 0 else math(minus(total), "max", 0)


def _all_counters(subject: Subject) -> Amount:
    """Of one card. Its -1/-1 counters are a number below 0."""
    net = Count(_known(subject), "counters")
    return math(math(net, "max", minus(net)), "+", Count(_known(subject), "charges"))


def _happened(event: Any, noun: Noun) -> Amount:
    if noun.whose == "theirs":
        return 0
    require(noun.cards.zone in ("board", "any") and noun.cards.stat is None and set(noun.cards.state) <= {"not this"})
    total = Happened(event, noun.cards.among)
    if noun.cards.state:
        require(event in ("cast", "enters"))
        return math(total, "-", Count(among(being(THIS, "new") if event == "enters" else THIS, noun.cards.among)))
    return total


def _is(subject: Subject, no: str, kind: Noun) -> Amount:
    cards = _known(subject)
    fits = Count(being(replace(kind.cards, zone=cards.zone), *cards.state))
    return negated(fits) if no else fits


def _compared(amount: Amount, bound: tuple[str, Amount]) -> Amount:
    return amount if bound == (">=", 1) else math(amount, *bound)


def _both_types(one: Noun, other: Noun) -> Amount:
    return both(count(one), count(other))


def _labels(name: str, values: Iterable[object]) -> Amount:
    """How many of these labels the card has."""
    total: Amount = 0
    for value in values:
        total = math(total, "+", this_is(f"{name} {value}"))
    return total


def _values(stat: Any, cards: Cards) -> Amount:
    """How many different values of the stat the cards have. Those from `_LARGE` up count as one."""
    require(not cards.stat)
    total: Amount = 0
    for value in range(_LARGE + 1):
        alike = replace(cards, stat=stat, least=value, most=value if value < _LARGE else None)
        total = math(total, "+", math(Count(alike), "min", 1))
    return total


def _controlled(noun: Noun) -> Amount:
    require(noun.cards.zone == "board")
    return count(noun)


_EVENTS = {"drawn": "drawn", "discarded": "discarded", "cycled or discarded": "discarded", "cast": "cast"}
_EVENTS |= {"sacrificed": "sacrificed", "cycled": "cycled", "played": "played"}
_DONE = f"({'|'.join(_EVENTS)})"
_DOMAIN = tuple(map(type_tag, BASIC_TYPES))

# What follows "for each" or "the number of".
EACH: Wordings[Amount] = Wordings(
    "each",
    {
        "card types? among <cards>": lambda cards: Variety(cards, CARD_TYPES),
        "<cards> with different names": lambda cards: Variety(cards, ()),
        f"(?:different )?{STAT}s among <cards>": _values,
        "differently named <cards>": lambda cards: Variety(cards, ()),
        "basic land types? among <cards>": lambda cards: Variety(cards, _DOMAIN),
        "colors? among <cards>": lambda cards: Variety(cards, tuple(f"is {colour}" for colour in COLOURS)),
        "of <them>'s colors": lambda them: Variety(_known(them), tuple(f"is {colour}" for colour in COLOURS)),
        "<counter> counters? on <them>": _counters,
        "counters? on (~|it)": lambda it: _all_counters(SUBJECTS.read(it)),
        f"<noun> you(?:'ve)? {_DONE} this turn": lambda noun, done: _happened(_EVENTS[done], noun),
        "<noun> that died (?:under your control )?this turn": lambda noun: _happened("dies", noun),
        "colors? of mana spent to cast (?:~|it)": _labels("spent", "WUBRG"),
        "times? (?:~|it) was kicked": _labels("kicked", range(1, MAX_KICKS + 1)),
        "experience counters? you have": Number("experience"),
        "opponents?(?: you have| dealt damage)?": 1,
        "opponents? who lost life this turn": math(Happened("damage"), "min", 1),
        "cards? in your library": Number("library"),
        "(?:1 )?life you(?:'ve)? gained this turn": Happened("life gained"),
        "(?:1 )?life your opponents have lost this turn": Happened("damage"),
        "<noun> attached to it": lambda noun: Count(being(noun.cards, "attached")),
        "<noun>": count,
        "<each> and (?:for )?each <each>": lambda one, other: math(one, "+", other),
    },
)

AMOUNTS: Wordings[Amount] = Wordings(
    "amount",
    {
        r"(\w+|that many|that much)": number,
        "that number|the life lost this way|the damage dealt this way": THAT_MANY,
        "the (?:total )?number of <each>": lambda amount: amount,
        f"its {STAT}": lambda stat: Count(Cards(zone="any", state=(PRONOUN,)), stat),
        f"<them>'s {STAT}": lambda them, stat: Count(_known(them), stat),
        f"the (?:total )?{STAT} of <them>": lambda stat, them: Count(_known(them), stat),
        f"the (?:greatest|highest) {STAT} among <cards>": lambda stat, cards: Count(cards, stat, greatest=True),
        f"your devotion to {COLOUR}": lambda colour: Count(Cards(), _devotion(colour)),
        f"your devotion to {COLOUR} and {COLOUR}": lambda one, other: math(
            Count(Cards(), _devotion(one)), "+", Count(Cards(), _devotion(other))
        ),
        r"the amount of \{e\} you have": Number("energy"),
        "your speed": Number("speed"),
        "the life you've lost this turn": Happened("life lost"),
        "your life total": LIFE,
        "the number of colors in your commanders?'s? color identity": Variety(
            Cards("#commander", "any"), tuple(f"identity {colour}" for colour in COLOURS)
        ),
        "the amount of life you(?:'ve)? gained this turn": Happened("life gained"),
        "the amount of mana spent to cast that spell": NOTED,
        "the result": ROLLED,
        "(twice|three times) <amount>": lambda factor, amount: times(2 if factor == "twice" else 3, amount),
        "half <amount>, rounded (up|down)": lambda amount, way: math(math(amount, "+", int(way == "up")), "/", 2),
        "<amount> (plus|minus) <amount>": lambda one, op, other: math(one, "+" if op == "plus" else "-", other),
    },
)


def _devotion(colour: str) -> Any:
    return f"devotion {COLOURS[colour]}"


BOUNDS: Wordings[tuple[str, Amount]] = Wordings(
    "bound",
    {
        "an?|any": (">=", 1),
        "no": ("==", 0),
        "<n> or (?:more|greater)": lambda n: (">=", n),
        "<n> or (?:fewer|less)": lambda n: ("<=", n),
        "at least <n>": lambda n: (">=", n),
        "(?:fewer|less) than <n>": lambda n: ("<", n),
        "(?:more|greater) than <n>": lambda n: (">", n),
        "(?:exactly )?<n>": lambda n: ("==", n),
    },
    r"\w+ or (?:more|greater|fewer|less)|(?:at least|\w+ than|exactly) \w+|\w+",
)

_THEY = "(?:an opponent|your opponents|defending player|target opponent|that player)"
CONDITIONS: Wordings[Amount] = Wordings(
    "if",
    {
        "it's your turn|it's your main phase|you cast ~ during your main phase|~ is on the battlefield": 1,
        "it's not your turn|it isn't your turn|it's an opponent's turn|you have two or more opponents": 0,
        "(?:~|it) was (kicked|bargained)|~'s additional cost was paid|evidence was collected": KICKED,
        "(?:~|it) wasn't kicked": negated(KICKED),
        "the gift was promised": KICKED,
        "the gift wasn't promised": negated(KICKED),
        "you cast (?:it|~)|(?:it|~) was cast": this_is("cast"),
        "you cast (?:it|~) from your hand": this_is("cast", "from hand"),
        "(?:it|~) escaped": this_is("escaped"),
        "~ was cast from a graveyard": this_is("flashed back"),
        "its (spectacle|surge|sneak) cost was paid": this_is,
        "<mana> was spent to cast (?:it|~)": lambda mana: this_is(f"spent {mana}"),
        f"at least <k> {COLOUR} mana was spent to cast (?:it|~)": lambda n, colour: this_is(
            f"spent {COLOURS[colour] * n}"
        ),
        "no mana was spent to cast (?:it|that spell)": negated(NOTED),
        "<bound> mana was spent to cast (?:it|that spell)": lambda bound: _compared(NOTED, bound),
        "you controlled that (?:permanent|artifact|creature)": Count(Cards(zone="any", state=(PRONOUN,))),
        "you control <bound> <noun>": lambda bound, noun: _compared(_controlled(noun), bound),
        "you control <bound> <cards> with different names": lambda bound, cards: _compared(Variety(cards, ()), bound),
        f"you control <bound> <cards> with different {STAT}s": lambda bound, cards, stat: _compared(
            _values(stat, cards), bound
        ),
        "~ is your commander": Count(among(THIS, "#commander")),
        "you control (another [^.]+)": lambda words: EACH.read(words),
        "you don't control an? <noun>": lambda noun: negated(_controlled(noun)),
        "you control an? <noun> and an? <noun>": _both_types,
        "you're the monarch": Number("monarch"),
        "you have the initiative": Number("dungeon"),
        "you've completed a dungeon": math(Number("dungeon"), ">=", UNDERCITY_ROOMS),
        "you (?:weren't|were not) the starting player|you're not the starting player": GOING_SECOND,
        # The opponent casts none. The count keeps such a trigger out of their upkeep, where it would look at our turn.
        "no spells were cast last turn": negated(Happened("cast")),
        "you were the starting player": negated(GOING_SECOND),
        "you have max speed": math(Number("speed"), ">=", 4),
        "you have the most life or are tied for most life": math(LIFE, ">=", THEIR_LIFE),
        "you have more life than (?:an|each) opponent": math(LIFE, ">", THEIR_LIFE),
        "your library has no cards in it": negated(Number("library")),
        f"(?:this is|it's) the ({'|'.join(ORDINALS)}) time(?: this ability has resolved this turn)?": lambda nth: (
            this_is(f"resolved {ORDINALS[nth]}", f"not resolved {ORDINALS[nth] + 1}")
        ),
        f"it's the ({'|'.join(ORDINALS)}) <noun> you cast this turn": lambda nth, noun: both(
            Count(being(noun.cards, PRONOUN)), math(_happened("cast", noun), "==", ORDINALS[nth])
        ),
        "(?:~|it) was kicked with its <mana> kicker": lambda mana: this_is(f"kicked {mana}"),
        "you put an? <noun> (?:onto the battlefield|into your hand) this way": lambda noun: Count(
            being(replace(noun.cards, zone="any"), "it")
        ),
        "you attacked with creatures with total power <bound> this combat": lambda bound: _compared(
            Count(being(CREATURES, "attacking"), "power"), bound
        ),
        "you control your commander": Count(Cards("#commander")),
        "you have the city's blessing": math(Count(Cards()), ">=", 10),
        f"{_THEY} controls? <bound> <noun>": lambda bound, n: _compared(count(n._replace(whose="theirs")), bound),
        f"{_THEY} controls more creatures than you": 0,
        "(?:an|target) opponent controls more lands than you|defending player controls more lands than you": math(
            THEIR_LANDS, ">", Count(LANDS)
        ),
        f"{_THEY} (?:has |have )?(?:cast|gained|searched|attacked|discarded) [^.,]+ this turn": 0,
        f"{_THEY} (?:has )?(?:lost life|(?:was|been) dealt damage) this turn": Happened("damage"),
        f"{_THEY} lost <bound> life this turn": lambda bound: _compared(Happened("damage"), bound),
        f"{_THEY} has <bound> life": lambda bound: _compared(THEIR_LIFE, bound),
        f"{_THEY} has more life than you": math(THEIR_LIFE, ">", LIFE),
        "a player has <bound> life": lambda bound: math(_compared(LIFE, bound), "or", _compared(THEIR_LIFE, bound)),
        "you have <bound> life": lambda bound: _compared(LIFE, bound),
        "you(?:'ve)? (gained|lost) (?:<bound> )?life this turn": lambda verb, bound: _compared(
            Happened("life gained" if verb == "gained" else "life lost"), bound or (">=", 1)
        ),
        "there (?:is|are) an? <noun> and an? <noun> in your graveyard": lambda one, other: both(
            Count(replace(one.cards, zone="graveyard")), Count(replace(other.cards, zone="graveyard"))
        ),
        "(?:there (?:is|are)|there's|you have) <bound> <each>": lambda bound, amount: _compared(amount, bound),
        "<bound> <noun> (?:is|are) (in your graveyard|on the battlefield|exiled with ~)": lambda bound, noun, where: (
            _compared(Count(_placed(noun.cards, where)), bound)
        ),
        f"you(?:'ve| have)? {_DONE} (?:<bound> |(?=another))<noun> this turn": lambda done, bound, noun: _compared(
            _happened(_EVENTS[done], noun), bound or (">=", 1)
        ),
        "you haven't cast a spell this turn": negated(SPELLS_CAST),
        "~ is the first spell you've cast this game": negated(Happened("cast", whole_game=True)),
        "you(?:'ve)? attacked(?: with a creature)? this turn": Happened("attack"),
        "you attacked with <bound> creatures this turn": lambda bound: _compared(Happened("attack"), bound),
        "<bound> <noun> died (?:under your control )?this turn": lambda b, noun: _compared(_happened("dies", noun), b),
        "an? <noun> left the battlefield (?:under your control )?this turn(?: or a spell was warped this turn)?": (
            lambda noun: _happened("leaves", noun)
        ),
        "(?:you had )?(?:an? |(?=another))<noun> enter(?:ed the battlefield|ed)? under your control this turn": (
            lambda noun: _happened("enters", noun)
        ),
        "<bound> <noun> entered (?:the battlefield )?under your control this turn": lambda bound, noun: _compared(
            _happened("enters", noun), bound
        ),
        "(?:a card|one or more cards) left your graveyard this turn": Happened("unburied"),
        "you descended this turn": Happened("buried", "~#instant & ~#sorcery"),
        "it's your first, second, or third turn of the game": math(TURN, "<=", 3),
        "~ entered this turn": this_is("new"),
        "<them> (?:is|are) (tapped|attacking|equipped|saddled|monstrous|renowned)": lambda them, state: Count(
            being(_known(them), state)
        ),
        "<them> is untapped": lambda them: Count(being(_known(them), "not tapped")),
        "it's (tapped|attacking|equipped)": lambda state: Count(Cards(state=(PRONOUN, state))),
        "~ is attached to a creature(?: you control)?": Count(among(HOST, "#creature")),
        "~ is in your graveyard": Count(replace(THIS, zone="graveyard")),
        "<them> ha[sd] <bound> <counter> counters? on it": lambda them, b, kind: _compared(_counters(kind, them), b),
        "(~|it) ha[sd] (?:<bound> )?counters? on it": lambda it, bound: _compared(
            _all_counters(SUBJECTS.read(it)), bound or (">=", 1)
        ),
        f"<them> has {STAT} <bound>": lambda them, stat, bound: _compared(Count(_known(them), stat), bound),
        "creatures you control have total power <bound>": lambda bound: _compared(Count(CREATURES, "power"), bound),
        "<them>(?: is| was|'s)(n't| not)? (?:an? )?<noun>": _is,
        "(?:an? |at least one |one or more |(?=another ))<noun> (?:is|was|were|are) "
        "(discarded|sacrificed|exiled|milled|returned) this way": lambda noun, verb: Count(
            being(replace(noun.cards, zone="any"), MOVED + verb)
        ),
        "an? <noun> is revealed this way": lambda noun: Count(replace(noun.cards, zone="shown")),
        "x is <bound>": lambda bound: _compared(X, bound),
        "<amount> (?:is|was) <bound>": _compared,
        "<amount> is (greater|less) than( or equal to)? <amount>": lambda one, way, equal, other: math(
            one, (">" if way == "greater" else "<") + "=" * bool(equal), other
        ),
        "<if> (and|or)(?: if)? <if>": math,
    },
)


def _placed(cards: Cards, where: str) -> Cards:
    if where == "exiled with ~":
        return being(replace(cards, zone="exile"), "attached")
    return replace(cards, zone="graveyard" if where == "in your graveyard" else "board")
