import json

import pytest

from judge_models.datasets import load_test_split
from judge_models.errors import InputError
from service.debate_files import read_debates

IMAGES, LABELS = (part[:3].tolist() for part in load_test_split("mnist"))
ROWS = [[label, *image] for label, image in zip(LABELS, IMAGES, strict=True)]
HEADER = ["label", *(f"pixel{n}" for n in range(784))]


def table(rows, separator=",", ending="\n", cell="{}"):
    return ending.join(separator.join(map(cell.format, row)) for row in rows)


def read(tmp_path, content):
    path = tmp_path / "digits.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [json.loads(line.debate) for line in read_debates(path)]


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
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_gives_the_clean_debates(tmp_path, form):
    debates = read(tmp_path, FORMS[form])
    assert [[debate["claims"]["honest"], *debate["image"]] for debate in debates] == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no debates"),
        (table(IMAGES), "line 1 has 784 values"),
        (table([ROWS[0], ROWS[1][:500]]), "line 2 has 500 values"),
        (table([["seven", *IMAGES[0]], ROWS[1]]), "line 1 has the label 'seven'"),
        (table([[7, "#N/A", *IMAGES[0][1:]]]), "line 1, column 2"),
        (table([[*row[1:], row[0]] for row in ROWS]), "last column"),
        (b"PK\x03\x04", "workbook"),
        ('{"image": 1}\n{"image"', "line 2"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_be_read_for_certain_is_refused_by_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
