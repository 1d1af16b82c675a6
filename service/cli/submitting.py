"""`debate submit`."""

import hashlib
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from judge_models.errors import InputError
from service.cli.options import (
    api_key_option,
    debate_options,
    json_option,
    request_from,
    tell,
    url_option,
)
from service.limits import MAX_BATCH_BYTES, MAX_BATCH_DEBATES

if TYPE_CHECKING:
    from service.client import Client
    from service.debate_files import Line


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@url_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="results.jsonl",
    help="Where the results go, as JSON Lines.",
)
@click.option("--run", default="", help="A name that makes this a new run of the same file.")
@debate_options
@api_key_option
@json_option
def submit(
    file: Path, url: str, out: Path, run: str, api_key: str | None, as_json: bool, **options: Any
) -> None:
    """Send a file of debates as a batch, and save the results.

    FILE is JSON Lines with one debate a line, or MNIST as CSV: a label, then 784 values. Options
    such as --liar are defaults for every debate. The same command again picks up the batch that
    it already sent.
    """
    from service.client import Client
    from service.debate_files import read_debates

    if out.exists() and out.samefile(file):
        raise InputError("--out names the input file, which the results would replace.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent} for the results.")
    lines = read_debates(file, has_default_label=options["honest"] is not None, tell=tell)
    client = Client(url, api_key)
    client.request("GET", "/health")
    defaults = request_from(options)
    batch_ids = [
        _send(client, part, defaults, file, name=f"{number} {run}")
        for number, part in enumerate(_parts(lines))
    ]
    counts = _follow(client, batch_ids, len(lines))
    client.download([f"/batches/{batch_id}/results" for batch_id in batch_ids], out)

    if as_json:
        click.echo(json.dumps({"batches": batch_ids, "counts": counts, "out": str(out)}))
    else:
        ended = ", ".join(
            f"{n} {status}" for status, n in counts.items() if n and status != "total"
        )
        click.echo(f"{ended}. The results are in {out}.")
    if counts["succeeded"] < counts["total"]:
        click.echo("Not every debate succeeded. To play them all again, add --run NAME.", err=True)
        sys.exit(1)


def _parts(lines: list["Line"]) -> list[list["Line"]]:
    """As few batches as the limits allow. MNIST's training set needs two."""
    parts: list[list[Line]] = [[]]
    size = 0
    for line in lines:
        size += len(line.debate) + 1
        if len(parts[-1]) == MAX_BATCH_DEBATES or size > 0.9 * MAX_BATCH_BYTES:
            parts.append([])
            size = len(line.debate)
        parts[-1].append(line)
    return parts


def _send(
    client: "Client", lines: list["Line"], defaults: dict[str, Any], file: Path, *, name: str
) -> str:
    from service.client import persist

    debates = b",".join(line.debate for line in lines)
    body = b'{"defaults":%s,"debates":[%s]}' % (json.dumps(defaults).encode(), debates)
    # The key follows from what is sent, so resuming needs nothing saved on this machine.
    key = hashlib.sha256(json.dumps(name).encode() + body)
    headers = {"Content-Type": "application/json", "Idempotency-Key": key.hexdigest()}
    try:
        response = persist(lambda: client.request("POST", "/batches", data=body, headers=headers))
    except InputError as error:
        if not error.errors:
            raise
        described = [_at_line(field, messages, lines) for field, messages in error.errors.items()]
        raise InputError("\n".join([f"The service refused {file}:", *described[:20]])) from error
    batch_id: str = response.json()["id"]
    if "Idempotent-Replayed" in response.headers:
        click.echo(f"Picking up batch {batch_id}, sent earlier. --run NAME sends anew.", err=True)
    else:
        click.echo(f"Sent {len(lines)} debates as batch {batch_id}.", err=True)
    return batch_id


def _at_line(field: str, messages: list[str], lines: list["Line"]) -> str:
    head, *rest = field.split(".", 2)
    if head == "debates" and rest:
        field = ", ".join([f"line {lines[int(rest[0])].number}", *rest[1:]])
    return f"  {field}: {' '.join(messages)}"


def _follow(client: "Client", batch_ids: list[str], total: int) -> dict[str, int]:
    from service.cli.progress import progress_bar

    with progress_bar("Debates", total) as update:
        while True:
            counts: Counter[str] = Counter()
            for batch_id in batch_ids:
                counts.update(client.poll(f"/batches/{batch_id}", wait=1)["counts"])
            unfinished = counts["queued"] + counts["running"]
            update(total - unfinished, f"{counts['failed']} failed" if counts["failed"] else "")
            if not unfinished:
                return dict(counts)
