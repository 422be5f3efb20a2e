"""What came of a contest, as tables and in words."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from engine.files.sheets import Sheet, write_csv, write_text
from engine.running.contest import ENTRANTS, OUR_GA, PAPERS_GA, TEN_STARTS, Contest
from engine.wording import counted, number

FLAT = "Flat line"

_TIE = 0.01  # of an error
_HEADINGS = ["Training RMSE", "Held-out RMSE", "Evaluations", "Seconds"]
_UNITS = "Errors are in bpm. An evaluation is one curve; LM needs one more for each slope."


def rows(contest: Contest) -> list[dict[str, Any]]:
    """As plain data: a row for each run and entrant."""
    found: list[dict[str, Any]] = []
    for heat in contest.heats:
        for who, entry in heat.entries.items():
            errors = {name: entry.metrics[name] for name in heat.flat}
            costs = {"evaluations": entry.evaluations, "seconds": entry.seconds}
            bounded = {"bounded": not heat.problem.heart.runaway(entry.values)}
            found.append(
                {"run": heat.name, "method": who} | errors | costs | entry.values | bounded
            )
        found.append({"run": heat.name, "method": FLAT} | heat.flat)
    return found


def details(contest: Contest) -> Sheet:
    quantities = contest.heats[0].problem.heart.quantities
    lines = [
        [
            *(row["run"], row["method"], *_figures(row)),
            *(number(row[name], 4) if name in row else "" for name in quantities),
            "" if row.get("bounded", True) else "unbounded",
        ]
        for row in rows(contest)
    ]
    headings = ["Run", "Method", *_HEADINGS, *quantities, "Note"]
    units = "; ".join(f"{name}: {each.unit}" for name, each in quantities.items())
    texts = frozenset({0, 1, len(headings) - 1})
    return Sheet("Every fit", headings, lines, texts, [f"{_UNITS} {units}."])


def summary(contest: Contest) -> Sheet:
    every, lines = rows(contest), []
    for who in (*ENTRANTS, FLAT):
        own = [row for row in every if row["method"] == who]
        measures = own[0].keys() & {"rmse", "test_error", "evaluations", "seconds"}
        lines.append([who, *_figures({x: np.median([row[x] for row in own]) for x in measures})])
    title = contest.title + ": medians" * (len(contest.heats) > 1)
    notes = [f"{contest.caption}.", *findings(contest)]
    return Sheet(title, ["Method", *_HEADINGS], lines, frozenset({0}), notes)


def findings(contest: Contest) -> list[str]:
    """Whatever happened, whether or not it is what the paper says."""
    training = dict(zip(ENTRANTS, contest.errors("rmse"), strict=True))
    held_out = contest.errors("test_error")
    wins, losses = _tally(training[PAPERS_GA], training[TEN_STARTS])
    verdict = (
        "supports" if wins > losses else "contradicts" if losses > wins else "does not support"
    )
    best = np.median(held_out, axis=1)
    leaders = [who for who, x in zip(ENTRANTS, best, strict=True) if x <= best.min() * (1 + _TIE)]
    flat = np.median([heat.flat["test_error"] for heat in contest.heats])
    return [
        f"Against LM from ten starts, the paper's GA {_record(training, PAPERS_GA)}, which "
        f"{verdict} the paper's finding that its GA beats LM.",
        f"The recommended GA {_record(training, OUR_GA)}.",
        f"On the held-out stretch, the lowest error is {number(best.min(), 3)} bpm "
        f"({'; '.join(leaders)}), against {number(flat, 3)} for a flat line.",
    ]


def _tally(ours: Any, theirs: Any) -> tuple[int, int]:
    return int((ours < theirs * (1 - _TIE)).sum()), int((theirs < ours * (1 - _TIE)).sum())


def _record(errors: dict[str, Any], who: str) -> str:
    (wins, losses), count = _tally(errors[who], errors[TEN_STARTS]), len(errors[who])
    if count == 1:
        return "fits better" if wins else "fits worse" if losses else "fits as well, to within 1%"
    return f"fits better on {wins} and worse on {losses} of {counted(count, 'run')}, by over 1%"


def _figures(row: dict[str, Any]) -> list[str]:
    errors = [f"{x:.2f}" if x < 1e4 else number(x, 3) for x in (row["rmse"], row["test_error"])]
    if "seconds" not in row:
        return [*errors, "", ""]
    return [*errors, f"{row['evaluations']:,.0f}", f"{row['seconds']:.2f}"]


def _write_rows(contest: Contest, path: Path) -> None:
    every = rows(contest)
    write_csv(path, [every[0], *([row.get(name, "") for name in every[0]] for row in every)])


def _writer(form: Callable[[Sheet], str]) -> Callable[[Contest, Path], None]:
    return lambda contest, path: write_text(
        path, "\n\n".join(form(sheet(contest)) for sheet in (summary, details))
    )


EXPORTS: dict[str, Callable[[Contest, Path], None]] = {
    "comparison.csv": _write_rows,
    "comparison.md": _writer(Sheet.as_markdown),
    "comparison.tex": _writer(Sheet.as_latex),
}
