"""Every game, by the name that requests give."""

import functools

from judge_models.errors import InputError
from worker import plug_ins
from worker.games.bisection.automaton import Automaton
from worker.games.bisection.primes import Primes
from worker.games.debate import Debate
from worker.games.pixels.debate import PixelDebate
from worker.games.pixels.open_debate import OpenDebate
from worker.games.sentences.debate import Sentences
from worker.games.statements.debate import Statements

DEFAULT_GAME = PixelDebate.game

_BUILT_IN: list[type[Debate]] = [PixelDebate, Sentences, Statements, Primes, Automaton]
BUILT_IN_GAMES = {debate.game: debate for debate in _BUILT_IN}


@functools.cache
def all_games() -> dict[str, type[Debate]]:
    """The built-in ones, and those that installed packages add."""
    added = (point.load() for point in plug_ins.installed(plug_ins.GAMES).values())
    return BUILT_IN_GAMES | {one.game: one for one in added if one.game not in BUILT_IN_GAMES}


def find_game(name: object) -> type[Debate]:
    if isinstance(name, str) and (found := BUILT_IN_GAMES.get(name) or all_games().get(name)):
        return found
    raise InputError(f"Must be one of: {', '.join(all_games())}.", field="game")


def game_of(name: object, claims: object = None) -> type[Debate]:
    """The class for a request with this `game` and these `claims`."""
    game = find_game(name)
    return OpenDebate if game is PixelDebate and isinstance(claims, str) else game


def all_variants() -> list[type[Debate]]:
    return [*all_games().values(), OpenDebate]
