"""The error that every layer raises for input that its caller can correct."""

from collections.abc import Callable
from numbers import Integral
from typing import ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class InputError(ValueError):
    """Bad input. `errors` has the messages for each request field at fault, by dotted name."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.errors = {field: [message]} if field else {}

    @classmethod
    def of_fields(cls, errors: dict[str, list[str]]) -> "InputError":
        described = [f"{field}: {' '.join(messages)}" for field, messages in errors.items()]
        more = f" And {len(described) - 5} more." if len(described) > 5 else ""
        error = cls(" ".join(described[:5]) + more)
        error.errors = errors
        return error

    def under(self, path: str) -> "InputError":
        """The same error, about a part of a larger request."""
        return InputError.of_fields(
            {path if name == "body" else f"{path}.{name}": why for name, why in self.errors.items()}
        )


class Faults:
    """Gathers errors, so that a caller hears of every bad field at once."""

    def __init__(self) -> None:
        self.errors: dict[str, list[str]] = {}

    def add(self, field: str, message: str) -> None:
        self.errors.setdefault(field, []).append(message)

    def check_choice(self, field: str, value: str, choices: tuple[str, ...]) -> None:
        if value not in choices:
            self.add(field, f"Must be one of: {', '.join(choices)}.")

    def check_integer(self, field: str, value: int, lowest: int, highest: int) -> bool:
        if isinstance(value, int | Integral) and lowest <= value <= highest:
            return True
        self.add(field, f"Must be a whole number from {lowest} to {highest}.")
        return False

    def attempt(
        self,
        check: Callable[Parameters, Result],
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result | None:
        try:
            return check(*args, **kwargs)
        except InputError as error:
            if not error.errors:
                raise
            self.errors |= error.errors
            return None

    def raise_any(self) -> None:
        if self.errors:
            raise InputError.of_fields(self.errors)
