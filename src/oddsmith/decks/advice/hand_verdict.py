"""Keep or mulligan for one real hand, by the usual aim: both values, the cards to part with, and the reason."""

from collections.abc import Sequence
from functools import partial

from oddsmith.decks.advice.findings import Findings
from oddsmith.decks.advice.paired_games import Games, mean_and_error, telling_symptoms, two_figures, watched_games
from oddsmith.decks.cards.deck import Card
from oddsmith.decks.cards.game_rules import Rules
from oddsmith.decks.counting.mulligan.known_hand import verdict_sentence
from oddsmith.decks.goldfish.hand_choice import chosen, dealt_cards, named
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.outcome import Method, played_plan
from oddsmith.decks.goldfish.play_notes import remarks
from oddsmith.decks.goldfish.player.opening import FREE
from oddsmith.decks.goldfish.question import Case
from oddsmith.decks.goldfish.simulated import Plan, Scale, prepare, tally, version_of
from oddsmith.decks.goldfish.usual_aim import is_ramp
from oddsmith.notes import Note

_GAMES = 12_000
_CLOSE = 0.04  # of the better value
_TELLING = 0.08  # the least difference in a chance that will do for a reason


def hand_verdict(case: Case, method: Method) -> Findings:
    match, plan = match_for(case), prepare(case, method.games or _GAMES, foresight=False)
    plan = plan._replace(lines=plan.lines[1:] or plan.lines)
    batches = played_plan(case, plan, method, partial(_play, plan))
    games = {line.move: Games.joined(parts) for line, *parts in zip(plan.lines, *batches, strict=True)}
    scale, cards, rules = Scale.of(match, method.seed), dealt_cards(match, 0), match.decks[0].rules
    rows = {move: scale.answer("move", {"move": move}, tally(each.values)) for move, each in games.items()}
    parted = {line.move: named(chosen(cards, line.parted)) for line in plan.lines if line.parted != FREE}
    best, summary = max(rows, key=lambda move: rows[move].value), list[str]()
    tied = False
    if "mulligan" in games:
        lead = scale.difference("change", {}, tally(games["keep"].values - games["mulligan"].values))
        if tied := lead.low <= 0 <= lead.high:
            summary.append(Note("It is a tie: these games cannot tell the two apart, so do as you like.", "tie"))
        elif (share := abs(lead.value) / rows[best].value) < _CLOSE:
            text = f"It is close, by {share:.1%}: what you know of the opponent may well decide it."
            summary.append(Note(text, "close"))
        if not tied:
            summary.insert(0, _reason(cards, rules, games["keep"], games["mulligan"], keep=best == "keep"))
    summary.insert(0, verdict_sentence("keep" if tied else best, parted, last="mulligan" not in games))
    found = remarks(match)
    marked = tuple(row.marked(tied or move == best) for move, row in rows.items())
    return Findings(marked, {}, (*summary,), found, warnings=found.warnings)


def _play(plan: Plan, match: Match, seed: int, numbers: range) -> list[Games]:
    return [watched_games(match.simulator, version_of(match, line), seed, numbers) for line in plan.lines]


def _reason(cards: Sequence[Card], rules: Rules, kept: Games, thrown: Games, *, keep: bool) -> str:
    """What differs most between the games after each move, in favour of the better one."""
    favouring, _ = telling_symptoms(*((thrown, kept) if keep else (kept, thrown)))
    shifts = {each: abs(mean_and_error(kept.symptoms[each] - thrown.symptoms[each])[0]) for each in favouring}
    chances = [each for each in favouring if each.chance and each.code != "mulligan" and shifts[each] >= _TELLING]
    symptom = max(chances, key=shifts.__getitem__, default=next((each for each in favouring if not each.chance), None))
    hand = f"With {_make_up(cards, rules)}, this hand"
    if symptom is None:
        why = "starts no faster than a new one, but has more to play later" if keep else "has too little to play later"
        return Note(f"{hand} {why}.", "reason")
    this, other = two_figures(symptom, kept.symptoms[symptom], thrown.symptoms[symptom])
    return Note(f"{hand} {symptom.clause.format(this)}, against {other} after a mulligan.", "reason")


def _make_up(cards: Sequence[Card], rules: Rules) -> str:
    def some(count: int, one: str, many: str) -> str:
        return f"{count or 'no'} {one if count == 1 else many}"

    ramp = sum(map(is_ramp, cards))
    cheap = sum(bool(card.cost and card.cost.total <= 2 and not card.is_land and not is_ramp(card)) for card in cards)
    lands = sum(card.is_land or rules.ink in card.tags for card in cards)
    words = ("inkable card", "inkable cards") if rules.ink else (rules.land, rules.lands)
    parts = [some(lands, *words)] * (not rules.crystals) + [f"{ramp} ramp"] * bool(ramp)
    last = some(cheap, "play", "plays") + " for 2 or less"
    return f"{', '.join(parts)} and {last}" if parts else last
