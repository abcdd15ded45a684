"""Cards, decks, costs, each game's rules, deck formats and card data."""
