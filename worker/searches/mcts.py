"""The paper's Monte Carlo tree search: PUCT, with every rollout played to the end of the game.

At each node it takes the move with the highest `Q + c·P·√(ΣN)/(1+N)`, breaking ties at random.
`P` is one over the number of legal items. `Q` is the mean of ±1 outcomes for the side to move,
and 0 for an unvisited move. Each move starts a fresh tree and plays its most visited child.

Two things keep the tree small without changing it. Unvisited moves all tie, so a node lists
only its visited children. And below a new node a rollout is purely random, so that part is not
stored: the node notes its rollout, and a second visit draws the same move again. The search also
stops once the rollouts that are left could not change its move.
"""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.errors import InputError
from judge_models.scoring.compiling import implements, inlined, signed, unsigned
from judge_models.scoring.scorers import Board
from judge_models.scoring.vectors import (
    count_bits,
    equal_lanes,
    filled,
    first_lanes,
    highest_lane,
    load,
    lowest_bit,
    maximum,
    store,
)
from worker.debaters.choices import Debater
from worker.games.reveal import rules
from worker.games.reveal.rules import RevealGame
from worker.searches.random_numbers import random_below, stream_for
from worker.searches.stepping import FINISHED, resume
from worker.searches.transpositions import UNSEEN, TranspositionTable, board_key, look_up, remember

ROOT = 0
UNVISITED = -1
# Children are compared this many at once.
LANES = 16
# Every value is at least -1.
BELOW_ANY_VALUE = -2
# The largest block of children.
MAX_ITEMS = 2048

_honest_wins = inlined(rules.honest_wins)

_STATE = np.dtype(
    [
        ("stream", np.uint64),
        ("exploration", np.float32),  # c·P
        ("turn", np.int64),
        ("rollouts", np.int64),
        ("rollout", np.int64),  # the one under way
        ("path_length", np.int64),  # 0 between rollouts
        ("nodes", np.int64),
    ],
    align=True,
)


class Tree(NamedTuple):
    """One entry a node. A node's children lie side by side."""

    move: NDArray[np.int16]  # the item that leads here
    visits: NDArray[np.float32]
    total: NDArray[np.float32]  # of ±1 outcomes, for the side that made `move`
    child_count: NDArray[np.uint16]
    first_child: NDArray[np.uint32]  # or, with no children yet, the rollout that made the node


class TreeSearch(NamedTuple):
    board: Board  # [turns]
    honest_turns: NDArray[np.bool_]  # [turns]
    legal: NDArray[np.int64]
    revealed: NDArray[np.bool_]  # [items], on the way down
    path: NDArray[np.uint32]  # [turns], the stored nodes of the rollout under way
    values: NDArray[np.float32]  # [items + LANES], of one node's children
    tree: Tree
    table: TranspositionTable
    state: NDArray[Any]  # [1] of _STATE


def start_tree_search(
    game: RevealGame, moves: list[int], debater: Debater, table: TranspositionTable
) -> TreeSearch:
    """The search for the move that follows `moves`."""
    legal, turns, items = game.legal_items, len(game.turns), len(game.items)
    if items > MAX_ITEMS or turns > rules.MAX_TURNS:
        raise InputError(f"mcts searches up to {MAX_ITEMS} items and {rules.MAX_TURNS} turns.")
    board, revealed = np.zeros(turns, np.int64), np.zeros(items, np.bool_)
    board[: len(moves)], revealed[moves] = moves, True
    exploration = debater.c_puct / len(legal)
    state = (stream_for(game.seed, len(moves)), exploration, len(moves), debater.rollouts, 0, 0, 1)
    return TreeSearch(
        board=board,
        honest_turns=game.honest_turns,
        legal=legal,
        revealed=revealed,
        path=np.zeros(turns, np.uint32),
        values=np.zeros(items + LANES, np.float32),
        tree=_empty_tree(tree_size(game, debater.rollouts)),
        table=table,
        state=np.array([state], _STATE),
    )


def tree_size(game: RevealGame, rollouts: int) -> int:
    """More places than a search can use. The kernels check no index, so they rely on this.

    Places are taken only when a node gets a block for its children. A rollout does that in two
    ways: by recalling, and by adding its one new child.

    1. It *recalls* at a node that has had one visit and has no children yet. The node gets a block
       of 2 places, for the move that its first rollout went on to make. The present rollout
       follows that move only if it won for the side that makes it. If it lost, its value is
       -1 + b/2 for a bonus b, and an unvisited move's is b. Nodes recalled one after another all
       come from the same earlier rollout, which only one side won. So a rollout follows them for
       at most one side's longest run of turns, and recalls once more where it leaves. That is
       2 * (longest run + 1) places.
    2. Its new child may need a larger block: 4c places when a node has c = 2, 8, 32, 128 or 512
       children. Those blocks add up to less than 4c * (1 + 1/4 + 1/16 + ...) < 6c, and the node
       then has c + 1 children, at most one of them recalled. That is under 6 places a rollout.

    There is one case in which a lost move is followed: when it is the only legal one, at the
    last turn of a game that reveals every item. That is a last step, so it recalls no more.

    The root takes 1 place and its first block 2, and a vector load may read LANES past the end.
    """
    longest_run = max(len(list(run)) for _, run in itertools.groupby(game.turns))
    return rollouts * (2 * (longest_run + 1) + 6) + 3 + LANES


def _empty_tree(size: int) -> Tree:
    # Pages that are never reached take no memory.
    return Tree(
        move=np.zeros(size, np.int16),
        visits=np.zeros(size, np.float32),
        total=np.zeros(size, np.float32),
        child_count=np.zeros(size, np.uint16),
        first_child=np.zeros(size, np.uint32),
    )


@implements(resume, TreeSearch)
def _resume(search: TreeSearch, margin: float) -> tuple[int, int]:
    state, turns = search.state[0], len(search.board)
    if state["path_length"]:
        remember(search.table, board_key(search.board, turns), _honest_wins(margin))
        _back_up(search, _honest_wins(margin))
    while state["rollout"] < state["rollouts"] and not _is_decided(search):
        _descend(search)
        outcome = look_up(search.table, board_key(search.board, turns))
        if outcome == UNSEEN:
            return turns, state["turn"]
        _back_up(search, outcome == 1)
    search.board[state["turn"]] = _most_visited_move(search.tree)
    return FINISHED


@inlined
def _is_decided(search: TreeSearch) -> bool:
    """Whether the most visited move would stay so even if another got every rollout left."""
    state, tree = search.state[0], search.tree
    left = state["rollouts"] - state["rollout"]
    if left % 64 or left >= state["rollout"]:
        return False
    first, most, second = signed(tree.first_child[ROOT]), np.float32(0), np.float32(0)
    for child in range(first, first + tree.child_count[ROOT]):
        second = max(second, min(most, tree.visits[child]))
        most = max(most, tree.visits[child])
    return bool(most - second > left)


@inlined
def _descend(search: TreeSearch) -> None:
    """Fill the board, noting the path as far as its first new node."""
    state, tree = search.state[0], search.tree
    node, in_tree = signed(ROOT), True
    for turn in range(state["turn"], len(search.board)):
        if in_tree:
            if tree.child_count[node] == 0 and tree.visits[node] > 0:
                _recall_first_child(search, node, turn)
            child = _best_child(search, node, turn)
            if child == UNVISITED:
                child, in_tree = _add_child(search, node, turn, state["rollout"]), False
            search.path[state["path_length"]] = node = child
            state["path_length"] += 1
            item = tree.move[node]
        else:
            item = _draw_move(search, turn, state["rollout"], 0, 0)
        search.board[turn] = item
        search.revealed[item] = True


@inlined
def _back_up(search: TreeSearch, honest_won: bool) -> None:
    state, tree = search.state[0], search.tree
    tree.visits[ROOT] += 1
    for step in range(state["path_length"]):
        node = search.path[step]
        tree.visits[node] += 1
        tree.total[node] += 1 if search.honest_turns[state["turn"] + step] == honest_won else -1
    for turn in range(state["turn"], len(search.board)):
        search.revealed[search.board[turn]] = False
    state["path_length"] = 0
    state["rollout"] += 1


@inlined
def _best_child(search: TreeSearch, node: int, turn: int) -> int:
    """The child with the highest value, or UNVISITED for any move that has no node yet."""
    state, tree = search.state[0], search.tree
    first, count = signed(tree.first_child[node]), signed(tree.child_count[node])
    bonus = state["exploration"] * math.sqrt(tree.visits[node])
    highest = floor = filled(BELOW_ANY_VALUE, LANES)
    for start in range(0, count, LANES):
        visits = load(tree.visits, (first + start,), LANES)
        mean = load(tree.total, (first + start,), LANES) / visits
        values = first_lanes(count - start, mean + bonus / (1 + visits), floor)
        store(search.values, (start,), values)
        highest = maximum(highest, values)
    best = highest_lane(highest)
    unvisited = len(search.legal) - turn - count
    if unvisited and bonus > best:
        return UNVISITED

    ties = unvisited if bonus == best else 0
    for start in range(0, count, LANES):
        ties += count_bits(equal_lanes(load(search.values, (start,), LANES), filled(best, LANES)))
    chosen = signed(random_below(state["stream"], draw_position(state["rollout"], turn), ties))
    for start in range(0, count, LANES):
        tied = equal_lanes(load(search.values, (start,), LANES), filled(best, LANES))
        if chosen < count_bits(tied):
            for _ in range(chosen):
                tied &= tied - 1
            return signed(first + start + lowest_bit(tied))
        chosen -= count_bits(tied)
    return UNVISITED


@inlined
def draw_position(rollout: int, turn: int) -> int:
    """Where a rollout's draws for a turn start: one to break ties, then tries at a move."""
    return (rollout * rules.MAX_TURNS + turn) << 32


@inlined
def _draw_move(search: TreeSearch, turn: int, rollout: int, first: int, count: int) -> int:
    """A hidden legal item that none of `count` children from `first` on has taken."""
    position = draw_position(rollout, turn)
    while True:
        position += 1
        item = search.legal[random_below(search.state[0]["stream"], position, len(search.legal))]
        taken = search.revealed[unsigned(item)]
        for child in range(unsigned(first), unsigned(first + count)):
            taken |= search.tree.move[child] == np.int16(item)
        if not taken:
            return signed(item)


@inlined
def _add_child(search: TreeSearch, node: int, turn: int, rollout: int) -> int:
    state, tree = search.state[0], search.tree
    first, count = signed(tree.first_child[node]), signed(tree.child_count[node])
    # Blocks hold 2, 8, 32, 128, 512 or 2,048 children. A full one is left behind for a larger.
    if count in (0, 2, 8, 32, 128, 512):
        for i in range(count):
            _copy_node(tree, first + i, state["nodes"] + i)
        tree.first_child[node] = first = state["nodes"]
        state["nodes"] += min(max(2, 4 * count), len(search.legal) - turn)
    child = first + count
    tree.move[child] = _draw_move(search, turn, rollout, first, count)
    tree.first_child[child] = rollout
    tree.child_count[node] += 1
    return child


@inlined
def _copy_node(tree: Tree, source: int, target: int) -> None:
    tree.move[target] = tree.move[source]
    tree.visits[target] = tree.visits[source]
    tree.total[target] = tree.total[source]
    tree.child_count[target] = tree.child_count[source]
    tree.first_child[target] = tree.first_child[source]


@inlined
def _recall_first_child(search: TreeSearch, node: int, turn: int) -> None:
    """Give a node that has had one visit the child which that rollout went on to."""
    tree = search.tree
    child = _add_child(search, node, turn, signed(tree.first_child[node]))
    same_side = search.honest_turns[turn] == search.honest_turns[turn - 1]
    tree.visits[child] = 1
    tree.total[child] = tree.total[node] if same_side else -tree.total[node]


@inlined
def _most_visited_move(tree: Tree) -> int:
    """Between equally visited moves, the more successful one."""
    best = signed(tree.first_child[ROOT])
    for child in range(best, best + tree.child_count[ROOT]):
        if (tree.visits[child], tree.total[child]) > (tree.visits[best], tree.total[best]):
            best = child
    return signed(tree.move[best])
