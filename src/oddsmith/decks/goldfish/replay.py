"""Some of the simulated player's games, move by move as journals, or turn by turn as a sheet."""

from collections.abc import Iterator, Sequence

import numpy as np

from oddsmith.answers import Cell, Sheet
from oddsmith.decks.cards.deck import Deck
from oddsmith.decks.goldfish.journal import Entry, Journal, Passed, TurnEnded
from oddsmith.decks.goldfish.match import named_match
from oddsmith.decks.goldfish.narration import Narrator
from oddsmith.decks.goldfish.player import games
from oddsmith.decks.goldfish.player.games import Job, Logged
from oddsmith.decks.goldfish.question import Case, Question
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zone
from oddsmith.decks.goldfish.setting.turn_steps import ATTACKED
from oddsmith.decks.goldfish.simulated import Line, skill_for, version_of
from oddsmith.support.confidence import seed_bits
from oddsmith.support.numerals import number_text
from oddsmith.support.records import Floats


class _Replayer:
    """The player learns the deck anew, since here it must tell apart cards that play alike."""

    def __init__(self, case: Case, seed: int, games_to_come: int | None = None) -> None:
        self.match, self.seed = named_match(case), seed_bits(seed)
        skill_for(self.match, games_to_come)
        self.narrator, self.version = Narrator(self.match.setting), version_of(self.match, Line(0))

    def game(self, number: int) -> tuple[Floats, Sequence[Logged]]:
        simulator = self.match.simulator
        return simulator.logged(self.version, Job(self.seed, number, looks_ahead=simulator.looks_ahead))

    def hand(self, result: Floats) -> tuple[list[str], list[str]]:
        """The hand that was kept, and those of its cards that were parted with."""
        size, parted = self.version.deal.cards[int(result[games.TAKEN])], int(result[games.PARTED])
        names = [self.narrator.cards[int(kind)] for kind in result[games.DEALT :][:size]]
        return names, [name for at, name in enumerate(names) if parted >> at & 1]

    def journal(self, number: int) -> Journal:
        (result, log), narrator, entries = self.game(number), self.narrator, list[Entry]()
        for step in log:
            if step.state.next == zone.OVER:
                entries.append(narrator.turn_ended(step.state, int(step.mana)))
                continue
            new = [*narrator.entries(step.state, step.move, int(step.mana), np.flatnonzero(step.paid_by).tolist())]
            if step.state.next == zone.PLAYER and narrator.running(step.state)[1].subject == ATTACKED:
                entries[max(at for at, entry in enumerate(entries) if isinstance(entry, Passed))] = new[0]
            else:
                entries += new
        hand, bottom = self.hand(result)
        return Journal((tuple(hand),), tuple(bottom), tuple(entries), float(result[games.VALUE]))

    def rows(self, number: int) -> Iterator[tuple[Cell, ...]]:
        (result, log), narrator, setting = self.game(number), self.narrator, self.match.setting
        (hand, parted), taken = self.hand(result), int(result[games.TAKEN])
        done = [f"after {taken} mulligan{'s' * (taken > 1)}"] * (taken > 0)
        done += [f"put {'; '.join(parted)} {'aside' if self.version.deal.aside else 'on the bottom'}"] * bool(parted)
        yield "hand", "; ".join(hand), ", ".join(done) or "keep", None, None
        drawn, plays, mana = list[str](), list[str](), 0
        for step in log:
            state, over = step.state, step.state.next == zone.OVER
            action = narrator.running(state)[1].action
            if state.next == zone.CHANCE:
                drawn += [narrator.cards[step.move.piece]] * (action != book.SHUFFLE)
                continue
            mana = int(step.mana) if action == book.MAIN or over else mana
            if over or any(isinstance(entry, TurnEnded) for entry in narrator.entries(state, step.move)):
                yield int(state.turn), "; ".join(drawn), "; ".join(plays) or "nothing", mana, int(state.damage)
                drawn, plays = [], []
            else:
                plays += filter(None, [narrator.words(state, step.move)])
        value = float(result[games.VALUE])
        if self.match.case.question.pace:
            ending = f"{number_text(value)} {setting.deck.rules.resource_name} at work on an average turn"
        elif setting.goal.mean:
            ending = f"worth {number_text(value)}"
        elif setting.goal.life:
            ending = f"won on turn {setting.turns + 1 - int(value)}" if value else f"not won by turn {setting.turns}"
        else:
            ending = "the goal is met" if value else "the goal is missed"
        yield "end", "", ending, None, None


def replay_sheet(case: Case, seed: int, count: int) -> Sheet:
    replayer = _Replayer(case, seed)
    columns = 5 + replayer.match.setting.reads.damage
    rows = [(number + 1, *row)[:columns] for number in range(count) for row in replayer.rows(number)]
    return Sheet("Replay", ("game", "turn", "drawn", "plays", "mana left", "damage")[:columns], (*rows,))


def journals(deck: Deck, count: int, seed: int = 0, turns: int = 8) -> list[Journal]:
    """Games for the kill, on the play and with no mulligan."""
    replayer = _Replayer(Case(Question(), (deck,), {}, turns), seed, count)
    return [*map(replayer.journal, range(count))]
