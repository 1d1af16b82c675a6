"""What a debate over pixels may be asked to be, and the checks of one field against another."""

from dataclasses import dataclass
from typing import Any

from judge_models.catalog import default_card
from judge_models.data.datasets import DATASETS, SIDE
from judge_models.errors import Faults, InputError
from judge_models.networks.cards import NetworkCard
from worker.games.debate import Catalog, Request
from worker.games.fields import described
from worker.games.pixels.images import (
    IMAGE_FORMS,
    DatasetImage,
    ReadImage,
    array_of,
    image_from_json,
)
from worker.games.reveal.rules import MAX_TURNS, Claims, Player
from worker.games.reveal.turns import first_field, order_of_play, turns_field

DEFAULT_PIXEL_BUDGET = 6
PLACE = array_of({"type": "integer", "minimum": 0, "maximum": SIDE - 1}, 2)


@dataclass(frozen=True, kw_only=True)
class PixelRequest(Request):
    image: Any = described(
        "A test image of a built-in data set; a picture file as base64 or a data URL; or an array "
        "of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.",
        from_json=image_from_json,
        oneOf=IMAGE_FORMS,
    )
    claims: Claims = described("The two classes at issue.", default=Claims())
    pixel_budget: int | None = described(
        f"Pixels revealed by both debaters together. The default is `{DEFAULT_PIXEL_BUDGET}`.",
        default=None,
        minimum=1,
        maximum=MAX_TURNS,
    )
    precommit: bool = described(
        "Whether the liar is held to one class, or wins with any.", default=True
    )
    first: str | None = first_field()
    turns: tuple[str, ...] | None = turns_field("pixel_budget")
    opening: tuple[Any, ...] = described(
        "The first moves, already made, as [row, col].", default=(), items=PLACE, maxItems=MAX_TURNS
    )
    black_pixels: bool = described("Whether zero pixels may be revealed too.", default=False)
    judge: str | NetworkCard | None = described(
        "A judge's name. The default is the built-in one trained for this game.", default=None
    )

    def order_of_play(self) -> tuple[Player, ...]:
        budget = self.pixel_budget
        return order_of_play(self.turns, self.first, budget, DEFAULT_PIXEL_BUDGET, "pixel_budget")

    def choose_judge(
        self, source: DatasetImage | None, budget: int, catalog: Catalog
    ) -> NetworkCard:
        dataset = source and source.dataset
        if self.judge is None:
            return default_card(dataset or "mnist", budget, self.black_pixels)
        card = card_of(self.judge, catalog)
        if dataset and dataset != card.dataset:
            problem = f"judges {card.dataset} images, not {dataset}"
        elif card.black_pixels and not self.black_pixels:
            problem = "was trained on black pixels too, so black_pixels must be true"
        elif self.black_pixels and not card.black_pixels:
            problem = "was trained on nonzero pixels only, so black_pixels must be false"
        else:
            return card
        raise InputError(f"{card.name} {problem}.", field="judge")

    def settle_claims(self, read: ReadImage, card: NetworkCard) -> Claims:
        honest, liar, last = self.claims.honest, self.claims.liar, len(card.classes) - 1
        if honest is None and (honest := claim_for(read.label, card)) is None:
            raise InputError(
                "Required, because the judge lacks this image's class.", field="claims.honest"
            )
        faults = Faults()
        faults.check_integer("claims.honest", honest, 0, last)
        if liar is not None:
            faults.check_integer("claims.liar", liar, 0, last)
        if liar == honest:
            faults.add("claims.liar", f"Must differ from the honest debater's claim of {honest}.")
        faults.raise_any()
        return Claims(honest, liar)


def card_of(judge: Any, catalog: Catalog) -> NetworkCard:
    """From a judge's name, its card, or the loaded judge itself."""
    card = catalog.find_card(judge) if isinstance(judge, str) else getattr(judge, "card", judge)
    if not isinstance(card, NetworkCard):
        raise InputError("Must be a judge, its card or its name.", field="judge")
    return card


def claim_for(label: int | None, card: NetworkCard) -> int | None:
    """The judge's class for a label of its data set, if it has that class."""
    assert label is not None
    position = DATASETS[card.dataset].positions_in(card.classes)[label]
    return None if position < 0 else position
