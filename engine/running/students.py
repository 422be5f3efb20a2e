"""The ten students of the running paper (2022). It gives only their fitted a1 to a5.

So their readings are synthetic: the five-parameter model's own curve, with noise.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from engine.running.models import MODELS
from engine.running.recording import Recording

Fitter: TypeAlias = Literal["ga", "lm"]

REST = 70
NOISE = 2  # bpm
SPEEDS = (4, 6, 8, 8, 9, 7, 5, 8, 6, 4)  # km/h, for a minute each


@dataclass(frozen=True)
class Student:
    name: str
    ga: tuple[float, ...] = ()
    lm: tuple[float, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} (synthetic)" if self.ga else self.name

    def help(self) -> str:
        return "Made from the paper's fitted values, not measured." if self.ga else "Your own run."

    def values(self, fitter: Fitter, rest: float = REST) -> dict[str, float]:
        names = MODELS["five-parameter"].quantities
        return dict(zip(names, (*getattr(self, fitter), rest), strict=True))

    def recording(self, fitter: Fitter, interval: int) -> Recording:
        """Ten minutes from rest, with a reading every `interval` seconds."""
        seconds = np.arange(60.0 * len(SPEEDS) + 1)
        speed = np.append(np.repeat(SPEEDS, 60), SPEEDS[-1]).astype(float)
        values = np.array([[*self.values(fitter).values()]])
        at_rest = Recording(seconds, speed, np.full(len(seconds), float(REST)))
        true = MODELS["five-parameter"].follow(values, at_rest)[0]
        # This generator's numbers are promised to stay the same in every version of numpy.
        luck = np.random.RandomState([*self.name.encode()]).normal(0, NOISE, len(true))
        read = np.where(seconds % interval, np.nan, (true + luck).round())
        read[0] = REST
        kept = np.isfinite(read) | (seconds % 60 == 0)
        return Recording(seconds[kept], speed[kept], read[kept]).between(0, np.inf)


_PAPER = {
    "Boy 1": ((1.2759, 1.0362, 1.3261, 0.8231, 2.0357), (1.5221, 1.2651, 1.4951, 0.8765, 4.7394)),
    "Boy 2": ((2.4151, 2.3652, 1.1723, 0.0368, 1.6239), (0.6481, 0.6325, 2.4581, 2.7623, 0.3014)),
    "Boy 3": ((1.4162, 1.3498, 0.5369, 0.3521, 1.1421), (1.9328, 1.8425, 1.5362, 0.1524, 2.968)),
    "Boy 4": ((1.2351, 0.8217, 0.1823, 0.1956, 3.5934), (0.6989, 0.6964, 0.1896, 0.3420, 1.1539)),
    "Boy 5": ((1.3652, 0.4251, 0.5426, 1.1873, 4.4692), (2.6124, 1.7213, 1.1856, 0.1235, 3.9272)),
    "Boy 6": ((1.5365, 1.0932, 0.0198, 0.0176, 4.5463), (2.1663, 1.9381, 2.1623, 0.1759, 4.5629)),
    "Girl 1": ((1.9653, 1.2398, 2.2156, 0.1589, 4.0036), (2.3856, 2.7753, 1.9362, 0.1125, 3.0687)),
    "Girl 2": ((2.3658, 3.2651, 2.1561, 0.0899, 4.9597), (1.6325, 1.1526, 2.4561, 0.2365, 0.7459)),
    "Girl 3": ((2.0132, 1.2936, 2.5624, 0.1625, 3.1859), (1.4962, 0.7382, 0.6653, 0.1625, 3.2637)),
    "Girl 4": ((1.1056, 0.9651, 2.1624, 1.1923, 0.7953), (1.9625, 1.2653, 1.0256, 0.6524, 3.2657)),
}
PAPERS_TEN = {name.lower().replace(" ", "-"): Student(name, *rows) for name, rows in _PAPER.items()}
STUDENTS = PAPERS_TEN | {"own": Student("Own run")}
