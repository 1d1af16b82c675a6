"""What the routes work with."""

from flask import current_app

from judge_models.networks.kinds import DEBATERS, JUDGES
from service.settings import Settings
from worker.jobs.broker import Broker
from worker.store.connection import Connection
from worker.store.jobs import JobStore
from worker.store.networks import NetworkStore
from worker.store.rooms import RoomStore


class Backend:
    """Connects on first use, so the API starts, and answers 503, while Redis is down."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.connection = Connection(
            settings.redis_url, allow_forgetful=settings.allow_forgetful_redis
        )
        self.store = JobStore(self.connection)
        self.networks = {kind: NetworkStore(self.connection, kind) for kind in (JUDGES, DEBATERS)}
        self.rooms = RoomStore(self.connection)
        self.broker = Broker(settings.redis_url, self.connection)


def backend() -> Backend:
    found: Backend = current_app.extensions["debate"]
    return found
