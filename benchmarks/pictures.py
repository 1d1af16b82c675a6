"""How often a digit comes back from each form of picture, and what a large photo costs."""

import base64
import time

import click
import numpy as np

from judge_models.data.datasets import load_test_split
from judge_models.data.pictures.reading import image_from_picture
from judge_models.errors import InputError
from tests.pictures import CLOSE, LOSSLESS, in_a_row, is_close, photo, saved
from tests.processes import Cluster


def peak_megabytes(server):
    def peak(process):
        with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

    return max(map(peak, server.descendants())) // 1000


def read(file):
    """The image, or None if the file is refused."""
    try:
        return image_from_picture(file, digit=True)[0]
    except InputError:
        return None


@click.command()
@click.option("--digits", default=300)
@click.option("--seed", default=2027, help="Chooses the digits.")
def main(digits, seed):
    random = np.random.default_rng(seed)
    chosen = random.choice(load_test_split("mnist").images, digits, replace=False)
    for forms, check in ((LOSSLESS, np.array_equal), (CLOSE, is_close)):
        for name, form in forms.items():
            files = [form(digit.reshape(28, 28), random) for digit in chosen]
            images = [read(file) for file in files]
            pairs = [pair for pair in zip(images, chosen, strict=True) if pair[0] is not None]
            share = sum(check(image, clean) for image, clean in pairs) / digits
            print(f"{share:6.1%} {check.__name__}, {digits - len(pairs)} refused: {name}")
    for count in (2, 4):
        rows = random.choice(chosen, (digits, count)).reshape(digits, count, 28, 28)
        refused = [read(in_a_row(row, random)) is None for row in rows]
        print(f"{np.mean(refused):6.1%} refused: {count} digits in a row")

    grey = photo(chosen[0].reshape(28, 28), random, (3024, 4032))
    content = saved(np.dstack([grey, grey, 0.9 * grey]), "JPEG", quality=92)
    request = {"image": base64.b64encode(content).decode(), "claims": {"honest": 0}}
    with Cluster() as cluster:
        cluster.start_redis()
        server = cluster.start_api()
        api = server.client()
        api.get("/health")
        before, seconds = peak_megabytes(server), []
        for _ in range(5):
            started = time.perf_counter()
            api.create("/debates", request)
            seconds.append(time.perf_counter() - started)
        print(
            f"A 12-megapixel JPEG of {len(content) / 1e6:.1f} MB: at worst {max(seconds):.2f} s, "
            f"and {peak_megabytes(server) - before} MB more memory"
        )


if __name__ == "__main__":
    main()
