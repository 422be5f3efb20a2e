"""Mistakes in what the user gave us, each told in one sentence."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """Bad input. The message names the cause and the cure."""


class SettingError(InputError):
    """A bad value at a dotted key. `position` points into the value, if that is a formula."""

    def __init__(self, key: str, reason: str, position: int | None = None) -> None:
        super().__init__(key, reason, position)
        self.key, self.reason, self.position = key, reason, position

    def __str__(self) -> str:
        return f"{self.key}: {self.reason}"

    def inside(self, table: str) -> "SettingError":
        return SettingError(f"{table}.{self.key}".strip("."), self.reason, self.position)


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {str(error.strerror).lower()}.")


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    if nearest := get_close_matches(word, known, n=1):
        return f'did you mean "{nearest[0]}"?'
    return f"choose from {', '.join(known)}." if known else "leave it out."
