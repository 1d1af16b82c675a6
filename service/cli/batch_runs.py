"""Playing a file's debates as batches, so that no result is lost to an interruption or a TTL."""

import contextlib
import hashlib
import json
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from judge_models.errors import InputError
from judge_models.storage import replacing, write_atomically
from service.cli.debate_files import Line
from service.cli.options import tell
from service.cli.progress import progress_bar
from service.client import Client, retry
from service.limits import MAX_BATCH_BYTES, MAX_BATCH_DEBATES
from worker.transcripts import Verdict


class _Result(msgspec.Struct):
    verdict: Verdict | None


_decode_result = msgspec.json.Decoder(_Result).decode


def play_in_batches(
    client: Client,
    lines: list[Line],
    defaults: dict[str, Any],
    *,
    run: str,
    out: Path,
    token_limit: int | None = None,
) -> tuple[list[str], dict[str, int], dict[str, int]]:
    """Save every result in `out`. Returns the batches' ids, their counts, and each seat's wins."""
    # `out` may be a device such as /dev/stdout, beside which nothing can be kept.
    beside = out.parent if out.is_file() or not out.exists() else Path()
    folder, batches = beside / f"{out.name}.parts", []
    for number, part in enumerate(_parts(lines)):
        batches.append(batch := _Batch(client, folder))
        share = token_limit and max(1, token_limit * len(part) // len(lines))
        batch.start(part, defaults, share, name=f"{number} {run}")
    counts = _wait_for(batches, len(lines))

    wins: Counter[str] = Counter()
    with replacing(out) as file:
        for batch in batches:
            with batch.results.open("rb") as part_file:
                for line in part_file:
                    file.write(line)
                    if verdict := _decode_result(line).verdict:
                        wins[verdict.winner] += 1
    for batch in batches:
        batch.forget()
    # It may still hold the parts of another run.
    with contextlib.suppress(OSError):
        folder.rmdir()
    return [batch.document["id"] for batch in batches], counts, dict(wins.most_common())


def _parts(lines: list[Line]) -> list[list[Line]]:
    """As few batches as the limits allow. MNIST's training set needs two."""
    parts: list[list[Line]] = [[]]
    size = 0
    for line in lines:
        size += len(line.debate) + 1
        if len(parts[-1]) == MAX_BATCH_DEBATES or size > 0.9 * MAX_BATCH_BYTES:
            parts.append([])
            size = len(line.debate)
        parts[-1].append(line)
    return parts


class _Batch:
    """Has a thread of its own, which saves it as soon as it ends, whatever the others are doing."""

    def __init__(self, client: Client, folder: Path) -> None:
        self._client, self._folder = client, folder
        self.saved = False
        self.error: Exception | None = None

    def start(
        self, lines: list[Line], defaults: dict[str, Any], token_limit: int | None, *, name: str
    ) -> None:
        debates = b",".join(line.debate for line in lines)
        limit = b',"token_limit":%d' % token_limit if token_limit else b""
        body = b'{"defaults":%s,"debates":[%s]%s}' % (json.dumps(defaults).encode(), debates, limit)
        # The key follows from what is sent, so the same command finds the same batch.
        key = hashlib.sha256(json.dumps(name).encode() + body).hexdigest()
        stem = hashlib.sha256(f"{self._client.url} {key}".encode()).hexdigest()[:16]
        self.results, self._receipt = (self._folder / f"{stem}.{end}" for end in ("jsonl", "json"))
        if self._receipt.exists():
            self.document, self.saved = json.loads(self._receipt.read_bytes()), True
            tell(f"Batch {self.document['id']} is saved already.")
        else:
            self.document = self._send(lines, body, key)
            threading.Thread(target=self._save_when_ended, daemon=True).start()

    def forget(self) -> None:
        self._receipt.unlink()
        self.results.unlink()

    def _send(self, lines: list[Line], body: bytes, key: str) -> Any:
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        try:
            response = retry(
                lambda: self._client.request("POST", "/batches", data=body, headers=headers)
            )
        except InputError as error:
            if not error.errors:
                raise
            faults = [_at_line(field, messages, lines) for field, messages in error.errors.items()]
            raise InputError("\n".join(["The service refused the file:", *faults[:20]])) from error
        document = response.json()
        if "Idempotent-Replayed" in response.headers:
            tell(f"Picking up batch {document['id']}, sent earlier. --run NAME sends anew.")
        else:
            tell(f"Sent {len(lines)} debates as batch {document['id']}.")
        return document

    def _save_when_ended(self) -> None:
        path = f"/batches/{self.document['id']}"
        try:
            while self.document["status"] in ("queued", "running"):
                self.document = self._client.poll(path, wait=1)
            self._folder.mkdir(exist_ok=True)
            self._client.download([f"{path}/results"], self.results)
            write_atomically(self._receipt, json.dumps(self.document).encode())
            self.saved = True
        except Exception as error:
            self.error = error


def _at_line(field: str, messages: list[str], lines: list[Line]) -> str:
    head, *rest = field.split(".", 2)
    if head == "debates" and rest:
        field = ", ".join([f"line {lines[int(rest[0])].number}", *rest[1:]])
    return f"  {field}: {' '.join(messages)}"


def _wait_for(batches: list[_Batch], total: int) -> dict[str, int]:
    with progress_bar("Debates", total) as update:
        while True:
            all_saved = all(batch.saved for batch in batches)
            counts: Counter[str] = Counter()
            for batch in batches:
                if batch.error:
                    raise batch.error
                counts.update(batch.document["counts"])
            ended = total - counts["queued"] - counts["running"]
            update(ended, f"{counts['failed']} failed" if counts["failed"] else "")
            if all_saved:
                return dict(counts)
            time.sleep(0.05)
