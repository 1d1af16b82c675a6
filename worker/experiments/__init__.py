"""Grids of debates over many images, and the tables that they make."""
