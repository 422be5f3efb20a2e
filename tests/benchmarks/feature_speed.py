"""Times every feature on a small input and on one ten times larger, and prints the worst.

python tests/benchmarks/feature_speed.py [--all] [operators methods views files ...]

Commands are called in this process, so the time to start Python is left out.
"""

import gc
import io
import sys
import tracemalloc
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtTest import QTest

import gui.recovery
from engine.errors import InputError
from engine.files.sheets import Sheet
from engine.files.sources import open_source
from engine.run import Run
from engine.settings import Algorithm
from engine.settings.methods import METHODS
from engine.timeline import Timeline
from gui.application import application
from gui.export.figures import Page
from gui.task import Task
from gui.views.base import Figure
from gui.window import Window
from main import main

LUCK = np.random.default_rng(9)
# For each encoding: an example, and the key and the value of its size.
PROBLEMS = {
    "binary": ("onemax", "problem.length", 130),
    "real": ("rastrigin", "problem.dimensions", 23),
    "integer": ("rastrigin", "problem.dimensions", 23),
    "permutation": ("tour", "problem.count", 47),
    "knapsack": ("knapsack", "problem.count", 130),
    "tree": ("quartic", "problem.rows", 70),
}
SHOWN = ("sine-peaks", "himmelblau", "onemax", "large-tour", "knapsack", "queens", "islands")
SHOWN += ("scaga", "tdr", "kepler", "penguins", "multiplexer", "ant", "heart-rate", "programme")


def timed(act, *arguments):
    began = perf_counter()
    act(*arguments)
    return perf_counter() - began


def command(*words, **values):
    options = [word for key, x in values.items() for word in ("--set", f"{key}={x}")]
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
        if main([*map(str, words), *options]):
            raise InputError(said.getvalue())


def evolving(name, slots):
    """On each encoding that it suits, with ten times the individuals and ten times the genes."""
    for encoding, (example, key, size) in PROBLEMS.items():
        if encoding == "knapsack" and "repair" not in name:
            continue
        kind = "binary" if encoding == "knapsack" else encoding
        values = {"algorithm.method": "ga", "encoding.kind": kind} | slots
        values |= {"stop": "{generations=20}", "algorithm.population": 120, key: size}
        try:
            small = min(timed(lambda v=values, e=example: command("run", e, **v)) for _ in range(2))
        except InputError:
            continue
        for what, larger in (
            ("individuals", {"algorithm.population": 1200}),
            ("genes", {key: 10 * size}),
        ):
            large = timed(lambda v=values | larger, e=example: command("run", e, **v))
            yield f"{name}, {encoding}: {what}", small, large


def operators(folder):
    for slot, parameter in Algorithm.parameters().items():
        for kind in parameter.kinds or ():
            yield from evolving(f"{slot} {kind}", {f"algorithm.{slot}": kind})


def methods(folder):
    for method in METHODS:
        yield from evolving(method, {"algorithm.method": method})


def finished(example, scale):
    """With `scale` times the individuals."""
    size = open_source(example).algorithm.population * scale
    run = Run(open_source(example, {"algorithm.population": size, "stop": {"generations": 25}}))
    run.finish()
    return Timeline.of(run.snapshot())


def views(folder):
    """From opening a view in the window to its being painted whole; and saving it."""
    window = Window(open_source("sine-peaks"), "sine-peaks")
    window.resize(1280, 720)
    window.show()

    def show(name, view):
        window.workspace.enlarge(name)
        window.settled_frame()
        view.repaint()
        while view.findChild(Task):
            QTest.qWait(1)
            application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        view.repaint()

    def redraw(view):
        view.refresh()
        application().processEvents()

    for example in SHOWN:
        times = {}
        for scale in (1, 10):
            window.open(finished(example, scale))
            frame = window.settled_frame()
            for name, view in window.workspace.views.items():
                if view.suits(frame):
                    times.setdefault(f"show {name}", []).append(timed(show, name, view))
                    times.setdefault(f"redraw {name}", []).append(timed(redraw, view))
                if view.suits(frame) and isinstance(view, Figure):
                    for format in ("png", "svg", "pdf"):
                        page = Page(type(view), view.choices, frame)
                        seconds = timed(page.save, folder / f"plot.{format}", format)
                        times.setdefault(f"{format} of {name}", []).append(seconds)
            window.workspace.enlarge(None)
            gc.collect()
        yield from ((f"{name}, {example}", *pair) for name, pair in times.items())
    window.close()


def table(header, rows):
    return "\n".join([header, *(",".join(f"{x:.6g}" for x in row) for row in rows)])


def track(count):
    start = np.datetime64("2024-01-01T09:00:00")
    points = (
        f'<trkpt lat="0" lon="{n * 3e-5:.6f}"><time>{start + n}Z</time>'
        f"<extensions><hr>{120 + n % 40}</hr></extensions></trkpt>"
        for n in range(count)
    )
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>"


def tsplib(count):
    cities = (f"{n} {x} {y}" for n, (x, y) in enumerate(LUCK.integers(9999, size=(count, 2)), 1))
    heading = f"TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION"
    return "\n".join([heading, *cities])


INPUTS = {
    "TSPLIB": ("tsp", 400, tsplib),
    "cities": ("tsp", 400, lambda n: table("x,y", LUCK.random((n, 2)))),
    "items": ("knapsack", 3000, lambda n: table("value,weight", LUCK.integers(1, 99, (n, 2)))),
    "a table": ("regression", 6000, lambda n: table("a,b,c,d,e,y", LUCK.random((n, 6)))),
    "a track": ("heart-rate-fit", 3000, track),
    "readings": (
        "heart-rate-fit",
        3000,
        lambda n: table("seconds,km/h,hr", ([t, 8 + t % 3, 140] for t in range(n))),
    ),
}


def files(folder):
    for name, (kind, count, write) in INPUTS.items():
        pair, source = [], folder / "source.toml"
        source.write_text(
            f"[problem]\nkind = '{kind}'\nfile = 'data'\n" + "target = 'y'" * (kind == "regression")
        )
        for scale in (1, 1, 10):
            (folder / "data").write_text(write(count * scale))
            pair.append(timed(lambda s=source: command("run", s, **{"stop.generations": 0})))
        yield f"reading {name}", *pair[1:]
    saved, out = folder / "run.evo", ("--out", folder, "--force")
    again = ("--out", folder / "again", "--force")
    acts = {
        "opening": lambda: open_source(str(saved)),
        "verify": lambda: command("verify", saved),
        "--out": lambda: command("run", saved, *again),
        "--individuals": lambda: command("run", saved, *again, "--individuals"),
        "--plots png": lambda: command("run", saved, *again, "--plots", "png"),
        "--report": lambda: command("run", saved, *again, "--report"),
        "--gif": lambda: command("run", saved, *again, "--gif", "convergence,chromosomes"),
    }
    for example in ("sine-peaks", "real-numbers", "tour", "kepler"):
        times = {}
        for generations in (130, 1300):
            command("run", example, *out, stop=f"{{generations={generations}}}")
            for name, act in acts.items():
                times.setdefault(name, []).append(timed(act))
        yield from ((f"{name}, {example}: generations", *pair) for name, pair in times.items())
    for name, act in {
        "an experiment": lambda n: command(
            "experiment", "crossover", *out, **{"experiment.repeats": 30 * n}
        ),
        "worksheets": lambda n: command("worksheets", *out, students=17 * n),
    }.items():
        act(1)
        yield name, timed(act, 1), timed(act, 10)


def memory(folder):
    """Megabytes at the peak, without the shelves that history has yet to fill."""
    for method in METHODS:
        for kind in METHODS[method].encodings[:1]:
            example, key, size = PROBLEMS[kind]
            peaks = []
            for population in (480, 4800):
                values = {"algorithm.method": method, "encoding.kind": kind, key: size}
                values |= {"algorithm.population": population, "stop": {"generations": 3}}
                settings = open_source(example, values)
                tracemalloc.start()
                Run(settings, budget=0).finish()
                peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
                tracemalloc.stop()
            yield f"{method}, {kind}", *peaks


GROUPS = {each.__name__: each for each in (operators, methods, views, files, memory)}


def report(results, everything):
    """For each group: how many were timed, the median, the slowest and the one that grows most."""
    rows = []
    for group, cases in results.items():
        by_size = sorted(cases, key=lambda case: -case[2])
        by_growth = sorted(cases, key=lambda case: -case[2] / case[1])
        picks = {"median": by_size[len(cases) // 2], "most": by_size[0], "grows most": by_growth[0]}
        shown = [("", case) for case in by_size] if everything else picks.items()
        for what, (name, small, large) in shown:
            figures = (f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}x")
            rows.append([f"{group} ({len(cases)})", what, name, *figures])
    headings = ["Group", "", "Case", "Small", "Ten times", "Growth"]
    return Sheet("Seconds, or MB", headings, rows, frozenset({0, 1, 2})).as_markdown()


if __name__ == "__main__":
    gc.disable()  # as the application does
    application()
    with TemporaryDirectory() as place:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, place)
        gui.recovery._home = lambda: Path(place, "recovery")  # not the user's own
        wanted = [word for word in sys.argv[1:] if word != "--all"] or GROUPS
        found = {name: list(GROUPS[name](Path(place))) for name in wanted}
    print(report(found, "--all" in sys.argv))
