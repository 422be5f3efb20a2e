"""Recordings inside gzip files, as Strava exports them, and zip files, as Garmin Connect does."""

from io import BytesIO
from pathlib import Path

from engine import limits
from engine.errors import InputError

_SUFFIXES = (".fit", ".tcx", ".gpx")

_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}


def unpack(path: Path, data: bytes) -> bytes | None:
    """The file inside; or None if this is no archive, or is a workbook."""
    try:
        if data.startswith(b"\x1f\x8b"):
            from gzip import GzipFile

            inside = GzipFile(fileobj=BytesIO(data)).read(limits.FILE_BYTES + 1)
        elif data.startswith(b"PK\x03\x04"):
            from zipfile import ZipFile

            archive = ZipFile(BytesIO(data))
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return None
            with archive.open(_only_recording(path, archive.namelist())) as file:
                inside = file.read(limits.FILE_BYTES + 1)
        else:
            return None
    except InputError:
        raise
    except Exception:  # each method of compression has errors of its own
        raise InputError(
            f"{path} is damaged, cut short or locked by a password; export it again."
        ) from None
    if len(inside) > limits.FILE_BYTES:
        raise InputError(f"{path} is over the limit of {limits.FILE_BYTES // 10**6} MB unpacked.")
    return inside


def _only_recording(path: Path, names: list[str]) -> str:
    found = [
        name
        for name in names
        if name.lower().endswith(_SUFFIXES) and not name.startswith("__MACOSX/")
    ]
    if len(found) != 1:
        raise InputError(
            f"{path} holds {len(found) or 'no'} FIT, TCX or GPX files; unpack it and choose one."
        )
    return found[0]
