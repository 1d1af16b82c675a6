"""Sending a job only to the workers that can play it.

An *ability* is something that not every worker has, such as a plug-in. A job's *route* names all
the abilities that it needs, and is part of its queue's name. Most jobs have the empty route.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from worker.store import keys

# As Celery's priorities on Redis, where 0 is served first. An urgent job is a single debate.
URGENT, BULK = PRIORITIES = range(2)


class Lane(NamedTuple):
    """Messages wait in one list for each priority of each route."""

    priority: int
    route: str = ""

    @property
    def messages_key(self) -> str:
        """Celery's own naming, with the mark that `Broker` sets."""
        queue = keys.QUEUE % self.route
        return f"{queue}{PRIORITY_MARK}{self.priority}" if self.priority else queue


# Celery finds a list's queue by splitting its name here, so no queue's name may contain it.
PRIORITY_MARK = "|"


def route_for(needs: Iterable[str]) -> str:
    return "".join(f"+{ability}" for ability in sorted(set(needs)))


def needs_of(route: str) -> list[str]:
    return route.split("+")[1:]


def can_serve(route: str, abilities: Collection[str]) -> bool:
    return all(need in abilities for need in needs_of(route))
