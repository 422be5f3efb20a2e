"""Boolean functions to be learnt from their whole truth table."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import field_validator

from engine import __version__
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.trees import Program, function_names
from engine.trees.functions import LOGIC
from engine.trees.language import TRUTH, Language, Nodes, Symbol, leaf
from engine.trees.machine import Machine
from engine.trees.writing import as_code

FUNCTIONS = Parameter(
    "Functions",
    f"What the inner nodes may be, from {' '.join(LOGIC)}.",
    shape='some names, such as "and or not"',
)


class Table:
    """Every combination of some inputs."""

    def __init__(self, problem: "Logic") -> None:
        count = len(problem.inputs)
        self.inputs = (np.arange(2**count) >> np.arange(count)[::-1, None] & 1).astype(bool)
        self.wanted = problem.answer(self.inputs)
        self.machine = Machine(problem.bench.language, list(self.inputs), 2**count)


class Logic(Program):
    """Its error is the number of cases that a tree gets wrong."""

    functions: Annotated[str, FUNCTIONS] = "and or not if"

    @property
    def inputs(self) -> list[str]:
        raise NotImplementedError

    def answer(self, inputs: Array) -> Array:
        """For inputs (inputs, cases)."""
        raise NotImplementedError

    @field_validator("functions", mode="before")
    @classmethod
    def _check_functions(cls, given: Any) -> str:
        return function_names(given, LOGIC)

    @property
    def reading(self) -> str:
        return f"the wrong cases in: {self.title.lower()}"

    @cached_property
    def table(self) -> Table:
        return Table(self)

    def language(self) -> Language:
        language = Language(TRUTH)
        for name in self.functions.split():
            language.add([LOGIC[name]])
        for place, name in enumerate(self.inputs):
            language.add([_input(name, place)])
        return language

    def mistakes(self, trees: Sequence[Nodes]) -> Array:
        """For each tree, the cases that it gets wrong."""
        return self.table.machine.run_all(trees, bool) != self.table.wanted

    def errors(self, trees: Sequence[Nodes]) -> Array:
        return np.count_nonzero(self.mistakes(trees), axis=1)

    def python(self, chromosome: Array) -> str:
        return (
            f'"""A function that Evolectern {__version__} evolved."""\n\n\n'
            f"def predict({', '.join(self.inputs)}):\n"
            f"    return bool({as_code(self.nested(chromosome))})\n"
        )

    def recommended(self, encoding: str) -> dict[str, Any]:
        stop = {"generations": 200} | ({} if self.parsimony else {"target": 0})
        return super().recommended(encoding) | {
            "encoding": {"size": 150, "depth": 14},
            "stop": stop,
        }


class Multiplexer(Logic):
    """The address bits say which of the data bits is the answer."""

    kind = "multiplexer"
    label = "Multiplexer"

    address: Annotated[
        int,
        Parameter("Address bits", "Two make a multiplexer of 6 inputs, and three one of 11.", 1, 3),
    ] = 2

    @property
    def title(self) -> str:
        return f"Multiplexer of {len(self.inputs)} inputs"

    @property
    def inputs(self) -> list[str]:
        addresses = [f"a{bit}" for bit in reversed(range(self.address))]
        return addresses + [f"d{bit}" for bit in range(2**self.address)]

    def answer(self, inputs: Array) -> Array:
        address = 2 ** np.arange(self.address)[::-1] @ inputs[: self.address]
        return inputs[self.address + address, np.arange(inputs.shape[1])]


class Parity(Logic):
    """True if an even number of the inputs are. It is hard, since every input always matters."""

    kind = "parity"
    label = "Even parity"

    bits: Annotated[int, Parameter("Inputs", "How many there are.", 2, 12, usual="3 to 5")] = 4
    functions: Annotated[str, FUNCTIONS] = "and or nand nor"

    @property
    def title(self) -> str:
        return f"Even parity of {self.bits} inputs"

    @property
    def inputs(self) -> list[str]:
        return [f"b{bit + 1}" for bit in range(self.bits)]

    def answer(self, inputs: Array) -> Array:
        return inputs.sum(axis=0) % 2 == 0


def _input(name: str, place: int) -> Symbol:
    return leaf(name, TRUTH, lambda given: given.columns[place], name, column=place)
