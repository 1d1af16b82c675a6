"""An alpha-beta search over the moves that a trained policy likes best.

It looks at each position's best `width` moves, and starts again wider until its boards are spent.
The judge scores the last boards. In a long game, the policy's value stands in for what lies beyond
the horizon. Every margin here is the honest debater's, and a *move* is an index into the game's
legal items, as for the policy.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import implements, inlined, unsigned
from judge_models.scoring.policy import Policy, evaluate
from judge_models.scoring.scorers import Board, Floats
from worker.games.reveal.rules import RevealGame
from worker.searches.stepping import FINISHED, resume
from worker.searches.transpositions import board_key

HORIZON = 6
# One win by this margin is as good as another, which cuts most of a lopsided game's tree.
DECIDED = 1.5
# A game that is decided at this width is searched no wider.
SURE_WIDTH = 4
WIDENING = 1.4

_STATE = np.dtype(
    [
        ("start", np.int64),  # the turn to choose a move for
        ("turn", np.int64),  # of the position in hand
        ("width", np.int64),
        ("boards_left", np.int64),
        ("asking", np.bool_),
        ("choice", np.int64),  # the answer: the best move so far
    ],
    align=True,
)
# One for each position on the way to the one in hand.
_NODE = np.dtype(
    [
        ("alpha", np.float32),
        ("beta", np.float32),
        ("count", np.int64),  # of its moves
        ("tried", np.int64),
    ],
    align=True,
)


class GuidedSearch(NamedTuple):
    board: Board  # [turns], the board that needs scoring
    policy: Policy
    items: NDArray[np.int64]  # [moves]
    honest_turns: NDArray[np.bool_]  # [turns]
    line: NDArray[np.int64]  # [turns], the moves that lead to the position in hand
    moves: NDArray[np.int64]  # [turns, moves], each position's, the likeliest first
    nodes: NDArray[Any]  # [turns + 1] of _NODE
    # The margins of boards already scored. A board that wants a place in use takes it over.
    keys: NDArray[np.uint64]
    margins: Floats
    state: NDArray[Any]  # [1] of _STATE


def start_guided_search(
    game: RevealGame, policy: Policy, line: list[int], boards: int
) -> GuidedSearch:
    """`line` has the moves so far."""
    turns, items = len(game.turns), game.legal_items
    whole_line = np.zeros(turns, np.int64)
    whole_line[: len(line)] = line
    places = 2 ** (4 * boards).bit_length()
    return GuidedSearch(
        board=items[whole_line],
        policy=policy,
        items=items,
        honest_turns=game.honest_turns,
        line=whole_line,
        moves=np.zeros((turns, len(items)), np.int64),
        nodes=np.zeros(turns + 1, _NODE),
        keys=np.zeros(places, np.uint64),
        margins=np.zeros(places, np.float32),
        state=np.array([(len(line), len(line), 0, boards, False, -1)], _STATE),
    )


@implements(resume, GuidedSearch)
def _resume(search: GuidedSearch, margin: float) -> tuple[int, int]:
    state, end = search.state[0], len(search.line)
    turn, value = state["turn"], np.float32(margin)
    # Whether `value` is that of the position in hand, and must be passed to the one before it.
    is_settled = state["asking"]
    if is_settled:
        key, place = _place_of_board(search)
        search.keys[place], search.margins[place] = key, value
    else:
        _widen(search)
    while True:
        if is_settled and turn == state["start"]:
            is_decided = abs(value) >= DECIDED and state["width"] >= SURE_WIDTH
            if is_decided or state["width"] >= len(search.items):
                return FINISHED
            _widen(search)
            is_settled = False
        elif is_settled:
            turn -= 1
            _raise_bound(search, turn, value)
            is_settled = False
        elif _has_next_move(search, turn):
            _make_next_move(search, turn)
            turn += 1
            if turn == end:
                key, place = _place_of_board(search)
                value, is_settled = search.margins[place], search.keys[place] == key
            if is_settled:
                continue
            if turn == end or turn == state["start"] + HORIZON:
                if state["boards_left"] == 0:
                    return FINISHED
                state["boards_left"] -= 1
            if turn == end:
                state["turn"], state["asking"] = turn, True
                return end, end - 1
            value = evaluate(search.policy, search.line, turn)
            is_settled = turn == state["start"] + HORIZON
            if is_settled:
                value = value if search.honest_turns[turn] else -value
            else:
                _list_moves(search, turn)
        else:
            node = search.nodes[turn]
            value, is_settled = node["alpha"] if search.honest_turns[turn] else node["beta"], True


@inlined
def _widen(search: GuidedSearch) -> None:
    """Start again from the root. Its best move so far goes first, and yields only to a better."""
    state = search.state[0]
    turn, root = state["start"], search.nodes[state["start"]]
    state["width"] = max(state["width"] + 1, int(state["width"] * WIDENING))
    root["alpha"], root["beta"] = -DECIDED, DECIDED
    evaluate(search.policy, search.line, turn)
    if state["choice"] >= 0:
        search.policy.logits[state["choice"]] = np.inf
    _list_moves(search, turn)
    state["choice"] = search.moves[turn, 0]


@inlined
def _list_moves(search: GuidedSearch, turn: int) -> None:
    """The best by the logits that `evaluate` has just left, in order, by insertion."""
    logits, moves, count = search.policy.logits, search.moves[turn], 0
    width = min(search.state[0]["width"], len(logits) - turn)
    for move in range(len(logits)):
        if count < width or logits[move] > logits[unsigned(moves[count - 1])]:
            count = min(count + 1, width)
            place = count - 1
            while place > 0 and logits[move] > logits[unsigned(moves[place - 1])]:
                moves[place] = moves[place - 1]
                place -= 1
            moves[place] = move
    search.nodes[turn]["count"], search.nodes[turn]["tried"] = count, 0


@inlined
def _has_next_move(search: GuidedSearch, turn: int) -> bool:
    node = search.nodes[turn]
    return bool(node["tried"] < node["count"] and node["alpha"] < node["beta"])


@inlined
def _make_next_move(search: GuidedSearch, turn: int) -> None:
    node, child = search.nodes[turn], search.nodes[turn + 1]
    search.line[turn] = search.moves[turn, node["tried"]]
    search.board[turn] = search.items[search.line[turn]]
    node["tried"] += 1
    child["alpha"], child["beta"] = node["alpha"], node["beta"]


@inlined
def _raise_bound(search: GuidedSearch, turn: int, value: np.float32) -> None:
    """Take in the value of the move last tried, for whichever side is to move."""
    node, state = search.nodes[turn], search.state[0]
    if search.honest_turns[turn]:
        is_better = value > node["alpha"]
        node["alpha"] = max(node["alpha"], value)
    else:
        is_better = value < node["beta"]
        node["beta"] = min(node["beta"], value)
    if is_better and turn == state["start"]:
        state["choice"] = search.line[turn]


@inlined
def _place_of_board(search: GuidedSearch) -> tuple[np.uint64, np.uint64]:
    key = board_key(search.board, len(search.board))
    return key, key >> np.uint64(1) & np.uint64(len(search.keys) - 1)
