"""A progress bar on standard error, or a line now and then where that is a log file."""

import contextlib
import time
from collections.abc import Callable, Iterator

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
    next_line = 0.0
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=total, remark="")

        def update(done: int, remark: str) -> None:
            nonlocal next_line
            bar.update(task, completed=done, remark=remark)
            if not console.is_terminal and (done == total or time.monotonic() >= next_line):
                next_line = time.monotonic() + LINE_SECONDS
                console.print(f"{title}: {done}/{total} {remark}", markup=False)

        yield update
