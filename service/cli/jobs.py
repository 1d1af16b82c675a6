"""`debate jobs`."""

import json
from typing import Any

import click

from service.cli.options import api_key_option, json_option, url_option
from service.cli.tables import print_table

_kind_argument = click.argument("kind", type=click.Choice(["debates", "batches", "experiments"]))


@click.group()
def jobs() -> None:
    """List and cancel a service's jobs."""


@jobs.command("list")
@_kind_argument
@click.option("--status", help="Only those that are queued, running, and so on.")
@click.option("--limit", type=int, default=20, help="The newest so many, up to 100.")
@url_option
@api_key_option
@json_option
def list_jobs(
    kind: str, status: str | None, limit: int, url: str, api_key: str | None, as_json: bool
) -> None:
    """List your newest jobs of one kind."""
    from service.client import Client

    query = {"status": status, "limit": limit}
    _show(Client(url, api_key).request("GET", f"/{kind}", params=query).json(), as_json)


@jobs.command()
@_kind_argument
@click.argument("ids", nargs=-1, required=True)
@url_option
@api_key_option
@json_option
def cancel(kind: str, ids: tuple[str, ...], url: str, api_key: str | None, as_json: bool) -> None:
    """Cancel jobs of one kind. What has been played stays."""
    from urllib.parse import quote

    from service.client import Client

    client = Client(url, api_key)
    paths = (f"/{kind}/{quote(one, safe='')}/cancel" for one in ids)
    _show({"data": [client.request("POST", path).json() for path in paths]}, as_json)


def _show(page: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(page))
        return
    rows = []
    for job in page["data"]:
        progress = "{succeeded:,} of {total:,}".format(**job["counts"]) if "counts" in job else ""
        rows.append([job["id"], job["created_at"], job["status"], progress])
    print_table(["id", "created", "status", "succeeded"], rows)
