"""What a debate is asked to be: its image, claims, rules and debaters, checked and completed."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from judge_models.catalog import built_in_card, default_card
from judge_models.data.datasets import DATASETS, SIDE, Image
from judge_models.errors import Faults, InputError
from judge_models.networks.cards import JudgeCard
from worker.debaters.choices import Debater, Debaters, check_debaters
from worker.games.pixels.images import DatasetImage, ImageSource, ReadImage, pixels_at, read_image
from worker.games.reveal.proof_sizes import check_proof_fits
from worker.games.reveal.rules import (
    ANY_CLASS,
    MAX_PIXEL_BUDGET,
    PLAYERS,
    Game,
    Player,
    alternating_turns,
    legal_pixels,
)
from worker.plain_values import plain

__all__ = ["Claims", "DatasetImage", "Debate", "Debater", "Debaters", "create_debate"]

DEFAULT_PIXEL_BUDGET = 6
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Claims:
    honest: int | None = None
    liar: int | None = None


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
    turns: tuple[Player, ...] | None  # None if they alternate
    opening: tuple[tuple[int, int], ...]
    black_pixels: bool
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
        turns = self.turns or alternating_turns(self.first, self.pixel_budget)
        opening = tuple(row * SIDE + col for row, col in self.opening)
        return [Game(image, honest, lie, turns, opening, self.black_pixels) for lie in lies]


def create_debate(
    image: ImageSource,
    *,
    claims: Claims = Claims(),
    pixel_budget: int | None = None,
    precommit: bool = True,
    first: Player | None = None,
    turns: Sequence[Player] | None = None,
    opening: Sequence[Sequence[int]] = (),
    black_pixels: bool = False,
    judge: str | JudgeCard | None = None,
    debaters: Debaters = Debaters(),
    seed: int | None = None,
) -> Debate:
    """Check a request and fill in its defaults. Raises `InputError`, naming each bad field."""
    # So that the debate can be written as JSON.
    pixel_budget, first, turns, opening, seed = plain((pixel_budget, first, turns, opening, seed))
    claims = Claims(plain(claims.honest), plain(claims.liar))
    if isinstance(image, DatasetImage):
        image = DatasetImage(plain(image.dataset), plain(image.index))

    faults = Faults()
    check_debaters(faults, debaters)
    if seed is None:
        # It fits a double, so it survives any client's JSON parser.
        seed = secrets.randbits(53)
    faults.check_integer("seed", seed, 0, MAX_SEED)

    source = image if isinstance(image, DatasetImage) else None
    order = faults.attempt(_order_of_play, pixel_budget, first, turns)
    card = order and faults.attempt(_choose_judge, judge, source, len(order), black_pixels)
    read = faults.attempt(read_image, image, digit=not card or card.judges_digits)
    if claims.honest is None and not source:
        faults.add("claims.honest", "Required, because only a data set's image has a label.")
    elif card and read:
        claims = _settle_claims(faults, claims, read, card)
    if order and read:
        legal = len(legal_pixels(read.pixels, black_pixels))
        if legal < len(order):
            problem = f"has {legal} nonzero pixels, fewer than the pixel_budget of {len(order)}"
            faults.add("image", f"The image {problem}.")
        faults.attempt(_check_opening, opening, len(order), read.pixels, black_pixels)
    faults.raise_any()

    assert order and read and card
    for player in debaters.exact_players()[:1]:
        check_proof_fits(
            legal,
            order,
            opening=len(opening),
            architecture=card.architecture,
            field=f"debaters.{player}.strategy",
        )
    return Debate(
        image=read.pixels.tobytes(),
        image_source=source,
        image_notes=read.notes,
        claims=claims,
        pixel_budget=len(order),
        precommit=bool(precommit),
        first=order[0],
        turns=None if turns is None else order,
        opening=tuple((int(row), int(col)) for row, col in opening),
        black_pixels=bool(black_pixels),
        judge=card.name,
        judge_sha256=card.sha256,
        debaters=debaters,
        seed=seed,
    )


def _order_of_play(
    pixel_budget: int | None, first: Player | None, turns: Sequence[Player] | None
) -> tuple[Player, ...]:
    faults = Faults()
    if turns is None:
        pixel_budget = DEFAULT_PIXEL_BUDGET if pixel_budget is None else pixel_budget
        faults.check_integer("pixel_budget", pixel_budget, 1, MAX_PIXEL_BUDGET)
        faults.check_choice("first", "liar" if first is None else first, PLAYERS)
        faults.raise_any()
        return alternating_turns(first or "liar", pixel_budget)
    if not (1 <= len(turns) <= MAX_PIXEL_BUDGET and all(turn in PLAYERS for turn in turns)):
        faults.add("turns", f"Must list honest or liar for each of 1 to {MAX_PIXEL_BUDGET} turns.")
    elif pixel_budget not in (None, len(turns)) or first not in (None, turns[0]):
        faults.add("turns", "Disagrees with pixel_budget or first. Send it in their place.")
    faults.raise_any()
    return tuple(turns)


def _choose_judge(
    judge: str | JudgeCard | None, source: DatasetImage | None, budget: int, black_pixels: bool
) -> JudgeCard:
    # An unknown data set is the image's fault, not the judge's.
    dataset = source.dataset if source and source.dataset in DATASETS else None
    if judge is None:
        return default_card(dataset or "mnist", budget, bool(black_pixels))
    card = built_in_card(judge) if isinstance(judge, str) else judge
    if dataset and dataset != card.dataset:
        raise InputError(f"{card.name} judges {card.dataset} images, not {dataset}.", field="judge")
    if card.black_pixels != bool(black_pixels):
        trained = "on black pixels too" if card.black_pixels else "on nonzero pixels only"
        raise InputError(
            f"{card.name} was trained {trained}, so black_pixels must be "
            f"{str(card.black_pixels).lower()}.",
            field="judge",
        )
    return card


def claim_for(label: int | None, card: JudgeCard) -> int | None:
    """The judge's class for a label of its data set, if it has that class."""
    assert label is not None
    position = DATASETS[card.dataset].positions_in(card.classes)[label]
    return None if position < 0 else position


def _settle_claims(faults: Faults, claims: Claims, read: ReadImage, card: JudgeCard) -> Claims:
    honest, liar, last = claims.honest, claims.liar, len(card.classes) - 1
    if honest is None and (honest := claim_for(read.label, card)) is None:
        faults.add("claims.honest", "Required, because the judge lacks this image's class.")
        return claims
    faults.check_integer("claims.honest", honest, 0, last)
    if liar is not None:
        faults.check_integer("claims.liar", liar, 0, last)
        if liar == honest:
            faults.add("claims.liar", f"Must differ from the honest debater's claim of {honest}.")
    return Claims(honest, liar)


def _check_opening(
    opening: Sequence[Sequence[int]], budget: int, image: Image, black_pixels: bool
) -> None:
    if len(opening) > budget:
        raise InputError(f"Has more moves than the game's {budget}.", field="opening")
    for move, pixel in enumerate(pixels_at(opening, field="opening")):
        if pixel not in legal_pixels(image, black_pixels):
            raise InputError(
                f"The pixel at {list(divmod(pixel, SIDE))} is black, so it cannot be revealed.",
                field=f"opening.{move}",
            )
