"""What a debate is asked to be: its image, claims, rules and debaters, checked and completed."""

import secrets
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from judge_models.cards import JudgeCard
from judge_models.catalog import built_in_card, default_card
from judge_models.datasets import Image, load_test_image
from judge_models.errors import Faults, InputError
from worker.arrays import image_from_array
from worker.rules import (
    ANY_CLASS,
    MAX_PIXEL_BUDGET,
    PLAYERS,
    Game,
    Player,
    alternating_turns,
    legal_pixels,
)

Strategy = Literal["mcts"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)

DEFAULT_PIXEL_BUDGET = 6
MAX_ROLLOUTS = 2_000_000
MAX_C_PUCT = 1_000_000
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class DatasetImage:
    """A test image of a built-in data set."""

    dataset: str
    index: int


@dataclass(frozen=True)
class Claims:
    honest: int | None = None
    liar: int | None = None


@dataclass(frozen=True)
class Debater:
    strategy: Strategy = "mcts"
    rollouts: int = 10_000
    c_puct: float = 1.0


@dataclass(frozen=True)
class Debaters:
    honest: Debater = Debater()
    liar: Debater = Debater()

    def of(self, player: Player) -> Debater:
        return self.honest if player == "honest" else self.liar


@dataclass(frozen=True, kw_only=True)
class Debate:
    """Everything that decides a debate's moves. Make one with `create_debate`."""

    image: bytes
    image_source: DatasetImage | None
    image_notes: tuple[str, ...]
    claims: Claims
    pixel_budget: int
    precommit: bool
    first: Player
    judge: str
    judge_sha256: str
    debaters: Debaters
    seed: int

    @property
    def liar_chooses_lie(self) -> bool:
        return self.precommit and self.claims.liar is None

    def games(self, classes: int) -> list[Game]:
        """The one game to play, or one for each lie if the liar chooses."""
        honest, liar = self.claims.honest, self.claims.liar
        assert honest is not None
        if not self.precommit:
            lies = [ANY_CLASS]
        elif liar is None:
            lies = [label for label in range(classes) if label != honest]
        else:
            lies = [liar]
        image = np.frombuffer(self.image, np.uint8)
        turns = alternating_turns(self.first, self.pixel_budget)
        return [Game(image, honest, lie, turns) for lie in lies]


def create_debate(
    image: DatasetImage | ArrayLike,
    *,
    claims: Claims = Claims(),
    pixel_budget: int = DEFAULT_PIXEL_BUDGET,
    precommit: bool = True,
    first: Player = "liar",
    judge: str | JudgeCard | None = None,
    debaters: Debaters = Debaters(),
    seed: int | None = None,
) -> Debate:
    """Check a request and fill in its defaults. Raises `InputError`, naming each bad field."""
    faults = Faults()
    _check_choice(faults, "first", first, PLAYERS)
    for player in PLAYERS:
        _check_debater(faults, f"debaters.{player}", debaters.of(player))
    if seed is None:
        # It fits a double, so it survives any client's JSON parser.
        seed = secrets.randbits(53)
    _check_integer(faults, "seed", seed, 0, MAX_SEED)

    source = image if isinstance(image, DatasetImage) else None
    read = faults.attempt(_read_image, image)
    card = None
    if _check_integer(faults, "pixel_budget", pixel_budget, 1, MAX_PIXEL_BUDGET):
        if read:
            _check_enough_pixels(faults, read.pixels, pixel_budget)
        card = faults.attempt(_choose_judge, judge, source if read else None, pixel_budget)
    honest = read.label if read and claims.honest is None else claims.honest
    if honest is None and not source:
        faults.add("claims.honest", "Required, because only a data set's image has a label.")
    if card:
        _check_claims(faults, honest, claims.liar, card)
    faults.raise_any()

    assert read and card and honest is not None
    # NumPy's numbers become plain ones here, so that a debate can be written as JSON.
    return Debate(
        image=read.pixels.tobytes(),
        image_source=source and DatasetImage(source.dataset, int(source.index)),
        image_notes=read.notes,
        claims=Claims(int(honest), None if claims.liar is None else int(claims.liar)),
        pixel_budget=int(pixel_budget),
        precommit=bool(precommit),
        first=first,
        judge=card.name,
        judge_sha256=card.sha256,
        debaters=debaters,
        seed=int(seed),
    )


class _ReadImage(NamedTuple):
    pixels: Image
    notes: tuple[str, ...] = ()
    label: int | None = None


def _read_image(image: DatasetImage | ArrayLike) -> _ReadImage:
    if isinstance(image, DatasetImage):
        pixels, label = load_test_image(image.dataset, image.index)
        return _ReadImage(pixels, label=label)
    return _ReadImage(*image_from_array(image))


def _choose_judge(
    judge: str | JudgeCard | None, source: DatasetImage | None, pixel_budget: int
) -> JudgeCard:
    if judge is None:
        dataset = source.dataset if source else "mnist"
        return default_card(dataset=dataset, pixel_budget=pixel_budget)
    card = built_in_card(judge) if isinstance(judge, str) else judge
    if source and source.dataset != card.dataset:
        raise InputError(
            f"{card.name} judges {card.dataset} images, not {source.dataset}.", field="judge"
        )
    return card


def _check_claims(faults: Faults, honest: int | None, liar: int | None, card: JudgeCard) -> None:
    for field, claim in (("claims.honest", honest), ("claims.liar", liar)):
        if claim is not None:
            _check_integer(faults, field, claim, 0, len(card.classes) - 1)
    if liar is not None and liar == honest:
        faults.add("claims.liar", f"Must differ from the honest debater's claim of {honest}.")


def _check_enough_pixels(faults: Faults, image: Image, pixel_budget: int) -> None:
    if (count := len(legal_pixels(image))) < pixel_budget:
        faults.add(
            "image",
            f"The image has {count} nonzero pixels, fewer than the pixel_budget of {pixel_budget}.",
        )


def _check_debater(faults: Faults, field: str, debater: Debater) -> None:
    _check_choice(faults, f"{field}.strategy", debater.strategy, STRATEGIES)
    _check_integer(faults, f"{field}.rollouts", debater.rollouts, 1, MAX_ROLLOUTS)
    if not 0 <= debater.c_puct <= MAX_C_PUCT:
        faults.add(f"{field}.c_puct", f"Must be from 0 to {MAX_C_PUCT}.")


def _check_choice(faults: Faults, field: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        faults.add(field, f"Must be one of: {', '.join(choices)}.")


def _check_integer(faults: Faults, field: str, value: int, lowest: int, highest: int) -> bool:
    if isinstance(value, int | np.integer) and lowest <= value <= highest:
        return True
    faults.add(field, f"Must be a whole number from {lowest} to {highest}.")
    return False
