"""What can be said of a line that is not played: whether it is surely no cost or drawback, and what it can touch.

Both are decided from words that are known to be so. Any other line may be a drawback, and may touch anything.
"""

import re

from oddsmith.decks.cards.colours import COLOURS
from oddsmith.decks.database.magic_text.type_words import CREATURE_TYPES, singular

# Keywords that only offer the player something.
_OPTIONAL_KEYWORD = (
    r"(?:dredge|morph|megamorph|disguise|mutate|overload|replicate|splice|entwine|escalate|multikicker|kicker|cipher"
    r"|conspire|casualty|emerge|prowl|awaken|cleave|squad|freerunning|offering|\w+ offering|commander ninjutsu"
    r"|ninjutsu|sneak"
    r"|soulbond|soulshift|exploit|devour|graft|amplify|backup|hideaway|level up|reinforce|forecast|recover|ripple|haunt"
    r"|transfigure|fortify|aura swap|craft|disturb|embalm|eternalize|encore|flashback|escape|madness|miracle"
    r"|mayhem|equip"
    r"|cycling|suspend|warp|plot|foretell|evoke|blitz|dash|bestow|toxic|poisonous|firebending|sunburst|ravenous"
    r"|fuse|assist"
    r"|undaunted|demonstrate|gravestorm|storm|partner with|start your engines!|max speed|daybound|nightbound|to "
    r"solve|solved"
    r"|mobilize|more than meets the eye|read ahead|affinity|tribute|increment|paradigm|teamwork|power-up"
    r"|spree|tiered)\b"
)
# A clause that begins so can only give the player something, or take from the opponent.
_GAIN = (
    r"(?:you |it |they |~ |that \w+ |those \w+ |(?:each |all |other |another |target |up to \w+ |attacking |equipped "
    r"|enchanted )*(?:[\w-]+ ){0,4}?(?:you control |you cast |creatures? )(?:with [\w +/]+? |of the chosen \w+ "
    r")?)?(?:each |also )?"
    r"(?:may\b|draws?\b|creates?\b|search\b|scry|surveil|investigate|proliferate|populate|discover|venture"
    r"|amass|incubate"
    r"|explores?|connives?|look\b|reveal\b|adds?\b|untap\b|copy\b|double\b|attach\b|choose\b|roll\b|shuffle$"
    r"|mill\b|goad"
    r"|manifest|cloak|bolster|distribute|regenerate|prevent|transform|learn|take the initiative|become the monarch"
    r"|gets? (?:\+|\{e\}|an? (?!poison))|gains?\b(?! control of ~)"
    r"|ha(?:s|ve) (?!base|\"|defender|echo|cumul|fading|vanishing|phasing|decayed|shroud|no )"
    r"|can't be (?:blocked|countered|destroyed|regenerated|prevented)|can\b(?!')"
    r"|costs? \S+ less"
    r"|deals? [^.]*to (?:any|each opponent|target|that player|defending)|fights?\b|enters? with [^.]*\+1/\+1"
    r"|put [^.]*(?:\+1/\+1 counter|into your hand|onto the battlefield|the rest|on the bottom)"
    r"|return [^.]*from your graveyard|exile (?:the top|cards from the top)|(?:destroy|exile|tap|counter|return) "
    r"(?:up to|target|another target|any number))"
    r"|(?:each opponent|(?:target|that|defending) (?:opponent|player)) (?:loses|discards|sacrifices|mills"
    r"|exiles|reveals)"
    r"|the ring tempts you|this ability triggers only|do this only|where x is|rounded|until (?:end of turn|your "
    r"next turn)$"
    r"|the rest|during your turn$|once (?:during )?each"
)
_LEAD = r"(?:when|whenever|at|if|as long as|for each|until|during|as ~ enters)\b"
_ABOUT_DAMAGE = """
    ~ a an the and or of to on for each other another target any up one two three four five x it its it's that
    that's this those they their them you your control controls creature creatures equipped enchanted attacking
    attack attacks attacked blocking blocked block be can can't get gets gain gains has have had with as long if
    where is are was number equal power toughness base until end turn next combat damage deal deals dealt opponent
    opponents player players planeswalker defending loses lose lost life whenever when at beginning enters dies
    counter counters put than greater less more much many double twice instead would plus may do alone flying
    trample lifelink deathtouch menace first strike reach indestructible hexproof toxic poisonous
    infect poison though didn't defender assigns rather only once in by among total times then source sources
    noncombat permanent upkeep step during switch legendary artifact token tokens commander commanders nontoken
"""
# These are in the words above, but kill, give away or make a permanent, or change energy, other counters or a cost.
_MORE_THAN_DAMAGE = (
    r"damage to [^.]*creature|dealt to|\{[eq]\}|gains? control|(?<!\+1/\+1) counters? on (?!it\b|~,)|x can't"
    r"|put (?!\S+ \+1/\+1|a number of \+1/\+1)|\b(?:is|are|it's) (?:an? |also |legendary)"
)
# A trigger's event, a condition or a count: it ends at its comma or stop, and holds no further clause.
_ONLY_READS = (
    r"(?:^|(?<=\. )|(?<=, ))(?:whenever|when|at|as long as|if(?! you do| [^,]* would ))\b[^,.]*,"
    r"|\b(?:for each|where x is|equal to|as long as)(?:(?! and | then )[^,.])*(?=\.|$)"
)


def is_harmless(words: str) -> bool:
    """True if leaving the line out cannot make the card stronger."""
    if (
        re.match(_OPTIONAL_KEYWORD, words)
        or re.match(r'[^."]*:', words)
        or words.startswith("as an additional cost to cast ~, you may")
    ):
        return True
    words = re.sub(r"^(?:[ivx, ]+ —|[0-9]+\+ \|) ", "", words)  # a chapter's or a station's number
    return all(map(is_gain, filter(None, re.split(r"\. |\.? • ", words))))


def is_gain(sentence: str) -> bool:
    """True if the sentence can only give the player something, or take from the opponent."""
    sentence = sentence.removeprefix("then ").removeprefix("otherwise, ")
    if re.match(_LEAD, sentence) and not sentence.startswith("if you don't"):
        if " would " in sentence:
            return bool(re.search("twice|plus|double|additional|triple|three times|you may", sentence))
        if re.match(r"[^,]*\b(?:a|each) player", sentence) and "that player" in sentence:
            return False  # that player may be you
        # The lead-in ends at its first comma, or after a list of single words, as in "an Elf, Goblin, or Orc enters".
        found = re.fullmatch(r"[^,]*(?:(?:, [\w-]+)+, (?:or|and) [^,]*)?, (.+)", sentence)
        return bool(found and is_gain(found[1]))
    clauses = re.split(
        r",? then |,? and (?=you |~ |sacrifice|discard|exile|lose|skip|return)|, (?=sacrifice|discard)", sentence
    )
    is_optional = re.match(r"(?:you )?may\b", sentence)
    return bool(is_optional) or all(re.match(_GAIN, clause) for clause in clauses)


def touches_only_damage(words: str) -> bool:
    """True if all that the line does is about power, damage or life. What it waits for or counts may be anything."""
    if re.search(_MORE_THAN_DAMAGE, words):
        return False
    said = re.sub(r"[+-]\w+/\+\w+|\d/\d|\{[^}]*\}|\d+|'s\b|[.,:]", " ", re.sub(_ONLY_READS, " ", words)).split()
    return all(word in _ABOUT_DAMAGE.split() or singular(word) in CREATURE_TYPES or word in COLOURS for word in said)
