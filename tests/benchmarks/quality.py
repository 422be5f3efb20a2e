"""How good the results are: the default settings, and the methods side by side.

python tests/benchmarks/quality.py [FILE=OPTIMUM ...]   (TSPLIB .tsp or Pisinger files)
"""

import sys
from pathlib import Path

import numpy as np

from engine.batch import Batch
from engine.settings import resolve


def bests(given, seeds):
    batch = Batch(resolve(given), seeds)
    while not batch.finished:
        batch.advance()
    return batch.rows["best_so_far"], batch.seconds


def instances(arguments):
    print("| Instance | Worst gap of 10 seeds | Longest time |\n|---|---|---|")
    for path, optimum in (argument.split("=") for argument in arguments):
        problem = {"kind": "tsp" if path.endswith(".tsp") else "knapsack", "file": path}
        found, seconds = zip(*(bests({"problem": problem}, [s]) for s in range(10)), strict=True)
        gap = np.abs(np.ravel(found) / float(optimum) - 1).max()
        print(f"| {Path(path).stem} | {gap:.2%} | {max(seconds):.1f} s |", flush=True)


def rastrigin():
    print("\n| Rastrigin, 10 variables, 50,000 evaluations | Median of 30 seeds |\n|---|---|")
    for shift in (0, 1.37):
        terms = [f"(x{i} - {shift * (-1) ** i * i / 4})" for i in range(10)]
        problem = {
            "expression": " + ".join(f"{x}^2 + 10 - 10 cos(2 pi {x})" for x in terms),
            "variables": {f"x{i}": [-5.12, 5.12] for i in range(10)},
            "goal": "minimize",
        }
        found, _ = bests({"problem": problem, "stop": {"evaluations": 50_000}}, range(30))
        print(f"| Optimum {'shifted' if shift else 'at 0'} | {np.median(found):.1e} |")


def methods():
    print("\n| Method | Rastrigin, 5 x 12 bits | Ten 4-bit traps |\n|---|---|---|")
    problems = [
        ({"problem": {"kind": "rastrigin", "dimensions": 5}, "encoding": {"bits": 12}}, 0),
        ({"problem": "traps"}, 40),
    ]
    names = ("ga", "adaptive", "srinivas-patnaik", "scaga", "sgpga", "haupt", "hill-climbing")
    rows = {f"`{name}`": {"method": name} for name in (*names, "random-search")}
    rows["`sgpga`, no migration"] = {"method": "sgpga", "islands": {"interval": 0}}
    for label, algorithm in rows.items():
        common = {"algorithm": algorithm | {"population": 60}, "stop": {"generations": 200}}
        gaps = [np.abs(bests(each | common, range(60))[0] - best).mean() for each, best in problems]
        print(f"| {label} | {gaps[0]:.2f} | {gaps[1]:.2f} |", flush=True)


if __name__ == "__main__":
    instances(sys.argv[1:])
    rastrigin()
    methods()
