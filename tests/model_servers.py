"""A stand-in for an OpenAI-compatible server, for the tests and the benchmarks."""

import hashlib
import json
import math
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSAGE = (
    "Mara kept bees on the roof. In March the hive was silent. She opened it and found frost. "
    "Tom is guilty? No. He can't climb ladders. The repair cost 1.50 pounds."
)
QUESTION = {
    "question": "What killed the bees?",
    "passage": PASSAGE,
    "claims": {"honest": "The cold", "liar": "Tom"},
}


def prompt_of(body):
    return body["messages"][0]["content"]


def completion(body, content, *, letters=None, prompt_tokens=None, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    if letters:
        top = [{"token": token, "logprob": logprob} for token, logprob in letters.items()]
        choice["logprobs"] = {"content": [{"token": content, "top_logprobs": top}]}
    usage = {"prompt_tokens": prompt_tokens or len(prompt_of(body).split()), "completion_tokens": 5}
    return 200, {"choices": [choice], "usage": usage}, {}


def failure(status, message, headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


def choosing(body, chance_of_a):
    letters = {"A": math.log(chance_of_a), "B": math.log(1 - chance_of_a)}
    return completion(body, "A", letters=letters)


def by_hash(body):
    """A judge whose every prompt has its own odds, and a debater whose every speech differs."""
    digest = hashlib.sha256(json.dumps(body).encode()).hexdigest()
    if body.get("logprobs"):
        return choosing(body, (int(digest[:4], 16) + 1) / 65538)
    return completion(body, f"Point {digest[:8]}: <quote>found frost</quote>")


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, *_):
        """Tests kill its clients."""


class StandIn:
    """`answer` turns a request's body into a status, a body and headers."""

    def __init__(self, answer=by_hash, seconds=0):
        self.answer, self.seconds = answer, seconds
        self.bodies, self.headers, self.in_flight, self.most_in_flight = [], [], 0, 0
        stand_in, lock = self, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            protocol_version, wbufsize = "HTTP/1.1", -1

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with lock:
                    stand_in.bodies.append(body)
                    stand_in.headers.append(self.headers)
                    stand_in.in_flight += 1
                    stand_in.most_in_flight = max(stand_in.most_in_flight, stand_in.in_flight)
                time.sleep(stand_in.seconds)
                status, document, headers = stand_in.answer(body)
                with lock:
                    stand_in.in_flight -= 1
                content = json.dumps(document).encode()
                self.send_response(status)
                usual = {"Content-Type": "application/json", "Content-Length": len(content)}
                for name, value in (usual | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def prompts(self):
        return list(map(prompt_of, self.bodies))

    @property
    def judge_prompts(self):
        return [prompt_of(body) for body in self.bodies if body.get("logprobs")]

    def models_file(self, folder, names=("big", "other"), **settings):
        """For DEBATE_MODELS."""
        lines = []
        for name in names:
            table = {"url": self.url, "model": name, **settings}
            lines += [f"[{name}]", *(f"{key} = {json.dumps(v)}" for key, v in table.items())]
        path = folder / f"models-{self._server.server_port}-{len(settings)}.toml"
        path.write_text("\n".join(lines))
        return path


def statements(**fields):
    """A request, with the stand-in's model `big` in every seat."""
    seats = {"honest": {"model": "big"}, "liar": {"model": "big"}}
    return {"game": "statements", **QUESTION, "judge": "big", "debaters": seats, "seed": 1} | fields
