"""What any game's debates provide: the request, its checks, and a way to play it."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from judge_models.catalog import local_card
from judge_models.errors import Faults, InputError
from judge_models.language.settings import configured_models, has_text_extra
from judge_models.networks.cards import NetworkCard
from judge_models.networks.kinds import DEBATERS
from worker import plug_ins
from worker.debaters.choices import PERSON, Debater, Debaters, OwnDebater
from worker.games.fields import check_fields, described, fields_of
from worker.games.rules import Game
from worker.transcripts import Transcript

if TYPE_CHECKING:
    from worker.playing import PlayContext

MAX_SEED = 2**63 - 1

_usual_debater = functools.cache(Debater)


@dataclass(frozen=True)
class Catalog:
    """What a request may name. By default, what this process has."""

    find_card: Callable[[str], NetworkCard] = local_card
    find_debater_card: Callable[[str], NetworkCard] = lambda name: local_card(name, DEBATERS)
    plug_in_debaters: Callable[[], Collection[str]] = lambda: plug_ins.installed(plug_ins.DEBATERS)
    seats_people: bool = False
    models: Callable[[], Collection[str]] = lambda: configured_models() if has_text_extra() else ()
    checks_names: bool = True


UNCHECKED = Catalog(checks_names=False)
"""For a debate whose models and plug-ins have been checked already, or are another host's."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The fields that every game takes."""

    debaters: Debaters = described("Who sits in each seat.", default=Debaters())
    seed: int = described(
        "Drawn and recorded if absent.", default=None, minimum=0, maximum=MAX_SEED
    )


@dataclass(frozen=True, kw_only=True)
class Debate(Request, ABC):
    """Everything that decides one debate's moves. Make one with `worker.debates.create_debate`.

    Each game has a subclass, whose docstring tells clients what the game is.
    """

    game: ClassVar[str]
    # A game may have a variant with other seats and fields, which `registry.game_of` tells apart.
    variant: ClassVar[str] = ""
    seats: ClassVar[tuple[str, str]]
    # The first is the default.
    strategies: ClassVar[tuple[str, ...]]
    # The fields of a `Debater` that this game uses, besides its strategy.
    debater_options: ClassVar[tuple[str, ...]] = ()
    transcript_type: ClassVar[type[Transcript]] = Transcript

    @abstractmethod
    def rules(self) -> Game[Any]:
        """This must be quick, and load no judge: the API uses it to check a person's move."""

    @abstractmethod
    def play(self, context: "PlayContext") -> Iterator[Transcript]:
        """The transcript as it grows. `worker.playing.Match` does this, given the seats."""

    def check(self) -> None:
        """Raise `InputError` for fields that are each valid, but do not go together."""

    @classmethod
    def request_type(cls) -> type[Request]:
        """Another class, if a debate keeps something other than the fields that it was sent."""
        return cls

    @classmethod
    def from_request(cls, values: dict[str, Any], faults: Faults, catalog: Catalog) -> Self:
        """`values` are the request's valid fields, and `faults` has the others."""
        faults.raise_any()
        debate = cls(**values)
        debate.check()
        return debate

    def request(self) -> dict[str, Any]:
        """The request that gives this debate again, with every default filled in."""
        own = {name: getattr(self, name) for name in fields_of(self.request_type())}
        return {"game": self.game, **own, "debaters": self.debaters.as_json(*self.debater_options)}

    def details(self) -> Any:
        """A dataclass of anything else that clients get beside the request and the transcript."""
        return None

    def models(self) -> dict[str, str]:
        """The language models that it needs, by the fields that name them."""
        return {}

    def estimate_tokens(self) -> float:
        """About how many those models will read and write."""
        return 0

    def moves_as_opening(self, transcript: Transcript) -> dict[str, Any]:
        """The fields that, added to `request`, make a debate in which these moves are given."""
        raise InputError(f"A debate of {self.game} has no judge to replace.", field="judge")

    def needs_much_memory(self) -> bool:
        """A worker with many threads plays only a few such debates at once."""
        return False

    @classmethod
    def seat_debaters(cls, given: Any, faults: Faults, catalog: Catalog) -> Debaters:
        """A checked `Debater` in each seat."""
        if not isinstance(given, Mapping):
            faults.add("debaters", f"Must be like Debaters({cls.seats[0]}=…, {cls.seats[1]}=…).")
            given = {}
        for seat in given.keys() - cls.seats:
            faults.add(f"debaters.{seat}", f"The seats are {' and '.join(cls.seats)}.")
        seated = Debaters()
        for seat in cls.seats:
            seated[seat] = (
                cls._check_debater(given[seat], faults, catalog, f"debaters.{seat}")
                if seat in given
                else _usual_debater(cls.strategies[0])
            )
        return seated

    @classmethod
    def _check_debater(cls, given: Any, faults: Faults, catalog: Catalog, path: str) -> Debater:
        if isinstance(given, OwnDebater):
            return given
        if callable(given):
            return OwnDebater(given)
        fields = vars(given) if isinstance(given, Debater) else given
        if not isinstance(fields, Mapping):
            faults.add(path, "Must be a Debater, or a function from a view to a move.")
            fields = {}
        values = check_fields(Debater, fields, faults, f"{path}.")
        strategy = values.setdefault("strategy", cls.strategies[0])
        if strategy == PERSON:
            if not catalog.seats_people:
                faults.add(f"{path}.strategy", "A person plays only a single debate on a service.")
        elif strategy not in cls.strategies and catalog.checks_names:
            choices = (*cls.strategies, *sorted(catalog.plug_in_debaters()))
            faults.check_choice(f"{path}.strategy", strategy, choices)
        return Debater(**values)
