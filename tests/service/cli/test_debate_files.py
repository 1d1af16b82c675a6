import json

import numpy as np
import pytest

from judge_models.data.datasets import load_test_split
from judge_models.errors import InputError
from service.cli.debate_files import read_debates

IMAGES, LABELS = (part[:3].tolist() for part in load_test_split("mnist"))
ROWS = [[label, *image] for label, image in zip(LABELS, IMAGES, strict=True)]
HEADER = ["label", *(f"pixel{n}" for n in range(784))]
LABEL_LAST = [[*row[1:], row[0]] for row in ROWS]
ARFF_HEADER = "% Digits\n@RELATION mnist\n" + "".join(
    [*(f"@attribute '{name}' real\n" for name in HEADER[1:]), "@attribute class {1,2,7}\n@data\n"]
)


def table(rows, separator=",", ending="\n", cell="{}"):
    return ending.join(separator.join(map(cell.format, row)) for row in rows)


def indexed(rows, numbers):
    return [[number, *row] for number, row in zip(numbers, rows, strict=False)]


def read(tmp_path, content, name="digits.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [json.loads(line.debate) for line in read_debates(path, **options)]


def as_rows(debates):
    return [[debate["claims"]["honest"], *debate["image"]] for debate in debates]


FORMS = {
    "plain": table(ROWS),
    "a header": table([HEADER, *ROWS]),
    "a header of numbers": table([range(785), *ROWS]),
    "a byte order mark and no header": table(ROWS, ending="\r\n").encode("utf-8-sig"),
    "Unicode text": table([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "Windows-1252": table([["étiquette", *HEADER[1:]], *ROWS], ";").encode("cp1252"),
    "a separator hint": "sep=;\n" + table(ROWS, ";"),
    "decimal commas": table(ROWS, ";", cell="{},0"),
    "quotes and old Mac endings": table([HEADER, *ROWS], ending="\r", cell='"{}"'),
    "NumPy's savetxt": table(ROWS, " ", cell="{:.18e}"),
    "empty rows and columns": table([*([*row, "", ""] for row in ROWS), [""] * 787]),
    "row numbers": table([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "columns in reverse": table([row[::-1] for row in [HEADER, *ROWS]]),
    "a column of notes": table([[*HEADER, "notes"], *([*row, "fine"] for row in ROWS)]),
    "the label last": table([[*row[1:], row[0]] for row in [HEADER, *ROWS]]),
    "the label last and no header": table(LABEL_LAST),
    "the label last under numbers": table([range(785), *LABEL_LAST]),
    "the label last under R's names": table([[f"V{n}" for n in range(1, 786)], *LABEL_LAST]),
    "the label last in German": table([[*HEADER[1:], "Ziffer"], *LABEL_LAST]),
    "an index and the label last": table([["", *range(785)], *indexed(LABEL_LAST, range(3))]),
    "an id before the label": table([["id", "Ziffer", *HEADER[1:]], *indexed(ROWS, range(3))]),
    "labels with no name": table([["", *HEADER[1:]], *ROWS]),
    "a title and no header": table([["My digits", *[""] * 784], *ROWS]),
    "ARFF": ARFF_HEADER + table(LABEL_LAST),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_gives_the_clean_debates(tmp_path, form):
    assert as_rows(read(tmp_path, FORMS[form])) == ROWS


def test_ink_in_the_last_corner_is_not_taken_for_a_label(tmp_path):
    rows = [[0, *IMAGES[0][:-1], 200], [0, *IMAGES[1]]]
    assert as_rows(read(tmp_path, table(rows))) == rows


@pytest.mark.parametrize(
    ("labels", "doubt"), [([0, 0, 0], "Both ends"), ([0, 1, 2], "row numbers")]
)
def test_a_first_column_that_may_not_be_labels_gets_a_remark(tmp_path, labels, doubt):
    rows, remarks = indexed(IMAGES, labels), []
    assert as_rows(read(tmp_path, table(rows), tell=remarks.append)) == rows
    assert doubt in remarks[0]


def test_labels_last_are_found_when_the_zeros_come_first(tmp_path):
    labels = [0] * 150 + [1] * 150
    debates = read(tmp_path, table([*IMAGES[0], label] for label in labels))
    assert as_rows(debates) == [[label, *IMAGES[0]] for label in labels]


UNLABELLED = {
    "bare": table(IMAGES),
    "Kaggle's test file": table([HEADER[1:], *IMAGES]),
    "an index": table([["", *HEADER[1:]], *indexed(IMAGES, range(3))]),
    "a shuffled index": table([["", *range(784)], *indexed(IMAGES, [40, 2, 17])]),
    "an id": table([["ImageId", *HEADER[1:]], *indexed(IMAGES, range(1, 4))]),
    "an index and no header": table(indexed(IMAGES * 4, range(12))),
}


@pytest.mark.parametrize("form", UNLABELLED)
def test_a_table_without_labels_needs_a_default(tmp_path, form):
    with pytest.raises(InputError, match=r"digits\.csv.*no labels.*--honest"):
        read(tmp_path, UNLABELLED[form])
    debates = read(tmp_path, UNLABELLED[form], has_default_label=True)
    assert debates[:3] == [{"custom_id": str(n), "image": image} for n, image in enumerate(IMAGES)]


@pytest.mark.parametrize(("name", "first"), [("emnist-digits.csv", 0), ("EMNIST_letters.csv", 1)])
def test_emnist_is_turned_upright_with_a_remark(tmp_path, name, first):
    stored = [[row[0] + first, *np.reshape(row[1:], (28, 28)).T.ravel()] for row in ROWS]
    remarks = []
    assert as_rows(read(tmp_path, table(stored), name, tell=remarks.append)) == ROWS
    assert "transposed" in remarks[0]
    assert as_rows(read(tmp_path, table(stored), "femnist.csv")) == stored


REQUESTS = [{"custom_id": name, "seed": 1} for name in ("the café", "second")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("layout", ["{}\r\n{}", "[{}, {}]"])
def test_json_may_be_lines_or_an_array_however_it_is_saved(tmp_path, layout, encoding):
    text = layout.format(*(json.dumps(request, ensure_ascii=False) for request in REQUESTS))
    assert read(tmp_path, text.encode(encoding), "debates.json") == REQUESTS


def test_each_request_of_an_array_knows_its_line(tmp_path):
    (tmp_path / "debates.json").write_text(json.dumps(REQUESTS[:1] * 3, indent=1))
    assert [line.number for line in read_debates(tmp_path / "debates.json")] == [2, 6, 10]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no debates"),
        (table(row[:-1] for row in ROWS), "line 1 has 784 values"),
        (table([["", *IMAGES[0]], ROWS[1]]), "line 1 has no label"),
        (table([ROWS[0], ROWS[1][:500]]), "line 2 has 500 values"),
        (table([["seven", *IMAGES[0]], ROWS[1]]), "line 1 has the label 'seven'"),
        (table([[7, "#N/A", *IMAGES[0][1:]]]), "line 1, column 2"),
        (table([*row[:-1], 3] for row in ROWS), "first column or the last"),
        (table([["a", "b", *HEADER[1:]], *indexed(ROWS, [1, 1, 2])]), "column 'a' or 'b'"),
        (ARFF_HEADER + "{1 255, 784 7}", "sparse ARFF"),
        ('[{"seed": 1},\n7]', "line 2: The array must hold requests"),
        (b"PK\x03\x04", "workbook"),
        ('{"image": 1}\n{"image"', "line 2"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_be_read_for_certain_is_refused_by_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
