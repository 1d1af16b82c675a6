"""The HTTP API and the `debate` command. The API process imports neither torch nor Numba."""
