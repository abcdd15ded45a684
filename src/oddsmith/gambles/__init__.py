"""Payoff tables, their comparison, and goals."""
