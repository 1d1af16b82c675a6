"""Compiled searches of the reveal game. Each pauses whenever it needs a board scored."""
