"""Times the engine beside pygmo's simple GA (C++), on one core, best of three.

python tests/benchmarks/engine_speed.py [W1 W4 ...]
"""

import json
import math
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pygmo
import tomli_w
from deap import algorithms, base, creator, tools

from engine.run import Run
from engine.settings import resolve


class PeerOneMax:
    operators = MappingProxyType({"crossover": "single", "mutation": "uniform"})

    def __init__(self, length):
        self.length = length

    def fitness(self, genes):
        return (-genes.sum(),)

    def get_bounds(self):
        return [0] * self.length, [1] * self.length

    def problem(self):
        return self

    def get_nix(self):
        return self.length


class PeerFunction(PeerOneMax):
    def __init__(self, length, low, high, cost):
        super().__init__(length)
        self.low, self.cost = low, cost
        self.weights = 2.0 ** np.arange(length)[::-1] * (high - low) / (2**length - 1)

    def fitness(self, genes):
        return (self.cost(self.low + float(self.weights.dot(genes))),)


class PeerRastrigin(PeerOneMax):
    operators = MappingProxyType(
        {"crossover": "sbx", "eta_c": 15, "mutation": "polynomial", "param_m": 20}
    )

    def problem(self):
        return pygmo.rastrigin(self.length)  # its own, in C++


def sine_peaks_cost(x):
    return -(10 * math.sin(5 * x) + 7 * abs(x - 5) + 10)


def square_sine(x):
    return x * x * math.sin(x)


@dataclass
class Workload:
    title: str
    settings: dict
    peer: PeerOneMax
    population: int
    target: float
    peer_generations: int  # fewer where it is slow; its speed does not change as it runs
    generations: int = 500
    runs: int = 1
    slots: dict = field(default_factory=dict)

    def given(self):
        algorithm = {"method": "ga", "population": self.population} | self.slots
        return self.settings | {"algorithm": algorithm, "stop": {"generations": self.generations}}

    def ours(self):
        """CPU seconds for a generation, with set-up, statistics and history."""
        settings = resolve(self.given())
        started = time.process_time()
        Run(settings).finish()
        return (time.process_time() - started) / self.generations

    def theirs(self):
        # It has no roulette, so it holds tournaments throughout.
        started = time.process_time()
        for seed in range(self.runs):
            method = pygmo.sga(
                gen=self.peer_generations,
                cr=0.9,
                m=1 / self.peer.length,
                param_s=3,
                **self.peer.operators,
                selection="tournament",
                seed=seed,
            )
            population = pygmo.population(self.peer.problem(), self.population, seed=seed)
            if self.runs == 1:  # its slow founding would weigh on the shortened runs
                started = time.process_time()
            pygmo.algorithm(method).evolve(population)
        return (time.process_time() - started) / (self.peer_generations * self.runs)


def experiment(given, *options):
    """The seconds that the command reports, and those that it takes from launch to exit."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "experiment.toml")
        path.write_text(tomli_w.dumps(given))
        command = [sys.executable, "-m", "main", "experiment", path, "--json", *options]
        started = time.perf_counter()
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        return json.loads(printed)["seconds"], time.perf_counter() - started


def evosax(name):
    """Its seconds for a generation, if EVOSAX_PYTHON names a Python that has it."""
    if python := os.environ.get("EVOSAX_PYTHON"):
        # On one core from the start; confined any later, JAX is up to three times slower.
        one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        command = [*one_core, python, Path(__file__).with_name("evosax_speed.py"), name]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return None


class RepeatsWorkload(Workload):
    def ours(self):
        given = self.given() | {"experiment": {"repeats": self.runs}}
        return experiment(given, "--workers=1")[0] / (self.generations * self.runs)


class TourWorkload(Workload):
    def theirs(self):
        """pygmo has no permutations, so the peer is DEAP."""
        distances = resolve(self.settings).problem.atlas.distances.tolist()
        creator.create("Length", base.Fitness, weights=(-1,))
        creator.create("Tour", list, fitness=creator.Length)
        toolbox = base.Toolbox()
        toolbox.register("select", tools.selTournament, tournsize=3)
        toolbox.register("mate", tools.cxOrdered)
        toolbox.register("mutate", tools.mutInversion)
        toolbox.register(
            "evaluate", lambda tour: (sum(distances[tour[i - 1]][b] for i, b in enumerate(tour)),)
        )
        tours = [creator.Tour(random.sample(range(100), 100)) for _ in range(self.population)]
        started = time.process_time()
        algorithms.eaSimple(tours, toolbox, 0.9, 0.2, self.peer_generations, verbose=False)
        del creator.Length, creator.Tour
        return (time.process_time() - started) / self.peer_generations


def onemax(size, length, target, peer_generations):
    settings = {"problem": {"kind": "onemax", "length": length}}
    title = f"OneMax, {size:,} x {length:,} bits"
    return Workload(title, settings, PeerOneMax(length), size, target, peer_generations)


TYPED = {"expression": "10 sin 5x + 7|x-5| + 10", "variables": {"x": [0, 10]}}
SWEEP = {
    "algorithm.elites": [0, 1, 2],
    "algorithm.crossover.probability": [0.4, 0.6, 0.9],
    "algorithm.mutation.rate": [0.001, 0.01, 0.05],
}
WORKLOADS = {
    "W1": onemax(100, 100, 3.5, 500),
    "W2": onemax(1000, 1000, 25, 50),
    "W3": onemax(10_000, 1000, 25, 10),
    "W4": Workload(
        "Sine peaks, 100 x 20 bits, roulette",
        {"problem": TYPED, "encoding": {"bits": 20}},
        PeerFunction(20, 0, 10, sine_peaks_cost),
        population=100,
        target=3,
        peer_generations=500,
        slots={"selection": "roulette"},
    ),
    "W5": Workload(
        "Rastrigin, 1,000 x 30 reals, SBX and polynomial",
        {"problem": {"kind": "rastrigin", "dimensions": 30}, "encoding": {"kind": "real"}},
        PeerRastrigin(30),
        population=1000,
        target=3,
        peer_generations=100,
    ),
    "W6": TourWorkload(
        "A tour, 500 x 100 cities, order and inversion (against DEAP)",
        {"problem": {"kind": "tsp", "count": 100}},
        None,
        population=500,
        target=25,
        peer_generations=30,
    ),
    "W7": RepeatsWorkload(
        "x² sin x, 1,000 runs x 100 generations, 20 x 8 bits",
        {"problem": {"kind": "x2-sin-x"}, "encoding": {"bits": 8}},
        PeerFunction(8, -10, 10, square_sine),
        population=20,
        target=12,
        peer_generations=100,
        generations=100,
        runs=1000,
    ),
}

if __name__ == "__main__":
    print("| | Workload | Ours, generations/s | The peer | Ratio | Target | evosax | Ratio |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:] or WORKLOADS:
        work = WORKLOADS[name]
        ours, theirs = np.min([(work.ours(), work.theirs()) for _ in range(3)], axis=0)
        compiled = evosax(name)
        beside = f"{1 / compiled:,.0f} | {compiled / ours:.1f}x" if compiled else "| "
        print(
            f"| {name} | {work.title} | {1 / ours:,.0f} | {1 / theirs:,.0f} "
            f"| {theirs / ours:.1f}x | {work.target}x | {beside} |",
            flush=True,
        )
    if not sys.argv[1:]:
        print("\n| 27 x 30 runs of 100 x 20 bits | Evolving | Launch to exit |\n|---|---|---|")
        for selection in ("tournament", "roulette"):
            given = WORKLOADS["W4"].given() | {"stop": {"generations": 100}}
            given["algorithm"]["selection"] = selection
            given["experiment"] = {"vary": SWEEP}
            evolving, whole = np.min([experiment(given) for _ in range(3)], axis=0)
            print(f"| {selection.capitalize()} | {evolving:.2f} s | {whole:.2f} s |")
