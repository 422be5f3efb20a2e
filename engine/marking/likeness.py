"""When two files hold the same work, and whether anyone would have come to it unaided."""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from engine.experiments.planning import make_plan
from engine.experiments.results import Results
from engine.files.examples import examples
from engine.files.settings_file import parse_settings
from engine.settings import Settings, resolve
from engine.snapshot import Snapshot
from engine.timeline import Timeline
from engine.wording import number

_DIGITS = 9  # of a result: fewer than another computer's rounding reaches


@dataclass(frozen=True)
class Likeness:
    """Files that share a key hold the same work. Names, authors and notes play no part."""

    keys: tuple[str, ...] = ()
    example: str = ""  # the built-in one that it is, if any
    has_given_seed: bool = False  # the default one, or that of an example of its problem
    seconds: float = 0  # of computing, which no two sittings have in common


def likeness_of(document: Timeline | Results) -> Likeness:
    if isinstance(document, Timeline):
        every, seconds = [document.head.settings], document.head.seconds
        branches = sorted(_run_key(branch.snapshot) for branch in document.branches)
        keys: tuple[str, ...] = (_run_key(document.head), _digest(branches))
        recipe = _recipe(every)
    else:
        every, seconds = [cell.settings for cell in document.plan.cells], document.seconds
        recipe = _recipe(every)
        best = [each.records["best_fitness"].tolist() for each in document.trials]
        keys = (_digest([recipe, [[number(x, _DIGITS) for x in cell] for cell in best]]),)
    names, seeds = _built_in()
    is_given = every[0].seed == 1 or (every[0].problem.kind, every[0].seed) in seeds
    return Likeness(keys, names.get(recipe, ""), is_given, seconds)


def substance(path: Path) -> str:
    """A digest of all in an .evo file that a verdict rests on: everything but names and times."""
    parts: list[Any] = []
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            with archive.open(name) as member:
                if name in ("run.json", "experiment.json"):
                    index = json.load(member) | {"cover": None, "seconds": None}
                    for branch in index["branches"] if name == "run.json" else ():
                        branch |= {"name": None, "seconds": None}
                    parts.append(index)
                else:
                    digest = sha256()
                    while piece := member.read(2**20):
                        digest.update(piece)
                    parts.append([name, digest.hexdigest()])
    return sha256(json.dumps(parts).encode()).hexdigest()


def _run_key(snapshot: Snapshot) -> str:
    last = snapshot.log[-1]
    results = [snapshot.number, int(last["evaluations"]), number(last["best_so_far"], _DIGITS)]
    return _digest([_recipe([snapshot.settings]), results])


def _recipe(every: list[Settings]) -> str:
    """Without the stop, since a run that goes on for longer goes the same way."""
    problems = {id(each.problem): each.problem for each in every}
    digests = {key: _digest(each.as_dict() | {"name": ""}) for key, each in problems.items()}
    return _digest(
        [
            each.anchored().spelled_out(problem=False)
            | {"stop": None, "problem": digests[id(each.problem)]}
            for each in every
        ]
    )


@cache
def _built_in() -> tuple[dict[str, str], set[tuple[str, int]]]:
    """The examples' names by their recipes, and the seeds that they give each kind of problem."""
    names, seeds = {}, set()
    for name, example in examples().items():
        source = parse_settings(example.text)
        is_one = "experiment" not in source
        every = [resolve(source)] if is_one else [cell.settings for cell in make_plan(source).cells]
        names[_recipe(every)] = name
        seeds.add((every[0].problem.kind, every[0].seed))
    return names, seeds


def _digest(data: Any) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
