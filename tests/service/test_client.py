import http.server
import threading
import time

import pytest
from click.testing import CliRunner

from service import client
from service.cli import main
from service.client import Client


class Recorder(http.server.BaseHTTPRequestHandler):
    """Serves as a service and as a proxy. It reads a body slowly."""

    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        left = int(self.headers["Content-Length"] or 0)
        while left and (piece := self.rfile.read(min(left, 2**20))):
            left -= len(piece)
            time.sleep(0.05)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"data": []}')

    do_POST = do_GET  # noqa: N815


@pytest.fixture
def server(monkeypatch, tmp_path):
    """It is also the proxy, so a request for any other host ends here too."""
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        for name in ("no_proxy", "NO_PROXY", "DEBATE_URL", "DEBATE_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", server.url)
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        monkeypatch.setenv("DEBATE_API_KEYS", "own, other")
        yield server
        server.shutdown()


def list_judges(url):
    assert CliRunner().invoke(main, ["judge", "list", "--url", url]).exit_code == 0


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({}, None),
        ({"DEBATE_URL": "http://debates.invalid:8000"}, None),
        ({"DEBATE_URL": "https://debates.invalid"}, None),
        ({"DEBATE_URL": "http://Debates.invalid:80/"}, "Bearer own"),
        ({"DEBATE_API_KEY": "theirs"}, "Bearer theirs"),
    ],
)
def test_a_services_own_key_goes_only_to_that_service(server, monkeypatch, settings, key):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    list_judges("http://debates.invalid")
    assert server.seen == [("http://debates.invalid/judges", key)]


def test_loopback_gets_the_key_past_a_proxy_and_a_netrc(server, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret")
    list_judges(server.url)
    # A proxy would have been asked for the whole URL.
    assert server.seen == [("/judges", "Bearer own")]


def test_an_upload_may_take_longer_than_connecting_may(server, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUTS", (1, 60))
    assert Client(server.url).request("POST", "/batches", data=bytes(50 * 2**20)).ok
