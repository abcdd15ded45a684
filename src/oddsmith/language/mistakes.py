"""Syntax errors in the user's terms: a catalogue of usual mistakes, each with its remedy."""

import re

from oddsmith.errors import OddsmithError, Place

_KEYWORD = r"(?:and|or|not|if|else|for|in|by|on|given|turn)\b"

# What comes just before the fault, what stands at it, the cause, and the remedy.
_CATALOGUE = [
    (r"[=]", r"[<>]", "the comparison is written backwards", "Write >= or <=."),
    (r"<", r">", '"<>" is not a comparison', "Write != for unequal."),
    (r"&", r"&", '"&&" is not an operator', 'Write "and" between conditions, or & between sets of cards.'),
    (r"\|", r"\|", '"||" is not an operator', 'Write "or" between conditions, or | between sets of cards.'),
    (r"", r"!", '"!" is not an operator', 'Write "not X", or != for unequal.'),
    (r"", r"\^", '"^" is not an operator', "Write ** for a power."),
    (r"", r"%", '"%" only follows a number, as in 40%', "For a remainder, write mod(a, b)."),
    (r"%", r"[\d(]", '"%" means percent', "For a remainder, write mod(a, b)."),
    (r"\d", r",\d", "a number has no commas here", "Write 1000 for 1,000 and 0.5 for 0,5."),
    (r"\w", r"['’]\w", "a name with an apostrophe needs quotes", 'Write it like "Urza\'s Tower".'),
    (r"", r"[\"'“‘]\Z|\"[^\"]*\Z|'[^']*\Z", "this quote is never closed", "Close it with the same kind of quote."),
    (r"\b(by|on)", r"\d", '"turn" is missing', 'Write "by turn 3".'),
    (r"\b(by|on)\s+turn", r"\Z", "the turn's number is missing", 'Write "by turn 3".'),
    (r"\bin(\s+\w+)?", r"\Z|\)|and\b|or\b|\w+", '"in" is not finished', 'Write "in 10 cards" or "in prizes".'),
    (
        r"(\bturn\s*\w+|\bcards?|\bprizes)",
        r"[<>=!≤≥≠]+",
        "the comparison goes before the moment",
        'Write "land >= 3 by turn 3".',
    ),
    (r"", r"given\b", 'a question has only one "given"', 'Join the conditions with "and".'),
    (r"", r"\.\.+", "a range cannot stand here", "Compare with both ends: 2 <= land <= 4."),
    (r"\d", rf"(?!{_KEYWORD})[^\W\d]\w*", "a sign is missing after the number", "Write Torch >= 2, or 2 * x."),
    (
        r"[^\W\d]\w*,?",
        rf",?\s*(?!{_KEYWORD})[^\W\d]\w*",
        "two words stand side by side",
        'Put a name of several words in quotes, like "Lightning Storm", or join two conditions with "and".',
    ),
]


def explain(place: Place, position: int) -> OddsmithError:
    """The error for a text that stops making sense at `position`."""
    text = place.words
    before, after = text[:position].rstrip(), text[position:]
    if not text.strip():
        return OddsmithError("there is nothing here to read", "Write a number or a question.", place)
    for lead, fault, cause, remedy in _CATALOGUE:
        if re.search(rf"(?:{lead})\Z", before[-40:], re.I) and (found := re.match(fault, after, re.I)):
            return OddsmithError(cause, remedy, place.part(position, position + found.end()))
    found = re.match(r"\w+|\S|", after.lstrip())
    word = found.group() if found else ""
    here = place.part(position, position + len(word))
    unclosed = _unclosed(before)
    if word == ")" and unclosed is None:
        return OddsmithError('this ")" closes nothing', 'Remove it, or add a "(" before it.', here)
    if not word and unclosed is not None:
        return OddsmithError('this "(" is never closed', 'Add a ")".', place.part(unclosed, unclosed + 1))
    if word in ("", ")") and len(re.findall(r"\bif\b", before, re.I)) > len(re.findall(r"\belse\b", before, re.I)):
        return OddsmithError('an "if" has no "else"', 'Write "a if condition else b".', here)
    if not word:
        return OddsmithError("this ends too soon", f'Add a number or a name after "{before.split()[-1][-20:]}".', here)
    ends_in_value = re.search(r"[\w)\"'%]\Z", before) and not re.search(rf"\b{_KEYWORD}\Z", before[-9:], re.I)
    expected = 'an operator, such as "and" or >=,' if ends_in_value else "a number or a name"
    return OddsmithError(f'"{word[:40]}" cannot stand here', f"Put {expected} before it, or remove it.", here)


def _unclosed(text: str) -> int | None:
    """Where the innermost bracket that is still open stands."""
    opened = []
    for found in re.finditer(r"\"[^\"]*\"|[()]", text):
        if found.group() == "(":
            opened.append(found.start())
        elif found.group() == ")" and opened:
            opened.pop()
    return opened[-1] if opened else None
