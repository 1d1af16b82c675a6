"""The judges that the caller may use: the built-in ones, and those added with its key."""

import re

from flask import g

from judge_models.catalog import BUILT_IN_JUDGES, built_in_card
from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard
from service.api.backend import backend

JUDGE_NAME = re.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def find_card(name: str) -> JudgeCard:
    if name in BUILT_IN_JUDGES:
        return built_in_card(name)
    # A batch names the same judge thousands of times.
    cards: dict[str, JudgeCard | None] = g.setdefault("cards", {})
    if name not in cards:
        cards[name] = backend().judges.card(name, owner=g.owner)
    if card := cards[name]:
        return card
    raise InputError(f"There is no judge {name!r}. GET /judges lists them.", field="judge")
