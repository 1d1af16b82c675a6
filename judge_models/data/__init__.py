"""Data sets, and the arrays, tables, pictures and text in users' files."""
