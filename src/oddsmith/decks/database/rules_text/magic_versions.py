"""The ways to cast one face of a Magic card. Each choice, such as a mode or X, rewrites its cost and lines.

`Kicker {2}` and `Draw a card. If ~ was kicked, scry 2` become two versions with plain text, which the tables can read.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from oddsmith.decks.cards.deck import NEVER
from oddsmith.decks.database.rules_text import magic_clauses, magic_phrases
from oddsmith.decks.database.rules_text.magic_phrases import COLOURS
from oddsmith.decks.database.rules_text.wordings import NUMBER, Unread, number

MAX_X = 6
MAX_VERSIONS = 60

_MANA = r"((?:\{[\w/]+\})+)"
_ADDED_COST = "as an additional cost to cast ~, "
_ARRIVALS = ("when ~ enters", "whenever ~ enters", "when you cast ~", _ADDED_COST)
_KICKED = r"if (?:~|it) was kicked, "


class FaceVersion(NamedTuple):
    """One way to cast a face. `cost` is in braces, and `x` is the value of X in the `lines`.

    A permanent that does not `stay` only has its effects on entering. `cycles` is the key of that name. A version
    that is there for one `colour` is of no use in a deck without that colour. The effect comes `delay` turns late.
    """

    cost: str
    lines: tuple[str, ...]
    needs: str = ""
    x: int | None = None
    stays: bool = True
    cycles: bool = False
    colour: bool = False
    delay: int = 0

    def find(self, pattern: str) -> re.Match[str] | None:
        """The match of the first line that is just this."""
        return next(filter(None, (re.fullmatch(pattern, line) for line in self.lines)), None)

    def put(self, old: re.Match[str], *new: str) -> "FaceVersion":
        """With these lines in place of the one that matched."""
        return self._replace(lines=tuple(one for line in self.lines for one in (new if line == old.string else [line])))

    def sub(self, pattern: str, new: str) -> "FaceVersion":
        return self._replace(lines=tuple(filter(None, (re.sub(pattern, new, line).strip(". ") for line in self.lines))))

    def plus(self, mana: str) -> "FaceVersion":
        symbols = re.findall(r"\{([^{}]+)\}", self.cost + mana)
        generic = sum(int(symbol) for symbol in symbols if symbol.isdecimal())
        others = [symbol for symbol in symbols if not symbol.isdecimal()]
        return self._replace(
            cost="".join(f"{{{symbol}}}" for symbol in [generic] * bool(generic or not others) + others)
        )

    def fleeting(self) -> "FaceVersion":
        kept = [line for line in self.lines if line.startswith(_ARRIVALS)]
        return self._replace(lines=tuple(kept), stays=False).sub("^whenever ~ enters or attacks", "when ~ enters")


def versions(cost: str, lines: tuple[str, ...], tags: frozenset[str]) -> list[FaceVersion]:
    """The plainest version comes first."""
    found = [FaceVersion(cost, lines)]
    text = "\n".join((cost, *lines))
    for hint, choice in _CHOICES:
        if hint in text and (choice not in _ONLY_FOR or tags & _ONLY_FOR[choice]):
            found = [new for old in found for new in list(choice(old)) or [old]][:MAX_VERSIONS]
    return found


def _modes(version: FaceVersion) -> Iterator[FaceVersion]:
    found = version.find(
        r"(.*?)choose (one|two|one or both|one or more|up to one)(?: —|\. (?:if |you may choose the same)[^•]*) • (.+)"
    )
    if not found:
        return
    modes = [found[1] + re.sub(r"^[\w' !-]+ — ", "", mode) for mode in found[3].split(" • ")]
    if found[1].endswith(": "):  # an activated ability, whose mode is chosen each time
        yield version.put(found, *modes)
        return
    extra = version.find(f"escalate {_MANA}")
    several = found[2] in ("one or both", "one or more") and (extra or not version.find("escalate.*"))
    for size in (2,) if found[2] == "two" else (1, 2) if several else (1,):
        for chosen in combinations(modes[:6], size):
            yield version.put(found, *chosen).plus(extra[1] if extra and size > 1 else "")


def _spree(version: FaceVersion) -> Iterator[FaceVersion]:
    """A spell that must pay for a mode."""
    if tiers := version.find("tiered • (.+)"):
        version = version.put(tiers, *("+ " + tier.partition(" — ")[2] for tier in tiers[1].split(" • ")))
    modes = [found for line in version.lines if (found := re.fullmatch(rf"\+ {_MANA} — (.+)", line))]
    rest = version.sub(r"^(?:spree|\+ .*)$", "")
    if modes:
        yield rest._replace(lines=(), needs=NEVER)
    for size in (1,) if tiers else (1, 2):
        for chosen in combinations(modes[:6], size):
            yield rest._replace(lines=(*rest.lines, *(mode[2] for mode in chosen))).plus("".join(m[1] for m in chosen))


def _kicker(version: FaceVersion) -> Iterator[FaceVersion]:
    if found := version.find(f"kicker {_MANA}"):
        plain = version.put(found)
        yield plain.sub(rf"^when[^,]*, {_KICKED}.*|(?:^|\. )(?:then )?{_KICKED}[^.]*", "")
        yield (
            plain.plus(found[1])
            .sub(rf"deals \d+ damage( to [^.]*)\. {_KICKED}(?:it|~) deals (\d+) damage instead", r"deals \2 damage\1")
            .sub(rf"(^|\. )[^.]*\. {_KICKED}(?:instead ([^.]*)|([^.]*) instead)", r"\1\2\3")
            .sub(rf"^{_KICKED}it enters", "~ enters")
            .sub(_KICKED + r"(?![^.]*instead)", "")
        )


def _multikicker(version: FaceVersion) -> Iterator[FaceVersion]:
    """Kicking X times is a cost with X."""
    counters = r"~ enters with an? (\S+) counter on it for each time it was kicked"
    if (found := version.find(r"multikicker \{([1-3])\}")) and version.find(counters):
        yield version.put(found).plus("{x}" * int(found[1])).sub(counters, r"~ enters with x \1 counters on it")


def _x(version: FaceVersion) -> Iterator[FaceVersion]:
    if times := version.cost.count("{x}"):
        plain = version._replace(cost=version.cost.replace("{x}", ""))
        least = int(any("x can't be 0" in line for line in version.lines))
        for x in range(least, MAX_X // times + 1):
            yield plain.sub(r"x can't be 0", "").plus(f"{{{x * times}}}")._replace(x=x)


def _evoke(version: FaceVersion) -> Iterator[FaceVersion]:
    """The creature does not land, so this does not count as casting it."""
    if found := version.find(f"(?:evoke|warp) {_MANA}"):
        yield version.put(found)
        yield version.fleeting()._replace(cost=found[1], cycles=True)


def _spent(version: FaceVersion) -> Iterator[FaceVersion]:
    """A bonus for paying hybrid symbols with one colour."""
    pattern = r"if ((?:\{\w\})+) was spent to cast it, "
    wanted = [symbols for symbols in re.findall(pattern, "\n".join(version.lines)) if len(set(symbols)) == 3]
    paid = [re.sub(rf"\{{(?:\w/{one[1]}|{one[1]}/[wubrg])\}}", one[:3], version.cost) for one in wanted]
    if wanted and all(symbols in cost for symbols, cost in zip(wanted, paid, strict=True)):
        yield version.sub(rf"^when ~ enters, {pattern}.*", "")
        for symbols, cost in zip(wanted, paid, strict=True):
            chosen = version.sub(re.escape(f"if {symbols} was spent to cast it, "), "")
            yield chosen.sub(rf"^when ~ enters, {pattern}.*", "")._replace(cost=cost)


def _other_cost(version: FaceVersion) -> Iterator[FaceVersion]:
    found = version.find(
        rf"(?:if ([^,]+), )?you may (?:pay {_MANA}|cast (?:it|~)|(.+)) "
        r"(?:rather than pay ~'s|without paying its) mana cost"
    )
    if not found:
        return
    try:
        needs = magic_phrases.condition(found[1]) if found[1] else ""
        magic_clauses.payment(found[3]) if found[3] else None
    except Unread:
        return
    yield version.put(found)
    yield version.put(found, *[f"{_ADDED_COST}{found[3]}"] * bool(found[3]))._replace(
        cost=found[2] or "{0}", needs=needs
    )


def _added_cost(version: FaceVersion) -> Iterator[FaceVersion]:
    if found := version.find(rf"{_ADDED_COST}(.+) or ((?:pay|discard|sacrifice|reveal) .+)"):
        for price in found.groups():
            mana = re.fullmatch(f"pay {_MANA}", price)
            yield version.put(found).plus(mana[1]) if mana else version.put(found, _ADDED_COST + price)


def _sacrificed_at_once(version: FaceVersion) -> Iterator[FaceVersion]:
    """A creature's `use` waits a turn, as it taps. An ability with no {T} need not wait."""
    if found := version.find(rf"(?:{_MANA}, )?sacrifice ~: ((?:add|search|draw|you may put)[^.]*)"):
        yield version
        yield version.put(found, f"when ~ enters, {found[2]}").plus(found[1] or "").fleeting()


def _imprint(version: FaceVersion) -> Iterator[FaceVersion]:
    found = version.find(r"when ~ enters, you may exile (an? (?:\S+ )*?)(card .*?)from your hand")
    colours = version.find(r"\{t\}: add one mana of any of the exiled card's colors")
    more = version.find(r"(\{t\}: add \S+)\. if a card is exiled with ~, (add \S+) instead")
    if found and colours:
        yield version.put(found).put(colours)
        for colour, letter in COLOURS.items():
            price = f"{_ADDED_COST}exile {found[1]}{colour} {found[2]}from your hand"
            yield version.put(found, price).put(colours, f"{{t}}: add {{{letter.lower()}}}")._replace(colour=True)
    elif found and more:
        yield version.put(found).put(more, more[1])
        yield version.put(found, f"{_ADDED_COST}exile {found[1]}{found[2]}from your hand").put(
            more, f"{{t}}: {more[2]}"
        )


def _chosen_colour(version: FaceVersion) -> Iterator[FaceVersion]:
    found = version.find(r"as ~ enters, choose a color(?: other than (\w+))?")
    if found and any("one mana of the chosen color" in line for line in version.lines):
        yield version._replace(lines=(), needs=NEVER)
        for colour, letter in COLOURS.items():
            if colour != found[1]:
                yield (
                    version.put(found)
                    .sub("one mana of the chosen color", f"{{{letter.lower()}}}")
                    ._replace(colour=True)
                )


def _chosen_type(version: FaceVersion) -> Iterator[FaceVersion]:
    choice = (
        r"^(?:as ~ enters, )?choose ((?:artifact|creature)"
        r"(?:,? (?:or )?(?:creature|land|enchantment|instant|sorcery))+)"
    )
    if found := version.find(choice + ".*"):
        for kind in re.split(",? or |, ", found[1]):
            yield version.sub(choice, "").sub(r"(cards|spells(?: you cast)?) of the chosen type", rf"{kind} \1")


def _equipment(version: FaceVersion) -> Iterator[FaceVersion]:
    """The equip cost goes on the line of the bonus. A weapon that brings its own bearer is a token."""
    bonus = version.find(rf"equipped creature gets \+({NUMBER})/\+\d.*")
    bearer = version.find("living weapon|job select|for mirrodin!")
    if bonus and bearer:
        power = number(bonus[1]) + {"l": 0, "j": 1, "f": 2}[bearer[0][0]]
        yield version.put(bonus).put(bearer, f"when ~ enters, create a {power}/1 colorless creature token")
    elif found := version.find(f"equip {_MANA}"):
        yield version.put(found).sub("^(?=equipped creature (?:gets|has))", f"equip {found[1]}: ")


def _last_draw(version: FaceVersion) -> Iterator[FaceVersion]:
    """A draw as the card leaves belongs to the ability that sacrifices it."""
    found = version.find("when ~ (?:dies|is put into a graveyard from the battlefield), (?:you may )?draw a card")
    if found and version.find(r".*sacrifice ~: [^.]+"):
        yield version.put(found).sub(r"(sacrifice ~: [^.]+)$", r"\1. draw a card")


def _cycling_bonus(version: FaceVersion) -> Iterator[FaceVersion]:
    found, cycling = version.find("when you cycle ~, (.+)"), version.find(f"cycling {_MANA}")
    if found and cycling:
        with suppress(Unread):
            if not magic_clauses.effect(text := f"{found[1]}. draw a card").endswith("draw 1"):
                return
            yield version.put(found).put(cycling, f"{cycling[1]}, discard ~: {text}")


def _cheaper_if(version: FaceVersion) -> Iterator[FaceVersion]:
    found = version.find(r"~ costs \{(\d)\} less to cast if (.+)")
    if found and (generic := re.match(r"\{(\d+)\}", version.cost)):
        with suppress(Unread):
            needs, rest = magic_phrases.condition(found[2]), version.cost[generic.end() :]
            yield version.put(found)
            less = max(0, int(generic[1]) - int(found[1]))
            yield version.put(found)._replace(cost=rest, needs=needs).plus(f"{{{less}}}")


def _delve(version: FaceVersion) -> Iterator[FaceVersion]:
    """The first such spell may use up the graveyard, so only that one is cheaper."""
    if found := version.find("delve"):
        cheaper = "~ costs {1} less to cast for each instant and sorcery card in your graveyard"
        yield version
        yield version.put(found, "delve", cheaper)._replace(needs="not cast(#has_delve)")


def _suspend(version: FaceVersion) -> Iterator[FaceVersion]:
    """A spell's effect comes some turns later, and so this does not count as casting it."""
    if found := version.find(rf"suspend (\d)—{_MANA}"):
        yield version.put(found)
        yield version.put(found)._replace(cost=found[2], delay=int(found[1]), stays=False, cycles=True)


def _animated_land(version: FaceVersion) -> Iterator[FaceVersion]:
    """A land that the card makes a creature is one more creature that taps for mana."""
    if version.find(r"when ~ enters, earthbend \d"):
        yield version.sub("^(whenever you tap a creature)", r"\1 or its animated land")


def _stays_tapped(version: FaceVersion) -> Iterator[FaceVersion]:
    if (found := version.find("~ doesn't untap during your untap step")) and version.find(r"\{t\}: add .*"):
        yield version.put(found).sub(r"^\{t\}:", "{t}, only once:")


def _counters(version: FaceVersion) -> Iterator[FaceVersion]:
    """Counters that a card enters with: a count that never changes, or one use of an ability that removes them."""
    if (found := version.find(rf"~ enters with ({NUMBER}|x) ([a-z]+) counters? on it")) and version.cost:
        amount = version.x or 0 if found[1] == "x" else number(found[1])
        if not any(re.search(f"remove [^:]*{found[2]} counter", line) for line in version.lines):
            yield version.sub(f"for each {found[2]} counter on ~", f"for each {amount}")
        elif amount:
            yield version.sub(f"remove an? {found[2]} counter from ~(?=[:,])", "one counter only")


# Each with words that the card must hold, to save time.
_CHOICES: list[tuple[str, Callable[[FaceVersion], Iterable[FaceVersion]]]] = [
    ("equip", _equipment),
    ("doesn't untap", _stays_tapped),
    ("draw a card", _last_draw),
    ("you cycle", _cycling_bonus),
    ("less to cast if", _cheaper_if),
    ("delve", _delve),
    ("suspend", _suspend),
    ("earthbend", _animated_land),
    ("•", _modes),
    (" — ", _spree),
    ("kicker", _kicker),
    ("multikicker", _multikicker),
    ("", _x),
    ("counter", _counters),
    ("evoke", _evoke),
    ("warp", _evoke),
    ("was spent", _spent),
    ("mana cost", _other_cost),
    ("additional cost", _added_cost),
    ("sacrifice ~:", _sacrificed_at_once),
    ("exiled", _imprint),
    ("chosen color", _chosen_colour),
    ("chosen type", _chosen_type),
]
_ONLY_FOR: dict[object, set[str]] = {_sacrificed_at_once: {"creature"}, _suspend: {"instant", "sorcery"}}
