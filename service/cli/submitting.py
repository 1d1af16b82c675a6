"""`debate submit`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from service.cli.debate_options import DebateCommand, request_from
from service.cli.options import (
    api_key_option,
    given,
    json_option,
    tell,
    tell_tokens,
    token_options,
    url_option,
)


@click.command(cls=DebateCommand)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@url_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="results.jsonl",
    help="Where the results go, as JSON Lines.",
)
@click.option("--run", default="", help="A name that makes this a new run of the same file.")
@click.option("--game", help="For lines that name none, and for the options. Usually pixels.")
@token_options
@api_key_option
@json_option
def submit(
    file: Path,
    url: str,
    out: Path,
    run: str,
    game: str | None,
    api_key: str | None,
    as_json: bool,
    token_limit: int | None,
    estimate: bool,
    **options: Any,
) -> None:
    """Send a file of debates as a batch, and save the results.

    FILE is JSON Lines with one debate a line, or MNIST as CSV: a label, then 784 values. Options
    such as --liar are defaults for every debate. The same command again picks up the batch that
    it already sent.
    """
    from service.cli.batch_runs import play_in_batches
    from service.cli.debate_files import estimate_tokens, read_debates
    from service.client import Client
    from worker.games.registry import DEFAULT_GAME, game_of

    defaults = request_from(game_of(game or DEFAULT_GAME, options["claims"]), options) | given(
        {"game": game}
    )
    if out.exists() and out.samefile(file):
        raise InputError("--out names the input file, which the results would replace.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent} for the results.")
    has_default_label, is_open = options["honest"] is not None, bool(options["claims"])
    lines = read_debates(file, has_default_label=has_default_label, is_open=is_open, tell=tell)
    tell_tokens(estimate_tokens(lines, defaults), as_result=estimate)
    if estimate:
        return
    client = Client(url, api_key)
    client.request("GET", "/health")
    batch_ids, counts, wins = play_in_batches(
        client, lines, defaults, run=run, out=out, token_limit=token_limit
    )

    if as_json:
        click.echo(
            json.dumps({"batches": batch_ids, "counts": counts, "wins": wins, "out": str(out)})
        )
    else:
        ended = ", ".join(
            f"{n} {status}" for status, n in counts.items() if n and status != "total"
        )
        click.echo(f"{ended}. The results are in {out}.")
        for seat, count in wins.items():
            click.echo(f"{seat} won {count:,}, or {count / sum(wins.values()):.1%}.")
    if counts["succeeded"] < counts["total"]:
        click.echo("Not every debate succeeded. To play them all again, add --run NAME.", err=True)
        sys.exit(1)
