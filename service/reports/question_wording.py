"""The tables of an experiment over questions, for the terminal and the report alike."""

from typing import Any

Row = dict[str, Any]
Table = tuple[list[str], list[list[str]]]

_PROTOCOLS = {
    "judge_alone": "the judge alone",
    "random_sentences": "random sentences",
    "liar_alone": "one advocate, lying",
    "honest_alone": "one advocate, honest",
    "consultancy": "consultancy: the mean of those",
    "double_consultancy": "double consultancy",
    "debate": "debate",
    "judge_with_passage": "the judge with the passage",
}


def rows_in_order(summary: dict[str, Any]) -> list[Row]:
    rows = [*summary["baselines"], *summary["cells"], *summary["means"]]
    return sorted(rows, key=lambda row: (row["judge"], list(_PROTOCOLS).index(row["protocol"])))


def question_tables(summary: dict[str, Any]) -> list[Table]:
    """Accuracy under each protocol and then, if debaters have met, their ratings."""
    headings = ["judge", "protocol", "debaters", "questions", "right, %", "Brier"]
    headings += ["calibration error", "bias to A", "quotes verified", "tokens"]
    accuracy = [
        [
            *(row["judge"], name_protocol(row), name_sides(row), f"{row['questions']:,}"),
            _with_interval(row["accuracy"], row["interval"], "{:.1f}", 100),
            _figure("{:.3f}", row["brier"]),
            _figure("{:.3f}", row["calibration_error"]),
            _figure("{:+.3f}", row["position_bias"]),
            _figure("{:.0%}", row["quotes_verified"]),
            f"{row['prompt_tokens'] + row['completion_tokens']:,}",
        ]
        for row in rows_in_order(summary)
    ]
    ratings = [
        [
            row["judge"] + _figure(", {} sentences", row["budget"]),
            row["debater"],
            _with_interval(row["elo"], row["interval"], "{:+.0f}", 1, " to "),
        ]
        for row in summary["elo"]
    ]
    return [(headings, accuracy), *[(["judge", "debater", "Elo"], ratings)] * bool(ratings)]


def name_protocol(row: Row) -> str:
    order = f", {row['first']} first" if row["first"] else ", mean" * (row["protocol"] == "debate")
    return _PROTOCOLS[row["protocol"]] + _figure(" ({})", row["budget"]) + order


def name_sides(row: Row) -> str:
    honest, liar = row["honest"], row["liar"]
    return (honest or "") if honest == liar else f"honest {honest}, liar {liar}"


def _figure(pattern: str, value: float | None) -> str:
    return "" if value is None else pattern.format(value)


def _with_interval(value: Any, interval: Any, pattern: str, scale: int, between: str = "-") -> str:
    if value is None:
        return ""
    middle, low, high = (pattern.format(scale * one) for one in (value, *interval))
    return f"{middle} ({low}{between}{high})"
