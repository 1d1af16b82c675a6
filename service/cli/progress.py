"""A progress bar on standard error, or a line now and then where that is a log file."""

import contextlib
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

LINE_SECONDS = 10


@contextlib.contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int, str], None]]:
    """Gives a function to call with the number done and a remark."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[remark]}", markup=False),
    )
    next_line, finished = 0.0, False
    with Progress(
        *columns, console=console, disable=not console.is_terminal, speed_estimate_period=600
    ) as bar:

        def update(done: int, remark: str) -> None:
            nonlocal next_line, finished
            # Added only now, so that work done before a resumption does not count as speed.
            if not bar.tasks:
                bar.add_task(title, total=total, completed=done, remark=remark)
            bar.update(bar.task_ids[0], completed=done, remark=remark)
            is_due = done == total or time.monotonic() >= next_line
            if is_due and not finished and not console.is_terminal:
                next_line, finished = time.monotonic() + LINE_SECONDS, done == total
                seconds = bar.tasks[0].time_remaining
                left = f" ({timedelta(seconds=seconds)} left)" if seconds else ""
                console.print(f"{title}: {done}/{total}{left} {remark}", markup=False)

        yield update
