"""An experiment as plain data, for other programs: rows for CSV, and an object for JSON."""

from collections.abc import Iterator
from itertools import repeat
from math import isfinite
from typing import Any

from engine import __version__
from engine.experiments.axes import VARIANT
from engine.experiments.plan import Cell, Plan
from engine.experiments.report import Line, Report
from engine.experiments.results import Results
from engine.experiments.trials import RECORD
from engine.files.sheets import inert
from engine.population import Array
from engine.progress import Progress, silently


def report_data(report: Report) -> dict[str, Any]:
    plan = report.plan
    return {
        "version": __version__,
        "seed": plan.seed,
        "repeats": plan.design.repeats,
        "budget": plan.budget,
        "outcome": report.outcome,
        "complete": report.results.is_complete,
        "seconds": report.results.seconds,
        "cells": [_cell_data(report, line) for line in report.lines],
    }


def summary_rows(report: Report) -> Iterator[list[Any]]:
    """A header, and then a row for each combination."""
    plan = report.plan
    yield [*_label_keys(plan), "outcome", *_statistics(report, report.lines[0])]
    for line in report.lines:
        figures = (
            inert(x) if isinstance(x, str) else x for x in _statistics(report, line).values()
        )
        yield [*_labels(plan, line.cell), report.outcome, *figures]


def run_rows(results: Results, progress: Progress = silently) -> Iterator[list[Any]]:
    """A header, and then a row for each run that was made, failed or not."""
    plan = results.plan
    names = [name for name in (RECORD.names or ())[1:] if "success" not in name]
    judged = ["success", "evaluations_to_success"] * plan.has_targets
    details = list(dict.fromkeys(name for trials in results.trials for name in trials.details))
    header = ["run", "seed", *names, *judged, *details, "error"]
    yield [*_label_keys(plan), *map(inert, header)]
    for place, (cell, trials) in enumerate(zip(plan.cells, results.trials, strict=True)):
        progress(place / len(plan.cells))
        records, runs = trials.records, trials.records["run"].tolist()
        columns = {name: _plain(records[name]) for name in names}
        columns |= {name: _plain(values) for name, values in trials.details.items()}
        if cell.target:
            needed = _counts(records["evaluations_to_success"])
            columns |= {"success": [int(bool(x)) for x in needed], "evaluations_to_success": needed}
        made = zip(runs, *(columns.get(name, repeat(None)) for name in header[2:]), strict=False)
        blanks = [None] * (len(header) - 3)
        failed = ((run, *blanks, inert(reason)) for run, reason in trials.failures.items())
        labels = _labels(plan, cell)
        for run, *values in sorted([*made, *failed], key=lambda row: row[0]):
            yield [*labels, run + 1, plan.seed_of(run), *values]


def is_ascii(results: Results) -> bool:
    """Whether all the text in those rows is."""
    texts = [cell.name for cell in results.plan.cells]
    texts += [text for each in results.trials for text in (*each.details, *each.failures.values())]
    return all(map(str.isascii, texts))


def _label_keys(plan: Plan) -> list[str]:
    return ["name", *(inert(axis.key) for axis in plan.axes)]


def _labels(plan: Plan, cell: Cell) -> list[Any]:
    steps = zip(plan.axes, cell.place, strict=True) if cell.place else ()
    values = [
        axis.values[step] if axis.numbers else inert(axis.texts[step]) for axis, step in steps
    ]
    return [inert(cell.name), *(values or [None] * len(plan.axes))]


def _cell_data(report: Report, line: Line) -> dict[str, Any]:
    cell, records, plan = line.cell, line.trials.records, report.plan
    data: dict[str, Any] = {"name": cell.name}
    if cell.place and plan.axes[0].key == VARIANT:
        data["variant"] = plan.axes[0].values[cell.place[0]]
    data |= {"settings": cell.values, "goal": cell.settings.problem.direction}
    data["seeds"] = list(map(plan.seed_of, records["run"].tolist()))
    data |= {name: _plain(records[name]) for name in ("best_fitness", "generations", "evaluations")}
    if cell.target:
        data["evaluations_to_success"] = _counts(records["evaluations_to_success"])
    failures = line.trials.failures.items()
    data["failures"] = [{"seed": plan.seed_of(run), "reason": why} for run, why in failures]
    return data | _statistics(report, line)


def _statistics(report: Report, line: Line) -> dict[str, Any]:
    """A line's figures by name, with None for those that it lacks."""
    summary = line.summary
    figures: dict[str, Any] = {"runs": line.runs, "failed": len(line.trials.failures)}
    figures["valid"] = summary.valid
    figures["best"], figures["worst"] = line.extremes
    for name in ("median", "lower_quartile", "upper_quartile", "mean", "sd"):
        figures[name] = getattr(summary, name)
    figures["mean_low"], figures["mean_high"] = summary.low, summary.high
    figures["mean_evaluations"] = line.mean_evaluations
    if report.has_targets:
        figures["target"], figures["tolerance"] = line.cell.target or (None, None)
        figures["success_rate"], figures["success_low"], figures["success_high"] = line.success
        figures["median_evaluations_to_success"] = line.to_success.median
        figures["mean_evaluations_to_success"] = line.to_success.mean
    if report.has_tests:
        figures["baseline"] = report.lines[line.baseline].cell.name
        figures["p"], figures["effect_size"], figures["p_holm"] = line.comparison or [None] * 3
        figures["verdict"] = report.verdict(line)
    return {name: _finite(value) for name, value in figures.items()}


def _plain(values: Array) -> list[Any]:
    return list(map(_finite, values.tolist()))


def _counts(values: Array) -> list[int | None]:
    return [None if value is None else int(value) for value in _plain(values)]


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not isfinite(value) else value
