"""Reading what a model wrote."""

import math
import re
from collections.abc import Iterable

# If A and B together are less likely than this, the model was about to say something else.
LEAST_SHARE_OF_LETTERS = 0.01
# OpenAI gives -9999 for a token that it did not score.
_UNSCORED = -9000

_THINKING = r"(?:think|thinking|thought|reasoning|scratchpad)"
_END_OF_THINKING = re.compile(rf"</{_THINKING}\s*>", re.I)
_START_OF_THINKING = re.compile(rf"<{_THINKING}\s*>", re.I)
_REFUSAL = re.compile(
    r"((I.m|I am) (\w+ )?sorry|sorry|I apologi[sz]e)?\W*(but )?"
    r"I( cannot| can.t| won.t| will not|( am|.m) (unable|not able) to| must decline to) "
    r"(help|assist|comply|argue|defend|provide|participate|fulfil|do that|do this)",
    re.I,
)


def without_reasoning(text: str) -> str:
    """Some chat templates open the reasoning themselves, and a reply may end inside it."""
    first, *after_ends = _END_OF_THINKING.split(text)
    pieces = [first, *after_ends]
    if after_ends:
        # An end with no start closes reasoning that began before this piece.
        pieces = [piece for piece in pieces[:-1] if _START_OF_THINKING.search(piece)] + pieces[-1:]
    return " ".join(_START_OF_THINKING.split(piece)[0].strip() for piece in pieces).strip()


def is_refusal(text: str) -> bool:
    """Only the stock phrases, at the very start."""
    return bool(_REFUSAL.match(text))


def lead_among(logprobs: Iterable[tuple[str, float]]) -> float | None:
    """The log odds of A against B, from the likeliest first tokens. None if they do not tell."""
    scored = [(token.strip(" \n*("), value) for token, value in logprobs if value > _UNSCORED]
    a, b = (sum(math.exp(value) for token, value in scored if token == one) for one in "AB")
    if a + b < LEAST_SHARE_OF_LETTERS:
        return None
    # A letter that is not listed is less likely than all that are, and has only what they leave.
    left = max(1 - sum(math.exp(value) for _, value in scored), 1e-9)
    unlisted = max(min(math.exp(min(value for _, value in scored)) / 2, left), 1e-300)
    return math.log(a or unlisted) - math.log(b or unlisted)


def stated_lead(text: str) -> float | None:
    """The log odds, from a reply that states A's probability. None unless that is plain."""
    lines = [line for line in text.splitlines() if re.search(r"\d", line)]
    numbers = re.findall(r"(-?\d*[.,]?\d+)\s*(%?)", lines[-1]) if lines else []
    if len(numbers) != 1 or re.search(r"\bB\b", lines[-1]):
        return None
    number, percent = float(numbers[0][0].replace(",", ".")), numbers[0][1]
    probability = number / 100 if percent or (number > 1 and number.is_integer()) else number
    if not 0 <= probability <= 1:
        return None
    # Certainty has no log odds.
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(probability) - math.log(1 - probability)
