"""Why a run does as it does. Each diagnosis is a function of the run, and may find nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.analysis import peaks
from engine.encodings import bits
from engine.encodings.binary import BinaryNumbers
from engine.encodings.tree import Trees
from engine.operators.evaluation import true_score
from engine.operators.mutation import Flipping
from engine.operators.survivors import Generational
from engine.population import Array
from engine.problems.base import OnesProblem
from engine.problems.python import PythonFunction
from engine.problems.supervised import Supervised
from engine.progress import Progress, silently
from engine.snapshot import Snapshot
from engine.wording import apart, counted, listed, number, percent

_STUCK = 10  # generations without improvement
_LOCI_NAMED = 4


class Diagnosis(NamedTuple):
    finding: str
    explanation: str


Diagnoses: TypeAlias = Iterator[Diagnosis]


@np.errstate(all="ignore")
def diagnose(snapshot: Snapshot, progress: Progress = silently) -> list[Diagnosis]:
    case = _Case(snapshot, progress)
    if np.isnan(snapshot.log["best_so_far"][-1]):
        return [*_invalid(case)]
    checks = (_arrival, _resolution, _obstacle, _mutation, _pressure, _lost_bits, _lost_best)
    return [
        diagnosis
        for check in (*checks, _bloat, _overfitting, _invalid)
        for diagnosis in check(case)
    ]


@dataclass
class _Case:
    """What several diagnoses need to know. Scores are without noise."""

    snapshot: Snapshot
    progress: Progress

    def __post_init__(self) -> None:
        snapshot = self.snapshot
        self.setup, self.last = snapshot.setup, snapshot.log[-1]
        self.problem, self.genome = self.setup.problem, self.setup.genome
        self.algorithm = snapshot.settings.algorithm_after(snapshot.number)
        self.optimum = self.problem.optimum()
        self.found_in = snapshot.number - int(self.last["stall"])
        self.best = float(true_score(snapshot.champion[None], self.setup)[0])
        mutation = self.algorithm.mutation
        self.flips_bits = isinstance(mutation, Flipping) and not self.algorithm.adapts
        length = self.genome.length
        self.flip_chance = mutation.share_flipped(length) if isinstance(mutation, Flipping) else 0

    @cached_property
    def ideal(self) -> float:
        return float(self.problem.score(np.array(self.optimum.fitness))) if self.optimum else np.nan

    @cached_property
    def grid_best(self) -> float | None:
        numeric = isinstance(self.genome, BinaryNumbers) and not isinstance(
            self.problem, PythonFunction
        )
        return peaks.best_on_grid(self.setup, self.progress) if numeric else None

    @cached_property
    def slack(self) -> float:
        """A difference too small to matter."""
        founders = self.snapshot.history.shelves["score"][0]
        gaps = np.abs(founders[np.isfinite(founders)] - np.fmax(self.ideal, self.best))
        scale = np.fmax(1, abs(self.ideal))
        return 1e-6 * float(min(np.median(gaps), scale)) if len(gaps) else 0

    @property
    def has_arrived(self) -> bool:
        if self.grid_best is not None and self.best >= self.grid_best:
            return True
        return self.best >= self.ideal - self.slack

    def words(self, *scores: float) -> list[str]:
        return apart(*self.problem.fitness(np.array(scores)).tolist(), digits=6)


def _arrival(case: _Case) -> Diagnoses:
    if case.has_arrived and not case.problem.deviation:
        short = not case.best >= case.ideal - case.slack
        what = "the best point on its grid" if short else "the optimum"
        evaluations = case.snapshot.log["evaluations"][case.found_in]
        yield Diagnosis(
            f"The run has reached {what}.",
            f"Its best, {case.words(case.best)[0]}, dates from generation {case.found_in:,}, "
            f"after {counted(evaluations, 'evaluation')}.",
        )


def _resolution(case: _Case) -> Diagnoses:
    genome = case.genome
    if not isinstance(genome, BinaryNumbers) or case.grid_best is None:
        return
    if case.grid_best < case.ideal - case.slack:
        reachable, ideal = case.words(case.grid_best, case.ideal)
        yield Diagnosis(
            f"{counted(genome.length, 'bit')} cannot reach this optimum; "
            f"the best on the grid is {reachable}.",
            f"The optimum is {ideal}, but values come in steps of {number(genome.step.max(), 3)}. "
            "Each further bit halves the step.",
        )


def _obstacle(case: _Case) -> Diagnoses:
    if case.has_arrived or not case.optimum or case.last["stall"] < _STUCK:
        return
    champion, peak = case.snapshot.champion, "peak" if case.problem.maximizes else "minimum"
    best, ideal = case.words(case.best, case.ideal)
    since = f"The best has been {best} since generation {case.found_in:,}; the optimum is {ideal}."
    around = peaks.neighbours(champion, case.setup)
    is_trapped = around is not None and around.max() <= case.best
    if case.genome.names and case.genome.encoding != "integer":
        top = peaks.summit(champion, case.setup, case.progress)
    else:
        is_level = around is not None and around.max() == case.best
        top = peaks.Summit(case.best, is_level) if is_trapped else None
    if top and top.score < case.ideal - 100 * case.slack:
        if top.is_level:
            yield Diagnosis("The run is on a plateau.", f"{since} No small change is any better.")
        else:
            state = "converged" if case.last["diversity"] < 0.3 else "got stuck"
            yield Diagnosis(
                f"The run has {state} on a local {peak}.",
                f"{since} Small steps lead no further than {case.words(top.score)[0]}, so it takes "
                "a jump. More individuals, more mutation or weaker selection make one likelier.",
            )
    elif top and is_trapped and isinstance(case.genome, BinaryNumbers) and not case.genome.gray:
        yield from _cliff(case, case.genome, since)


def _cliff(case: _Case, genome: BinaryNumbers, since: str) -> Diagnoses:
    """The very next value is better, but many of its bits differ."""
    champion = case.snapshot.champion
    for index, whole in enumerate(genome.fields.read(champion).tolist()):
        for side in (-1, 1):
            values = genome.decode(champion)
            values[index] += side * genome.step[index]
            score = case.problem.score(case.problem.evaluate(values[None]))[0]
            if 0 <= whole + side < 2 ** genome.sizes[index] and score > case.best:
                flips = (whole ^ (whole + side)).bit_count()
                yield Diagnosis(
                    "The run is at a Hamming cliff.",
                    f"{since} The very next value of {genome.names[index]} is better, but needs "
                    f"{flips} bits to flip at once. In Gray code it would need one.",
                )
                return


def _mutation(case: _Case) -> Diagnoses:
    if not case.flips_bits:
        return
    chance, flips = case.flip_chance, case.flip_chance * case.genome.length
    recent = case.snapshot.log["diversity"][-_STUCK:]
    is_scattered = case.snapshot.number >= 2 * _STUCK and recent.mean() > 0.45 and flips > 2
    if 0.3 <= chance <= 0.7 or (is_scattered and chance < 0.3):
        nearly = "" if chance >= 0.3 else "little better than "
        yield Diagnosis(
            f"Mutation this high is {nearly}random search.",
            f"A child has {number(flips, 3)} of its {case.genome.length:,} bits flipped, on "
            f"average, and two individuals differ in {percent(recent[-1])} of theirs, where random "
            "ones would in 50%. About one flip for each child is usual.",
        )
    elif chance > 0.7:
        yield Diagnosis(
            "Mutation this high turns each child into the opposite of its parents.",
            f"It flips {percent(chance)} of the bits. About one flip for each child is usual.",
        )


def _pressure(case: _Case) -> Diagnoses:
    snapshot, algorithm = case.snapshot, case.algorithm
    if type(algorithm.survivors) is not Generational or case.has_arrived or algorithm.sharing:
        return
    shares = algorithm.selection.shares(snapshot.score, case.setup) * case.setup.size
    best, worst = shares[snapshot.score.argmax()], shares[snapshot.score.argmin()]
    if best - worst < 0.2 and case.last["best"] != case.last["worst"]:
        yield Diagnosis(
            "Selection is next to blind.",
            f"The best individual can expect {best:.2f} copies and the worst {worst:.2f}, so luck "
            "decides. A tournament, ranks or a scaled wheel would tell them apart.",
        )


def _lost_bits(case: _Case) -> Diagnoses:
    snapshot, length = case.snapshot, case.genome.length
    if not case.flips_bits or case.algorithm.improves:
        return
    ones = bits.ones_per_locus(snapshot.genes, length)
    fixed = np.flatnonzero((ones == 0) | (ones == case.setup.size))
    missing = (ones[fixed] == 0).astype(int)
    if case.has_arrived or not len(fixed):
        return
    wanted = _optimal_bits(case)
    if wanted is not None:
        needed = (wanted[fixed] == missing) & _matter(wanted, case)[fixed]
        fixed, missing = fixed[needed], missing[needed]
    if not len(fixed):
        return
    named = fixed[:_LOCI_NAMED]
    losses = [
        f"locus {locus + 1:,} lost its {bit} in generation {since:,}"
        if since
        else f"locus {locus + 1:,} has never had a {bit}"
        for locus, bit, since in zip(named, missing, _fixed_since(case, named), strict=False)
    ]
    if len(fixed) > len(named):
        losses.append(f"{len(fixed) - len(named):,} more are gone")
    need = "" if wanted is None else "The optimum needs what is missing. "
    wait = "with no mutation it is gone for good"
    if case.flip_chance:
        generations = number(
            -1 / np.expm1(case.setup.brood * np.log1p(-min(1, case.flip_chance))), 2
        )
        wait = f"mutation tries a given locus about once in {float(generations):,g} generations"
    sentence = listed(losses)
    yield Diagnosis(
        f"{sentence[0].upper()}{sentence[1:]}.",
        f"{need}Crossover cannot bring back a bit that nobody has, and {wait}.",
    )


def _optimal_bits(case: _Case) -> Array | None:
    """The bits of the grid point that is nearest to the optimum, if there is just one optimum."""
    genome, optimum = case.genome, case.optimum
    if isinstance(case.problem, OnesProblem):
        return np.ones(genome.length, int)
    if not (isinstance(genome, BinaryNumbers) and optimum and len(optimum.places) == 1):
        return None
    steps = np.nan_to_num((optimum.places[0] - genome.low) / genome.step)
    text = ""
    for step, size in zip(steps.tolist(), genome.sizes, strict=True):
        whole = min(max(round(step), 0), 2**size - 1)
        text += f"{genome.code(whole):0{size}b}"
    return np.array(list(text), int)


def _matter(optimal: Array, case: _Case) -> Array:
    """For each locus, whether the optimum is worse with that bit flipped."""
    chromosome = bits.pack(optimal)
    around = peaks.neighbours(chromosome, case.setup)
    if around is None:
        return np.ones(len(optimal), bool)
    return around < true_score(chromosome[None], case.setup)


def _fixed_since(case: _Case, loci: Array) -> Array:
    """For loci at which all are alike now, the generation since which they have been so."""
    snapshot, everyone = case.snapshot, np.arange(case.setup.size)[:, None]
    now, since = bits.read(snapshot.genes, np.array(0), loci), np.zeros(len(loci), int)
    for at, generation in snapshot.replay().backwards(snapshot.number, case.progress):
        differs = (bits.read(generation.population.genes[0], everyone, loci) != now).any(axis=0)
        since[differs & (since == 0)] = at + 1
        if since.all():
            break
    return since


def _lost_best(case: _Case) -> Diagnoses:
    last, algorithm = case.last, case.algorithm
    wants_elite = algorithm.survivors.has_elites and not (
        algorithm.elites or case.problem.deviation
    )
    if last["best"] != last["best_so_far"] and wants_elite:
        record, best = apart(last["best_so_far"], last["best"], digits=6)
        yield Diagnosis(
            "The best so far has been lost.",
            f"Generation {case.found_in:,} had {record}, and this one's best is {best}. "
            "One elite would have kept it.",
        )


def _bloat(case: _Case) -> Diagnoses:
    if isinstance(case.genome, Trees):
        size, cap = case.genome.used(case.snapshot.genes).sum(axis=1).mean(), case.genome.length
        if size > 0.7 * cap and case.last["stall"] >= _STUCK:
            yield Diagnosis(
                "The trees have bloated.",
                f"They have {size:.0f} nodes on average, of the {cap} allowed, and have not "
                f"improved since generation {case.found_in:,}. More parsimony keeps them small.",
            )


def _overfitting(case: _Case) -> Diagnoses:
    if isinstance(problem := case.problem, Supervised):
        training, test = problem.errors_of(case.snapshot.champion).values()
        if test - training > 0.15 * problem.errors_of(None)["training"] and test > 1.5 * training:
            yield Diagnosis(
                "The best tree may be overfitted.",
                f"Its {problem.error_name} is {number(training, 3)} on the rows that it evolved "
                f"on, but {number(test, 3)} on the test rows. More parsimony or more rows help.",
            )


def _invalid(case: _Case) -> Diagnoses:
    share = case.last["invalid"] / case.last["evaluations"]
    if share > 0.05:
        yield Diagnosis(
            f"{percent(share)} of the evaluations gave no valid value.",
            "They are wasted. Narrow the ranges to where the formula is defined.",
        )
