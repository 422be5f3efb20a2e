"""The command `compare`."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from engine.commands.terminal import prepare, progress_bar
from engine.errors import SettingError
from engine.problems.heart_rate import HeartRateFit
from engine.running.contest import Contest, hold
from engine.running.entering import entered
from engine.running.standings import details, rows, summary
from engine.settings import Settings


def compare(
    sources: Sequence[str],
    values: Mapping[str, Any],
    outputs: Mapping[Path, Callable[[Contest, Path], None]],
    *,
    force: bool,
    as_json: bool,
) -> int:
    """Fit each run in all five ways, print the outcome and write the outputs."""
    for key in values:
        if key != "seed" and key.removeprefix("problem.") not in HeartRateFit.parameters():
            raise SettingError(key, "cannot be set here; give problem.model or problem.test, say.")
    seed = Settings(seed=values.get("seed", 1)).seed
    own = {key.removeprefix("problem."): x for key, x in values.items() if key != "seed"}
    field = entered(sources, own)
    for reason in field.refusals:
        print(f"evolectern: Left out: {reason}", file=sys.stderr)
    prepare(list(outputs), force)
    with progress_bar("Comparing") as progress:
        *_, contest = hold(field.problems, seed, progress)
    try:
        if as_json:
            print(json.dumps({"seed": seed, "fits": _strict(rows(contest))}, allow_nan=False))
        else:
            print(
                details(contest).as_text(), *field.key(), "", summary(contest).as_text(), sep="\n"
            )
    finally:
        for path, write in outputs.items():
            write(contest, path)
    return 0


def _strict(table: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {key: None if isinstance(x, float) and not isfinite(x) else x for key, x in row.items()}
        for row in table
    ]
