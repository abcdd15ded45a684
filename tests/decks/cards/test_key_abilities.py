"""The card-file keys as typed data, alone and over what card data says."""

import pytest

from oddsmith.decks.cards.game_rules import GAMES
from oddsmith.decks.cards.key_abilities import reading_of
from oddsmith.decks.cards.notation import notation
from oddsmith.decks.database.library import Library, Ref
from oddsmith.errors import OddsmithError

TAPS = "Activated(Price(tap=True), [AddMana({})])".format
SACRIFICE = "Move(THIS, 'graveyard', cause='sacrificed')"
CYCLE = "Move(THIS, 'graveyard', cause='cycled')"


def read(*files, game="magic"):
    [card] = Library([f"[Card]\n{keys}" for keys in files]).find([Ref("Card")], GAMES[game])
    return reading_of(card, GAMES[game])


def abilities(*files, game="magic"):
    return [[notation(ability) for ability in face.abilities] for face in read(*files, game=game).faces]


EFFECTS = {
    "draw 2; discard 1": "Draw(2), Choose(Cards(zone='hand')), Move(IT, 'graveyard', cause='discarded')",
    "draw until 6": "Draw(6 - Count(Cards(zone='hand')))",
    "bottom all; shuffle": "Move(Cards(zone='hand'), 'bottom'), Shuffle()",
    "top 2": "Repeat(2, [Choose(Cards(zone='hand')), Move(IT, 'top')])",
    "scry 1 + 1": "Look(2), Arrange('bottom')",
    "mill 3": "Look(3), Move(IT, 'graveyard')",
    "search #basic to board tapped": "Choose(Cards('#basic', 'library')), Move(IT, 'board', tapped=True)",
    "dig 3 take 1 land rest top": "Look(3), Choose(Cards('land', 'shown'), up_to=True), Move(IT, 'hand'), Arrange()",
    "damage (2 * board(elf))": "Damage('(2 * board(elf))')",
    "add B{W/U}": "AddMana(['B', 'WU'])",
    "attach 2": "Emblem([Trigger('attack', [Damage(2)])])",
    "land 1; if hand(land); may; draw 1": "Gain('lands'), If('hand(land)', [May([Draw(1)])])",
    "next; draw 1": "Emblem([Trigger('upkeep', [Draw(1)])], 'triggered')",
    "token 2 attack 1 haste #elf": "Create(Face('(token)', ['elf', 'token', 'unit'], power=1, keywords=['haste']), 2)",
}


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_spells_effect(effect):
    assert abilities(f'cost = "R"\neffect = "{effect}"') == [[f"Play(Price('R'), [{EFFECTS[effect]}])"]]


KEYS = {
    'tags = ["ramp"]': [[]],
    'makes = "WU"\ntapped = "board(land) > 2"': [["Play()", TAPS(["WU"]), "EntersTapped('board(land) > 2')"]],
    'tags = ["land"]': [["Play()", TAPS(["C"])]],
    'makes = "WU"\nchoose = true': [
        ["Play()", "AsEnters([Modes([[Turn(1)], [Turn(2)]])])"], [TAPS(["W"])], [TAPS(["U"])]
    ],
    'makes = "C"\nadds = "CC"': [["Play()", TAPS(["C", "C"])]],
    'cost = "2"\nattack = 2\neffect = "draw 1"': [["Play(Price('2'))", "Trigger('enters', [Draw(1)])"]],
    'cost = "R // 2U"\nlimit = "Once"': [["Play(Price('R'), limit='once')", "Play(Price('2U'), limit='once')"]],
    'cost = "3"\nor = [{ cost = "R", needs = "damage" }]': [["Play(Price('3'))", "Play(Price('R'), needs='damage')"]],
    'cost = "3"\nor = [{ cost = "1", effect = "draw 1", cycles = true }]': [
        ["Play(Price('3'))", f"Activated(Price('1', effects=[{CYCLE}]), [Draw(1)], zone='hand')"]
    ],
    'cost = "3"\nneeds = false\nor = [{ makes = "R" }]': [[], ["Play()", TAPS(["R"])]],
    'cost = "1"\nuse = { effect = "draw 1", sacrifice = true }': [
        ["Play(Price('1'))", f"Activated(Price(tap=True, effects=[{SACRIFICE}]), [Draw(1)])"]
    ],
}  # fmt: skip


@pytest.mark.parametrize("keys", KEYS)
def test_keys(keys):
    assert abilities(keys) == KEYS[keys]


def test_a_card_with_a_lasting_key_stays():
    assert "permanent" in read('cost = "2"\nupkeep = "draw 1"').faces[0].tags
    assert read('cost = "2"\neffect = "draw 1"').faces[0].tags == {"is colorless"}


def test_eternal_power():
    both = "AsEnters([Gain('influence F', 2), Gain('influence J')])"
    assert abilities('makes = "FFJ"', game="eternal") == [["Play()", TAPS(["C"]), both]]
    either = "AsEnters([Modes([[Gain('influence F')], [Gain('influence J')]])])"
    assert abilities('makes = "FJ"\nchoose = true', game="eternal") == [["Play()", TAPS(["C"]), either]]


ELF = f"""cost = "G"
tags = ["creature"]
unplayed = ["Banding"]
abilities = '''
  {TAPS(["G"])}
  Trigger('enters',
    [Draw(1)]
  )
'''
"""


@pytest.mark.parametrize(
    ("keys", "expected", "unplayed"),
    [
        ("attack = 3", ["Play(Price('G'))", TAPS(["G"]), "Trigger('enters', [Draw(1)])"], 1),
        ('effect = ""', ["Play(Price('G'))", TAPS(["G"])], 1),
        ('adds = "R"', ["Play(Price('G'))", "Trigger('enters', [Draw(1)])", TAPS(["R"])], 1),
        ("unplayed = []\nneeds = false", [TAPS(["G"]), "Trigger('enters', [Draw(1)])"], 0),
    ],
)
def test_keys_lie_over_a_reading_one_by_one(keys, expected, unplayed):
    assert abilities(ELF, keys) == [expected]
    assert len(read(ELF, keys).unplayed) == unplayed


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('effect = "draw -1"', "Card, effect: this is not an amount"),
        ('effect = "drow 1"', 'Card, effect: there is no effect "drow"'),
        ('effect = "search a |"', "Card, effect"),
        ('abilities = "Triger(1)"', 'Did you mean "Trigger"'),
        ("abilities = \"Trigger('enter', [])\"", 'Did you mean "enters"'),
        ("abilities = \"Trigger('enters')\"", 'Trigger needs "effects"'),
        ("abilities = \"Trigger('enters', Draw(1))\"", r"a list in \[ \]"),
        ('abilities = "Draw(1)"', "Write an ability"),
        ('abilities = "Play(effects=[Draw(1.5)])"', "Write an amount"),
        ('abilities = "Play(effects=[Draw(True)])"', "Write an amount"),
        ('abilities = "Play(efects=[])"', 'Did you mean "effects"'),
        ("abilities = \"Play(Price('2Q'))\"", '"Q" is not a colour'),
        ("abilities = \"Play(effects=[AddMana(['BBB'])])\"", "is not one mana"),
        ('abilities = "Play(effects=[Turn(1)])"', "no face 1"),
        ('abilities = "Play(effects=[Draw(1)"', "was never closed"),
        ("abilities = \"open('file')\"", 'nothing is called "open"'),
        ('abilities = "import os"', "cannot be read"),
        (f'abilities = "Play(less={"+".join("1" * 5000)})"', "nested too deep"),
        ('keywords = ["hast"]', 'Did you mean "haste"'),
        ('text = "Draw a card."', "needs the card's type"),
    ],
)
def test_mistakes(keys, message):
    with pytest.raises(OddsmithError, match=message):
        read(f'cost = "1"\n{keys}')
