"""Complete settings as the little that someone would write, so that defaults still follow suit."""

from collections.abc import Mapping
from typing import Any

from engine.settings.algorithm import Algorithm
from engine.settings.methods import METHODS
from engine.settings.models import Settings


def concise(settings: Settings) -> dict[str, Any]:
    """Plain data that resolves to the same settings, without what the method gives anyway."""
    data, method = settings.as_dict(), settings.algorithm.method
    usual = Algorithm.model_validate(METHODS[method].algorithm(settings.encoding.kind)).as_dict()
    unanchored = settings.algorithm.model_copy(update={"horizon": None})
    usual["horizon"] = settings.changed(0, unanchored).anchored().algorithm.horizon
    own = {name: value for name, value in data["algorithm"].items() if value != usual.get(name)}
    spelled = settings.spelled_out()
    stop = {name: value for name, value in spelled["stop"].items() if value is not False}
    del spelled["format"]
    return spelled | {"algorithm": {"method": method} | own, "stop": stop}


def factored(
    variants: Mapping[str, Mapping[str, Any]],
) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """What some concise settings have in common, and the rest of each by its dotted keys."""
    flat = {name: by_key(data) for name, data in variants.items()}
    first, *others = flat.values()
    common = {key: x for key, x in first.items() if all(each.get(key) == x for each in others)}
    if "algorithm.method" not in common:  # a method would clear the slots
        common = {key: x for key, x in common.items() if not key.startswith("algorithm")}
    base: dict[str, Any] = {}
    for key, value in common.items():
        table, _, name = key.partition(".")
        base[table] = base.get(table, {}) | {name: value} if name else value
    rest = {name: {k: x for k, x in each.items() if k not in common} for name, each in flat.items()}
    return base, rest


def by_key(data: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting by its dotted key, but the seed. What has a kind stays whole."""
    flat: dict[str, Any] = {}
    for table, value in data.items():
        if isinstance(value, dict) and "kind" not in value:
            flat |= {f"{table}.{name}": each for name, each in value.items()}
        elif table != "seed":
            flat[table] = value
    return flat
