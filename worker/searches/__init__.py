"""How debaters choose their moves. Each search pauses whenever it needs a board scored."""
