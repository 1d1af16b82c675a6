"""Tables in the terminal."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from judge_models.networks.cards import NetworkCard


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=box.SIMPLE, collapse_padding=True, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    # Wider than any terminal, because rich would cut digits off to make a table fit.
    Console(markup=False, emoji=False, width=10_000).print(table)


def print_cards(cards: "NetworkCard | list[NetworkCard]", *, as_json: bool) -> None:
    """As JSON, this is what the API answers for a judge or a list of them."""
    if as_json:
        document = {"data": cards, "has_more": False} if isinstance(cards, list) else cards
        click.echo(json.dumps(document, default=asdict))
        return
    listed = cards if isinstance(cards, list) else [cards]
    # A debater's card has no accuracy, since its training never sees a label.
    are_debaters = all("games" in card.training for card in listed)
    last, describe = (
        ("trained by", _self_play) if are_debaters else ("right on random pixels", _accuracy)
    )
    print_table(
        ["name", "architecture", "data set", "classes", last],
        [[c.name, c.architecture, c.dataset, len(c.classes), describe(c)] for c in listed],
    )


def _self_play(card: "NetworkCard") -> str:
    return f"{card.training['games']} debates before {card.training.get('judge')}"


def _accuracy(card: "NetworkCard") -> str:
    counts = [count for count in ("4", "6") if count in card.accuracy] or list(card.accuracy)[-2:]
    return ", ".join(f"{card.accuracy[count]:.1%} at {count}" for count in counts)
