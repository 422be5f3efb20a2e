"""Settings drawn from the declarations, edges and all, are refused in words or else they work."""

import random
import tomllib
from contextlib import suppress

import numpy as np
import pytest

from engine.analysis.verification import verify
from engine.encodings.catalogue import ENCODINGS
from engine.errors import InputError
from engine.files.saved_run import open_run, save_run
from engine.files.settings_file import write_settings
from engine.problems.catalogue import PROBLEMS
from engine.settings import Algorithm, resolve
from engine.settings.methods import METHODS
from engine.timeline import Timeline
from tests.helpers import SLOTS, assert_same_log, finished

EXPRESSIONS = ["x", "0*x", "1/x", "ln(x) + y", "sqrt(-1 - x^2)", "exp(x y)", "1e308 x", "-x^2"]
RANGES = [[0, 10], [2, 2], [-1, 1], [-1e300, 1e300], [0, 5e-324], [0.2, 0.8], [-3e18, 3e18]]
QUICK = {"duration": 5, "end": 4, "steps": 20, "rows": 12, "count": 7, "dimensions": 2}


def values(chance, kind, share):
    """Some of a table's parameters. Whole numbers stay small, as most of them set the work."""
    table = {}
    for name, each in kind.parameters().items():
        if each.hidden or each.kinds or chance.random() > share:
            continue
        if each.choices:
            table[name] = chance.choice(each.choices)
        elif each.type is bool:
            table[name] = chance.random() < 0.5
        elif each.number is int:
            high = each.high if each.high <= 100 else each.low + 8
            table[name] = chance.choice([each.low, high, chance.randint(each.low, high)])
        elif each.number and each.low is not None:
            between = chance.uniform(each.low, each.high)
            table[name] = chance.choice([each.low, each.high, each.low + 1e-300, between])
    return table


def any_problem(chance, kind):
    problem = {name: x for name, x in QUICK.items() if name in PROBLEMS[kind].parameters()}
    problem |= {"kind": kind} | values(chance, PROBLEMS[kind], 0.3)
    if kind == "formula":
        problem["expression"] = text = chance.choice(EXPRESSIONS)
        problem["variables"] = {name: chance.choice(RANGES) for name in "xy" if name in text}
    return problem


def any_slots(chance, setup, share):
    slots = {}
    for name, kinds in SLOTS.items():
        if chance.random() < share:
            kind = chance.choice([each for each in kinds.values() if not each.lacks(setup)])
            slots[name] = {"kind": kind.kind} | values(chance, kind, 0.6)
    return slots


def any_settings(chance, kind):
    """The first that are not refused, and the data that they came from."""
    for _ in range(200):
        encoding = chance.choice(PROBLEMS[kind].encodings)
        methods = [name for name, each in METHODS.items() if encoding in each.encodings]
        algorithm = values(chance, Algorithm, 0.2) | {"method": chance.choice(methods)}
        data = {
            "seed": chance.choice([0, 2**63 - 1, chance.getrandbits(32)]),
            "problem": any_problem(chance, kind),
            "encoding": {"kind": encoding} | values(chance, ENCODINGS[encoding], 0.5),
            "algorithm": algorithm | {"population": chance.choice([1, 2, 3, 4, 6, 7, 12, 30])},
            "stop": {"generations": chance.choice([0, 1, 4, 4]), "uniform": chance.random() < 0.1},
        }
        with suppress(InputError):
            plain = resolve(data)
            setup = plain.setup(plain.algorithm)
            data["algorithm"] |= any_slots(chance, setup, 0.5)
            if chance.random() < 0.3:
                data["changes"] = [{"generation": 2, "algorithm": any_slots(chance, setup, 0.3)}]
            return resolve(data), data
    raise AssertionError(f"no settings were found for {kind}")


def check(settings, folder):
    head = finished(settings).snapshot()
    log, setup = head.log, head.setup
    assert head.stop_reason
    assert setup.genome.admits(head.genes)
    assert len(head.genes) == settings.algorithm.population
    assert (np.diff(log["evaluations"]) >= 0).all()
    assert (log["invalid"] <= log["evaluations"]).all()
    sign = 1 if setup.problem.maximizes else -1
    best, worst, so_far = (sign * log[name] for name in ("best", "worst", "best_so_far"))
    assert not (worst > best).any()
    assert not (best > so_far).any()
    assert not (so_far[1:] < so_far[:-1]).any()

    save_run(Timeline.of(head), folder / "run.evo")
    opened = open_run(folder / "run.evo")
    assert_same_log(opened.head.log, log)
    assert opened.head.result() == head.result()
    assert str(verify(opened).verdict) == "identical"

    write_settings(head.recipe, folder / "settings.toml")
    again = resolve(tomllib.loads((folder / "settings.toml").read_text(encoding="utf-8")))
    assert_same_log(finished(again).log(), log)


# Python code has tests of its own, as each run starts a process.
@pytest.mark.parametrize("kind", [kind for kind in PROBLEMS if kind != "python"])
def test_any_settings_run_keep_the_invariants_and_survive_a_save(kind, tmp_path):
    chance = random.Random(kind)
    for _ in range(12 if kind == "formula" else 1):
        settings, data = any_settings(chance, kind)
        print(data)  # shown if it fails
        check(settings, tmp_path)
