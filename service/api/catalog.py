"""What the caller's requests may name: the built-in networks, its own, and what workers offer."""

import functools

from flask import g

from judge_models.catalog import built_in_card
from judge_models.errors import InputError
from judge_models.networks.cards import NetworkCard
from judge_models.networks.kinds import DEBATERS, JUDGES, FileKind
from service.api.backend import backend
from worker.games.debate import Catalog
from worker.jobs.workloads import debaters_among, models_among


def catalog(*, seats_people: bool = False) -> Catalog:
    """For one request. It remembers its answers, since a batch asks thousands of times."""
    cache = functools.cache
    return Catalog(
        find_card=cache(find_card),
        find_debater_card=cache(functools.partial(find_card, kind=DEBATERS)),
        plug_in_debaters=cache(plug_in_debaters),
        seats_people=seats_people,
        models=cache(_models),
    )


def find_card(name: str, kind: FileKind = JUDGES) -> NetworkCard:
    if name in kind.built_in:
        return built_in_card(name, kind)
    if card := backend().networks[kind].card(name, owner=g.owner):
        return card
    problem = f"There is no {kind.noun} {name!r}. GET /{kind.noun}s lists them."
    raise InputError(problem, field=kind.field)


def plug_in_debaters() -> list[str]:
    return sorted(debaters_among(backend().store.abilities()))


def _models() -> set[str]:
    """This host's own count too, so that jobs are taken before its worker has started."""
    return {*models_among(backend().store.abilities()), *Catalog().models()}
