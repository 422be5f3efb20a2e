"""Working out a tree's value, for all the rows of a table at once."""

from collections.abc import Sequence
from threading import local
from typing import Any

import numpy as np

from engine.population import Array
from engine.trees.language import Language, Nodes

_BYTES, _VALUES = 96_000_000, 10_000  # after which what has not been used again is forgotten

_memory = local()  # each thread has one, for the machine that it used last


class Machine:
    """It holds the inputs. Relatives share most of their subtrees, so it remembers their values."""

    def __init__(
        self, language: Language, columns: Sequence[Array], rows: int, number: type = np.float64
    ) -> None:
        self.number, self.rows = number, rows
        self.columns = [each.astype(number) if each.dtype == float else each for each in columns]
        self._acts = [symbol.act for symbol in language.symbols]
        self._arities: list[int] = language.arities.tolist()
        self._room = min(_VALUES, _BYTES // (max(1, rows) * np.dtype(number).itemsize))

    def run_all(self, trees: Sequence[Nodes], kind: Any = None) -> Array:
        """Their values (trees, rows)."""
        values = np.empty((len(trees), self.rows), kind or self.number)
        if getattr(_memory, "owner", None) is not self:
            _memory.owner, _memory.known, _memory.older = self, {}, {}
        with np.errstate(all="ignore"):
            for row, nodes in enumerate(trees):
                if len(_memory.known) > self._room:
                    _memory.known, _memory.older = {}, _memory.known
                values[row] = self._run(nodes, _memory.known, _memory.older)
        return values

    def _run(self, nodes: Nodes, known: dict[object, Any], older: dict[object, Any]) -> Any:
        """An array with an entry for each row, or just one value if the tree reads no input.

        Read backwards, every node comes after its children, whose values are then on the stack.
        Those are all held in `known`, so their identities can stand for their subtrees.
        """
        acts, arities, recall = self._acts, self._arities, known.get
        stack: list[Any] = []
        push, pop = stack.append, stack.pop
        key: object
        operands: Sequence[Any]
        for node in reversed(nodes):
            if not (arity := arities[node]):
                key, operands = node, (self,)
            elif arity == 2:  # spelled out, as it is by far the commonest
                operands = pop(), pop()
                key = node, id(operands[0]), id(operands[1])
            else:
                operands = stack[: -arity - 1 : -1]
                del stack[-arity:]
                key = node, *map(id, operands)
            if (value := recall(key)) is None:
                value = known[key] = older[key] if key in older else acts[node](*operands)
            push(value)
        return pop()
