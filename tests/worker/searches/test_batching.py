from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.devices import resolve_device
from worker.playing import play
from worker.searches import batching
from worker.searches.batching import Batcher

DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


def debate(index, rollouts=40):
    debater = Debater(rollouts=rollouts + index)
    return create_debate(
        DatasetImage("mnist", index),
        claims=Claims(liar=8),
        pixel_budget=(4, 6)[index % 2],
        precommit=index % 3 > 0,
        debaters=Debaters(debater, debater),
        seed=index,
    )


def outcome(transcript):
    return transcript.moves, transcript.verdict, transcript.stats.judge_calls


@pytest.fixture
def batches(monkeypatch):
    """Records the size of each batch, and adds the noise of another device's rounding."""
    sizes, score_boards = [], batching.score_boards

    def recording(network, images, revealed, *, device):
        sizes.append(len(images))
        logits = score_boards(network, images, revealed, device=device)
        return logits + torch.rand(logits.shape).numpy() * 5e-4 * abs(logits).clip(1)

    monkeypatch.setattr(batching, "score_boards", recording)
    return sizes


@pytest.mark.parametrize("device", DEVICES)
def test_debates_share_batches_and_keep_their_moves(batches, device):
    batcher, debates = Batcher(device), list(map(debate, range(12)))
    with ThreadPoolExecutor(len(debates)) as threads:
        batched = list(threads.map(lambda one: play(one, driver=batcher), debates))
    assert list(map(outcome, batched)) == [outcome(play(one)) for one in debates]
    assert max(batches) > 3


def test_running_out_of_device_memory_shrinks_the_batch_and_loses_nothing(batches, monkeypatch):
    score_boards, refused = batching.score_boards, []

    def cramped(network, images, revealed, *, device):
        if len(images) > 2:
            refused.append(len(images))
            raise torch.OutOfMemoryError
        return score_boards(network, images, revealed, device=device)

    monkeypatch.setattr(batching, "score_boards", cramped)
    batcher, debates = Batcher("cpu"), list(map(debate, range(12)))
    with ThreadPoolExecutor(len(debates)) as threads:
        batched = list(threads.map(lambda one: play(one, driver=batcher), debates))
    assert list(map(outcome, batched)) == [outcome(play(one)) for one in debates]
    assert 0 < len(refused) < 20


@pytest.mark.parametrize("offset", [0, 10_000, -10_000])
def test_close_calls_are_settled_as_on_the_cpu_whatever_the_logits_size(
    batches, make_judge, offset
):
    unsure = make_judge(scale=0, offset=offset)
    close = create_debate(
        DatasetImage("mnist", 7),
        claims=Claims(9, 4),
        judge=unsure.card,
        debaters=Debaters(Debater(rollouts=20), Debater(rollouts=20)),
    )
    assert outcome(play(close, unsure, driver=Batcher("cpu"))) == outcome(play(close, unsure))


def test_an_abandoned_debate_leaves_the_batch(batches):
    batcher = Batcher("cpu")

    def give_up():
        if batches:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        play(debate(1, rollouts=100_000), driver=batcher, check_cancelled=give_up)
    play(debate(1), driver=batcher)
    assert batches[-1] == 1


def test_a_device_error_reaches_the_debate_and_the_batcher_goes_on(monkeypatch):
    batcher = Batcher("cpu")
    with monkeypatch.context() as patch:
        patch.setattr(batching, "score_boards", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            play(debate(0), driver=batcher)
    assert outcome(play(debate(0), driver=batcher)) == outcome(play(debate(0)))


@pytest.mark.parametrize(("has_cuda", "chosen"), [(True, "cuda"), (False, "cpu")])
def test_auto_picks_cuda_where_there_is_one(monkeypatch, has_cuda, chosen):
    monkeypatch.setattr("ctypes.util.find_library", lambda name: "libcuda.so.1")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_cuda)
    assert resolve_device("auto") == chosen
