"""Experiments on debates in words, with the baselines that the field reports."""
