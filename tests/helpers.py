import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from engine.batch import Batch
from engine.dice import Dice
from engine.encodings import bits
from engine.experiments.conduct import conduct
from engine.experiments.planning import make_plan
from engine.experiments.results import Results
from engine.files.sources import read_source
from engine.population import Population
from engine.run import Run
from engine.settings import Algorithm, override, resolve
from engine.settings.methods import METHODS

ROOT = Path(__file__).parent.parent
SINE_PEAKS = {
    "problem": {
        "kind": "formula",
        "expression": "10*sin(5*x) + 7*abs(x-5) + 10",
        "variables": {"x": [0, 10]},
    },
    "encoding": {"kind": "binary", "bits": 10},
    "algorithm": {
        "method": "ga",
        "population": 100,
        "elites": 1,
        "selection": {"kind": "roulette"},
        "crossover": {"kind": "one-point", "probability": 0.6},
        "mutation": {"kind": "bit-flip", "rate": 0.01},
    },
    "stop": {"generations": 100},
}
SLOTS = {name: slot.kinds for name, slot in Algorithm.parameters().items() if slot.kinds}
# Those for bits, of the slots that every run uses. The contract test takes all the others.
OPERATORS = [
    {f"algorithm__{name}": kind}
    for name in ("selection", "crossover", "mutation", "survivors")
    for kind, each in SLOTS[name].items()
    if "binary" in (each.encodings or ["binary"])
] + [
    {"algorithm__selection": {"kind": "roulette", "scaling": scaling}}
    for scaling in ("windowed", "lifted", "linear", "sigma")
]
every_operator = pytest.mark.parametrize("operator", OPERATORS, ids=str)


def make(base=SINE_PEAKS, **values):
    """Settings with values overridden; a double underscore stands for a dot."""
    return resolve(override(base, {key.replace("__", "."): v for key, v in values.items()}))


def onemax(length, **values):
    base = {"problem": {"kind": "onemax", "length": length}, "algorithm": {"method": "ga"}}
    return make(base, **values)


def formula(expression, low, high, **values):
    return make(problem__expression=expression, problem__variables={"x": [low, high]}, **values)


def setup_of(settings):
    return settings.setup(settings.algorithm)


def finished(settings, seeds=None, **options):
    """A run at its end; or, given seeds, their batch."""
    if seeds is not None:
        return LoggedBatch(settings, seeds)
    run = Run(settings, **options)
    run.finish()
    return run


def alone(settings, seed):
    return finished(settings.model_copy(update={"seed": seed}))


class LoggedBatch(Batch):
    def __init__(self, settings, seeds):
        super().__init__(settings, seeds, thorough=True)
        self._legs = [(leg.runs, leg.rows) for leg in self.legs()]

    def log(self, run):
        parts = [rows[:, runs.searchsorted(run)] for runs, rows in self._legs if run in runs]
        return np.concatenate(parts)[: self.rows["generation"][run] + 1]


def example(name, **values):
    return make(read_source(name), **values)


def genes(*strings):
    """One run's genes, from text."""
    return bits.pack(np.array([[list(map(int, string)) for string in strings]]))


def population(setup, *strings):
    fitness = setup.problem.evaluate(setup.genome.decode(genes(*strings)))
    return Population(genes=genes(*strings), score=setup.problem.score(fitness))


def text(population, length):
    return bits.as_text(population.genes[0], length)


def draw(stage, setup, runs=2000, seed=0):
    """A stage's record for one generation of many runs."""
    counting = Dice()
    stage.draw(counting, setup)
    uniforms = np.random.default_rng(seed).random((1, runs, counting.used))
    record = stage.draw(Dice(uniforms), setup)
    return type(record)(*(array[0] for array in record))


def assert_same_log(one, other):
    assert len(one) == len(other)
    for name in one.dtype.names:
        np.testing.assert_array_equal(one[name], other[name], err_msg=name)


_FUNCTION = {
    "expression": "ln(x) sin(5y) + z",
    "variables": {"x": [-1, 9], "y": [0, 3], "z": [2, 2]},
}
ON = {
    "binary": {"problem": _FUNCTION, "encoding": {"kind": "binary", "bits": 23}},
    "real": {"problem": _FUNCTION, "encoding": {"kind": "real"}},
    "integer": {"problem": _FUNCTION, "encoding": {"kind": "integer"}},
    "permutation": {"problem": {"kind": "tsp", "count": 9}},
    "sphere": {"problem": {"kind": "sphere"}, "encoding": {"kind": "real"}},
    "queens": {"problem": {"kind": "queens"}},
    "phrase": {"problem": {"kind": "phrase", "text": "=A b"}},
    "knapsack": {"problem": {"kind": "knapsack"}},
    "tree": {"problem": {"kind": "regression", "split": 1, "rows": 12, "functions": "+ / ln"}},
}


def _cases():
    for name, method in METHODS.items():
        for encoding in method.encodings:
            yield "sphere" if name == "tdr-variant" else encoding, {"method": name}
    for name in ("crossover", "mutation"):
        for kind, each in SLOTS[name].items():
            for encoding in {*each.encodings} - {"binary"} or ():
                yield "sphere" if kind == "toward-goal" else encoding, {name: kind}
    yield from (("real", {"survivors": kind}) for kind in SLOTS["survivors"])
    yield from ((problem, {"start": "even"}) for problem in ("queens", "phrase", "knapsack"))
    yield "permutation", {"improvement": "two-opt", "survivors": "distinct", "islands": "ring"}
    yield "knapsack", {"improvement": "repair", "rates": "linear"}
    yield "binary", {"method": "haupt", "rates": "sine", "islands": {"kind": "ring", "interval": 2}}
    yield "real", {"method": "es", "rates": "srinivas-patnaik", "islands": "ring", "sharing": 0.2}


CASES = sorted(_cases(), key=str)


def case(problem, algorithm, size, generations=12):
    algorithm = {"method": "ga", "population": size} | algorithm
    return resolve(ON[problem] | {"algorithm": algorithm, "stop": {"generations": generations}})


def in_a_new_process(commands, **environment):
    script = "import json, sys, main; sys.exit(max(map(main.main, json.load(sys.stdin))))"
    subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps([list(map(str, command)) for command in commands]).encode(),
        cwd=ROOT,
        env=os.environ | environment,
        check=True,
    )


def rewrite(path, name, edit):
    """Change one member of a file: an array in place, or the JSON."""
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    if name.endswith(".json"):
        edit(index := json.loads(members[name]))
        members[name] = json.dumps(index)
    else:
        edit(array := np.load(io.BytesIO(members[name])))
        np.save(buffer := io.BytesIO(), array)
        members[name] = buffer.getvalue()
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in members.items():
            archive.writestr(each, data)


SMALL = override(SINE_PEAKS, {"algorithm.population": 10, "stop.generations": 20})


def planned(base=SMALL, **design):
    return make_plan(base | {"experiment": {"repeats": 6} | design})


def conducted(base=SMALL, **design):
    return conduct(Results.of(planned(base, **design)))
