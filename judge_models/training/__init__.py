"""Training a judge on random pixels, and measuring it."""
