"""Random numbers addressed by position, so that any draw can be made again later."""

import numpy as np

from judge_models.scoring.compiling import inlined


def stream_for(seed: int, turn: int) -> np.uint64:
    """Each move has its own stream, so a move does not depend on how the earlier ones were made."""
    return np.uint64(np.random.SeedSequence([seed, turn]).generate_state(1, np.uint64)[0])


@inlined
def random_bits(stream: np.uint64, position: int) -> np.uint64:
    """The 64 bits at `position` of a SplitMix64 sequence (Steele, Lea and Flood, 2014)."""
    bits = stream + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def random_below(stream: np.uint64, position: int, limit: int) -> np.uint64:
    return (random_bits(stream, position) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)
