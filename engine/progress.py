"""How long work says how far it has got, and is cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from engine.errors import InputError

# Told the share of the work that is done. To cancel, it raises CancelledError.
Progress: TypeAlias = Callable[[float], None]


class CancelledError(Exception):
    pass


def silently(done: float) -> None:
    """For when nobody is watching."""


def part(progress: Progress, start: float, share: float) -> Progress:
    """For a share of the work, which begins when `start` of it is done."""
    return lambda done: progress(min(1, start + share * done))


class StoppedError(InputError):
    """The user has stopped a generation in the middle. It is as if it had not begun."""


_should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=lambda: False)


@contextmanager
def minding(should_stop: Callable[[], bool]) -> Iterator[None]:
    """Within this, operators that can take long ask now and then whether to give up."""
    token = _should_stop.set(should_stop)
    try:
        yield
    finally:
        _should_stop.reset(token)


def stop_if_asked() -> None:
    if _should_stop.get()():
        raise StoppedError("It was stopped.")
