"""`debate play` and `debate demo`."""

import base64
import contextlib
import functools
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from service.cli.debate_options import DebateCommand, request_from
from service.cli.options import api_key_option, given, json_option

Show = Callable[[Any, Sequence[str]], None]
"""Takes a debate's JSON document so far, and the class names of its judge, if that has any."""

DEMO_REQUEST = {"image": {"dataset": "mnist", "index": 7}, "claims": {"liar": 4}, "seed": 1}


@click.command(cls=DebateCommand)
@click.argument("subject")
@click.option("--game", help="For a question, such as onestop:7. Usually sentences.")
@click.option("--url", help="Play through the service at this URL instead.")
@api_key_option
@json_option
def play(
    subject: str,
    game: str | None,
    url: str | None,
    api_key: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play one debate in this process, and draw it.

    SUBJECT is an image to debate: a picture file, a test image such as mnist:7, or a JSON file of
    28x28 numbers. Or it is a question such as onestop:7, a game's name such as primes, or a JSON
    file with the body of POST /debates. --judge also takes a judge's file.
    """
    from service.entries import merge_requests
    from worker.games.registry import DEFAULT_GAME, game_of

    request = _read_subject(subject)
    request["game"] = game or request.get(
        "game", "sentences" if "question" in request else DEFAULT_GAME
    )
    kind = game_of(request["game"], options["claims"] or request.get("claims"))
    request = merge_requests(request, request_from(kind, options))
    with _naming_the_file(subject), _display(as_json) as show:
        if url:
            _play_through_service(request, url, api_key, show)
        else:
            _play_here(request, show)


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Start a throwaway service, and show a debate played through it."""
    click.echo("Starting the API, Redis and a worker, which compiles on its first run.", err=True)
    with _throwaway_service() as url:
        click.echo(f"POST {url}/debates {json.dumps(DEMO_REQUEST)}\n", err=True)
        with _display(as_json) as show:
            _play_through_service(DEMO_REQUEST, url, None, show)


@contextlib.contextmanager
def _throwaway_service() -> Iterator[str]:
    """Gives the URL of a service that is ready to play."""
    from service.client import Client, UnavailableError, retry
    from worker.cores import python_module

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        service = subprocess.Popen(
            python_module("service.cli", "serve", "--port=0", "--workers=1", "--data-dir", folder),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env={name: text for name, text in os.environ.items() if not name.startswith("DEBATE_")},
        )
        try:
            assert service.stdout
            if not (address := re.search(r"http://\S+", service.stdout.readline())):
                raise UnavailableError("The service did not start.")
            retry(lambda: Client(address[0]).request("GET", "/ready"), seconds=180, quiet=True)
            yield address[0]
        except UnavailableError as error:
            log.seek(0)
            raise InputError(f"{error}\n{log.read()}") from error
        finally:
            service.terminate()
            service.wait()


def _read_subject(subject: str) -> dict[str, Any]:
    """As part of a request's JSON."""
    from service.json_text import BrokenJsonError, parse_json
    from worker.games.registry import all_games

    path = Path(subject)
    if not path.is_file() and subject in all_games():
        return {"game": subject}
    if not path.exists() and (
        asked := re.fullmatch(r"onestop:(-?\d+)(?::(\w+))?", subject.lower())
    ):
        return {
            "question": given({"dataset": "onestop", "index": int(asked[1]), "level": asked[2]})
        }
    if not path.exists() and (reference := re.fullmatch(r"([\w-]+):(-?\d+)", subject)):
        return {"image": {"dataset": reference[1].lower(), "index": int(reference[2])}}
    if not path.exists():
        raise InputError(
            f"{subject} is neither a file, a test such as mnist:7 or onestop:7, nor a game: "
            f"{', '.join(all_games())}."
        )
    if path.suffix.lower() != ".json":
        return {"image": base64.b64encode(path.read_bytes()).decode()}
    try:
        document = parse_json(path.read_bytes())
    except BrokenJsonError as error:
        raise InputError(f"{path}: {error}") from error
    return document if isinstance(document, dict) else {"image": document}


@contextlib.contextmanager
def _naming_the_file(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if "image" not in error.errors or not Path(subject).exists():
            raise
        raise InputError(f"{subject}: {error}") from error


def _play_here(request: dict[str, Any], show: Show) -> None:
    import msgspec

    from judge_models.judges import load_judge
    from judge_models.language.models import find_model
    from service.api.schemas.games import load_request
    from service.documents import played_document
    from service.entries import entry_from
    from worker import playing
    from worker.games.debate import Catalog
    from worker.games.pixels.debate import PixelDebate
    from worker.games.pixels.open_debate import OpenDebate
    from worker.transcripts import Transcript
    from worker.warm_up import warm_up

    entry = entry_from(load_request(request), Catalog(find_card=lambda name: load_judge(name).card))
    debate = entry.debate
    judge = None
    if isinstance(debate, PixelDebate | OpenDebate):
        judge = load_judge(request.get("judge") or debate.judge)

    def show_transcript(transcript: Transcript) -> None:
        status = "succeeded" if transcript.verdict else "running"
        document = {"status": status, **played_document(entry, transcript), "error": None}
        show(json.loads(msgspec.json.encode(document)), judge.card.classes if judge else ())

    # Before anything is drawn, since a download has its own progress bar.
    for name in debate.models().values():
        find_model(name).load()
    show_transcript(debate.transcript_type())
    if judge:
        warm_up(judge, strategies=filter(debate.debaters.playing, ("mcts", "exact", "greedy")))
    show_transcript(playing.play(debate, judge, on_progress=show_transcript))


def _play_through_service(
    request: dict[str, Any], url: str, api_key: str | None, show: Show
) -> None:
    from service.client import Client

    client, classes = Client(url, api_key), ()
    debate = client.request("POST", "/debates", json=request).json()
    if "judge" in debate:
        classes = client.request("GET", f"/judges/{debate['judge']['name']}").json()["classes"]
    while debate["status"] in ("queued", "running"):
        show(debate, classes)
        debate = client.poll(f"/debates/{debate['id']}", wait=0.1)
    if debate["status"] == "waiting":
        raise InputError(f"It waits for a person's move at /debates/{debate['id']}/moves.")
    if debate["status"] != "succeeded":
        raise InputError(debate["error"]["detail"] if debate["error"] else "It was cancelled.")
    show(debate, classes)


@contextlib.contextmanager
def _display(as_json: bool) -> Iterator[Show]:
    if as_json:
        yield lambda debate, _: click.echo(json.dumps(debate)) if debate["verdict"] else None
        return
    from rich.console import Console
    from rich.live import Live

    from service.cli.drawing import draw_debate

    console = Console()
    with contextlib.ExitStack() as stack:
        # Started at the first drawing, since it takes over the terminal.
        live = functools.cache(
            lambda: stack.enter_context(Live(console=console, auto_refresh=False))
        )
        yield lambda debate, classes: live().update(
            draw_debate(debate, classes, ascii_only=console.options.ascii_only), refresh=True
        )
    if not console.is_terminal:
        console.line()
