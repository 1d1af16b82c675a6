"""Making a debate of any game from a request."""

import secrets
from typing import Any

from judge_models.errors import Faults, InputError
from worker.debaters.choices import Debater, Debaters
from worker.games.debate import Catalog, Debate
from worker.games.fields import check_fields
from worker.games.pixels.images import DatasetImage, ImageSource
from worker.games.registry import DEFAULT_GAME, game_of
from worker.games.reveal.rules import Claims
from worker.transcripts import Transcript

__all__ = ["Claims", "DatasetImage", "Debate", "Debater", "Debaters", "create_debate", "rejudge"]


def create_debate(
    image: ImageSource | None = None,
    *,
    game: str | type[Debate] = DEFAULT_GAME,
    catalog: Catalog = Catalog(),
    **fields: Any,
) -> Any:
    """Check a request and fill in its defaults. Raises `InputError`, naming each bad field.

    `game` is a name, or the class of a game of your own. The result is a `Debate` of that class.
    """
    kind = game if isinstance(game, type) else game_of(game, fields.get("claims"))
    if image is not None:
        fields["image"] = image
    if fields.get("seed") is None:
        # It fits a double, so it survives any client's JSON parser.
        fields["seed"] = secrets.randbits(53)
    faults = Faults()
    values = check_fields(kind.request_type(), fields, faults)
    values["debaters"] = kind.seat_debaters(values.get("debaters") or {}, faults, catalog)
    return kind.from_request(values, faults, catalog)


def rejudge(
    debate: Debate, transcript: Transcript, judge: Any, *, catalog: Catalog = Catalog()
) -> Any:
    """A debate with the same moves, all given, and another judge. Only that judge is asked."""
    if not transcript.verdict:
        raise InputError("Only a debate that has its verdict can be judged again.", field="judge")
    fields = debate.request() | debate.moves_as_opening(transcript) | {"judge": judge}
    # Nobody is asked to move, so a person or a user's debater need not be here.
    for debater in fields["debaters"].values():
        if debater["strategy"] not in debate.strategies:
            debater["strategy"] = debate.strategies[0]
    fields["game"] = type(debate)
    return create_debate(catalog=catalog, **fields)
