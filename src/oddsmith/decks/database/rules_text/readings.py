"""The readings of a card's lines, merged into the facts of one way to play it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, cast

from oddsmith.decks.database.facts import Facts
from oddsmith.decks.database.rules_text import effect_text
from oddsmith.decks.database.rules_text.wordings import Unread

NO_TEXT = "the card data lacks its text"

_QUOTED = 70  # characters of each line that a note quotes

# What text that is not played would affect, in the words of Magic and of Eternal.
_AFFECTS: dict[Literal["price", "mana", "cards", "damage"], str] = {
    "price": (
        r"^as an additional cost to cast ~, (?!you may)|cast ~ only|can't cast ~|^spend only|~ costs [^.]* more to cast"
        r"|^enchant (?!player|opponent|permanent)|~ can only be played"
    ),
    "mana": (
        r"\badds? (?:\{|(?:[\w\[\]#()@~&|]+ ){1,5}(?:mana|\{))|(?<!controller )\bcreates? [\w ]*"
        r"(?:treasure|gold|powerstone) token"
        r"|(?<!their library for a basic )(?<!nonbasic )(?:\bland|forest|plains|desert) cards?[^.]* "
        r"(?:on)?to the battlefield"
        r"|less to cast|rather than pay|additional lands?|\buntap [\w ]*(?:lands?|forest|permanent)\b|^each land is"
        r"|^(?:delve|convoke|improvise|affinity|emerge|spectacle|suspend|sunburst)\b|without paying"
        r"|\+\d+ (?:maximum )?power|gain (?:\{|(?:an |two )?influence)|play [^.]*(?:sigil|power card)|reduce the cost"
    ),
    "cards": (
        r"(?<!whenever you )(?<!when you )(?<!if you would )\bdraw\b(?! step)|(?:each|target) player\b"
        r"[^.]*draws|search your"
        r"|\b(?:scry|surveil|investigate|connives?|explores?|cascade|discover|learn|scout|plunder|echo"
        r"(?! \{|—)|invoke)\b"
        r"|(?:look at|reveal|exile) (?:cards from )?the top [\w ]*of your library|from the top of your library"
        r"|cycling|clue token|your market|repeat this process|(?<!graveyard) into your hand|you may play "
        r"(?:the|that|it|those)|^transmute \{"
    ),
    "damage": (
        r"damage to (?:any|each (?:opponent|player)|target (?:player|opponent)|that player|an enemy(?! unit)|the enemy)"
        r"|damage to the cursed player|\bdouble [^.]*strength"
        r"|deals? [\w+]+ damage(?! to)|\+[\dx]+/[+-][\dx]+|\+\d* ?strength|(?:opponent|player) loses"
        r"|creature tokens?|\bhaste"
        r"|double (?:strike|damage)|power (?:is|and toughness are)|becomes? an? [\dx]+/|play (?:\w+ )?\d+/\d+"
        r"|\bcharge\b(?! counter)"
        r"|^(?:crew|exalted|infect|storm|dash|bestow|battle cry|mobilize|renown|bloodthirst|berserk)\b|amass|earthbend"
    ),
}
# Text that waits for an opponent or a death, or that helps an opponent. Here it would change nothing if it were played.
_IDLE = (
    r"^(?:the same again \()?(?:when(?:ever)?|if) (?:[^,]* )?(?:an opponent|the enemy player) "
    r"(?:casts?|draws?|plays?|searches|controls (?:enters|attacks))\b.*"
    r"|^if it's not your turn.*|^entomb: .*|^when ~ (?:dies|leaves the battlefield|is put into a graveyard).*"
    r"|(?:its controller|that player|(?:its|card's) owner) (?:may )?(?:creates?|search(?:es)?)\b.*"
)


class TextFacts(Facts, total=False):
    """Facts whose effects may hold the steps that `steps` lists. `unread` is text that is not played."""

    unread: tuple[str, ...]
    notes: tuple[str, ...]


def merge(first: TextFacts, second: TextFacts, *, ordered: bool = False) -> TextFacts:
    """Both lines' keys. Unless the effects are `ordered`, the one that governs what follows it goes last."""
    merged: dict[str, Any] = dict(first)
    for key, new in cast(dict[str, Any], second).items():
        old = merged.get(key)
        if not old or not new:
            merged[key] = new if old is None else old or new
        elif key in ("effect", "upkeep"):
            if effect_text.governs_the_rest(old) and effect_text.actions(new):
                if ordered or effect_text.governs_the_rest(new):
                    raise Unread(new)
                old, new = new, old
            merged[key] = effect_text.join(old, new)
        elif key == "needs":
            merged[key] = effect_text.both([old, new])
        elif type(old) in (tuple, int):
            merged[key] = old + new
        elif isinstance(old, frozenset):
            merged[key] = old | new
        elif old != new:
            raise Unread(key)
    return cast(TextFacts, merged)


def finish(reading: TextFacts, name: str) -> TextFacts:
    """The reading with plain effects: what they need and what they skip is moved to its own keys."""
    unread, notes = list(reading.get("unread", ())), list(reading.get("notes", ()))
    quoted = f"'{name}'" if '"' in name else f'"{name}"'

    def named(text: str) -> str:
        return text.replace("@", quoted)

    def plain(effect: str) -> str:
        unread.extend(effect_text.asides(effect, "skip"))
        notes.extend(effect_text.asides(effect, "note"))
        own = "" if reading.get("haste") else "if not played(@)"
        found = [
            own if step == "own" else step for step in effect_text.actions(effect) if not re.match(r"\w+ 0\b", step)
        ]
        while found and (not found[-1] or effect_text.governs_the_rest(found[-1])):
            found.pop()
        return named(effect_text.join(*found))

    def needs(given: str, effect: str) -> str:
        return named(effect_text.both([given, *effect_text.asides(effect, "needs")]))

    ways = [finish(cast(TextFacts, way), name) for way in reading.get("ways", ())]
    uses = [
        use._replace(effect=plain(use.effect), needs=needs(use.needs, use.effect)) for use in reading.get("uses", ())
    ]
    triggers = [one._replace(effect=plain(one.effect), cards=named(one.cards)) for one in reading.get("whenever", ())]
    done: dict[str, Any] = {
        **{
            key: named(value) if key in ("tapped", "less") and type(value) is str else value
            for key, value in reading.items()
        },
        "effect": plain(reading.get("effect", "")),
        "upkeep": plain(reading.get("upkeep", "")),
        "needs": needs(reading.get("needs", ""), reading.get("effect", "")),
        "uses": tuple(dict.fromkeys(use for use in uses if use.effect)),
        "whenever": tuple(trigger for trigger in triggers if trigger.effect),
        "ways": tuple(without_notes(way) for way in ways if way.get("effect") or "cycles" not in way or "makes" in way),
    }
    for key in ("discount", "anthem"):
        if done.get(key):
            done[key] = done[key]._replace(cards=named(done[key].cards))
    if "adds" in done:
        done["adds"] = tuple(map(named, done["adds"]))
    done["unread"] = (*unread, *(text for way in ways for text in way.get("unread", ())))
    done["notes"] = (*notes, *(text for way in ways for text in way.get("notes", ())))
    return cast(TextFacts, {key: value for key, value in done.items() if value or key in ("adds", "makes", "attack")})


def without_notes(reading: TextFacts) -> Facts:
    return cast(Facts, {key: value for key, value in reading.items() if key not in ("unread", "notes")})


def with_notes(facts: Facts, readings: Sequence[TextFacts]) -> Facts:
    """The facts, with what all these readings of the card leave out as `simplified` and `unplayed`."""
    texts = (text for reading in readings for text in reading.get("unread", ()))
    unread = list({re.sub(r"\d", "", text): text for text in texts}.values())  # once for all values of X
    notes = list(dict.fromkeys(note for reading in readings for note in reading.get("notes", ())))
    live = [re.sub(_IDLE, "", text) for text in unread]
    kinds = {kind for kind, pattern in _AFFECTS.items() if any(re.search(pattern, text) for text in live)}
    kinds.update(*(reading.get("unplayed", ()) for reading in readings))
    sentence = "; ".join([*notes, *([f"not played: {_quotes(unread)}"] if unread else [])])
    return facts | Facts(simplified=sentence, unplayed=frozenset(kinds))


def _quotes(texts: Iterable[str]) -> str:
    quotes = []
    for text in texts:
        text = text.replace("~'s", "its").replace("~", "this").replace('"', "'")
        text = re.sub(r"\{[^{}]*\}", lambda symbol: symbol[0].upper(), text)
        quotes.append(f'"{text if len(text) <= _QUOTED else text[:_QUOTED].rpartition(" ")[0] + " …"}"')
    return ", ".join(quotes)
