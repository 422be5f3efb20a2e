"""What the commands share: options, the folder to write to, progress and Ctrl+C."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine import limits
from engine.cover import Cover
from engine.errors import InputError
from engine.files.grid import read_content
from engine.files.output import check_writable
from engine.files.settings_file import parse_assignment
from engine.problems.child import stop_children
from engine.progress import Progress

INTERRUPTED = 130


def values_from(assignments: Sequence[str], seed: int | None) -> dict[str, Any]:
    """What --set and --seed say, by dotted key."""
    return dict(map(parse_assignment, assignments)) | ({} if seed is None else {"seed": seed})


def cover_from(old: Cover, author: str | None, notes: Path | None) -> Cover:
    """What --author and --notes say, over what a saved file had."""
    text = old.notes if notes is None else read_content(notes)
    try:
        name = old.author if author is None else author.strip()
        return Cover.model_validate({"author": name, "notes": text})
    except ValueError:
        raise InputError(
            f"--author takes up to {limits.NAME_CHARACTERS} characters, and --notes a file of "
            f"plain text with up to {limits.NOTES_CHARACTERS:,}."
        ) from None


def prepare(paths: list[Path], force: bool) -> None:
    """Fail now, rather than after a long run."""
    for path in paths:
        try:
            if path.exists() and not force:
                raise InputError(f"{path} exists; choose another --out, or add --force.")
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = str(error.strerror).lower()
            raise InputError(f"Cannot make the folder {path.parent}: {reason}.") from None
        check_writable(path)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    from tqdm import tqdm

    def show(done: float) -> None:
        bar.update(max(0, round(100 * done) - bar.n))

    with tqdm(total=100, desc=label, unit="%", delay=1, leave=False) as bar:
        yield show


@contextmanager
def interruptions() -> Iterator[list[Any]]:
    """Collects presses of Ctrl+C, so that the run ends between generations and is not lost."""
    presses: list[Any] = []

    def note(number: int, _: object) -> None:
        presses.append(number)
        stop_children()  # the user's own code may never return

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, usual)
