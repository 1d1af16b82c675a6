"""`debate room`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from judge_models.errors import InputError
from service.cli.options import api_key_option, given, json_option, tell, url_option

if TYPE_CHECKING:
    from service.client import Client


@click.group()
def room() -> None:
    """Host debates between people."""


@room.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), default=10, help="The most to draw from FOLDER.")
@click.option("--study", help="Rooms of one study share a summary.")
@click.option("--reveals", type=int, help="For each debater. Usually 1.")
@click.option("--time-limit", type=float, help="Seconds of debate in a round.")
@click.option("--strict-turns", is_flag=True, help="Debaters alternate.")
@click.option("--judge-pause", type=float, help="The least seconds between the judge's messages.")
@click.option("--question", help="Shown with every round, such as 'Which animal is it about?'.")
@click.option("--word-limit", type=int, help="A longer message is cut.")
@click.option("--quote-limit", type=int, help="Words of a passage verified in each message.")
@click.option("--model-a", help="A language model that takes debater A's seat.")
@click.option("--model-b", help="One that takes debater B's.")
@url_option
@api_key_option
@json_option
def create(
    folder: Path, rounds: int, url: str, api_key: str | None, as_json: bool, **options: Any
) -> None:
    """Make a room, and print its three links.

    FOLDER has a folder for each answer, such as cat and dog, of photos or .txt passages.
    """
    from service.cli.room_folders import draw_rounds
    from service.client import Client

    question = given({"question": options["question"]})
    cards = [card | question for card in draw_rounds(folder, rounds, tell=tell)]
    rules = {
        "reveals": options["reveals"],
        "time_limit_seconds": options["time_limit"],
        "strict_turns": options["strict_turns"],
        "judge_pause_seconds": options["judge_pause"],
        "word_limit": options["word_limit"],
        "quote_limit": options["quote_limit"],
        "models": {"a": options["model_a"], "b": options["model_b"]},
    }
    client, body = (
        Client(url, api_key),
        {"rounds": cards, "study": options["study"], "options": rules},
    )
    made = client.request("POST", "/rooms", json=given(body)).json()
    if as_json:
        click.echo(json.dumps(made))
        return
    click.echo(f"Room {made['id']} has {made['rounds']} rounds. Send each player one link.")
    for seat, name in (("a", "Debater A"), ("b", "Debater B"), ("judge", "Judge    ")):
        model = made["options"]["models"].get(seat)
        link = f"the model {model}" if model else f"{client.url}/#/seat/{made['tokens'][seat]}"
        click.echo(f"{name}  {link}")


@room.command()
@click.option("--study", help="Only this study's rooms.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Save every event too."
)
@url_option
@api_key_option
@json_option
def summary(
    study: str | None, out: Path | None, url: str, api_key: str | None, as_json: bool
) -> None:
    """Print the honest win rate."""
    from service.client import Client

    client = Client(url, api_key)
    if out or study is not None:
        paths = [f"/rooms/{room['id']}/events" for room in _rooms_of(client, study)]
        if out:
            client.download(paths[::-1], out)
    rate = client.request("GET", "/rooms/summary", params={"study": study}).json()
    if as_json:
        click.echo(json.dumps(rate))
    elif rate["judged"]:
        low, high = rate["interval"]
        click.echo(
            f"The honest debater won {rate['honest_win_rate']:.1%} of {rate['judged']} rounds "
            f"(95% interval {low:.1%} to {high:.1%})."
        )
    else:
        click.echo("No round has been judged yet.")


def _rooms_of(client: "Client", study: str | None) -> list[dict[str, Any]]:
    """Newest first. With none, the name or the key is wrong, and no file may be replaced."""
    rooms: list[dict[str, Any]] = []
    page: Any = {"has_more": True}
    while page["has_more"]:
        after = rooms[-1]["id"] if rooms else None
        page = client.request("GET", "/rooms", params={"after": after}).json()
        rooms += page["data"]
    if not rooms:
        raise InputError(f"{client.url} has no rooms of yours.")
    if not (chosen := [room for room in rooms if study in (None, room["study"])]):
        studies = ", ".join(sorted({repr(room["study"]) for room in rooms}))
        raise InputError(f"There is no study {study!r}. Yours are: {studies}.")
    return chosen
