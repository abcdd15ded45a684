"""The moves of a main phase: playing a card, or using an ability."""

from collections.abc import MutableSequence

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as marks
from oddsmith.decks.goldfish.rules.counts import (
    amount_of,
    first_ability,
    holds,
    is_sick,
    matches,
    next_ability,
    rule_total,
    speak_for,
    spells_barred,
)
from oddsmith.decks.goldfish.rules.events import fire, push
from oddsmith.decks.goldfish.rules.mana import SOURCES, Sources, add_extra, float_unit, gather, tap
from oddsmith.decks.goldfish.rules.payments import list_payments, pay
from oddsmith.decks.goldfish.rules.rulebook import Ability, Rulebook
from oddsmith.decks.goldfish.rules.state import (
    COMMAND,
    FRAME,
    GRAVEYARD,
    HAND,
    NONE,
    PASS,
    STACK,
    TAPPED,
    Frame,
    Move,
    Piece,
    State,
    has_twin,
)
from oddsmith.decks.goldfish.rules.zones import derive, forget_the_board
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import bit_count, scratch

EVERY_PAYMENT = 1 << 20  # as the number of ways to pay that are wanted

_MOVES = 1 << book.PLAY | 1 << book.ACTIVATED | 1 << book.MANA
_HASTY_XS = 4  # Unless thorough, only this many values of X are offered: the greatest.


@inlined
def write_move(moves: MutableSequence[Move], at: int, piece: int, option: int) -> int:
    """Write a move with no X and no payment, and give the place after it. The last place is overwritten when full."""
    chosen = moves[at]
    chosen.piece, chosen.option, chosen.x, chosen.free, chosen.payment = piece, option, 0, 0, 0
    return min(at + 1, len(moves) - 1)


@part
def list_plays(rules: Rulebook, state: State, after_combat: bool, payments: int, moves: MutableSequence[Move]) -> int:
    """Write the moves, with up to `payments` ways to pay for each, and give their number.

    PASS comes last. It is left out if a play is proven to be at least as good.
    """
    found, has_eager, has_staged = 0, False, False
    usual = scratch(SOURCES)  # the mana that serves for most plays, gathered when it is first needed
    usual.count = NONE
    # If combat set nothing off, a play that was not made before it is hardly ever better now.
    only_late = after_combat and not state.thorough and not state.stirred
    drops = state.drops + rule_total(rules, state, book.EXTRA_LANDS, NONE)
    for index in range(state.pieces):
        piece = state.piece[index]
        playable = piece.zone != HAND and _is_playable(rules, state, piece, index)
        if not (rules.face[piece.face].acts >> piece.zone & 1 or piece.changes or playable):
            continue
        zones = 1 << piece.zone | playable << book.PLAYABLE_ZONE
        before, at = found, first_ability(rules, piece, _MOVES)
        while at:
            ability = rules.ability[at]
            too_late = state.turn + ability.slow > rules.turns
            lacks_drop = ability.land > max(drops, 0)
            out_of_order = (0 < ability.stage < state.stage and not state.thorough) or (only_late and not ability.late)
            is_open = ability.zones & zones and not (too_late or lacks_drop or out_of_order)
            if is_open and _is_ready(rules, state, piece, ability):
                if found == before and has_twin(state, index):
                    break
                listed = _list_play(rules, state, usual, index, at, payments, moves, found)
                if listed > found:
                    has_eager |= ability.eager >= (book.PROVEN if state.thorough else book.USUALLY)
                    has_staged |= ability.stage > 0
                found = listed
            at = next_ability(rules, piece, _MOVES, at)
    if not has_eager:
        return write_move(moves, found, NONE, PASS)
    return _without_staged(rules, moves, found) if has_staged and not state.thorough else found


@inlined
def _is_playable(rules: Rulebook, state: State, piece: Piece, index: int) -> bool:
    """True if a card that is not in the hand may be played from where it is."""
    if piece.zone == COMMAND or piece.marks & marks.PLAYABLE:
        return True
    return piece.zone != marks.BOARD and rule_total(rules, state, book.MAY_PLAY, index) > 0


@inlined
def _without_staged(rules: Rulebook, moves: MutableSequence[Move], found: int) -> int:
    """A play whose order hardly matters can wait until the land is down."""
    kept = 0
    for at in range(found):
        moves[kept] = moves[at]
        kept += not rules.ability[moves[at].option].stage
    return kept


@inlined
def _is_ready(rules: Rulebook, state: State, piece: Piece, ability: Ability) -> bool:
    if piece.marks & ability.once or (ability.taps and (piece.marks & TAPPED or is_sick(piece))):
        return False
    least_offered = book.OFFERED_IF_THOROUGH if state.thorough else book.ALWAYS_OFFERED
    if ability.sort != book.MANA or ability.offered >= least_offered:
        return True
    # A payment uses a permanent's first bulk ability, so any other must be a move.
    first = rules.ability[first_ability(rules, piece, 1 << book.MANA)]
    return (first.bulk != 0) != (ability.bulk != 0)


@part
def _list_play(
    rules: Rulebook,
    state: State,
    usual: Sources,
    index: int,
    at: int,
    payments: int,
    moves: MutableSequence[Move],
    found: int,
) -> int:
    """Append the moves for one ability. The piece is changed while they are worked out, and then changed back."""
    piece, ability, frame = state.piece[index], rules.ability[at], scratch(FRAME)
    zone, face, old_marks = piece.zone, piece.face, piece.marks
    is_play = ability.sort == book.PLAY
    is_spell = is_play and not ability.land
    if usual.count == NONE and (ability.total or ability.xs or is_spell):
        gather(rules, state, usual, NONE, 0)
    speak_for(frame, state, index)
    if is_play:
        piece.zone, piece.face = STACK, ability.face
    piece.marks |= TAPPED * ability.taps
    barred = rule_total(rules, state, book.FORBIDDEN if is_play else book.NO_ABILITIES, index) > 0
    if not barred and not (is_spell and spells_barred(rules, state)):
        less = _discount(rules, state, frame, ability, is_spell)
        least = rule_total(rules, state, book.LEAST_COST, index) if is_spell else 0
        may_be_free = is_spell and ability.usual and not least
        free = is_spell and old_marks & marks.FREE != 0
        if may_be_free and (free or (zone == HAND and rule_total(rules, state, book.FREE_SPELLS, index))):
            frame.x = 0
            if holds(rules, state, frame, ability.needs):
                found = write_move(moves, found, index, at)
                moves[found - 1].free = 1
        if not free:
            found = _list_paid(rules, state, usual, frame, at, less, max(least, ability.pips), payments, moves, found)
    piece.zone, piece.face, piece.marks = zone, face, old_marks
    return found


@inlined
def _discount(rules: Rulebook, state: State, frame: Frame, ability: Ability, is_spell: bool) -> int:
    own = amount_of(rules, state, frame, ability.less)
    return own + rule_total(rules, state, book.DISCOUNT, frame.source) if is_spell else own


@inlined
def mana_needed(rules: Rulebook, state: State, index: int, at: int) -> int:
    """The mana that casting a piece in this way would take now, with X as 1, or NONE if its conditions do not hold."""
    piece, ability, frame = state.piece[index], rules.ability[at], scratch(FRAME)
    zone, piece.zone = piece.zone, STACK
    speak_for(frame, state, index)
    less, allowed = _discount(rules, state, frame, ability, True), holds(rules, state, frame, ability.needs)
    for other in range(state.pieces if ability.helpers else 0):
        less += matches(rules, state, frame, rules.filter[ability.helpers], state.piece[other], other)
    piece.zone = zone
    return max(ability.pips, ability.total + ability.xs - less) if allowed else NONE


@inlined
def _list_paid(
    rules: Rulebook, state: State, usual: Sources, frame: Frame, at: int, less: int, least: int, payments: int,
    moves: MutableSequence[Move], found: int,
) -> int:  # fmt: skip
    """Append a move for each X and each way to pay. The cost is lowered by `less`, but not below `least`."""
    ability, sources, index = rules.ability[at], usual, frame.source
    if not ability.xs and max(least, ability.total - less) <= 0:
        return write_move(moves, found, index, at) if holds(rules, state, frame, ability.needs) else found
    # The usual mana will not do if some of it is restricted, if cards help to pay, or if this one has just been tapped.
    if usual.count == NONE or usual.picky or ability.helpers or ability.taps:
        sources = scratch(SOURCES)
        gather(rules, state, sources, index if ability.sort == book.PLAY else NONE, at)
    x = max(0, sources.count + less - ability.total) // ability.xs if ability.xs else 0  # the most that can be paid
    offered = 0
    while x >= 0 and (state.thorough or offered < _HASTY_XS):
        price = max(least, ability.total + ability.xs * x - less)
        frame.x = x if ability.xs else frame.x
        if price <= sources.count and holds(rules, state, frame, ability.needs):
            write_move(moves, found, index, at)
            moves[found].x = x
            found = list_payments(rules, state, sources, price, payments, moves, found)
            offered += 1
        x -= 1
    return found


@part
def begin_play(rules: Rulebook, state: State, chosen: Move) -> Frame:
    """Pay the mana for a move, and put its ability on the stack."""
    index, ability = chosen.piece, rules.ability[chosen.option]
    piece, sources = state.piece[index], scratch(SOURCES)
    origin, is_play = piece.zone, ability.sort == book.PLAY
    # A payment names its units by their places, so they must be gathered just as they were when it was listed.
    is_usual = chosen.payment != 0 and not (ability.helpers or ability.taps)
    if is_usual:
        gather(rules, state, sources, NONE, 0)
    state.stage, state.dirty = ability.stage, 1
    piece.marks |= ability.once
    frame = push(state, ability.step, index)
    frame.origin, frame.noted = origin, bit_count(chosen.payment)
    if ability.xs or is_play:
        frame.x = chosen.x
    if is_play:
        if origin == GRAVEYARD:
            fire(rules, state, book.UNBURIED, index, 1)
        forget_the_board(rules, state, piece)
        piece.zone, piece.face, piece.host, piece.place, piece.x = STACK, ability.face, NONE, 0, chosen.x
        piece.marks = piece.passing = 0
        if not rules.keeps_counters:
            piece.lasting = piece.charges = 0
        derive(rules, state, piece, piece.lasting)
        state.drops -= ability.land
    if ability.taps:
        tap(rules, state, index)
    if chosen.payment:
        if not is_usual or sources.picky:
            gather(rules, state, sources, index if is_play else NONE, chosen.option)
        pay(rules, state, sources, ability, chosen.payment, index)
    if ability.taps and (ability.makes or ability.sort == book.MANA):  # Wild Growth adds its mana too.
        sources.count = 0
        add_extra(rules, state, sources, index)
        for at in range(sources.count):
            float_unit(state, sources.unit[at])
    return frame
