import json

import numpy as np
from click.testing import CliRunner

from judge_models.catalog import built_in_card
from service.cli import main


def evaluate(*arguments):
    return CliRunner().invoke(main, ["judge", "evaluate", *arguments]).stdout


def test_evaluate_reports_accuracy_by_pixels_and_confusion_by_class():
    report = json.loads(evaluate("mnist-fast", "--pixels", "2,6", "--draws", "5", "--json"))
    card, confusion = built_in_card("mnist-fast"), np.array(report["confusion"]["6"])
    assert report["accuracy"] == {pixels: card.accuracy[pixels] for pixels in ("2", "6")}
    # MNIST's test split has 980 zeros.
    assert confusion[0].sum() == 5 * 980
    assert "Ankle boot" in evaluate("fashion-fast", "--pixels", "6")


def test_training_never_replaces_a_file(tmp_path):
    (tmp_path / "mine").write_text("precious")
    result = CliRunner().invoke(main, ["judge", "train", "--out", str(tmp_path / "mine")])
    assert (result.exit_code, (tmp_path / "mine").read_text()) == (1, "precious")
