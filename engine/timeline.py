"""Runs side by side: the branches of one run, and other runs that were pinned for comparison."""

from dataclasses import dataclass, field, replace
from itertools import count

from engine.cover import Cover
from engine.settings import Settings
from engine.snapshot import Snapshot

_SERIALS = count(1)


@dataclass(frozen=True, eq=False)
class Branch:
    """A whole run, from generation 0, even where it shares its past with another."""

    snapshot: Snapshot  # at its latest generation
    plan: Settings  # what it would start again with
    letter: str = "A"
    name: str = ""
    fork: int | None = None  # the generation at which it left another
    pinned: bool = False
    serial: int = field(default_factory=lambda: next(_SERIALS))

    @property
    def title(self) -> str:
        if self.name:
            return f"{self.name} ({self.letter})"
        return f"{'Run' if self.fork is None else 'Branch'} {self.letter}"

    def renewed(self) -> "Branch":
        """With a serial of its own, since it may now go another way than it did before."""
        return replace(self, serial=next(_SERIALS))

    def within(self, budget: int) -> "Branch":
        history = self.snapshot.history.within(budget)
        return replace(self, snapshot=replace(self.snapshot, history=history))


@dataclass(frozen=True, eq=False)
class Timeline:
    branches: tuple[Branch, ...]
    current: Branch  # the one of them that is being shown
    was_deleted: bool = False  # from among other branches, which it is to rejoin
    cover: Cover = field(default_factory=Cover)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Timeline":
        branch = Branch(snapshot, snapshot.settings)
        return cls((branch,), branch)

    @property
    def head(self) -> Snapshot:
        """The current branch, at its latest generation."""
        return self.current.snapshot

    def having(self, snapshot: Snapshot) -> "Timeline":
        """With the current branch brought up to date."""
        current = replace(self.current, snapshot=snapshot)
        branches = tuple(current if b is self.current else b for b in self.branches)
        return Timeline(branches, current, cover=self.cover)

    def comparable(self) -> list[Branch]:
        """The branches whose fitness means the same as the current one's."""
        problem = self.head.settings.problem
        return [b for b in self.branches if b.snapshot.settings.problem.same_as(problem)]
