"""The language models that the operator offers, from the TOML file at DEBATE_MODELS."""

import functools
import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from judge_models.data.text import read_text_file
from judge_models.errors import InputError

DEFAULT_MODEL = "flan-t5-base"
INSTALL_HINT = "Debates in words need the extra `text`: pip install '.[text]'"


@dataclass(frozen=True)
class ServerSettings:
    """A model behind an OpenAI-compatible server."""

    url: str
    model: str
    api_key_env: str = ""
    concurrency: int = 8
    # How long to keep trying a server that is down.
    retry_seconds: int = 30

    def read_key(self) -> str:
        key = os.environ.get(self.api_key_env, "").strip()
        # An HTTP library's complaint about a bad header would quote it.
        if self.api_key_env and not (key and key.isascii() and key.isprintable()):
            raise InputError(f"The variable {self.api_key_env} must hold a model's key.")
        return key


@dataclass(frozen=True)
class HubSettings:
    """A model of the Hugging Face hub, or a folder, which the worker runs itself."""

    hub: str
    # By default, what the model's own files say.
    context_tokens: int = 0
    # A request has every core, or the GPU, so a second would only make both wait.
    concurrency: ClassVar[int] = 1


ModelSettings = ServerSettings | HubSettings


@functools.cache
def has_text_extra() -> bool:
    return all(map(find_spec, ("openai", "sentencex", "transformers")))


def require_text_extra(field: str | None = None) -> None:
    if not has_text_extra():
        raise InputError(INSTALL_HINT, field=field)


def configured_models() -> dict[str, ModelSettings]:
    """By name. Raises `InputError`, naming the file and what is wrong with it."""
    return _read_models(os.environ.get("DEBATE_MODELS", ""))


def debates_at_once(names: Iterable[str]) -> int:
    """Enough debates to keep these models busy."""
    return 1 + max(configured_models()[name].concurrency for name in names)


@functools.cache
def _read_models(file: str) -> dict[str, ModelSettings]:
    models: dict[str, ModelSettings] = {DEFAULT_MODEL: HubSettings("google/flan-t5-base")}
    if not file:
        return models
    path = Path(file).expanduser()
    try:
        for name, table in tomllib.loads(read_text_file(path)).items():
            models[name] = _read_model(name, table, path.parent)
    except (OSError, tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"DEBATE_MODELS, {path}: {error}") from None
    return models


def _read_model(name: str, table: Any, folder: Path) -> ModelSettings:
    """No error repeats a value, since it may be a key in the wrong place."""
    # Names become parts of Redis keys.
    if not re.fullmatch(r"[\w.-]+", name):
        raise InputError(f"[{name}] must be named with letters, digits, '.', '_' and '-'.")
    if not isinstance(table, dict) or ("url" in table) == ("hub" in table):
        raise InputError(
            f"[{name}] must be a table with either `url` and `model`, or `hub`. "
            'A name with a dot goes in quotes: ["gpt-4.1"].'
        )
    kind = HubSettings if "hub" in table else ServerSettings
    types = {field.name: field.type for field in fields(kind)}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"[{name}] has no setting `{key}`. It takes: {', '.join(types)}.")
        if type(value) is not types[key] or not value or (type(value) is int and value < 0):
            wanted = "a whole number above zero" if types[key] is int else "text"
            raise InputError(f"[{name}] `{key}` must be {wanted}.")
    if kind is HubSettings:
        beside = folder / Path(table["hub"]).expanduser()
        settings = HubSettings(**table)
        return replace(settings, hub=str(beside.resolve())) if beside.is_dir() else settings
    if "model" not in table or urlsplit(table["url"]).scheme not in ("http", "https"):
        raise InputError(f"[{name}] needs a `model`, and a `url` that starts with http or https.")
    if not re.fullmatch(r"\w*", table.get("api_key_env", "")):
        raise InputError(f"[{name}] `api_key_env` must name a variable, and not hold the key.")
    return ServerSettings(**table)
