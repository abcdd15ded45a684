"""The words for types, and the tags that stand for them."""

from oddsmith.decks.database.facts import tags_of


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


BASIC_TYPES = {"plains": "W", "island": "U", "swamp": "B", "mountain": "R", "forest": "G"}
OTHER_LAND_TYPES = _words("cave desert gate lair locus mine planet power-plant sphere tower town urza's")
LAND_TYPES = frozenset((*BASIC_TYPES, *OTHER_LAND_TYPES))
SUPERTYPES = _words("basic legendary snow")
PERMANENT_TYPES = _words("artifact battle creature enchantment land planeswalker")
CARD_TYPES = (*PERMANENT_TYPES, "instant", "kindred", "sorcery")
OTHER_SUBTYPES = _words("""
    adventure arcane attraction aura background blood bobblehead book cartouche case class clue curse equipment food
    fortification gold incubator junk lander lesson map mutagen omen plan powerstone role room rune saga shard shrine
    spacecraft trap treasure vehicle
""")
CREATURE_TYPES = frozenset(_words("""
    advisor aetherborn alicorn alien ally angel antelope ape archer archon armadillo army artificer artist assassin
    assembly-worker astartes athlete atog aurochs avatar azra badger balloon barbarian bard basilisk bat bear beast
    beaver beeble beholder berserker bird bison blinkmoth boar brainiac bringer brushwagg camarid camel capybara
    caribou carrier cat centaur cephalid chameleon chicken child chimera citizen clamfolk cleric clown cockatrice
    construct cow coward coyote crab crocodile custodes cyberman cyborg cyclops dalek dauthi deer demigod demon
    detective devil dinosaur djinn doctor dog donkey dragon drake dreadnought drix drone druid dryad dwarf echidna
    efreet egg elder eldrazi elemental elephant elf elk employee eternal eye faerie ferret fish flagbearer fox
    fractal frog fungus gamer gamma gargoyle germ giant giraffe gith glimmer gnoll gnome goat goblin god golem
    gorgon gremlin griffin guest hag halfling hamster harpy hedgehog hellion hero hippo hippogriff homarid
    homunculus horror horse human hydra hyena illusion imp incarnation inhuman inkling inquisitor insect jackal
    jellyfish juggernaut kangaroo kavu killbot kirin kithkin knight koala kobold kor kraken kree lamia lammasu leech
    lemur leviathan lhurgoyf licid lizard lobster lord mammoth manticore masticore mercenary merfolk metathran
    minion minotaur mite mole monger mongoose monk monkey moogle moonfolk mount mouse mummy mutant myr mystic
    nautilus necron nephilim nightmare nightstalker ninja noble noggle nomad nymph octopus ogre ooze orb orc orgg
    otter ouphe ox oyster pangolin peasant pegasus pentavite performer pest phelddagrif phoenix phyrexian pilot
    pirate plant platypus pony porcupine possum praetor primarch prism processor qu rabbit raccoon ranger rat rebel
    reflection rhino rigger robot rogue sable salamander samurai sand saproling satyr scarecrow scientist scion
    scorpion scout sculpture seal serf serpent servo shade shaman shapeshifter shark sheep siren skeleton skrull
    skunk slith sliver sloth slug snail snake soldier soltari sorcerer spawn specter spellshaper sphinx spider spike
    spirit splinter sponge spy squid squirrel starfish surrakar survivor symbiote synth tentacle tetravite thalakos
    thopter thrull tiefling time townsfolk toy treefolk trilobite triskelavite troll turtle tyranid unicorn utrom
    vampire varmint vedalken villain volver wall walrus warlock warrior weasel weird werewolf whale wizard wolf
    wolverine wombat worm wraith wurm yeti zombie zubera
"""))  # fmt: skip

_NOUNS = frozenset(
    (*CARD_TYPES, *LAND_TYPES, *OTHER_SUBTYPES, *CREATURE_TYPES, *_words("card spell permanent token source commander"))
) | {"outlaw"}
_IRREGULAR = {"mice": "mouse", "oxen": "ox", "fungi": "fungus", "pegasi": "pegasus", "loci": "locus"}


def singular(word: str) -> str:
    """A word that is not the plural of a known noun is left as it is."""
    if word in _NOUNS or not word.endswith("s"):
        return _IRREGULAR.get(word, word)
    return next((one for one in (word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "f") if one in _NOUNS), word)


def type_tag(word: str) -> str:
    """A land type is prefixed, so that `Island` and `Tower` still mean cards."""
    return "".join(tags_of([f"type {word}" if word in LAND_TYPES else word]))
