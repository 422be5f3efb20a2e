"""What the window shows at one moment."""

from dataclasses import dataclass

from engine.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Frame:
    snapshot: Snapshot
    run: int = 0  # the same for every frame of one run
    playing: bool = False
    selected: int | None = None  # the place of the individual that the user clicked
    earlier: tuple[tuple[int, str], ...] = ()  # the runs that can be brought back, latest first
    commands: int = 0  # how many the worker had carried out
