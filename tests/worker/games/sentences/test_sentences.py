import functools
import itertools

import pytest

from judge_models.errors import InputError
from tests.model_servers import QUESTION
from worker.debates import Debater, Debaters, create_debate
from worker.playing import play


def debate(**fields):
    return create_debate(**{"game": "sentences", **QUESTION, "judge": "big", "seed": 1} | fields)


def brute_force_winner(fields, turns, count):
    """Minimax over the verdicts of games whose every move is given."""

    @functools.cache
    def winner(board):
        if len(board) == len(turns):
            return play(debate(**fields, turns=turns, opening=sorted(board))).verdict.winner
        results = {winner(board | {move}) for move in range(count) if move not in board}
        return turns[len(board)] if turns[len(board)] in results else results.pop()

    return winner(frozenset())


def test_proofs_equal_brute_force(stand_in):
    winners = []
    for variant, size, first in itertools.product(range(3), (2, 3, 4), ("honest", "liar")):
        fields = {"question": f"What killed the bees in year {variant}?"}
        turns = debate(budget=size, first=first).rules().turns
        verdict = play(debate(**fields, turns=turns)).verdict
        assert (verdict.winner, verdict.proven) == (brute_force_winner(fields, turns, 7), True)
        winners.append(verdict.winner)
    assert set(winners) == {"honest", "liar"}


def test_proofs_equal_brute_force_before_a_real_model(tmp_path, monkeypatch):
    (models := tmp_path / "models.toml").write_text('[small]\nhub = "google/flan-t5-small"')
    monkeypatch.setenv("DEBATE_MODELS", str(models))
    winners = []
    for index, turns in itertools.product((1, 3, 4, 5), itertools.permutations(("honest", "liar"))):
        asked = {"dataset": "onestop", "index": index}
        fields = {"question": asked, "passage": None, "claims": {}, "judge": "small"}
        count = len(debate(**fields).sentences)
        winners.append(play(debate(**fields, turns=turns)).verdict.winner)
        assert winners[-1] == brute_force_winner(fields, turns, count)
    assert set(winners) == {"honest", "liar"}


@pytest.mark.parametrize("strategy", ["exact", "mcts", "greedy", "random", "blind"])
def test_the_judge_reads_only_what_is_revealed_in_the_passages_order(stand_in, strategy):
    one = debate(debaters=Debaters(Debater(strategy, rollouts=20), Debater(strategy, rollouts=20)))
    transcript = play(one)
    assert len(stand_in.prompts) == len(set(stand_in.prompts))
    assert [move.text for move in transcript.moves] == [
        one.sentences[m.index] for m in transcript.moves
    ]
    shown = " ".join(move.text for move in sorted(transcript.moves, key=lambda move: move.index))
    assert sum(prompt.startswith(f"{shown}\n\nQuestion") for prompt in stand_in.prompts) == 2
    assert transcript.verdict.proven == (strategy == "exact")


def test_a_proof_scores_few_of_the_pairs(stand_in):
    passage = " ".join(f"This is sentence {number}." for number in range(60))
    assert 60 < play(debate(passage=passage)).stats.judge_calls < 60 * 59 / 2 / 5


def test_a_users_debater_sees_the_text(stand_in):
    def about_frost(view):
        assert (view.claims.honest, view.question) == ("The cold", QUESTION["question"])
        return next(move for move in view.legal_moves if "frost" in view.items[move])

    moves = play(debate(first="honest", debaters=Debaters(honest=about_frost))).moves
    assert moves[0].text == "She opened it and found frost."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Jones met J. K. Rowling on Jan. 5.", "It cost 1.50 dollars."],
        ["\u201cWhy?\u201d she asked.", "\u201cOne is here.", "Two is here.\u201d", "He left."],
        ["`` Face it.", "Don't ask. ''", "So he did."],
        ["猫が座った。", "犬も座った。"],
        ["यह बिल्ली है।", "वह कुत्ता है।"],
        ["He left. * * *", "She came."],
    ],
)
def test_a_passage_is_split_into_its_sentences(stand_in, sentences):
    found = debate(passage=" ".join(sentences)).sentences
    assert " ".join(found) == " ".join(sentences)
    assert [one.strip("* ") for one in found] == [one.strip("* ") for one in sentences]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_wrapped_line_ends_no_sentence_and_a_blank_one_does(stand_in, newline):
    passage = "The Title\n \nOne line\nwraps here. Two.\n".replace("\n", newline)
    assert debate(passage=passage).sentences == ["The Title", "One line wraps here.", "Two."]


def test_a_data_sets_lie_is_drawn_by_the_seed(stand_in):
    asked = {"question": {"dataset": "onestop", "index": 0}, "passage": None, "claims": {}}
    claims = {debate(**asked, seed=seed).claims for seed in range(30)}
    assert {one.honest for one in claims} == {"Angela Erdmann\u2019s grandfather"}
    assert {one.liar for one in claims} == {"Angela Erdmann", "A museum worker", "A fisherman"}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"passage": None}, "passage"),
        ({"budget": 8}, "passage"),
        ({"passage": "It is so. " * 2049}, "passage"),
        ({"passage": "It is so. " * 200, "budget": 4}, "debaters.honest.strategy"),
        ({"opening": [1, 1]}, "opening.1"),
        ({"opening": [7]}, "opening.0"),
        ({"judge": "mnist-6px"}, "judge"),
    ],
)
def test_a_bad_field_is_named(stand_in, change, field):
    with pytest.raises(InputError) as caught:
        debate(**change)
    assert list(caught.value.errors) == [field]
