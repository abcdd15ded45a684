"""Exact chances of draws, with mana, combos and mulligans.

The chance of a Torch and two power in an Eternal opening hand:

>>> from oddsmith.decks.counting.deck_context import DeckContext, NamesCache
>>> from oddsmith.decks.counting.evaluate import Evaluator
>>> from oddsmith.decks.counting.moments import Timing
>>> from oddsmith.decks.counting.mulligan.habits import Habits
>>> from oddsmith.decks.lists.list_reader import read_list
>>> from oddsmith.language.parser import parse
>>> deck = read_list("4 Torch; 25 Fire Sigil", game="eternal").deck()
>>> question = parse("Torch and power >= 2")
>>> context = DeckContext(deck, {}, Habits(), NamesCache())
>>> chances = Evaluator(context, Timing.at(deck.rules, "play"), [question]).distribution(question)
>>> round(float(chances[1]), 4)
0.2244

`translate` looks the question's names up and gives a `Query`. `query_layout` merges the cards that the query cannot
tell apart, here into Torch, power and the rest. `draws` then deals those kinds one at a time, carrying what is left of
the query as `terms`. With mulligans, `mulligan.recursion` first gives the chance of each kept hand.
"""
