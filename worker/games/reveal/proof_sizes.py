"""How large a proof will be, and which are too large to start."""

import math
from collections.abc import Sequence

from judge_models.errors import InputError
from judge_models.networks.architectures import ARCHITECTURES, EMBEDDINGS
from worker.games.reveal.rules import PLAYERS, Player


def boards_to_prove(pixels: int, turns: Sequence[Player]) -> int:
    """About how many boards a proof scores, with these turns to come and pixels still hidden.

    The winner needs one good reply to every set of pixels that the loser might reveal.
    """
    most_turns = max(map(turns.count, PLAYERS))
    return math.comb(pixels, min(most_turns, pixels // 2))


def check_proof_fits(
    pixels: int, turns: Sequence[Player], *, opening: int, architecture: str, field: str
) -> None:
    """`pixels` and `turns` include the `opening`'s."""
    limit, hidden, to_come = (
        ARCHITECTURES[architecture].max_proof_boards,
        pixels - opening,
        turns[opening:],
    )
    boards = boards_to_prove(hidden, to_come)
    if boards <= limit:
        return
    budget = max(n for n in range(len(to_come)) if boards_to_prove(hidden, to_come[:n]) <= limit)
    longer_opening = min(
        n for n in range(len(turns) + 1) if boards_to_prove(pixels - n, turns[n:]) <= limit
    )
    remedies = [f"a pixel_budget of {opening + budget}", f"an opening of {longer_opening} moves"]
    if boards <= EMBEDDINGS.max_proof_boards:
        remedies.append("an embeddings judge such as mnist-fast")
    raise InputError(
        f"An exact proof of {len(to_come)} moves among {hidden} pixels would score about "
        f"{boards:,} boards, and the limit for this judge is {limit:,}. "
        f"What would fit: {', or '.join(remedies)}.",
        field=field,
    )
