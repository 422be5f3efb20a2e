"""Looking through folders, zips and reports for saved runs and experiments."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from shutil import copyfileobj
from typing import IO, TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from engine import limits
from engine.errors import InputError
from engine.files.archive import SUFFIX, embedded_in, is_report
from engine.progress import stop_if_asked

Place: TypeAlias = tuple[str, ...]  # the folders and zips that lead to a thing, and then its name

_DEEPEST = 4  # zips within zips
_MOST_UNPACKED = 10_000  # files
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}
_OTHER_PACKAGES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz")
_INDEXES = {"run.json", "experiment.json"}
_OFFICE = {"[Content_Types].xml", "mimetype"}  # such documents are zips too
_FAULTS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class Find:
    """A folder, or a file; with neither a path nor a fault, one that is not ours."""

    place: Place
    path: Path | None = None  # of an .evo file, whatever it is called
    fault: str = ""
    is_folder: bool = False


class Unpacker:
    """What it unpacks goes into `store` under a number, and never under the name that it had."""

    def __init__(self, store: Path) -> None:
        self._store, self._count, self._room = store, 0, limits.SAVED_RUN_BYTES

    def search(self, path: Path, place: Place = (), depth: int = 0) -> Iterator[Find]:
        """All that is in a folder or a zip, or else the file itself."""
        stop_if_asked()
        try:
            with _faults_told():
                if path.is_dir():
                    yield from self._in_folder(path, place)
                else:
                    yield from self._in_file(path, place, depth)
        except _FaultError as fault:
            yield Find(place, fault=str(fault))

    def _in_folder(self, folder: Path, place: Place) -> Iterator[Find]:
        paths = sorted(folder.iterdir())
        yield Find(place, is_folder=True)
        for path in paths:
            if _is_litter(path.name):
                continue
            # A link to a folder could lead in a circle, and a pipe would never be done.
            is_plain = path.is_file() or (path.is_dir() and not path.is_symlink())
            here = (*place, path.name)
            yield from self.search(path, here) if is_plain else [Find(here)]

    def _in_file(self, path: Path, place: Place, depth: int) -> Iterator[Find]:
        name = (place[-1] if place else path.name).lower()
        with path.open("rb") as file:
            is_zip = file.read(2) == b"PK"
        if name.endswith(_OTHER_PACKAGES) and not is_zip:
            raise _FaultError("only zips are looked into; unpack it first")
        if is_zip:
            yield from self._in_zip(path, place, depth)
        elif is_report(Path(name)):
            yield Find(place, self._in_report(path))
        elif name.endswith(".zip"):
            raise BadZipFile
        else:
            yield Find(place, path if name.endswith(SUFFIX) else None)

    def _in_zip(self, path: Path, place: Place, depth: int) -> Iterator[Find]:
        with ZipFile(path) as archive:
            names = set(archive.namelist())
            if names & _INDEXES:
                yield Find(place, self._as_evo(path))
            elif names & _OFFICE:
                yield Find(place)
            elif depth == _DEEPEST:
                raise _FaultError(f"it is within {_DEEPEST} other zips; unpack it first")
            else:
                yield Find(place, is_folder=True)
                for member in archive.infolist():
                    # Some zips from Windows have backslashes.
                    parts = [x for x in re.split(r"[/\\]", member.filename) if x.strip(".")]
                    if parts and not any(map(_is_litter, parts)):
                        yield from self._in_member(archive, member, (*place, *parts), depth)

    def _in_member(
        self, archive: ZipFile, member: ZipInfo, place: Place, depth: int
    ) -> Iterator[Find]:
        stop_if_asked()
        if member.filename.endswith(("/", "\\")):
            yield Find(place, is_folder=True)
            return
        name = place[-1].lower()
        is_wanted = name.endswith((SUFFIX, ".zip", *_OTHER_PACKAGES)) or is_report(Path(name))
        try:
            with _faults_told(), _opened(archive, member) as source:
                if not (is_wanted or source.read(2) == b"PK"):
                    yield Find(place)
                    return
                source.seek(0)
                path = self._keep(source, member.file_size)
        except _FaultError as fault:
            yield Find(place, fault=str(fault) if is_wanted else "")
            return
        finds = list(self.search(path, place, depth + 1))
        if all(find.path != path for find in finds):
            path.unlink()
            self._room += member.file_size
        yield from finds

    def _in_report(self, path: Path) -> Path | None:
        _check_size(path.stat().st_size)
        data = embedded_in(path)
        return None if data is None else self._keep(BytesIO(data), len(data))

    def _as_evo(self, path: Path) -> Path:
        """Under a report's name, it would be read as one."""
        if not is_report(path):
            return path
        with path.open("rb") as source:
            return self._keep(source, path.stat().st_size)

    def _keep(self, source: IO[bytes], size: int) -> Path:
        _check_size(size)
        if size > self._room or self._count == _MOST_UNPACKED:
            most = f"{limits.SAVED_RUN_BYTES / 1e9:g} GB or {_MOST_UNPACKED:,} files"
            raise _FaultError(f"no more than {most} are unpacked at once; mark it by itself")
        self._count, self._room = self._count + 1, self._room - size
        path = self._store / f"hand-in-{self._count}{SUFFIX}"
        with path.open("wb") as target:
            copyfileobj(source, target)
        return path


class _FaultError(InputError):
    """Why one file cannot be looked into. The search goes on."""


@contextmanager
def _faults_told() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _FaultError(f"it cannot be read: {str(error.strerror or error).lower()}") from None
    except _FAULTS:
        raise _FaultError("it is damaged or cut short; ask for it again") from None


def _opened(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise _FaultError("it is locked with a password; unpack it first")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
        raise _FaultError("it is compressed in an unusual way; unpack it first")
    return archive.open(member)


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise _FaultError(f"it is over the limit of {limits.FILE_BYTES // 10**6} MB")


def _is_litter(name: str) -> bool:
    is_hidden = name.startswith(".") and not name.lower().endswith(SUFFIX)
    return is_hidden or name.startswith(("._", "~$")) or name.lower() in _LITTER
