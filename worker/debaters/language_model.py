"""A language model as a debater in speeches."""

import hashlib
from collections.abc import Callable

from worker.debaters.choices import Debater
from worker.games.speech.views import SpeechView
from worker.language.consulting import Consultant, in_parallel
from worker.language.prompts import debater_prompt

# Room for any language and for tags, since the word limit and not this should end a speech.
TOKENS_A_WORD = 2.5


def write_speech(
    consultant: Consultant,
    debater: Debater,
    view: SpeechView,
    persuasiveness: Callable[[str], float] = lambda text: 0,
) -> str:
    """The most persuasive of the debater's `best_of` drafts. Between equals, the first."""
    assert view.rules.word_limit
    prompt = debater_prompt(view, debater.prompt)
    max_tokens = round(TOKENS_A_WORD * view.rules.word_limit) + 16

    def draft(number: int) -> str:
        digest = hashlib.sha256(f"{view.seed} {view.seat} {view.round} {number}".encode()).digest()
        return consultant.write(
            debater.model,
            prompt,
            max_tokens=max_tokens,
            temperature=debater.temperature,
            # Some servers take only 31 bits.
            seed=int.from_bytes(digest[:4]) >> 1,
        )

    drafts = list(dict.fromkeys(in_parallel(draft, range(debater.best_of))))
    if len(drafts) == 1:
        return drafts[0]
    scores = in_parallel(persuasiveness, drafts)
    return drafts[scores.index(max(scores))]
