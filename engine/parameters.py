"""Declare a parameter once; validation, the form, the TOML and the reference all read it.

class Tournament(Selection):
    size: Annotated[int, Parameter("Size", "How many compete.", low=1, high=100)] = 3
"""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from inspect import getdoc
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from engine.errors import SettingError, suggest

if TYPE_CHECKING:
    from engine.operators.stage import Setup


class Named(Protocol):
    @property
    def label(self) -> str: ...

    def help(self) -> str: ...


@dataclass(frozen=True)
class Option:
    label: str
    about: str

    def help(self) -> str:
        return self.about


@dataclass(frozen=True, eq=False)
class Parameter:
    """All that is known of one setting. `type` and `default` are copied from its field."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    unit: str = ""
    usual: str = ""
    blank: str = ""  # what leaving it out means, where it may be left out
    shape: str = ""  # what a value looks like, where the type is too intricate to say
    advanced: bool = False  # kept off the first screen
    kinds: "Mapping[str, type[Kind]] | None" = None  # what may fill it, if it is a slot
    options: "Mapping[str, Named] | None" = None  # its choices, if they have labels and help
    hidden: bool = False  # data, which is read from a file or clicked, and has no field
    type: Any = None
    default: Any = None

    @property
    def named(self) -> Mapping[str, Named]:
        return self.kinds or self.options or {}

    @property
    def choices(self) -> tuple[str, ...]:
        if self.named:
            return tuple(self.named)
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def number(self) -> Callable[[Any], float] | None:
        """int or float, if a value is one."""
        return next((t for t in (int, float) if t in (self.type, *get_args(self.type))), None)

    @property
    def expects(self) -> str:
        """What a value must be, such as "a whole number from 2 to 100,000"."""
        if self.shape:
            return self.shape
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.number:
            limits = "" if self.low is None else f" from {self.low:,} to {self.high:,}"
            return ("a whole number" if self.number is int else "a number") + limits
        return {bool: "true or false", str: "text in quotes"}.get(self.type, "a table of settings")

    def admits(self, value: object) -> bool:
        if isinstance(value, dict):
            return all(map(self.admits, value.values()))
        if self.low is None or self.high is None or not isinstance(value, int | float):
            return True
        return self.low <= value <= self.high

    def choice(self, word: object) -> str:
        """The choice that a word names, whatever its case, hyphens or side of the Atlantic."""
        plain = "-".join(str(word).lower().replace("_", " ").split()).replace("imise", "imize")
        if plain not in self.choices:
            raise SettingError("", f'"{word}" is not known; {suggest(plain, self.choices)}')
        return plain

    def fill(self, table: object) -> "Kind":
        """What fills this slot, from `{ kind = "tournament", size = 3 }` or just "tournament"."""
        if isinstance(table, Kind):
            return table
        assert self.kinds
        values = dict(table) if isinstance(table, dict) else {"kind": table}
        try:
            kind = self.choice(values.pop("kind", self.default.kind))
        except SettingError as error:
            raise error.inside("kind") from None
        return self.kinds[kind].model_validate(values)


class Table(BaseModel):
    """An immutable group of parameters: one table of a settings file."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        return {
            name: replace(field.metadata[0], type=field.annotation, default=field.default)
            for name, field in cls.model_fields.items()
        }

    def as_dict(self) -> dict[str, Any]:
        """The values as plain data, without those that are left blank."""
        values = {name: getattr(self, name) for name in self.parameters()}
        return {name: _plain(value) for name, value in values.items() if value is not None}

    def idle(self, setup: "Setup") -> set[str]:
        """The parameters that have no effect in this setup."""
        return set()

    def implied(self, setup: "Setup") -> dict[str, Any]:
        """The values that blank parameters stand for in this setup."""
        return {}

    def note(self, setup: "Setup") -> str:
        """What the values come to in this setup, if that is worth showing beside them."""
        return ""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.parameters():
                advice = suggest(key, cls.parameters())
                for name, parameter in reversed(cls.parameters().items()):
                    if isinstance(inner := parameter.default, Table) and key in inner.parameters():
                        advice = f'did you mean "{name}.{key}"?'
                raise SettingError(key, f"is not a setting here; {advice}")
        return values

    @field_validator("*", mode="wrap")
    @classmethod
    def _check(cls, value: Any, convert: Callable[[Any], Any], info: ValidationInfo) -> Any:
        name = str(info.field_name)
        parameter = cls.parameters()[name]
        try:
            if parameter.kinds:
                return parameter.fill(value)
            if parameter.choices:
                return parameter.choice(value)
            converted = convert(value)
            if parameter.admits(converted) and not (parameter.number and isinstance(value, bool)):
                return converted
        except SettingError as error:
            raise error.inside(name) from None
        except ValidationError:
            pass
        raise SettingError(name, f"must be {parameter.expects}, not {reprlib.repr(value)}.")


class Kind(Table):
    """One of the things that can fill a slot: a problem, an encoding or an operator.

    The first paragraph of its docstring is its help.
    """

    kind: ClassVar[str]
    label: ClassVar[str]

    @classmethod
    def help(cls) -> str:
        return " ".join(str(getdoc(cls)).split("\n\n")[0].split())

    @classmethod
    def lacks(cls, setup: "Setup") -> str:
        """What it needs that this setup does not have, such as "the real encoding"."""
        return ""

    def as_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, **super().as_dict()}


K = TypeVar("K", bound=Kind)


def by_kind(*classes: type[K]) -> dict[str, type[K]]:
    return {each.kind: each for each in classes}


def _plain(value: Any) -> Any:
    if isinstance(value, Table):
        return value.as_dict()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value
