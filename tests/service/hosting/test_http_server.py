import socket

from service.hosting.http_server import listen
from service.settings import Settings


def test_a_client_that_connects_before_gunicorn_starts_gets_undelayed_replies():
    listener, _ = listen("127.0.0.1", 0, Settings(redis_url=""))
    with listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as end:
        assert end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
