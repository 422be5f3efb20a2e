"""What all the problems of genetic programming share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np

from engine.errors import SettingError, suggest
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Optimum, Problem
from engine.progress import stop_if_asked
from engine.trees.grammar import Grammar
from engine.trees.language import Branch, Language, Nodes, Symbol, nodes_of
from engine.trees.shapes import Shapes
from engine.trees.writing import as_text

_REMEMBERED = 20_000  # trees
_SYNONYMS = {
    "×": "*",
    "÷": "/",
    "−": "-",
    "√": "sqrt",
    "log": "ln",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
}


def parsimony_of(help: str, usual: str) -> Parameter:
    return Parameter("Parsimony", f"{help} With 0, trees bloat.", 0, 100, usual=usual)


@dataclass(eq=False)
class Workbench:
    """What a problem has worked out. Its trees are judged `at_once` at a time."""

    language: Language
    at_once: int = 100
    grammars: dict[str, Grammar] = field(default_factory=dict)
    errors: dict[bytes, float] = field(default_factory=dict)  # of the latest trees


class TreeProblem(Problem):
    """A tree's cost is its error, and something for its size."""

    encodings = ("tree",)
    has_own_method = True
    has_forms: ClassVar[bool] = False

    @property
    def maximizes(self) -> bool:
        return False

    @property
    def bench(self) -> Workbench:
        raise NotImplementedError

    def errors(self, trees: Sequence[Nodes]) -> Array:
        raise NotImplementedError

    def costs(self, errors: Array, sizes: Array) -> Array:
        raise NotImplementedError

    def text(self, chromosome: Array) -> str:
        """The result on one line."""
        return as_text(self.nested(chromosome))

    def listing(self, chromosome: Array) -> str:
        """The result for a person to read."""
        return self.text(chromosome)

    def python(self, chromosome: Array) -> str:
        """The result as a module that runs by itself."""
        raise NotImplementedError

    def nested(self, chromosome: Array) -> Branch:
        return self.bench.language.nested(nodes_of(chromosome))

    def grammar(self, form: str) -> Grammar:
        if form not in (grammars := self.bench.grammars):
            grammars[form] = Grammar(self.bench.language, form)
        return grammars[form]

    def evaluate(self, solutions: Array) -> Array:
        """Many children are copies, so only trees that have not been met lately are run."""
        bench, rows = self.bench, np.ascontiguousarray(solutions).reshape(-1, solutions.shape[-1])
        sizes, keys = np.count_nonzero(rows, axis=1), list(map(np.ndarray.tobytes, rows))
        if len(known := bench.errors) > _REMEMBERED:
            known = bench.errors = {}
        new = list({key: row for row, key in enumerate(keys) if key not in known}.values())
        for start in range(0, len(new), bench.at_once):
            stop_if_asked()
            some = new[start : start + bench.at_once]
            trees = [rows[row, : sizes[row]].tolist() for row in some]
            known.update(zip((keys[row] for row in some), self.errors(trees).tolist(), strict=True))
        errors = np.array([known[key] for key in keys])
        return self.costs(errors, sizes).reshape(solutions.shape[:-1])

    def metrics(self, solution: Array) -> dict[str, float]:
        shapes = Shapes.of(solution, self.bench.language.arities)
        return {"size": int(shapes.sizes[0]), "depth": int(shapes.heights[0])}

    def recommended(self, encoding: str) -> dict[str, Any]:
        from engine.settings.methods import METHODS

        return {"algorithm": {"method": "gp", **METHODS["gp"].algorithm(encoding)}}


class Program(TreeProblem):
    """A problem with a fixed language, and no data to split."""

    parsimony: Annotated[float, parsimony_of("What each node adds to the cost.", "0 to 0.1")] = 0.0

    @cached_property
    def bench(self) -> Workbench:
        return Workbench(self.language())

    def language(self) -> Language:
        raise NotImplementedError

    def costs(self, errors: Array, sizes: Array) -> Array:
        return errors + self.parsimony * sizes

    def optimum(self) -> Optimum | None:
        return None if self.parsimony else Optimum(0, np.empty((0, 1)))


def function_names(given: Any, known: Mapping[str, Symbol]) -> str:
    """From "+ - * sqrt" or a list: the same in the order of `known`, which fixes their numbers."""
    words = re.findall(
        r"\w+|[^\w\s,;]", " ".join(map(str, given)) if isinstance(given, list) else str(given)
    )
    names = {_SYNONYMS.get(word.lower(), word.lower()) for word in words}
    for name in sorted(names - known.keys()):
        raise SettingError("functions", f'has "{name}", which is not known; {suggest(name, known)}')
    if not names:
        raise SettingError("functions", f"needs at least one of {' '.join(known)}.")
    return " ".join(name for name in known if name in names)
