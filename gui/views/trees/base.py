"""What the views for trees share."""

from typing import Any, ClassVar

from engine.population import Array
from engine.problems.trees import TreeProblem
from engine.settings import Settings
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark

TRAINING = Mark("Training", "population", "circle", 8)
TEST = Mark("Test", "flip", "ring", 8)

_MOST_POINTS = 1200


class OfTrees:
    """A view of one tree: that of the selected individual, or else the best so far."""

    subject: ClassVar[Any] = TreeProblem  # the problems that it applies to
    needs: ClassVar[str] = "This shows a run that evolves trees."
    opens_itself: ClassVar[bool] = True
    frame: Frame

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return isinstance(settings.problem, cls.subject)

    @property
    def chromosome(self) -> Array:
        snapshot, selected = self.frame.snapshot, self.frame.selected
        return snapshot.champion if selected is None else snapshot.genes[selected]

    @property
    def problem(self) -> Any:
        return self.frame.snapshot.setup.problem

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
