"""Prints the tables of docs/running.md. Give it some recordings, to have those fitted too."""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from engine.files.sheets import Sheet
from engine.run import Run
from engine.running.contest import hold, starts
from engine.running.entering import entered
from engine.running.least_squares import descend
from engine.running.standings import summary
from engine.settings import resolve

SEEDS = range(1, 11)


def worst_of_seeds(problem):
    """The worst cost, and the longest time from reading the file to the end."""
    outcomes = []
    for seed in SEEDS:
        began = perf_counter()
        run = Run(resolve({"seed": seed, "problem": problem}))
        run.finish()
        outcomes.append((run.log()["best_so_far"][-1], perf_counter() - began))
    return np.max(outcomes, axis=0)


def fit_row(file, model):
    given = {"kind": "heart-rate-fit", "file": file, "model": model}
    fit = resolve({"problem": given}).problem
    found = np.array(
        [descend(fit.residuals, fit.ranges(), start).solution for start in starts(fit, 1)]
    )
    flat, (ours, seconds) = fit.metrics(found[0])["flat_rmse"], worst_of_seeds(given)
    figures = (fit.run.minutes, flat, fit.evaluate(found).min(), ours, seconds)
    return [Path(file).stem, model, *(f"{figure:.2f}" for figure in figures)]


if __name__ == "__main__":
    rows = [fit_row(file, model) for file in sys.argv[1:] for model in ("lag", "five-parameter")]
    headings = ["Run", "Model", "Minutes", "Flat line", "LM", "Default GA", "Seconds"]
    print(Sheet("Fits", headings, rows, frozenset({0, 1})).as_markdown(), end="\n\n")
    print("Programme: {:.4f} in {:.1f} s\n".format(*worst_of_seeds({"kind": "running-programme"})))
    *_, contest = hold(entered([], {}).problems, seed=1)
    print(summary(contest).as_markdown())
