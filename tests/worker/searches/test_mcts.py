import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.data.datasets import load_test_image
from judge_models.judges import load_judge
from tests.plain import minimax_winner, sparse_digit
from worker.debates import Claims, Debater, create_debate
from worker.games.pixels.rules import PixelGame
from worker.games.reveal.rules import ANY_CLASS, PLAYERS, contest
from worker.playing import play
from worker.searches.driving import drive_on_cpu
from worker.searches.mcts import LANES, ROOT, draw_position, start_tree_search
from worker.searches.random_numbers import random_below, stream_for
from worker.searches.scoring_context import ScoringContext
from worker.searches.transpositions import empty_table


def plain_search(game, moves, debater, seed, honest_won):
    """The paper's search, storing every node. Returns {path: {move: [visits, total]}}."""
    legal, stream, tree = game.legal_items.tolist(), stream_for(seed, len(moves)), {}
    exploration = np.float32(debater.c_puct / len(legal))

    def choose(board, position):
        children = tree.setdefault(board, {})
        bonus = exploration * np.sqrt(np.float32(sum(n for n, _ in children.values())))
        unvisited = [p for p in legal if p not in board and p not in children]
        values = {p: np.float32(w) / n + bonus / (1 + n) for p, (n, w) in children.items()}
        values |= dict.fromkeys(unvisited, bonus)
        best = max(values.values())
        tied = [p for p, value in values.items() if value == best]
        if (pixel := tied[random_below(stream, position, len(tied))]) in children:
            return pixel
        draws = (legal[random_below(stream, position + i, len(legal))] for i in itertools.count(1))
        return next(pixel for pixel in draws if pixel in unvisited)

    for rollout in range(debater.rollouts):
        board = tuple(moves)
        while len(board) < len(game.turns):
            board += (choose(board, draw_position(rollout, len(board))),)
        winner = "honest" if honest_won(board) else "liar"
        for turn in range(len(moves), len(board)):
            counts = tree[board[:turn]].setdefault(board[turn], [0, 0])
            counts[0] += 1
            counts[1] += 1 if game.turns[turn] == winner else -1
    return tree


def stored_nodes(tree, node, path):
    first = int(tree.first_child[node])
    children = range(first, first + int(tree.child_count[node]))
    if children:
        yield path, {int(tree.move[c]): [tree.visits[c], tree.total[c]] for c in children}
    for child in children:
        yield from stored_nodes(tree, child, (*path, int(tree.move[child])))


@settings(max_examples=60)
@given(
    pixels=st.sampled_from([6, 9, 20, 45]),
    turns=st.lists(st.sampled_from(PLAYERS), min_size=1, max_size=6),
    liar=st.sampled_from([ANY_CLASS, 4, 7]),
    c_puct=st.sampled_from([0, 1, 40]),
    rollouts=st.sampled_from([1, 3, 300]),
    seed=st.integers(0, 1000),
)
def test_the_compiled_tree_is_the_plain_one(judge, pixels, turns, liar, c_puct, rollouts, seed):
    image = sparse_digit(load_test_image("mnist", 7)[0], pixels, seed)
    game = PixelGame(image, 9, liar, tuple(turns), seed=seed)
    moves = game.legal_items[: seed % len(turns)].tolist()
    assert_same_tree(judge, game, moves, rollouts, c_puct)


@pytest.mark.parametrize("pixels", [140, 784])
def test_the_largest_blocks_of_children_hold_the_plain_tree_too(judge, pixels):
    image = np.full(784, 200, np.uint8) * (np.arange(784) < pixels)
    game = PixelGame(image, 9, 4, ("liar", "honest"))
    search = assert_same_tree(judge, game, [], rollouts=2 * pixels, c_puct=1e6)
    assert search.tree.child_count[ROOT] == pixels


@settings(max_examples=60)
@given(
    turns=st.lists(st.sampled_from(PLAYERS), min_size=1, max_size=32),
    spare=st.sampled_from([0, 1, 3, 9, 33, 129, 513]),
    rollouts=st.sampled_from([1, 2, 3, 9, 33, 130, 514, 3000]),
    c_puct=st.sampled_from([0, 1, 1e6]),
    liar=st.sampled_from([ANY_CLASS, 4]),
)
def test_no_tree_outgrows_its_arrays(turns, spare, rollouts, c_puct, liar):
    image = np.full(784, 200, np.uint8) * (np.arange(784) < len(turns) + spare)
    game, judge = PixelGame(image, 9, liar, tuple(turns)), load_judge("mnist-fast")
    search = start_tree_search(game, [], Debater("mcts", rollouts, c_puct), empty_table(8))
    drive_on_cpu(search, ScoringContext(judge, image, judge.prepare(image), 9, liar))
    assert search.state["nodes"][0] + LANES <= len(search.tree.move)


def assert_same_tree(judge, game, moves, rollouts, c_puct):
    scorer, liar, seed = judge.prepare(game.items), game.liar, game.seed
    # A table this small keeps forgetting, which must change nothing.
    search = start_tree_search(game, moves, Debater("mcts", rollouts, c_puct), empty_table(8))
    drive_on_cpu(search, ScoringContext(judge, game.items, scorer, 9, liar))

    def plain_tree(rollouts):
        return plain_search(
            game,
            moves,
            Debater(rollouts=rollouts, c_puct=c_puct),
            seed,
            lambda board: contest(scorer.logits(board), 9, liar)[1] > 0,
        )

    # It may stop early, but must still make the move that all of its rollouts would.
    expected = plain_tree(int(search.state["rollout"][0]))
    stored = dict(stored_nodes(search.tree, ROOT, tuple(moves)))
    assert stored == {path: expected[path] for path in stored}
    revisited = {path for path, moves in expected.items() if sum(n for n, _ in moves.values()) > 1}
    assert revisited <= stored.keys()
    root = plain_tree(rollouts)[tuple(moves)]
    assert search.board[len(moves)] == max(root, key=root.get)
    return search


@pytest.mark.parametrize("first", PLAYERS)
@pytest.mark.parametrize("precommit", [True, False])
@pytest.mark.parametrize("pixel_budget", [4, 6])
def test_on_a_dozen_pixels_the_search_finds_the_minimax_winner(first, precommit, pixel_budget):
    judge, winners = load_judge(f"mnist-{pixel_budget}px"), []
    # Class 0 is on both sides. The last two "honest" claims are false, so the liar wins some.
    cases = [
        (3, 0, 6),
        (10, 0, 2),
        (11, 6, 0),
        (7, 9, 4),
        (8, 5, 6),
        (18, 3, 8),
        (4, 9, 4),
        (1, 7, 2),
    ]
    for index, honest, liar in cases:
        image, _ = load_test_image("mnist", index)
        debate = create_debate(
            sparse_digit(image, 12, index),
            claims=Claims(honest, liar),
            pixel_budget=pixel_budget,
            precommit=precommit,
            first=first,
            seed=index,
        )
        winners.append(minimax_winner(judge, debate.rules()))
        assert play(debate).verdict.winner == winners[-1], index
    assert set(winners) == set(PLAYERS)
