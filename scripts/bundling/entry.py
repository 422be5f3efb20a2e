"""Where the bundle starts. Having no Python beside it, it also serves as its own children."""

import multiprocessing
import os
import sys
from pathlib import Path


def start() -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # on Windows, a program with no console
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    multiprocessing.freeze_support()  # an experiment's worker never returns from this
    match sys.argv[1:]:
        case ["-c", code]:  # as Python does, for engine.problems.child
            exec(code, {"__name__": "__main__"})
            return 0
    from main import main

    return main()


if __name__ == "__main__":
    sys.exit(start())
