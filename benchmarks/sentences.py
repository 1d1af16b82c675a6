"""A proven debate over sentences, beside scoring every pair one prompt at a time in float32."""

import math
import random
import statistics
import time
from pathlib import Path

import click
import torch
import transformers

from judge_models.data.onestop_questions import QUESTION_COUNT, load_question
from judge_models.data.question_files import read_questions
from judge_models.language.models import find_model
from worker.debates import create_debate
from worker.language.judging import ASK_FOR_LETTER
from worker.language.prompts import evidence_case
from worker.playing import play


def prompts_for(debate, board):
    evidence = " ".join(debate.sentences[index] for index in sorted(board))
    answers = sorted(debate.answers.values())
    return [
        f"{evidence_case(None, debate.question_text, evidence, *order)}\n{ASK_FOR_LETTER}"
        for order in (answers, answers[::-1])
    ]


class PlainJudge:
    def __init__(self, source="google/flan-t5-base"):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        self.network = transformers.AutoModelForSeq2SeqLM.from_pretrained(source)
        self.letters = self.tokenizer("A B").input_ids[:2]

    @torch.inference_mode()
    def lead(self, prompt):
        inputs = self.tokenizer(prompt, return_tensors="pt")
        logits = self.network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits
        a, b = logits[0, 0, self.letters].tolist()
        return a - b


def articles(paragraphs, count, chance):
    """OneStopQA's questions, each on so many paragraphs of its article."""
    for index in chance.sample(range(QUESTION_COUNT - 3 * paragraphs), count):
        asked = load_question(index, "elementary")
        texts = (load_question(index + 3 * n, "elementary").passage for n in range(paragraphs))
        claims = {"honest": asked.right_answer, "liar": asked.wrong_answers[0]}
        yield {"question": asked.question, "passage": " ".join(texts), "claims": claims}


@click.command()
@click.option("--questions", type=Path, help="A file of your own, in place of OneStopQA.")
@click.option("--games", default=4, help="For each length of passage.")
@click.option("--pairs", default=2, help="Timed for each game. All would take hours.")
def main(questions, games, pairs):
    chance, plain, model = random.Random(2027), PlainJudge(), find_model("flan-t5-base", "cpu")
    if questions:
        groups = [[one.fields] for one in chance.sample(read_questions(questions), games)]
    else:
        groups = [list(articles(paragraphs, games, chance)) for paragraphs in (1, 4, 8)]
    play(create_debate(game="sentences", question={"dataset": "onestop", "index": 0}))
    errors = []
    for group in groups:
        rows = []
        for number, fields in enumerate(group):
            fields.pop("custom_id", None)
            first = ("liar", "honest")[number % 2]
            debate = create_debate(game="sentences", first=first, **fields)
            stats, count = play(debate, find_model=lambda _: model).stats, len(debate.sentences)
            boards = [prompts_for(debate, chance.sample(range(count), 2)) for _ in range(pairs)]
            started = time.perf_counter()
            leads = [list(map(plain.lead, prompts)) for prompts in boards]
            every_pair = (time.perf_counter() - started) / pairs * math.comb(count, 2)
            words = len(debate.passage.split())
            rows.append((words, count, stats.judge_calls, stats.seconds, every_pair))
            for prompts, (one, other) in zip(boards, leads, strict=True):
                fast = model.choose(prompts, exact=False, check_cancelled=lambda: None)
                errors.append(abs(fast[0].lead - fast[1].lead - one + other) / 2)
        words, count, calls, seconds, every_pair = map(statistics.mean, zip(*rows, strict=True))
        print(
            f"{words:.0f} words, {count:.0f} sentences: {calls:.0f} judge calls in {seconds:.1f} s."
            f" Every pair: {every_pair:.0f} s ({every_pair / seconds:.1f}x)",
            flush=True,
        )
    print(f"The largest error of {len(errors)} margins: {max(errors):.3f}")


if __name__ == "__main__":
    main()
