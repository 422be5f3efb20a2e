"""Prints, as JSON, the processor seconds that a generation takes evosax (JAX) once it is compiled.

Its simple GA has only real genes in single precision, truncation, uniform crossover and Gaussian
mutation; bits are the genes' signs. It keeps the best of each generation, and no history.
"""

import json
import sys
import time

import jax
import jax.numpy as jnp
from evosax.algorithms import SimpleGA

GENERATIONS = 100


def ones(genes):
    return -(genes > 0).sum(axis=-1).astype(jnp.float32)


def decoded(genes, low, high):
    length = genes.shape[-1]
    return low + (genes > 0) @ 2.0 ** jnp.arange(length) * (high - low) / (2**length - 1)


def sine_peaks(genes):
    x = decoded(genes, 0, 10)
    return -(10 * jnp.sin(5 * x) + 7 * jnp.abs(x - 5) + 10)


def square_sine(genes):
    x = decoded(genes, -10, 10)
    return x * x * jnp.sin(x)


def rastrigin(x):
    return (x * x + 10 - 10 * jnp.cos(2 * jnp.pi * x)).sum(axis=-1)


# The cost, the individuals, the genes and the runs.
WORKLOADS = {
    "W1": (ones, 100, 100, 1),
    "W2": (ones, 1000, 1000, 1),
    "W3": (ones, 10_000, 1000, 1),
    "W4": (sine_peaks, 100, 20, 1),
    "W5": (rastrigin, 1000, 30, 1),
    "W7": (square_sine, 20, 8, 1000),
}


def seconds_each(cost, size, length, runs):
    method = SimpleGA(size, jnp.zeros(length))
    settings = method.default_params.replace(crossover_rate=0.5)
    generations = GENERATIONS if size * length < 10**6 else 3

    def generation(state, key):
        children, state = method.ask(key, state, settings)
        state, measures = method.tell(key, children, cost(children), state, settings)
        return state, measures["best_fitness"]

    def run(key):
        first = jax.random.normal(key, (size, length))
        state = method.init(key, first, cost(first), settings)
        return jax.lax.scan(generation, state, jax.random.split(key, generations))[1]

    keys = jax.random.split(jax.random.key(1), runs)
    compiled, given = (jax.jit(jax.vmap(run)), keys) if runs > 1 else (jax.jit(run), keys[0])
    times = []
    for _ in range(4):
        started = time.process_time()
        compiled(given).block_until_ready()
        times.append(time.process_time() - started)
    return min(times[1:]) / (generations * runs)


if __name__ == "__main__":
    print(json.dumps(seconds_each(*WORKLOADS[sys.argv[1]]) if sys.argv[1] in WORKLOADS else None))
