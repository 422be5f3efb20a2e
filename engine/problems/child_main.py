"""The script that a child process runs: it loads the user's code, and calls it on request.

A message is a line of JSON and then `size` bytes of floats. The first request brings the code,
and each later one some solutions. Nothing of the engine is imported, so that it starts quickly.
"""

import builtins
import io
import json
import os
import reprlib
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from decimal import Decimal
from math import nan
from numbers import Real
from traceback import walk_tb
from types import ModuleType
from typing import IO, Any, NoReturn, TypeAlias

import numpy as np

Message: TypeAlias = tuple[dict[str, Any], bytes]

GREETING = b"Evolectern's child is listening.\n"
_FILE = "<your file>"


def send(pipe: IO[bytes], header: dict[str, Any], floats: bytes = b"") -> None:
    pipe.write(json.dumps(header | {"size": len(floats)}).encode() + b"\n" + floats)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message | None:
    """The next message, or None if the other end has gone."""
    with suppress(ValueError):
        header = json.loads(pipe.readline())
        if len(floats := pipe.read(header["size"])) == header["size"]:
            return header, floats
    return None


class _MisuseError(Exception):
    """Something that Python allows, but a fitness function must not do."""


def _serve() -> None:
    requests, replies = _take_pipes()
    replies.write(GREETING)
    np.seterr(all="ignore")  # NaN is an answer, as it is for formulas
    # Under any name but __main__, the file's own trials do not run.
    module = sys.modules["your_file"] = ModuleType("your_file")
    while message := receive(requests):
        request, floats = message
        try:
            if "code" in request:
                exec(compile(request["code"], _FILE, "exec"), vars(module))
                answer = b""
            else:
                solutions = np.frombuffer(floats).reshape(request["shape"]).copy()
                answer = _measure(module.fitness, solutions, request).tobytes()
        except BaseException as error:  # sys.exit() too
            send(replies, _explain(error))
        else:
            send(replies, {}, answer)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes to where neither print nor a C library will come across them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    vars(builtins)["input"] = _refuse_input
    return requests, replies


def _refuse_input(prompt: object = "") -> NoReturn:
    raise _MisuseError("input() has no keyboard to read from; write the value into the file.")


def _measure(fitness: Callable[..., Any], solutions: Any, request: dict[str, Any]) -> Any:
    """The fitness (individuals,) of solutions (individuals, variables)."""
    spreads, forgiving = request["spreads"], request["forgiving"]
    values = np.full(len(solutions), nan)
    # A picture takes thousands of calls, whose prints would bury those of the run.
    with redirect_stdout(io.StringIO() if forgiving else sys.stdout):
        if request["vectorized"] and len(solutions):
            result = fitness(*solutions.T) if spreads else fitness(solutions)
            return _numbers(result, len(solutions))
        for row, arguments in enumerate(solutions.tolist() if spreads else solutions[:, None]):
            try:
                values[row] = _number(fitness(*arguments))
            except Exception:
                if not forgiving:
                    raise
    return values


def _number(result: Any) -> float:
    if isinstance(result, np.ndarray) and not result.ndim:
        result = None if np.ma.is_masked(result) else result.item()
    if result is None:
        return nan
    if not isinstance(result, float | Real | Decimal | np.bool_):
        raise _MisuseError(f"fitness returned {_describe(result)}; return one real number.")
    try:
        return float(result)
    except OverflowError:
        return nan


def _numbers(result: Any, count: int) -> Any:
    with suppress(ValueError, _MisuseError):
        values = np.asanyarray(result)
        if values.shape == (count,):
            if type(values) is np.ndarray and values.dtype.kind in "biuf":
                return values.astype(float)
            return np.array([_number(value) for value in values])
    raise _MisuseError(
        f"fitness returned {_describe(result)}; as it is vectorized, return one real number for "
        f"each individual, in an array of shape ({count},)."
    )


def _describe(result: Any) -> str:
    if isinstance(result, np.ndarray):
        return f"an array of {result.dtype.name} with shape {result.shape}"
    return "None" if result is None else f"the {type(result).__name__} {reprlib.repr(result)}"


def _explain(error: BaseException) -> dict[str, Any]:
    """What went wrong, and the last of the user's own lines on the way there."""
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _FILE]
    if isinstance(error, _MisuseError):
        reason = str(error)
    elif isinstance(error, SystemExit):
        reason = "the code tried to exit; return a number instead, or None for an invalid one."
    else:
        reason = f"{type(error).__name__}: {str(error)[:300]}".rstrip(":. \n") + "."
    return {"error": " ".join(reason.split()), "line": lines[-1] if lines else None}


def main() -> NoReturn:
    with suppress(OSError):  # the parent has gone
        _serve()
    os._exit(0)  # without waiting for any threads that the code began


if __name__ == "__main__":
    main()
