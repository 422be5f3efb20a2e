"""What the views for trees share."""

from typing import Any, ClassVar

from engine.population import Array
from engine.problems.trees import TreeProblem
from gui import theme as look
from gui.theme import Mark
from gui.views.base import OfProblem

TRAINING = Mark("Training", "population", "circle", 8)
TEST = Mark("Test", "flip", "ring", 8)

_MOST_POINTS = 1200


class OfTrees(OfProblem):
    """A view of one tree: that of the selected individual, or else the best so far."""

    subject: ClassVar[Any] = TreeProblem
    needs: ClassVar[str] = "This shows a run that evolves trees."

    @property
    def chromosome(self) -> Array:
        return self.frame.chromosome

    @property
    def who(self) -> str:
        selected = self.frame.selected
        return "The best so far" if selected is None else f"Individual {selected + 1:,}"

    @property
    def identity(self) -> object:
        """The same for as long as the picture would be."""
        return self.frame.run, self.chromosome.tobytes()


def some(count: int) -> slice:
    """As many rows as are worth a dot each."""
    return slice(0, count, 1 + count // _MOST_POINTS)


def class_marks(names: list[str]) -> list[Mark]:
    return [Mark(name[:20], look.series(index), "circle", 10) for index, name in enumerate(names)]
