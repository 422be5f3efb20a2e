"""An .evo file: a zip of JSON and .npy arrays. It is data through and through."""

import json
import re
import zlib
from base64 import b64decode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Literal, TypeAlias
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, read_array, write_array_header_1_0

from engine import __version__, limits
from engine.cover import Cover
from engine.errors import InputError, SettingError, unreadable
from engine.files.output import replacing
from engine.files.reading import reading
from engine.population import Array
from engine.progress import Progress, part
from engine.settings import Settings, resolve

Content: TypeAlias = Literal["run", "experiment"]

SUFFIX = ".evo"
EMBEDDED = "data:application/vnd.evolectern+zip;base64,"

_BYTES_AT_ONCE = 2**20
_CURES = {"run": "delete some branches, then save", "experiment": "export it as CSV instead"}

# What zipfile, json, numpy and pydantic raise for a file that is not as we wrote it.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, SyntaxError, TokenError, OverflowError),
)


@dataclass(frozen=True)
class Archive:
    index: dict[str, Any]
    _zip: ZipFile

    @property
    def cover(self) -> Cover:
        return Cover.model_validate(self.index.get("cover", {}))

    def array(self, name: str, kind: Any, *shape: int | None) -> Array:
        """One that must have this type and shape. None stands for any length."""
        with self._zip.open(f"{name}.npy") as member:
            array = read_array(member, allow_pickle=False)
        if any(due not in (None, found) for due, found in zip(shape, array.shape, strict=True)):
            raise ValueError(f"{name} has the wrong shape")
        return array.astype(kind, casting="equiv", order="C", copy=False)


def write_archive(
    path: Path,
    content: Content,
    format: int,
    index: dict[str, Any],
    arrays: Mapping[str, Array],
    progress: Progress,
) -> None:
    heading = {"kind": f"evolectern {content}", "format": format, "program": __version__}
    text = json.dumps(heading | index, indent=1, allow_nan=False)
    total = sum(array.nbytes + 1000 for array in arrays.values()) + len(text)
    if total > limits.SAVED_RUN_BYTES:
        raise InputError(f"This {content} is {_over_the_limit(total)}; {_CURES[content]}.")
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(f"{content}.json", text)
        done = 0
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                _write_array(member, array, part(progress, done / total, array.nbytes / total))
            done += array.nbytes


@contextmanager
def opened(path: Path, content: Content, format: int) -> Iterator[Archive]:
    """Whatever goes wrong while it is read is told as a fault of the file."""
    try:
        with _zip_in(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > limits.SAVED_RUN_BYTES:
                raise InputError(f"{path} unpacks to {_over_the_limit(size)}.")
            yield Archive(_read_index(archive, path, content, format), archive)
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


def holds(path: Path, content: Content) -> bool:
    with suppress(*_DAMAGE), _zip_in(path) as archive:
        return f"{content}.json" in archive.namelist()
    return False


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def embedded_in(report: Path) -> bytes | None:
    """A report holds its .evo file, as a link to download."""
    found = re.search(re.escape(EMBEDDED).encode() + rb"([\w+/=]*)", report.read_bytes())
    return b64decode(found[1]) if found else None


def _zip_in(path: Path) -> ZipFile:
    if not is_report(path):
        return ZipFile(path)
    with reading(path):
        data = embedded_in(path)
    return ZipFile(BytesIO(data or b""))


def stored_settings(data: dict[str, Any]) -> Settings:
    if isinstance(data["problem"], dict) and "file" in data["problem"]:
        raise ValueError("a saved file holds its input, and reads no other")
    return resolve(data)


def _write_array(member: IO[bytes], array: Array, progress: Progress) -> None:
    """As numpy.save does, but a piece at a time."""
    array = np.ascontiguousarray(array)
    write_array_header_1_0(member, header_data_from_array_1_0(array))
    data = array.reshape(-1).view(np.uint8)
    for start in range(0, len(data), _BYTES_AT_ONCE):
        progress(start / len(data))
        member.write(data[start : start + _BYTES_AT_ONCE].data)


def _read_index(archive: ZipFile, path: Path, content: Content, format: int) -> dict[str, Any]:
    names, name = archive.namelist(), f"{content}.json"
    if name not in names and "experiment.json" in names:
        raise InputError(f"{path} is an experiment, not a run; use `evolectern experiment`.")
    index = json.loads(archive.read(name)) if name in names else None
    if not isinstance(index, dict) or index.get("kind") != f"evolectern {content}":
        raise _foreign(path)
    if index["format"] > format:
        raise InputError(f"{path} was saved by a newer Evolectern; upgrade this one to open it.")
    return index


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not a run that Evolectern saved.")


def _over_the_limit(size: int) -> str:
    return f"{ceil(size / 1e8) / 10} GB, and the limit is {limits.SAVED_RUN_BYTES / 1e9:g} GB"
