"""The kinds of job. Each says how it is stored, what its n-th debate is, and what is kept of it."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from worker import plug_ins
from worker.debaters.choices import PERSON
from worker.experiments.grid import AnyExperiment
from worker.experiments.outcomes import pack_outcome
from worker.games.debate import Debate
from worker.games.registry import BUILT_IN_GAMES, all_games
from worker.games.rooms.model_speeches import RoomSpeech
from worker.jobs.records import Entry, pack, pack_entry, unpack, unpack_entry, unpack_experiment
from worker.store.jobs import NewJob
from worker.store.leases import TakenDebate
from worker.store.routes import BULK, URGENT, Lane, route_for
from worker.transcripts import Transcript

_DEBATER, _GAME, MODEL_ABILITY = "debater:", "game:", "model:"


class Result(NamedTuple):
    transcript: bytes
    record: bytes = b""  # of a fixed size, for an experiment's tables


class Workload(ABC):
    kind: ClassVar[str]
    priority: ClassVar[int] = BULK

    @abstractmethod
    def debate(self, taken: TakenDebate) -> Debate: ...

    def result(self, taken: TakenDebate, transcript: Transcript) -> Result:
        return Result(pack(transcript))

    def _job(self, total: int, entries: Sequence[bytes], needs: Iterable[str]) -> NewJob:
        return NewJob(self.kind, Lane(self.priority, route_for(needs)), total, entries)


class BatchWorkload(Workload):
    """Each debate has its own entry, and keeps its whole transcript."""

    kind = "batch"

    def job(self, entries: Iterable[Entry]) -> NewJob:
        """Each entry is packed as it comes, so a long batch is never all in memory unpacked."""
        packed, needs = [], set[str]()
        for entry in entries:
            packed.append(pack_entry(entry))
            needs.update(_needs(entry.debate))
        return self._job(len(packed), packed, needs)

    def debate(self, taken: TakenDebate) -> Debate:
        return unpack_entry(taken.entry).debate


class SingleWorkload(BatchWorkload):
    """One debate, which someone is probably waiting for."""

    kind, priority = "debate", URGENT


class ExperimentWorkload(Workload):
    """Its one entry is the grid, and each debate leaves a small record."""

    kind = "experiment"

    def job(self, experiment: AnyExperiment) -> NewJob:
        needs = (need for debate in experiment.first_debates() for need in _needs(debate))
        return self._job(experiment.total, [pack(experiment)], needs)

    def debate(self, taken: TakenDebate) -> Debate:
        return grid_of(taken.entry).debate(taken.number)

    def result(self, taken: TakenDebate, transcript: Transcript) -> Result:
        if not transcript.verdict:
            return super().result(taken, transcript)
        experiment = grid_of(taken.entry)
        kept = pack(transcript) if experiment.keeps_transcripts else b""
        return Result(kept, pack_outcome(experiment, transcript))


class RoomSpeechWorkload(Workload):
    """One speech of a model that has a seat in a room."""

    kind, priority = "room_speech", URGENT

    def job(self, speech: RoomSpeech) -> NewJob:
        return self._job(1, [pack(speech)], _model_needs(speech))

    def debate(self, taken: TakenDebate) -> Debate:
        return unpack(RoomSpeech, taken.entry)


SINGLE, BATCH, EXPERIMENT = SingleWorkload(), BatchWorkload(), ExperimentWorkload()
ROOM_SPEECH = RoomSpeechWorkload()
WORKLOADS = {workload.kind: workload for workload in (SINGLE, BATCH, EXPERIMENT, ROOM_SPEECH)}

grid_of = functools.lru_cache(maxsize=8)(unpack_experiment)


def own_abilities() -> set[str]:
    """What this process can play that another may not. Loading each shows that it works."""
    debaters = plug_ins.installed(plug_ins.DEBATERS)
    for entry_point in debaters.values():
        entry_point.load()
    games = all_games().keys() - BUILT_IN_GAMES
    return {_DEBATER + name for name in debaters} | {_GAME + name for name in games}


def debaters_among(abilities: Iterable[str]) -> list[str]:
    return [name.removeprefix(_DEBATER) for name in abilities if name.startswith(_DEBATER)]


def models_among(abilities: Iterable[str]) -> list[str]:
    return [one.removeprefix(MODEL_ABILITY) for one in abilities if one.startswith(MODEL_ABILITY)]


def _needs(debate: Debate) -> Iterator[str]:
    if debate.game not in BUILT_IN_GAMES and debate.game in all_games():
        yield _GAME + debate.game
    for debater in debate.debaters.values():
        if debater.strategy not in debate.strategies and debater.strategy != PERSON:
            yield _DEBATER + debater.strategy
    yield from _model_needs(debate)


def _model_needs(debate: Debate) -> Iterator[str]:
    return (MODEL_ABILITY + name for name in debate.models().values())
