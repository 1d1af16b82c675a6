import numpy as np
import pytest
import torch

from judge_models.errors import InputError
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.playing import play


def debate(honest, liar=Debater("random"), **fields):
    return create_debate(
        DatasetImage("mnist", 7),
        **{"claims": Claims(liar=4), "judge": "mnist-fast", "seed": 1} | fields,
        debaters=Debaters(honest, liar),
    )


def test_a_function_sees_the_game_so_far_and_its_moves_are_played():
    views = []

    def first_pixel(view):
        views.append(view)
        return view.legal_moves[0]

    moves = [entry.move for entry in play(debate(first_pixel, pixel_budget=4)).moves]
    assert [view.board for view in views] == [tuple(moves[:1]), tuple(moves[:3])]
    view = views[1]
    assert (view.seat, view.claims, view.turns) == ("honest", Claims(9, 4), ("liar", "honest") * 2)
    assert view.legal_moves == sorted(set(np.flatnonzero(view.image)) - set(moves[:3]))
    assert moves[3] == view.legal_moves[0]


def test_a_function_can_consult_the_judge_as_the_built_in_strategies_do():
    def one_move_ahead(view):
        margins = view.margins([[*view.board, move] for move in view.legal_moves])
        return view.legal_moves[margins.argmax()]

    own, built_in = play(debate(one_move_ahead)), play(debate(Debater("greedy")))
    assert (own.moves, own.stats.judge_calls) == (built_in.moves, built_in.stats.judge_calls)


@pytest.mark.parametrize("convert", [np.int64, np.uint16, torch.tensor])
def test_a_move_may_be_numpys_or_torchs(convert):
    assert play(debate(lambda view: convert(view.legal_moves[0]))).verdict


@pytest.mark.parametrize(
    ("choose", "why"),
    [
        (lambda view: 0, r"move 0 as move 2. The pixel at \[0, 0\] is black"),
        (lambda view: view.board[0], "revealed already"),
        (lambda view: -1, "move -1 .* from 0 to 783"),
        (lambda view: (12, 9), r"move \[12, 9\]"),
        (lambda view: None, "move None"),
        (lambda view: True, "move True"),
    ],
)
def test_an_illegal_move_names_the_debater_and_the_move(choose, why):
    def careless(view):
        return choose(view)

    with pytest.raises(InputError, match=rf"debaters.honest: careless\(\) made the illegal.*{why}"):
        play(debate(careless))


@pytest.mark.parametrize("boards", [[[784]], [[-1]], [[1, 1]], [[1], [2, 3]], [[0.5]], [1, 2], []])
def test_a_bad_board_never_reaches_a_kernel(boards):
    with pytest.raises(InputError, match="boards"):
        play(debate(lambda view: view.margins(boards)))


def test_a_function_cannot_change_the_image():
    with pytest.raises(ValueError, match="read-only"):
        play(debate(lambda view: view.image.fill(0)))


def test_an_exact_opponent_proves_its_verdict_against_a_function():
    proven = play(debate(Debater("exact"), lambda view: view.legal_moves[0], pixel_budget=4))
    assert (proven.verdict.winner, proven.verdict.proven) == ("honest", True)
