"""Which game a list is for, and whether its size is odd for that game."""

from oddsmith.cards.lists.listing import COMMANDER, MAIN, SIDEBOARD, Listing, copies
from oddsmith.cards.rules import Rules
from oddsmith.errors import listed

_COMMANDER_SIZE = 100
_BRAWL_SIZES = range(55, 66)
# Sizes that a real deck has, limited play included, beyond the game's own.
_OTHER_SIZES = {
    "eternal": {*range(45, 48), *range(75, 151)},
    "magic": {*range(40, 43), *range(60, 68), *range(80, 83)},
    "commander": {98},
    "yugioh": {*range(40, 61)},
    "lorcana": {*range(60, 71)},
    "hearthstone": {20, 40},
}


def with_commander(listing: Listing) -> Listing:
    """The list with its commander in that zone: some programs use the sideboard, and some lists lack `Deck`."""
    lines = listing.lines
    side = [line for line in lines if line.zone == SIDEBOARD]
    leaders = [line for line in lines if line.zone == COMMANDER]
    if not side and not leaders:
        return listing
    if copies(leaders) > 3 and not copies(lines, MAIN):
        first = leaders[0] if leaders[0].count == 1 else None
        lines = tuple(
            line._replace(zone=MAIN) if line.zone == COMMANDER and line is not first else line for line in lines
        )
        kept = f'only "{first.name}" was' if first else "none was"
        warning = f'{copies(leaders)} cards stand under "Commander", and {kept} read as the commander'
        return listing._replace(lines=lines, warnings=(*listing.warnings, warning))
    if leaders or not 0 < copies(side) <= 2 or copies(side) + copies(lines, MAIN) != _COMMANDER_SIZE:
        return listing
    lines = tuple(line._replace(zone=COMMANDER) if line.zone == SIDEBOARD else line for line in lines)
    note = f"{listed([line.name for line in side], 'and')}, set apart from the other cards: read as the commander"
    return listing._replace(lines=lines, notes=(*listing.notes, note))


def magic_format(listing: Listing) -> str | None:
    """`commander` for a list with a commander, but `magic` for one of Brawl's 60 cards."""
    leaders = copies(listing.lines, COMMANDER)
    if not leaders:
        return None
    return "magic" if leaders + copies(listing.lines, MAIN) in _BRAWL_SIZES else "commander"


def odd_size(size: int, rules: Rules, leaders: int) -> str | None:
    """A warning for a whole list of `size` shuffled cards and so many commanders, if the game has no such deck."""
    magic = rules.name in ("", "magic", "commander")
    if magic and not leaders and size == _COMMANDER_SIZE:
        return (
            "100 cards are shuffled, and none is marked as the commander. If one is, it is not in the library: "
            "add *CMDR* to its line"
        )
    if rules.name in ("", "magic") and not leaders and size in (98, 99):
        return f"{size} cards look like a Commander deck. For its rules, add --game commander"
    if rules.name in ("", "magic") and size == 75:
        other = "" if rules.name else ". If it is an Eternal deck, add --game eternal"
        return f"all 75 cards are shuffled. If the last 15 are a sideboard, mark them as one{other}"
    if rules.name == "commander" and leaders:
        usual = size + leaders == _COMMANDER_SIZE
    elif rules.name:
        usual = size == rules.size or size + leaders in _OTHER_SIZES.get(rules.name, ())
    else:
        usual = size == 30 or any(size in sizes for sizes in _OTHER_SIZES.values())
    if usual:
        return None
    game = f"{rules.title}, where {rules.size} is usual" if rules.name else "a deck"
    remedy = (
        f"To fill it with blanks, add --size {rules.size}"
        if size < rules.size
        else "See how it was read with: oddsmith deck"
    )
    return f"{size} cards are shuffled, an odd number for {game}. {remedy}"
