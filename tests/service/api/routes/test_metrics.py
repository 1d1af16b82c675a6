from prometheus_client.parser import text_string_to_metric_families

from tests.requests_for import quick


def test_metrics_follow_debates_from_the_queue_to_their_end(cluster):
    cluster.start_redis()
    api = cluster.start_api().client()
    batch = api.create("/batches", {"debates": [quick()] * 3})
    assert (api.metric("debate_queue_depth"), api.metric("debate_workers")) == (3, 0)
    assert (api.get("/health").status_code, api.get("/ready").status_code) == (200, 503)

    cluster.start_worker()
    api.when_ready().ended(f"/batches/{batch['id']}")
    families = text_string_to_metric_families(api.get("/metrics").text)
    figures = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert figures["debate_queue_depth",] == 0
    assert figures["debate_ended_total", "succeeded"] == 3
    assert figures["debate_playing_seconds_count",] == figures["debate_waiting_seconds_count",] == 3
    assert figures["debate_waiting_seconds_sum",] > figures["debate_playing_seconds_sum",] > 0
