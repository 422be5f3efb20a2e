"""Checking a saved run: does each generation really follow from the one before?"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.statistics import ROW, Log, summarize
from engine.encodings.numbers import Reals
from engine.history import shelved
from engine.operators.evaluation import Evaluate, Recorded, measure, true_score
from engine.operators.stage import Generation, NoDraw, Setup
from engine.operators.survivors import KeepHalf
from engine.population import Array
from engine.problems.python import PythonFunction
from engine.progress import Progress, part, silently
from engine.replay import Stretch
from engine.snapshot import Snapshot
from engine.timeline import Timeline

TOLERANCE = 1e-10  # of a value
_COMPUTED = ("mean", "std")  # the rest of the log is counted, or copied from the scores
_OF_ONE_POPULATION = ("best", "mean", "worst", "std", "diversity")


class Verdict(IntEnum):
    IDENTICAL = 0
    CONSISTENT = 1
    CANNOT_CHECK = 2
    MISMATCH = 3

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Finding(NamedTuple):
    verdict: Verdict
    reason: str


_IDENTICAL = Finding(Verdict.IDENTICAL, "every generation repeats, bit for bit")
CONSISTENT = Finding(Verdict.CONSISTENT, "it repeats, but for another computer's rounding")
RANDOM_CODE = Finding(Verdict.CANNOT_CHECK, "its Python code gives another value each time")


def verify(timeline: Timeline, progress: Progress = silently) -> Finding:
    """The worst finding in any branch, and the first of those."""
    worst, count = _IDENTICAL, len(timeline.branches)
    for index, branch in enumerate(timeline.branches):
        audit = _Audit(branch.snapshot)
        with np.errstate(all="ignore"):
            for finding in audit.findings(part(progress, index / count, 1 / count)):
                if finding.verdict > worst.verdict:
                    named = count > 1 and finding is not CONSISTENT
                    prefix = f"in branch {branch.letter}, " if named else ""
                    worst = finding._replace(reason=prefix + finding.reason)
                if worst.verdict == Verdict.MISMATCH:
                    return worst
    return worst


class _Audit:
    """Selection is replayed with the recorded fitness, which is then measured again.

    So a difference in the last digit cannot grow into another run, unless the file leaves
    generations out. What happens in such a gap on another computer accuses nobody.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        rounds = bool(snapshot.elsewhere) and snapshot.setup.problem.rounds
        # A mutation that looks at the children's fitness leaves no record of what it saw.
        peeks = any(each.mutation.measures for each in snapshot.settings.algorithms)
        self._has_gaps = rounds and (snapshot.history.stride > 1 or peeks)

    def findings(self, progress: Progress) -> Iterator[Finding]:
        snapshot = self._snapshot
        if isinstance(snapshot.setup.problem, PythonFunction):
            once, again = (true_score(snapshot.genes, snapshot.setup) for _ in range(2))
            if not np.array_equal(once, again):
                yield RANDOM_CODE
                return
        for stretch in snapshot.replay().stretches(0, snapshot.number, progress):
            yield from self._check_descent(stretch)
            yield from self._check_fitness(stretch)
            yield from self._check_log(stretch)
        yield from self._check_result()

    def _check_descent(self, stretch: Stretch) -> Iterator[Finding]:
        for number, generation in enumerate(stretch.generations, stretch.first):
            if generation.missed:
                yield self._doubt(number, "the population does not follow from what came before")
            elif generation.rounded:
                yield CONSISTENT

    def _check_fitness(self, stretch: Stretch) -> Iterator[Finding]:
        setup = stretch.era.setup
        for number, generation in enumerate(stretch.generations, stretch.first):
            if self._snapshot.history.checkpoint(number) is None:
                continue
            if generation.missed and not setup.problem.deviation:
                population = generation.population
                if not self._agree(population.genes, population.score, NoDraw(), setup):
                    yield _mismatch(number, "a fitness is not that of its chromosome")
            for genes, score, noise in _measurements(stretch, generation):
                if np.array_equal(measure(genes, noise, setup), score):
                    continue
                agreed = self._agree(genes, score, noise, setup)
                yield (
                    CONSISTENT
                    if agreed
                    else self._doubt(number, "a fitness is not that of its chromosome")
                )

    def _check_log(self, stretch: Stretch) -> Iterator[Finding]:
        log, first, generations = self._snapshot.log, stretch.first, stretch.generations
        before = log[first - 1 : first] if first else Log(1).last
        ours = summarize(generations, shelved(generations), before, stretch.era.setup)[:, 0]
        theirs = log[first : first + len(ours)]
        margin = TOLERANCE * np.fmax(np.abs(ours["best"]), np.abs(ours["worst"]))
        is_counted = not any(
            each.reevaluate or isinstance(each.survivors, KeepHalf)
            for each in self._snapshot.settings.algorithms
        )
        for name in ROW.names or ():
            if np.array_equal(ours[name], theirs[name], equal_nan=True):
                continue
            yield CONSISTENT
            if name == "stall" and self._has_gaps:  # a last digit can count as an improvement
                continue
            close = np.isclose(theirs[name], ours[name], 0, np.nan_to_num(margin), equal_nan=True)
            differ = ~np.isclose(theirs[name], ours[name], 0, 0, equal_nan=True)
            for row in np.flatnonzero(differ).tolist():
                number = first + row
                stored = name in _OF_ONE_POPULATION and self._snapshot.history.checkpoint(number)
                is_sure = stored or (name == "evaluations" and is_counted)
                may_round = name in _COMPUTED or (self._has_gaps and not is_sure)
                if not (may_round and close[row]):
                    judge = _mismatch if is_sure else self._doubt
                    yield judge(number, f"the log's {name} is not that of the run")

    def _check_result(self) -> Iterator[Finding]:
        snapshot = self._snapshot
        setup, last = snapshot.setup, snapshot.log[-1]
        found = snapshot.number - int(last["stall"])
        ours = snapshot.replay().one(found).champions(np.array([0]))[0]
        if setup.genome.alike(ours, snapshot.champion) and not self._has_gaps:
            return
        reason = "the best solution is not the one that the run found"
        score = setup.problem.score(last["best_so_far"])[None]
        if not self._has_gaps or not (
            setup.problem.deviation or self._agree(snapshot.champion[None], score, NoDraw(), setup)
        ):
            yield _mismatch(found, reason)
        elif not setup.genome.alike(ours, snapshot.champion):
            yield self._doubt(max(1, found), reason)

    def _agree(self, genes: Array, score: Array, noise: Any, setup: Setup) -> bool:
        """Whether some computer could have given these chromosomes these scores."""
        ours = measure(genes, noise, setup)
        far = ~np.isclose(score, ours, TOLERANCE, 1e-300)
        if not far.any():
            return True
        slack = setup.problem.rounding(setup.genome.decode(genes[far])) + _drift(genes[far], setup)
        return bool((np.abs(ours[far] - score[far]) <= slack).all())

    def _doubt(self, number: int, reason: str) -> Finding:
        if not (self._has_gaps and number):
            return _mismatch(number, reason)
        return Finding(
            Verdict.CANNOT_CHECK,
            f"it was made on another computer, and leaves out the generations around {number:,}, "
            "which come out differently here",
        )


def _drift(genes: Array, setup: Setup) -> Array | float:
    """How far the fitness moves when the last digits of real genes do."""
    genome = setup.genome
    if type(genome) is not Reals:
        return 0
    signs = np.random.default_rng(0).choice([-1, 0, 1], (16, 1, genome.length))
    shaken = genome.confine(genes + np.vstack((signs, -signs)) * genome.rounding)
    return np.nan_to_num(np.ptp(setup.problem.evaluate(shaken), axis=0), nan=np.inf)


def _mismatch(number: int, reason: str) -> Finding:
    return Finding(Verdict.MISMATCH, f"at generation {number:,}, {reason}")


def _measurements(stretch: Stretch, generation: Generation) -> Iterator[tuple[Array, Array, Any]]:
    """The genes that were evaluated, the scores recorded for them, and the noise on those."""
    for stage, draw in zip(stretch.era.stages, generation.draws, strict=True):
        if isinstance(stage, Evaluate):
            genes, who = (
                generation.children.genes,
                ~np.broadcast_to(generation.spared, draw.score.shape),
            )
        elif isinstance(draw, Recorded):
            genes, who = (
                generation.population.genes,
                generation.survivors < generation.previous.size,
            )
        else:
            continue
        noise = type(draw.noise)(*(errors.reshape(who.shape)[who] for errors in draw.noise))
        yield genes[who], draw.score[who], noise
