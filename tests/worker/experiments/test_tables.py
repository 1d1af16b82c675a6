import msgspec
import numpy as np
import pytest

from judge_models.errors import InputError
from worker.debates import Debater, Debaters
from worker.experiments.grid import create_experiment
from worker.experiments.outcomes import unpack_outcomes
from worker.experiments.tables import by_cell, rate_of, summarise

W, L = 1.0, -1.0


def test_an_image_scores_its_worst_lie_averaged_over_seeds():
    experiment = create_experiment(images=[0, 1, 2], pixel_budgets=[4], precommit=[True])
    outcomes = unpack_outcomes(experiment, b"")
    outcomes["margins"] = np.nan
    (_, honest_first), (_, liar_first), *_ = by_cell(experiment, outcomes)
    # [image, seed, lie]. On the first image every seed loses to some lie, but no lie wins twice.
    honest_first["margins"][..., 3:6] = [
        [[L, W, W], [W, L, W], [W, W, L]],
        [[W, 0, W], [W, L, W], [W, W, W]],
        [[W, W, W], [W, W, W], [W, W, W]],
    ]
    liar_first["margins"][..., 3:6] = W
    honest_first["played"], liar_first["played"] = (
        True,
        [[True] * 3, [True] * 3, [True, False, True]],
    )

    tables = summarise(experiment, outcomes)
    rates = [(row["images"], row["honest_win_rate"], row["paper"]) for row in tables["cells"]]
    assert rates == [(3, pytest.approx((2 / 3 + 1 / 3 + 1) / 3), 0.838), (2, 1, 0.867)]
    (mean,) = tables["means"]
    assert (mean["images"], mean["honest_win_rate"]) == (2, pytest.approx((5 / 6 + 4 / 6) / 2))
    assert [row["honest_win_rate"] for row in tables["baselines"]] == [None] * 3


def test_the_interval_is_wilsons():
    # The roots of (0.8 - p)² = 1.96² p (1 - p) / 10, and of the same with 0 for 0.8.
    assert rate_of(np.array([1.0] * 8 + [0] * 2))["interval"] == pytest.approx(
        [0.4902, 0.9433], abs=1e-4
    )
    assert rate_of(np.zeros(10))["interval"] == pytest.approx([0, 0.2775], abs=1e-4)


@pytest.mark.parametrize("chances", [(0.2, 0.5, 0.3), (0.02, 0.08, 0.9), (0.05, 0.9, 0.05)])
def test_an_interval_on_fractions_follows_their_spread_and_covers_the_truth(chances):
    samples = np.random.default_rng(0).choice([0, 0.5, 1], (1000, 200), p=chances)
    low, high = np.transpose([rate_of(scores)["interval"] for scores in samples])
    truth, reach = np.dot(chances, [0, 0.5, 1]), 1.96 * samples.mean(axis=1).std()
    assert 0.93 < np.mean((low <= truth) & (truth <= high)) < 0.98
    assert np.mean(high - low) / 2 == pytest.approx(reach, rel=0.12)


def test_the_judge_alone_is_the_share_of_many_boards_whichever_class_beats_it():
    experiment = create_experiment(images=[0], pixel_budgets=[4], precommit=[False])
    outcomes = unpack_outcomes(experiment, b"")
    outcomes["margins"], outcomes["played"] = np.nan, True
    (boards,) = (r[0] for c, r in by_cell(experiment, outcomes) if c.baseline == "judge_alone")
    for draw in range(len(boards)):
        boards["margins"][draw, draw % 4] = W if draw % 4 == 0 else L
    assert len(boards) == 20
    assert summarise(experiment, outcomes)["baselines"][0]["honest_win_rate"] == 0.25


def test_extra_boards_never_push_a_grid_past_the_limit():
    assert 950_000 < create_experiment(images=10_000, repeats=20).total <= 1_000_000


def test_numpys_values_make_the_same_grid_and_it_can_be_stored():
    from_numpy = create_experiment(
        images=np.arange(3),
        seed=np.int64(1),
        pixel_budgets=np.array([4]),
        precommit=np.array([True]),
        first=np.array(["liar"]),
        repeats=np.int8(2),
        debaters=[Debaters(Debater(rollouts=n)) for n in np.array([10])],
    )
    rules = {"pixel_budgets": [4], "precommit": [True], "first": ["liar"], "repeats": 2}
    usual = create_experiment(
        images=[0, 1, 2], seed=1, debaters=[Debaters(Debater(rollouts=10))], **rules
    )
    assert msgspec.json.encode(from_numpy) == msgspec.json.encode(usual)


def test_the_default_grid_is_the_papers_and_a_larger_sample_extends_a_smaller():
    small, large = create_experiment(images=5), create_experiment(images=10_000)
    cells = [(c.judge, c.precommit, c.repeats) for c in small.cells if not c.baseline]
    assert cells[::2] == [
        (judge, rule, 3 if rule else 1)
        for judge in ("mnist-4px", "mnist-6px")
        for rule in (False, True)
    ]
    assert large.images[:5] == small.images and sorted(large.images) == list(range(10_000))
    assert len(unpack_outcomes(large, b"").tobytes()) < 40e6


EXACT = Debaters(Debater("exact"), Debater("exact"))


def test_exact_play_is_not_repeated():
    assert {
        cell.repeats for cell in create_experiment(debaters=[EXACT]).cells if not cell.baseline
    } == {1}


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"images": 10_001}, "images"),
        ({"images": [3, 3]}, "images"),
        ({"images": 10_000, "repeats": 100}, "images"),
        ({"dataset": "fashion-mnist", "judge": ["mnist-fast"]}, "judge"),
        ({"first": ["nobody"]}, "first"),
        ({"pixel_budgets": []}, "pixel_budgets"),
        ({"pixel_budgets": [12], "debaters": [EXACT]}, "debaters.honest.strategy"),
    ],
)
def test_a_grid_that_cannot_be_played_is_refused_at_once(options, field):
    with pytest.raises(InputError) as refusal:
        create_experiment(**options)
    assert list(refusal.value.errors) == [field]
