"""A goldfish question answered: by best play where that fits, and otherwise by the simulated player."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from oddsmith.answers import Answer, Params, Sheet
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.deck import LAND_TAGS, Card, Deck, Entry
from oddsmith.decks.cards.game_rules import GAMES
from oddsmith.decks.goldfish.exact.best_play import settled
from oddsmith.decks.goldfish.exact.full_search import MAX_STEPS, FullSearch
from oddsmith.decks.goldfish.first_turn import first_turn_sheet
from oddsmith.decks.goldfish.match import Match, match_for
from oddsmith.decks.goldfish.play_notes import Remarks, remarks
from oddsmith.decks.goldfish.question import Case, Question, TooRichToSolve
from oddsmith.decks.goldfish.replay import replay_sheet
from oddsmith.decks.goldfish.rules.rulebook import State
from oddsmith.decks.goldfish.simulated import (
    Line,
    Plan,
    Scale,
    Tallies,
    foresight_row,
    merged,
    play_batch,
    prepare,
    simulated_rows,
    tally,
    version_of,
)
from oddsmith.decks.goldfish.solved import bounded_change, bounded_value, solve_match
from oddsmith.language.parser import parse
from oddsmith.support.confidence import seed_bits
from oddsmith.support.workers import parallel_map

T = TypeVar("T")

_GAMES_A_LINE = 2_000


class Method(NamedTuple):
    """With a number of `games`, the player is simulated even where best play could be found."""

    games: int | None = None
    seed: int = 0
    foresight: bool = True
    jobs: int | None = None
    cluster: str | None = None


class Answered(NamedTuple):
    """The `rows` of each deck of a case. A simulated one has its `plan`, `tallies`, and `foresight` for each deck."""

    rows: list[list[Answer]]
    change: Answer | None
    remarks: Remarks
    plan: Plan | None = None
    tallies: Tallies | None = None
    foresight: Sequence[Answer] = ()


class _Pending(NamedTuple):
    plan: Plan
    scale: Scale
    remarks: Remarks


def outcomes(tasks: Sequence[tuple[Case, Params]], method: Method) -> list[Answered]:
    where = method.jobs, method.cluster
    begun = parallel_map(partial(_begin, method), tasks, "Sweeping", *where)
    batches = [
        (case, each.plan, numbers)
        for (case, _), each in zip(tasks, begun, strict=True)
        if isinstance(each, _Pending)
        for numbers in each.plan.batches()
    ]
    work = partial(play_batch, seed_bits(method.seed))
    played = iter(parallel_map(work, batches, "Simulating", *where) if batches else ())
    return [
        _finish(each, merged(next(played) for _ in each.plan.batches()), len(case.decks), params)
        if isinstance(each, _Pending)
        else each
        for (case, params), each in zip(tasks, begun, strict=True)
    ]


def _begin(method: Method, task: tuple[Case, Params]) -> Answered | _Pending:
    case, params = task
    match = match_for(case)
    if method.games is None and not (case.question.usual and match.mulligans):  # only the player pays penalties
        with suppress(TooRichToSolve):
            each = [match] if len(case.decks) == 1 else (Match(case._replace(decks=(deck,))) for deck in case.decks)
            rows = [solve_match(one, params) for one in each]
            return Answered(rows, bounded_change(rows[0][0], rows[1][0]) if rows[1:] else None, remarks(match))
    return _Pending(prepare(case, method.games, method.foresight), Scale.of(match, method.seed), remarks(match))


def _finish(pending: _Pending, tallies: Tallies, decks: int, params: Params) -> Answered:
    plan, scale, found = pending
    rows = [simulated_rows(scale, plan, tallies, deck, params) for deck in range(decks)]
    seers = [foresight_row(scale, plan, tallies, deck, params) for deck in range(decks) if plan.foreseen]
    change = scale.difference("change", params, tallies["change", 1]) if decks > 1 else None
    return Answered(rows, change, found, plan, tallies, seers)


def played_plan(case: Case, plan: Plan, method: Method, play: Callable[[Match, int, range], T]) -> list[T]:
    """`play(match, seed, numbers)` for each batch of the plan's games, by the player whom the plan has taught."""
    work = partial(_played_batch, case, plan, play, seed_bits(method.seed))
    return parallel_map(work, plan.batches(), "Simulating", method.jobs, method.cluster)


def _played_batch(case: Case, plan: Plan, play: Callable[[Match, int, range], T], seed: int, numbers: range) -> T:
    return play(_taught(case, plan)[0], seed, numbers)


def _taught(case: Case, plan: Plan | None) -> tuple[Match, Plan]:
    plan, match = plan or prepare(case, 1, foresight=False), match_for(case)
    match.simulator.adopt(plan.skill)
    return match, plan


def replayed(case: Case, plan: Plan | None, seed: int, count: int) -> Sheet:
    match, plan = _taught(case, plan)
    return replay_sheet(match, version_of(match, plan.lines[0]), seed_bits(seed), count)


def first_turn(case: Case, plan: Plan | None, seed: int) -> Sheet | None:
    """How to play turn 1 if the known hand is kept: at best if there is no `plan` and a search fits."""
    match = match_for(case)
    if plan is None:
        search = FullSearch(match.setting, MAX_STEPS // 3)

        def solved(state: State, move: str) -> Answer:
            value = settled(search.weigh(state))[0]
            return bounded_value(match.setting, "move", {"move": move}, value, search.rounding, search.largest)

        with suppress(TooRichToSolve):
            return first_turn_sheet(match, solved)
    simulator, scale = _taught(case, plan)[0].simulator, Scale.of(match, seed)
    version = version_of(match, Line(0))

    def played(state: State, move: str) -> Answer:
        values = simulator.values(simulator.resumed(version, state), seed_bits(seed), range(_GAMES_A_LINE))
        return scale.answer("move", {"move": move}, tally(values))

    return first_turn_sheet(match, played)


def warm_up() -> None:
    """Compile the kernels, or load them: the player's first, since real lists need it."""
    rules = GAMES["magic"]
    land, elf = Card("Land", tags=LAND_TAGS, makes="G"), Card("Elf", cost=parse_cost("G", rules))
    deck = Deck((Entry(land, 4), Entry(elf, 4)), rules)
    for goal, games in (("cast(Elf)", 1), ("E(cast(Elf))", None), ("cast(Elf)", None)):
        outcomes([(Case(Question(parse(goal)), (deck,), {}, 1), {})], Method(games))
