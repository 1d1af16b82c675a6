"""A depth-first proof of who wins from a position, under perfect play.

The side to move wins if any move wins, so a position needs one good move from the winner and
every move from the loser. Order decides the cost: each depth tries first what last won there.

Here a *move* is an index into the items hidden after the opening, and *depth* counts the moves
made since. A position's key numbers its set of moves exactly, so the tables cannot confuse two.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import implements, inlined, unsigned
from judge_models.scoring.scorers import Board
from worker.games.reveal import rules
from worker.games.reveal.proof_sizes import boards_to_prove
from worker.games.reveal.rules import RevealGame
from worker.searches.stepping import FINISHED, resume
from worker.searches.transpositions import (
    UNSEEN,
    TranspositionTable,
    empty_table,
    look_up,
    remember,
)

_honest_wins = inlined(rules.honest_wins)

_STATE = np.dtype(
    [
        ("start", np.int64),  # the depth of the position to prove
        ("depth", np.int64),
        ("asking", np.bool_),
        ("honest_wins", np.bool_),  # the answer
    ],
    align=True,
)


class Proof(NamedTuple):
    board: Board  # [turns], the opening and then the board that needs scoring
    items: NDArray[np.int64]  # [moves]
    honest_turns: NDArray[np.bool_]  # [depths]
    line: NDArray[np.int64]  # [depths], the moves that lead to the position in hand
    made: NDArray[np.bool_]  # [moves], those in the line
    order: NDArray[np.int16]  # [depths, moves]
    tried: NDArray[np.int64]  # [depths + 1], how far along its order each depth is
    binomials: NDArray[np.uint64]  # [depths + 1, moves]: [k, n] is n choose k
    smaller_sets: NDArray[np.uint64]  # [depths + 1], how many sets have fewer moves
    # Two tables, so that the many positions near the end cannot push out the costly ones.
    tables: tuple[TranspositionTable, TranspositionTable]  # the earlier depths, then the last two
    state: NDArray[Any]  # [1] of _STATE


def start_proof(game: RevealGame, best_for_honest: NDArray[np.int64]) -> Proof:
    """`best_for_honest` lists the items hidden after the opening. The liar's is its reverse."""
    turns, count = game.turns[len(game.opening) :], len(best_for_honest)
    honest_turns = game.honest_turns[len(game.opening) :]
    board = np.zeros(len(game.turns), np.int64)
    board[: len(game.opening)] = game.opening
    moves, sizes = np.arange(count, dtype=np.int16), range(len(turns) + 1)
    return Proof(
        board=board,
        items=best_for_honest,
        honest_turns=honest_turns,
        line=np.zeros(len(turns), np.int64),
        made=np.zeros(count, np.bool_),
        order=np.where(honest_turns[:, None], moves, moves[::-1]),
        tried=np.zeros(len(sizes), np.int64),
        binomials=np.array([[math.comb(n, k) for n in range(count)] for k in sizes], np.uint64),
        smaller_sets=np.cumsum([0, *(math.comb(count, k) for k in sizes[:-1])], dtype=np.uint64),
        tables=(
            empty_table(16 * boards_to_prove(count, turns[:-2])),
            empty_table(4 * boards_to_prove(count, turns)),
        ),
        state=np.zeros(1, _STATE),
    )


def aim_at(proof: Proof, moves: list[int]) -> None:
    """Make the next search prove the position after these moves. The tables carry over."""
    proof.line[: len(moves)] = moves
    proof.made[:] = False
    proof.made[moves] = True
    proof.state[0] = (len(moves), len(moves), False, False)


@implements(resume, Proof)
def _resume(proof: Proof, margin: float) -> tuple[int, int]:
    state, end = proof.state[0], len(proof.line)
    depth = state["depth"]
    # `winner` is for the position in hand: 1 for honest, 0 for the liar, or UNSEEN while open.
    winner = (
        _settle(proof, depth, _honest_wins(margin)) if state["asking"] else _enter(proof, depth)
    )
    while True:
        if winner != UNSEEN:
            if depth == state["start"]:
                state["honest_wins"] = winner
                return FINISHED
            depth -= 1
            proof.made[unsigned(proof.line[depth])] = False
            if winner == proof.honest_turns[depth]:
                _promote(proof.order[depth], proof.tried[depth] - 1)
                _settle(proof, depth, winner == 1)
            else:
                winner = UNSEEN
        elif depth == end:
            state["depth"], state["asking"] = depth, True
            _lay_out_board(proof)
            return len(proof.board), len(proof.board) - 1
        elif _make_next_move(proof, depth):
            depth += 1
            winner = _enter(proof, depth)
        else:
            winner = _settle(proof, depth, not proof.honest_turns[depth])


@inlined
def _enter(proof: Proof, depth: int) -> int:
    proof.tried[depth] = 0
    return look_up(proof.tables[_table(proof, depth)], _key(proof, depth))


@inlined
def _settle(proof: Proof, depth: int, honest_won: bool) -> int:
    remember(proof.tables[_table(proof, depth)], _key(proof, depth), honest_won)
    return 1 if honest_won else 0


@inlined
def _make_next_move(proof: Proof, depth: int) -> bool:
    for place in range(proof.tried[depth], len(proof.made)):
        move = proof.order[depth, unsigned(place)]
        if not proof.made[unsigned(move)]:
            proof.line[depth], proof.made[unsigned(move)] = move, True
            proof.tried[depth] = place + 1
            return True
    return False


@inlined
def _promote(order: NDArray[np.int16], place: int) -> None:
    move = order[place]
    for later in range(place, 0, -1):
        order[later] = order[later - 1]
    order[0] = move


@inlined
def _lay_out_board(proof: Proof) -> None:
    """The item that is likeliest to change goes last, so the scorer can keep the others."""
    board, end = proof.board, len(proof.line)
    for depth in range(end):
        board[len(board) - end + depth] = proof.items[unsigned(proof.line[depth])]
    # A first try usually wins, and then it is the move before it that changes.
    if end > 1 and proof.tried[end - 1] == 1:
        board[-1], board[-2] = board[-2], board[-1]


@inlined
def _table(proof: Proof, depth: int) -> int:
    return 1 if depth >= len(proof.line) - 1 else 0


@inlined
def _key(proof: Proof, depth: int) -> np.uint64:
    """The set's place in the combinatorial number system, above a bit for the winner."""
    number = proof.smaller_sets[depth] + np.uint64(1)
    for this in range(unsigned(depth)):
        rank = 1
        for other in range(unsigned(depth)):
            rank += proof.line[other] < proof.line[this]
        number += proof.binomials[unsigned(rank), unsigned(proof.line[this])]
    key: np.uint64 = number << np.uint64(1) | np.uint64(1)
    return key
