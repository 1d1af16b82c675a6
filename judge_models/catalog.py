"""The judges and debaters that ship with the package."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from judge_models.errors import InputError
from judge_models.networks.cards import NetworkCard, read_network_file
from judge_models.networks.kinds import JUDGES, FileKind

BUILT_IN_JUDGES = JUDGES.built_in


def names_a_file(name: str) -> bool:
    return bool(Path(name).suffix) or Path(name).name != name


def built_in_path(name: str, kind: FileKind = JUDGES) -> Path:
    if name not in kind.built_in:
        raise InputError(
            f"There is no {kind.noun} {name!r}. The built-in ones are: {', '.join(kind.built_in)}.",
            field=kind.field,
        )
    return Path(__file__).parent / kind.folder / f"{name}.safetensors"


@cache
def built_in_card(name: str, kind: FileKind = JUDGES) -> NetworkCard:
    return read_network_file(name, built_in_path(name, kind).read_bytes(), kind)[0]


def local_card(name_or_file: str, kind: FileKind = JUDGES) -> NetworkCard:
    """A file's card is named by its path, by which a debate in this process finds it again."""
    if not names_a_file(name_or_file):
        return built_in_card(name_or_file, kind)
    path = Path(name_or_file)
    if not path.is_file():
        raise InputError(f"There is no file {path}.", field=kind.field)
    return replace(_card_in(path.resolve(), path.stat().st_mtime_ns, kind), name=name_or_file)


@cache
def _card_in(path: Path, changed_at: int, kind: FileKind) -> NetworkCard:
    return read_network_file(path.stem, path.read_bytes(), kind)[0]


@cache
def default_card(dataset: str, pixel_budget: int, black_pixels: bool) -> NetworkCard:
    """The built-in judge trained for this game."""
    cards = map(built_in_card, BUILT_IN_JUDGES)
    fitting = [c for c in cards if (c.dataset, c.black_pixels) == (dataset, black_pixels)]
    for card in fitting:
        if pixel_budget in card.pixel_budgets:
            return card
    names = ", ".join(card.name for card in fitting)
    raise InputError(
        f"No built-in judge is trained for {pixel_budget} pixels of {dataset}"
        + (", black ones included. " if black_pixels else ". ")
        + (f"Name one, and it plays at any budget: {names}." if names else "Add your own."),
        field="judge",
    )
