"""The judges and debaters that users have added. Workers on any host fetch them from here."""

from typing import Literal

import msgspec

from judge_models.networks.cards import NetworkCard
from judge_models.networks.kinds import FileKind
from worker.store import keys
from worker.store.connection import Connection

_decode_card = msgspec.json.Decoder(NetworkCard).decode


class NetworkStore:
    """`owner` names whose they are. To anyone else, they do not exist."""

    def __init__(self, connection: Connection, kind: FileKind) -> None:
        self._connection, self._kind = connection, kind

    def add(
        self, card: NetworkCard, content: bytes, *, owner: str, most: int
    ) -> Literal["created", "repeated", "conflict", "full"]:
        self._connection.check_takes_jobs()
        outcome: Literal["created", "repeated", "conflict", "full"] = self._connection.run(
            "add_network",
            msgspec.json.encode(card),
            content,
            patiently=True,
            cards=self._cards_key(owner),
            name=card.name,
            sha256=card.sha256,
            most=most,
        ).decode()
        return outcome

    def card(self, name: str, *, owner: str) -> NetworkCard | None:
        card = self._connection.redis.hget(self._cards_key(owner), name)
        return _decode_card(card) if card else None

    def cards(self, *, owner: str) -> list[NetworkCard]:
        cards = map(_decode_card, self._connection.redis.hvals(self._cards_key(owner)))
        return sorted(cards, key=lambda card: card.name)

    def content(self, sha256: str) -> bytes | None:
        content: bytes | None = self._connection.redis.get(keys.WEIGHTS % sha256)
        return content

    def _cards_key(self, owner: str) -> str:
        return keys.CARDS % (self._kind.noun, owner)
