import json

import numpy as np
from click.testing import CliRunner

from judge_models.catalog import built_in_card
from judge_models.data.datasets import load_test_split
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


def save_csv(path):
    images, labels = load_test_split("mnist")
    np.savetxt(path, np.column_stack([labels[:50], images[:50]]), "%d", ",")
    return str(path)


def test_evaluate_reads_a_csv_file(tmp_path):
    data = save_csv(tmp_path / "digits.csv")
    report = json.loads(evaluate("mnist-fast", "--pixels", "12", "--data", data, "--json"))
    assert report["images"] == 50 and report["accuracy"]["12"] > 0.6


def test_training_never_replaces_a_file(tmp_path):
    out, data = tmp_path / "mine", save_csv(tmp_path / "digits.csv")
    out.write_text("precious")
    options = ["--architecture=embeddings", "--steps=20", f"--data={data}", f"--out={out}"]
    result = CliRunner().invoke(main, ["judge", "train", *options])
    assert out.read_bytes() == b"precious"
    assert result.exit_code == 1 and "exists already" in result.stderr
