"""Training a debater on nothing but the verdicts of its debates with itself."""
