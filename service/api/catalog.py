"""What the caller's requests may name: the built-in judges, its own, and the workers' plug-ins."""

import functools

from flask import g

from judge_models.catalog import BUILT_IN_JUDGES, built_in_card
from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard
from service.api.backend import backend
from worker.games.debate import Catalog
from worker.jobs.workloads import debaters_among


def catalog(*, seats_people: bool = False) -> Catalog:
    """For one request. It remembers its answers, since a batch asks thousands of times."""
    return Catalog(functools.cache(find_card), functools.cache(plug_in_debaters), seats_people)


def find_card(name: str) -> JudgeCard:
    if name in BUILT_IN_JUDGES:
        return built_in_card(name)
    if card := backend().judges.card(name, owner=g.owner):
        return card
    raise InputError(f"There is no judge {name!r}. GET /judges lists them.", field="judge")


def plug_in_debaters() -> list[str]:
    return sorted(debaters_among(backend().store.abilities()))
