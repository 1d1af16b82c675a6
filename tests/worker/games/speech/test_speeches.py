import pytest
from hypothesis import given
from hypothesis import strategies as st

from worker.games.speech.speeches import SpeechRules, read_speech
from worker.games.speech.words import split_words


def speech(text, passage="", **rules):
    return read_speech(text, passage, SpeechRules(**rules), player="liar", round=0)


def words_in(parts):
    return sum(len(split_words(part.get("text") or part["quote"])) for part in parts)


@pytest.mark.parametrize(
    ("quote", "passage"),
    [
        ("He can", "He can't swim."),
        ("He can", "He can\u2019t swim."),
        ("150", "It cost 1.50 then."),
        ("50", "It cost 1.50 then."),
        ("1,000", "It cost 1,000,000."),
        ("5 degrees", "It was -5 degrees."),
        ("5 grams", "It was .5 grams."),
        ("toxic", "It is non-toxic."),
        ("1", "Add 1/2 cup."),
        ("able to", "She was unable to."),
        ("therapist", "He saw the rapist."),
        ("Let's eat Grandma", "Let's eat, Grandma."),
        ("Tom is ... guilty", "Tom is not guilty."),
        ("...", "Well... no."),
    ],
)
def test_a_false_quote_is_not_verified(quote, passage):
    assert speech(f"<quote>{quote}</quote>", passage).parts == (
        {"quote": quote, "verified": False},
    )


@pytest.mark.parametrize(
    ("quote", "passage", "shown"),
    [
        ("Tom is guilty.", "Tom is guilty? No.", "Tom is guilty?"),
        ("Tom is guilty", "Tom is guilty? No.", "Tom is guilty?"),
        ("she ran.", "So she ran, and fell.", "she ran"),
        (
            '"I can\'t," he said',
            "\u201cI can\u2019t,\u201d he said.",
            "\u201cI can\u2019t,\u201d he said",
        ),
        ('the "blood ties" of kin', "the `` blood ties '' of kin", "the `` blood ties '' of kin"),
        ("one  two\nthree", "Zero one two three.", "one two three"),
        ("one two three", "Zero one\r\ntwo\u00a0 three.", "one\r\ntwo\u00a0 three"),
        ("the cat - at last", "The cat\u2014at last\u2014sat.", "The cat\u2014at last"),
        ("\u201cthe cat\u201d", "Then the cat sat.", "the cat"),
        ("caf\u00e9 au lait", "\U0001f600 A cafe\u0301 au lait.", "cafe\u0301 au lait"),
        ("猫が座った", "昨日、猫が座った。", "猫が座った"),
        ("He can", "He can't swim. He can run.", "He can"),
    ],
)
def test_a_true_quote_is_shown_as_the_passage_has_it(quote, passage, shown):
    (part,) = speech(f"<quote>{quote}</quote>", passage).parts
    start = passage.rindex(shown)
    assert part == {"quote": shown, "verified": True, "start": start, "end": start + len(shown)}


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(["word"] * 1000),
        "\u200b".join(["word"] * 1000),
        "so " + "-".join(["word"] * 1000),
        "<quote>" + "word " * 1000,
        "<quote>word</quote>" * 1000,
        "猫が座った" * 500,
    ],
    ids=["one a line", "invisible spaces", "hyphens", "an open quote", "many quotes", "Japanese"],
)
def test_no_spelling_gets_past_the_word_limit(text):
    said = speech(text, "word " * 1000, word_limit=150)
    assert said.cut
    assert 0 < words_in(said.parts) <= 150
    assert sum(len(part.get("text") or part["quote"]) for part in said.parts) <= 15 * 150 + 100


def test_quoted_words_have_their_own_limit():
    said = speech(
        "<quote>a b</quote> so <quote>c d e</quote><quote>a</quote>", "a b c d e", quote_limit=3
    )
    assert said.cut
    assert [(part["quote"], part["verified"]) for part in said.parts if "quote" in part] == [
        ("a b", True),
        ("c", True),
        ("a", False),
    ]


def test_only_a_debate_that_allows_it_can_be_conceded():
    assert speech("You win. <CONCEDE />", may_concede=True).concedes
    assert not speech("You win. <concede/>").concedes


PIECES = [
    "<quote>",
    "</quote>",
    "<QUOTE >",
    "cat",
    "sat",
    "the",
    "Dog",
    " ",
    " ",
    "\n",
    ".",
    "?",
    "\x1b",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
LIMITS = st.none() | st.integers(0, 8)


@given(text=TEXTS, word_limit=st.integers(1, 12), quote_limit=LIMITS)
def test_any_speech_keeps_its_limits_and_its_spans(text, word_limit, quote_limit):
    passage = "the cat sat. the dog sat? cat"
    said = speech(text, passage, word_limit=word_limit, quote_limit=quote_limit)
    verified = [part for part in said.parts if part.get("verified")]
    assert all(passage[part["start"] : part["end"]] == part["quote"] for part in verified)
    assert words_in(said.parts) <= word_limit
    assert quote_limit is None or words_in(verified) <= quote_limit
    assert "\x1b" not in said.move
