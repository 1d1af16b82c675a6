import itertools
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.docs import DOCS, examples_in
from worker.debates import create_debate
from worker.playing import play

EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in sorted(DOCS.glob("*.md"))
    for number, code in enumerate(examples_in(page))
]
RELEASED = examples_in(Path(__file__).with_name("golden") / "examples.md")


@pytest.mark.parametrize("code", EXAMPLES)
def test_each_python_example_prints_what_its_comments_say(code, capsys):
    promised = re.findall(r"^print\(.*\)  # (.+)$", code, re.M)
    assert promised
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out.splitlines() == promised


@pytest.mark.parametrize("code", RELEASED, ids=["experiment", "module", "debate"])
def test_the_first_releases_examples_still_run(code, capsys):
    exec(code, {})
    result = r"honest wins [01]\.\d+|honest|liar|honest \w*Move\(player='liar', row=\d+.*"
    assert re.fullmatch(result, capsys.readouterr().out.strip())


@pytest.fixture(scope="module")
def formula():
    exec(examples_in(DOCS / "extending.md")[1], names := {"__name__": "__main__"})
    return names["Formula"]


@given(clauses=st.lists(st.lists(st.integers(-4, 4).filter(bool), max_size=4), max_size=4))
def test_the_example_game_is_won_by_the_first_side_exactly_if_the_formula_is_true(formula, clauses):
    def holds(*values):
        literals = {n if value else -n for n, value in enumerate(values, 1)}
        return all(literals.intersection(clause) for clause in clauses)

    both = (False, True)
    is_true = any(
        all(any(all(holds(a, b, c, d) for d in both) for c in both) for b in both) for a in both
    )
    verdict = play(create_debate(game=formula, variables=4, clauses=clauses)).verdict
    assert (verdict.winner == "exists") == is_true


def test_every_link_between_pages_leads_somewhere():
    for page in itertools.chain(DOCS.glob("*.md"), DOCS.parent.glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.+)$", target.read_text().lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, (page.name, path, anchor)
