"""What `debate judge` and `debate debater` do alike: listing files, and adding one to a service."""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from judge_models.errors import InputError
from service.cli.tables import print_cards

if TYPE_CHECKING:
    from judge_models.networks.cards import NetworkCard, Weights
    from judge_models.networks.kinds import FileKind


def list_networks(kind: "FileKind", url: str | None, api_key: str | None, as_json: bool) -> None:
    from judge_models.catalog import built_in_card
    from judge_models.networks.cards import NetworkCard
    from service.client import Client

    if url:
        listed = Client(url, api_key).request("GET", f"/{kind.noun}s").json()["data"]
        print_cards([NetworkCard(**fields) for fields in listed], as_json=as_json)
    else:
        print_cards([built_in_card(name, kind) for name in kind.built_in], as_json=as_json)


def read_network(kind: "FileKind", file: Path) -> "tuple[NetworkCard, Weights]":
    from judge_models.networks.cards import read_network_file

    try:
        return read_network_file(file.stem, file.read_bytes(), kind)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error


def add_network(
    kind: "FileKind", name: str, content: bytes, url: str, api_key: str | None, as_json: bool
) -> None:
    from judge_models.networks.cards import NetworkCard
    from service.client import Client

    response = Client(url, api_key).request(
        "PUT",
        f"/{kind.noun}s/{quote(name, safe='')}",
        data=content,
        headers={"Content-Type": "application/octet-stream"},
    )
    print_cards(NetworkCard(**response.json()), as_json=as_json)


def claim_output(out: Path) -> Path:
    """Where training's checkpoint goes. A finished file is never overwritten."""
    if out.exists():
        raise InputError(f"{out} exists already. Choose another --out, or delete it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    return out.with_name(f"{out.name}.checkpoint")
