"""The most that one experiment may ask."""

MAX_CELLS = 500
MAX_DEBATES = 1_000_000
