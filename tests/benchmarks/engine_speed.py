"""Times the engine beside pygmo's simple GA (C++), on one core, best of three.

python tests/benchmarks/engine_speed.py [W1 W4 ...]
"""

import math
import os
import sys
import time
from dataclasses import dataclass

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pygmo

from engine.run import Run
from engine.settings import resolve


class PeerOneMax:
    def __init__(self, length):
        self.length = length

    def fitness(self, genes):
        return (-genes.sum(),)

    def get_bounds(self):
        return [0] * self.length, [1] * self.length

    def get_nix(self):
        return self.length


class PeerFunction(PeerOneMax):
    def __init__(self, length, low, high, cost):
        super().__init__(length)
        self.low, self.cost = low, cost
        self.weights = 2.0 ** np.arange(length)[::-1] * (high - low) / (2**length - 1)

    def fitness(self, genes):
        return (self.cost(self.low + float(self.weights.dot(genes))),)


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
    selection: str = "tournament"

    def ours(self):
        """CPU seconds for a generation, with set-up, statistics and history."""
        algorithm = {"method": "ga", "population": self.population, "selection": self.selection}
        stop = {"generations": self.generations}
        settings = resolve(self.settings | {"algorithm": algorithm, "stop": stop})
        started = time.process_time()
        Run(settings, range(self.runs)).finish()
        return (time.process_time() - started) / (self.generations * self.runs)

    def theirs(self):
        # It has no roulette, so it holds tournaments throughout.
        started = time.process_time()
        for seed in range(self.runs):
            method = pygmo.sga(
                gen=self.peer_generations,
                cr=0.9,
                m=1 / self.peer.length,
                param_s=3,
                crossover="single",
                mutation="uniform",
                selection="tournament",
                seed=seed,
            )
            population = pygmo.population(self.peer, self.population, seed=seed)
            if self.runs == 1:  # its slow founding would weigh on the shortened runs
                started = time.process_time()
            pygmo.algorithm(method).evolve(population)
        return (time.process_time() - started) / (self.peer_generations * self.runs)


def onemax(size, length, target, peer_generations):
    settings = {"problem": {"kind": "onemax", "length": length}}
    title = f"OneMax, {size:,} x {length:,} bits"
    return Workload(title, settings, PeerOneMax(length), size, target, peer_generations)


TYPED = {"expression": "10 sin 5x + 7|x-5| + 10", "variables": {"x": [0, 10]}}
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
        selection="roulette",
    ),
    "W7": Workload(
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
    print("| | Workload | Evolectern, generations/s | pygmo | Ratio | Target |")
    print("|---|---|---|---|---|---|")
    for name in sys.argv[1:] or WORKLOADS:
        work = WORKLOADS[name]
        ours, theirs = np.min([(work.ours(), work.theirs()) for _ in range(3)], axis=0)
        print(
            f"| {name} | {work.title} | {1 / ours:,.0f} | {1 / theirs:,.0f} "
            f"| {theirs / ours:.1f}x | {work.target}x |",
            flush=True,
        )
