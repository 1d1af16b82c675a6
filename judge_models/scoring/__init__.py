"""Scoring boards: compiled for a CPU, or with torch on any device."""
