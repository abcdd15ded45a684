"""Games solved a turn at a time, storing only the states between turns.

In Yahtzee, the *outer* variables are the open boxes and the upper total, and the *inner* ones are the dice and the
rolls that are left. What a throw does depends only on the inner ones, so one graph of the turn serves every outer
state. Filling in threes with `[3,3,3,5,6]` is a few nodes of it, with terms in the outer variables:

    if count(open, 3):  pay 9,  then leave for  open = without(open, [3]), upper = min(63, upper + 9)

Many outer states, each a *lane* of an array, then go through that graph together. A game with no inner variables, such
as cornhole, is the case in which every move is a whole turn.

    turn_choice     which variables are inner ones; start here
    open_rules      a move's rule, with the outer variables left open
    turn_graph      the graph of one turn, built as far as some lane reaches
    stored_states   the outer states, as sorted keys
    turn_search     the pass forward, which finds them
    turn_order      the order in which to solve them
    merged_turn     the graph with equal nodes merged
    turn_sweep      the pass back where play never repeats: arrays of floats, and a bound on their error
    turn_iteration  the same sweep, repeated where play can return to a stored state
    swept_lanes     the values and the best moves inside a turn that was swept
    turn_product    the pass back for fractions and hard cycles: some lanes at a time, as a plain graph for `mdp`
    turn_solution   the choice of the pass back, and the answers
"""
