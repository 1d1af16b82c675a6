"""/games"""

from typing import Any

from service.api.catalog import plug_in_debaters
from service.api.openapi import Blueprint
from service.api.schemas.games import summary_of
from service.api.schemas.responses import GameSchema, list_of
from worker.games.registry import all_games

blueprint = Blueprint("games", __name__, url_prefix="/games", description="What can be played.")


@blueprint.route("")
@blueprint.response(200, list_of(GameSchema))
@blueprint.problems(503)
def list_games() -> dict[str, Any]:
    """List the games, with their seats and strategies"""
    plug_ins = plug_in_debaters()
    games = [
        {
            "name": name,
            "description": summary_of(game),
            "seats": game.seats,
            "strategies": game.strategies,
            "plug_ins": plug_ins,
        }
        for name, game in all_games().items()
    ]
    return {"data": games, "has_more": False}
