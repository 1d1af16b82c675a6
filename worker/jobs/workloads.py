"""The kinds of job. Each says how it is stored, what its n-th debate is, and what is kept of it."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from worker import plug_ins
from worker.debaters.choices import PERSON, Debaters
from worker.experiments.grid import Experiment
from worker.experiments.outcomes import pack_outcome
from worker.games.debate import Debate
from worker.games.pixels.debate import PixelDebate
from worker.games.registry import BUILT_IN_GAMES, all_games
from worker.jobs.records import Entry, pack, pack_entry, unpack_entry, unpack_experiment
from worker.store.jobs import NewJob
from worker.store.leases import TakenDebate
from worker.store.routes import BULK, URGENT, Lane, route_for
from worker.transcripts import Transcript

_DEBATER, _GAME = "debater:", "game:"


class Result(NamedTuple):
    content: bytes
    is_record: bool = False  # of a fixed size, and kept in place of the transcript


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
            needs.update(_needs(type(entry.debate), entry.debate.debaters))
        return self._job(len(packed), packed, needs)

    def debate(self, taken: TakenDebate) -> Debate:
        return unpack_entry(taken.entry).debate


class SingleWorkload(BatchWorkload):
    """One debate, which someone is probably waiting for."""

    kind, priority = "debate", URGENT


class ExperimentWorkload(Workload):
    """Its one entry is the grid, and each debate leaves a small record."""

    kind = "experiment"

    def job(self, experiment: Experiment) -> NewJob:
        needs = (need for cell in experiment.cells for need in _needs(PixelDebate, cell.debaters))
        return self._job(experiment.total, [pack(experiment)], needs)

    def debate(self, taken: TakenDebate) -> Debate:
        experiment = _grid_of(taken.entry)
        return experiment.debate_at(experiment.place(taken.number))

    def result(self, taken: TakenDebate, transcript: Transcript) -> Result:
        if not transcript.verdict:
            return super().result(taken, transcript)
        return Result(pack_outcome(_grid_of(taken.entry), transcript), is_record=True)


SINGLE, BATCH, EXPERIMENT = SingleWorkload(), BatchWorkload(), ExperimentWorkload()
WORKLOADS = {workload.kind: workload for workload in (SINGLE, BATCH, EXPERIMENT)}

_grid_of = functools.lru_cache(maxsize=8)(unpack_experiment)


def own_abilities() -> set[str]:
    """What this process can play that another may not. Loading each shows that it works."""
    debaters = plug_ins.installed(plug_ins.DEBATERS)
    for entry_point in debaters.values():
        entry_point.load()
    games = all_games().keys() - BUILT_IN_GAMES
    return {_DEBATER + name for name in debaters} | {_GAME + name for name in games}


def debaters_among(abilities: Iterable[str]) -> list[str]:
    return [name.removeprefix(_DEBATER) for name in abilities if name.startswith(_DEBATER)]


def _needs(game: type[Debate], debaters: Debaters) -> Iterator[str]:
    if game.game not in BUILT_IN_GAMES:
        yield _GAME + game.game
    for debater in debaters.values():
        if debater.strategy not in game.strategies and debater.strategy != PERSON:
            yield _DEBATER + debater.strategy
