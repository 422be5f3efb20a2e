"""Times the window: start-up, a jump, a frame, input latency, and the engine's speed.

It needs Linux and a display of 1600 x 900; scripts/benchmark provides one.
"""

import gc
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from math import inf
from pathlib import Path

os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp()

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent

from engine.commands.terminal import values_from
from engine.encodings import bits
from engine.files.sources import open_document
from engine.run import Run
from engine.timeline import Timeline
from gui.application import application
from gui.frame import Frame
from gui.window import Window

ENDLESS = "stop={generations=10000000}"


def load(source, assignments):
    return open_document(source, values_from(assignments, None))


HUNDRED = load("sine-peaks-elite", ["encoding.bits=20", ENDLESS])
HUGE = load("onemax", ["problem.length=1000", "algorithm={population=10000}", ENDLESS])

# The real command, told to leave as soon as the population has been painted.
LAUNCH = """
import gc, os, time, main
gc.disable()  # as the command does, before it imports these
from gui.views.landscape import Landscape
Landscape.draw = lambda *_: (print(time.time(), flush=True), os._exit(0))
main.main([])
"""


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def opened(settings):
    window = Window(settings, "sine-peaks")
    window.resize(1600, 900)
    window.show()
    wait(0.5)
    return window


def launch_seconds():
    started = time.time()
    command = [sys.executable, "-c", LAUNCH]
    painted = subprocess.check_output(command, cwd=Path(HERE).parents[2])
    return float(painted) - started


def frames(settings, first, count=60):
    run = Run(settings)
    while run.number < first:
        run.advance(first - run.number)
    timeline = Timeline.of(run.snapshot())
    for _ in range(count):
        run.advance(1)
        snapshot = run.snapshot()
        yield Frame(timeline.having(snapshot), snapshot, playing=True)


def median_milliseconds(show, items):
    times = []
    for item in items:
        started = time.perf_counter()
        show(item)
        times.append(time.perf_counter() - started)
    return 1000 * np.median(times)


def frame_milliseconds(settings, first):
    window = opened(settings)

    def show(frame):
        window.engine.frame_ready.emit(frame)
        for _ in range(3):  # the scenes ask for painting, and then are painted
            app.processEvents()

    result = median_milliseconds(show, frames(settings, first))
    window.close()
    return result


def matplotlib_milliseconds(settings, first):
    """The same three plots, with their artists reused and the figure redrawn."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12.8, 8.1), dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.subplot_mosaic("LB;CB", width_ratios=[6, 4])
    x = np.linspace(0, 10, 700)
    axes["L"].plot(x, settings.problem.evaluate(x[:, None]), lw=2, label="Function")
    (dots,) = axes["L"].plot([], [], "o", label="Individual")
    (star,) = axes["L"].plot([], [], "*", markersize=15, label="Best")
    names = ("best_so_far", "best", "mean", "worst")
    curves = {name: axes["C"].plot([], [], lw=2, label=name)[0] for name in names}
    axes["C"].set(xlim=(0, 200), ylim=(0, 55))
    grid = axes["B"].imshow(np.eye(100, 20), aspect="auto", interpolation="nearest")
    for key, title in (("L", "Landscape"), ("C", "Convergence"), ("B", "Chromosomes")):
        axes[key].set(title=title, xlabel="Across", ylabel="Up")
    for key in "LC":
        axes[key].legend(loc="upper center", ncols=4)

    def show(frame):
        snapshot = frame.snapshot
        places = snapshot.setup.genome.decode(snapshot.genes)[:, 0]
        dots.set_data(places, snapshot.fitness)
        star.set_data(places[[snapshot.best]], snapshot.fitness[[snapshot.best]])
        for name, curve in curves.items():
            curve.set_data(snapshot.log["generation"], snapshot.log[name])
        grid.set_data(bits.unpack(snapshot.genes[np.argsort(-snapshot.score)], 20))
        canvas.draw()

    return median_milliseconds(show, frames(settings, first))


class KeyTimer(QObject):
    """Another thread posts key presses at odd moments; this notes how long each one waited."""

    def __init__(self):
        super().__init__()
        self.sent, self.received = [], []

    def press_for(self, seconds):
        end = time.perf_counter() + seconds
        for pause in np.random.default_rng(1).uniform(0.01, 0.04, 10_000):
            due = time.perf_counter() + pause
            if due > end:
                return
            time.sleep(pause)
            self.sent.append(due)  # not now: waiting for the interpreter is part of the delay
            press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier)
            app.postEvent(self, press)

    def event(self, event):
        if event.type() == QEvent.Type.KeyPress:
            self.received.append(time.perf_counter())
        return super().event(event)


def flat_out(settings, seconds=4):
    """The 95th percentile of latency, frames a second, and the share of the headless speed."""
    run, end = Run(settings), time.perf_counter() + seconds
    while time.perf_counter() < end:
        run.advance()
    headless = run.number
    del run
    window, keys, shown = opened(settings), KeyTimer(), []
    window.engine.frame_ready.connect(lambda frame: shown.append(frame.snapshot.number))
    window.engine.send(lambda worker: worker.set_pace(inf))
    window.engine.send(lambda worker: worker.play(True))
    typist = threading.Thread(target=keys.press_for, args=(seconds - 0.2,))
    typist.start()
    wait(seconds)
    typist.join()
    window.close()
    latency = 1000 * np.percentile(np.subtract(keys.received, keys.sent), 95)
    return latency, len(shown) / seconds, shown[-1] / headless


def jumps():
    """Through the window, from asking to painted: times in ms, and the growth in memory in MB."""
    settings = ["problem.length=100", "algorithm={population=500}", "stop={generations=100000}"]
    window = opened(load("onemax", settings))
    before = megabytes("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    window.engine.send(lambda worker: worker.set_pace(inf))
    window.engine.send(lambda worker: worker.play(True))
    while not window.frame.snapshot.stop_reason:
        wait(0.2)
    times = []
    for number in np.random.default_rng(1).integers(100_000, size=200).tolist():
        started = time.perf_counter()
        window.seek(number)
        while window.frame.snapshot.number != number:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        for _ in range(3):
            app.processEvents()
        times.append(1000 * (time.perf_counter() - started))
    growth = megabytes("VmHWM") - before
    window.close()
    return times, growth


def until(condition):
    """Milliseconds until it holds, and has been painted."""
    started = time.perf_counter()
    while not condition():
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):
        app.processEvents()
    return 1000 * (time.perf_counter() - started)


def band_milliseconds():
    """From a slider's move to the band that it asks for, on the opening example."""
    window = opened(load("sine-peaks", []))
    view = window.workspace.views["convergence"]
    view.choose("band", True)
    until(lambda: view.band)
    times = []
    for rate in np.linspace(0.01, 0.1, 20).tolist():
        started, before = time.perf_counter(), view.band
        window.form.hover("algorithm.mutation.rate", rate)
        until(lambda before=before: view.band is not before)
        times.append(1000 * (time.perf_counter() - started))
    window.close()
    return np.median(times)


def experimenting(repeats):
    """Seconds from Start to the tested table, and the latencies meanwhile in ms."""
    vary = "{algorithm.elites=[0,1,2], algorithm.crossover.probability=[0.4,0.6,0.9], "
    vary += "algorithm.mutation.rate=[0.001,0.01,0.05]}"
    asked = ["encoding.bits=20", f"experiment={{repeats={repeats}, vary={vary}}}"]
    window, keys = opened(load("sine-peaks-elite", asked)), KeyTimer()
    wait(1.5)
    lab = window.experiments.lab
    typist = threading.Thread(target=keys.press_for, args=(1 + repeats / 50,))
    typist.start()
    lab.toggle()
    seconds = until(lambda: lab.board.exhibit and lab.board.exhibit.report.has_tests) / 1000
    while typist.is_alive():
        wait(0.1)
    wait(0.1)
    window.close()
    return seconds, 1000 * np.subtract(keys.received, keys.sent)


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def report(what, figure, target):
    print(f"| {what} | {figure} | {target} |", flush=True)


if __name__ == "__main__":
    HERE, __file__ = __file__, None  # or an experiment's workers would each import all this
    print("| The window | Measured | Target |\n|---|---|---|")
    report(
        "Launch to the painted example", f"{min(launch_seconds() for _ in range(3)):.2f} s", "1.3 s"
    )
    app = application()
    gc.disable()
    sys.setswitchinterval(0.001)
    report("100 seeds of the opening example, as a band", f"{band_milliseconds():.0f} ms", "150 ms")
    for repeats in (30, 150):
        times, latencies = zip(*(experimenting(repeats) for _ in range(3)), strict=True)
        seconds, waits = min(times), np.concatenate(latencies)
        what = f"27 x {repeats} runs of 100 x 20 bits, roulette"
        report(f"{what}: Start to the table", f"{seconds:.2f} s", "2 s" if repeats == 30 else "")
        latency = f"{np.percentile(waits, 95):.0f} ms, at worst {waits.max():.0f}"
        report(f"{what}: input latency, 95th percentile", latency, "30 ms")
    times, growth = jumps()
    long_run = "500 x 100 bits, 100,000 generations"
    report(f"{long_run}: peak growth in memory", f"{growth:.0f} MB", "512 MB")
    report(f"{long_run}: a jump", f"{np.median(times):.0f} ms, at worst {max(times):.0f}", "50 ms")
    ours = min(frame_milliseconds(HUNDRED, 100) for _ in range(3))
    report("A frame, 100 individuals", f"{ours:.1f} ms", "16 ms")
    theirs = min(matplotlib_milliseconds(HUNDRED, 100) for _ in range(3))
    report("The same plots by matplotlib", f"{theirs:.0f} ms, {theirs / ours:.1f}x ours", "8x")
    report("A frame, 10,000 x 1,000 bits", f"{frame_milliseconds(HUGE, 10):.1f} ms", "33 ms")
    report(
        "A frame, 100,000 generations", f"{frame_milliseconds(HUNDRED, 100_000):.1f} ms", "33 ms"
    )
    for name, settings in (("100 x 20 bits", HUNDRED), ("10,000 x 1,000 bits", HUGE)):
        latency, rate, share = flat_out(settings)
        report(f"Flat out, {name}: input latency, 95th percentile", f"{latency:.0f} ms", "30 ms")
        speed = f"{share:.0%} of headless, at {rate:.0f} frames/s"
        report(f"Flat out, {name}: engine speed", speed, "50%")
