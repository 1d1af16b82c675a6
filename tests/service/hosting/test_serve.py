import signal

import psutil
import pytest

from tests.processes import eventually, is_alive, run_debate
from tests.requests_for import game_of, quick, slow, undisturbed


def test_a_child_that_dies_is_restarted_and_only_the_api_listens(cluster):
    service = cluster.serve()
    api = service.client().when_ready()
    sockets = [s for child in service.descendants() for s in child.net_connections("tcp")]
    addresses = {s.laddr for s in sockets if s.status == psutil.CONN_LISTEN}
    assert [f"http://{ip}:{port}" for ip, port in addresses] == [api.url]

    for name in ("worker.jobs", "redis-server", "http_server"):
        doomed = service.descendants(name)
        assert doomed
        for process in doomed:
            process.kill()
        eventually(lambda doomed=doomed: not any(map(is_alive, doomed)))
        api = service.client().when_ready()
        debate = api.create("/debates", quick())
        assert game_of(api.ended(f"/debates/{debate['id']}")) == undisturbed(quick())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_no_process_and_starting_again_resumes_every_job(cluster, number):
    service = cluster.serve()
    api = service.client().when_ready()
    finished = api.create("/debates", quick(), wait=30)
    batch = api.create("/batches", {"debates": [slow(), quick(1)]})
    api.until(f"/debates/{batch['id']}-0", lambda debate: debate["moves"])

    children = service.descendants()
    service.popen.send_signal(number)
    assert service.popen.wait(30) == (-number if number == signal.SIGKILL else 0)
    eventually(lambda: not any(map(is_alive, children)), 30 if number == signal.SIGKILL else 0)

    api = cluster.serve().client()
    assert api.get(f"/debates/{finished['id']}").json() == finished
    api.ended(f"/batches/{batch['id']}")
    games = list(map(game_of, api.results(batch["id"])))
    assert games == [undisturbed(slow()), undisturbed(quick(1))]


def test_two_services_cannot_share_a_folder(cluster):
    cluster.serve(workers=0).client()
    second = run_debate("serve", "--port", 0, "--data-dir", cluster.folder)
    assert (second.returncode, "Another `debate serve`" in second.stderr) == (1, True)


def test_without_a_redis_server_it_says_how_to_get_one(tmp_path):
    run = run_debate("serve", "--port", 0, "--data-dir", tmp_path, PATH=tmp_path)
    assert (run.returncode, "apt-get install redis-server" in run.stderr) == (1, True)
