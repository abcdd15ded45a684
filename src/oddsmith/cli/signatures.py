"""A function's arguments, as the command line sees them."""

import inspect
from collections.abc import Callable
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from oddsmith.commands.options import Option, described


class Argument(NamedTuple):
    """`kinds` holds the members of the argument's type: `Sequence[Path] | None` gives Sequence, Path and NoneType."""

    name: str
    option: Option
    kinds: frozenset[Any]
    choices: tuple[str, ...]
    positional: bool
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def switch(self) -> bool:
        """Whether it is a flag that takes no value."""
        return self.kinds <= {bool, type(None)}

    @property
    def metavar(self) -> str:
        return self.option.metavar or self.name.upper()

    @property
    def label(self) -> str:
        """What users type or read: `DECK`, `--play-for`, or `--no-browser` for a switch that is on by default."""
        if self.positional:
            return self.metavar
        return ("--no-" if self.default is True else "--") + self.name.replace("_", "-")


def arguments(function: Callable[..., object]) -> list[Argument]:
    """The arguments that carry an `Option`."""
    found = []
    for name, parameter in inspect.signature(function).parameters.items():
        if get_origin(parameter.annotation) is Annotated:
            hint, option = described(parameter.annotation)
            members = _members(hint)
            choices = tuple(member for member in members if isinstance(member, str))
            positional = parameter.kind is not parameter.KEYWORD_ONLY
            found.append(Argument(name, option, frozenset(members), choices, positional, parameter.default))
    return found


def _members(hint: Any) -> list[Any]:
    inner = [member for part in get_args(hint) for member in _members(part)]
    origin = get_origin(hint)
    return inner if origin in (Union, UnionType) else [origin or hint, *inner]
