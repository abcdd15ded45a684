"""One face of a Magic card as card-file keys: each version's lines are read, and what a drawback spoils is dropped."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.deck import NEVER, Borrows
from oddsmith.decks.cards.game_rules import GAMES
from oddsmith.decks.database.borrowed_colours import LAND_TYPES, colours_of
from oddsmith.decks.database.facts import Facts
from oddsmith.decks.database.rules_text import (
    effect_text,
    magic_abilities,
    magic_clauses,
    magic_drawbacks,
    magic_phrases,
)
from oddsmith.decks.database.rules_text.magic_drawbacks import LASTING, PLAYED
from oddsmith.decks.database.rules_text.magic_versions import FaceVersion, versions
from oddsmith.decks.database.rules_text.readings import TextFacts, finish, merge, without_notes
from oddsmith.decks.database.rules_text.wordings import Unread

MAX_WAYS = 12

ONE_MANA = "gives one mana a turn, whatever its text says"

_CHAPTERS = ("i", "ii", "iii", "iv", "v", "vi")

# From this line on, abilities wait for a level that is never reached here.
_LATER = re.compile(r"\S+: level \d|level \d|\d+\+|station \d|to solve|prototype")
_ON_ATTACK = re.compile(r"whenever ~ (?:attacks|deals|becomes tapped|enters or attacks)")


class Face(NamedTuple):
    """`cost` is in braces and lower case, and `lines` are from `magic_lines.table_lines`."""

    name: str
    tags: frozenset[str]
    cost: str
    lines: tuple[str, ...]
    power: str = ""
    loyalty: str = ""

    @property
    def is_permanent(self) -> bool:
        return self.tags.isdisjoint(("instant", "sorcery"))

    def has(self, keyword: str) -> bool:
        return any(keyword in re.split("[,;] ", line) for line in self.lines if keyword in line and "~" not in line)


def read_face(face: Face) -> tuple[list[Facts], list[TextFacts]]:
    """The ways to play the face, the main one first, and the readings that say what they leave out."""
    cut = next((at for at, line in enumerate(face.lines) if _LATER.match(line)), len(face.lines))
    face, later = face._replace(lines=face.lines[:cut]), face.lines[cut:]
    if later and later[0].startswith("prototype"):
        face, later = face._replace(lines=face.lines + later[1:]), later[:1]
    read = [_read(face, version) for version in versions(face.cost, face.lines, face.tags)]
    played = {line for _, lines in read for line in lines}
    readings = [finish(reading, face.name) for reading, _ in read]
    for reading in readings:
        reading["unread"] = tuple(text for text in reading.get("unread", ()) if text not in played)
    ways = _best([without_notes(reading) for reading in readings])
    from_hand = [way for reading in readings[:2] for way in reading.get("ways", ())]
    for way in ways:
        way.pop("ways", None)
    ways += [way for at, way in enumerate(from_hand) if way not in from_hand[:at]]
    return ways, [*readings, TextFacts(unread=later)]


def _read(face: Face, version: FaceVersion) -> tuple[TextFacts, list[str]]:
    """The reading of one version, and the lines that it plays."""
    lines = _with_saga_joined(version.lines)
    reading, unread = _merged(face, version, lines, ())
    if spoilt := magic_drawbacks.spoilt_keys(unread, permanent=face.is_permanent):
        reading, unread = _merged(face, version, lines, spoilt)
    played = [line for line in lines if line not in unread]
    if version.colour:
        reading["borrows"] = Borrows("deck")
    if version.delay and effect_text.actions(reading.get("effect", "")):
        reading["effect"] = effect_text.join(*["next"] * version.delay, reading["effect"])
    if version.cost:
        reading["cost"] = _cost(version.cost)
    if version.stays:
        reading["tags"] = face.tags
        defined = any(line.startswith("~'s power") for line in played)
        _add_attack(reading, face, defined=defined, spoilt="attack" in spoilt)
    else:
        reading.pop("attack", None)
    if any(re.search(r"^(?!when).*(?:~|it) enters tapped", line) for line in magic_drawbacks.binding(unread)):
        reading["tapped"] = True
    if "aura" in face.tags:
        _add_bearer(reading, version)
    if "land" in face.tags and version.needs != NEVER:
        _add_land_mana(reading, face, unread)
    return reading, played


def _merged(
    face: Face, version: FaceVersion, lines: Sequence[str], spoilt: Sequence[str]
) -> tuple[TextFacts, list[str]]:
    """All the lines' keys but the `spoilt` ones, and the lines that are not played. An added cost is still paid."""
    reading, unread = TextFacts(needs=version.needs, cycles=version.cycles), []
    for line in lines:
        has_x = version.x is not None and "{x}" not in line and "where x" not in line
        try:
            part = _line(face, re.sub(r"\bx\b", str(version.x), line) if has_x else line)
            if any(map(part.get, spoilt)) and not line.startswith("as an additional"):
                part = cast(TextFacts, {key: value for key, value in part.items() if key not in spoilt})
                unread.append(line)
            reading = merge(reading, part, ordered=not face.is_permanent)
        except Unread:
            unread.append(line)
    return merge(reading, TextFacts(unread=tuple(unread))), unread


def _line(face: Face, line: str) -> TextFacts:
    try:
        return magic_abilities.casting(line)
    except Unread:
        if not face.is_permanent:
            return TextFacts(effect=magic_clauses.effect(line))
    if line.startswith(("i —", "i, ii")):
        return _saga(line)
    if (minus := re.match(r"\[?−(\d+)", line)) and int(minus[1]) > int(face.loyalty if face.loyalty.isdecimal() else 2):
        raise Unread
    if line.startswith("enchanted creature") and "creature" in face.tags:  # only if it is cast as an Aura
        raise Unread
    if re.search(r"^~'s power|~ gets \+|\+1 counters? on ~", line) and not _may_attack(face):
        raise Unread
    if _ON_ATTACK.match(line) and not _attacks(face):
        if "enters" not in line[:18]:
            raise Unread
        line = line.replace(" or attacks", " or does more", 1)
    reading = magic_abilities.ability(line)
    anthem = None if line.startswith("other") else reading.get("anthem")
    if anthem and _may_attack(face) and set(anthem.cards.split(" & ")) <= {f"#{tag}" for tag in face.tags}:
        return merge(reading, TextFacts(attack=anthem.by))  # an anthem counts only for other cards
    return reading


def _may_attack(face: Face) -> bool:
    return "creature" in face.tags and not face.has("defender") and not magic_drawbacks.hinders_attack(face.lines)


def _attacks(face: Face) -> bool:
    return face.power.isdecimal() and int(face.power) > 0 and _may_attack(face)


def _with_saga_joined(lines: Sequence[str]) -> list[str]:
    chapters = [line for line in lines if re.match(r"[iv]+(?:, [iv]+)* — ", line)]
    return [*([" ¶ ".join(chapters)] if chapters else []), *(line for line in lines if line not in chapters)]


def _saga(line: str) -> TextFacts:
    """Each chapter comes a turn after the last. One that cannot be read is skipped, unless it has a price."""
    chapters: dict[str, str] = {}
    for chapter in line.split(" ¶ "):
        numbers, _, text = chapter.partition(" — ")
        chapters |= dict.fromkeys(numbers.split(", "), re.sub(r"^[\w' !-]+ — ", "", text))
    texts = [chapters[number] for number in _CHAPTERS if number in chapters]
    if not texts:
        raise Unread(line)
    gained = re.fullmatch(r'~ gains "(\{t\}: add [^"]*)"', texts[0])
    effects = ["" if gained and not at else _chapter(text) for at, text in enumerate(texts)]
    # A "may" or an "if" would govern all the later chapters, so they are left out.
    last = next((at for at, effect in enumerate(effects) if effect_text.governs_the_rest(effect)), len(texts))
    effect = effect_text.join("; next; ".join(effects[: last + 1]), *map(effect_text.skip, texts[last + 1 :]))
    if not gained:
        return TextFacts(effect=effect)
    if last < len(texts):  # it would give its mana for ever
        raise Unread
    return merge(magic_abilities.ability(gained[1]), TextFacts(effect=effect_text.join(effect, "sacrifice @")))


def _chapter(text: str) -> str:
    try:
        return effect_text.conditional(magic_clauses.effect(text))
    except Unread:
        if re.search(r"(?<!may )\b(?:sacrifice|discard)\b", text):
            raise
        return effect_text.skip(text)


def _cost(symbols: str) -> str:
    try:
        return magic_phrases.cost(symbols)
    except Unread:
        return ""


def _add_attack(reading: TextFacts, face: Face, *, defined: bool, spoilt: bool) -> None:
    """Changes `reading`, whose `attack` so far is only its counters. A power that its text has `defined` is a pump."""
    counters = reading.pop("attack", 0)
    if "creature" not in face.tags:
        return
    printed = re.fullmatch("[0-9]{1,3}", face.power)
    known = printed or (face.power == "*" and defined)
    power = max(0, int(face.power if printed else 0) + counters) if known else 0
    reading["attack"] = 0 if spoilt or face.has("defender") else power * (1 + face.has("double strike"))
    if not known or (spoilt and power):
        why = "has a drawback that is not played" if known else "has no fixed power in the data"
        reading.update(
            merge(reading, TextFacts(notes=(f"attacks for 0, as it {why}",), unplayed=frozenset(["damage"])))
        )


def _add_bearer(reading: TextFacts, version: FaceVersion) -> None:
    """Changes `reading`. An Aura needs something to enchant, and on a land it gives mana only if that is untapped."""
    if reading.get("adds") and reading.get("cost"):
        reading["tapped"] = f"board(#land) <= {parse_cost(reading['cost'], GAMES['magic']).total}"
    elif version.find("enchant .*creature.*") and any(map(reading.get, PLAYED)):
        reading["needs"] = effect_text.both([reading.get("needs", ""), "board(#unit)"])


def _add_land_mana(reading: TextFacts, face: Face, unread: Sequence[str]) -> None:
    """Changes `reading`. A land whose only mana cannot be read has no `adds`, and so gives one of its `makes`."""
    text = "\n".join(unread)
    kinds = {kind for kind in LAND_TYPES if f"type {kind}" in face.tags or f"each land is a {kind}" in text}
    adds = (*(LAND_TYPES[kind] for kind in LAND_TYPES if kind in kinds), *reading.get("adds", ()))
    has_use = any("add " in use.effect or "search " in use.effect for use in reading.get("uses", ()))
    if adds or has_use or not re.search(r"\badd |chosen type|copy of|search your", text):
        reading["adds"] = adds
        reading["makes"] = colours_of(adds)
    elif "chosen type" in text:
        reading.update(TextFacts(choose=True, unread=tuple(line for line in unread if "chosen type" not in line)))
    else:
        reading.update(merge(reading, TextFacts(notes=(ONE_MANA,), unplayed=frozenset(["mana"]))))
    if "enter tapped" in text and "adds" not in reading:  # as a copy of another land
        reading["tapped"] = True


def _best(ways: Sequence[Facts]) -> list[Facts]:
    """The ways that some game could call for. The first stays first, unless another does all it does at its cost."""
    kept: list[Facts] = []
    for way in ways:
        if kept and (_only_pays(way) or any(_covers(other, way) for other in kept)):
            continue
        if len(kept) == 1 and way.get("cost") == kept[0].get("cost") and _covers(way, kept[0]):
            kept.pop()
        kept.append(way)
    return [_with_plain_mana_joined(way) for way in kept[:MAX_WAYS]]


def _only_pays(way: Facts) -> bool:
    effects = effect_text.split(way.get("effect", ""))
    idle = all(step.startswith(("discard", "sacrifice", "return")) for step in effects)
    lasts = any(way.get(key) for key in (*LASTING, "attack"))
    return idle and not lasts and bool(effects or "tags" not in way or "needs" in way)


def _covers(better: Facts, way: Facts) -> bool:
    """True if `better` costs no more, needs the same, and does all that `way` does."""
    first, second = cast(dict[str, Any], better), cast(dict[str, Any], way)
    costs = [parse_cost(one.get("cost") or "0", GAMES["magic"]) for one in (better, way)]
    cheap = all(
        any(a.total <= b.total and len(a.pips) <= len(b.pips) and set(a.pips) <= set(b.pips) for a in costs[0].ways)
        for b in costs[1].ways
    )
    same = all(first.get(key) == value for key, value in second.items() if key != "cost")
    return cheap and same and all(first.get(key) == second.get(key) for key in ("needs", "cycles"))


def _with_plain_mana_joined(way: Facts) -> Facts:
    """`["C", "W", "U"]` is the one alternative `{W/U/C}`."""
    plain = [option for option in way.get("adds", ()) if re.fullmatch(r"\w|\{[\w/]+\}", option)]
    if not plain:
        return way
    letters = colours_of(plain)
    joined = letters if len(letters) == 1 else "{" + "/".join(letters) + "}"
    return way | Facts(adds=(joined, *(option for option in way["adds"] if option not in plain)))
