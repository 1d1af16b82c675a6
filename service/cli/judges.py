"""`debate judge`."""

from dataclasses import replace
from pathlib import Path

import click

from judge_models.errors import InputError
from service.cli.networks import add_network, list_networks, read_network
from service.cli.options import api_key_option, json_option, url_option
from service.cli.predictors import compare
from service.cli.training import evaluate, train


@click.group(commands=[train, evaluate, compare])
def judge() -> None:
    """List, train, evaluate and add judges."""


@judge.command("list")
@click.option("--url", help="List those of the service at this URL instead.")
@api_key_option
@json_option
def list_judges(url: str | None, api_key: str | None, as_json: bool) -> None:
    """List the built-in judges."""
    from judge_models.networks.kinds import JUDGES

    list_networks(JUDGES, url, api_key, as_json)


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
    from judge_models.networks.cards import write_network_file
    from judge_models.networks.kinds import JUDGES

    (card, weights), content = read_network(JUDGES, file), file.read_bytes()
    if classes or dataset or black_pixels:
        described = replace(
            card,
            classes=tuple(map(str.strip, classes.split(","))) if classes else card.classes,
            dataset=dataset or card.dataset,
            black_pixels=black_pixels or card.black_pixels,
        )
        content = write_network_file(weights, described)
    add_network(JUDGES, name or file.stem, content, url, api_key, as_json)


@judge.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="verdicts.jsonl",
    help="Where they go, which must not exist yet.",
)
@url_option
@api_key_option
def verdicts(out: Path, url: str, api_key: str | None) -> None:
    """Save the choices made on the Judge page, for `debate judge train --verdicts`."""
    from service.client import Client

    if out.is_file():
        raise InputError(f"{out} exists already. Choose another --out, or delete it.")
    Client(url, api_key).download(["/trials/verdicts"], out)
