"""Magic's wordings, read into typed data. The cards are made up, and what is expected is written in the notation."""

import random
import tomllib
from pathlib import Path

import pytest

from oddsmith.decks.cards.abilities.effects import Effect
from oddsmith.decks.cards.abilities.faces import Ability, Play
from oddsmith.decks.cards.game_rules import GAMES
from oddsmith.decks.cards.notation import notation, read_notation
from oddsmith.decks.database import staples
from oddsmith.decks.database.magic_text import idle, read_magic
from oddsmith.errors import Place

MAGIC = GAMES["magic"]
SACRIFICE_THIS = "Move(Cards(state=['this']), 'graveyard', 'sacrificed')"
DISCARD_IT = "Move(IT, 'graveyard', 'discarded')"
ELF = "(#elf | #changeling)"


def card(text, types="Creature — Elf", cost="{1}{G}", **more):
    size = {"power": "2", "toughness": "2"} if "Creature" in types else {}
    return {"name": "Testudo", "type_line": types, "mana_cost": cost, "oracle_text": text, **size, **more}


def read(*args, **more):
    return read_magic(card(*args, **more))


def written(text, kind):
    return tuple(read_notation(Place.whole(text), kind, MAGIC))


def labelled(*labels):
    return f"Count(Cards('', 'any', {['this', *labels]}))"


SPELLS = {
    "Testudo deals 3 damage to any target and you gain 3 life.": "Damage(3)\nGain('life', 3)",
    "Testudo deals 1 damage to each opponent and each planeswalker they control.": "Damage(1)",
    "Testudo deals 2 damage to each player.": "Gain('life', -2)\nDamage(2)",
    "Draw two cards, then discard a card.": f"Draw(2)\nChoose(Cards('', 'hand'))\n{DISCARD_IT}",
    "Add {B}{B}.\nThreshold — Add {B}{B}{B} instead if there are seven or more cards in your graveyard.": (
        "If(Count(Cards('', 'graveyard')) >= 7, [AddMana(['B', 'B', 'B'])], [AddMana(['B', 'B'])])"
    ),
    "Search your library for a basic Plains or Island card, put it onto the battlefield tapped, then shuffle.": (
        "Choose(Cards('#basic & #type_plains | #type_island & #basic', 'library'))\nMove(IT, 'board', tapped=True)"
    ),
    "Look at the top two cards of your library. Put one of them into your hand and the rest into your graveyard.": (
        "Look(2)\nChoose(SHOWN)\nMove(IT, 'hand')\nMove(SHOWN, 'graveyard')"
    ),
    "Mill two cards. You may put a land card from among them into your hand.": (
        "Look(2)\nMove(SHOWN, 'graveyard')\nChoose(Cards('#land', 'any', ['it']))\nMove(IT, 'hand')"
    ),
    "Return target creature card from your graveyard to the battlefield. You lose life equal to its power.": (
        "Choose(Cards('#creature', 'graveyard'), target=True)\nMove(IT, 'board')\nGain('life', 0 - Count(IT, 'power'))"
    ),
    "Target creature gets +X/+0 until end of turn, where X is the number of Elves you control.": (
        f"Choose(Cards('#creature'), target=True)\nPump(IT, Count(Cards('{ELF}')))"
    ),
    "Discard two cards, then draw two cards. You gain 1 life for each land card discarded this way.": (
        f"Choose(Cards('', 'hand'), 2)\n{DISCARD_IT}\nKeep(Count(Cards('#land', 'any', ['it'])))\nDraw(2)\n"
        "Gain('life', NOTED)"
    ),
    "Return a land you control to its owner's hand. If another Desert was returned this way, draw a card.": (
        "Choose(Cards('#land'))\nMove(IT, 'hand')\nKeep(Count(Cards('#type_desert', 'any', ['not this', 'it'])))\n"
        "If(NOTED, [Draw(1)])"
    ),
    "Choose one —\n• Counter target spell.\n• Draw a card.\n• You gain 2 life.": (
        "Modes([[Draw(1)], [Gain('life', 2)]])"
    ),
    "Exile target creature, then return it to the battlefield under its owner's control.": (
        "Choose(Cards('#creature'), target=True)\nMove(IT, 'exile')\nMove(IT, 'board')"
    ),
    "Target player reveals their hand. You choose a nonland card from it. That player discards that card.": (
        f"May([Choose(Cards('~#land', 'hand')), {DISCARD_IT}])"
    ),
    "Return one or two target creatures you own to your hand.": (
        "Choose(Cards('#creature'), target=True)\n"
        "Choose(Cards('#creature', state=['not it']), up_to=True, target=True, more=True)\nMove(IT, 'hand')"
    ),
    "Double the number of each kind of counter on target artifact.": (
        "Choose(Cards('#artifact'), target=True)\nCounters(IT, Count(IT, 'counters'))\n"
        "Counters(IT, Count(IT, 'charges'), True)"
    ),
    "Destroy all creatures.": "Move(Cards('#creature & ~#has_indestructible'), 'graveyard')",
    "Draw a card.\nAt the beginning of your next upkeep, pay {G}. If you don't, you lose the game.": (
        "Draw(1)\nEmblem([Trigger('upkeep', [May([], Price('G'), [End(False)])], ANY)], 'triggered')"
    ),
    "Testudo deals 1 damage to any target.\nStorm": "Repeat(Happened('cast'), [Damage(1)])",
}

PERMANENTS = {
    "{T}: Add {W} or {U}. This creature deals 1 damage to you.": (
        "Activated(Price(tap=True), [AddMana(['WU']), Gain('life', -1)])"
    ),
    "{T}: Add {C}. If you control a Gate and a Cave, add {C}{C} instead.": (
        "Activated(Price(tap=True), [If(Count(Cards('#type_gate')) and Count(Cards('#type_cave')), "
        "[AddMana(['C', 'C'])], [AddMana(['C'])])])"
    ),
    "{T}: Add {G}. Spend this mana only to cast a creature spell.": (
        "Activated(Price(tap=True), [AddMana(['G'], only='#creature')])"
    ),
    "{T}, Tap an untapped creature you control: Draw a card. Activate only once each turn.": (
        "Activated(Price('', True, [Choose(Cards('#creature', state=['not tapped', 'not this'])), Tap(IT)]), "
        "[Draw(1)], limit='once')"
    ),
    "Discard a card: This creature gains flying until end of turn.": (
        f"Activated(Price(effects=[Choose(Cards('', 'hand')), {DISCARD_IT}]), [])"
    ),
    "Whenever this creature enters or attacks, put a +1/+1 counter on it.": (
        "Trigger('enters', [Counters()])\nTrigger('attacks', [Counters()])"
    ),
    "Whenever another Elf you control enters, it gets +1/+0 until end of turn.": (
        f"Trigger('enters', [Pump(THAT, 1)], Cards('{ELF}', 'any', ['not this']))"
    ),
    "Whenever this creature attacks, you may discard a card. If you do, it gets +2/+0 until end of turn.": (
        f"Trigger('attacks', [May([Pump(THIS, 2)], Price(effects=[Choose(Cards('', 'hand')), {DISCARD_IT}]))])"
    ),
    "Whenever you cast your second spell each turn, draw a card.": (
        "Trigger('cast', [Draw(1)], ANY, Happened('cast') == 2)"
    ),
    "Whenever a player casts a spell, this creature deals 2 damage to that player.": (
        "Trigger('cast', [Gain('life', -2)], ANY)"
    ),
    "Whenever an opponent draws a card, they lose 1 life.": "Trigger('their upkeep', [Damage(1, True)], ANY)",
    "Whenever this creature attacks or becomes the target of a spell an opponent controls, draw a card.": (
        "Trigger('attacks', [Draw(1)])"
    ),
    "At the beginning of the end step, sacrifice this creature.": f"Trigger('end', [{SACRIFICE_THIS}], ANY)",
    "When this creature enters, destroy target artifact.": (
        "Trigger('enters', [Choose(Cards('#artifact'), target=True), "
        "Move(Cards('~#has_indestructible', state=['it']), 'graveyard')])"
    ),
    "Whenever you gain life, return this card from your graveyard to your hand.": (
        "Trigger('life gained', [Move(Cards('', 'graveyard', ['this']), 'hand')], ANY, zone='graveyard')"
    ),
    "Whenever a creature enters, you may pay {R}. If you do, create a token that's a copy of it. Tap that token.": (
        "Trigger('enters', [May([Copy(THAT), Tap(IT)], Price('R'))], Cards('#creature', 'any'))"
    ),
    "Whenever a creature deals combat damage to a player, that player loses 1 life.": (
        "Trigger('hits', [Damage(1, True)], Cards('#creature', 'any'))"
    ),
    "Whenever you discard a card, exile that card from your graveyard.": (
        "Trigger('discarded', [Move(Cards('', 'graveyard', ['that']), 'exile')], ANY)"
    ),
    "Other Elves you control get +1/+1.": f"Boost(Cards('{ELF}', state=['not this']), 1, 1)",
    "As long as you control an artifact, this creature gets +1/+0.": "Boost(THIS, 1, 0, Count(Cards('#artifact')))",
    "Noncreature spells cost {1} more to cast.": "Rule('discount', Cards('~#creature', 'any'), -1)",
    "This creature enters with X +1/+1 counters on it.": "AsEnters([Counters(THIS, X)])",
    "Madness {R}": "Trigger('discarded', [May([CastFree(THIS)], Price('R'))])",
    "Evoke {G}": (
        "Play(Price('G'), labels=['evoked'], name='evoke')\n"
        f"Trigger('enters', [{SACRIFICE_THIS}], THIS, {labelled('evoked')})"
    ),
    "Kicker {2}\nWhen this creature enters, if it was kicked, draw a card.": (
        f"Play(Price('3G'), labels=['kicked'], name='kicker')\nTrigger('enters', [Draw(1)], THIS, {labelled('kicked')})"
    ),
}

IDLE = [
    "Flying, first strike",
    "Ward—Pay 2 life.",
    "When this creature enters, destroy target creature an opponent controls.",
    "When this creature enters, target opponent discards a card.",
    "Whenever an opponent casts a spell, draw a card.",
    "Whenever this creature blocks, you gain 2 life.",
    "Your opponents can't cast spells during your turn.",
    "{1}: Counter target spell.",
]


@pytest.mark.parametrize(("text", "effects"), SPELLS.items())
def test_a_spell_is_read_in_full(text, effects):
    reading = read(text, "Sorcery")
    (play,) = reading.faces[0].abilities
    assert (play.effects, play.answers, reading.unplayed) == (written(effects, Effect), False, ())


@pytest.mark.parametrize(("text", "abilities"), PERMANENTS.items())
def test_a_permanent_is_read_in_full(text, abilities):
    reading = read(text)
    assert reading.faces[0].abilities == written(f"Play(Price('1G'))\n{abilities}", Ability)
    assert (reading.idle, reading.unplayed) == ((), ())


@pytest.mark.parametrize("text", IDLE)
def test_an_idle_line_is_listed_and_gives_no_ability(text):
    reading = read(text)
    assert (reading.idle, reading.unplayed, len(reading.faces[0].abilities)) == ((text,), (), 1)


@pytest.mark.parametrize(
    "text",
    ["Counter target spell. Draw a card.", "Destroy target creature. It can't be regenerated.", "Destroy target land."],
)
def test_removal_is_cast_only_for_its_own_sake(text):
    reading = read(text, "Instant")
    assert reading.faces[0].abilities == written("Play(Price('1G'), answers=True)", Ability)
    assert reading.idle == (text,)


def test_taking_all_the_cards_instead_leaves_none_to_put_away():
    text = (
        "Look at the top two cards of your library. Put one of those cards into your hand and the rest on the bottom "
        "of your library. Put each of those cards into your hand instead if you control an Elf."
    )
    _, branch = read(text, "Sorcery").faces[0].abilities[0].effects
    assert branch.then == written("Move(SHOWN, 'hand')\nMove(SHOWN, 'bottom')", Effect)


def test_flashback_and_kicker_are_ways_to_cast():
    text = (
        "Kicker {3}\nTestudo deals 1 damage to any target. If this spell was kicked, it deals 4 damage instead.\n"
        "Flashback {R}"
    )
    assert read(text, "Instant").faces[0].abilities == written(
        "Play(Price('1G'), [Damage(1)])\nPlay(Price('4G'), [Damage(4)], name='kicker')\n"
        "Play(Price('R'), [Damage(1), Move(THIS, 'exile')], 'graveyard', name='flashback')",
        Ability,
    )


def test_each_set_of_spree_modes_has_its_own_cost():
    plays = read(
        "Spree\n+ {1} — Draw a card.\n+ {G} — You gain 1 life.\n+ {2} — Counter target spell.", "Instant", "{G}"
    )
    assert {(play.price.mana, len(play.effects)) for play in plays.faces[0].abilities} == {
        ("1G", 1),
        ("GG", 1),
        ("1GG", 2),
    }


@pytest.mark.parametrize(
    "line",
    [
        "At the beginning of your upkeep, juggle a card.",
        "When this creature enters, each player sacrifices half their lands, rounded oddly.",
        "When this creature enters, sacrifice it unless you sing, then draw a card.",
        "Whenever a player sneezes, this creature deals 3 damage to that player.",
    ],
)
def test_a_line_that_may_be_a_drawback_takes_the_benefits_with_it(line):
    reading = read(f"{{T}}: Add {{G}}.\n{line}")
    (face,) = reading.faces
    assert (face.power, [ability.answers for ability in face.abilities]) == (0, [True])
    assert [each.line for each in reading.unplayed] == [line, "{T}: Add {G}."]


def test_a_card_with_an_unknown_cost_cannot_be_cast():
    assert read("As an additional cost to cast this spell, juggle.\nDraw a card.", "Sorcery").faces[0].abilities == ()


@pytest.mark.parametrize(
    "line",
    [
        "{2}: Juggle a card.",
        "When this creature enters, you may juggle a card.",
        "Dredge 2",
        "Whenever you cast a spell from your graveyard, draw a card.",
    ],
)
def test_an_unplayed_option_leaves_the_rest(line):
    reading = read(f"{{T}}: Add {{G}}.\n{line}")
    assert reading.faces == read("{T}: Add {G}.").faces
    assert [each.line for each in reading.unplayed] == [line]


def test_an_unplayed_line_says_if_it_touches_only_damage():
    assert [each.touches for each in read("Toxic 1\nDredge 2").unplayed] == ["damage", "anything"]


def test_a_land_keeps_the_mana_that_it_surely_gives():
    def abilities(line):
        return read(f"{{T}}: Add {{C}}{{C}}.\n{line}", "Land", "").faces[0].abilities

    mana = "Activated(Price(tap=True), [AddMana(['C', 'C'])])"
    assert abilities("Whenever a player sneezes, juggle.") == written(f"Play()\n{mana}", Ability)
    assert abilities("This land enters tapped unless it rains.") == written(f"Play()\nEntersTapped()\n{mana}", Ability)
    assert abilities("When this land enters, sacrifice it unless it rains.") == (Play(),)


def test_land_types_give_mana_and_tags():
    (face,) = read(
        "As this land enters, you may pay 2 life. If you don't, it enters tapped.", "Land — Island Swamp", ""
    ).faces
    assert {"type island", "type swamp", "is colorless"} <= face.tags
    assert face.abilities == written(
        "Play()\nActivated(Price(tap=True), [AddMana(['UB'])])\n"
        "AsEnters([May([], Price(effects=[Gain('life', -2)]), [Tap()])])",
        Ability,
    )


def test_a_record_without_toughness_is_stale():
    record = card("")
    del record["toughness"]
    assert [each.lacks for each in read_magic(record).unplayed] == ["toughness"]


def test_colours_come_from_the_record_or_else_from_cost_or_identity():
    assert "is red" in read("", colors=["R"]).faces[0].tags
    assert "is green" in read("", "Land Creature — Forest Dryad", "", color_identity=["G"]).faces[0].tags
    assert "is colorless" in read("", "Artifact", "{0}", color_identity=["G"]).faces[0].tags
    assert "is green" not in read("Devoid").faces[0].tags


def two_faces(layout, one, other):
    return read_magic({"name": "A // B", "layout": layout, "card_faces": [one, other]}).faces


def test_an_adventurer_comes_back_from_exile():
    creature, adventure = two_faces("adventure", card(""), card("Draw a card.", "Sorcery — Adventure", "{U}"))
    assert creature.abilities[1:] == written(f"Play(Price('1G'), zone='exile', needs={labelled('adventure')})", Ability)
    assert adventure.abilities == written(
        "Play(Price('U'), [Draw(1), Move(THIS, 'exile'), Label(THIS, 'adventure')])", Ability
    )


def test_a_back_face_is_reached_only_by_transforming():
    back = card("Whenever this creature transforms into Testudo, draw a card.", cost="")
    front, back = two_faces("transform", card("{3}: Transform this creature."), back)
    assert (front.abilities[1:], back.abilities) == (written("Activated(Price('3'), [Turn(1), Draw(1)])", Ability), ())


def test_a_room_unlocks_its_other_door():
    door = card("When you unlock this door, draw a card.", "Enchantment — Room", "{U}")
    first, _, whole = two_faces("split", card("Creatures you control get +1/+0.", "Enchantment — Room"), door)
    assert first.abilities[-1:] == written("Activated(Price('U'), [Turn(2), Draw(1)], name='unlock Testudo')", Ability)
    assert whole.abilities == written("Boost(Cards('#creature'), 1)", Ability)


def test_a_saga_lasts_until_a_chapter_that_is_not_played():
    reading = read("I, II — Draw a card.\nIII — You may juggle.", "Enchantment — Saga")
    assert reading.faces[0].abilities[1:] == written("Chapter([1, 2], [Draw(1)])\nChapter([3], [])", Ability)


def test_spliced_texts_give_finished_data():
    """The notation refuses whatever is not typed data, such as a stand-in that was left in."""
    chance, texts = random.Random(0), [text.split(" ") for text in (*SPELLS, *PERMANENTS, *IDLE)]
    for _ in range(400):
        one, other = chance.sample(texts, 2)
        text = " ".join(one[: chance.randrange(len(one) + 1)] + other[chance.randrange(len(other)) :])
        (face,) = read(text, chance.choice(["Sorcery", "Creature — Elf", "Land"])).faces
        spelled = "\n".join(map(notation, face.abilities))
        assert written(spelled, Ability) == face.abilities, text
        assert not any(word in spelled for word in ("pronoun", "aforesaid", "'was ")), text


def test_the_manual_names_every_idle_kind():
    manual = (Path(__file__).parents[3] / "docs/card-data.md").read_text(encoding="utf-8")
    assert [kind for kind in idle.KINDS if f"| {kind} |" not in manual] == []


STAPLES = tomllib.loads((Path(staples.__file__).parent / "magic.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", STAPLES)
def test_a_staple_is_read(name):
    table = STAPLES[name]
    if "text" in table:
        types = "Instant" if table["text"].startswith(("Mill", "Create")) else "Artifact Creature"
        assert read(table["text"], types).unplayed == ()
    else:
        assert written(table["abilities"], Ability)


@pytest.mark.parametrize(
    ("line", "touches"),
    [
        ("{T}: Target 1/1 creature gets +1/+2 until end of turn.", "damage"),
        ("Whenever you sneeze, Elves you control get +1/+1 until end of turn for each card in exile.", "damage"),
        ("Whenever you sneeze, you gain 1 life for each hat and draw a card.", "anything"),
        ("If you would get one or more {E}, you get twice that many {E} instead.", "anything"),
        ("{2}: Target opponent gains control of target permanent you control.", "anything"),
        ("{2}, {Q}: This creature deals 1 damage to any target.", "anything"),
        ("This creature can't attack alone.", "anything"),  # a drawback, so the card is not even cast
    ],
)
def test_only_power_damage_and_life_are_said_to_touch_only_damage(line, touches):
    assert [each.touches for each in read(line).unplayed] == [touches]


@pytest.mark.parametrize(
    "line",
    [
        "Untap all permanents you control during each other player's untap step.",
        "Spells with the chosen name you cast cost {2} less to cast.",
        "Whenever you cast a spell during an opponent's turn, draw a card.",
        "Whenever you cast a spell, this creature phases out.",
        "When this creature enters, prevent all combat damage that would be dealt by this creature this turn.",
        "If a source would deal damage to a player, prevent 1 of that damage.",
        "Whenever an opponent casts a spell and whenever you sneeze, draw a card.",
        "When this creature enters, manifest dread.",
        "Waterbend {3}: Draw a card.",
        "{T}: Choose a card name. Spells with the chosen name cost {1} less to cast this turn.",
        "When enchanted land is put into a graveyard, you may return this card from your graveyard to your hand.",
        "Whenever another creature you control is turned face up, draw a card.",
        "{T}: Draw a card and reveal it. If it isn't a land card, discard it.",
        "This creature can't attack unless defending player controls an Island.",
    ],
)
def test_text_that_can_matter_with_no_opponent_is_not_passed_over(line):
    assert [each.line for each in read(line).unplayed] == [line]


def test_a_stun_counter_on_ones_own_creature_keeps_it_tapped():
    (_, trigger) = read("Whenever this creature attacks, put a stun counter on it.").faces[0].abilities
    stunned, label = trigger.effects
    assert (stunned.change.abilities[0].change.keywords, label.name) == ({"stays tapped"}, "stunned 0")
    assert read("Tap target creature. Put two stun counters on it.", "Instant").faces[0].abilities[0].answers


def test_another_target_is_other_than_the_first():
    text = "Put a +1/+1 counter on target creature. Put a +1/+1 counter on another target creature."
    (play,) = read(text, "Sorcery").faces[0].abilities
    assert "not it" in play.effects[2].cards.state


def test_an_aura_that_strengthens_is_no_removal():
    text = "Enchant creature\nEnchanted creature gets +2/+2 and is goaded."
    assert read(text, "Enchantment — Aura").faces[0].abilities[1:] == written("Boost(HOST, 2, 2)", Ability)


def test_names_are_counted():
    (_, trigger) = (
        read("When this creature enters, if you control seven or more lands with different names, draw a card.")
        .faces[0]
        .abilities
    )
    assert notation(trigger.condition) == "Variety(Cards('#land'), []) >= 7"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "When this Aura enters, enchanted creature deals damage equal to its power to any target.",
            "Damage(Count(HOST, 'power'))",
        ),
        (
            "Whenever you attack with one or more Elves, draw that many cards.",
            f"Draw(Count(Cards('{ELF}', state=['attacking'])))",
        ),
        (
            "When this creature enters, search your library for an Aura card and/or a land card, put them into your "
            "hand, then shuffle.",
            "Choose(Cards('#aura', 'library'))\nChoose(Cards('#land', 'library'), more=True)\nMove(IT, 'hand')",
        ),
        (
            "When this creature enters, you may exile target land you control. If you do, draw a card.",
            "May([Choose(Cards('#land'), target=True), Move(IT, 'exile'), If(Count(IT), [Draw(1)])])",
        ),
        (
            "When this creature enters, you may discard a card. When you do, destroy target creature.",
            f"May([], Price(effects=[Choose(Cards('', 'hand')), {DISCARD_IT}]))",
        ),
        (
            "When this creature attacks, put a +1/+1 counter on it at end of combat.",
            "Alter(THIS, Change(abilities=[Trigger('second main', [Counters()])]))",
        ),
        (
            "{1}: Target creature gets +1/+0 until end of turn for each other creature you control.",
            "Choose(Cards('#creature'), target=True)\n"
            "Pump(IT, Count(Cards('#creature', state=['not this', 'not it'])))",
        ),
        (
            "When this creature attacks, exile it at end of combat, then draw a card.",
            "Alter(THIS, Change(abilities=[Trigger('second main', [Move(THIS, 'exile'), Draw(1)])]), True)",
        ),
    ],
)
def test_a_clause_is_read_in_the_light_of_the_one_before(text, expected):
    assert read(text).faces[0].abilities[-1].effects == written(expected, Effect)


@pytest.mark.parametrize(
    "text",
    [
        "Choose target creature you control. It deals 2 damage to each other creature.",
        "Put target creature card from your graveyard onto the battlefield. That creature enters with two additional "
        "+1/+1 counters on it.",
    ],
)
def test_a_clause_that_would_be_about_the_wrong_card_is_unplayed(text):
    assert [each.line for each in read(text, "Sorcery").unplayed] == [text]


def test_an_idle_clause_still_needs_its_target():
    (detain,) = read("Detain target creature an opponent controls.\nDraw a card.", "Sorcery").faces[0].abilities
    (regenerate,) = read("Regenerate target creature.\nDraw a card.", "Instant").faces[0].abilities
    assert detain.answers
    assert regenerate.effects == written("Choose(Cards('#creature'), target=True)\nDraw(1)", Effect)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "When this creature enters, remove a -1/-1 counter from each creature you control.",
            "Trigger('enters', [Counters(Cards('#creature', stat='counters', most=-1))])",
        ),
        (
            "Whenever you cast a noncreature or Elf spell, draw a card.",
            f"Trigger('cast', [Draw(1)], Cards('~#creature | {ELF}', 'any'))",
        ),
        (
            "Equipped creature gets +1/+0 for each other creature you control.",
            "Boost(HOST, Count(Cards('#creature', state=['not this', 'not host'])))",
        ),
        (
            "When this creature enters, Elves you control get +1/+0 until end of turn. If you're the monarch, those "
            "creatures get +2/+0 until end of turn instead.",
            f"Trigger('enters', [If(Number('monarch'), [Pump(Cards('{ELF}'), 2)], [Pump(Cards('{ELF}'), 1)])])",
        ),
    ],
)
def test_just_the_cards_that_are_meant(text, expected):
    assert read(text).faces[0].abilities[1:] == written(expected, Ability)


def test_a_player_may_be_you():
    assert read("Whenever a player casts a spell from their hand, that player exiles it.").unplayed


def test_an_aura_that_is_removal_can_still_be_cycled():
    reading = read("Enchant creature\nEnchanted creature gets -4/-4.\nCycling {2}", "Enchantment — Aura")
    assert [ability.name for ability in reading.faces[0].abilities] == ["", "cycling"]


def test_two_picks_are_played_only_from_cards_that_are_still_shown():
    picks = "You may put a creature card and/or a land card from among them into your hand."
    assert not read(f"Reveal the top four cards of your library. {picks}", "Sorcery").unplayed
    assert read(f"Mill four cards. {picks}", "Sorcery").unplayed


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        (
            "Exploit\nWhen this creature exploits a creature, draw a card.",
            "When this creature enters, you may sacrifice a creature. If you do, draw a card.",
        ),
        (
            "Hideaway 4",
            "When this creature enters, look at the top four cards of your library. Exile one of them. Put the rest on "
            "the bottom of your library.",
        ),
    ],
)
def test_a_keyword_is_short_for_its_text(text, plainly):
    def spelled(text):
        return notation(read(text).faces[0].abilities, width=999).replace(", linked=True", "")

    assert spelled(text) == spelled(plainly)


def test_different_powers_are_counted():
    text = "Whenever you attack, if you control three or more creatures with different powers, draw a card."
    condition = notation(read(text).faces[0].abilities[1].condition, width=999)
    assert "min(Count(Cards('#creature', stat='power', least=2, most=2)), 1)" in condition
    assert condition.endswith(">= 3")


@pytest.mark.parametrize(
    "text",
    [
        "Whenever you cast a spell with {X} in its mana cost, draw X cards.",
        "{T}: Put an oil counter on target artifact.",
        "{B}: Testudo deals 1 damage to each creature and each player.",
        "{T}: Each player reveals the top card of their library. For each land card revealed this way, draw a card.",
        "{T}: Target player draws X cards, where X is the number of creatures they control.",
        "When Testudo enters, you may pay {1}. If you do, draw a card. If you control an Orc, draw two cards instead.",
        "Elves you control get +1/+1. As long as you control an Orc, they also have haste.",
        "{T}: Search your library and graveyard for five cards and exile the rest.",
        "{T}: Exile Testudo. Return it to the battlefield at the beginning of the next end step. It gains haste.",
        "When Testudo enters, destroy target noncreature permanent. For each card destroyed this way, draw a card.",
    ],
)
def test_a_line_that_would_be_misread_is_unplayed(text):
    assert [each.line for each in read(text).unplayed] == [text]


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("Whenever Testudo attack or block, draw a card.", "Whenever Testudo attacks, draw a card."),
        (
            "{T}: Testudo deals damage to each player equal to the number of creatures that player controls.",
            "{T}: Testudo deals damage to you equal to the number of creatures you control. Testudo deals 0 damage to "
            "any target.",
        ),
        (
            "{T}: Tap up to one target creature. You may search your library or graveyard for a card, reveal it, and "
            "put it into your hand.",
            "{T}: You may search your library or graveyard for a card, reveal it, and put it into your hand.",
        ),
        ("When Testudo enters, destroy target noncreature permanent.", ""),  # the opponent has lands
        ("When Testudo enters, it deals 4 damage divided as you choose among any number of target creatures.", ""),
        (
            "{T}: Target player shuffles their graveyard into their library.",
            "{T}: You may shuffle your graveyard into your library.",
        ),
        (
            "When Testudo enters, you may cast target card from their graveyard without paying its mana cost.",
            "",
        ),
    ],
)
def test_whose_cards_and_whose_life_are_meant(text, plainly):
    assert read(text).unplayed == ()
    assert read(text).faces == read(plainly).faces


@pytest.mark.parametrize(
    "text",
    [
        "Sneak {G}",
        "Choose up to one creature. Destroy the rest.",
        "Discard any number of cards at random. You gain 1 life for each card discarded this way.",
        "You may choose new targets for target instant spell. Then copy that spell.",
    ],
)
def test_a_line_of_a_spell_that_would_be_misread_is_unplayed(text):
    assert [each.line for each in read(text, "Instant").unplayed] == [text]


@pytest.mark.parametrize(
    ("wanted", "among"),
    [
        ("an instant card or a card with flash", "#instant | #has_flash"),
        ("a basic land card or Gate card", "#basic & #land | #type_gate"),
    ],
)
def test_a_qualifier_stays_with_its_own_alternative(wanted, among):
    (face,) = read(f"Search your library for {wanted} and put it into your hand.", "Sorcery").faces
    assert face.abilities[0].effects[0].cards.among == among


def test_a_land_that_may_enter_tapped_as_a_copy_need_not():
    (face,) = read("You may have Testudo enter tapped as a copy of any land card in a graveyard.", "Land", "").faces
    copying = "Choose(Cards('#land', 'graveyard', ['not this'])), Copy(IT, onto_this=True), Tap()"
    assert written(f"AsEnters([May([{copying}])])", Ability)[0] in face.abilities
