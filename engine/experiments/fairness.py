"""Comparing methods fairly: on the same number of evaluations, and beside two baselines."""

from collections.abc import Iterator
from typing import Any

from engine.settings import Settings, Stop


def planned_evaluations(settings: Settings) -> int:
    """How many a run takes at the most, unless it measures survivors again."""
    setup, stop = settings.setup(settings.algorithm), settings.stop
    by_generations = setup.size + stop.last_generation * setup.brood
    return min(by_generations, stop.evaluations or by_generations)


def on_budget(values: dict[str, Any], stop: Stop, budget: int) -> dict[str, Any]:
    """A cell's values, such that only the budget or the target ends its runs.

    Rules that count generations would mean something else to each method.
    """
    fair: dict[str, Any] = {"evaluations": values.get("stop.evaluations", budget)}
    target = values.get("stop.target", values.get("stop", stop.as_dict()).get("target"))
    fair |= {} if target is None else {"target": target}
    if Stop(**fair) == stop:
        return values
    return {key: x for key, x in values.items() if not key.startswith("stop")} | {"stop": fair}


def rivals(like: Settings, values: dict[str, Any], budget: int | None) -> Iterator[dict[str, Any]]:
    """The values that turn a cell into random search, and into hill climbing."""
    shared = {key: x for key, x in values.items() if key.startswith(("problem", "stop"))}
    shared["encoding"] = like.spelled_out(problem=False)["encoding"]
    shared |= {"by_hand": {}} if like.by_hand.as_dict() else {}
    shared |= {"changes": []} if like.changes else {}
    # Small generations, so that the last one passes the budget by a hundredth at the most.
    searchers = min(100, max(2, budget // 100)) if budget else max(2, like.algorithm.population)
    for method, population in (("random-search", searchers), ("hill-climbing", 1)):
        yield shared | {"algorithm.method": method, "algorithm.population": population}
