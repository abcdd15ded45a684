"""The one aim by which decks and hands are judged, and its figures in a player's words.

It is the goal that is given or that the list states; else the kill turn, for a deck that wins quickly alone; else
development. The settings of advice are the constants here, and the paces of `goldfish.development`.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from oddsmith.answers import Answer, Params
from oddsmith.decks.advice.chart_fit import fitted_chart
from oddsmith.decks.advice.playtest import Kept, Playtest, developing, keeping
from oddsmith.decks.goldfish.development import usual_pace
from oddsmith.decks.goldfish.known_cards import check_playable
from oddsmith.decks.goldfish.match import Match
from oddsmith.decks.goldfish.player.games import VALUE, Job
from oddsmith.decks.goldfish.player.learning import begin
from oddsmith.decks.goldfish.question import Case, Question
from oddsmith.decks.goldfish.samples import Sample, Scale
from oddsmith.decks.goldfish.simulated import Method
from oddsmith.errors import listed
from oddsmith.language.parser import parse
from oddsmith.notes import Note

QUICK_KILL = 5  # A deck that wins alone by this turn in half its games is judged by its kill turn.
MARGIN = 0.01  # Two versions are about as good within a point of a chance, or this share of a mean,
KILL_MARGIN = 0.03  # or within this much of a turn, which is about a point of the chance to have won by a given turn.
CLOSE = 3  # Keep or mulligan is a close call within so many of those margins.

_FIRST_GAMES, _FIRST_STEPS, _TRIAL_GAMES = 200, 50_000, 1_000
_WORTH_LEARNING = 0.1  # With fewer quick kills before it has learnt the deck, the player is not taught to try.


def chosen_aim(case: Case, method: Method) -> Question:
    """The case's question with its aim and its keep chart filled in. The choice of aim depends on the list alone."""
    deck, question = case.decks[0], case.question._replace(usual=True)
    if deck.goal and not (question.goal or question.pace):
        question = question._replace(goal=parse(deck.goal, "the list's Goal line"))
    check_playable(deck, costs=not question.goal)
    if question.goal:
        return question
    if not (question.pace or _kills_quickly(case, method)):
        question = question._replace(pace=usual_pace(deck))
    if question.keep or deck.rules.mulligan == "aside" or not question.mulligans_under(deck.rules):
        return question
    # A quick kill uses few cards, so it is in a game of a real length that the loss of one tells.
    any_hand = question._replace(hand=None, taken=0)
    long_games = developing(case._replace(question=any_hand, decks=(deck,)), method)
    return question._replace(chart=fitted_chart(long_games.match))


def _kills_quickly(case: Case, method: Method) -> bool:
    """With every first hand kept, since a player who hunts for its best draw makes almost any deck look quick."""
    deck = case.decks[0]
    if deck.rules.life is None:
        return False
    kill = Case(Question(usual=True), (deck,), case.variables)
    if _untaught_kills(kill) < _WORTH_LEARNING:
        return False
    playtest = Playtest(kill, method._replace(games=None, seed=0))
    [games] = playtest.play([Kept()], playtest.affordable(_TRIAL_GAMES), "aim")
    return bool((games.values > playtest.match.setting.turns - QUICK_KILL).mean() >= 0.5)


def _untaught_kills(case: Case) -> float:
    """The share of quick kills by a player who has not learnt the deck, which takes a moment to find."""
    match = Match(case._replace(turn=QUICK_KILL))
    version = keeping(match, 0)
    games = min(_FIRST_GAMES, max(_FIRST_GAMES // 5, _FIRST_STEPS // begin(match.simulator, version)))
    return float((match.simulator.play(version, Job(0), games)[:, VALUE] > 0).mean())


class Aim(NamedTuple):
    """Samples of games are always higher for the better. Answers are as people read them, so a turn is lower."""

    question: Question
    scale: Scale
    resource: str  # the game's word for mana

    @classmethod
    def of(cls, match: Match, seed: int) -> "Aim":
        return cls(match.case.question, Scale.of(match, seed), match.decks[0].rules.resource_name)

    @property
    def name(self) -> str:
        return "kill turn" if self.scale.life else f"{self.resource} at work" if self.question.pace else "goal"

    def margin(self, value: float) -> float:
        """How far below this mean of some games is still about as good."""
        return KILL_MARGIN if self.scale.life else MARGIN * abs(value) if self.scale.mean else MARGIN

    @property
    def margin_words(self) -> str:
        return f"{KILL_MARGIN} of a turn" if self.scale.life else f"{MARGIN:.0%}" if self.scale.mean else "a point"

    def gain(self, measure: str, params: Params, gains: Sample, base: float) -> Answer:
        """In turns sooner or points of a chance; development's is a share of the `base`."""
        row = self.scale._replace(life=0, mean=True).difference(measure, params, gains)
        if self.question.pace and base:
            return replace(row, value=row.value / base, low=row.low / base, high=row.high / base, percent=True)
        return replace(row, percent=not (self.scale.life or self.scale.mean))

    @property
    def gain_heading(self) -> str:
        return "turns sooner" if self.scale.life else "gain"

    def answer(self, measure: str, params: Params, sample: Sample, mean: float) -> Answer:
        """The sample's interval, about a `mean` that was found from the same games beside another version's."""
        row = self.scale.answer(measure, params, sample)
        shift, span = self._as_read(mean) - self._as_read(sample.mean), (0, 1) if row.percent else (-inf, inf)
        low, value, high = (min(span[1], max(span[0], each + shift)) for each in (row.low, row.value, row.high))
        return replace(row, low=low, value=value, high=high)

    def _as_read(self, mean: float) -> float:
        return self.scale.turns + 1 - mean if self.scale.life else mean if self.scale.mean else min(1, max(0, mean))

    def beside(self, this: float, other: float) -> str:
        """A predicate that compares the means of two samples, such as `wins on turn 4.31 on average, against 4.80`."""
        first, second = self._as_read(this), self._as_read(other)
        if self.scale.life:
            return f"wins on turn {first:.2f} on average, against {second:.2f}"
        if self.question.pace and second:
            share, way = abs(first / second - 1), "more" if first >= second else "less"
            return f"puts {share:.{int(share < 0.095)}%} {way} {self.resource} to work than"
        if self.scale.mean:
            return f"averages {first:.2f}, against {second:.2f}"
        return f"meets the goal in {first:.1%} of games, against {second:.1%}"


def aim_note(question: Question, resource: str) -> Note:
    if question.goal:
        return Note(f"the aim is the goal {question.goal.place.text}", "aim", aim="goal")
    if not question.pace:
        text = f"the aim is the kill turn, as the deck wins alone by turn {QUICK_KILL} in most games"
        return Note(text, "aim", aim="kill")
    text = f"the aim is development: the {resource} at work on an average turn"
    return Note(f"{text}, in games decided around turn {question.pace}", "aim", aim="development")


def withheld(cards: Sequence[str], fault: str = "") -> Note:
    """No verdict, because of these cards: by default, for the share of the spells that they make up."""
    names = listed(cards, "and", most=6)
    fault = fault or f"a fifth of the spells or more have text that is not played and could matter: {names}"
    return Note(f"No verdict, as {fault}.", "withheld", cards="; ".join(cards))
