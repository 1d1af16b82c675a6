"""The players. Each is a function from its view of a game to a move."""
