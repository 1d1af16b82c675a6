"""Celery on Redis. A message is only a hint that a job has work: the store is the truth."""

import functools
import json
import logging
import ssl
from collections.abc import Iterable
from urllib.parse import quote, urlencode

import redis
from celery import Celery
from kombu import Queue
from kombu.exceptions import OperationalError

from worker.store import keys
from worker.store.connection import TIMEOUT_SECONDS, Connection
from worker.store.routes import PRIORITIES, PRIORITY_MARK, Lane
from worker.store.states import Ticket

log = logging.getLogger(__name__)

PLAY_TASK, SCORE_TASK = "debate.play", "debate.score"


@functools.cache
def queue_for(route: str) -> Queue:
    # A list needs no declaring, and a full Redis would refuse the attempt.
    return Queue(keys.QUEUE % route, no_declare=True)


class Broker:
    def __init__(self, url: str, connection: Connection, first_route: str = "") -> None:
        """A worker listens to `first_route` from its start."""
        self._redis = connection.redis
        self.celery = Celery("debate", set_as_current=False)
        transport = {
            "priority_steps": list(PRIORITIES),
            "sep": PRIORITY_MARK,
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            # For publishing. A worker's consumer has its own setting, and retries for ever.
            "max_retries": 0,
            # Celery's own redelivery can lose messages too. The sweep does that job.
            "ack_emulation": False,
        }
        self.celery.conf.update(
            # Unlike `broker_url`, these are not overridden by another app's CELERY_BROKER_URL.
            broker_read_url=_celery_url(url),
            broker_write_url=_celery_url(url),
            broker_use_ssl=url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
            broker_transport_options=transport,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            accept_content=["json"],
            task_default_queue=queue_for(first_route).name,
            task_queues=[queue_for(first_route)],
            task_ignore_result=True,
            task_publish_retry=False,
            # Together: a busy worker reserves nothing, so an urgent message goes to a free one.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
        )

    def load_libraries(self) -> None:
        """Celery imports much of itself at its first message, which would be a client's."""
        self.celery.connection_for_write().transport  # noqa: B018
        self.celery.amqp.router  # noqa: B018

    def publish(self, ticket: Ticket | None, task: str = PLAY_TASK) -> None:
        """Never fails: the job is already stored, and the sweep replaces a missing message."""
        if ticket is None:
            return
        try:
            self.celery.send_task(
                task,
                args=[ticket.job_id, ticket.issued_at],
                task_id=f"{ticket.job_id}:{ticket.issued_at}",
                queue=queue_for(ticket.lane.route),
                priority=ticket.lane.priority,
                ignore_result=True,
            )
        except (OperationalError, redis.RedisError, OSError) as error:
            log.warning("Left a message to the sweep: %s", error, extra={"job_id": ticket.job_id})

    def heads(self, routes: Iterable[str]) -> dict[Lane, int | None]:
        """For each lane of these routes, when its oldest message's ticket was issued."""
        lanes = [Lane(priority, route) for route in routes for priority in PRIORITIES]
        oldest = {lane: self._redis.lindex(lane.messages_key, -1) for lane in lanes}
        return {
            lane: message and int(json.loads(message)["headers"]["id"].split(":")[1])
            for lane, message in oldest.items()
        }


def _celery_url(url: str) -> str:
    """The server and account that redis-py finds in a URL, in the one spelling Celery reads."""
    found = redis.ConnectionPool.from_url(url).connection_kwargs
    account = ":".join(quote(found.get(part, ""), safe="") for part in ("username", "password"))
    database = found.get("db", 0)
    if "path" in found:
        return f"redis+socket://{account}@{quote(found['path'])}?virtual_host={database}"
    host = found.get("host", "localhost")
    address = f"{f'[{host}]' if ':' in host else host}:{found.get('port', 6379)}"
    tls = urlencode({name: value for name, value in found.items() if name.startswith("ssl_")})
    return f"{url.partition(':')[0]}://{account}@{address}/{database}?{tls}"
