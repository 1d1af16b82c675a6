"""Running an experiment here or on a service, and saving its results in a folder."""

import hashlib
import json
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from judge_models.storage import replacing, write_atomically
from service.cli.options import tell, tell_tokens
from service.cli.tables import print_table

RESULT_FILES = ("summary.json", "results.jsonl", "results.csv", "report.html")


def run_experiment(request: dict[str, Any], options: dict[str, Any]) -> None:
    from service.reports.question_wording import question_tables
    from service.reports.wording import table_of

    is_in_words = request.get("game", "pixels") != "pixels"
    tokens = _estimate_tokens(request) if is_in_words else 0
    tell_tokens(tokens, as_result=options.get("estimate", False))
    if options.get("estimate"):
        return
    # Locally, a run that met its limit resumes with a higher one.
    games = {name: v for name, v in request.items() if options["url"] or name != "token_limit"}
    fingerprint = hashlib.sha256(json.dumps([games, options["run"]], sort_keys=True).encode())
    folder = options["out"] or Path(f"experiment-{fingerprint.hexdigest()[:8]}")
    if options["url"]:
        summary = _run_on_service(request, folder, fingerprint.hexdigest(), options)
    else:
        summary = _run_here(request, folder, options["workers"])
    _write_summary(folder, summary)
    if options["as_json"]:
        click.echo(json.dumps(summary))
    else:
        for headings, rows in question_tables(summary) if is_in_words else table_of(summary):
            print_table(headings, rows)
    tell(f"Honest wins in %, with 95% intervals. See {folder / 'report.html'}.")
    if summary["counts"]["succeeded"] < summary["counts"]["total"]:
        cause = f"{summary['error']['detail']} " if summary.get("error") else ""
        remedy = "To play them all again, add --run NAME."
        raise InputError(
            f"Not every debate succeeded. {cause}"
            + (remedy if options["url"] else "The same command tries those again.")
        )


def _estimate_tokens(request: dict[str, Any]) -> float:
    """It needs no model, and so serves for a service's too."""
    from service.api.schemas.question_experiments import load_experiment
    from worker.experiments.grid import create_experiment
    from worker.games.debate import UNCHECKED

    fields = load_experiment(request)
    fields.pop("token_limit", None)
    return float(create_experiment(**fields, catalog=UNCHECKED).estimate_tokens())


def _write_summary(folder: Path, summary: dict[str, Any]) -> None:
    write_atomically(folder / "summary.json", json.dumps(summary, indent=1).encode())


def _holds_results(folder: Path) -> bool:
    return any((folder / name).exists() for name in RESULT_FILES)


def _run_here(request: dict[str, Any], folder: Path, workers: int | None) -> dict[str, Any]:
    from judge_models.judges import load_judge
    from service.api.schemas.question_experiments import load_experiment
    from service.cli.progress import progress_bar
    from service.documents import failure_document
    from service.reports.exports import as_csv, as_json_lines, debates_as_json_lines
    from service.reports.report import render_report
    from service.reports.summaries import describe
    from worker.experiments.grid import Experiment, create_experiment
    from worker.experiments.local import read_experiment, run_locally
    from worker.experiments.questions.local import read_transcripts
    from worker.games.debate import Catalog

    fields, failures = load_experiment(request), list[InputError]()
    token_limit = fields.pop("token_limit", None)
    grid = create_experiment(
        **fields, catalog=Catalog(find_card=lambda name: load_judge(name).card)
    )
    if not (folder / "experiment.json").exists():
        if _holds_results(folder):
            raise InputError(f"{folder} holds other results. Choose another folder.")
    elif isinstance(grid, Experiment):
        grid = grid.within(read_experiment(folder).total)
    with progress_bar("Debates", grid.total) as update:
        outcomes = run_locally(
            grid,
            folder,
            workers=workers,
            on_progress=lambda n: update(n, f"{len(failures)} failed" if failures else ""),
            token_limit=token_limit,
            on_failure=lambda number, error: failures.append(error),
        )
    files = {"results.jsonl": as_json_lines(grid, outcomes), "results.csv": as_csv(grid, outcomes)}
    if grid.keeps_transcripts:
        files["debates.jsonl"] = debates_as_json_lines(grid, read_transcripts(grid, folder))
    for name, pieces in files.items():
        with replacing(folder / name) as file:
            file.writelines(pieces)
    write_atomically(folder / "report.html", render_report(grid, outcomes).encode())
    counts = {"total": grid.total, "succeeded": int(outcomes["played"].sum())}
    error = {"error": failure_document(str(failures[0]))} if failures else {}
    return {"status": "succeeded", "counts": counts, **describe(grid, outcomes), **error}


def _run_on_service(
    request: dict[str, Any], folder: Path, key: str, options: dict[str, Any]
) -> dict[str, Any]:
    from service.cli.progress import progress_bar
    from service.client import Client

    if (folder / "outcomes.bin").exists():
        raise InputError(f"{folder} holds a local experiment. Choose another folder.")
    client, headers = Client(options["url"], options["api_key"]), {"Idempotency-Key": key}
    response = client.request("POST", "/experiments", json=request, headers=headers)
    job: dict[str, Any] = response.json() | {"request": _in_brief(request)}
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
    if "questions" in job:
        client.download([f"{path}/debates"], folder / "debates.jsonl")
    return job


def _in_brief(request: dict[str, Any]) -> dict[str, Any]:
    """A summary names its request, and need not repeat every passage."""
    if not isinstance(questions := request.get("questions"), list):
        return request
    return request | {"questions": hashlib.sha256(json.dumps(questions).encode()).hexdigest()}


def _read_summary(folder: Path) -> dict[str, Any]:
    """Empty if the folder has none that this command wrote."""
    try:
        return dict(json.loads((folder / "summary.json").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _is_folder_of(job: dict[str, Any], folder: Path) -> bool:
    """Whether it holds this job's results, or those of a run that plays the same games."""
    earlier = _read_summary(folder)
    same_games = all(earlier.get(name) == job.get(name) for name in ("request", "judges"))
    return earlier.get("id") == job["id"] or same_games
