"""An option for each field of each game, made from the fields' own descriptions.

None has a default of its own: what is not given is left to the game's rules.
"""

import dataclasses
import functools
import json
import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click

from service.cli.options import words
from worker.debaters.choices import Debater, Debaters
from worker.games.fields import REQUIRED, Field, fields_of, item_kind

if TYPE_CHECKING:
    from worker.games.debate import Debate

Path = tuple[str, ...]
"""A place in a request, such as ("claims", "liar")."""

_SCALARS: dict[type, Any] = {
    int: click.INT,
    float: click.FLOAT,
    bool: click.BOOL,
    str: click.STRING,
}


class DebateCommand(click.Command):
    """Loads the games only when it is run, so that `debate --help` is instant."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._game_options, *super().get_params(ctx)]

    @functools.cached_property
    def _game_options(self) -> list[click.Parameter]:
        from worker.games.registry import all_variants

        # Games may use one name for different things, so values stay text until the game is known.
        uses = defaultdict(list)
        for game in all_variants():
            for name, (field, _) in _options_of(game).items():
                uses[name].append((game.variant or game.game, field))
        own = {flag for parameter in self.params for flag in parameter.opts}
        return [_option(name, found) for name, found in uses.items() if _flag(name) not in own]


def request_from(game: "type[Debate]", options: dict[str, Any]) -> dict[str, Any]:
    """The fields of `POST /debates` that the options given stand for."""
    given = {name: text for name, text in options.items() if text is not None}
    for name in given.keys() - _options_of(game):
        raise click.UsageError(
            f"{_flag(name)} is not an option of the game {game.variant or game.game}."
        )
    request: dict[str, Any] = {}
    for name, (field, paths) in _options_of(game).items():
        for *outer, last in paths if name in given else ():
            place = functools.reduce(lambda within, key: within.setdefault(key, {}), outer, request)
            try:
                place[last] = _parse(field, given[name])
            except (click.BadParameter, ValueError) as error:
                raise click.BadParameter(str(error), param_hint=_flag(name)) from None
    return request


def _options_of(game: "type[Debate]") -> dict[str, tuple[Field, list[Path]]]:
    """One for a single seat comes after the one for both, and so overrides it."""
    options: dict[str, tuple[Field, list[Path]]] = {}
    for name, field in sorted(fields_of(game.request_type()).items(), key=_own_fields_first):
        if field.kind is Debaters:
            options |= _debater_options(game)
        elif dataclasses.is_dataclass(field.kind):
            options |= {part: (one, [(name, part)]) for part, one in fields_of(field.kind).items()}
        elif not field.from_json or field.json_kind is str:
            options[name] = field, [(name,)]
    return options


def _own_fields_first(item: tuple[str, Field]) -> bool:
    return item[0] in ("debaters", "seed")


def _debater_options(game: "type[Debate]") -> dict[str, tuple[Field, list[Path]]]:
    fields = fields_of(Debater)
    text = f"For both sides: {', '.join(game.strategies)}, or a plug-in."
    strategy = fields["strategy"]._replace(text=text, default=game.strategies[0])
    options: dict[str, tuple[Field, list[Path]]] = {}
    for field in (strategy, *(fields[name] for name in game.debater_options)):
        options[field.name] = field, [("debaters", seat, field.name) for seat in game.seats]
        for seat in game.seats:
            alone = field._replace(text="For that side alone.", default=None)
            options[f"{seat}_{field.name}"] = alone, [("debaters", seat, field.name)]
    return options


def _option(name: str, uses: list[tuple[str, Field]]) -> click.Option:
    games_by_text = defaultdict(list)
    for game, field in uses:
        has_default = field.default not in (REQUIRED, None, ())
        usual = f" The default is {json.dumps(field.default)}." if has_default else ""
        games_by_text[field.text.replace("`", "") + usual].append(game)
    text = " ".join(f"[{', '.join(games)}] {text}" for text, games in games_by_text.items())
    kinds = {field.json_kind for _, field in uses}
    if kinds == {bool}:
        return click.Option([f"{_flag(name)}/{_flag(f'no_{name}')}"], default=None, help=text)
    return click.Option([_flag(name)], metavar="N" if kinds <= {int, float} else "TEXT", help=text)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _parse(field: Field, text: Any) -> Any:
    if field.json_kind in _SCALARS:
        return _SCALARS[field.json_kind](text)
    if item_kind(field.kind) is int and "[" not in text:
        return list(map(click.INT, words(text)))
    if item_kind(field.kind) is str and "[" not in text:
        return words(text)
    return (
        _pairs(text) if field.keywords.get("items", {}).get("maxItems") == 2 else json.loads(text)
    )


def _pairs(text: str) -> list[list[int]]:
    found = list(map(int, re.findall(r"-?\d+", text)))
    if len(found) % 2 or re.search(r"[^-\d\s,;()\[\]]", text):
        raise ValueError("Must be pairs of a row and a column, such as '12,9 7,14'.")
    return [found[start : start + 2] for start in range(0, len(found), 2)]
