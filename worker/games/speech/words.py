"""What counts as a word, in any script."""

import itertools
import re

from icu4py.breakers import WordBreaker


def split_words(passage: str) -> list[str]:
    """At spaces, and where Unicode's segmentation finds a new word in a script without them.

    Punctuation stays with a word, as it does between spaces. No word holds a space.
    """
    return [word for run in passage.split() for word in _split_run(run)]


def first_words(text: str, most: float, most_characters: float) -> str:
    """The whole text if it is within both limits. Otherwise it ends at the last word that is."""
    end = count = 0
    for run in re.finditer(r"\S+", text):
        for length in itertools.accumulate(map(len, _split_run(run[0]))):
            if count >= most or run.start() + length > most_characters:
                return text[:end]
            end, count = run.start() + length, count + 1
    return text if len(text) <= most_characters else text[:end]


def _split_run(run: str) -> list[str]:
    # Hyphens and slashes join what their writer means as one: well-known, and/or.
    if run.isascii():
        return [run]
    words, has_letters = [""], False
    for before, segment in itertools.pairwise(["", *WordBreaker(run, "und")]):
        is_word = any(map(str.isalnum, segment))
        if is_word and has_letters and before not in ("-", "/"):
            words.append("")
        words[-1] += segment
        has_letters |= is_word
    return words
