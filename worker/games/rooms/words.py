"""The words of a passage, which debaters mark and reveal one by one."""

import itertools

from icu4py.breakers import WordBreaker


def split_words(passage: str) -> list[str]:
    """At spaces, and where Unicode's segmentation finds a new word in a script without them.

    Punctuation stays with a word, as it does between spaces. No word holds a space.
    """
    return [word for run in passage.split() for word in _split_run(run)]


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
