"""Debates, transcripts and experiments as the bytes that the store holds."""

import zlib
from typing import Any, NamedTuple, TypeVar

import msgspec

from worker.debaters.choices import Debaters
from worker.experiments.grid import AnyExperiment, experiment_type
from worker.games.debate import Debate
from worker.games.fields import once_per_class
from worker.games.registry import DEFAULT_GAME, game_of
from worker.transcripts import Transcript


class Entry(NamedTuple):
    """A debate as it was submitted."""

    debate: Debate
    metadata: bytes = b"{}"  # JSON, so that it comes back exactly as it was sent
    custom_id: str | None = None


class _StoredEntry(msgspec.Struct):
    debate: msgspec.Raw
    metadata: bytes
    custom_id: str | None
    game: str = DEFAULT_GAME
    variant: str = ""


class _OfGame(msgspec.Struct):
    game: str = DEFAULT_GAME


Record = TypeVar("Record")

_encode = msgspec.msgpack.Encoder().encode


def pack(record: Transcript | AnyExperiment | Debate | _StoredEntry) -> bytes:
    # Records are about a kilobyte, and setting up zlib's usual window costs more than using it.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=4)
    return compressor.compress(_encode(record)) + compressor.flush()


def pack_entry(entry: Entry) -> bytes:
    debate = msgspec.Raw(_encode(entry.debate))
    kind = entry.debate.game, entry.debate.variant
    return pack(_StoredEntry(debate, entry.metadata, entry.custom_id, *kind))


def unpack_entry(packed: bytes) -> Entry:
    stored = _decoder(_StoredEntry)(zlib.decompress(packed))
    debate = _decoder(game_of(stored.game, stored.variant or None))(stored.debate)
    return Entry(debate, stored.metadata, stored.custom_id)


def unpack_experiment(packed: bytes) -> AnyExperiment:
    return unpack(experiment_type(unpack(_OfGame, packed).game), packed)


def unpack_transcript(debate: Debate, packed: bytes | None) -> Transcript:
    return unpack(debate.transcript_type, packed) if packed else debate.transcript_type()


def unpack(kind: type[Record], packed: bytes) -> Record:
    record: Record = _decoder(kind)(zlib.decompress(packed))
    return record


@once_per_class
def _decoder(kind: type) -> Any:
    # Debaters are the one type here that msgspec does not know.
    return msgspec.msgpack.Decoder(kind, dec_hook=lambda _, seats: Debaters.from_json(seats)).decode
