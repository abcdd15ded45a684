"""Payoff tables, what their options are worth, and what a goal will cost."""
