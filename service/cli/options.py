"""Options that several commands share."""

import re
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


def places(text: str) -> list[list[int]]:
    found = list(map(int, re.findall(r"-?\d+", text)))
    if len(found) % 2 or re.search(r"[^-\d\s,;()\[\]]", text):
        raise click.BadParameter("Must be pairs of a row and a column, such as '12,9 7,14'.")
    return [found[start : start + 2] for start in range(0, len(found), 2)]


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

# None of these has a default of its own: what is not given is left to the service's rules.
debate_options = together(
    click.option("--honest", type=int, help="The class that the honest debater defends."),
    click.option("--liar", type=int, help="The liar's claim. If absent, it picks its best lie."),
    click.option("--pixel-budget", type=int, help="Pixels revealed in all. Usually 6."),
    click.option(
        "--precommit/--no-precommit",
        default=None,
        help="Whether the liar is held to one class, as it usually is.",
    ),
    click.option("--first", metavar="liar|honest", help="Who moves first. Usually the liar."),
    click.option("--turns", metavar="liar,honest,...", help="Who moves at each turn, instead."),
    click.option(
        "--opening", type=places, metavar="'ROW,COL ...'", help="The first moves, already made."
    ),
    click.option("--black-pixels", is_flag=True, default=None, help="Allow zero pixels too."),
    click.option("--judge", help="The judge. Usually the one trained for the budget."),
    click.option("--strategy", help="For both: mcts (the usual), exact, greedy or random."),
    click.option("--honest-strategy", help="For the honest debater alone."),
    click.option("--liar-strategy", help="For the liar alone."),
    click.option("--rollouts", type=int, help="Rollouts a move, for both. Usually 10000."),
    click.option("--honest-rollouts", type=int, help="For the honest debater alone."),
    click.option("--liar-rollouts", type=int, help="For the liar alone."),
    click.option("--c-puct", type=float, help="How much the search explores. Usually 1."),
    click.option("--seed", type=int, help="Drawn at random if absent."),
)


def request_from(options: dict[str, Any]) -> dict[str, Any]:
    """The fields of `POST /debates` that the `debate_options` given stand for."""
    plain = ("pixel_budget", "precommit", "first", "opening", "black_pixels", "judge", "seed")
    request = {name: options[name] for name in plain}
    request["turns"] = options["turns"] and words(options["turns"])
    request["claims"] = {player: options[player] for player in ("honest", "liar")}
    request["debaters"] = {
        player: {name: for_side(options, player, name) for name in ("strategy", "rollouts")}
        | {"c_puct": options["c_puct"]}
        for player in ("honest", "liar")
    }
    return given(request)


def for_side(options: dict[str, Any], player: str, name: str) -> Any:
    """A side's own option, such as --liar-rollouts, or else the one for both."""
    own = options.get(f"{player}_{name}")
    return options.get(name) if own is None else own


def given(fields: dict[str, Any]) -> dict[str, Any]:
    pruned = {name: given(v) if isinstance(v, dict) else v for name, v in fields.items()}
    return {name: value for name, value in pruned.items() if value not in (None, {})}
