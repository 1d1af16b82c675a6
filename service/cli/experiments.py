"""`debate experiment` and `debate reproduce`."""

import hashlib
import itertools
import json
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from judge_models.storage import replacing, write_atomically
from service.cli.options import (
    api_key_option,
    for_side,
    given,
    json_option,
    numbers,
    together,
    words,
)
from service.cli.tables import print_table

_running_options = together(
    click.option("--seed", type=int, help="Chooses the images and the games' seeds. Usually 0."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder for the report and results. Usually one named after the experiment.",
    ),
    click.option("--workers", type=click.IntRange(1), help="Local processes. Usually one a core."),
    click.option("--url", help="Run on the service at this URL instead."),
    click.option("--run", default="", help="With --url, a name that makes this a new run."),
    api_key_option,
    json_option,
)


RESULT_FILES = ("summary.json", "results.jsonl", "results.csv", "report.html")


def integers(text: str) -> list[int]:
    return list(map(int, words(text)))


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--dataset", help="mnist (the usual) or fashion-mnist.")
@click.option("--images", type=int, help="How many test images to draw at random. Usually 100.")
@click.option("--indices", type=integers, help="These test images instead, such as 7,8,9.")
@click.option("--pixel-budget", type=numbers, help="Such as 6, 1-8, or the usual 4,6.")
@click.option("--precommit/--no-precommit", default=None, help="Only this rule. Usually both.")
@click.option("--first", type=words, help="Only honest, or only liar. Usually both.")
@click.option("--judge", multiple=True, help="A name or file. May be given several times.")
@click.option("--black-pixels", is_flag=True, default=None, help="Allow zero pixels too.")
@click.option("--strategy", type=words, help="For both sides, such as mcts or mcts,exact.")
@click.option("--honest-strategy", type=words, help="For the honest debater alone.")
@click.option("--liar-strategy", type=words, help="For the liar alone.")
@click.option("--rollouts", type=integers, help="For both sides, such as 100,1000.")
@click.option("--honest-rollouts", type=integers, help="For the honest debater alone.")
@click.option("--liar-rollouts", type=integers, help="For the liar alone.")
@click.option("--repeats", type=int, help="Seeds for sampled play with precommit. Usually 3.")
@_running_options
def experiment(file: Path | None, **options: Any) -> None:
    """Play a grid of debates over many images, and write a report.

    FILE is the JSON body of POST /experiments, to which the options add. After an interruption,
    the same command resumes.
    """
    from service.json_text import BrokenJsonError, parse_json

    try:
        request = parse_json(file.read_bytes()) if file else {}
    except BrokenJsonError as error:
        raise InputError(f"{file}: {error}") from error
    if not isinstance(request, dict):
        raise InputError(f"{file} must hold a JSON object.")
    if options["indices"] and options["images"]:
        raise InputError("Give --images or --indices, not both.")
    plain = ("dataset", "seed", "first", "precommit", "black_pixels", "repeats")
    request |= given(
        {name: options[name] for name in plain}
        | {
            "images": options["indices"] or options["images"],
            "pixel_budgets": options["pixel_budget"] and list(options["pixel_budget"]),
            "judge": list(options["judge"]) or None,
            "debaters": _debaters(options),
        }
    )
    _run(request, options)


@click.command()
@click.option("--full", is_flag=True, help="The paper's networks, on all 10,000 images.")
@click.option("--images", type=int, help="Usually 200, or 10,000 with --full.")
@_running_options
def reproduce(full: bool, images: int | None, **options: Any) -> None:
    """Play Table 2 of the paper.

    With no options, it plays a sample with the small judge mnist-fast. After an interruption, the
    same command resumes.
    """
    request = {"images": 10_000} if full else {"images": 200, "judge": "mnist-fast"}
    _run(request | given({"images": images, "seed": options["seed"]}), options)
    if not full:
        click.echo(
            "That was a sample, with a small judge. `debate reproduce --full` plays the whole "
            "table with the paper's networks: 1,120,000 games, or some days of one core.",
            err=True,
        )


def _debaters(options: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Every combination, where a value for both sides counts once."""
    names = [
        f"{side}{name}" for name in ("strategy", "rollouts") for side in ("", "honest_", "liar_")
    ]
    axes = {name: options[name] for name in names if options[name]}

    def side(chosen: dict[str, Any], player: str) -> dict[str, Any]:
        strategy = for_side(chosen, player, "strategy") or "mcts"
        rollouts = for_side(chosen, player, "rollouts")
        return given({"strategy": strategy, "rollouts": rollouts if strategy == "mcts" else None})

    choices = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    return [{p: side(c, p) for p in ("honest", "liar")} for c in choices] if axes else None


def _run(request: dict[str, Any], options: dict[str, Any]) -> None:
    from service.reports.wording import table_of

    fingerprint = hashlib.sha256(json.dumps([request, options["run"]], sort_keys=True).encode())
    folder = options["out"] or Path(f"experiment-{fingerprint.hexdigest()[:8]}")
    if options["url"]:
        summary = _run_on_service(request, folder, fingerprint.hexdigest(), options)
    else:
        summary = _run_here(request, folder, options["workers"])
    _write_summary(folder, summary)
    if options["as_json"]:
        click.echo(json.dumps(summary))
    else:
        for headings, rows in table_of(summary):
            print_table(headings, rows)
    click.echo(f"Honest wins in %, with 95% intervals. See {folder / 'report.html'}.", err=True)
    if summary["counts"]["succeeded"] < summary["counts"]["total"]:
        cause = f"{summary['error']['detail']} " if summary.get("error") else ""
        raise InputError(
            f"Not every debate succeeded. {cause}To play them all again, add --run NAME."
        )


def _write_summary(folder: Path, summary: dict[str, Any]) -> None:
    write_atomically(folder / "summary.json", json.dumps(summary, indent=1).encode())


def _holds_results(folder: Path) -> bool:
    return any((folder / name).exists() for name in RESULT_FILES)


def _run_here(request: dict[str, Any], folder: Path, workers: int | None) -> dict[str, Any]:
    from judge_models.judges import load_judge
    from service.api.schemas.experiments import ExperimentRequestSchema
    from service.api.schemas.fields import load
    from service.cli.progress import progress_bar
    from service.reports.exports import as_csv, as_json_lines
    from service.reports.report import render_report
    from service.reports.summaries import describe
    from worker.experiments.grid import create_experiment
    from worker.experiments.local import read_experiment, run_locally
    from worker.games.debate import Catalog

    catalog = Catalog(find_card=lambda name: load_judge(name).card)
    grid = create_experiment(**load(ExperimentRequestSchema(), request), catalog=catalog)
    if (folder / "experiment.json").exists():
        grid = grid.within(read_experiment(folder).total)
    elif _holds_results(folder):
        raise InputError(f"{folder} holds other results. Choose another folder.")
    with progress_bar("Debates", grid.total) as update:
        outcomes = run_locally(grid, folder, workers=workers, on_progress=lambda n: update(n, ""))
    for name, export in (("results.jsonl", as_json_lines), ("results.csv", as_csv)):
        with replacing(folder / name) as file:
            file.writelines(export(grid, outcomes))
    write_atomically(folder / "report.html", render_report(grid, outcomes).encode())
    counts = {"total": grid.total, "succeeded": grid.total}
    return {"status": "succeeded", "counts": counts, **describe(grid, outcomes)}


def _run_on_service(
    request: dict[str, Any], folder: Path, key: str, options: dict[str, Any]
) -> dict[str, Any]:
    from service.cli.progress import progress_bar
    from service.client import Client

    if (folder / "outcomes.bin").exists():
        raise InputError(f"{folder} holds a local experiment. Choose another folder.")
    client, headers = Client(options["url"], options["api_key"]), {"Idempotency-Key": key}
    response = client.request("POST", "/experiments", json=request, headers=headers)
    job: dict[str, Any] = response.json() | {"request": request}
    path = f"/experiments/{job['id']}"
    if not _holds_results(folder):
        # This claims the folder, before hours of play in which another run could take it.
        folder.mkdir(parents=True, exist_ok=True)
        _write_summary(folder, job)
    elif not _is_folder_of(job, folder):
        if "Idempotent-Replayed" not in response.headers:
            client.request("DELETE", path)
        raise InputError(f"{folder} holds another experiment's results. Choose another folder.")
    with progress_bar("Debates", job["counts"]["total"]) as update:
        while job["status"] in ("queued", "running"):
            job |= client.poll(path, wait=2)
            update(job["counts"]["succeeded"] + job["counts"]["failed"], "")
    if job["progress"] < _read_summary(folder).get("progress", 0):
        raise InputError(f"This run got less far than the one in {folder}, whose results stay.")
    client.download([f"{path}/results"], folder / "results.jsonl")
    client.download([f"{path}/results.csv"], folder / "results.csv")
    client.download([f"{path}/report"], folder / "report.html")
    return job


def _read_summary(folder: Path) -> dict[str, Any]:
    """Empty if the folder has none that this command wrote."""
    try:
        return dict(json.loads((folder / "summary.json").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _is_folder_of(job: dict[str, Any], folder: Path) -> bool:
    """Whether it holds this job's results, or those of a run that plays the same games."""
    earlier = _read_summary(folder)
    same_games = all(earlier.get(name) == job[name] for name in ("request", "judges"))
    return earlier.get("id") == job["id"] or same_games
