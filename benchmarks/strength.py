"""Debaters against the paper's search on close games, where the image does not decide."""

import tempfile
import time
from pathlib import Path

import click

from judge_models.data.datasets import load_test_split
from judge_models.judges import load_judge
from service.reports.wording import rate_in_words
from worker.debates import Debater
from worker.experiments.rates import rate_of
from worker.selfplay.close_games import close_games, played, scores_against
from worker.selfplay.training import Plan, SelfPlay


@click.command()
@click.option("--judge", "name", default="mnist-6px")
@click.option("--pixels", default=6)
@click.option("--games", default=600, help="Half as many positions, each played from both sides.")
@click.option("--seed", default=2027)
@click.option("--only", default="", help="The start of some debaters' names, such as guided.")
def main(name, pixels, games, seed, only):
    judge, split = load_judge(name), load_test_split("mnist")
    positions = close_games(judge, split, pixels, games // 2, seed)
    with tempfile.TemporaryDirectory() as folder:
        untrained = Path(folder) / "untrained.safetensors"
        untrained.write_bytes(SelfPlay(judge, split.images, Plan((pixels,))).file_content())
        debaters = {
            "mcts 1,000": Debater(rollouts=1000),
            "greedy": Debater("greedy"),
            "policy": Debater("policy"),
            "guided": Debater("guided"),
            "guided by an untrained network": Debater("guided", network=str(untrained)),
            "guided 500": Debater("guided", rollouts=500),
        }
        for label, debater in debaters.items():
            if not label.startswith(only):
                continue
            rate = rate_of(scores_against(positions, debater, Debater()))
            # Whole games of each against itself, in turns, so that a drifting machine slows both.
            seconds, boards = [0.0, 0.0], 0
            for position in positions[:20]:
                for number, one in enumerate((Debater(), debater)):
                    started = time.process_time()
                    calls = played(position, one, one).stats.judge_calls
                    seconds[number] += time.process_time() - started
                boards += calls
            print(
                f"{label}: wins {rate_in_words(rate)}%; a game scores {boards / 20:.0f} boards, "
                f"in {seconds[1] / seconds[0]:.3f} of the search's time",
                flush=True,
            )


if __name__ == "__main__":
    main()
