"""A model of a table as a Python module that runs by itself."""

import re
from collections.abc import Sequence

from engine import __version__
from engine.files.numerals import NO_NUMBER
from engine.problems.study import Input
from engine.trees.functions import DEFINITIONS

_READING = '''\
def words(value):
    return " ".join(str(value).split())


def category(value, known):
    alike = [each for each in known if each.lower() == words(value).lower()]
    return alike[0] if len(alike) == 1 else words(value)


def number(value, usual):
    """A missing number is taken to be the median of the training rows."""
    text = "" if value is None else str(value).strip()
    if text.lower() in MISSING:
        return usual
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text):
        raise ValueError(f"{text} could be a thousand times more or less; write it with a point")
    return float(text.replace(",", "."))'''


def standalone(target: str, inputs: Sequence[Input], body: Sequence[str]) -> str:
    """Names from the table are only ever inside string literals."""
    lines = ["row = {words(name): value for name, value in row.items()}"]
    for each in inputs:
        cell = f"row[{each.column.name!r}]"
        read, known = ("number", each.usual) if each.is_numeric else ("category", each.categories)
        lines.append(f"x{each.place + 1} = {read}({cell}, {known!r})")
    calls = {*re.findall(r"\b(\w+)\(", " ".join(body))}
    return "\n\n\n".join(
        [
            f'"""A model that Evolectern {__version__} evolved. It needs only Python."""\n\n'
            f"import math\nimport re\n\nTARGET = {target!r}\n"
            f"MISSING = {sorted(NO_NUMBER)!a}",
            _READING,
            *(code for name, code in DEFINITIONS.items() if name in calls),
            'def predict(row):\n    """From a dict of the columns, by name."""\n'
            + "".join(f"    {line}\n" for line in (*lines, *body)),
        ]
    )
