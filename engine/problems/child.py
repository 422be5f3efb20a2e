"""Running the user's code in child processes, where it can crash or be stopped without harm.

A child is no sandbox: it has all the user's rights, so none starts without their agreement.
"""

import atexit
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.population import Array
from engine.problems import child_main
from engine.problems.child_main import GREETING, Message, receive, send
from engine.progress import StoppedError
from engine.trust import require_trust

MOST_CHILDREN = 4
_GLANCE = 0.05  # seconds; Windows attends to Ctrl+C only between waits

# A child that is stuck inside C cannot notice that we have died. So a second, idle process waits
# for its pipe from us to close, as the system sees to however we end, and then kills the child.
_GUARD = "import contextlib, os\nos.read(0, 1)\nwith contextlib.suppress(OSError): os.kill({}, 9)"


@dataclass(frozen=True)
class Function:
    """The `fitness` of some code, and how to call it."""

    name: str
    code: str
    spreads: bool  # whether it takes an argument for each variable, or one array of them all
    vectorized: bool

    def __call__(self, solutions: Array, forgiving: bool = False, seconds: float = inf) -> Array:
        """The fitness (individuals,) of solutions (individuals, variables).

        If `forgiving`, prints are dropped and an individual that raises an exception is NaN.
        Raises UntrustedError; StoppedError, also after `seconds`; or else InputError.
        """
        require_trust(self.name, self.code)
        request = {
            "shape": solutions.shape,
            "spreads": self.spreads,
            "vectorized": self.vectorized,
            "forgiving": forgiving,
        }
        with _turn(self) as child:
            answer = child.ask(self, request, solutions.astype(float).tobytes(), seconds)
        return np.frombuffer(answer).copy()

    def stopped(self) -> StoppedError:
        return StoppedError(
            f"{self.name} was stopped before it answered; look for an endless loop."
        )

    def failed(self, reason: str, line: int | None) -> InputError:
        lines = re.split(r"\r\n?|\n", self.code)  # splitlines() knows more breaks than Python does
        if not line or line > len(lines):
            return InputError(f"{self.name}: {reason}")
        return InputError(f"{self.name}, line {line}, `{lines[line - 1].strip()[:100]}`: {reason}")


def stop_children() -> None:
    """End every call that is under way. It takes no lock, so a signal handler may call it."""
    for call in _calls.copy():
        call.is_stopped = True
        if child := call.child:
            child.kill()


def busy_seconds() -> float:
    """How long the longest current call has lasted, or 0 if there is none."""
    return max((monotonic() - call.began for call in _calls.copy()), default=0.0)


class _Child:
    """One process, for one caller at a time."""

    def __init__(self) -> None:
        if getattr(sys, "frozen", False):  # a bundle has no scripts, and of Python's flags only -c
            serve, bare = ["-c", f"from {child_main.__name__} import main; main()"], []
        else:  # -P keeps our own modules from hiding any that the code imports
            serve, bare = ["-P", "-u", child_main.__file__], ["-I", "-S"]
        self._process = _start(*serve, stdout=subprocess.PIPE)
        # Where there are process groups, a negative number takes in whatever the code has started.
        self._target = self._process.pid if sys.platform == "win32" else -self._process.pid
        self._guard = _start(*bare, "-c", _GUARD.format(self._target))
        self._replies: SimpleQueue[Message | None] = SimpleQueue()
        self._is_killed = False
        self._listener = Thread(target=self._listen, name="child listener", daemon=True)
        self._listener.start()

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._listener.is_alive()

    def ask(
        self, function: Function, request: dict[str, Any], floats: bytes = b"", seconds: float = inf
    ) -> bytes:
        assert self._process.stdin
        try:
            with suppress(OSError):  # it has died, as the lack of a reply will show
                send(self._process.stdin, request, floats)
            reply = self._wait(monotonic() + seconds)
        except BaseException:  # such as Ctrl+C; a late reply would be taken for the next one
            self.kill()
            raise
        if reply is None:
            was_stopped = self._is_killed
            self.close()
            raise function.stopped() if was_stopped else function.failed(self._last_words(), None)
        header, answer = reply
        if "error" in header:
            raise function.failed(header["error"], header["line"])
        return answer

    def kill(self) -> None:
        if not self._is_killed:
            self._is_killed = True
            with suppress(OSError):
                os.kill(self._target, 9)

    def close(self) -> None:
        self.kill()
        self._guard.kill()
        for process in (self._guard, self._process):
            assert process.stdin
            process.wait()
            with suppress(OSError):
                process.stdin.close()

    def _listen(self) -> None:
        """A pipe cannot be read with a time limit on every system, but a queue can."""
        assert self._process.stdout
        try:
            with self._process.stdout as pipe:
                # Python's own start-up files may have printed something first.
                if any(line.endswith(GREETING) for line in pipe):
                    while reply := receive(pipe):
                        self._replies.put(reply)
        finally:
            self._replies.put(None)

    def _wait(self, deadline: float) -> Message | None:
        while not self._is_killed:
            with suppress(Empty):
                return self._replies.get(timeout=_GLANCE)
            if monotonic() > deadline:
                self.kill()
        return None

    def _last_words(self) -> str:
        status = self._process.returncode
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return f"Python ended without answering ({cause}); run the file by itself to find out why."


def _start(*arguments: str, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """Another Python, in a group of its own so that Ctrl+C in the terminal reaches only us."""
    try:
        return subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # pythonw has none
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        reason = str(error.strerror).lower()
        raise InputError(f"Cannot start {sys.executable} to run your code: {reason}.") from None


@dataclass(eq=False)
class _Seat:
    """The place of one piece of code's child, which is filled again whenever it dies."""

    child: _Child | None = None
    lock: Lock = field(default_factory=Lock)


@dataclass(eq=False)
class _Call:
    code: str
    began: float = field(default_factory=monotonic)
    child: _Child | None = None  # once its turn has come
    is_stopped: bool = False


_seats: dict[str, _Seat] = {}  # by code, the least recently used first
_calls: set[_Call] = set()
_seating = Lock()


@contextmanager
def _turn(function: Function) -> Iterator[_Child]:
    """Sole use of a child that has loaded the function's code."""
    call = _Call(function.code)
    try:
        _calls.add(call)
        seat = _seat_for(function.code)
        with seat.lock:
            if call.is_stopped:  # while it waited
                raise function.stopped()
            try:
                yield _ready(seat, call, function)
            finally:
                call.child = None
    finally:
        _calls.discard(call)


def _seat_for(code: str) -> _Seat:
    with _seating:
        seat = _seats[code] = _seats.pop(code, _Seat())
        if (excess := len(_seats) - MOST_CHILDREN) > 0:
            busy = {call.code for call in _calls.copy()}
            for idle in [each for each in _seats if each not in busy][:excess]:
                if child := _seats.pop(idle).child:
                    child.close()
        return seat


def _ready(seat: _Seat, call: _Call, function: Function) -> _Child:
    if seat.child and not seat.child.is_alive:
        seat.child.close()
        seat.child = None
    is_new = seat.child is None
    child = call.child = seat.child = seat.child or _Child()
    if call.is_stopped:  # before there was a child to kill
        child.kill()
    if is_new:
        try:
            child.ask(function, {"code": function.code})
        except InputError:  # half-loaded code is of no use
            child.close()
            raise
    return child


@atexit.register
def _close_children() -> None:
    for seat in list(_seats.values()):
        if seat.child:
            seat.child.close()
