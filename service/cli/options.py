"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from worker.devices import DEVICES

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_PORT = 8000
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def tell(remark: str) -> None:
    """Say something that is not a command's result."""
    click.echo(remark, err=True)


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def numbers(text: str) -> tuple[int, ...]:
    """Numbers of pixels, such as 6 or 4,6 or 1-12."""
    found: set[int] = set()
    for part in text.split(","):
        ends = [click.IntRange(1, 32)(end) for end in part.split("-", 1)]
        found.update(range(min(ends), max(ends) + 1))
    return tuple(sorted(found))


url_option = click.option("--url", default=DEFAULT_URL, envvar="DEBATE_URL", help="The service.")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

device_option = click.option(
    "--device", type=click.Choice(DEVICES), default="auto", help="auto is CUDA where there is one."
)

api_key_option = click.option(
    "--api-key",
    envvar="DEBATE_API_KEY",
    callback=lambda context, option, key: key and key.strip(),
    help="The service's key, if it has keys. Better given as DEBATE_API_KEY.",
)


def for_side(options: dict[str, Any], player: str, name: str) -> Any:
    """A side's own option, such as --liar-rollouts, or else the one for both."""
    own = options.get(f"{player}_{name}")
    return options.get(name) if own is None else own


def given(fields: dict[str, Any]) -> dict[str, Any]:
    pruned = {name: given(v) if isinstance(v, dict) else v for name, v in fields.items()}
    return {name: value for name, value in pruned.items() if value not in (None, {})}


token_options = together(
    click.option(
        "--token-limit", type=click.IntRange(1), help="The most that all the debates may use."
    ),
    click.option("--estimate", is_flag=True, help="Only print about how many tokens it takes."),
)


def tell_tokens(tokens: float, *, as_result: bool) -> None:
    """Rounded to two figures, since it is a guess from the lengths of the texts."""
    if tokens or as_result:
        click.echo(f"This will take about {float(f'{tokens:.2g}'):,.0f} tokens.", err=not as_result)
