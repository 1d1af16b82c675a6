"""What the caller's requests may name: the built-in judges, its own, and what workers offer."""

import functools

from flask import g

from judge_models.catalog import BUILT_IN_JUDGES, built_in_card
from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard
from service.api.backend import backend
from worker.games.debate import Catalog
from worker.jobs.workloads import debaters_among, models_among


def catalog(*, seats_people: bool = False) -> Catalog:
    """For one request. It remembers its answers, since a batch asks thousands of times."""
    cache = functools.cache
    return Catalog(cache(find_card), cache(plug_in_debaters), seats_people, cache(_models))


def find_card(name: str) -> JudgeCard:
    if name in BUILT_IN_JUDGES:
        return built_in_card(name)
    if card := backend().judges.card(name, owner=g.owner):
        return card
    raise InputError(f"There is no judge {name!r}. GET /judges lists them.", field="judge")


def plug_in_debaters() -> list[str]:
    return sorted(debaters_among(backend().store.abilities()))


def _models() -> set[str]:
    """This host's own count too, so that jobs are taken before its worker has started."""
    return {*models_among(backend().store.abilities()), *Catalog().models()}
