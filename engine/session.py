"""All that a user has open: some branches, a place in one of them, and the runs before those."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from engine import limits
from engine.cover import Cover
from engine.errors import InputError
from engine.progress import Progress, silently
from engine.run import Run
from engine.settings import Settings, Stop
from engine.settings.editing import edited
from engine.snapshot import Snapshot
from engine.timeline import Branch, Timeline

_RUNNING_BYTES = limits.HISTORY_BYTES * 3 // 4
_ASIDE_BYTES = limits.HISTORY_BYTES // 8  # for the other branches, and again for earlier runs
_EARLIER_RUNS, _EARLIER_UNRUN = 10, 5


class Session:
    """`progress` hears of any replaying that a request needs, and may cancel the request."""

    def __init__(self, start: Settings | Timeline, progress: Progress = silently) -> None:
        self.earlier: list[Timeline] = []  # latest first
        self._progress = progress
        self._branches: dict[int, Branch] = {}  # the current one's snapshot is out of date
        self._serial = 0
        self._run: Run
        self._cover: Cover  # that of the file that was opened
        self._place: int | None = None  # the generation being shown, if it is not the latest
        self._shown: Snapshot | None = None
        self.open(start)

    # Where we are

    @property
    def number(self) -> int:
        return self._run.number if self._place is None else self._place

    @property
    def finished(self) -> bool:
        return self._place is None and self._run.finished

    def timeline(self) -> Timeline:
        branches, current = tuple(self._branches.values()), self._branches[self._serial]
        timeline = Timeline(branches, current, cover=self._cover)
        return timeline.having(self._run.snapshot())

    def snapshot(self) -> Snapshot:
        """The current branch as it was at the generation being shown."""
        if self._place is None:
            return self._run.snapshot()
        if self._shown is None or self._shown.number != self._place:
            self._shown = self._run.snapshot().at(self._place, self._progress)
        return self._shown

    # Moving through time

    def seek(self, number: int) -> None:
        self._place = max(0, number) if max(0, number) < self._run.number else None

    def advance(self, most: int, seconds: float = 0) -> None:
        """Go on through the past, or else evolve, by up to `most` generations."""
        if self._place is None:
            self._run.advance(most, seconds)
        else:
            self.seek(self._place + most)

    def extend(self, generations: int | None = None) -> None:
        """Let a finished run go on. Its stopping rules would end it again, so they are dropped."""
        if self.finished:
            generations = generations or self._plan.stop.generations or 100
            self._run.stop_at(Stop(generations=min(self.number + generations, limits.GENERATIONS)))

    # Changing settings

    def edit(self, edits: Mapping[str, Any]) -> None:
        """Go on with new values at some dotted keys: in this run, a branch of it, or a new one."""
        old = self._run.settings.in_force(self.number)
        follows = old.algorithm.horizon and old.algorithm.horizon == old.stop.generations
        if follows and "stop.generations" in edits and not self._run.number:
            edits = {"algorithm.horizon": None, **edits}  # the run has not yet fixed it
        new = edited(old, edits)
        if "by_hand" in edits or not new.starts_like(old):
            old = old.model_copy(update={"stop": self._plan.stop})  # not those of an extension
            new = edited(old, edits)
            is_scheduled = self._plan.changes and "by_hand" not in edits
            self._begin_again(self._replanned(old, new) if is_scheduled else new)
            return
        plan = self._replanned(old, new)
        if new.algorithm != old.algorithm:
            if self._place is not None:
                self.fork()
            self._run.change(new.algorithm)
        if new.stop != old.stop:
            self._run.stop_at(new.stop)
        self._shown = None
        self._amend(self._serial, plan=plan)

    def restart(self) -> None:
        self._begin_again(self._plan)

    # Branches

    def fork(self) -> None:
        """Start a branch at the generation being shown. Left alone, it repeats the original."""
        self._add(Branch(self.snapshot(), self._plan, fork=self.number))

    def switch(self, serial: int) -> None:
        """Show another branch, at the same generation if we are in the past."""
        if serial != self._serial and serial in self._branches:
            place = self._place
            self._amend(self._serial, snapshot=self._run.snapshot())
            self._resume(self._branches[serial])
            self.seek(self.number if place is None else place)

    def rename(self, serial: int, name: str) -> None:
        self._amend(serial, name=" ".join(name.split())[: limits.NAME_CHARACTERS])

    def pin(self, serial: int, pinned: bool) -> None:
        self._amend(serial, pinned=pinned)

    def delete(self, serial: int) -> None:
        """Remove a branch, unless it is the last. It stays among the earlier runs."""
        others = [each for each in self._branches if each != serial]
        if others and serial in self._branches:
            (branch,) = (each for each in self.timeline().branches if each.serial == serial)
            self._remember(Timeline((branch,), branch, was_deleted=True))
            if serial == self._serial:
                self.switch(others[-1])
            del self._branches[serial]

    # Whole runs

    def open(self, start: Settings | Timeline) -> None:
        """Put a new or a saved run in the place of all the branches that are not pinned."""
        if isinstance(start, Settings):
            start = Timeline.of(Run(start, budget=0).snapshot())
        before = self.timeline() if self._branches else None
        present = before.branches if before else ()
        staying = [b for b in present if b.pinned and not _is_among(b, start.branches)]
        arrivals = [branch.renewed() for branch in self._lettered(list(start.branches), staying)]
        if before and _is_worth_keeping(before, start.current.plan):
            self._remember(before)
        self._branches = {branch.serial: branch for branch in (*staying, *arrivals)}
        self._cover = start.cover
        self._resume(arrivals[start.branches.index(start.current)])

    def recall(self, timeline: Timeline) -> None:
        if timeline.was_deleted:
            self._add(timeline.current.renewed())
        else:
            self.open(timeline)
        self.earlier = [each for each in self.earlier if each is not timeline]

    # How it is done

    @property
    def _plan(self) -> Settings:
        return self._branches[self._serial].plan

    def _begin_again(self, settings: Settings) -> None:
        cover = self._cover
        self.open(settings)
        self._cover = cover

    def _replanned(self, old: Settings, new: Settings) -> Settings:
        """The plan, with what was edited. Its schedule lasts until the algorithm is edited."""
        differing = {name: value for name, value in new if value != getattr(old, name)}
        plan = self._plan.model_copy(update=differing)
        return plan.changed(0, new.algorithm) if "algorithm" in differing else plan.fitted()

    def _amend(self, serial: int, **values: Any) -> None:
        if serial in self._branches:
            self._branches[serial] = replace(self._branches[serial], **values)

    def _add(self, branch: Branch) -> None:
        (branch,) = self._lettered([branch])
        self._branches = {each.serial: each for each in (*self.timeline().branches, branch)}
        self._resume(branch)

    def _resume(self, branch: Branch) -> None:
        self._run = Run(branch.snapshot, budget=_RUNNING_BYTES)
        self._serial, self._place, self._shown = branch.serial, None, None
        share = _ASIDE_BYTES // max(1, len(self._branches) - 1)
        self._branches = {
            serial: each.within(0 if serial == branch.serial else share)
            for serial, each in self._branches.items()
        }
        # It may take a grid search, which whoever draws the run should not have to wait for.
        branch.snapshot.settings.problem.optimum()

    def _lettered(self, new: list[Branch], beside: list[Branch] | None = None) -> list[Branch]:
        """Newcomers keep their letters, unless those are taken."""
        taken = {each.letter for each in (self._branches.values() if beside is None else beside)}
        if len(taken) + len(new) > limits.BRANCHES:
            raise InputError(f"There can be only {limits.BRANCHES} branches; delete one first.")
        used = taken | {branch.letter for branch in new}
        free = (letter for letter in ascii_uppercase if letter not in used)
        return [replace(b, letter=next(free)) if b.letter in taken else b for b in new]

    def _remember(self, timeline: Timeline) -> None:
        share = _ASIDE_BYTES // _EARLIER_RUNS // len(timeline.branches)
        branches = tuple(branch.within(share) for branch in timeline.branches)
        current = branches[timeline.branches.index(timeline.current)]
        earlier = [replace(timeline, branches=branches, current=current), *self.earlier]
        # Settings that were never run must not crowd out runs.
        runs = [each for each in earlier if _has_run(each)][:_EARLIER_RUNS]
        unrun = [each for each in earlier if not _has_run(each)][:_EARLIER_UNRUN]
        self.earlier = [each for each in earlier if each in runs or each in unrun]


def _has_run(timeline: Timeline) -> bool:
    replaced = (each for each in timeline.branches if timeline.was_deleted or not each.pinned)
    return any(branch.snapshot.number for branch in replaced)


def _is_worth_keeping(timeline: Timeline, successor: Settings) -> bool:
    """Whether replacing it would lose generations, or a problem or a population that was typed."""
    plan = timeline.current.plan
    same = plan.problem.same_as(successor.problem) and plan.by_hand == successor.by_hand
    return _has_run(timeline) or not (same or timeline.current.pinned)


def _is_among(branch: Branch, others: tuple[Branch, ...]) -> bool:
    """Whether it is arriving again: from the earlier runs, or from a file that it was saved in."""
    mine = branch.snapshot
    return any(
        (other.snapshot.number, other.name, other.pinned) == (mine.number, branch.name, True)
        and other.snapshot.settings.spelled_out() == mine.settings.spelled_out()
        for other in others
    )
