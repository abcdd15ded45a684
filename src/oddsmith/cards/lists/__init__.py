"""What the deck formats share, and the steps from a list's lines to its cards."""
