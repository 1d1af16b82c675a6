"""A batch's `defaults`. Its debates may be of several games, and each gets what its game has."""

import functools
from collections.abc import Iterator
from typing import Any

from marshmallow import Schema, fields

from judge_models.errors import InputError
from service.api.schemas.fields import load
from service.api.schemas.games import batch_entry_schema, game_named_in, options_schema
from service.entries import merge_requests
from worker.games.debate import Debate
from worker.games.fields import fields_of

Fields = dict[str, Any]


class Defaults:
    def __init__(self, document: Any) -> None:
        try:
            game_named_in(document)
        except InputError as error:
            raise error.under("defaults") from error
        self._document: Fields = document
        self._loaded: dict[type[Debate], Fields] = {}
        self._errors: dict[str, list[str]] = {}

    def load_entry(self, document: Any) -> Fields:
        """One debate's request with its types checked, and the defaults merged in."""
        game = game_named_in(document, self._document)
        schema = batch_entry_schema(game)
        own = load(_narrowed(schema, frozenset(document.keys() & schema.fields)), document)
        inherited = self._for_game(game)
        request = merge_requests(_without_replaced(game, inherited, own), own) if inherited else own
        if "metadata" in own and isinstance(metadata := self._document.get("metadata"), dict):
            request |= load(schema, {"metadata": merge_requests(metadata, document["metadata"])})
        return request | {"game": game.game}

    def errors(self, *, all_were_read: bool) -> dict[str, list[str]]:
        """Once the debates have been read: bad defaults, and those that none of them could use."""
        schemas = list(map(options_schema, self._loaded))
        useless = _unknown_names(self._document, schemas, "defaults") if all_were_read else ()
        return self._errors | {name: ["No game of this batch has this field."] for name in useless}

    def _for_game(self, game: type[Debate]) -> Fields:
        if game not in self._loaded:
            schema, self._loaded[game] = options_schema(game), {}
            try:
                known = _known_part(self._document, schema)
                # A debate that is open, or is not, in spite of the defaults has its own claims.
                if isinstance(known.get("claims"), str) != bool(game.variant):
                    known.pop("claims", None)
                self._loaded[game] = load(schema, known)
            except InputError as error:
                self._errors |= error.under("defaults").errors
        return self._loaded[game]


@functools.lru_cache(maxsize=256)
def _narrowed(schema: Schema, names: frozenset[str]) -> Schema:
    """marshmallow spends as long on a field that is absent as on one that is given."""
    return type(schema)(only=names)


def _known_part(document: Fields, schema: Schema) -> Fields:
    known = {name: value for name, value in document.items() if name in schema.fields}
    for name, value in known.items():
        if isinstance(field := schema.fields[name], fields.Nested) and isinstance(value, dict):
            known[name] = _known_part(value, field.schema)
    return known


def _unknown_names(document: Fields, schemas: list[Schema], path: str) -> Iterator[str]:
    for name, value in document.items():
        found = [schema.fields[name] for schema in schemas if name in schema.fields]
        nested = [field.schema for field in found if isinstance(field, fields.Nested)]
        if not found:
            yield f"{path}.{name}"
        elif nested and isinstance(value, dict):
            yield from _unknown_names(value, nested, f"{path}.{name}")


def _without_replaced(game: type[Debate], defaults: Fields, own: Fields) -> Fields:
    """Where one field stands in place of others, as `turns` does, a debate's own prevails."""
    for name, field in fields_of(game.request_type()).items():
        if field.replaces and own.get(name):
            defaults = defaults | dict.fromkeys(field.replaces)
        elif not own.keys().isdisjoint(field.replaces):
            defaults = defaults | {name: None}
    return defaults
