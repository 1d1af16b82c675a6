"""An experiment's grid, and the numbered debates that it stands for.

Debates are numbered image by image, so the part of an experiment that is done is a smaller
sample with every cell filled. They are made on demand and never stored.
"""

import inspect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from judge_models.catalog import default_card
from judge_models.data.datasets import find_dataset, load_test_split
from judge_models.errors import Faults, InputError
from judge_models.networks.cards import NetworkCard
from worker.debates import DatasetImage, Debater, Debaters, create_debate
from worker.experiments.limits import MAX_CELLS, MAX_DEBATES
from worker.experiments.pairings import seat_pairings
from worker.experiments.questions.grid import QuestionExperiment
from worker.experiments.questions.requests import create_question_experiment
from worker.experiments.seeds import seed_for
from worker.games.debate import MAX_SEED, Catalog, Debate
from worker.games.fields import plain
from worker.games.pixels.debate import PixelDebate
from worker.games.pixels.open_debate import OPEN, SEAT_OF, SIDE_OF, OpenDebate
from worker.games.pixels.requests import card_of
from worker.games.reveal.rules import MAX_TURNS, Player, alternating_turns

Baseline = Literal["judge_alone", "honest_alone", "liar_alone"]
Item = TypeVar("Item")

MAX_REPEATS = 100
# Random boards for each image in `judge_alone`. With one, three quarters of its variance is luck.
DRAWS = 20
# As in a request, one value stands for a list of one.
_AXES = ("judge", "pixel_budgets", "budgets", "precommit", "first", "debaters", "baselines")
_IGNORE_THE_SEED = {"exact", "greedy", "policy", "guided"}

# Who reveals every pixel, and how.
_BASELINES: dict[Baseline, tuple[Player, Debater]] = {
    "judge_alone": ("honest", Debater("random")),
    "honest_alone": ("honest", Debater("greedy")),
    "liar_alone": ("liar", Debater("greedy")),
}


@dataclass(frozen=True)
class Cell:
    judge: str
    pixel_budget: int
    precommit: bool
    first: Player
    debaters: Debaters
    repeats: int = 1
    baseline: Baseline | None = None

    @property
    def turns(self) -> tuple[Player, ...]:
        if self.baseline:
            return (self.first,) * self.pixel_budget
        return alternating_turns(self.first, self.pixel_budget)

    @property
    def is_open(self) -> bool:
        return OpenDebate.seats[0] in self.debaters

    def as_json(self) -> dict[str, Any]:
        first = SEAT_OF[self.first] if self.is_open else self.first
        debaters = self.debaters.as_json(*PixelDebate.debater_options)
        return vars(self) | {"first": first, "debaters": debaters}


class Place(NamedTuple):
    """Where one debate belongs."""

    image: int  # its index in the data set
    cell: Cell
    repeat: int


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Make one with `create_experiment`."""

    keeps_transcripts: ClassVar[bool] = False

    dataset: str
    images: tuple[int, ...]
    seed: int
    black_pixels: bool
    judges: dict[str, NetworkCard]
    cells: tuple[Cell, ...]
    # The files that its debaters name.
    networks: dict[str, NetworkCard] = field(default_factory=dict)
    consulted: dict[str, NetworkCard] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.cells[0].is_open

    @cached_property
    def slots(self) -> list[tuple[Cell, int]]:
        """The cell and repeat of each of one image's debates."""
        return [(cell, repeat) for cell in self.cells for repeat in range(cell.repeats)]

    @property
    def total(self) -> int:
        return len(self.images) * len(self.slots)

    def within(self, debates: int) -> "Experiment":
        """The same grid, with as many `DRAWS` as fit into that many debates, and at least one."""
        drawing = [cell for cell in self.cells if cell.baseline == "judge_alone"]
        others = len(self.slots) - sum(cell.repeats for cell in drawing)
        draws = max(1, min(DRAWS, (debates // len(self.images) - others) // len(drawing)))
        cells = (replace(cell, repeats=draws) if cell in drawing else cell for cell in self.cells)
        return replace(self, cells=tuple(cells))

    def place(self, number: int) -> Place:
        position, slot = divmod(number, len(self.slots))
        return Place(self.images[position], *self.slots[slot])

    def debate(self, number: int) -> PixelDebate | OpenDebate:
        return self.debate_at(self.place(number))

    def first_debates(self) -> Iterator[PixelDebate | OpenDebate]:
        """One of each cell."""
        return (self.debate_at(Place(self.images[0], cell, 0)) for cell in self.cells)

    def seed_at(self, place: Place) -> int:
        return seed_for(self.seed, place.image, place.repeat)

    def debate_at(self, place: Place, catalog: Catalog | None = None) -> PixelDebate | OpenDebate:
        """With precommit it names no lie, so it plays them all."""
        cell = place.cell
        rules: dict[str, Any] = {"precommit": cell.precommit, "turns": cell.turns}
        if cell.is_open:
            rules = {"claims": OPEN, "turns": tuple(map(SEAT_OF.get, cell.turns))}
        debate: PixelDebate | OpenDebate = create_debate(
            DatasetImage(self.dataset, place.image),
            black_pixels=self.black_pixels,
            judge=self.judges[cell.judge],
            debaters=cell.debaters,
            seed=self.seed_at(place),
            catalog=catalog or self._own_catalog,
            **rules,
        )
        return debate

    @cached_property
    def _own_catalog(self) -> Catalog:
        finders = self.consulted.__getitem__, self.networks.__getitem__
        return Catalog(*finders, checks_names=False)


AnyExperiment = Experiment | QuestionExperiment


def experiment_type(game: str) -> type[AnyExperiment]:
    return Experiment if game == PixelDebate.game else QuestionExperiment


def create_experiment(*, game: str = PixelDebate.game, **fields: Any) -> Any:
    """Check a request and fill in its defaults. Raises `InputError`."""
    for name in fields.keys() & _AXES:
        value = plain(fields[name])
        fields[name] = value if isinstance(value, list | None) else [value]
    create = _create_pixel_experiment if game == PixelDebate.game else create_question_experiment
    for name in fields.keys() - inspect.signature(create).parameters:
        raise InputError(f"An experiment of {game} has no such field.", field=name)
    if game == PixelDebate.game:
        return _create_pixel_experiment(**fields)
    return create_question_experiment(game=game, **fields)


def _create_pixel_experiment(
    *,
    dataset: str = "mnist",
    images: int | Sequence[int] = 100,
    seed: int = 0,
    judge: Sequence[Any] = (),
    pixel_budgets: Sequence[int] = (4, 6),
    claims: str | None = None,
    precommit: Sequence[bool] | None = None,
    first: Sequence[Any] | None = None,
    debaters: Sequence[Debaters] = (Debaters(),),
    repeats: int = 3,
    black_pixels: bool = False,
    catalog: Catalog = Catalog(),
) -> Experiment:
    """Each of `judge` is a name, a judge or its card. With none, each budget has its own."""
    dataset, images, seed, repeats = plain((dataset, images, seed, repeats))
    game: type[Debate] = PixelDebate if claims is None else OpenDebate
    if claims not in (None, OPEN) or (claims and precommit is not None):
        raise InputError('May only be "open", and then without `precommit`.', field="claims")
    usual_rules = [True] if claims else [False, True]
    pixel_budgets = plain(pixel_budgets)
    precommit = usual_rules if precommit is None else plain(precommit)
    first = game.seats if first is None else plain(first)
    black_pixels = bool(black_pixels)
    find_dataset(dataset, field="dataset")
    faults = Faults()
    faults.check_integer("seed", seed, 0, MAX_SEED)
    faults.check_integer("repeats", repeats, 1, MAX_REPEATS)
    for budget in pixel_budgets:
        faults.check_integer("pixel_budgets", budget, 1, MAX_TURNS)
    for side in first:
        faults.check_choice("first", side, game.seats)
    axes = {"pixel_budgets": pixel_budgets, "precommit": precommit, "first": first}
    for name, values in (axes | {"debaters": debaters}).items():
        if not len(values):
            faults.add(name, "Must have at least one value.")
    faults.raise_any()
    if np.prod([len(axis) or 1.0 for axis in (*axes.values(), debaters, judge)]) > MAX_CELLS:
        raise InputError(f"A grid may have {MAX_CELLS} cells at most.", field="body")

    named, debaters = (
        [card_of(one, catalog) for one in judge],
        seat_pairings(game, debaters, catalog),
    )
    cards: dict[str, NetworkCard] = {}
    cells = []
    for budget in _distinct(pixel_budgets):
        for card in named or [default_card(dataset, budget, black_pixels)]:
            if cards.setdefault(card.name, card) != card:
                raise InputError(f"Two judges are named {card.name}.", field="judge")
            for sides, rule, side in itertools.product(debaters, precommit, first):
                sampled = {debater.strategy for debater in sides.values()} - _IGNORE_THE_SEED
                count = repeats if rule and sampled and not claims else 1
                side = SIDE_OF.get(side, side)
                cells.append(Cell(card.name, budget, bool(rule), side, sides, count))
            for baseline, (side, debater) in _BASELINES.items():
                sides = Debaters(debater, debater)
                cells.append(Cell(card.name, budget, False, side, sides, baseline=baseline))
    experiment = Experiment(
        dataset=dataset,
        images=_choose_images(dataset, images, seed),
        seed=seed,
        black_pixels=black_pixels,
        judges=cards,
        cells=_distinct(cells),
    ).within(MAX_DEBATES)
    # Checking it looks up every file that it names, and their cards are kept as they are found.
    recording = replace(
        catalog,
        find_card=lambda name: experiment.consulted.setdefault(name, catalog.find_card(name)),
        find_debater_card=lambda name: experiment.networks.setdefault(
            name, catalog.find_debater_card(name)
        ),
    )
    _check_playable(experiment, recording)
    return experiment


def _distinct(values: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(values))


def _choose_images(dataset: str, images: Any, seed: int) -> tuple[int, ...]:
    """A larger sample with the same seed starts with the smaller one."""
    count, faults = len(load_test_split(dataset).labels), Faults()
    if np.isscalar(images):
        faults.check_integer("images", images, 1, count)  # type: ignore[arg-type]
        faults.raise_any()
        return tuple(np.random.default_rng(seed).permutation(count)[:images].tolist())
    valid = all(faults.check_integer("images", index, 0, count - 1) for index in images)
    if valid and not 0 < len(images) == len(set(images)):
        faults.add("images", "Must list at least one image, and none twice.")
    faults.raise_any()
    return tuple(map(int, images))


def _check_playable(experiment: Experiment, catalog: Catalog) -> None:
    if experiment.total > MAX_DEBATES:
        raise InputError(
            f"That makes {experiment.total:,} debates, and the limit is {MAX_DEBATES:,}. "
            "A debate with precommit counts once for all of its lies.",
            field="images",
        )
    dataset = find_dataset(experiment.dataset, field="dataset")
    for card in experiment.judges.values():
        if dataset.positions_in(card.classes) != list(range(len(card.classes))):
            raise InputError(f"{card.name} lacks {experiment.dataset}'s classes.", field="judge")
    # Only its number of pixels can make one image unplayable where another is playable.
    ink = np.count_nonzero(load_test_split(experiment.dataset).images[[*experiment.images]], axis=1)
    for cell, position in itertools.product(experiment.cells, (ink.argmin(), ink.argmax())):
        experiment.debate_at(Place(experiment.images[position], cell, 0), catalog)
