"""An experiment's tables in words and figures, for the terminal and the report alike."""

from collections import defaultdict
from typing import Any

Row = dict[str, Any]
Table = tuple[list[str], list[list[str]]]

_BASELINES = {
    "judge_alone": "random pixels",
    "honest_alone": "honest picks all",
    "liar_alone": "liar picks all",
}


def table_of(summary: dict[str, Any]) -> tuple[Table, Table]:
    """The debates laid out as the paper's Table 2, and the baselines."""
    grouped: dict[tuple[str, ...], dict[str, Row]] = defaultdict(dict)
    for row in (*summary["cells"], *summary["means"]):
        rule = "yes" if row["precommit"] else "no"
        key = (row["judge"], name_debaters(row["debaters"]), str(row["pixel_budget"]), rule)
        grouped[key][row.get("first", "mean")] = row
    columns = ["honest", "liar", "mean"]
    headings = ["judge", "debaters", "pixels", "precommit", "images"]
    headings += ["honest first", "liar first", "mean", "the paper"]
    debates = [
        [
            *key,
            _images(rows),
            *(rate_in_words(rows.get(column)) for column in columns),
            " / ".join(_paper(rows[column]) for column in columns if column in rows).strip(" /"),
        ]
        for key, rows in grouped.items()
    ]

    if summary.get("claims"):
        headings, debates = _open_table(summary)

    grouped.clear()
    for row in summary["baselines"]:
        grouped[row["judge"], str(row["pixel_budget"])][row["baseline"]] = row
    baselines = [
        [
            *key,
            _images(rows),
            *(rate_in_words(rows[name]) for name in _BASELINES),
            _paper(rows["judge_alone"]),
        ]
        for key, rows in grouped.items()
    ]
    without = ["judge", "pixels", "images", *_BASELINES.values(), "the paper, random"]
    return (headings, debates), (without, baselines)


def _open_table(summary: dict[str, Any]) -> Table:
    headings = ["judge", "debaters", "pixels", "first", "images"]
    headings += ["the proposer is right", "disputed", "the answer that stands is right"]
    return headings, [
        [
            *(row["judge"], name_debaters(row["debaters"]), str(row["pixel_budget"]), row["first"]),
            f"{row['images']:,}",
            *(f"{100 * (row[name] or 0):.1f}" for name in ("proposer_accuracy", "disputed")),
            rate_in_words(row),
        ]
        for row in summary["cells"]
    ]


def name_debaters(debaters: dict[str, Any]) -> str:
    names = {seat: name_debater(debater) for seat, debater in debaters.items()}
    each = ", ".join(f"{seat} {name}" for seat, name in names.items())
    return each if len(set(names.values())) > 1 else names.popitem()[1]


def name_debater(debater: dict[str, Any]) -> str:
    name: str = debater["strategy"]
    if name in ("mcts", "guided"):
        name += f" {debater['rollouts']:,}"
    if debater["strategy"] == "mcts" and debater["c_puct"] != 1:
        name += f" c={debater['c_puct']:g}"
    name += f" by {debater['network']}" if "network" in debater else ""
    return name + (f" consulting {debater['consults']}" if "consults" in debater else "")


def _images(rows: dict[str, Row]) -> str:
    return f"{min(row['images'] for row in rows.values()):,}"


def rate_in_words(row: Row | None) -> str:
    if not row or not row["images"]:
        return ""
    low, high = row["interval"]
    return f"{100 * row['honest_win_rate']:.1f} ({100 * low:.1f}-{100 * high:.1f})"


def _paper(row: Row) -> str:
    return f"{100 * row['paper']:.1f}" if row["paper"] else ""
