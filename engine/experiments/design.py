"""The [experiment] table of a settings file."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import field_validator

from engine import limits
from engine.errors import SettingError
from engine.parameters import Parameter, Table

Outcome: TypeAlias = Literal["best", "success", "evaluations", "generations", "test-error"]

RANGE_KEYS = {"from", "to", "steps", "scale"}


class Claim(Table):
    """A stretch of the first varied setting that someone says is good, to be shaded."""

    low: Annotated[float, Parameter("From", "Where it starts.")] = 0
    high: Annotated[float, Parameter("To", "Where it ends.")] = 0
    text: Annotated[str, Parameter("Text", "What is claimed, and by whom.")] = ""


class Design(Table):
    """What to vary, how often to repeat it, and how to judge the runs."""

    title: Annotated[str, Parameter("Title", "What the experiment's plots are headed with.")] = ""
    repeats: Annotated[
        int,
        Parameter(
            "Repeats",
            "How many runs each combination has, each with a seed of its own.",
            low=1,
            high=limits.RUNS,
            usual="30 to 100",
        ),
    ] = 30
    vary: Annotated[
        dict[str, Any],
        Parameter(
            "Vary",
            "The values to try at some dotted keys. Every combination of them is run.",
            shape='a table such as { "algorithm.population" = [10, 50] }',
        ),
    ] = {}  # noqa: RUF012
    variants: Annotated[
        dict[str, dict[str, Any]],
        Parameter(
            "Variants",
            "Named sets of values at dotted keys.",
            shape='a table such as { greedy = { "algorithm.elites" = 10 }, plain = {} }',
        ),
    ] = {}  # noqa: RUF012
    rivals: Annotated[
        bool,
        Parameter(
            "Add random search and hill climbing",
            "Run the two baselines as well, on each problem.",
        ),
    ] = False
    equal_budget: Annotated[
        bool | None,
        Parameter(
            "Equal budget of evaluations",
            "Stop every run after the same number of evaluations, and not of generations.",
            blank="if the methods differ",
            shape="true or false",
        ),
    ] = None
    budget: Annotated[
        int | None,
        Parameter(
            "Budget",
            "The number of evaluations for every run.",
            low=1,
            high=limits.GENERATIONS * limits.INDIVIDUALS,
            blank="what the settings would use",
        ),
    ] = None
    target: Annotated[
        float | None,
        Parameter(
            "Target",
            "A run succeeds once it is this good, give or take the tolerance.",
            blank="the stop's target, or the known optimum",
        ),
    ] = None
    tolerance: Annotated[
        float | None,
        Parameter(
            "Tolerance",
            "How far short of the target still counts as success.",
            low=0,
            high=limits.MAGNITUDE,
            blank="0, or for a function's optimum 0.1% of it, and at least 0.01",
            shape="a number that is not negative",
        ),
    ] = None
    outcome: Annotated[
        Outcome,
        Parameter("Outcome", "What is plotted, tabulated and tested about each run."),
    ] = "best"
    baseline: Annotated[
        str,
        Parameter(
            "Baseline",
            "The name, or the number, of the combination that the others are tested against.",
            blank="the first",
        ),
    ] = ""
    claim: Annotated[
        Claim | None,
        Parameter(
            "Claim",
            "A stretch of the first varied setting to shade, and what is claimed for it.",
            blank="none",
            shape='a table such as { low = 8, high = 16, text = "Said to be reliable" }',
        ),
    ] = None

    @field_validator("vary")
    @classmethod
    def _join_varied_keys(cls, vary: dict[str, Any]) -> dict[str, Any]:
        return dict(_dotted(vary, RANGE_KEYS))

    @field_validator("variants")
    @classmethod
    def _join_variants_keys(cls, variants: dict[str, Any]) -> dict[str, Any]:
        for name in variants:
            check_name(name)
        return {name: dict(_dotted(values, {"kind"})) for name, values in variants.items()}


def check_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= limits.NAME_CHARACTERS):
        reason = f"need names of one line and 1 to {limits.NAME_CHARACTERS} characters."
        raise SettingError("variants", reason)


def _dotted(table: dict[str, Any], signs: set[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads a dotted key without quotes as tables within tables; this joins it again.

    A table is a value, and stays whole, if it has one of the `signs` or its own key is dotted.
    """
    for key, value in table.items():
        if isinstance(value, dict) and value and not signs & value.keys() and "." not in key:
            yield from _dotted(value, signs, f"{prefix}{key}.")
        else:
            yield prefix + key, value
