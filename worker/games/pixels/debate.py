"""A debate over pixels, as it is stored and shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from judge_models.data.datasets import SIDE
from judge_models.errors import Faults, InputError
from worker.debaters.choices import PERSON
from worker.games.debate import Catalog, Debate, Request
from worker.games.fields import described
from worker.games.pixels.debater_files import Hashes, find_debater_files
from worker.games.pixels.images import DatasetImage, dataset_image, pixels_at, read_image
from worker.games.pixels.requests import PixelRequest
from worker.games.pixels.rules import PixelGame
from worker.games.pixels.transcripts import PixelTranscript
from worker.games.reveal.proof_sizes import check_proof_fits
from worker.games.reveal.rules import ANY_CLASS, PLAYERS, Claims, Player, alternating_turns
from worker.games.rules import IllegalMoveError
from worker.transcripts import Transcript

if TYPE_CHECKING:
    from worker.playing import PlayContext

# A game's searches take a few tens of megabytes, up to this many rollouts in all.
MODEST_ROLLOUTS = 400_000


@dataclass(frozen=True)
class JudgeReference:
    name: str = described("As a request gives it.")
    sha256: str = described("Of the judge's file.")


@dataclass(frozen=True)
class PixelDetails:
    image: list[list[int]] = described("What was debated: 28 rows of 28 grey values.")
    image_notes: tuple[str, ...] = described("What was done to the image that was sent.")
    judge: JudgeReference = described("Who decides.")


@dataclass(frozen=True, kw_only=True)
class PixelDebate(Debate):
    """Two debaters reveal pixels of an image to a network that sees nothing else."""

    game = "pixels"
    seats = PLAYERS
    strategies = ("mcts", "exact", "greedy", "random", "policy", "guided")
    debater_options = ("rollouts", "c_puct", "network", "consults")
    transcript_type = PixelTranscript

    image: bytes = field(repr=False)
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
    # The hashes of the files that debaters name.
    networks: Hashes = field(default_factory=dict)
    consulted: Hashes = field(default_factory=dict)

    @property
    def liar_chooses_lie(self) -> bool:
        return self.precommit and self.claims.liar is None

    def rules(self) -> PixelGame:
        """If the liar chooses, its claim is yet to be filled in."""
        honest, liar = self.claims.honest, self.claims.liar
        assert honest is not None
        return PixelGame(
            np.frombuffer(self.image, np.uint8),
            honest,
            liar if self.precommit and liar is not None else ANY_CLASS,
            self.turns or alternating_turns(self.first, self.pixel_budget),
            tuple(row * SIDE + col for row, col in self.opening),
            self.black_pixels,
            seed=self.seed,
        )

    def play(self, context: "PlayContext") -> Iterator[Transcript]:
        # The API has no use for Numba, which this imports.
        from worker.games.pixels.match import play_pixels

        return play_pixels(self, context)

    def request(self) -> dict[str, Any]:
        request = super().request() | {"image": self.image_source}
        return {name: value for name, value in request.items() if value is not None}

    def details(self) -> PixelDetails:
        image = np.frombuffer(self.image, np.uint8).reshape(SIDE, SIDE).tolist()
        return PixelDetails(image, self.image_notes, JudgeReference(self.judge, self.judge_sha256))

    def moves_as_opening(self, transcript: Any) -> dict[str, Any]:
        lie = transcript.verdict.rival if self.precommit else self.claims.liar
        return {
            "debaters": {},
            "image": self.image_source or np.frombuffer(self.image, np.uint8),
            "claims": Claims(self.claims.honest, lie),
            "opening": [(move.row, move.col) for move in transcript.moves],
        }

    def needs_much_memory(self) -> bool:
        rollouts = self.pixel_budget * max(one.rollouts for one in self.debaters.values())
        return rollouts > MODEST_ROLLOUTS or bool(self.debaters.playing("exact"))

    @classmethod
    def request_type(cls) -> type[Request]:
        return PixelRequest

    @classmethod
    def from_request(cls, values: dict[str, Any], faults: Faults, catalog: Catalog) -> Self:
        """Each check runs if those that it builds on have passed, so one answer names them all."""
        if "image" not in values:
            faults.raise_any()
        request, invalid = PixelRequest(**values), {name.split(".")[0] for name in faults.errors}
        source = faults.attempt(dataset_image, request.image)
        order = card = read = claims = None
        if invalid.isdisjoint({"pixel_budget", "first", "turns", "black_pixels"}):
            order = faults.attempt(request.order_of_play)
        if order:
            card = faults.attempt(request.choose_judge, source, len(order), catalog)
        if not any(name.startswith("image") for name in faults.errors):
            image, is_digit = request.image, not card or card.judges_digits
            read = faults.attempt(read_image, source or image, digit=is_digit)
        if "claims" not in invalid:
            if request.claims.honest is None and not isinstance(request.image, dict | DatasetImage):
                faults.add(
                    "claims.honest", "Required, because only a data set's image has a label."
                )
            elif card and read:
                claims = faults.attempt(request.settle_claims, read, card)
        if order and read:
            game = PixelGame(read.pixels, 0, ANY_CLASS, order, black_pixels=request.black_pixels)
            opening = faults.attempt(_check_opening, request.opening, game)
            if (legal := len(game.legal_items)) < len(order):
                problem = f"has {legal} nonzero pixels, fewer than the pixel_budget of {len(order)}"
                faults.add("image", f"The image {problem}.")
        faults.raise_any()

        assert order and read and card and claims and opening is not None
        debaters, networks, consulted = find_debater_files(request.debaters, card, catalog)
        for seat in debaters.playing("exact"):
            consults = debaters[seat].consults
            check_proof_fits(
                legal,
                order,
                opening=len(opening),
                architecture=(catalog.find_card(consults) if consults else card).architecture,
                field=f"debaters.{seat}.strategy",
            )
        if request.precommit and claims.liar is None and request.debaters.playing(PERSON):
            raise InputError("Required, because a person plays only one game.", field="claims.liar")
        return cls(
            image=read.pixels.tobytes(),
            image_source=source,
            image_notes=read.notes,
            claims=claims,
            pixel_budget=len(order),
            precommit=request.precommit,
            first=order[0],
            turns=None if request.turns is None else order,
            opening=tuple(divmod(pixel, SIDE) for pixel in opening),
            black_pixels=request.black_pixels,
            judge=card.name,
            judge_sha256=card.sha256,
            networks=networks,
            consulted=consulted,
            debaters=debaters,
            seed=request.seed,
        )


def _check_opening(places: tuple[Any, ...], game: PixelGame) -> tuple[int, ...]:
    if len(places) > len(game.turns):
        raise InputError(f"Has more moves than the game's {len(game.turns)}.", field="opening")
    board = game.start()
    for pixel in pixels_at(places, field="opening"):
        try:
            board = game.apply(board, pixel)
        except IllegalMoveError as error:
            raise InputError(error.reason, field=f"opening.{len(board)}") from None
    return board
