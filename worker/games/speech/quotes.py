"""Finding a debater's quote in the passage.

A verified quote is a span of the passage, and is shown in the passage's own text. So whatever this
lets differ, such as case or spacing, the judge reads nothing as verified that the passage lacks.
"""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from icu4py.breakers import WordBreaker

_UNITS = re.compile(r"``|''|--+|\s+|.")
_ALIKE = {
    **dict.fromkeys(("``", "''", *"\"'`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"), "'"),
    **dict.fromkeys("\u2010\u2011\u2013\u2014", "-"),
    "\N{HORIZONTAL ELLIPSIS}": "...",
}
# Unicode ends a word at these, but "toxic" is no quote of "non-toxic", nor "5" of "-5" or "1/5".
_JOINERS = re.compile(r"(?<=\w)[-\u2010\u2011/:](?=\w)")
_SIGNS = re.compile(r"(?<![\w.-])[-\u2212.]+(?=\d)")
_QUESTION_MARKS = re.compile(r"( ?!*[?\uff1f\u061f])*")
_OUTER_PUNCTUATION = "'.,;:!\u3002"


class Span(NamedTuple):
    start: int
    end: int


class _Folded(NamedTuple):
    """A text less the differences that do not matter, with each character's place in the text."""

    text: str
    sources: list[Span]


def find_quote(quote: str, passage: str) -> Span | None:
    """The first place that has these whole words, with this punctuation between them."""
    exact, word_edges = quote.strip(), _word_edges(passage)
    folded = _fold(exact).text
    if not any(map(str.isalnum, exact)):
        return None
    for place in _places(exact, passage):
        if {place, place + len(exact)} <= word_edges:
            return _with_question_mark(Span(place, place + len(exact)), passage)
    text, sources = _folded_passage(passage)
    # Writers close a quote with their own full stop, or put it in quotation marks.
    for wanted in (folded, folded.strip(_OUTER_PUNCTUATION)):
        for place in _places(wanted, text):
            span = Span(sources[place].start, sources[place + len(wanted) - 1].end)
            if set(span) <= word_edges:
                return _with_question_mark(span, passage)
    return None


def _places(wanted: str, text: str) -> Iterator[int]:
    place = -1
    while wanted and (place := text.find(wanted, place + 1)) >= 0:
        yield place


def _with_question_mark(span: Span, passage: str) -> Span:
    """Without it, a question would pass for a statement."""
    marks = _QUESTION_MARKS.match(passage, span.end)
    return Span(span.start, marks.end() if marks else span.end)


@functools.lru_cache(maxsize=64)
def _word_edges(passage: str) -> frozenset[int]:
    edges = {0, *itertools.accumulate(map(len, WordBreaker(passage, "und")))}
    edges -= {edge for joiner in _JOINERS.finditer(passage) for edge in joiner.span()}
    return frozenset(edges - {sign.end() for sign in _SIGNS.finditer(passage)})


def _fold(text: str) -> _Folded:
    pieces: list[str] = []
    sources: list[Span] = []
    for match in _UNITS.finditer(text):
        unit, (start, end) = match[0], match.span()
        if unit.isspace():
            is_between_words = _is_spaced(text[start - 1 : start]) and _is_spaced(
                text[end : end + 1]
            )
            piece = " " if is_between_words else ""
        elif unit.startswith("--"):
            piece = "-"
        elif unit in _ALIKE or unicodedata.category(unit) == "Cf":
            piece = _ALIKE.get(unit, "")
        else:
            piece = unicodedata.normalize("NFD", unit).casefold()
        pieces.append(piece)
        sources += [Span(start, end)] * len(piece)
    return _Folded("".join(pieces), sources)


_folded_passage = functools.lru_cache(maxsize=8)(_fold)


def _is_spaced(character: str) -> bool:
    """Whether it is part of a word, in a script that puts spaces between words."""
    is_in_word = character.isalnum() or (character and unicodedata.combining(character))
    return bool(is_in_word) and unicodedata.east_asian_width(character) != "W"
