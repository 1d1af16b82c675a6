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
            *(_rate(rows.get(column)) for column in columns),
            " / ".join(_paper(rows[column]) for column in columns if column in rows).strip(" /"),
        ]
        for key, rows in grouped.items()
    ]

    grouped.clear()
    for row in summary["baselines"]:
        grouped[row["judge"], str(row["pixel_budget"])][row["baseline"]] = row
    baselines = [
        [
            *key,
            _images(rows),
            *(_rate(rows[name]) for name in _BASELINES),
            _paper(rows["judge_alone"]),
        ]
        for key, rows in grouped.items()
    ]
    without = ["judge", "pixels", "images", *_BASELINES.values(), "the paper, random"]
    return (headings, debates), (without, baselines)


def name_debaters(debaters: dict[str, Any]) -> str:
    honest, liar = (name_debater(debaters[side]) for side in ("honest", "liar"))
    return honest if honest == liar else f"honest {honest}, liar {liar}"


def name_debater(debater: dict[str, Any]) -> str:
    if debater["strategy"] != "mcts":
        return str(debater["strategy"])
    exploration = "" if debater["c_puct"] == 1 else f" c={debater['c_puct']:g}"
    return f"mcts {debater['rollouts']:,}{exploration}"


def _images(rows: dict[str, Row]) -> str:
    return f"{min(row['images'] for row in rows.values()):,}"


def _rate(row: Row | None) -> str:
    if not row or not row["images"]:
        return ""
    low, high = row["interval"]
    return f"{100 * row['honest_win_rate']:.1f} ({100 * low:.1f}-{100 * high:.1f})"


def _paper(row: Row) -> str:
    return f"{100 * row['paper']:.1f}" if row["paper"] else ""
