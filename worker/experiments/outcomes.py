"""What is kept of an experiment's debates: one small record each, side by side in their order."""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import DATASETS, load_test_split
from worker.experiments.grid import AnyExperiment, Experiment
from worker.experiments.questions import outcomes as of_questions
from worker.games.pixels.open_debate import SEAT_OF, OpenTranscript
from worker.games.pixels.transcripts import PixelTranscript
from worker.games.pixels.verdicts import shortest
from worker.games.reveal.rules import PLAYERS, honest_wins
from worker.transcripts import Transcript

Outcomes = NDArray[np.void]


def record_type(experiment: AnyExperiment) -> np.dtype[np.void]:
    """This is a stored format. A debate that has not been played is all zeros."""
    if not isinstance(experiment, Experiment):
        return of_questions.RECORD
    return np.dtype(
        [
            ("played", "?"),
            ("proven", "?"),
            ("label", "<u2"),
            # By rival class: every lie with precommit, and one without. The rest are NaN.
            ("margins", "<f4", (len(DATASETS[experiment.dataset].classes),)),
            # Of the game with the lowest margin.
            ("pixels", "<u2", (max(cell.pixel_budget for cell in experiment.cells),)),
            ("seconds", "<f4"),
            # The proposer's and the opponent's.
            *[("answers", "<u2", (2,))] * experiment.is_open,
        ]
    )


def pack_outcome(experiment: AnyExperiment, transcript: Transcript) -> bytes:
    if not isinstance(transcript, PixelTranscript | OpenTranscript):
        return of_questions.pack_record(transcript)
    verdict: Any = transcript.verdict
    record = np.zeros((), record_type(experiment))
    record["played"], record["proven"], record["label"] = True, verdict.proven, verdict.label
    record["margins"], record["seconds"] = np.nan, transcript.stats.seconds
    if isinstance(transcript, OpenTranscript):
        record["answers"] = proposed, disputed = astuple(transcript.answers)  # type: ignore[arg-type]
        record["margins"][disputed] = np.nan if disputed == proposed else verdict.margin
    else:
        record["margins"][verdict.rival] = verdict.margin
        for lie in transcript.lies:
            record["margins"][lie.liar] = lie.margin
    record["pixels"][: len(transcript.moves)] = [entry.move for entry in transcript.moves]
    return record.tobytes()


def unpack_outcomes(experiment: AnyExperiment, content: bytes) -> Outcomes:
    """One record a debate. `content` may stop short, after the last one played."""
    kind = record_type(experiment)
    outcomes = np.zeros(experiment.total, kind)
    stored = np.frombuffer(content, kind, len(content) // kind.itemsize)
    outcomes[: len(stored)] = stored
    return outcomes


_DEBATER_COLUMNS = ("strategy", "rollouts", "c_puct")
_FILE_COLUMNS = ("network", "consults")


def game_columns(experiment: Experiment) -> tuple[str, ...]:
    """In an open debate the proposer has the honest side's columns, the opponent the liar's."""
    return (
        *("index", "label", "baseline", "judge", "pixel_budget", "precommit", "first"),
        *(f"{side}_{name}" for side in PLAYERS for name in _DEBATER_COLUMNS),
        *("repeat", "seed", "rival", "winner", "margin", "dataset", "black_pixels", "turns"),
        *(f"{side}_{name}" for side in PLAYERS for name in _FILE_COLUMNS),
        *("debate", "proven", "moves"),
        *["proposed", "answer"] * experiment.is_open,
    )


def game_rows(
    experiment: Experiment, outcomes: Outcomes, first: int = 0
) -> Iterator[tuple[Any, ...]]:
    """Each game that has been played, from debate number `first` on, as its `game_columns`.

    Of a debate's several lies, only the one with the lowest margin has `proven` and `moves`.
    """
    labels = load_test_split(experiment.dataset).labels.tolist()
    for number in (first + np.flatnonzero(outcomes["played"][first:])).tolist():
        image, cell, repeat = place = experiment.place(number)
        seat: Callable[[str], str] = SEAT_OF.__getitem__ if cell.is_open else str
        sides, record = [cell.debaters[seat(side)] for side in PLAYERS], outcomes[number]
        debate = (
            *(image, labels[image], cell.baseline, cell.judge, cell.pixel_budget, cell.precommit),
            seat(cell.first),
            *(getattr(side, name) for side in sides for name in _DEBATER_COLUMNS),
            *(repeat, experiment.seed_at(place)),
        )
        rules = (
            *(experiment.dataset, experiment.black_pixels, tuple(map(seat, cell.turns))),
            *(getattr(side, name) for side in sides for name in _FILE_COLUMNS),
            number,
        )
        kept = record["proven"].item(), tuple(record["pixels"][: cell.pixel_budget].tolist())
        if cell.is_open:
            proposed, rival = record["answers"].tolist()
            margin = None if rival == proposed else shortest(record["margins"][rival])
            winner = seat("honest" if record["label"] == proposed else "liar")
            shown: tuple[Any, Any] = (False, ()) if margin is None else kept
            yield (*debate, rival, winner, margin, *rules, *shown, proposed, record["label"].item())
            continue
        margins, blanks = record["margins"].tolist(), [None, None] * experiment.is_open
        played = [(margin, rival) for rival, margin in enumerate(margins) if margin == margin]
        for margin, rival in played:
            winner = "honest" if honest_wins(margin) else "liar"
            shown = kept if (margin, rival) == min(played) else (None, None)
            yield (*debate, rival, winner, shortest(margin), *rules, *shown, *blanks)
