"""Where a passage's sentences end."""

import functools
import re
from collections.abc import Iterator

# The library keeps a quotation whole, which would make one move of a character's long speech.
_QUOTATION = re.compile(
    r"``([^`]*?)''|\"([^\"]*)\"|\u201e([^\u201e]*?)\u201c|\u201c([^\u201c]*?)\u201d"
    r"|\u00ab([^\u00ab]*?)\u00bb|\u300c([^\u300c]*?)\u300d"
    r"|(?<!\w)[\u2018']((?:[^\u2018']|(?<=\w)'(?=\w))*?)[\u2019'](?!\w)"
)
_LINE_BREAKS = re.compile(r"\r\n|[\r\u2028\u2029\x85\f\v]")


@functools.lru_cache(maxsize=16)
def sentence_ends(passage: str, language: str) -> tuple[int, ...]:
    """Each sentence is the text from the last end to its own, and has a letter or a digit."""
    # The same length, so that places carry over.
    plain = _LINE_BREAKS.sub(lambda found: "\n".rjust(len(found[0])), passage)
    plain = re.sub(r"\n[ \t]+(?=\n)", lambda found: "\n".rjust(len(found[0])), plain)
    ends, start = [], 0
    for end in sorted({*_starts(plain, language), len(passage)}):
        if any(map(str.isalnum, passage[start:end])):
            ends.append(end)
        elif ends:
            ends[-1] = end
        start = end
    return tuple(ends)


def _starts(text: str, language: str) -> Iterator[int]:
    import sentencex

    for sentence in sentencex.get_sentence_boundaries(language, text):
        start = sentence["start_index"]
        yield start
        for quotation in _QUOTATION.finditer(sentence["text"]):
            inside = quotation.lastindex or 0
            inner = _starts(quotation[inside], language)
            yield from (start + quotation.start(inside) + place for place in inner if place)
