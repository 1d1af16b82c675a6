"""Judges: their networks, weights, training, data sets and fast scorers."""
