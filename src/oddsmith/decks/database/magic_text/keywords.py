"""Keywords. One that is short for ordinary text is read as that text."""

from dataclasses import replace
from typing import Any

from oddsmith.decks.cards.abilities.effects import (
    EVERY,
    Alter,
    Attach,
    Choose,
    Copy,
    Counters,
    If,
    Label,
    Look,
    May,
    Modes,
    Move,
    Price,
    Pump,
    Repeat,
    Tap,
)
from oddsmith.decks.cards.abilities.faces import Activated, AsEnters, Change, Grant, Trigger
from oddsmith.decks.cards.abilities.quantities import ANY, IT, NOTED, SHOWN, THAT, THIS, Amount, Cards, Count, Number
from oddsmith.decks.cards.colours import EVERY_COLOUR_TAG, colour_tags
from oddsmith.decks.database.magic_text import idle
from oddsmith.decks.database.magic_text.amounts import CREATURES, EACH
from oddsmith.decks.database.magic_text.casting import EXILED
from oddsmith.decks.database.magic_text.casting_keywords import (
    BURIED,
    CASTING_KEYWORDS,
    CHARGES,
    HASTE,
    HELPERS,
    IN_HAND,
    NO_CREATURE,
    SACRIFICED,
    tagged,
)
from oddsmith.decks.database.magic_text.drafts import HERE, Idle, Parts, being, math, negated, this_is
from oddsmith.decks.database.magic_text.nouns import Noun
from oddsmith.decks.database.magic_text.prices import added, alternatives, paying
from oddsmith.decks.database.magic_text.text import card_name
from oddsmith.decks.database.magic_text.wordings import Rows, Wordings, read_slot

_A_CREATURE = Change(tags=frozenset({"creature"}))


def _text(*lines: str) -> Parts:
    return tuple(part for line in lines for part in read_slot("line", line))


def _short_for(*lines: str) -> Any:
    """A meaning that reads these lines, with `$` for the words of the pattern's group."""
    return lambda words="": _text(*(line.replace("$", words) for line in lines))


def _plain(word: Any) -> Parts:
    return (replace(tagged(word), keywords=frozenset({word})),)


def _cycling(price: Price, effects: str) -> Parts:
    (ability,) = _text(f"{{0}}: {effects}")
    price = added(price, paying(Move(IN_HAND, "graveyard", "cycled")))
    return Activated(price, ability.effects, "hand", name="cycling"), tagged("cycling")


def _equip(noun: Noun | None, price: Price) -> Parts:
    cards = being(noun.cards if noun else CREATURES, "not host", "not this")
    return (Activated(price, (Choose(cards, target=True), Attach()), name="equip"),)


def _crewed(power: int, effect: Any, unless: Amount, name: str) -> Parts:
    price = paying(Choose(HELPERS, power, stat="power"), Tap(IT))
    return (Activated(price, (effect,), needs=negated(unless), name=name),)


def _from_graveyard(name: str, price: Price, *effects: Any) -> Parts:
    return (Activated(added(price, paying(Move(BURIED, "exile"))), effects, "graveyard", name=name),)


def _zombie(colour: str, size: int | None) -> Change:
    return Change(colour_tags(colour) | {"zombie"}, EVERY_COLOUR_TAG - colour_tags(colour), size, size)


def _unearth(price: Price) -> Parts:
    fleeting = (Trigger("end", (Move(HERE, "exile"),), ANY), Trigger("leaves", EXILED))
    effects = (Move(BURIED, "board"), Alter(THIS, replace(HASTE, abilities=fleeting), lasting=True))
    return (Activated(price, effects, "graveyard", name="unearth"),)


def _returns(counter: int) -> Parts:
    """Undying and persist."""
    without = replace(THIS, stat="counters", **{"most" if counter > 0 else "least": 0})  # type: ignore[arg-type]
    return (Trigger("dies", (Move(BURIED, "board"), Counters(IT, counter)), without),)


def _cumulative_upkeep(price: Price) -> Parts:
    pay = May((), price, SACRIFICED)
    return (Trigger("upkeep", (Counters(THIS, charges=True), Repeat(CHARGES, (If(Count(HERE), (pay,)),))), ANY),)


def _sunburst() -> Amount:
    return EACH.read("color of mana spent to cast it")


def _outgrown(stat: Any) -> Amount:
    return math(Count(THAT, stat), ">", Count(THIS, stat))


_STRONGER = Count(Cards("#creature", state=("attacking",), stat="power", least=math(Count(THIS, "power"), "+", 1)))
_WEAKER = Cards("#creature", state=("attacking",), stat="power", most=math(Count(THIS, "power"), "-", 1))
_LESSER_SIZE = math(Count(THIS, "power"), "min", Count(THIS, "toughness"))
_OTHERS: Rows[Parts] = {
    "(haste|double strike|vigilance|lifelink|defender)": _plain,
    "changeling": (Change(frozenset({"changeling"})),),
    "devoid": (Change(colour_tags(""), EVERY_COLOUR_TAG - colour_tags("")),),
    "ascend|exploit": (Change(),),  # the lines that speak of them say what they do
    "increment": (Trigger("cast", (Counters(),), ANY, math(NOTED, ">", _LESSER_SIZE)),),
    "cycling<cost>": lambda price: _cycling(price, "draw a card"),
    "([a-z ]+)cycling<cost>": lambda kind, price: _cycling(
        price, f"search your library for a {kind} card, put it into your hand"
    ),
    "transmute<cost>": lambda price: _transmute(price),
    "equip(?: <noun>)?? ?<mana>": lambda noun, mana: _equip(noun, Price(mana)),
    "equip[ —]([^.]+)": lambda text: tuple(ability for price in alternatives(text) for ability in _equip(None, price)),
    "reconfigure[ —]([^.]+)": lambda text: (
        *KEYWORDS.read(f"equip {text}"),
        Grant(THIS, NO_CREATURE, Count(Cards(state=("host",)))),
    ),
    "crew <k>": lambda power: _crewed(power, Alter(THIS, _A_CREATURE), Count(replace(HERE, among="#creature")), "crew"),
    "saddle <k>": lambda power: _crewed(power, Label(THIS, "saddled", "turn"), this_is("saddled"), "saddle"),
    "station": (
        Activated(paying(Choose(HELPERS), Tap(IT)), (Counters(THIS, Count(IT, "power"), True),), name="station"),
    ),
    "unearth<cost>": _unearth,
    "embalm<cost>": lambda price: _from_graveyard("embalm", price, Copy(THIS, change=_zombie("W", None))),
    "eternalize<cost>": lambda price: _from_graveyard("eternalize", price, Copy(THIS, change=_zombie("B", 4))),
    "encore<cost>": lambda price: _from_graveyard(
        "encore", price, Copy(THIS, change=replace(HASTE, abilities=(Trigger("end", SACRIFICED, ANY),)))
    ),
    "scavenge<cost>": lambda price: _from_graveyard(
        "scavenge", price, Choose(CREATURES, target=True), Counters(IT, Count(THIS, "power"))
    ),
    "undying": _returns(1),
    "persist": _returns(-1),
    "echo<cost>": lambda price: (
        Trigger("upkeep", (Label(THIS, "echoed"), May((), price, SACRIFICED)), ANY, this_is("not echoed")),
    ),
    "cumulative upkeep<cost>": _cumulative_upkeep,
    "riot": (AsEnters((Modes(((Counters(),), (Alter(THIS, HASTE, lasting=True),))),)),),
    "evolve": (
        Trigger(
            "enters",
            (Counters(),),
            being(CREATURES, "not this"),
            math(_outgrown("power"), "or", _outgrown("toughness")),
        ),
    ),
    "training": (Trigger("attacks", (Counters(),), condition=_STRONGER),),
    "mentor": (Trigger("attacks", (Choose(_WEAKER, target=True), Counters(IT))),),
    "renown <k>": lambda n: (
        Trigger("hits", (Counters(THIS, n), Label(THIS, "renowned")), being(THIS, "not renowned")),
    ),
    "enlist": (
        Trigger(
            "attacks",
            (
                May(
                    (Pump(THIS, Count(IT, "power")),),
                    paying(Choose(being(HELPERS, "not attacking", "not new")), Tap(IT)),
                ),
            ),
        ),
    ),
    "prowess": _short_for("whenever you cast a noncreature spell, ~ gets +1/+1 until end of turn"),
    "exalted": _short_for("whenever a creature you control attacks alone, it gets +1/+1 until end of turn"),
    "battle cry": _short_for("whenever ~ attacks, each other attacking creature gets +1/+0 until end of turn"),
    "melee": _short_for("whenever ~ attacks, it gets +1/+1 until end of turn"),
    "dethrone": (
        Trigger("attacks", (Counters(),), condition=negated(math(Number("life"), ">", Number("their life")))),
    ),
    "extort": _short_for(
        "whenever you cast a spell, you may pay {w/b}. if you do, each opponent loses 1 life and you gain 1 life"
    ),
    "unleash": _short_for("~ enters with a +1/+1 counter on it"),
    "decayed": _short_for("when ~ attacks, sacrifice it at end of combat"),
    "living weapon": _short_for("when ~ enters, create a 0/0 black phyrexian germ creature token, then attach ~ to it"),
    "for mirrodin!": _short_for("when ~ enters, create a 2/2 red rebel creature token, then attach ~ to it"),
    "job select": _short_for("when ~ enters, create a 1/1 colorless hero creature token, then attach ~ to it"),
    "sunburst": lambda: (
        AsEnters(
            (
                If(
                    Count(replace(THIS, among="#creature")),
                    (Counters(THIS, _sunburst()),),
                    (Counters(THIS, _sunburst(), True),),
                ),
            )
        ),
    ),
    "ravenous": _short_for("~ enters with x +1/+1 counters on it", "when ~ enters, if x is 5 or more, draw a card"),
    "devour(?: <cards>)? <k>": lambda cards, n: (
        AsEnters(
            (
                Choose(being(cards or CREATURES, "not this"), EVERY, up_to=True),
                Move(IT, "graveyard", "sacrificed"),
                Counters(THIS, math(n, "*", Count(IT))),
            )
        ),
    ),
    "reinforce <k><cost>": lambda n, price: (
        Activated(
            added(price, paying(Move(IN_HAND, "graveyard", "discarded"))),
            (Choose(CREATURES, target=True), Counters(IT, n)),
            "hand",
            name="reinforce",
        ),
    ),
    "hideaway <k>": lambda n: (
        Trigger("enters", (Look(n), Choose(SHOWN), Move(IT, "exile", linked=True), Move(SHOWN, "bottom"))),
    ),
    "graft <k>": lambda n: (
        AsEnters((Counters(THIS, n),)),
        Trigger("enters", (May((Counters(THAT),), paying(Counters(THIS, -1))),), being(CREATURES, "not this")),
    ),
    "partner with ([^~]+)": lambda name: (
        Trigger("enters", (Choose(Cards(card_name(name), "library")), Move(IT, "hand"))),
    ),
    r"soulshift (\d)": _short_for(
        "when ~ dies, you may return target spirit card with mana value $ or less from your graveyard to your hand"
    ),
    r"level up (\{.+\})": _short_for("$: put a level counter on ~"),
    r"outlast (\{.+\})": _short_for("$, {t}: put a +1/+1 counter on ~"),
    r"bloodthirst (\d)": _short_for("~ enters with $ +1/+1 counters on it if an opponent lost life this turn"),
    r"afterlife (\d)": _short_for("when ~ dies, create $ 1/1 white and black spirit creature tokens with flying"),
    r"mobilize (\d)": _short_for(
        "whenever ~ attacks, create $ 1/1 red warrior creature tokens that are tapped and attacking. "
        "sacrifice them at the beginning of the next end step"
    ),
    r"fabricate (\d)": _short_for(
        "when ~ enters, choose one — • put $ +1/+1 counters on ~ • create $ 1/1 colorless servo artifact "
        "creature tokens"
    ),
    r"modular (\d)": _short_for(
        "~ enters with $ +1/+1 counters on it",
        "when ~ dies, put x +1/+1 counters on target artifact creature, where x is the number of +1/+1 counters on ~",
    ),
    r"fading (\d)": _short_for(
        "~ enters with $ fade counters on it",
        "at the beginning of your upkeep, if ~ has no fade counters on it, sacrifice ~. otherwise, remove a fade "
        "counter from ~",
    ),
    r"vanishing (\d)": _short_for(
        "~ enters with $ time counters on it",
        "at the beginning of your upkeep, remove a time counter from ~. if ~ has no time counters on it, sacrifice ~",
    ),
}


def _transmute(price: Price) -> Parts:
    value = Count(THIS, "mana value")
    search = (Choose(Cards(zone="library", stat="mana value", least=value, most=value)), Move(IT, "hand"))
    return (Activated(added(price, paying(Move(IN_HAND, "graveyard", "discarded"))), search, "hand", name="transmute"),)


def _idle(kind: str) -> Any:
    return lambda word: (Idle(kind), *[tagged(word)] * word.replace(" ", "").isalpha())


KEYWORDS: Wordings[Parts] = Wordings(
    "keyword",
    {**{f"({pattern})": _idle(kind) for pattern, kind in idle.KEYWORD_KINDS.items()}, **_OTHERS, **CASTING_KEYWORDS},
)
