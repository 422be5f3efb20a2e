"""What the window shows at one moment."""

from dataclasses import dataclass

from engine.analysis.schemata import Schema
from engine.analysis.walkthrough import Walkthrough
from engine.population import Array
from engine.settings import Settings
from engine.settings.methods import METHODS
from engine.snapshot import Snapshot
from engine.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Frame:
    timeline: Timeline
    snapshot: Snapshot  # the current branch, at the generation that is being shown
    playing: bool = False
    walkthrough: Walkthrough | None = None  # from here to the next generation, if it is wanted
    earlier: tuple[Timeline, ...] = ()  # the runs that can be brought back, latest first
    commands: int = 0  # how many the worker had carried out
    selected: int | None = None  # the place of the individual that the user clicked
    highlight: tuple[Schema, str] | None = None  # a schema to mark, and the role of its colour
    tentative: Settings | None = None  # while a slider is being dragged: what it would choose

    @property
    def run(self) -> int:
        """The same for every frame of one branch."""
        return self.timeline.current.serial

    @property
    def title(self) -> str:
        return self.snapshot.setup.problem.title

    @property
    def caption(self) -> str:
        snapshot = self.snapshot
        caption = (
            f"{snapshot.setup.problem.direction.capitalize()}; population {snapshot.setup.size:,}; "
            f"seed {snapshot.settings.seed}; generation {snapshot.number:,}"
        )
        if (method := snapshot.settings.algorithm_after(snapshot.number).method) != "ga":
            caption += f"; {METHODS[method].label}"
        if len(self.timeline.branches) > 1:
            caption += f"; {self.timeline.current.title}"
        return caption + "; approximate" * snapshot.approximate

    @property
    def head(self) -> Snapshot:
        return self.timeline.head

    @property
    def chromosome(self) -> Array:
        """The selected individual's, or else that of the best so far."""
        snapshot = self.snapshot
        return snapshot.champion if self.selected is None else snapshot.genes[self.selected]

    @property
    def is_past(self) -> bool:
        return self.snapshot.number < self.head.number
