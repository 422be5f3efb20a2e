"""What decides the last digits of a run, and so whether another computer repeats it exactly."""

import platform
from functools import cache
from hashlib import sha256

import numpy as np

from engine import __version__
from engine.problems.expression import FUNCTIONS


@cache
def fingerprint() -> str:
    """The program, numpy, the processor, and a digest of how they round. It names no machine."""
    samples = np.arange(1, 2001) / 1999 * np.array([[1], [-1], [40]])
    digest = sha256()
    with np.errstate(all="ignore"):
        for name in ("exp", "ln", "log10", "sin", "cos", "tan", "atan", "tanh", "cbrt", "pow"):
            function, arity = FUNCTIONS[name]
            digest.update(np.nan_to_num(function(*[samples] * arity)).tobytes())
    return (
        f"Evolectern {__version__}, numpy {np.__version__}, "
        f"{platform.system()} on {platform.machine()}, rounding {digest.hexdigest()[:12]}"
    )
