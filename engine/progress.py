"""How long work says how far it has got, and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

# Told the share of the work that is done. To cancel, it raises CancelledError.
Progress: TypeAlias = Callable[[float], None]


class CancelledError(Exception):
    pass


def silently(done: float) -> None:
    """For when nobody is watching."""


def part(progress: Progress, start: float, share: float) -> Progress:
    """For a share of the work, which begins when `start` of it is done."""
    return lambda done: progress(min(1, start + share * done))
