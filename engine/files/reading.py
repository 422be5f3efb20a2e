"""What holds for every file of settings or data that is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine import limits
from engine.errors import InputError, unreadable


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuses a file that is too large, and says why if it cannot be read."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path} is over the limit of {limits.FILE_BYTES // 10**6} MB.")
        yield
    except OSError as error:
        raise unreadable(path, error) from None
