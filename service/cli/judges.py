"""`debate judge`."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import click

from judge_models.errors import InputError
from service.cli.options import api_key_option, json_option, url_option
from service.cli.tables import print_cards
from service.cli.training import evaluate, train


@click.group(commands=[train, evaluate])
def judge() -> None:
    """List, train, evaluate and add judges."""


@judge.command("list")
@click.option("--url", help="List those of the service at this URL instead.")
@api_key_option
@json_option
def list_judges(url: str | None, api_key: str | None, as_json: bool) -> None:
    """List the built-in judges."""
    from judge_models.catalog import BUILT_IN_JUDGES, built_in_card
    from judge_models.networks.cards import JudgeCard
    from service.client import Client

    if url:
        listed = Client(url, api_key).request("GET", "/judges").json()["data"]
        print_cards([JudgeCard(**fields) for fields in listed], as_json=as_json)
    else:
        print_cards(list(map(built_in_card, BUILT_IN_JUDGES)), as_json=as_json)


@judge.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="Its name in the service. Usually the file's.")
@click.option("--classes", help="Class names, comma-separated, in place of the file's.")
@click.option("--dataset", help="What it was trained on, in place of what the file says.")
@click.option("--black-pixels", is_flag=True, help="Say that it was trained on zero pixels too.")
@url_option
@api_key_option
@json_option
def add(
    file: Path,
    name: str | None,
    classes: str | None,
    dataset: str | None,
    black_pixels: bool,
    url: str,
    api_key: str | None,
    as_json: bool,
) -> None:
    """Upload a safetensors file to a service, as a judge."""
    from judge_models.networks.cards import JudgeCard, read_judge_file, write_judge_file
    from service.client import Client

    content = file.read_bytes()
    try:
        card, weights = read_judge_file(file.stem, content)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    if classes or dataset or black_pixels:
        described = replace(
            card,
            classes=tuple(map(str.strip, classes.split(","))) if classes else card.classes,
            dataset=dataset or card.dataset,
            black_pixels=black_pixels or card.black_pixels,
        )
        content = write_judge_file(weights, described)
    response = Client(url, api_key).request(
        "PUT",
        f"/judges/{quote(name or file.stem, safe='')}",
        data=content,
        headers={"Content-Type": "application/octet-stream"},
    )
    print_cards(JudgeCard(**response.json()), as_json=as_json)
