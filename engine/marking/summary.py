"""What a run or an experiment is, in a few words and in full."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.experiments.results import Results
from engine.experiments.trials import Trials
from engine.operators.stage import Setup
from engine.parameters import Kind
from engine.settings import Algorithm, Settings, Stop
from engine.settings.concise import by_key
from engine.settings.differences import change_notes
from engine.settings.methods import METHODS
from engine.settings.naming import declared, describe
from engine.timeline import Timeline
from engine.wording import counted, listed, number, shorten

_MOST_LINES = 100  # of combinations, or of changes
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Summary:
    kind: str = ""  # "run" or "experiment"; empty if the file could not be read
    author: str = ""
    problem: str = ""
    settings: str = ""
    repeats: int | None = None
    result: str = ""
    in_full: tuple[str, ...] = ()


def summarize(document: Timeline | Results) -> Summary:
    return _of_run(document) if isinstance(document, Timeline) else _of_experiment(document)


def _of_run(timeline: Timeline) -> Summary:
    head, branches = timeline.head, timeline.branches
    settings, changes = head.settings, change_notes(head.settings)
    parts = [*_method(settings).values()]
    lines = [*_in_full(settings), f"Made: {counted(head.number, 'generation')}"]
    if changes:
        parts.append(f"{counted(len(changes), 'change')} on the way")
        lines += [f"After generation {at:,}: {note}" for at, note in changes.items()][:_MOST_LINES]
    if len(branches) > 1:
        parts.append(f"branch {timeline.current.letter} of {len(branches)}")
        lines += [
            f"{each.title}: best {number(each.snapshot.log['best_so_far'][-1])}"
            for each in branches
        ]
    stop = _stop(settings.stop)
    if head.number != settings.stop.generations:
        stop += f" ({'ended' if head.stop_reason else 'left'} at generation {head.number:,})"
    return Summary(
        kind="run",
        author=timeline.cover.author,
        problem=settings.problem.title,
        settings=", ".join([*parts, stop, f"seed {settings.seed}"]),
        repeats=1,
        result="invalid" if head.flaw else number(head.log["best_so_far"][-1]),
        in_full=tuple(lines),
    )


def _of_experiment(results: Results) -> Summary:
    plan = results.plan
    # The rivals would leave the combinations nothing in common.
    own = [cell.settings for cell in plan.cells if cell.place is not None]
    every = [_method(each) | {"stop": _stop(each.stop)} for each in own or [plan.cells[0].settings]]
    parts = [text for key, text in every[0].items() if all(x.get(key) == text for x in every)]
    if len(plan.cells) > 1:
        varied = " and ".join(axis.label.lower() for axis in plan.axes) or "rivals"
        parts.insert(0, f"{len(plan.cells):,} combinations ({varied})")
    if not results.is_complete:
        parts.append(f"{results.done:,} of {plan.runs:,} runs made")
    titles = list(dict.fromkeys(cell.settings.problem.title for cell in plan.cells))
    means = list(map(_mean, results.trials))
    valid = [mean for mean in means if not np.isnan(mean)] or [np.nan]
    ends = dict.fromkeys(number(end(valid), 4) for end in (min, max))
    lines = [
        f"{cell.name}: mean {number(mean)} in {counted(trials.done, 'run')}"
        for cell, trials, mean in zip(plan.cells[:_MOST_LINES], results.trials, means, strict=False)
    ]
    return Summary(
        kind="experiment",
        author=results.cover.author,
        problem=listed(titles, "problems"),
        settings=", ".join([*parts, f"seed {plan.seed}"]),
        # What was done, since an unfinished experiment can have planned any number.
        repeats=min(trials.done for trials in results.trials),
        result=f"mean {' to '.join(ends)}" if results.done else "",
        in_full=(*lines, "", "The first combination:", *_in_full(plan.cells[0].settings)),
    )


def _mean(trials: Trials) -> float:
    best = trials.records["best_fitness"]
    valid = best[np.isfinite(best)]
    return float((valid / len(valid)).sum()) if len(valid) else np.nan


def _method(settings: Settings) -> dict[str, str]:
    """The method, the population, and whatever is not as the method has it, by key."""
    algorithm, method = settings.algorithm, METHODS[settings.algorithm.method]
    usual = Algorithm.model_validate(method.algorithm(settings.encoding.kind))
    setup = settings.setup(algorithm)
    parts = {"method": method.label, "population": f"population {algorithm.population:,}"}
    for name, parameter in algorithm.parameters().items():
        ours, theirs = getattr(algorithm, name), getattr(usual, name)
        if name in (*parts, "horizon"):
            continue
        if isinstance(ours, Kind):
            text = " ".join(_departures(ours, theirs, setup))
        else:
            text = "" if ours == theirs else describe("", ours)
        if text:
            parts[name] = f"{parameter.label.lower()} {text}"
    return parts | ({"by_hand": "started by hand"} if settings.by_hand.as_dict() else {})


def _departures(ours: Kind, theirs: Kind, setup: Setup) -> Iterator[str]:
    is_other = ours.kind != theirs.kind
    base = type(ours)() if is_other else theirs
    given, usual = (each.as_dict() | each.implied(setup) for each in (ours, base))
    own = {name: value for name, value in given.items() if value != usual.get(name)}
    if is_other or own.keys() - {"probability", "rate"}:  # a size means nothing without its kind
        yield ours.kind
    for name, value in own.items():
        text = number(value, 4) if isinstance(value, float) else describe("", value)
        yield f"{name.replace('_', ' ')} {text}"


def _stop(stop: Stop) -> str:
    rules = [
        stop.generations is not None and counted(stop.generations, "generation"),
        stop.evaluations and counted(stop.evaluations, "evaluation"),
        stop.seconds is not None and f"{stop.seconds:g} s",
        stop.target is not None and f"target {number(stop.target)}",
        stop.stall and f"a stall of {stop.stall:,}",
        stop.uniform and "all alike",
    ]
    return " or ".join(rule for rule in rules if isinstance(rule, str)) or "no stop"


def _in_full(settings: Settings) -> Iterator[str]:
    data = settings.spelled_out()
    data.pop("changes", None)
    # Code has a dialog of its own.
    data["problem"] = {name: x for name, x in data["problem"].items() if name != "code" and x != ""}
    data["stop"] = {name: rule for name, rule in data["stop"].items() if rule is not False}
    values: dict[str, Any] = {"seed": settings.seed} | by_key(data)
    del values["format"]
    for key, value in values.items():
        label = f"Stop, {declared(key).label.lower()}" if "stop." in key else declared(key).label
        yield shorten(f"{label}: {describe(key, value)}", _LONGEST_LINE)
