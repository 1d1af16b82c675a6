"""/metrics. The figures are kept in the store, so every API process reports the whole service."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from flask import Response
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from service.api.backend import backend
from service.api.openapi import Blueprint
from worker.store.states import ENDED

blueprint = Blueprint("metrics", __name__, checks_query=False, description="For Prometheus.")

# jobs.lua's bucket k holds times up to 4**k milliseconds. These reach past four hours.
BUCKETS = range(13)
UNBOUNDED_BUCKETS = range(32)


@blueprint.route("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
@blueprint.problems(503)
def metrics() -> Response:
    """Queue depth, waiting and playing time, and retries"""
    return Response(
        generate_latest(_StoreCollector()), content_type="text/plain; version=0.0.4; charset=utf-8"
    )


class _StoreCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        store = backend().store
        figures = defaultdict(float, store.figures())
        queued = figures["unfinished"] - figures["running"] - figures["awaiting_people"]
        yield GaugeMetricFamily("debate_queue_depth", "Debates waiting for a worker.", queued)
        yield GaugeMetricFamily("debate_running", "Debates held by a worker.", figures["running"])
        yield GaugeMetricFamily("debate_workers", "Processes that can play.", store.count_workers())

        ended = CounterMetricFamily("debate_ended", "Debates that have ended.", labels=["status"])
        for status in ENDED:
            ended.add_metric([status], figures[f"ended:{status}"])
        yield ended
        retries = CounterMetricFamily(
            "debate_retries", "Failed attempts and lost messages tried again.", labels=["cause"]
        )
        for cause in ("attempt", "message"):
            retries.add_metric([cause], figures[f"retries:{cause}"])
        yield retries

        yield _histogram("waiting", "Time from a debate's acceptance to its start.", figures)
        yield _histogram("playing", "Time spent playing a debate.", figures)


def _histogram(name: str, description: str, figures: dict[str, float]) -> Metric:
    up_to = list(itertools.accumulate(figures[f"{name}:{k}"] for k in UNBOUNDED_BUCKETS))
    buckets = [(str(4**k / 1000), up_to[k]) for k in BUCKETS] + [("+Inf", up_to[-1])]
    return HistogramMetricFamily(
        f"debate_{name}_seconds", description, buckets, sum_value=figures[f"{name}:sum"] / 1000
    )
