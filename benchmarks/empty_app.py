"""A Flask app that does nothing, served exactly as the API is."""

from flask import Flask

from service.hosting.http_server import HttpServer, listen
from service.settings import Settings


class EmptyServer(HttpServer):
    def load(self):
        app = Flask(__name__)
        app.add_url_rule("/", "empty", lambda: "")
        return app


if __name__ == "__main__":
    listener, url = listen("127.0.0.1", 0, Settings.from_environment())
    print(f"Serving on {url}", flush=True)
    EmptyServer(listener.detach()).run()
