"""The kinds of exercise, and the code that names one exercise, such as B-482132."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

from engine.errors import InputError
from engine.parameters import Option
from engine.settings import Settings, resolve

PROBLEMS = {
    "onemax": Option("MAXONE", "The fitness is the number of ones."),
    "goldberg": Option("Goldberg's x²", "The bits are a number x, and the fitness is x²."),
}
CROSSOVER_PROBABILITY, MUTATION_RATE = 0.6, 0.1

# Each format has the seeds with one remainder. Since 13 is a prime over 10, a code with one
# wrong character, or two neighbouring digits swapped, is no code at all.
_MODULUS = 13


@dataclass(frozen=True)
class Format:
    letter: str
    problem: str
    population: int
    length: int

    @property
    def label(self) -> str:
        return f"{PROBLEMS[self.problem].label}, {self.population} × {self.length} bits"

    @property
    def has_x(self) -> bool:
        return self.problem == "goldberg"

    @property
    def seeds(self) -> range:
        """All have six digits."""
        return range(100_000 + ord(self.letter) - ord("A"), 1_000_000, _MODULUS)

    @cached_property
    def settings(self) -> Settings:
        """But for the seed."""
        problem: dict[str, object] = {"problem": {"kind": self.problem, "length": self.length}}
        if self.has_x:
            problem = {"problem": {"kind": self.problem}, "encoding": {"bits": self.length}}
        return resolve(
            {
                **problem,
                "algorithm": {
                    "method": "ga",
                    "population": self.population,
                    "elites": 0,
                    "selection": {"kind": "roulette"},
                    "crossover": {"kind": "one-point", "probability": CROSSOVER_PROBABILITY},
                    "mutation": {"kind": "bit-flip", "rate": MUTATION_RATE},
                },
                "stop": {"generations": 30},
            }
        )

    def shuffled_seeds(self, seed: int) -> Iterator[int]:
        """None twice, in an order that is the same in every version of Python."""
        chance, left = Random(seed), list(self.seeds)
        while left:
            yield left.pop(int(chance.random() * len(left)))

    def code(self, seed: int) -> str:
        return f"{self.letter}-{seed}"


# Letters are on printed sheets, so each keeps its meaning.
FORMATS = {
    each.letter: each
    for each in (
        Format("A", "onemax", 4, 8),
        Format("B", "onemax", 6, 10),
        Format("C", "onemax", 8, 12),
        Format("D", "goldberg", 4, 5),
        Format("E", "goldberg", 6, 5),
        Format("F", "goldberg", 8, 5),
    )
}
TEXTBOOK = {"onemax": FORMATS["B"], "goldberg": FORMATS["D"]}


class UnknownCodeError(InputError):
    def __init__(self) -> None:
        super().__init__("No sheet has that code; look for a slip in it.")


def read_code(text: str) -> tuple[Format, int]:
    """The format and the seed, whatever the case, the spaces and the dashes."""
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()
    if not (match := re.fullmatch(r"([A-Z])([0-9OIL]{6})", plain)):
        raise InputError("A code is a letter and six digits, from the top right of the sheet.")
    format, seed = FORMATS.get(match[1]), int(match[2].translate(str.maketrans("OIL", "011")))
    if not format or seed not in format.seeds:
        raise UnknownCodeError
    return format, seed
