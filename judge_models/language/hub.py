"""A model that this process runs with transformers, on its cores or its GPU."""

import contextlib
import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
import transformers
from cachetools import LRUCache
from torch import Tensor, nn

from judge_models.language.mixed_precision import MixedPrecision
from judge_models.language.models import CheckCancelled, LanguageModel, Reply
from judge_models.language.replies import is_refusal, without_reasoning
from judge_models.language.settings import HubSettings
from judge_models.networks.torch_networks import has_bfloat16

# For the mean of a board's two leads. `benchmarks.sentences` measures the errors.
BFLOAT16_ERROR_BOUND = 0.08

_GLOBAL_GENERATOR = threading.Lock()


class _Loaded(NamedTuple):
    tokenizer: Any
    network: Any
    precision: MixedPrecision
    letters: nn.Module


class _LetterHead(nn.Module):
    """Two rows of a model's last layer, in float32, in place of the whole vocabulary's."""

    def __init__(self, head: nn.Linear, tokens: list[int]) -> None:
        super().__init__()
        self.weight = head.weight[tokens].float()
        self.bias = None if head.bias is None else head.bias[tokens].float()

    def forward(self, hidden: Tensor) -> Tensor:
        return nn.functional.linear(hidden, self.weight, self.bias)


class HubModel(LanguageModel):
    prompts_a_request = 8

    def __init__(self, name: str, settings: HubSettings, device: str) -> None:
        super().__init__(name, settings.concurrency)
        self._settings = settings
        on_gpu = device == "cuda" or (device == "auto" and torch.cuda.is_available())
        self._device = "cuda" if on_gpu else "cpu"
        # An experiment's debates on one question keep meeting the same boards.
        self._choices: LRUCache[bytes, list[Reply]] = LRUCache(maxsize=20_000)

    @property
    def error_bound(self) -> float:
        return BFLOAT16_ERROR_BOUND if has_bfloat16(self._device) else 0.0

    def load(self) -> None:
        self._loaded  # noqa: B018

    def write(
        self,
        prompt: str,
        *,
        max_tokens: int,
        temperature: float,
        seed: int,
        check_cancelled: CheckCancelled,
    ) -> Reply:
        tokenizer, network = self._loaded.tokenizer, self._loaded.network
        tokens = self._tokens_of(prompt)
        # A decoder repeats the prompt before its reply, and both must fit its context.
        repeated = 0 if network.config.is_encoder_decoder else len(tokens)
        if repeated + max_tokens > self._context_tokens and repeated:
            raise self._overflow(len(tokens) + max_tokens, "a prompt and its reply")

        def must_stop(*_: Any, **__: Any) -> bool:
            check_cancelled()
            return False

        sampling = {"temperature": temperature, "top_k": 50} if temperature else {}
        ids = torch.tensor([tokens], device=self._device)
        with torch.inference_mode(), _seeded(seed, self._device):
            written = network.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                max_new_tokens=max_tokens,
                min_new_tokens=1,
                do_sample=bool(temperature),
                stopping_criteria=transformers.StoppingCriteriaList([must_stop]),
                **sampling,
            )[0, repeated or 1 :]
        text = without_reasoning(tokenizer.decode(written, skip_special_tokens=True))
        if not text or is_refusal(text):
            raise self.error(f"refused: {text[:200]}" if text else "wrote nothing but reasoning.")
        return Reply(text, prompt_tokens=len(tokens), completion_tokens=len(written))

    def choose(
        self, prompts: Sequence[str], *, exact: bool, check_cancelled: CheckCancelled
    ) -> list[Reply]:
        key = hashlib.sha256(ascii((exact, *prompts)).encode()).digest()
        if key not in self._choices:
            rows = list(map(self._tokens_of, prompts))
            leads = self._leads(rows, exact)
            if not leads.isfinite().all():
                raise self.error("gave a logit that is not finite.")
            self._choices[key] = [
                Reply(lead=lead, prompt_tokens=len(row), completion_tokens=1)
                for lead, row in zip(leads.tolist(), rows, strict=True)
            ]
        return self._choices[key]

    @torch.inference_mode()
    def _leads(self, rows: list[list[int]], exact: bool) -> Tensor:
        _, network, precision, letters = self._loaded
        lengths = torch.tensor(list(map(len, rows)), device=self._device)
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
        mask = torch.arange(ids.shape[1], device=self._device) < lengths[:, None]
        inputs = {"input_ids": ids.to(self._device), "attention_mask": mask, "use_cache": False}
        last = lengths - 1
        if network.config.is_encoder_decoder:
            start = network.generation_config.decoder_start_token_id
            inputs["decoder_input_ids"] = torch.full_like(lengths[:, None], start)
            last = torch.zeros_like(last)
        head = network.get_output_embeddings()
        network.set_output_embeddings(letters)
        try:
            with precision.float32() if exact else contextlib.nullcontext():
                logits: Tensor = network(**inputs).logits[range(len(rows)), last]
        finally:
            network.set_output_embeddings(head)
        return logits[:, 0] - logits[:, 1]

    def _tokens_of(self, prompt: str) -> list[int]:
        tokenizer = self._loaded.tokenizer
        if tokenizer.chat_template:
            # Text that spells a special token must not end the turn that it stands in.
            for special in tokenizer.all_special_tokens:
                prompt = prompt.replace(special, f"{special[0]} {special[1:]}")
            tokens: list[int] = tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                enable_thinking=False,
                return_dict=False,
            )
        else:
            tokens = tokenizer(prompt, split_special_tokens=True, verbose=False)["input_ids"]
        if len(tokens) > self._context_tokens:
            raise self._overflow(len(tokens), "a prompt")
        return tokens

    def _overflow(self, tokens: int, what: str) -> Exception:
        return self.error(
            f"has a context of {self._context_tokens:,} tokens, too short for {what} of {tokens:,}."
        )

    @cached_property
    def _context_tokens(self) -> int:
        tokenizer, config = self._loaded.tokenizer, self._loaded.network.config
        own = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        return self._settings.context_tokens or int(own)

    @cached_property
    def _loaded(self) -> _Loaded:
        source = self._settings.hub
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            config = transformers.AutoConfig.from_pretrained(source)
            kind: Any = (
                transformers.AutoModelForSeq2SeqLM
                if config.is_encoder_decoder
                else transformers.AutoModelForCausalLM
            )
            network = kind.from_pretrained(source, dtype="auto").requires_grad_(False)
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source)
        except (OSError, ValueError) as error:
            raise self.error(f"cannot be loaded: {str(error).splitlines()[0]}") from error
        network.to(self._device)
        letters = [tokenizer.encode(letter, add_special_tokens=False)[-1] for letter in "AB"]
        head = _LetterHead(network.get_output_embeddings(), letters)
        return _Loaded(tokenizer, network, MixedPrecision(network, self._device), head)


@contextlib.contextmanager
def _seeded(seed: int, device: str) -> Iterator[None]:
    """transformers samples only from torch's global generator, which all models share."""
    with _GLOBAL_GENERATOR, torch.random.fork_rng(devices=[0] if device == "cuda" else []):
        torch.manual_seed(seed)
        yield
