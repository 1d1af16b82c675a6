"""One folder a game. `rules.py` and `debate.py` say what every game provides."""
