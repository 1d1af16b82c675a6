import http.server
import threading
import time
from unittest.mock import Mock

import pytest
import requests
from click.testing import CliRunner

from judge_models.errors import InputError
from service import client
from service.cli import main
from service.client import Client, UnavailableError, retry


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


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(client, "RETRY_INTERVAL_SECONDS", 0.01)


@pytest.mark.parametrize(
    ("options", "said"), [({}, "Down. Trying again for up to 600 s.\n"), ({"quiet": True}, "")]
)
def test_an_outage_is_waited_out_and_reported_at_most_once(quick_retries, capsys, options, said):
    outcomes = [UnavailableError("Down."), requests.exceptions.ChunkedEncodingError(), "answer"]
    assert retry(Mock(side_effect=outcomes), **options) == "answer"
    assert capsys.readouterr().err == said


def test_an_outage_that_lasts_too_long_raises_its_own_error(quick_retries):
    started = time.monotonic()
    with pytest.raises(UnavailableError, match="Down"):
        retry(Mock(side_effect=[UnavailableError("Down.")] * 100), seconds=0.1)
    assert time.monotonic() - started >= 0.1


def test_a_refusal_is_not_tried_again():
    with pytest.raises(InputError, match="Refused"):
        retry(Mock(side_effect=[InputError("Refused."), "answer"]))
