"""Times genetic programming beside DEAP: 500 trees of + - * / sin cos over three variables.

Both count the nodes of the trees that they score, times the rows, and leave out copies.
"""

import os
import random
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from deap import algorithms, base, creator, gp, tools

from engine.problems.regression import Regression
from engine.run import Run
from engine.settings import resolve
from engine.trees.language import nodes_of

FORMULA, GENERATIONS = "x y + sin(3z) / (2 + x)", 20

creator.create("Error", base.Fitness, weights=(-1,))
creator.create("Formula", gp.PrimitiveTree, fitness=creator.Error)


def ours(rows, scaling):
    """Million node-rows a second: over a whole run, and in just scoring its first trees."""
    problem = {"kind": "regression", "expression": FORMULA, "rows": rows, "test": 0}
    problem |= {"functions": "+ - * / sin cos", "parsimony": 0, "scaling": scaling}
    given = {
        "problem": problem,
        "algorithm": {"method": "gp"},
        "stop": {"generations": GENERATIONS},
    }
    nodes, errors = [], Regression.errors
    Regression.errors = lambda self, trees: nodes.extend(map(len, trees)) or errors(self, trees)
    settings = resolve(given)
    started = time.process_time()
    run = Run(settings)
    run.finish()
    whole = sum(nodes) / (time.process_time() - started)
    Regression.errors = errors
    first = run.snapshot().at(0)
    first.setup.problem.bench.errors.clear()
    first.setup.problem.machine("test").run_all([])  # so that the subtrees are forgotten too
    distinct = np.unique(first.genes, axis=0)
    started = time.process_time()
    first.setup.problem.evaluate(distinct)
    scoring = sum(len(nodes_of(each)) for each in distinct) / (time.process_time() - started)
    return np.array([whole, scoring]) * rows / 1e6


def divide(a, b):
    return np.where(b == 0, 1, np.divide(a, b))


def ephemeral():
    return random.uniform(-5, 5)


def theirs(rows):
    random.seed(1)
    x, y, z = np.random.default_rng(1).uniform(-1, 1, (3, rows))
    target, nodes, symbols = x * y + np.sin(3 * z) / (2 + x), [], gp.PrimitiveSet("main", 3)
    for function in (np.add, np.subtract, np.multiply, divide, np.sin, np.cos):
        symbols.addPrimitive(function, getattr(function, "nin", 2))
    symbols.addEphemeralConstant("constant", ephemeral)

    def evaluate(tree):
        nodes.append(len(tree))
        error = np.mean((gp.compile(tree, symbols)(x, y, z) - target) ** 2)
        return (error if np.isfinite(error) else np.inf,)

    toolbox, limit = base.Toolbox(), gp.staticLimit(len, 60)
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", tools.selTournament, tournsize=5)
    toolbox.register("mate", limit(gp.cxOnePoint))
    toolbox.register("grow", gp.genGrow, min_=0, max_=3)
    toolbox.register("mutate", limit(gp.mutUniform), expr=toolbox.grow, pset=symbols)
    started = time.process_time()
    first = [creator.Formula(gp.genHalfAndHalf(symbols, 2, 4)) for _ in range(500)]
    algorithms.eaSimple(first[:], toolbox, 0.9, 0.3, GENERATIONS, verbose=False)
    whole = sum(nodes) / (time.process_time() - started)
    started = time.process_time()
    for tree in first:
        evaluate(tree)
    scoring = sum(map(len, first)) / (time.process_time() - started)
    return np.array([whole, scoring]) * rows / 1e6


if __name__ == "__main__":
    np.seterr(all="ignore")
    print("| Rows | Timed | DEAP | Evolectern | With linear scaling |\n|---|---|---|---|---|")
    for rows in (200, 10_000):
        trials = [(theirs(rows), ours(rows, "none"), ours(rows, "linear")) for _ in range(3)]
        timed = ("A whole run", "Scoring the first trees")
        for what, (peer, *mine) in zip(timed, np.max(trials, axis=0).T, strict=True):
            figures = " | ".join(f"{each:,.0f}, {each / peer:.1f}x" for each in mine)
            print(f"| {rows:,} | {what} | {peer:,.0f} | {figures} |", flush=True)
