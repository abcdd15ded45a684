"""Magic's colours, and the tags that stand for them.

>>> sorted(colour_tags("1UB"))
['is black', 'is blue', 'is multicolored']
"""

COLOURS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}


def colour_tags(letters: str) -> frozenset[str]:
    colours = [colour for colour, letter in COLOURS.items() if letter in letters]
    variety = "colorless" if not colours else "monocolored" if len(colours) == 1 else "multicolored"
    return frozenset(f"is {word}" for word in (*colours, variety))


EVERY_COLOUR_TAG = colour_tags("") | colour_tags("W") | colour_tags("WUBRG")
