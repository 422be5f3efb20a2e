"""What was handed in, and in whose folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from engine.files.archive import is_report
from engine.marking.unpacking import Find, Unpacker
from engine.wording import listed


@dataclass(frozen=True, eq=False)
class HandIn:
    file: str  # the path that was given, and the way on from there
    name: str  # as much of that as tells it from the others
    folder: str  # the student's; empty if it lies loose
    path: Path | None = None  # of an .evo file, whatever it came in
    fault: str = ""  # why there is none

    @property
    def short(self) -> str:
        """Without what Moodle adds to every student's name."""
        return re.sub(r"_\d+_assignsubmission_file_?(?=/|$)", "", self.name)

    @cached_property
    def is_report(self) -> bool:
        return is_report(Path(self.file))


@dataclass
class Pile:
    hand_ins: list[HandIn] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # loose files, which may be all someone sent
    has_folders: bool = False  # whether a folder or a zip was given


def gather(paths: Sequence[Path], store: Path) -> Pile:
    """Whatever has to be unpacked goes into `store`, which must be an empty folder."""
    unpacker, pile, paths = Unpacker(store), Pile(), list(dict.fromkeys(paths))
    for path, name in zip(paths, _short_names(paths), strict=True):
        first, *finds = unpacker.search(path)
        if first.is_folder:
            pile.has_folders = True
            prefix = f"{name}/" if len(paths) > 1 else ""
            hand_ins = list(_in_class(path, prefix, finds, pile.others))
            pile.hand_ins += hand_ins or [HandIn(str(path), name, "", fault=_lack(finds))]
        else:  # whatever is asked for by name gets an answer
            found = None if first.fault else first.path or path
            pile.hand_ins.append(HandIn(str(path), name, "", found, first.fault))
    return pile


def _in_class(root: Path, prefix: str, finds: list[Find], others: list[str]) -> Iterator[HandIn]:
    """Each folder or zip at the top is a student's, but for one that merely wraps the rest."""
    level = 0
    while len(folders := _folders(finds, level)) == 1 and any(map(_is_ours, finds)):
        if any(_is_ours(find) and len(find.place) == level + 1 for find in finds):
            break
        level += 1
    groups: dict[str, list[Find]] = defaultdict(list)
    for find in sorted(finds, key=lambda find: [*map(_in_order, find.place)]):
        if len(find.place) > level:
            groups[find.place[level]].append(find)
    for top, group in groups.items():
        folder = str(root.joinpath(*group[0].place[: level + 1])) if top in folders else ""
        ours = list(filter(_is_ours, group))
        for find in ours:
            name = prefix + "/".join(find.place[level:])
            yield HandIn(str(root.joinpath(*find.place)), name, folder, find.path, find.fault)
        if folder and not ours:
            yield HandIn(folder, prefix + top, folder, fault=_lack(group))
        elif not ours:
            others.append(prefix + top)


def _folders(finds: list[Find], level: int) -> set[str]:
    return {find.place[level] for find in finds if len(find.place) + find.is_folder > level + 1}


def _is_ours(find: Find) -> bool:
    return bool(find.path or find.fault)


def _lack(finds: list[Find]) -> str:
    names = [find.place[-1] for find in finds if not find.is_folder]
    if not names:
        return "it is empty"
    return f"it holds no saved run, experiment or report, only {listed(names, 'other files')}"


def _in_order(name: str) -> list[str]:
    """So that 2 comes before 10."""
    return [x.zfill(20) if x.isdigit() else x for x in re.split(r"(\d+)", name.casefold())]


def _short_names(paths: list[Path]) -> list[str]:
    """Without the folders that all have in common."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]  # noqa: PTH100 (keeps links)
    shared = 0
    for column in zip(*(each[:-1] for each in parts), strict=False):
        if len(set(column)) > 1:
            break
        shared += 1
    return ["/".join(each[shared:]) for each in parts]
