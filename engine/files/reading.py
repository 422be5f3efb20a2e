"""What holds for every file of settings or data that is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from locale import getencoding
from pathlib import Path

from engine import limits
from engine.errors import InputError, unreadable

# In order, for text with no byte-order mark. Guessing from the letters misreads short files.
_ENCODINGS = ["utf-8", getencoding(), "cp1252", "latin-1"]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuses a file that is too large, and says why if it cannot be read."""
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not the name of a file.")
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path} is over the limit of {limits.FILE_BYTES // 10**6} MB.")
        yield
    except OSError as error:
        raise unreadable(path, error) from None


def as_text(data: bytes) -> str | None:
    """With plain line ends, however it was saved; or None if it is not text."""
    text: str | None
    if data.isascii():  # as most files are, which need not wait for the import
        text = data.decode()
    else:
        from bs4 import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n").strip("\ufeff\x1a")
