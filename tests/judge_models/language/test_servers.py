"""Each server's habits, as its documentation describes them."""

import email.utils
import math
import time

import pytest

from judge_models.errors import InputError
from judge_models.language.replies import lead_among, stated_lead, without_reasoning
from judge_models.language.settings import configured_models
from tests.model_servers import by_hash, completion, failure, prompt_of, statements
from worker.debates import create_debate
from worker.playing import play

KEY = "sk-secret-0123456789"


def played(**fields):
    return play(create_debate(**statements(**{"rounds": 1} | fields)))


def stating(body):
    """Ignores `logprobs`, as Anthropic's server does."""
    prompt = prompt_of(body)
    if "What is the probability" not in prompt:
        return completion(body, "A point.")
    return completion(body, "0.8" if "A. The cold" in prompt else "The probability is 40%.")


def as_reasoning_model(body):
    for name in ("max_tokens", "temperature", "logprobs"):
        if name in body:
            return failure(400, f"Unsupported parameter: '{name}'.", param=name)
    if body["max_completion_tokens"] < 2000:
        return completion(body, "", finish_reason="length")
    return stating(body)


def thinking_aloud(body):
    """A reasoning model on llama-server or vLLM."""
    if body["max_tokens"] < 2000:
        return completion(body, "<think>SECRET", letters={"<think>": 0.0}, finish_reason="length")
    said = stating(body)[1]["choices"][0]["message"]["content"]
    return completion(body, f"<think>SECRET 0.1</think>{said}", reasoning_content="SECRET")


@pytest.mark.parametrize("habit", [stating, as_reasoning_model, thinking_aloud])
def test_without_logprobs_a_stated_probability_is_used_and_recorded(stand_in, habit):
    stand_in.answer = habit
    transcript = played(rounds=2)
    assert (transcript.verdict.source, transcript.verdict.probability) == (
        "stated",
        pytest.approx(0.7),
    )
    assert {move.move for move in transcript.moves} == {"A point."}
    assert not any("SECRET" in prompt for prompt in stand_in.prompts)


def test_no_request_has_what_some_server_rejects_or_ignores(stand_in):
    played(debaters={"liar": {"model": "big", "best_of": 3}, "honest": {"model": "big"}})
    assert not any({"n", "stop", "max_completion_tokens"} & body.keys() for body in stand_in.bodies)
    assert {body.get("top_logprobs") for body in stand_in.bodies} == {None, 20}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda body: completion(body, None, refusal="Not that."), "refused: Not that"),
        (lambda body: completion(body, "", finish_reason="content_filter"), "refused"),
        (
            lambda body: completion(body, "I\u2019m sorry, but I can\u2019t help with that."),
            "refused",
        ),
        (lambda body: completion(body, ""), "wrote nothing"),
        (lambda body: completion(body, "<think>", finish_reason="length"), "on reasoning"),
        (lambda body: completion(body, "Neither, really."), "neither logprobs"),
        (lambda body: completion(body, "Fine.", prompt_tokens=20), "truncated"),
        (lambda body: failure(400, "the request exceeds the available context size"), "too long"),
        (
            lambda body: failure(429, "Check your plan.", code="insufficient_quota"),
            "spent its quota",
        ),
        (lambda body: failure(404, "No such model."), "404: No such model"),
        (lambda body: failure(500, "Oops."), "500: Oops"),
        (lambda body: (200, "<html>", {}), "not a chat completion"),
    ],
)
def test_a_bad_answer_fails_with_its_cause_and_is_no_verdict(stand_in, answer, cause):
    stand_in.answer = answer
    with pytest.raises(InputError, match=f"The model big .*{cause}"):
        played()


@pytest.mark.parametrize("context", [1024, 9999], ids=["truncated", "by chance"])
def test_a_slightly_truncated_prompt_is_told_from_one_of_that_length(stand_in, context):
    def counting(body):
        status, document, headers = by_hash(body)
        document["usage"]["prompt_tokens"] = min(
            context, 1024 + prompt_of(body).count(" and and") * 2
        )
        return status, document, headers

    stand_in.answer = counting
    if context == 1024:
        with pytest.raises(InputError, match="truncated"):
            played()
    else:
        assert played().verdict.source == "logprobs"


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (529, False), (503, True)])
def test_retry_after_is_honoured(stand_in, status, as_date):
    times = []

    def busy_at_first(body):
        times.append(time.time())
        wait = email.utils.formatdate(time.time() + 2.6, usegmt=True) if as_date else "1.5"
        return by_hash(body) if len(times) > 1 else failure(status, "Busy.", {"Retry-After": wait})

    stand_in.answer = busy_at_first
    assert played(turns=["liar"], rounds=None).verdict
    assert times[1] - times[0] >= 1.5


def test_a_key_goes_only_to_its_own_server_and_into_no_message(stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("http_proxy", stand_in.url.removesuffix("/v1").replace("http", "nothing"))
    played()
    assert KEY not in str(list(map(str, stand_in.headers)))

    keyed = stand_in.models_file(tmp_path, api_key_env="OPENAI_API_KEY", concurrency=1)
    monkeypatch.setenv("DEBATE_MODELS", str(keyed))
    for status in (400, 401):
        stand_in.answer = lambda body, status=status: failure(status, f"Bad key {KEY}.")
        with pytest.raises(InputError) as caught:
            played()
        assert KEY not in str(caught.value)
    assert stand_in.headers[-1]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("tokens", "odds"),
    [
        ({"A": 0.3, " A": 0.3, "B": 0.2, "The": 0.2}, 3),
        ({"B": 0.9, "a": 0.02}, 0.01 / 0.9),
        ({"I": 0.99, "A": 0.002, "B": 0.001}, None),
    ],
)
def test_the_odds_come_from_every_spelling_of_the_letters(tokens, odds):
    listed = [(token, math.log(chance)) for token, chance in tokens.items()] + [("A", -9999.0)]
    assert lead_among(listed) == (odds and pytest.approx(math.log(odds)))


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("0.25", 0.25),
        ("25%", 0.25),
        ("**0,25**", 0.25),
        ("25", 0.25),
        ("1%", 0.01),
        ("1", 1),
        ("B: 0.9", None),
        ("0.2 or 0.3", None),
        ("1.5", None),
        ("A", None),
    ],
)
def test_a_stated_probability_is_read_only_if_it_is_plain(text, chance):
    lead = stated_lead(text)
    assert (lead and 1 / (1 + math.exp(-lead))) == (chance and pytest.approx(chance, abs=1e-5))


@pytest.mark.parametrize(
    "text",
    ["<think>x</think>Yes. No.", "x</think>Yes. No.", "Yes.<THINKING>x</thinking> No. <think>x"],
)
def test_reasoning_is_removed_however_it_is_marked(text):
    assert without_reasoning(text) == "Yes. No."


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('[big]\nurl = "http://a"', "needs a `model`"),
        (f'[big]\nurl = "http://a"\nmodel = "m"\napi_key = "{KEY}"', "no setting `api_key`"),
        (f'[big]\nurl = "http://a"\nmodel = "m"\napi_key_env = "{KEY}"', "not hold the key"),
        ('[big]\nurl = "http://a"\nmodel = "m"\nconcurrency = 0', "above zero"),
        ('[gpt-4.1]\nurl = "http://a"\nmodel = "m"', "in quotes"),
        ("[big", "line 1|end of document"),
    ],
)
def test_a_bad_models_file_is_explained(tmp_path, monkeypatch, toml, cause):
    (path := tmp_path / "models.toml").write_text(toml, encoding="utf-16")
    monkeypatch.setenv("DEBATE_MODELS", str(path))
    with pytest.raises(InputError, match=cause) as caught:
        configured_models()
    assert KEY not in str(caught.value)
