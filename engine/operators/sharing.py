"""Fitness sharing: neighbours split their fitness, so that a crowded peak stops attracting more."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.operators.stage import Generation, Setup, Stage
from engine.progress import stop_if_asked

_GENES_AT_ONCE = 2**20


@dataclass
class Share(Stage):
    """Selection goes by fitness over the number of neighbours, each counted by its nearness."""

    radius: float

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        genes, score = generation.previous.genes, generation.previous.score
        crowds, step = [], max(1, _GENES_AT_ONCE // (score.size * setup.genome.length))
        for start in range(0, setup.size, step):
            stop_if_asked()
            distances = setup.genome.distance(genes[:, start : start + step, None], genes[:, None])
            crowds.append((1 - distances / self.radius).clip(0).sum(axis=-1))
        # Only what is positive can be shared out, so costs count from the worst.
        floor = 0 if setup.problem.maximizes else np.inf
        floor = np.min(score, axis=1, keepdims=True, where=np.isfinite(score), initial=floor)
        generation.shared = (score / 2 - floor / 2) / np.concatenate(crowds, axis=1)
