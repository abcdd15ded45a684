"""The Game protocol, game files, and exploring a game into a graph."""
