"""Moving pieces from zone to zone, with the events that each move is."""

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as marks
from oddsmith.decks.goldfish.rules.counts import first_ability, holds, next_ability, rule_total, speak_for
from oddsmith.decks.goldfish.rules.events import fire, push
from oddsmith.decks.goldfish.rules.mana import float_mana
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import (
    BOARD,
    BOTTOM,
    EXILE,
    FRAME,
    GONE,
    GRAVEYARD,
    HAND,
    LIBRARY,
    MAX_PIECES,
    NONE,
    SHOWN,
    STACK,
    TOP,
    Piece,
    State,
)
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import lowest_bit, scratch

_ENTERS_TAPPED, _AS_ENTERS = 1 << book.ENTERS_TAPPED, 1 << book.AS_ENTERS


@part
def new_piece(rules: Rulebook, state: State, kind: int, zone: int) -> int:
    """The index of a new piece, which sets off nothing. With no room left, it takes the place of the last one."""
    if state.pieces == MAX_PIECES:
        state.pieces, state.inexact = MAX_PIECES - 1, 1
        state.tops -= state.piece[state.pieces].zone == TOP
    index = state.pieces
    state.pieces += 1
    state.piece[index] = rules.fresh[kind]
    piece = state.piece[index]
    piece.zone = zone
    _notice(rules, state, piece)
    return index


@inlined
def _notice(rules: Rulebook, state: State, piece: Piece) -> None:
    """Alert the rules to the piece's triggers and static abilities, if they work where it is."""
    face = rules.face[piece.face]
    if face.alert_zones >> piece.zone & 1:
        state.alert |= face.alerts


@part
def derive(rules: Rulebook, state: State, piece: Piece, changes: int) -> None:
    """Work out what the piece is from its face and these `changes`, before any boost."""
    face = rules.face[piece.face]
    piece.changes, piece.retyped, piece.traits = changes, 0, face.traits
    piece.base_power, piece.base_toughness = face.power, face.toughness
    _notice(rules, state, piece)
    while changes:
        change = rules.change[lowest_bit(changes)]
        changes &= changes - 1
        state.alert |= change.alerts
        piece.traits |= change.traits
        piece.retyped |= change.retypes
        if change.sets_power:
            piece.base_power, piece.base_toughness = change.power, change.toughness
    if piece.retyped:
        is_creature = rules.member[book.CREATURES, piece.face] >> piece.retyped & 1
        piece.traits = piece.traits & ~marks.CREATURE | is_creature * marks.CREATURE


@part
def spare_copy(rules: Rulebook, state: State, had: int, change: int) -> int:
    """The bit that gives a `change`, itself a bit, to a piece that already `had` these changes.

    A change that stacks has several rows, and this finds the first that the piece lacks.
    """
    while had & change and rules.change[lowest_bit(change)].stacks == book.HAS_COPY:
        change <<= 1
    state.inexact |= had & change != 0 and rules.change[lowest_bit(change)].stacks == book.LAST_COPY
    return change


@inlined
def forget_the_board(rules: Rulebook, state: State, piece: Piece) -> None:
    """Drop the power and counters that a piece had when it left the board. They were kept for its triggers to read."""
    if piece.marks & marks.LEFT:
        piece.marks ^= marks.LEFT
        piece.pump = piece.pump_toughness = piece.x = 0
        if not rules.keeps_counters:
            piece.counters = piece.charges = 0
        derive(rules, state, piece, piece.lasting | piece.passing)


@part
def move(rules: Rulebook, state: State, index: int, zone: int) -> None:
    """Move a piece to any zone but the board."""
    piece = state.piece[index]
    origin = _take_out(rules, state, index, zone)
    piece.zone = GONE if piece.marks & marks.TOKEN else zone
    if piece.zone == GONE:
        return
    if zone == TOP:
        if state.tops:
            for other in range(state.pieces):
                if other != index and state.piece[other].zone == TOP:
                    state.piece[other].place += 1
        state.tops += 1
    if zone == GRAVEYARD and rules.ordered_graveyard:
        for other in range(state.pieces):
            if other != index and state.piece[other].zone == GRAVEYARD:
                piece.place = max(piece.place, state.piece[other].place + 1)
    if zone == BOTTOM:
        state.bottom[piece.kind] += 1
        state.bottoms += 1
        piece.zone = GONE
    elif zone == LIBRARY:
        state.shuffled[piece.kind] += 1
        state.unseen += 1
        piece.zone = GONE
    elif zone == HAND:
        state.stage = 0  # A new card in hand may be played in any order.
    if rules.face[piece.face].new_in >> zone & 1:
        piece.marks |= marks.NEW
    _notice(rules, state, piece)
    if zone == GRAVEYARD:
        fire(rules, state, book.BURIED, index, 1)
        if origin == SHOWN:
            fire(rules, state, book.MILLED, index, 1)


@part
def begin_leaving(rules: Rulebook, state: State, index: int, zone: int) -> None:
    """Let everything see that a permanent goes to `zone`. It stays on the board, marked LEFT, until it is moved.

    Permanents that leave together all begin before any is moved, so that each sees all the others.
    """
    piece = state.piece[index]
    # The player cannot respond to the legend rule, nor while a permanent is entering.
    if not piece.marks & (marks.TAPPED | marks.RIVAL | marks.ENTERING):
        float_mana(rules, state, index)
    fire(rules, state, book.LEAVES, index, 1)
    if zone == GRAVEYARD:
        fire(rules, state, book.DIES, index, 1)
    piece.marks |= marks.LEFT


@part
def _take_out(rules: Rulebook, state: State, index: int, zone: int) -> int:
    """Take a piece out of its zone, on its way to `zone`. Gives the zone that it was in."""
    piece = state.piece[index]
    origin, left = piece.zone, 0
    state.dirty = state.untidy = 1
    if origin != BOARD:
        forget_the_board(rules, state, piece)
    elif not piece.marks & marks.LEFT:
        begin_leaving(rules, state, index, zone)
    if origin == BOARD:
        if piece.marks & marks.EQUIPPED:
            for other in range(state.pieces):
                if state.piece[other].host == index and state.piece[other].zone == BOARD:
                    state.piece[other].host = NONE
        left = marks.LEFT
    elif origin == TOP:
        state.tops -= 1
        if state.tops:
            for other in range(state.pieces):
                if state.piece[other].zone == TOP and state.piece[other].place > piece.place:
                    state.piece[other].place -= 1
    elif origin == GRAVEYARD:
        fire(rules, state, book.UNBURIED, index, 1)
    piece.marks = piece.marks & (marks.TOKEN | marks.PICKING) | left
    piece.face, piece.place = rules.fresh[piece.kind].face, 0
    piece.lasting *= rules.keeps_counters
    piece.passing = piece.changes = piece.retyped = 0
    if not left:
        piece.host, piece.x = NONE, 0
        if not rules.keeps_counters:
            piece.counters = piece.charges = 0
        derive(rules, state, piece, piece.lasting)
    return origin


@inlined
def sacrifice(rules: Rulebook, state: State, index: int) -> None:
    fire(rules, state, book.SACRIFICED, index, 1)
    move(rules, state, index, GRAVEYARD)


@part
def put_on_board(rules: Rulebook, state: State, index: int, face: int, entry_marks: int) -> None:
    """Put a piece on the board from anywhere else, with its card's `face` of this number, if that is a permanent."""
    piece = state.piece[index]
    face += rules.fresh[piece.kind].face
    if rules.face[face].permanent and piece.zone != BOARD:
        _take_out(rules, state, index, BOARD)
        piece.face, piece.zone = face, STACK
        enter(rules, state, index, entry_marks)


@part
def enter(rules: Rulebook, state: State, index: int, entry_marks: int) -> None:
    """A piece on the stack comes onto the board, with all that it has."""
    piece = state.piece[index]
    derive(rules, state, piece, piece.lasting | piece.passing)
    at = first_ability(rules, piece, _AS_ENTERS)
    while at:
        push(state, rules.ability[at].step, index).urgent = 1
        at = next_ability(rules, piece, _AS_ENTERS, at)
    if comes_tapped(rules, state, index) or rule_total(rules, state, book.ENTER_TAPPED, index):
        entry_marks |= marks.TAPPED
    piece.zone = BOARD
    piece.marks |= entry_marks | marks.ENTERING | marks.NEW * (rules.face[piece.face].new_in >> BOARD & 1)
    _notice(rules, state, piece)
    state.entering = state.dirty = 1


@inlined
def comes_tapped(rules: Rulebook, state: State, index: int) -> bool:
    """True if a piece's own abilities would have it enter tapped now."""
    piece, judge = state.piece[index], scratch(FRAME)
    at = first_ability(rules, piece, _ENTERS_TAPPED)
    while at:
        speak_for(judge, state, index)
        if holds(rules, state, judge, rules.ability[at].needs):
            return True
        at = next_ability(rules, piece, _ENTERS_TAPPED, at)
    return False


@part
def announce_entries(rules: Rulebook, state: State) -> None:
    """Let everything see the permanents that have entered."""
    state.entering = 0
    for index in range(state.pieces):
        piece = state.piece[index]
        if piece.marks & marks.ENTERING:
            piece.marks ^= marks.ENTERING
            if piece.marks & marks.TAPPED and rule_total(rules, state, book.ENTER_UNTAPPED, index):
                piece.marks ^= marks.TAPPED
                state.dirty = 1
            fire(rules, state, book.ENTERS, index, 1)


@part
def can_reveal(rules: Rulebook, state: State) -> bool:
    """True if a card is left to reveal. Once only the bottom is left, this changes `state` to take cards from there.

    The state does not hold the order of the bottom, so it is then taken to be random.
    """
    if state.unseen > state.prizes:
        return True
    kinds = 0
    for kind in range(rules.kinds):
        kinds += state.bottom[kind] > 0
        state.shuffled[kind], state.bottom[kind] = state.bottom[kind], 0
    state.unseen, state.prizes, state.bottoms = state.bottoms, 0, 0
    state.inexact |= kinds > 1
    return kinds > 0


@inlined
def top_card(state: State) -> int:
    """The index of the top card of the library, which must be known."""
    index = state.pieces - 1
    while state.piece[index].zone != TOP or state.piece[index].place:
        index -= 1
    return index


@part
def put_back(rules: Rulebook, state: State) -> None:
    """The cards that are still shown go back on top, the last one first."""
    while True:
        last = NONE
        for index in range(state.pieces):
            piece = state.piece[index]
            if piece.zone == SHOWN and (last == NONE or piece.place >= state.piece[last].place):
                last = index
        if last == NONE:
            return
        move(rules, state, last, TOP)


@part
def shuffle(rules: Rulebook, state: State) -> None:
    while state.tops:
        move(rules, state, top_card(state), LIBRARY)
    if state.bottoms:
        for kind in range(rules.kinds):
            state.shuffled[kind] += state.bottom[kind]
            state.bottom[kind] = 0
    state.unseen, state.bottoms = state.unseen + state.bottoms, 0


@inlined
def _drop(state: State, index: int) -> None:
    """The last piece takes the place of this one."""
    state.pieces -= 1
    state.piece[index] = state.piece[state.pieces]
    for other in range(state.pieces):
        if state.piece[other].host == index:
            state.piece[other].host = NONE
        elif state.piece[other].host == state.pieces:
            state.piece[other].host = index


@part
def tidy(rules: Rulebook, state: State) -> None:
    """Drop the pieces that nothing can see any more. Others get new indexes, so no ability may be in progress."""
    state.untidy = 0
    for index in range(state.pieces - 1, -1, -1):
        piece = state.piece[index]
        piece.marks &= ~marks.EQUIPPED
        if piece.zone == BOARD:
            if piece.host != NONE and state.piece[piece.host].zone != BOARD:
                piece.host = NONE
            continue
        forget_the_board(rules, state, piece)
        if piece.host != NONE and not (piece.zone == EXILE and state.piece[piece.host].zone == BOARD):
            piece.host = NONE
        marked = piece.marks or piece.changes or piece.host != NONE
        useless = piece.zone == GONE or not (marked or rules.face[piece.face].kept >> piece.zone & 1)
        if useless and (not rules.told or state.pieces > MAX_PIECES - marks.ROOM_FOR_CARDS):
            _drop(state, index)
    for index in range(state.pieces):
        if state.piece[index].host != NONE:
            state.piece[state.piece[index].host].marks |= marks.EQUIPPED
