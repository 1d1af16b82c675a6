"""One process of a local experiment. It reads debates' numbers, and writes their records."""

import functools
import json
import os
import signal
import sys
from pathlib import Path

from judge_models.judges import load_judge
from worker.experiments.local import read_experiment
from worker.experiments.outcomes import pack_outcome
from worker.playing import play


def main(folder: Path, judge_files: dict[str, str]) -> None:
    # Ctrl-C is the parent's to report. If that is killed outright, nothing stays behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    experiment, parent, load = read_experiment(folder), os.getppid(), functools.cache(load_judge)

    def leave_if_orphaned() -> None:
        if os.getppid() != parent:
            sys.exit(1)

    for line in sys.stdin:
        debate = experiment.debate_at(experiment.place(int(line)))
        judge = load(judge_files.get(debate.judge, debate.judge))
        transcript = play(debate, judge, check_in=leave_if_orphaned)
        os.write(sys.stdout.fileno(), pack_outcome(experiment, transcript))


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]))
