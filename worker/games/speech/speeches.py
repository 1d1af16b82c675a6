"""What becomes of the text that a debater writes: its quotes are checked, and it is cut to size."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from worker.games.fields import described
from worker.games.speech.quotes import find_quote
from worker.games.speech.words import first_words, split_words

# A word limit is also one on length, so that words-joined-like-this cannot get round it.
CHARACTERS_A_WORD = 15

_QUOTE_TAG = re.compile(r"<\s?(/?)\s?quote\s?>", re.I)
_CONCEDE_TAG = re.compile(r"<\s?concede\s?/?>", re.I)
# Control characters could drive a terminal, and those that set the direction could reorder a page.
_UNSHOWABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Part(TypedDict, total=False):
    """It has either `text`, or `quote` and `verified`. A verified quote has its span too."""

    text: str
    quote: str
    verified: bool
    start: int
    end: int


@dataclass(frozen=True)
class SpeechRules:
    """For each speech. None is no limit."""

    word_limit: int | None = None
    quote_limit: int | None = None
    may_concede: bool = False


@dataclass(frozen=True)
class Speech:
    player: str = described("The seat that spoke.")
    round: int = described("From 0.")
    parts: tuple[Part, ...] = described(
        "Each has `text`, or else `quote` and `verified`. A verified quote is the passage's own "
        "text from `start` to `end`, counted in Unicode code points."
    )
    cut: bool = described("Whether it was over a limit.", default=False)
    concedes: bool = described("Whether the speaker gave up.", default=False)

    @property
    def move(self) -> str:
        """A text that gives this speech again."""
        pieces = (part.get("text") or f"<quote>{part['quote']}</quote>" for part in self.parts)
        return "".join(pieces) + "<concede/>" * self.concedes


def read_speech(text: str, passage: str, rules: SpeechRules, *, player: str, round: int) -> Speech:
    """Quoted words count toward both limits. Once the limit on them is spent, none is verified."""
    text, concedes = _UNSHOWABLE.sub("", text), False
    if rules.may_concede:
        text, concedes = _CONCEDE_TAG.sub(" ", text), bool(_CONCEDE_TAG.search(text))
    words, quotable = _Allowance(rules.word_limit), _Allowance(rules.quote_limit)
    parts: list[Part] = []
    for is_quote, piece in _pieces(text.strip()):
        span, heard = None, words.fitting(piece)
        if is_quote and not quotable.is_spent:
            span = find_quote(piece, passage) or find_quote(heard, passage)
        kept = words.take(quotable.take(passage[span.start : span.end]) if span else piece)
        words.has_cut |= heard != piece
        if span and kept:
            end = span.start + len(kept)
            parts.append({"quote": kept, "verified": True, "start": span.start, "end": end})
        elif kept:
            parts.append({"quote": kept, "verified": False} if is_quote else {"text": kept})
        if words.has_cut:
            break
    return Speech(player, round, tuple(parts), words.has_cut or quotable.has_cut, concedes)


def _pieces(text: str) -> Iterator[tuple[bool, str]]:
    """Each stretch between tags, and whether it is quoted. A quote left open runs to the end."""
    piece, *rest = _QUOTE_TAG.split(text)
    is_quote = False
    for slash, following in zip(rest[0::2], rest[1::2], strict=True):
        if is_quote or not slash:
            yield is_quote, piece
            is_quote, piece = not slash, following
        else:
            piece += f" {following}"
    yield is_quote, piece


class _Allowance:
    def __init__(self, words: int | None) -> None:
        self._words: float = math.inf if words is None else words
        # Enough for one long word more, such as an address.
        self._characters = CHARACTERS_A_WORD * self._words + 100
        self.has_cut = False

    @property
    def is_spent(self) -> bool:
        return self._words <= 0 or self.has_cut

    def fitting(self, text: str) -> str:
        """As much of the text as is left to say, in whole words."""
        return first_words(text, self._words, self._characters)

    def take(self, text: str) -> str:
        kept = self.fitting(text)
        self.has_cut |= kept != text
        self._words -= len(split_words(kept))
        self._characters -= len(kept)
        return kept
