"""A debater's training as one HTML file that needs nothing else."""

from typing import Any

from judge_models.networks.cards import NetworkCard
from service.reports.report import TEMPLATES

_CAPTIONS = {
    "favourite_wins": "The share of debates won by the answer that the network preferred.",
    "answer_loss": "The answers' loss: how surprised the network was by each verdict.",
    "policy_loss": "The policy's loss: how far its moves are from the best of those tried.",
    "value_loss": "The value's loss: its error on the last board's margin.",
    "last_mover_wins": "The share of debates won by the side with the last move.",
}


def render_training(card: NetworkCard, curves: list[dict[str, float]]) -> str:
    figures: list[dict[str, Any]] = []
    for name, caption in _CAPTIONS.items() if curves else ():
        top = 1.0 if name.endswith("wins") else max(point[name] for point in curves) or 1.0
        points = [(one["games"] / curves[-1]["games"], one[name] / top) for one in curves]
        figures.append({"caption": caption, "top": top, "points": points, "last": curves[-1][name]})
    return TEMPLATES.get_template("training_report.html").render(card=card, figures=figures)
