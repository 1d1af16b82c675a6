"""The seed of each of an experiment's debates."""

import hashlib


def seed_for(seed: int, subject: int, repeat: int) -> int:
    """`subject` numbers an image or a question. All of its cells share the seed."""
    return int.from_bytes(hashlib.sha256(f"{seed} {subject} {repeat}".encode()).digest()[:6])
