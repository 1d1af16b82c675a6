"""The architectures that a judge may have, and the files that hold their weights."""
