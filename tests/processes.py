"""Real Redis, API and worker processes, for the tests and the benchmarks."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import redis
import requests

DEBATE = [sys.executable, "-m", "service.cli"]
ENDED = ("succeeded", "failed", "canceled")


def eventually(condition, seconds=60, every=0.02):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return value


def clean_environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("DEBATE_")}
    return inherited | {name: str(value) for name, value in settings.items()}


def run_debate(*arguments, cwd=None, **settings):
    return subprocess.run(
        [*DEBATE, *map(str, arguments)],
        env=clean_environment(**settings),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=200,
    )


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Process:
    """A command and whatever it starts. Its output goes to `log`."""

    def __init__(self, command, log, **settings):
        self.log = log
        with log.open("w") as file:
            self.popen = subprocess.Popen(
                list(map(str, command)), env=clean_environment(**settings), stdout=file, stderr=file
            )

    def descendants(self, containing=""):
        found = []
        with contextlib.suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self.popen.pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    if containing in " ".join(child.cmdline()):
                        found.append(child)
        return found

    def searchers(self):
        return self.descendants("worker.jobs")

    def signal_all(self, number):
        children = self.descendants()
        self.popen.send_signal(number)
        for child in children:
            with contextlib.suppress(psutil.NoSuchProcess):
                child.send_signal(number)

    def kill(self):
        self.signal_all(signal.SIGKILL)
        self.popen.wait()

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(30)

    def wait_for_log(self, pattern, seconds=120):
        def look():
            ended = self.popen.poll() is not None
            found = re.search(pattern, self.log.read_text())
            assert found or not ended, self.log.read_text()
            return found

        return eventually(look, seconds)

    def client(self, key=None):
        return Client(self.wait_for_log(r"Serving on (\S+)")[1], key)


class Client(requests.Session):
    def __init__(self, url, key=None):
        super().__init__()
        self.url, self.trust_env = url, False
        if key:
            self.headers["Authorization"] = f"Bearer {key}"

    def request(self, method, path, *, wait=None, headers=None, **options):
        headers = dict(headers or {}) | ({"Prefer": f"wait={wait}"} if wait else {})
        return super().request(method, self.url + path, headers=headers, timeout=120, **options)

    def when_ready(self):
        eventually(lambda: self.get("/ready").ok, 120)
        return self

    def create(self, path, body, **options):
        response = self.post(path, json=body, **options)
        assert response.status_code == 202, response.text
        return response.json()

    def until(self, path, condition, seconds=60):
        def look():
            response = self.get(path)
            return response.json() if response.ok and condition(response.json()) else None

        return eventually(look, seconds)

    def ended(self, path, seconds=60):
        return self.until(path, lambda job: job["status"] in ENDED, seconds)

    def results(self, batch_id):
        lines = self.get(f"/batches/{batch_id}/results").content.splitlines()
        return list(map(json.loads, lines))

    def metric(self, name):
        return float(re.search(f"^{re.escape(name)} (.+)$", self.get("/metrics").text, re.M)[1])


class Cluster:
    """Starts processes around one Redis. Leaving it kills them all."""

    def __init__(self, **settings):
        # Not pytest's folders, whose paths are too long for a Unix socket.
        self.folder = Path(tempfile.mkdtemp(prefix="debate-", dir="/tmp"))
        self.redis_url = f"unix://{self.folder}/redis.sock"
        self.settings = {"DEBATE_REDIS_URL": self.redis_url, **settings}
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
        shutil.rmtree(self.folder)

    def start(self, *command, **settings):
        log = self.folder / f"{len(self.processes)}.log"
        self.processes.append(Process(command, log, **self.settings | settings))
        return self.processes[-1]

    def start_redis(self, *options):
        server = self.start(
            shutil.which("redis-server") or shutil.which("valkey-server"),
            *("--port", 0, "--unixsocket", self.folder / "redis.sock", "--dir", self.folder),
            *("--appendonly", "yes", "--appendfsync", "always", "--save", "", *options),
        )
        self.redis = redis.Redis.from_url(self.redis_url, retry=None)

        def answers():
            with contextlib.suppress(redis.ConnectionError):
                return self.redis.ping()

        eventually(answers)
        return server

    def start_api(self, **settings):
        return self.start(*DEBATE, "api", "--port", 0, **settings)

    def start_worker(self, **settings):
        return self.start(*DEBATE, "worker", "--device", "cpu", "--concurrency", 1, **settings)

    def serve(self, workers=1, **settings):
        options = ("--port", 0, "--workers", workers, "--data-dir", self.folder, "--device", "cpu")
        return self.start(*DEBATE, "serve", *options, **settings)
