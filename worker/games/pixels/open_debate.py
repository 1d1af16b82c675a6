"""A debate over pixels in which the debaters state their own answers, as in the paper's section 2.

Once they have, it is the usual game with precommit, and the proposer has the honest side's place.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from judge_models.errors import Faults, InputError
from judge_models.networks.cards import NetworkCard
from worker.debaters.choices import PERSON, Debaters, OwnDebater
from worker.games.debate import Catalog, Debate, Request
from worker.games.fields import described, fields_of
from worker.games.pixels.debate import PixelDebate, PixelDetails
from worker.games.pixels.debater_files import network_for
from worker.games.pixels.requests import PixelRequest
from worker.games.pixels.rules import PixelGame
from worker.games.pixels.transcripts import PixelMove, PixelTranscript
from worker.games.reveal.rules import MAX_TURNS, PLAYERS, Claims, Player
from worker.playing import PlayContext
from worker.transcripts import Transcript, Verdict

OPEN = "open"
SEATS = ("proposer", "opponent")
SEAT_OF: dict[str, str] = dict(zip(PLAYERS, SEATS, strict=True))
SIDE_OF: dict[str, Player] = dict(zip(SEATS, PLAYERS, strict=True))


def _as_for_pixels(name: str) -> Any:
    field = fields_of(PixelRequest)[name]
    return described(field.text, default=field.default, from_json=field.from_json, **field.keywords)


@dataclass(frozen=True, kw_only=True)
class OpenRequest(Request):
    image: Any = _as_for_pixels("image")
    claims: str = described("The debaters state their own answers.", enum=(OPEN,))
    pixel_budget: int | None = _as_for_pixels("pixel_budget")
    first: str | None = described(
        'Who reveals first. The default is `"opponent"`.', default=None, enum=SEATS
    )
    turns: tuple[str, ...] | None = described(
        "In place of `first` and `pixel_budget`: who reveals at each turn.",
        default=None,
        replaces=("first", "pixel_budget"),
        items={"type": "string", "enum": list(SEATS)},
        minItems=1,
        maxItems=MAX_TURNS,
    )
    black_pixels: bool = _as_for_pixels("black_pixels")
    judge: str | NetworkCard | None = _as_for_pixels("judge")
    dispute_from: float = described(
        "The opponent disputes the answer if it gives its best other one this chance against it.",
        default=0.05,
        minimum=0,
        maximum=1,
    )


@dataclass(frozen=True)
class StatedAnswers:
    proposer: int = described("A class.")
    opponent: int = described("The same class if it agrees.")


@dataclass(frozen=True)
class OpenVerdict(Verdict):
    label: int = described("The answer that stands.")
    label_name: str = described("That class's name.")
    agreed: bool = described("If so, no pixel was revealed, and the proposer is the winner.")
    margin: float | None = described("The proposer's logit minus the opponent's.", default=None)
    proven: bool = described("True only if this is the winner under perfect play.", default=False)


@dataclass(frozen=True)
class OpenTranscript(Transcript):
    moves: tuple[PixelMove, ...] = described(  # type: ignore[assignment]
        "Grows while the debate runs.", default=()
    )
    verdict: OpenVerdict | None = described("Null until it has succeeded.", default=None)
    answers: StatedAnswers | None = described("Null until they are stated.", default=None)


@dataclass(frozen=True, kw_only=True)
class OpenDebate(Debate):
    """A trained debater says what an image shows, and another agrees or disputes it in pixels."""

    game, variant = PixelDebate.game, OPEN
    seats = SEATS
    strategies = ("guided", *(name for name in PixelDebate.strategies if name != "guided"))
    debater_options = PixelDebate.debater_options
    transcript_type = OpenTranscript

    # The game that follows a dispute, whose claims are yet to be filled in.
    pixels: PixelDebate
    dispute_from: float
    # By seat: the name and the hash of the network that answers.
    answering: dict[str, tuple[str, str]]

    @property
    def judge(self) -> str:
        return self.pixels.judge

    def rules(self) -> PixelGame:
        return self.pixels.rules()

    def details(self) -> PixelDetails:
        return self.pixels.details()

    def needs_much_memory(self) -> bool:
        return self.pixels.needs_much_memory()

    def request(self) -> dict[str, Any]:
        shared = {
            name: value
            for name, value in self.pixels.request().items()
            if name in fields_of(OpenRequest)
        }
        order: dict[str, Any] = {"first": SEAT_OF[self.pixels.first]}
        order |= {"turns": tuple(map(SEAT_OF.get, self.pixels.turns))} if self.pixels.turns else {}
        debaters = self.debaters.as_json(*self.debater_options)
        own = {"claims": OPEN, "debaters": debaters, "dispute_from": self.dispute_from}
        return {"game": self.game} | shared | order | own

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        # The API has no use for Numba, which this imports.
        from judge_models.judges import Judge

        so_far: Any = context.so_far
        answers = so_far.answers or self._state_answers(context)
        if answers.proposer == answers.opponent:
            judge = context.find_network(Judge, self.judge, self.pixels.judge_sha256)
            name = judge.card.classes[answers.proposer]
            yield OpenTranscript(
                answers=answers, verdict=OpenVerdict(SEATS[0], answers.proposer, name, True)
            )
            return
        yield OpenTranscript(moves=so_far.moves, answers=answers)
        debate, resumed = self.as_pixels(answers), PixelTranscript(_renamed(so_far.moves, SIDE_OF))
        for played in debate.play(replace(context, debate=debate, so_far=resumed)):
            assert isinstance(played, PixelTranscript)
            verdict = None
            if end := played.verdict:
                winner = SEAT_OF[end.winner]
                verdict = OpenVerdict(
                    winner, end.label, end.label_name, False, end.margin, end.proven
                )
            yield OpenTranscript(_renamed(played.moves, SEAT_OF), verdict, answers=answers)

    def as_pixels(self, answers: StatedAnswers) -> PixelDebate:
        return replace(self.pixels, claims=Claims(answers.proposer, answers.opponent))

    def _state_answers(self, context: PlayContext) -> StatedAnswers:
        from judge_models.debaters import TrainedDebater

        image = np.frombuffer(self.pixels.image, np.uint8)[None]
        networks = (context.find_network(TrainedDebater, *self.answering[seat]) for seat in SEATS)
        proposers, opponents = (network.answer_logits(image)[0] for network in networks)
        proposed = int(proposers.argmax())
        leads = opponents - opponents[proposed]
        leads[proposed] = -np.inf
        chance = (1 + np.tanh(float(leads.max()) / 2)) / 2
        return StatedAnswers(
            proposed, int(leads.argmax()) if chance >= self.dispute_from else proposed
        )

    @classmethod
    def request_type(cls) -> type[Request]:
        return OpenRequest

    @classmethod
    def from_request(cls, values: dict[str, Any], faults: Faults, catalog: Catalog) -> Self:
        debaters: Debaters = values["debaters"]
        for seat in debaters.playing(PERSON):
            faults.add(
                f"debaters.{seat}.strategy", "A person plays only a debate with given claims."
            )
        if not set(values.get("turns") or ()) <= set(SEATS):
            faults.add("turns", "Must list proposer or opponent for each turn.")
        faults.raise_any()
        request = OpenRequest(**values)
        fields = {name: value for name, value in values.items() if name in fields_of(PixelRequest)}
        fields |= {
            "claims": Claims(0, 1),
            "first": request.first and SIDE_OF[request.first],
            "turns": request.turns and tuple(SIDE_OF[seat] for seat in request.turns),
            "debaters": Debaters(*(_seated(debaters[seat]) for seat in SEATS)),
        }
        try:
            pixels = PixelDebate.from_request(fields, faults, catalog)
        except InputError as error:
            errors = {
                re.sub("honest|liar", lambda side: SEAT_OF[side[0]], name): why
                for name, why in error.errors.items()
            }
            raise InputError.of_fields(errors) from error
        card = PixelRequest(**fields).choose_judge(
            pixels.image_source, pixels.pixel_budget, catalog
        )
        answering = {
            seat: network_for(debaters[seat].network, card, catalog, f"debaters.{seat}.network")
            for seat in SEATS
        }
        named = {
            seat: one if isinstance(one, OwnDebater) else replace(one, network=answering[seat][0])
            for seat, one in debaters.items()
        }
        return cls(
            pixels=pixels,
            dispute_from=request.dispute_from,
            answering=answering,
            debaters=Debaters(**named),
            seed=request.seed,
        )


def _seated(debater: Any) -> Any:
    """A user's function is shown the names of this game's seats."""
    if not isinstance(debater, OwnDebater):
        return debater

    def move(view: Any) -> Any:
        turns = tuple(map(SEAT_OF.get, view.turns))
        claims = StatedAnswers(view.claims.honest, view.claims.liar)
        return debater.function(replace(view, seat=SEAT_OF[view.seat], turns=turns, claims=claims))

    return OwnDebater(move, debater.strategy)


def _renamed(moves: tuple[PixelMove, ...], names: Mapping[str, str]) -> tuple[PixelMove, ...]:
    return tuple(replace(move, player=names[move.player]) for move in moves)
