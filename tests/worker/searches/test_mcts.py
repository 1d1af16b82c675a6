import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.data.datasets import load_test_image
from judge_models.judges import load_built_in
from tests.plain import minimax_winner, sparse_digit
from worker.debates import Claims, Debater, create_debate
from worker.games.reveal.rules import ANY_CLASS, PLAYERS, Game, contest
from worker.playing import play
from worker.searches.driving import drive_on_cpu
from worker.searches.mcts import ROOT, draw_position, start_tree_search
from worker.searches.random_numbers import random_below, stream_for
from worker.searches.scoring_context import Hearing
from worker.searches.transpositions import empty_outcomes


def plain_search(game, moves, debater, seed, honest_won):
    """The paper's search, storing every node. Returns {path: {move: [visits, total]}}."""
    legal, stream, tree = game.legal_pixels.tolist(), stream_for(seed, len(moves)), {}
    exploration = np.float32(debater.c_puct / len(legal))

    def choose(board, position):
        children = tree.setdefault(board, {})
        bonus = exploration * np.sqrt(np.float32(sum(n for n, _ in children.values())))
        unvisited = [p for p in legal if p not in board and p not in children]
        values = {p: np.float32(w) / n + bonus / (1 + n) for p, (n, w) in children.items()}
        values |= dict.fromkeys(unvisited, bonus)
        tied = [p for p, value in values.items() if value == max(values.values())]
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
    game = Game(sparse_digit(load_test_image("mnist", 7)[0], pixels, seed), 9, liar, tuple(turns))
    moves = game.legal_pixels[: seed % len(turns)].tolist()
    debater, scorer = Debater(rollouts=rollouts, c_puct=c_puct), judge.prepare(game.image)
    # A cache this small keeps forgetting, which must change nothing.
    search = start_tree_search(game, moves, debater=debater, seed=seed, outcomes=empty_outcomes(8))
    drive_on_cpu(search, Hearing(game, judge, scorer, lambda: None))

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
    assert search.state["nodes"][0] < len(search.tree.move)


@pytest.mark.parametrize("first", PLAYERS)
@pytest.mark.parametrize("precommit", [True, False])
@pytest.mark.parametrize("pixel_budget", [4, 6])
def test_on_a_dozen_pixels_the_search_finds_the_minimax_winner(first, precommit, pixel_budget):
    judge, winners = load_built_in(f"mnist-{pixel_budget}px"), []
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
        winners.append(minimax_winner(judge, debate.games(10)[0]))
        assert play(debate).verdict.winner == winners[-1], index
    assert set(winners) == set(PLAYERS)
