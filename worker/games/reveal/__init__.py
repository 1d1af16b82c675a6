"""Debaters take turns revealing hidden items to a judge that sees nothing else."""
