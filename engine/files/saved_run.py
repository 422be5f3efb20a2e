"""A saved run: every branch, with its settings and its past."""

from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from engine import limits
from engine.analysis.statistics import ROW
from engine.computer import fingerprint
from engine.files.archive import Archive, opened, stored_settings, write_archive
from engine.history import Checkpoint, History, shelved
from engine.population import Array
from engine.progress import Progress, silently
from engine.replay import Replay
from engine.snapshot import Snapshot
from engine.timeline import Branch, Timeline

FORMAT = 1

_HISTORY_BYTES = 64_000_000  # for each branch


class _Entry(BaseModel, strict=True, allow_inf_nan=False, defer_build=True):
    """What run.json says of a branch."""

    letter: str = Field(pattern=f"^[{ascii_uppercase}]$")
    name: str = Field(max_length=limits.NAME_CHARACTERS)
    fork: int | None = Field(ge=0, le=limits.GENERATIONS)
    pinned: bool
    generations: int = Field(ge=0, le=limits.GENERATIONS)
    stride: int = Field(ge=1, le=2 * limits.GENERATIONS)
    seconds: float = Field(ge=0)
    computers: list[str]
    settings: dict[str, Any]
    plan: dict[str, Any] | None = None


def save_run(
    timeline: Timeline, path: Path, progress: Progress = silently, budget: int = _HISTORY_BYTES
) -> None:
    branches = [branch.within(budget) for branch in timeline.branches]
    index = {
        "current": timeline.current.letter,
        "branches": [_entry(branch).model_dump() for branch in branches],
        "cover": timeline.cover.model_dump(),
    }
    arrays = {
        f"{branch.letter}/{name}": array
        for branch in branches
        for name, array in _arrays(branch.snapshot).items()
    }
    write_archive(path, "run", FORMAT, index, arrays, progress)


def open_run(path: Path, progress: Progress = silently) -> Timeline:
    with opened(path, "run", FORMAT) as archive:
        entries = [_Entry.model_validate(entry) for entry in archive.index["branches"]]
        letters = [entry.letter for entry in entries]
        if len(set(letters)) < len(letters):
            raise ValueError("two branches have one letter")
        branches = tuple(_read_branch(archive, entry, progress) for entry in entries)
        current = branches[letters.index(archive.index["current"])]
        return Timeline(branches, current, cover=archive.cover)


def _entry(branch: Branch) -> _Entry:
    snapshot = branch.snapshot
    settings, plan = snapshot.settings.spelled_out(), branch.plan.spelled_out()
    return _Entry(
        letter=branch.letter,
        name=branch.name,
        fork=branch.fork,
        pinned=branch.pinned,
        generations=snapshot.number,
        stride=snapshot.history.stride,
        seconds=snapshot.seconds,
        computers=[*snapshot.elsewhere, fingerprint()],
        settings=settings,
        plan=None if plan == settings else plan,
    )


def _arrays(snapshot: Snapshot) -> dict[str, Array]:
    arrays = {"log": snapshot.log, "champion": snapshot.champion}
    history, last = snapshot.history, shelved([snapshot.latest])
    for name, shelf in history.shelves.items():
        # The last generation comes last, whether or not it falls on the stride.
        before = shelf[: -(-snapshot.number // history.stride), 0]
        arrays[name] = np.concatenate((before, np.zeros_like(shelf[:1, 0])))
        arrays[name][-1, : last[name].shape[2]] = last[name][0, 0]
    return arrays


def _read_branch(archive: Archive, entry: _Entry, progress: Progress) -> Branch:
    def read(name: str, kind: Any, *shape: int) -> Array:
        progress(0)
        return archive.array(f"{entry.letter}/{name}", kind, *shape)

    settings, last = stored_settings(entry.settings), entry.generations
    setup = settings.setup(settings.algorithm_after(last))
    kept, genome = -(-last // entry.stride) + 1, setup.genome
    shelves = {
        "genes": read("genes", genome.dtype, kept, setup.size, genome.width)[:, None],
        "score": read("score", float, kept, setup.size)[:, None],
        "brood": read("brood", float, kept, setup.litter)[:, None],
    }
    if settings.algorithm.mutation.carries_steps:
        shelves["steps"] = read("steps", float, kept, setup.size, genome.width)[:, None]
    log, champion = read("log", ROW, last + 1), read("champion", genome.dtype, genome.width)
    if not (
        _is_sound(shelves, log) and genome.admits(shelves["genes"]) and genome.admits(champion)
    ):
        raise ValueError("no run could have given these")
    end = Checkpoint.at({name: shelf[-1:].copy() for name, shelf in shelves.items()}, 0)
    history = History(shelves, last + 1, entry.stride, {last: end})
    snapshot = Snapshot(
        settings=settings,
        setup=setup,
        latest=Replay(settings, history).one(last, progress),
        log=log,
        champion=champion,
        history=history,
        stop_reason=settings.stop.reason(log, settings.problem.maximizes, entry.seconds),
        seconds=entry.seconds,
        elsewhere=tuple(each for each in entry.computers if each != fingerprint()),
    )
    plan = settings if entry.plan is None else stored_settings(entry.plan)
    return Branch(snapshot, plan, entry.letter, entry.name, entry.fork, entry.pinned)


def _is_sound(shelves: dict[str, Array], log: Array) -> bool:
    """What the rest of the program relies on. Whether the results are true is for `verify`."""
    numbers = np.arange(len(log))
    return bool(
        (log["generation"] == numbers).all()
        and ((log["stall"] >= 0) & (log["stall"] <= numbers)).all()
        and all((shelf < np.inf).all() for shelf in shelves.values())
    )
