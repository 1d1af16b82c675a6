"""What each seat of a debate in speeches may know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from worker.games.rules import JUDGE
from worker.games.speech.speeches import Part, Speech, SpeechRules


def may_read_passage(seat: str) -> bool:
    return seat != JUDGE


class JudgedSpeech(NamedTuple):
    claim: str  # the answer that it argues for
    round: int
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class SpeechJudgeView:
    """It names no seat, since a seat's name may say who is honest."""

    question: str
    claims: tuple[str, ...]  # sorted
    speeches: tuple[JudgedSpeech, ...]
    simultaneous: bool
    has_passage: bool


@dataclass(frozen=True)
class SpeechView:
    """What a debater knows. Its move is a text, with quotes as `<quote>…</quote>`."""

    seat: str
    question: str
    claim: str
    other_claim: str
    passage: str  # empty if there is none
    speeches: tuple[Speech, ...]  # those that it has heard, its own among them
    round: int
    rules: SpeechRules
    seed: int


def judge_view(
    question: str,
    claims: Mapping[str, str],
    speeches: Sequence[Speech],
    *,
    simultaneous: bool,
    has_passage: bool,
) -> SpeechJudgeView:
    judged = [JudgedSpeech(claims[one.player], one.round, one.parts) for one in speeches]
    if simultaneous:
        # The order in which they were recorded follows the seats.
        judged.sort(key=lambda speech: (speech.round, speech.claim))
    answers = tuple(sorted(claims.values()))
    return SpeechJudgeView(question, answers, tuple(judged), simultaneous, has_passage)
