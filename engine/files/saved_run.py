"""A saved run (.evo): a zip of JSON and .npy arrays. It is data through and through."""

import json
import zlib
from pathlib import Path
from string import ascii_uppercase
from tokenize import TokenError
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, read_array, write_array_header_1_0
from pydantic import BaseModel, Field

from engine import __version__, limits
from engine.analysis.statistics import ROW
from engine.computer import fingerprint
from engine.errors import InputError, SettingError, unreadable
from engine.files.output import replacing
from engine.history import Checkpoint, History, shelved
from engine.population import Array
from engine.progress import Progress, part, silently
from engine.replay import Replay
from engine.settings import Settings, resolve
from engine.snapshot import Snapshot
from engine.timeline import Branch, Timeline

FORMAT = 1
SUFFIX = ".evo"

_KIND, _INDEX = "evolectern run", "run.json"
_HISTORY_BYTES = 64_000_000  # for each branch
_BYTES_AT_ONCE = 2**20

# What zipfile, json, numpy and pydantic raise for a file that is not as we wrote it.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, KeyError, TypeError, SyntaxError, TokenError, OverflowError),
)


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
        "kind": _KIND,
        "format": FORMAT,
        "program": __version__,
        "current": timeline.current.letter,
        "branches": [_entry(branch).model_dump() for branch in branches],
    }
    arrays = {
        f"{branch.letter}/{name}.npy": array
        for branch in branches
        for name, array in _arrays(branch.snapshot).items()
    }
    text = json.dumps(index, indent=1, allow_nan=False)
    total = sum(array.nbytes + 1000 for array in arrays.values()) + len(text)
    if total > limits.SAVED_RUN_BYTES:
        raise InputError(f"These branches are {_over_the_limit(total)}; delete some, then save.")
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, text)
        done = 0
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                _write_array(member, array, part(progress, done / total, array.nbytes / total))
            done += array.nbytes


def open_run(path: Path, progress: Progress = silently) -> Timeline:
    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > limits.SAVED_RUN_BYTES:
                raise InputError(f"{path} unpacks to {_over_the_limit(size)}.")
            index = _read_index(archive, path)
            entries = [_Entry.model_validate(entry) for entry in index["branches"]]
            letters = [entry.letter for entry in entries]
            if len(set(letters)) < len(letters):
                raise ValueError("two branches have one letter")
            branches = tuple(_read_branch(archive, entry, progress) for entry in entries)
            return Timeline(branches, branches[letters.index(index["current"])])
    except SettingError as error:
        raise InputError(f"{path} is damaged: in its settings, {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error) from None
    except _DAMAGE:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise _foreign(path) from None
        raise InputError(
            f"{path} is damaged or cut short; copy it again from where it was saved."
        ) from None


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


def _write_array(member: IO[bytes], array: Array, progress: Progress) -> None:
    """As numpy.save does, but a piece at a time."""
    array = np.ascontiguousarray(array)
    write_array_header_1_0(member, header_data_from_array_1_0(array))
    data = array.reshape(-1).view(np.uint8)
    for start in range(0, len(data), _BYTES_AT_ONCE):
        progress(start / len(data))
        member.write(data[start : start + _BYTES_AT_ONCE].data)


def _read_index(archive: ZipFile, path: Path) -> dict[str, Any]:
    index = json.loads(archive.read(_INDEX)) if _INDEX in archive.namelist() else None
    if not isinstance(index, dict) or index.get("kind") != _KIND:
        raise _foreign(path)
    if index["format"] > FORMAT:
        raise InputError(f"{path} was saved by a newer Evolectern; upgrade this one to open it.")
    return index


def _read_branch(archive: ZipFile, entry: _Entry, progress: Progress) -> Branch:
    def read(name: str, kind: Any, *shape: int) -> Array:
        progress(0)
        with archive.open(f"{entry.letter}/{name}.npy") as member:
            array = read_array(member, allow_pickle=False)
        if array.shape != shape:
            raise ValueError(f"{name} has the wrong shape")
        return array.astype(kind, casting="equiv", order="C", copy=False)

    settings, last = _settings(entry.settings), entry.generations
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
    plan = settings if entry.plan is None else _settings(entry.plan)
    return Branch(snapshot, plan, entry.letter, entry.name, entry.fork, entry.pinned)


def _settings(data: dict[str, Any]) -> Settings:
    if "file" in data["problem"]:
        raise ValueError("a saved run holds its input, and reads no other file")
    return resolve(data)


def _is_sound(shelves: dict[str, Array], log: Array) -> bool:
    """What the rest of the program relies on. Whether the results are true is for `verify`."""
    numbers = np.arange(len(log))
    return bool(
        (log["generation"] == numbers).all()
        and ((log["stall"] >= 0) & (log["stall"] <= numbers)).all()
        and all((shelf < np.inf).all() for shelf in shelves.values())
    )


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not a run that Evolectern saved.")


def _over_the_limit(size: int) -> str:
    return f"{size / 1e9:.1f} GB, and the limit is {limits.SAVED_RUN_BYTES / 1e9:g} GB"
