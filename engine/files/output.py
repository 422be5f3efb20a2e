"""Writing a file so that a failure leaves the old one whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from engine.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write to, which becomes `path` if all goes well."""
    draft = path.with_name(f".{token_hex(4)}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise InputError(f"Cannot write {path}: {reason}; choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
