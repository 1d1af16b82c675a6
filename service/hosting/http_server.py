"""The API under gunicorn. `python -m service.hosting.http_server FD` serves an inherited socket."""

import contextlib
import gc
import importlib
import resource
import socket
import sys
import threading
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from judge_models.addresses import is_loopback
from judge_models.catalog import BUILT_IN_JUDGES, built_in_card
from judge_models.data.datasets import DATASETS, load_test_split
from judge_models.errors import InputError
from service.api.app import create_app
from service.limits import THREADS
from service.settings import Settings
from worker.cores import count_cores
from worker.logs import log_as_json


def listen(host: str, port: int, settings: Settings) -> tuple[socket.socket, str]:
    """A listening socket and its URL."""
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
        if not settings.api_keys and not is_loopback(str(address[0])):
            raise InputError(
                f"Refusing to listen on {host} with no API keys: anyone who can reach it could "
                "use it. Set DEBATE_API_KEYS, or listen on 127.0.0.1."
            )
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # gunicorn sets this too late for clients that connect while it starts: they wait 40 ms a reply.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound_host, bound_port = listener.getsockname()[:2]
    shown = f"[{bound_host}]" if family == socket.AF_INET6 else bound_host
    return listener, f"http://{shown}:{bound_port}"


def _start_room_clock(process: Any) -> None:
    rooms = process.wsgi.extensions["debate"].rooms
    threading.Thread(target=rooms.keep_clock_running, name="room clock", daemon=True).start()


class HttpServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener_fd: int) -> None:
        self._listener_fd = listener_fd
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener_fd}",
            "workers": min(max(count_cores(), 2), 4),
            "worker_class": "gthread",
            "threads": THREADS,
            "worker_connections": 4 * THREADS,
            "keepalive": 75,
            "graceful_timeout": 3,
            "preload_app": True,
            "post_worker_init": _start_room_clock,
            "control_socket_disable": True,
            "logconfig_dict": {
                "root": {},
                "loggers": {
                    "gunicorn.error": {"level": "WARNING", "handlers": [], "propagate": True},
                    "gunicorn.access": {"level": "WARNING", "handlers": []},
                },
            },
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        log_as_json()
        # Each waiting client takes two descriptors, and the usual soft limit is 1,024.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (8 * THREADS, most))
        # Read before the fork, so that no first request waits for them.
        importlib.import_module("judge_models.data.pictures.reading")
        for name in BUILT_IN_JUDGES:
            built_in_card(name)
        for dataset in DATASETS:
            load_test_split(dataset)
        app = create_app()
        app.extensions["debate"].broker.load_libraries()
        # Collections then skip all this, so they are short and the forks go on sharing its memory.
        gc.freeze()
        return app


if __name__ == "__main__":
    HttpServer(int(sys.argv[1])).run()
