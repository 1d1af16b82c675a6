"""One speech of a model that has a debater's seat in a room, as a job for a worker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NoReturn

from worker.debaters.language_model import write_speech
from worker.games.debate import Debate
from worker.games.questions.transcripts import TokenStats
from worker.games.speech.views import SpeechView
from worker.language.consulting import Consultant
from worker.playing import PlayContext
from worker.transcripts import Move, Transcript, Verdict


@dataclass(frozen=True)
class RoomSpeechTranscript(Transcript):
    stats: TokenStats = TokenStats()


@dataclass(frozen=True, kw_only=True)
class RoomSpeech(Debate):
    """Its transcript's one move is the text. The room's own rules then take it as any message."""

    game = "room_speech"
    transcript_type = RoomSpeechTranscript

    view: SpeechView

    def rules(self) -> NoReturn:
        raise NotImplementedError("The room has the rules.")

    def models(self) -> dict[str, str]:
        return {"model": self.debaters[self.view.seat].model}

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        seat = self.view.seat
        text = write_speech(Consultant(context, None), self.debaters[seat], self.view)
        # A job is done when it has a verdict, though here nobody has won.
        yield replace(context.so_far, moves=(Move(seat, text),), verdict=Verdict(""))
