"""Writing a file so that a failure leaves the old one whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from engine.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write to, which becomes `path` if all goes well."""
    with _drafting(path) as draft:
        yield draft
        draft.replace(path)


def check_writable(path: Path) -> None:
    """By trying, since permissions tell nothing of a full disk or a locked memory stick."""
    with _drafting(path) as draft:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder; choose another place.")
        draft.write_bytes(b"\0")


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{token_hex(4)}.part")
    try:
        yield draft
    except OSError as error:
        reason = str(error.strerror).lower()
        raise InputError(f"Cannot write {path}: {reason}; choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
