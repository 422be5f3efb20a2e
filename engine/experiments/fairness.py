"""Comparing methods fairly: on the same number of evaluations, and beside two baselines."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.settings import Settings, Stop

Values = dict[str, Any]


def within(table: str, values: Mapping[str, Any]) -> Values:
    """Those whose keys are of one table."""
    return {key: value for key, value in values.items() if key.split(".")[0] == table}


def planned_evaluations(settings: Settings) -> int:
    """How many a run takes at the most, unless it measures survivors again."""
    setup, stop = settings.setup(settings.algorithm), settings.stop
    by_generations = setup.size + stop.last_generation * setup.brood
    return min(by_generations, stop.evaluations or by_generations)


def on_budget(stop: Stop, budget: int, varied: Mapping[str, Any]) -> Stop:
    """Rules that count generations differ for each method, so they stay only if varied."""
    own = {name for name in ("stall", "uniform") if {"stop", f"stop.{name}"} & varied.keys()}
    return Stop(evaluations=budget, **{name: getattr(stop, name) for name in ("target", *own)})


def stopping(values: Values, stop: Stop) -> Values:
    """The same values, with these rules in place of any others."""
    rules = {name: rule for name, rule in stop.as_dict().items() if rule is not False}
    return {key: x for key, x in values.items() if key not in within("stop", values)} | {
        "stop": rules
    }


def rivals(like: Settings, values: Values, budget: int) -> Iterator[Values]:
    """The values that turn a cell into random search, and into hill climbing."""
    shared = within("problem", values) | within("stop", values)
    shared["encoding"] = like.spelled_out(problem=False)["encoding"]
    shared |= {"by_hand": {}} if like.by_hand.as_dict() else {}
    shared |= {"changes": []} if like.changes else {}
    # Small generations, so that the last one passes the budget by a hundredth at the most.
    searchers = min(100, max(2, budget // 100))
    for method, population in (("random-search", searchers), ("hill-climbing", 1)):
        yield shared | {"algorithm.method": method, "algorithm.population": population}
