import gzip
import random

import pytest
from werkzeug.exceptions import BadRequest

from service.api.batch_bodies import read_json_batch, read_json_lines_batch

DEBATE = '{"custom_id": "the café", "image": {"dataset": "mnist", "index": 7}, "seed": 1}'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_batch_is_the_same_in_any_usual_encoding(encoding):
    clean = list(read_json_lines_batch(DEBATE.encode()))
    assert list(read_json_lines_batch(DEBATE.encode(encoding))) == clean
    assert list(read_json_batch(f'{{"debates": [{DEBATE}]}}'.encode(encoding))[0]) == clean


@pytest.mark.parametrize("read", [read_json_batch, read_json_lines_batch])
@pytest.mark.parametrize(
    "body",
    [b"\x80\x81", gzip.compress(DEBATE.encode(), mtime=0), random.Random(0).randbytes(5000)],
    ids=["short", "gzip", "random"],
)
def test_a_binary_body_is_a_bad_request(read, body):
    with pytest.raises(BadRequest, match="not valid JSON"):
        list(read(body))
