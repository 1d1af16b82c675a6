import subprocess
import sys

WARM_UP_AND_COUNT = """
from numba.core import event
from judge_models.judges import load_judge
from worker.warm_up import warm_up

with event.install_recorder("numba:compile") as compiled:
    for name in ("mnist-6px", "mnist-fast"):
        warm_up(load_judge(name))
print(len(compiled.buffer))
"""


def test_a_second_process_compiles_nothing():
    command = [sys.executable, "-c", WARM_UP_AND_COUNT]
    subprocess.check_output(command)
    assert subprocess.check_output(command) == b"0\n"
