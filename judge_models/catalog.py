"""The judges that ship with the package."""

from functools import cache
from pathlib import Path

from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard, read_judge_file

# In order of preference, where several are trained for the same game.
BUILT_IN_JUDGES = ("mnist-4px", "mnist-6px", "mnist-fast", "mnist-black", "fashion-fast")


def names_a_file(judge: str) -> bool:
    return bool(Path(judge).suffix)


def built_in_path(name: str) -> Path:
    if name not in BUILT_IN_JUDGES:
        raise InputError(
            f"There is no judge {name!r}. The built-in ones are: {', '.join(BUILT_IN_JUDGES)}.",
            field="judge",
        )
    return Path(__file__).parent / "weights" / f"{name}.safetensors"


@cache
def built_in_card(name: str) -> JudgeCard:
    return read_judge_file(name, built_in_path(name).read_bytes())[0]


@cache
def default_card(dataset: str, pixel_budget: int, black_pixels: bool) -> JudgeCard:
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
