"""`debate judge compare`."""

import json
from pathlib import Path

import click

from service.cli.options import json_option, tell
from service.cli.tables import print_table
from service.cli.training import DATA, DATA_FORMS


@click.command()
@click.argument("predictor")
@click.argument("name", metavar="JUDGE")
@click.option("--games", type=click.IntRange(1), default=100, help="Of each kind.")
@click.option("--pixel-budget", type=click.IntRange(1, 32), help="Usually the judge's, or 6.")
@click.option("--data", type=DATA, help=f"{DATA_FORMS} Usually the judge's own test images.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0)
@json_option
def compare(
    predictor: str,
    name: str,
    games: int,
    pixel_budget: int | None,
    data: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Measure how well PREDICTOR stands in for JUDGE, in debates with the paper's search."""
    from judge_models.data.labelled import split_to_test
    from judge_models.judges import load_judge
    from service.reports.wording import rate_in_words
    from worker.selfplay.close_games import compare_predictor, usual_budget

    judge = load_judge(name)
    split = split_to_test(judge.card, data, tell=tell)
    rates = compare_predictor(
        predictor, judge, split, pixel_budget or usual_budget(judge.card), games, seed
    )
    if as_json:
        click.echo(json.dumps(rates))
        return
    words = {
        "agreement": "the two agree on a debate's last board",
        "close_agreement": "they agree on a close game's",
        "wins": "a debater that consults the predictor beats one that does not",
        "close_wins": "it does so in a close game, where 50% is no loss",
    }
    print_table(
        ["how often", "%, with 95% interval"],
        [[words[n], rate_in_words(r)] for n, r in rates.items()],
    )
