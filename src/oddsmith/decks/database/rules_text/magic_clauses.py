"""What Magic's sentences do, such as `draw two cards`, and what they make the player pay."""

import re

from oddsmith.decks.database.rules_text import effect_text, magic_phrases
from oddsmith.decks.database.rules_text.effect_text import ANY_CARD, join, skip
from oddsmith.decks.database.rules_text.magic_phrases import COLOURS, off_the_board
from oddsmith.decks.database.rules_text.wordings import NUMBER, Placeholder, Unread, Wordings, number

MAX_LIFE = 4  # life is not counted, so a dearer ability is not played

NEEDS_UNIT = "needs board(#unit)"
STILL_ATTACKS = "note a creature that is tapped for it can still attack"

# With no opponent these change nothing.
QUIET = (
    r"(?:flying|trample|vigilance|reach|deathtouch|first strike|lifelink|menace|hexproof|shroud|flash|indestructible"
    r"|fear|intimidate|shadow|skulk|horsemanship|wither|devoid|changeling|\w+walk|ward \{\d\}|protection from \w+)"
)
GRANTS = rf"(?:{QUIET}|haste|double strike|prowess)(?:(?:,| and|, and) (?:{QUIET}|haste|double strike|prowess))*"
BOOST = r"\+<amount>/\+(?:\d+|\[[^\]]+\])"

_YOU = r"(?:you )?"
_PLAYER = (
    r"(?:any target|(?:target|each) (?:player|opponent)(?: or (?:planeswalker|battle))?|target creature or player"
    r"|defending player|each of (?:one or two|up to \w+) targets|each opponent and each [\w ]+ they control)"
)
_IT = r"(?:it|them|(?:that|the|those) cards?)"
_SEARCH = r"search your library(?: and/or graveyard)? for "
_SHOWN = rf"(?:,| and|\.) (?:reveal {_IT}[,.]? (?:and )?)?"
_SHUFFLE = r"(?:[,.] (?:then |and )?shuffle(?: your library)?|\. if you search your library this way, shuffle)?"
_LOOK = r"(?:look at|reveal) the top <amount> cards of your library[.,] (?:then )?"
_CREATURE = r"(?:up to one )?(?:another )?target (?:attacking )?creature(?: you control)?"
# A sentence that helps the player whom it names, who is then oneself.
_FOR_ONESELF = re.compile(
    r"(?:(?:target|each) player (?:draws|scries|surveils|creates)|each player (?:discards|shuffles) their hand"
    r"|you and target opponent each draw)[^.]*(?:\. then that player discards[^.]*)?"
)
# Damage that a condition raises.
_RAISED = re.compile(
    r"(~ deals (\d+) damage( to [^.]+))\. (?:if ([^,.]+), (?:~|it) deals (\d+) damage instead"
    r"|~ deals (\d+) damage instead if ([^.]+))$"
)


def effect(text: str) -> str:
    """The steps of an ability's sentences."""
    found = effect_text.leading(_FOR_ONESELF.sub(_as_you, _RAISED.sub(_as_more, text)), _CLAUSES)
    return found.replace(NEEDS_UNIT, "needs board(#unit & ~@)") if "another target" in text else found


def as_amount(count: str) -> str:
    """A count, as an effect takes it."""
    return count if count.isdecimal() else f"({count})"


def payment(text: str) -> str:
    """The steps that pay a price other than mana, with what they need."""
    return _PAYMENTS.read(text)


def _as_you(found: re.Match[str]) -> str:
    text = re.sub(r"^(?:target player|each player|you and target opponent each)|that player|\bthey\b", "you", found[0])
    text = re.sub(r"\b(draw|discard|shuffle|create|gain|lose|surveil)s\b", r"\1", text)
    return text.replace("scries", "scry").replace("their", "your")


def _as_more(found: re.Match[str]) -> str:
    more, condition = int(found[5] or found[6]) - int(found[2]), found[4] or found[7]
    try:
        magic_phrases.condition(condition)
    except Unread:
        return found[0]
    return f"{found[1]}. if {condition}, ~ deals {more} damage{found[3]}" if more > 0 else found[0]


def _whole(text: str) -> str:
    return effect_text.whole(text, _CLAUSES)


def _times(step: str, times: int) -> str:
    return join(*[step] * times)


def _having(zone: str, cards: str, least: int) -> str:
    return f"needs {zone}({cards})" + f" >= {least}" * (least > 1)


def _discard(amount: int, cards: str) -> str:
    cards = off_the_board(cards)
    return join(_having("hand", cards, amount), f"discard {amount}" + f" {cards}" * (cards != ANY_CARD))


def _from_board(word: str, amount: int | str, cards: str) -> str:
    """`amount` is empty for "another", which `cards` then holds."""
    return join(_having("board", cards, int(amount or 1)), _times(f"{word} {cards}", int(amount or 1)))


def _life(amount: int) -> str:
    if amount > MAX_LIFE:
        raise Unread
    return ""


def _optional(price: str, effect: str) -> str:
    return effect_text.conditional(join("may" * bool(effect_text.actions(price)), price, effect))


def _may(effect: str) -> str:
    """Effects that cannot hurt are simply done, which saves the player a choice."""
    hurts = effect_text.has(effect, "discard", "sacrifice", "return", "mill", "top", "bottom")
    return effect_text.conditional(join("may", effect)) if hurts else effect_text.conditional(effect)


def _searches(wanted: str) -> list[str]:
    """A set for each card of `up to two basic land cards` or `a forest card and a plains card`."""
    sets = []
    for part in re.split(r"(?<=card),? (?:and(?:/or)? )?(?=an? )", wanted):
        if not (found := re.fullmatch(rf"(?:up to )?({NUMBER}) (.+)", part)):
            raise Unread(part)
        sets += [off_the_board(magic_phrases.cards(found[2]))] * number(found[1])
    return sets


def _place(words: str) -> str:
    return "" if "hand" in words else " to board tapped" if "tapped" in words else " to board"


def _search(sets: list[str], place: str) -> str:
    return join(*(f"search {cards}{place}" for cards in sets))


def _dig(seen: str, taken: int | str, cards: str, place: str, rest: str) -> str:
    """With no number `taken`, every such card is."""
    if not taken and not seen.isdecimal():
        raise Unread
    kinds = f" {off_the_board(cards)}" if cards not in ("", ANY_CARD) else ""
    fate = " rest shuffled" if "shuffle" in rest else "" if "bottom" in rest else " rest gone"
    return f"dig {seen} take {taken or seen}{kinds}{place}{fate}"


def _add(mana: tuple[str, ...]) -> str:
    if len(mana) > 1:
        raise Unread
    return f"add {mana[0]}"


def _token(amount: str, tapped: str, power: str, kinds: str, rest: str) -> str:
    """`rest` is what follows the word "token": keywords, a quoted ability, a name."""
    named = [word for word in kinds.replace(",", "").split() if word != "and"]
    types = [f"is_{word}" if word in (*COLOURS, "colorless") else word for word in named]
    mana = re.search(r'"(sacrifice ~|\{t\}): add \{([wubrgc])\}"$', rest)
    known = re.fullmatch(
        rf"(?: named [\w ]+)?(?: with (?:{GRANTS}|defender))?(?: that(?:'s| are) (?:tapped and )?attacking)?", rest
    )
    if not all(map(str.isalpha, named)) or re.search(
        "can't attack|sacrifice|exile|decayed|for each|unless|infect| if ", "" if mana else rest
    ):
        raise Unread
    words = [
        f"token {amount} attack {0 if 'defender' in rest else power}",
        "haste" * bool(re.search(r'^[^"]*(?:haste|attacking)', rest)),
        f"adds {mana[2].upper()}" if mana else "",
        "tapped" * bool(tapped),
        "sacrifice" if mana and "sacrifice" in mana[1] else "",
        *(f"#{word}" for word in (*types, "creature")),
    ]
    if mana and "sacrifice" in mana[1] and power == "0":  # with no attack it is no unit, and gives its mana at once
        words[0], words[-1] = f"token {amount}", ""
    elif mana and "sacrifice" in mana[1]:
        words[1] = ""
    left = "" if mana or (known and "prowess" not in rest) else skip(f"its token{rest}")
    return join(" ".join(filter(None, words)), left)


def _for_each(effect: str, count: str) -> str:
    found = re.fullmatch(r"(draw|treasure|token|damage) (\d+)([^;]*)", effect)
    if not found:
        raise Unread
    return f"{found[1]} {as_amount(magic_phrases.times(int(found[2]), count))}{found[3]}"


def _pump(amount: str, granted: str, each: str = "") -> str:
    left = skip(f"gains {granted}") if re.search("haste|double", granted) else ""
    return join("" if amount == "0" else f"pump {amount}{each}", left)


_PLACEHOLDERS = {
    **magic_phrases.PLACEHOLDERS,
    "effect": Placeholder(".+", _whole),
    "clause": Placeholder("[^.]+", _whole),
    "payment": Placeholder("[^.]+?", payment),
    "wanted": Placeholder(r"[^.]+?", _searches),
    "place": Placeholder(
        r"into your hand|onto the battlefield(?: tapped)?(?: under (?:your|target player's) control)?", _place
    ),
    "rest": Placeholder(
        r"[.,]? (?:and |then )*(?:(?:put )?(?:the (?:rest|other)|all other cards)(?: of the (?:revealed )?cards)?"
        r"(?: revealed this way)? (?:on the bottom(?: of your library)?(?: in (?:any|a random) order)?"
        r"|into your graveyard)"
        r"|shuffle(?: the rest into your library)?|exile the rest)",
        str,
    ),
}

_PAYMENTS: Wordings[str] = Wordings(
    _PLACEHOLDERS,
    {
        "discard your hand": "discard all",
        "discard <n> <cards>": _discard,
        "exile <n> <cards> from your hand": _discard,
        "put a card from your hand on the bottom of your library": f"needs hand({ANY_CARD}); bottom 1",
        "reveal <n> <cards> from your hand": lambda amount, cards: _having("hand", cards, amount),
        "reveal your hand": "",
        "sacrifice (?:<n> |(?=another))<cards>": lambda *values: _from_board("sacrifice", *values),
        "return <n> <cards> you control to (?:its|their) owner's hand": lambda *values: _from_board("return", *values),
        "pay <n> life": _life,
        "tap an untapped (?:creature|permanent|artifact or creature) you control": (
            f"needs board(#creature & ~#has_mana) >= board(@); {STILL_ATTACKS}"
        ),
        "<payment> and <payment>": join,
        r"<payment> or (\w+ .+)": lambda first, other: join(first, skip(f"or {other}")),
    },
)

_CLAUSES: Wordings[str] = Wordings(
    _PLACEHOLDERS,
    {
        # Cards
        rf"{_YOU}draw <amount> (?:additional )?cards?": "draw {}",
        rf"{_YOU}draw cards equal to the number of <count>": "draw {}",
        "if you have fewer than <n> cards in hand, draw cards equal to the difference": "draw until {}",
        r"(?:you )?draw a card at the beginning of the next turn's upkeep": "next; draw 1",
        rf"{_YOU}discard <n> cards?": "discard {}",
        rf"{_YOU}discard <n> cards? (unless you discard [\w ]+ card)": "discard {}; skip {}",
        rf"{_YOU}discard your hand": "discard all",
        rf"{_YOU}shuffle your hand(?: and graveyard)? into your library": "bottom all; shuffle",
        r"(?:you may )?discard up to <n> cards(?:, then|\. if you do,) draw that many cards": lambda amount: join(
            _optional(_discard(amount, ANY_CARD), f"draw {amount}"), f"note discards {amount} cards or none"
        ),
        "put <n> cards? from your hand on the bottom of your library(?: in any order)?": "bottom {}",
        "put <n> cards? from your hand on top of your library(?: in any order)?": "top {}",
        rf"{_YOU}scry <amount>": "scry {}",
        rf"{_YOU}surveil <amount>": "surveil {}",
        r"(?:you |each player )?mills? <n> cards?": "mill {}",
        r"(?:it|~) connives": "draw 1; discard 1; skip its +1/+1 counter for conniving",
        rf"{_LOOK}put them back in any order": "arrange {}",
        "you may shuffle(?: your library)?": "may shuffle",
        "shuffle(?: your library)?": "shuffle",
        rf"if <condition>, instead ({_SEARCH}.+)": lambda condition, search: join(f"if {condition}", _whole(search)),
        r"return target nonland permanent to its owner's hand\. if you controlled that permanent, <effect>": (
            "if board(~#land); may; return ~#land; {}"
        ),
        rf"{_SEARCH}<wanted>{_SHOWN}put {_IT} <place>{_SHUFFLE}": _search,
        rf"{_SEARCH}<wanted>{_SHOWN}(?:then )?shuffle and put {_IT} on top": lambda sets: _search(sets[:1], " to top"),
        (
            rf"{_SEARCH}<wanted>{_SHOWN}put <n>(?: of them)? <place> and the "
            rf"(?:other|rest) <place>{_SHUFFLE}"
        ): lambda sets, few, first, rest: join(_search(sets[:few], first), _search(sets[few:], rest)),
        rf"{_LOOK}(?:you may )?put (?:up to )?<n> of (?:them|those cards) <place><rest>": lambda seen, taken, *rest: (
            _dig(seen, taken, "", *rest)
        ),
        (
            rf"{_LOOK}(?:you may )?(?:put|reveal) (?:(?:up to )?<n>|any number of|all) <cards> "
            rf"(?:from among them|revealed this way)(?:,? (?:and |then )?put (?:{_IT}|the revealed cards))? "
            r"<place><rest>"
        ): _dig,
        (
            r"mill <amount> cards[.,] (?:then )?you may (?:put|return) <n> <cards> "
            r"(?:from among (?:them|the milled cards"
            r"|the cards milled this way)|milled this way|from your graveyard) (?:in)?to your hand"
        ): lambda seen, taken, cards: _dig(seen, taken, cards, "", ""),
        (
            rf"{_LOOK}for each card type, you may put a card of that type from among the revealed cards <place><rest>"
        ): lambda seen, place, rest: join(_dig(seen, 1, "", place, rest), skip("draw a card of each other type")),
        (
            rf"{_LOOK}put one of them into your hand, put one of them on the bottom of your library, and "
            r"exile one of them"
        ): "dig {} take 1",
        (
            r"(?:reveal|look at) the top card of your library\. if it's an? <cards>, "
            r"(?:you may )?(?:reveal it and )?put (?:it|that card) <place>"
        ): lambda cards, place: f"dig 1 take 1 {off_the_board(cards)}{place} rest top",
        (
            r"reveal the top card of your library\. if it's a land card, (put it onto the battlefield(?: tapped)?)\. "
            "otherwise, (?:draw a card|put (?:it|that card) into your hand)"
        ): "draw 1; skip if it's a land card, {}",
        (
            rf"{_SEARCH}<wanted>{_SHOWN}((?:if|you may|put it onto the battlefield tapped if) [^.]*)\. "
            rf"otherwise, put {_IT} into your hand{_SHUFFLE}"
        ): lambda sets, better: join(_search(sets, ""), skip(better)),
        (
            rf"{_SEARCH}<wanted>, exile it face down, then shuffle\. (if [^.]*)\. "
            "put the exiled card into your hand if it wasn't cast this way"
        ): lambda sets, better: join(_search(sets, ""), skip(better)),
        rf"{_SEARCH}<wanted>{_SHOWN}put one <place> and the other into your graveyard{_SHUFFLE}": (
            lambda sets, place: _search(sets[:1], place)
        ),
        "reveal the top card of your library and put that card into your hand": "draw 1",
        # Mana
        "add <mana>": _add,
        rf"{_YOU}create <amount> (tapped )?(?:treasure|gold) tokens?": lambda amount, tapped: (
            f"treasure {amount} {tapped}".strip()
        ),
        "create a food token or a treasure token": "treasure 1",
        "create <amount> (food|clue|map|blood) tokens?": "token {0} #artifact #{1}; skip using its {1} token",
        "investigate": "token 1 #artifact #clue; skip using its clue token",
        "you may play (?:up to )?<n> additional lands? this turn": "land {}",
        r"(?:you|each player) may put an? <cards> from (?:your|their) hand onto the battlefield( tapped)?": (
            lambda cards, tapped: f"put {off_the_board(cards)}{tapped}"
        ),
        "untap (?:up to )?<n> (?:target )?lands?": lambda amount: join(
            _having("board", "#land", amount),
            "add " + "C" * amount,
            "note the lands that it untaps give colourless mana",
        ),
        "sacrifice (?:<n> |(?=another))<cards>": lambda amount, cards: _times(f"sacrifice {cards}", amount or 1),
        "return (?:<n> |(?=another))<cards> you control to (?:its|their) owner's hand": lambda amount, cards: _times(
            f"return {cards}", amount or 1
        ),
        "sacrifice ~|(?:an opponent|target opponent|the player to your \\w+) gains control of ~": "sacrifice @",
        "return ~ to its owner's hand at the beginning of the next cleanup step": "return @",
        # Damage
        rf"(?:~|it|he|she) deals <amount> damage to {_PLAYER}": "damage {}",
        r"(?:~|it) deals <amount> damage divided as you choose among (?:one[\w, ]+|any number of) targets": "damage {}",
        rf"(?:~|it) deals damage to {_PLAYER} equal to the number of <count>": "damage {}",
        rf"(?:~|it) deals damage equal to the number of <count> to {_PLAYER}": "damage {}",
        rf"{_PLAYER} loses <amount> life": "damage {}",
        rf"{_CREATURE} gets {BOOST}(?: and gains ({GRANTS}))? until end of turn": lambda *values: join(
            NEEDS_UNIT, _pump(*values)
        ),
        rf"until end of turn, {_CREATURE} gets {BOOST}(?: and gains ({GRANTS}))?": lambda *values: join(
            NEEDS_UNIT, _pump(*values)
        ),
        rf"(?:attacking creatures|creatures you control) get {BOOST}(?: and gain ({GRANTS}))? until end of turn": (
            lambda amount, granted: _pump(amount, granted, " each")
        ),
        rf"~ gets {BOOST}(?: and gains ({GRANTS}))? until end of turn": lambda *values: join("own", _pump(*values)),
        rf"put <amount> \+1/\+1 counters? on {_CREATURE}": f"{NEEDS_UNIT}; attach {{}}",
        r"put <amount> \+1/\+1 counters? on ~": "attach {}",
        r"create a (?:monster|royal|sorcerer) role token attached to it": "attach 1",
        (
            rf"{_YOU}create <amount> (tapped )?(\d\d?)/\d+ ([a-z, ]+?) creature tokens?"
            r'((?: (?:with|named|that)[^."]*)?(?:\. (?:it has|they have) (?="))?(?:"[^"]*")?)'
        ): _token,
        # Clauses within clauses
        r"you may <payment>\. (?:if|when) you do, <effect>": _optional,
        r"<payment>\. if you do, <effect>": lambda price, effect: effect_text.conditional(join(price, effect)),
        r"you may <effect>": _may,
        "if <condition>, <clause>": lambda condition, effect: effect_text.conditional(
            join(f"needs {condition}", effect)
        ),
        "<clause> if <condition>": lambda effect, condition: effect_text.conditional(
            join(f"needs {condition}", effect)
        ),
        "<clause> for each <count>": _for_each,
        r"put an? \w+ counter on ~, then <clause> for each \w+ counter on (?:~|it)": "{}; note counts only one counter",
        # What changes nothing that is counted
        r"(?:you |each opponent |target opponent )?gains? (?:\d+ life|life equal to [\w' ]+)": "",
        r"(?:otherwise, )?(?:you )?lose <n> life": _life,
        r"(?:~|it) deals <n> damage to you": _life,
        r"look at (?:the top card of |a card at random in )?target (?:player|opponent)'s (?:hand|library)": "",
        r"choose a creature type|exile ~|shuffle ~ into its owner's library(?: transformed)?|~ can't be countered": "",
        r"exile (?:target player's graveyard|each opponent's graveyard|all graveyards)": "",
        r"you may cast spells this turn as though they had flash": "",
        r"damage can't be prevented this turn|(?:players|your opponents) can't gain life this turn": "",
        r"target player mills <n> cards?": "",
        rf"{_CREATURE} (?:becomes \w+|(?:becomes \w+ and )?gains ({GRANTS})) until end of turn": lambda granted: join(
            NEEDS_UNIT, _pump("0", granted)
        ),
        "untap target creature": f"{NEEDS_UNIT}; skip untap target creature",
        rf"(?:it|that creature) gains {QUIET}(?: and {QUIET})? until end of turn|untap (?:it|that creature)": "",
        # An opponent is taken to have a land to aim at, but nothing else.
        r"destroy target (?:artifact or )?(?:land|permanent)(?: an opponent controls)?": "",
        r"return target (?:spell or )?permanent to its owner's hand": "",
        r"its controller may search their library for [^.]+": "",
        r"((?:proliferate|earthbend \d|amass \w+ \d|learn|you get (?:\{e\})+|you take the initiative))": skip,
        (
            r"((?:destroy|exile|return|tap|untap|goad|put \S+ \S+ counters? on) up to \w+ target "
            r"(?:(?! and | then )[^.])+)"
        ): skip,
        r"(exile the top card of that player's library|add \S+ for each [\w ~]+ graveyard)": skip,
        (
            r"((?:(?:each|target) opponent|(?:target|that) player) (?:sacrifices|discards|mills)"
            r"(?:(?!\byou\b)[^.])*)"
        ): skip,
    },
)
