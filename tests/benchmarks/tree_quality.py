"""How well genetic programming does with only [problem] given, over 20 seeds.

python tests/benchmarks/tree_quality.py [classification:iris.csv:species ...]
"""

import sys
import time

import numpy as np

from engine.run import Run
from engine.settings import resolve


def worst_miss(problem, champion):
    parts = problem.study.parts
    return max(
        abs(problem.predict(champion, problem.machine(p)) / problem.actual(p) - 1).max()
        for p in parts
    )


def report(title, problem, judge):
    figures, times = [], []
    for seed in range(1, 21):
        started = time.perf_counter()
        run = Run(resolve({"problem": problem, "seed": seed}))
        run.finish()
        times.append(time.perf_counter() - started)
        snapshot = run.snapshot()
        figures.append(judge(snapshot.result()["metrics"], snapshot))
    print(
        f"| {title} | {np.mean(figures[:5]):.3f} | {np.mean(figures):.3f} | {max(times):.1f} s |",
        flush=True,
    )


def is_within_a_percent(metrics, snapshot):
    return worst_miss(snapshot.setup.problem, snapshot.champion) < 0.01


if __name__ == "__main__":
    print("| Problem | Seeds 1 to 5 | 20 seeds | Longest run |\n|---|---|---|---|")
    report("The quartic, recovered", {"kind": "regression"}, lambda m, _: m["test_rmse"] < 1e-9)
    report("Planets, within 1%", {"kind": "regression", "sample": "planets"}, is_within_a_percent)
    for kind, file, target in (each.split(":") for each in sys.argv[1:]):
        problem = {"kind": kind, "file": file, "target": target}
        is_class = kind == "classification"
        report(
            file, problem, (lambda m, _: m["test_accuracy"]) if is_class else is_within_a_percent
        )
