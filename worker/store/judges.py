"""The judges that users have added. Workers on any host fetch their weights from here."""

from typing import Literal

import msgspec

from judge_models.networks.cards import JudgeCard
from worker.store import keys
from worker.store.connection import Connection

_decode_card = msgspec.json.Decoder(JudgeCard).decode


class JudgeStore:
    """`owner` names whose judges they are. To anyone else, a judge does not exist."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(
        self, card: JudgeCard, content: bytes, *, owner: str, max_judges: int
    ) -> Literal["created", "repeated", "conflict", "full"]:
        self._connection.check_takes_jobs()
        outcome: Literal["created", "repeated", "conflict", "full"] = self._connection.run(
            "add_judge",
            msgspec.json.encode(card),
            content,
            patiently=True,
            owner=owner,
            name=card.name,
            sha256=card.sha256,
            max_judges=max_judges,
        ).decode()
        return outcome

    def card(self, name: str, *, owner: str) -> JudgeCard | None:
        card = self._connection.redis.hget(keys.JUDGES % owner, name)
        return _decode_card(card) if card else None

    def cards(self, *, owner: str) -> list[JudgeCard]:
        cards = map(_decode_card, self._connection.redis.hvals(keys.JUDGES % owner))
        return sorted(cards, key=lambda card: card.name)

    def content(self, sha256: str) -> bytes | None:
        content: bytes | None = self._connection.redis.get(keys.WEIGHTS % sha256)
        return content
