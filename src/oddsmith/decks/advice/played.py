"""The chance that a card which is drawn in time can be cast on its turn, when the deck is played out for it."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from oddsmith.answers import Answer
from oddsmith.decks.advice.card_fixes import finds_mana, rules_text
from oddsmith.decks.advice.curve import Spell
from oddsmith.decks.advice.deck_report import ReportLine
from oddsmith.decks.cards.deck import Card, Deck, Entry
from oddsmith.decks.goldfish.match import Match
from oddsmith.decks.goldfish.outcome import Method
from oddsmith.decks.goldfish.play_notes import unplayed
from oddsmith.decks.goldfish.player.games import VALUE, Job
from oddsmith.decks.goldfish.question import Case
from oddsmith.decks.goldfish.rules.rulebook import MAX_TURN
from oddsmith.language.parser import parse
from oddsmith.support.confidence import seed_bits, simulated_chance
from oddsmith.support.workers import parallel_map

_GAMES, _TRAINING_GAMES = 4_000, 6_000
_FOR_A_COMMANDER = 4  # times as many of each
_TAG = "to be cast"


def with_played(lines: Sequence[ReportLine], case: Case, method: Method) -> tuple[list[ReportLine], list[str]]:
    """The lines with `played`, and a warning of unplayed text. Cards that are cast alike share their games."""
    deck = case.decks[0]
    rules = " ".join(rules_text(card) for card in (*deck.cards, *deck.commanders))
    read = {word.replace("_", " ") for word in re.findall(r"\w+", rules.lower())}
    keys = [_key(line, deck, read) if _can_be_played(line) else None for line in lines]
    tasks = {key: (line.spell, line.timing.turn or 0) for key, line in zip(keys, lines, strict=True) if key}
    found = parallel_map(
        partial(_played, case, method), [*tasks.values()], "Playing for each card", method.jobs, method.cluster
    )
    answers = dict(zip(tasks, found, strict=True))
    played = [
        line._replace(played=replace(answers[key], params=line.params)) if key else line
        for key, line in zip(keys, lines, strict=True)
    ]
    return played, [*islice(unplayed([entry for entry in deck.entries if entry.copies], set(), False), 1)]


def _can_be_played(line: ReportLine) -> bool:
    return bool(line.cases.drawn) and 1 <= (line.timing.turn or 0) <= MAX_TURN


def _key(line: ReportLine, deck: Deck, read: set[str]) -> Hashable:
    """What bears on casting a card: its cost and copies, and the tags that the deck's cards look for."""
    card = line.spell.card
    if line.spell.commander or card.ways or card.less or card.needs or card.limit or finds_mana(card):
        return line.spell.label, line.timing.turn
    copies = sum(copies for other, copies in deck.entries if other.name == card.name)
    tags = frozenset(tag for tag in card.tags if tag in read or tag == deck.rules.ink)
    named = read.issuperset(card.name.lower().split()) and card.name
    return line.spell.cost.ways, line.timing.turn, copies, tags, named


def _marked(card: Card, spell: Spell) -> Card:
    """The card with a tag for the goal, and with only those ways of playing it that cast this spell."""
    if card.name != spell.card.name:
        return card
    ways = [way._replace(cycles=True) if way.is_land else way for way in card.ways]
    if "//" in (card.cost.text if card.cost else ""):
        halves = [way._replace(adventure=False) for way in ways if spell.label == card.name or way.cycles]
        card, ways = card._replace(cost=spell.cost), halves
    return card._replace(tags=card.tags | {_TAG}, ways=(*ways,))


def _played(case: Case, method: Method, task: tuple[Spell, int]) -> Answer:
    (spell, turn), deck = task, case.decks[0]

    def marked(entries: Sequence[Entry]) -> tuple[Entry, ...]:
        return tuple(Entry(_marked(card, spell), copies) for card, copies in entries)

    zones = tuple((zone, marked(entries) if spell.commander else entries) for zone, entries in deck.zones)
    deck = replace(deck, entries=marked(deck.entries), zones=zones)
    goal = parse(f"cast(#{_TAG.replace(' ', '_')})")
    match = Match(case._replace(question=case.question._replace(goal=goal), decks=(deck,), turn=turn))
    job, scale = Job(seed_bits(method.seed)), _FOR_A_COMMANDER if spell.commander else 1
    if not spell.commander:
        drawn = [at for at, (card, copies) in enumerate(match.decks[0].entries) if copies and _TAG in card.tags]
        kind = match.setting.kind_of[drawn[0]]
        job = job._replace(wanted=kind, within=min(deck.rules.draws(turn, case.on), deck.size - 7))
    simulator, games = match.simulator, method.games or scale * _GAMES
    version = simulator.version(match.decks[0], match.dealers[0])
    simulator.train([version], scale * _TRAINING_GAMES, job)
    hits = sum(
        int(simulator.play(version, job._replace(first=first), min(_GAMES, games - first))[:, VALUE].sum())
        for first in range(0, games, _GAMES)
    )
    return simulated_chance("played", {}, hits, games, method.seed)
