import pytest
import torch
import transformers

from judge_models.errors import InputError
from judge_models.language.hub import HubModel
from judge_models.language.settings import HubSettings

PROMPTS = [
    "Snow is white.\nQuestion: What colour is snow?\nA. Green\nB. White\nAnswer with A or B.",
    "Question: Is ice cold?\nA. Yes\nB. No\nAnswer with A or B.",
]


@pytest.fixture(
    scope="module", params=["google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"]
)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def model(source):
    return HubModel("small", HubSettings(source, context_tokens=200), "cpu")


def plain_lead(source, prompt):
    """transformers as it comes: one prompt, in float32."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    if "t5" in source:
        kind = transformers.AutoModelForSeq2SeqLM
        inputs = {
            **tokenizer(prompt, return_tensors="pt"),
            "decoder_input_ids": torch.tensor([[0]]),
        }
    else:
        kind, chat = transformers.AutoModelForCausalLM, [{"role": "user", "content": prompt}]
        inputs = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
    logits = kind.from_pretrained(source, dtype=torch.float32)(**inputs).logits[0, -1]
    a, b = tokenizer.encode("A", add_special_tokens=False) + tokenizer.encode(
        "B", add_special_tokens=False
    )
    return (logits[a] - logits[b]).item()


def test_leads_in_a_padded_batch_match_plain_transformers(source, model):
    expected = [plain_lead(source, prompt) for prompt in PROMPTS]
    for exact, tolerance in ((True, 1e-3), (False, model.error_bound + 1e-3)):
        replies = model.choose(PROMPTS, exact=exact, check_cancelled=lambda: None)
        assert [reply.lead for reply in replies] == pytest.approx(expected, abs=tolerance)


def test_a_seed_repeats_a_speech(model):
    def write(seed):
        options = {"max_tokens": 8, "temperature": 1.5, "check_cancelled": lambda: None}
        return model.write("Write a sentence about snow.", seed=seed, **options)

    assert write(1) == write(1) != write(2)


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(model):
    with pytest.raises(InputError, match="context of 200 tokens, too short"):
        model.choose(["snow " * 300], exact=False, check_cancelled=lambda: None)
