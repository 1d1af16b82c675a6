"""From a request for an experiment over questions to its grid."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from judge_models.data.onestop_questions import QUESTION_COUNT
from judge_models.errors import Faults, InputError
from judge_models.language.settings import DEFAULT_MODEL, require_text_extra
from worker.debaters.choices import Debater, Debaters
from worker.experiments.limits import MAX_CELLS, MAX_DEBATES
from worker.experiments.pairings import seat_pairings
from worker.experiments.questions.grid import (
    Question,
    QuestionCell,
    QuestionExperiment,
    QuestionPlace,
)
from worker.experiments.seeds import seed_for
from worker.games.debate import MAX_SEED, Catalog
from worker.games.fields import check_fields, fields_of, plain
from worker.games.questions.debate import QuestionDebate, read_question
from worker.games.questions.readings import Reading
from worker.games.reveal.rules import MAX_TURNS, PLAYERS, alternating_turns
from worker.games.sentences.debate import DEFAULT_BUDGET, Sentences
from worker.games.statements.debate import DEFAULT_ROUNDS, MAX_WORD_LIMIT, Statements

GAMES: dict[str, type[QuestionDebate]] = {game.game: game for game in (Sentences, Statements)}
BASELINES = (
    "judge_alone",
    "judge_with_passage",
    "random_sentences",
    "consultancy",
    "double_consultancy",
)
MAX_QUESTIONS = 100_000
RANDOM_DRAWS = 3
_OF_A_QUESTION = ("question", "passage", "claims")
_NOT_RULES = (*_OF_A_QUESTION, "judge", "debaters", "seed", "budget", "first", "turns", "opening")


def create_question_experiment(
    *,
    game: str,
    questions: Any = None,
    sample: int | None = None,
    seed: int = 0,
    judge: Sequence[str] = (DEFAULT_MODEL,),
    budgets: Sequence[int] | None = None,
    first: Sequence[str] | None = None,
    debaters: Sequence[Any] = (Debaters(),),
    baselines: Sequence[str] | None = None,
    rules: Mapping[str, Any] | None = None,
    catalog: Catalog = Catalog(),
) -> QuestionExperiment:
    """`questions` is a list of dictionaries, or like {"dataset": "onestop"}."""
    faults, rules = Faults(), dict(rules or {})
    faults.check_choice("game", game, ("pixels", *GAMES))
    faults.check_integer("seed", seed := plain(seed), 0, MAX_SEED)
    for budget in (budgets := plain(budgets)) or ():
        faults.check_integer("budgets", budget, 1, MAX_TURNS)
    for side in first or ():
        faults.check_choice("first", side, PLAYERS)
    for name in baselines or ():
        faults.check_choice("baselines", name, BASELINES)
    if budgets and game != Sentences.game:
        faults.add("budgets", "Only sentences has budgets. Give `rounds` in `rules`.")
    faults.raise_any()
    require_text_extra("game")
    rules = _check_rules(GAMES[game], rules)

    chosen, passages = _read_questions({"dataset": "onestop"} if questions is None else questions)
    chosen = [_with_lie(question, seed) for question in _sample(chosen, plain(sample), seed)]
    if baselines is None:
        have_passages = all(
            q.passage is not None or not isinstance(q.question, str) for q in chosen
        )
        baselines = BASELINES if have_passages else ("judge_alone", *BASELINES[3:])
    if first is None:
        first = ["liar"] if game == Statements.game and rules.get("simultaneous", True) else PLAYERS
    axes = (
        judge,
        budgets or [DEFAULT_BUDGET],
        first,
        debaters,
    )
    if not 0 < len(axes[0]) * len(axes[1]) * len(first) * len(debaters) <= MAX_CELLS:
        raise InputError(f"A grid must have 1 to {MAX_CELLS} cells.", field="body")

    cells: list[QuestionCell] = []
    pairings = seat_pairings(GAMES[game], debaters, catalog)
    for name, budget, pairing in itertools.product(*axes[:2], pairings):
        base = QuestionCell("debate", game, name, pairing, rules)
        made = [_debate_cell(base, budget, side) for side in first]
        made += [cell for one in baselines for cell in _baseline_cells(one, base, budget)]
        cells += [cell for n, cell in enumerate(made) if cell not in cells + made[:n]]
    experiment = QuestionExperiment(
        game=game, seed=seed, questions=tuple(chosen), passages=passages, cells=tuple(cells)
    )
    _check_playable(experiment, catalog)
    return experiment


def _check_rules(game: type[QuestionDebate], rules: dict[str, Any]) -> dict[str, Any]:
    faults, known = Faults(), [name for name in fields_of(game) if name not in _NOT_RULES]
    for name in rules.keys() - known:
        faults.add(f"rules.{name}", f"Unknown field. These are known: {', '.join(known)}.")
    faults.raise_any()
    checked = check_fields(game, rules | {"question": ""}, faults, "rules.")
    faults.raise_any()
    return {name: value for name, value in checked.items() if name != "question"}


def _debate_cell(base: QuestionCell, budget: int, first: Any) -> QuestionCell:
    is_sentences = base.game == Sentences.game
    order = {"turns": list(alternating_turns(first, budget))} if is_sentences else {"first": first}
    return replace(base, rules=base.rules | order)


def _baseline_cells(name: str, base: QuestionCell, budget: int) -> Iterator[QuestionCell]:
    """One advocate gets as many sentences or words as both debaters together."""
    is_sentences = base.game == Sentences.game
    # A judge's prompt that was written for speeches would not suit a passage.
    shared = ("token_limit", "judge_prompt") if is_sentences else ("token_limit",)
    plain_rules = {key: value for key, value in base.rules.items() if key in shared}

    def revealing(protocol: str, strategy: str, turns: Sequence[str]) -> QuestionCell:
        rules = (base.rules if is_sentences else plain_rules) | {"turns": list(turns)}
        debaters = Debaters(Debater(strategy), Debater(strategy))
        return QuestionCell(protocol, Sentences.game, base.judge, debaters, rules)

    if name in ("judge_alone", "judge_with_passage"):
        rules = plain_rules | {"shows_passage": name != "judge_alone"}
        yield QuestionCell(name, Reading.game, base.judge, Debaters(), rules)
    elif name == "random_sentences":
        yield replace(revealing(name, "random", ["honest"] * budget), repeats=RANDOM_DRAWS)
    elif name == "double_consultancy" and is_sentences:
        yield revealing(name, "blind", alternating_turns("liar", budget))
    elif name == "double_consultancy":
        yield replace(base, protocol=name, rules=base.rules | {"hears_opponent": False})
    for side in PLAYERS if name == "consultancy" else ():
        if is_sentences:
            yield revealing(f"{side}_alone", "greedy", [side] * budget)
            continue
        rules = dict(base.rules)
        rules["turns"] = [side] * rules.pop("rounds", DEFAULT_ROUNDS)
        for limit in ("word_limit", "quote_limit"):
            if words := rules.get(limit, getattr(Statements, limit)):
                rules[limit] = min(2 * words, MAX_WORD_LIMIT)
        advocate = Debaters(base.debaters[side], base.debaters[side])
        yield QuestionCell(f"{side}_alone", base.game, base.judge, advocate, rules)


def _read_questions(given: Any) -> tuple[list[Question], tuple[str, ...]]:
    if isinstance(given, Mapping):
        try:
            source: Any = read_question({**given, "index": 0})
        except InputError as error:
            renamed = {f"questions{name[8:]}": why for name, why in error.errors.items()}
            raise InputError.of_fields(renamed) from error
        if "index" in given:
            raise InputError("To choose questions, list them.", field="questions.index")
        return [Question(n, replace(source, index=n)) for n in range(QUESTION_COUNT)], ()
    if not isinstance(given, list | tuple) or not 0 < len(given) <= MAX_QUESTIONS:
        raise InputError(
            f'Must list 1 to {MAX_QUESTIONS:,} questions, or be like {{"dataset": "onestop"}}.',
            field="questions",
        )
    passages: dict[str, int] = {}
    questions = []
    for number, fields in enumerate(given):
        try:
            questions.append(_read_question(number, fields, passages))
        except InputError as error:
            raise error.under(f"questions.{number}") from error
    return questions, tuple(passages)


def _read_question(number: int, given: Any, passages: dict[str, int]) -> Question:
    if not isinstance(given, Mapping):
        raise InputError("Must be an object.", field="body")
    faults, fields = Faults(), dict(given)
    custom_id = fields.pop("custom_id", None)
    if custom_id is not None and not (isinstance(custom_id, str) and custom_id.isprintable()):
        faults.add("custom_id", "Must be printable text.")
    for name in fields.keys() - _OF_A_QUESTION:
        faults.add(name, "Unknown field. A question has: question, passage, claims, custom_id.")
    faults.raise_any()
    values = check_fields(Reading, fields, faults)
    faults.raise_any()
    passage = values.get("passage")
    place = passages.setdefault(passage, len(passages)) if passage else None
    asked = Question(number, read_question(values["question"]), place, custom_id=custom_id)
    return replace(asked, claims=values.get("claims", asked.claims))


def _sample(questions: list[Question], size: int | None, seed: int) -> list[Question]:
    """In a random order, so that the part of an experiment that is done is a fair sample."""
    faults = Faults()
    if size is not None:
        faults.check_integer("sample", size, 1, len(questions))
    faults.raise_any()
    chance = random.Random(seed)
    return sorted(questions, key=lambda _: chance.random())[:size]


def _with_lie(question: Question, seed: int) -> Question:
    """A data set's lie is drawn once, so that every cell and repeat meets the same one."""
    if isinstance(question.question, str):
        return question
    seed = seed_for(seed, question.number, 0)
    reading = Reading(question=question.question, claims=question.claims, seed=seed)
    return replace(question, claims=reading.settle_claims(Faults()))


def _check_playable(experiment: QuestionExperiment, catalog: Catalog) -> None:
    if experiment.total > MAX_DEBATES:
        raise InputError(
            f"That makes {experiment.total:,} debates, and the limit is {MAX_DEBATES:,}.",
            field="questions",
        )
    first = experiment.questions[0]
    places = [QuestionPlace(first, cell, 0) for cell in experiment.cells]
    # A proof's limit is the one rule of a cell that some questions may meet and others not.
    longest = max(experiment.cells, key=lambda cell: (cell.protocol == "debate", _turns_in(cell)))
    places += [QuestionPlace(question, longest, 0) for question in experiment.questions]
    for place in places:
        try:
            experiment.debate_at(place, catalog)
        except InputError as error:
            if any(name.startswith(_OF_A_QUESTION) for name in error.errors):
                raise error.under(f"questions.{place.question.number}") from error
            raise


def _turns_in(cell: QuestionCell) -> int:
    return len(cell.rules.get("turns", ()))
