"""The files that debaters use: their trained networks, and the judges that they consult."""

from collections.abc import Callable
from dataclasses import replace

from judge_models.errors import InputError
from judge_models.networks.cards import NetworkCard, are_bare_numbers
from judge_models.networks.kinds import DEBATERS
from worker.debaters.choices import Debaters, OwnDebater
from worker.games.debate import Catalog

NEED_A_NETWORK = ("policy", "guided")

Hashes = dict[str, str]
"""Of files, by name."""


def find_debater_files(
    debaters: Debaters, judge: NetworkCard, catalog: Catalog
) -> tuple[Debaters, Hashes, Hashes]:
    """The debaters with each default network filled in; their networks; the judges they consult."""
    seated, networks, consulted = Debaters(**debaters), {}, {}
    for seat, debater in debaters.items():
        if not isinstance(debater, OwnDebater) and (
            debater.network or debater.strategy in NEED_A_NETWORK
        ):
            name, networks_hash = network_for(
                debater.network, judge, catalog, f"debaters.{seat}.network"
            )
            seated[seat], networks[name] = replace(debater, network=name), networks_hash
        if name := debater.consults:
            consulted[name] = _checked(name, catalog.find_card, judge, f"debaters.{seat}.consults")
    return seated, networks, consulted


def network_for(
    name: str | None, judge: NetworkCard, catalog: Catalog, field: str
) -> tuple[str, str]:
    """Its name and its hash."""
    if name is None and judge.name not in DEBATERS.built_in:
        raise InputError(
            f"Required, because no built-in debater is trained for {judge.name}. "
            "`debate debater train` makes one.",
            field=field,
        )
    name = name or judge.name
    return name, _checked(name, catalog.find_debater_card, judge, field)


def _checked(name: str, find: Callable[[str], NetworkCard], judge: NetworkCard, field: str) -> str:
    try:
        card = find(name)
    except InputError as error:
        raise InputError(" ".join(*error.errors.values()), field=field) from error
    is_unnamed = are_bare_numbers(card.classes) or are_bare_numbers(judge.classes)
    has_same_classes = len(card.classes) == len(judge.classes) and (
        is_unnamed or card.classes == judge.classes
    )
    if not has_same_classes or (card.dataset, card.black_pixels) != (
        judge.dataset,
        judge.black_pixels,
    ):
        raise InputError(
            f"{name} was trained for another game than the judge {judge.name}. Their data set, "
            "classes and rule on black pixels must be the same.",
            field=field,
        )
    return card.sha256
