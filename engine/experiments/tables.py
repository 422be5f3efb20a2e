"""An experiment's tables, for people to read."""

from collections.abc import Callable, Iterator
from math import isnan
from typing import Any

from engine.experiments.plan import Cell, Plan
from engine.experiments.report import COUNTS, Line, Report
from engine.files.sheets import Sheet
from engine.parameters import Kind, Table
from engine.problems.programme import Programme
from engine.settings.naming import declared, describe
from engine.wording import counted, number, shorten

_MOST_FAILURES = 3
_MOST_ACROSS = 8  # combinations, for them to be columns


def labels(plan: Plan, cell: Cell) -> list[str]:
    """What a cell has in the columns that say which it is."""
    if cell.place:
        return [axis.texts[step] for axis, step in zip(plan.axes, cell.place, strict=True)]
    texts = [
        axis.texts[axis.values.index(value)]
        if axis.key.startswith("problem") and value in axis.values
        else ""
        for axis in plan.axes
        for value in [cell.values.get(axis.key)]
    ]
    if "" not in texts:
        return [cell.name, *texts[1:]]
    is_told = any(texts) and not any(axis.key.startswith("stop") for axis in plan.axes)
    texts[texts.index("")] = cell.name.partition(",")[0] if is_told else cell.name
    return texts


def label_headings(plan: Plan) -> list[str]:
    return [axis.label for axis in plan.axes] or ["Method"]


def summary_sheet(report: Report) -> Sheet:
    plan, columns = report.plan, dict(_columns(report))
    headings = [*label_headings(plan), *columns]
    rows = [
        [*labels(plan, line.cell), *(text(line) for text in columns.values())]
        for line in report.lines
    ]
    texts = {*range(len(headings) - len(columns)), *[len(headings) - 3] * report.has_tests}
    title = f"{report.quantity}: {shorten(report.title, 100)}"
    return Sheet(title, headings, rows, frozenset(texts), list(_notes(report)))


def _columns(report: Report) -> Iterator[tuple[str, Callable[[Line], str]]]:
    lines, repeats = report.lines, report.plan.design.repeats
    if any(line.runs != repeats for line in lines):
        yield "Runs", lambda line: f"{line.runs:,}"
    if any(line.summary.valid != line.runs for line in lines):
        yield "Valid", lambda line: f"{line.summary.valid:,}"
    is_count = report.outcome in COUNTS
    show = _count if is_count else figure
    yield "Fewest" if is_count else "Best", lambda line: show(line.extremes[0])
    yield "Median", lambda line: show(line.summary.median)
    yield "Mean", lambda line: show(line.summary.mean)
    yield "SD", lambda line: _count(line.summary.sd) if is_count else figure(line.summary.sd, 3)
    if _spends_unequally(report):
        yield "Evaluations", lambda line: _count(line.mean_evaluations)
    if report.has_targets:
        yield "Success (95% CI)", _success
        yield "Evaluations to success", lambda line: _count(line.to_success.median)
    if report.has_tests:
        yield "Against the baseline", report.verdict
        yield "p (Holm)", lambda line: _p(line.comparison.adjusted) if line.comparison else ""
        yield "A", lambda line: f"{line.comparison.effect:.2f}" if line.comparison else ""


def _notes(report: Report) -> Iterator[str]:
    plan, lines = report.plan, report.lines
    yield report.caption[0].upper() + report.caption[1:] + "."
    targets = {cell.target for cell in plan.cells if cell.target}
    if targets:
        fitness, tolerance = next(iter(targets))
        goal = number(fitness, 9) if len(targets) == 1 else "its problem's target"
        within = f"within {tolerance:g} of" if tolerance else "reaching"
        if len({target.tolerance for target in targets}) > 1:
            within = "within the tolerance of"
        yield f"Success is {within} {goal} (Wilson interval; median evaluations)."
    if report.has_tests:
        yield (
            "Mann-Whitney tests at 5%, with Holm's correction; A is the chance of beating a run of "
            "the baseline" + " at success" * (report.outcome == "success") + "."
        )
    if _spends_unequally(report) and not plan.budget and report.outcome != "generations":
        yield "The budgets of evaluations were not equal."
    if any(line.trials.records["moves"].any() for line in lines):
        yield "The moves of local search are not counted as evaluations."
    plans = [line for line in lines if isinstance(line.cell.settings.problem, Programme)]
    if unsafe := sum(line.runs - line.summary.valid for line in plans):
        yield f"No plan under the ceiling was found in {counted(unsafe, 'run')}."
    failures = [(line, *each) for line in lines for each in line.trials.failures.items()]
    reasons = {reason: (line, run) for line, run, reason in reversed(failures)}
    for reason, (line, run) in list(reversed(reasons.items()))[:_MOST_FAILURES]:
        yield f"Failed with {line.cell.name}, seed {plan.seed_of(run)}: {reason}"


def _spends_unequally(report: Report) -> bool:
    spent = [line.mean_evaluations for line in report.lines if line.runs]
    return report.outcome != "evaluations" and bool(spent) and max(spent) > 1.1 * min(spent)


def differences_sheet(plan: Plan) -> Sheet:
    """Every setting in which any two combinations differ, whether it was chosen or is a default."""
    flat = [_settings_of(cell) for cell in plan.cells]
    keys = dict.fromkeys(key for each in flat for key in each)
    order = list(dict.fromkeys(".".join(key.split(".")[:2]) for key in keys))
    differing = sorted(
        (key for key in keys if any(each.get(key) != flat[0].get(key) for each in flat)),
        key=lambda key: (
            _TABLES.index(key.split(".")[0]),
            order.index(".".join(key.split(".")[:2])),
        ),
    )
    rows = [
        [cell.name, *(_setting(key, each) for key in differing)]
        for cell, each in zip(plan.cells, flat, strict=True)
    ]
    headings = ["Combination", *(declared(key).label for key in differing)]
    note = "All else is the same." if differing else "There is nothing in which they differ."
    notes = [note if len(rows) > 1 else "There is just one combination."]
    notes += [
        f"With {cell.name}, algorithm.{key} has no effect."
        for cell in plan.cells
        for key in cell.settings.algorithm.ignored()
    ][:_MOST_FAILURES]
    if len(rows) < min(len(differing), _MOST_ACROSS):
        headings, *rows = map(list, zip(["Setting", *headings[1:]], *rows, strict=True))
    return Sheet("Differences", headings, rows, frozenset(range(len(headings))), notes)


_TABLES = ("problem", "encoding", "algorithm", "stop", "by_hand", "changes")


def _settings_of(cell: Cell) -> dict[str, Any]:
    settings = cell.settings
    setup = settings.setup(settings.algorithm)

    def walk(table: Table, prefix: str, overruled: set[str]) -> Iterator[tuple[str, Any]]:
        idle, implied = table.idle(setup) | overruled, table.implied(setup)
        if isinstance(table, Kind):
            yield f"{prefix}.kind", table.kind
        for name, value in table:
            if isinstance(value, Table) and name not in idle:
                inner = {each.removeprefix(f"{name}.") for each in idle if "." in each}
                yield from walk(value, f"{prefix}.{name}", inner)
            elif name not in idle and name in table.parameters():
                yield f"{prefix}.{name}", implied.get(name, value) if value is None else value

    flat = {
        key: x for name in _TABLES[:-1] for key, x in walk(getattr(settings, name), name, set())
    }
    return flat | {"changes": [change.as_dict() for change in settings.changes] or None}


def _setting(key: str, flat: dict[str, Any]) -> str:
    if (value := flat.get(key)) is None:
        return declared(key).blank or "none" if key in flat else ""
    if key == "changes":
        return "; ".join(f"at {change['generation']:,}" for change in value)
    return shorten(figure(value) if isinstance(value, float) else describe(key, value), 40)


def figure(value: float, digits: int = 6) -> str:
    """With fewer digits if it is tiny, as its power of ten then says most."""
    return "" if isnan(value) else number(value, 3 if abs(value) < 1e-3 and digits == 6 else digits)


def _count(value: float) -> str:
    return figure(value, 3) if isnan(value) or value < 100 else f"{value:,.0f}"


def _success(line: Line) -> str:
    share, low, high = line.success
    if isnan(share):
        return ""
    # A rate just short of all, or just over none, must not be rounded to it.
    digits = 0 if line.runs <= 100 else len(str(line.runs - 1)) - 2
    return f"{share:.{digits}%} ({100 * low:.{digits}f}–{100 * high:.{digits}f})"


def _p(value: float) -> str:
    if value < 0.001:
        return "<0.001"
    return f"{value:.3f}" if value < 0.1 else f"{value:.2f}"


def describe_plan(plan: Plan) -> str:
    """How many runs it takes."""
    runs, cells = counted(plan.runs, "run"), len(plan.cells)
    return runs if cells == 1 else f"{cells:,} combinations × {plan.design.repeats:,} = {runs}"
