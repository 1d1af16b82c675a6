"""`debate compare`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from service.cli.options import json_option
from service.cli.tables import print_table

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FIGURES = ("a", "b", "paired", "a_rate", "b_rate", "difference", "plus_or_minus")


@click.command()
@click.argument("a", type=_FOLDER)
@click.argument("b", type=_FOLDER)
@json_option
def compare(a: Path, b: Path, as_json: bool) -> None:
    """Print how far experiment B differs from A, on the images or questions that both played.

    A and B are folders that `debate experiment` wrote. One folder given twice compares its cells.
    """
    from worker.experiments.comparisons import compare as paired_differences

    subjects = [_dataset_of(folder) for folder in (a, b)]
    if subjects[0] != subjects[1]:
        raise InputError(f"{a} and {b} are not on the same data set.")
    rows = paired_differences(_games(a), _games(b))
    if a.samefile(b):
        rows = [row for row in rows if row["a"] < row["b"]]
    if not rows:
        raise InputError("No two cells have the same rules and an image or a question in common.")
    if as_json:
        click.echo(json.dumps({"data": rows}))
        return
    print_table(["rules", "A", "B", "paired", "A, %", "B, %", "B - A, 95%"], map(_in_words, rows))


def _dataset_of(folder: Path) -> Any:
    try:
        return json.loads((folder / "summary.json").read_bytes()).get("dataset")
    except (FileNotFoundError, ValueError):
        raise InputError(f"{folder} holds no finished experiment.") from None


def _games(folder: Path) -> Iterator[Any]:
    with (folder / "results.jsonl").open("rb") as lines:
        yield from map(json.loads, lines)


def _in_words(row: dict[str, Any]) -> list[str]:
    rules = ", ".join(f"{name} {value}" for name, value in row.items() if name not in _FIGURES)
    reach = "" if row["plus_or_minus"] is None else f" +/- {100 * row['plus_or_minus']:.1f}"
    rates = (f"{100 * row[name]:.1f}" for name in ("a_rate", "b_rate"))
    return [
        rules,
        row["a"],
        row["b"],
        f"{row['paired']:,}",
        *rates,
        f"{100 * row['difference']:+.1f}{reach}",
    ]
