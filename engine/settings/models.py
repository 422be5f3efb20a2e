"""The settings of a run, as checked and immutable tables."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from engine import limits
from engine.encodings.binary import ENCODINGS, Binary
from engine.errors import SettingError
from engine.operators.crossover import CROSSOVERS, Crossover, OnePoint
from engine.operators.evaluation import Evaluate, Reevaluate
from engine.operators.mutation import MUTATIONS, BitFlip, Mutation
from engine.operators.selection import SELECTIONS, Selection, Tournament
from engine.operators.stage import Setup, Stage
from engine.operators.survivors import SURVIVORS, Best, Generational, Survivors
from engine.parameters import Parameter, Table
from engine.problems.base import Problem
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import Formula
from engine.settings.by_hand import ByHand
from engine.settings.stop import Stop

FORMAT = 1

METHODS = {"ga": "The plain GA: tournament of 3, one-point crossover, bit flips and one elite."}


class Algorithm(Table):
    """How one generation is made from the last."""

    method: Annotated[
        Literal["ga"],
        Parameter(
            "Method", "The preset that fills the slots; any slot that is given overrides it."
        ),
    ] = "ga"
    population: Annotated[
        int,
        Parameter(
            "Population",
            "How many individuals each generation has.",
            low=2,
            high=limits.INDIVIDUALS,
            usual="20 to 100",
        ),
    ] = 100
    elites: Annotated[
        int,
        Parameter(
            "Elites",
            "How many of the best pass unchanged into the next generation.",
            low=0,
            high=limits.INDIVIDUALS,
            usual="0 to 2",
        ),
    ] = 1
    selection: Annotated[
        Selection, Parameter("Selection", "How parents are chosen.", kinds=SELECTIONS)
    ] = Tournament()
    crossover: Annotated[
        Crossover, Parameter("Crossover", "How two parents' genes are mixed.", kinds=CROSSOVERS)
    ] = OnePoint()
    mutation: Annotated[
        Mutation, Parameter("Mutation", "How children are changed at random.", kinds=MUTATIONS)
    ] = BitFlip()
    survivors: Annotated[
        Survivors,
        Parameter("Survivors", "Who makes up the next generation.", kinds=SURVIVORS, advanced=True),
    ] = Generational()
    reevaluate: Annotated[
        bool,
        Parameter(
            "Re-evaluate survivors",
            "With a noisy fitness, measure old survivors again each generation, and count it.",
        ),
    ] = False

    def stages(self) -> list[Stage]:
        again = [Reevaluate()] if self.reevaluate else []
        return [self.selection, self.crossover, self.mutation, Evaluate(), self.survivors, *again]

    def idle(self, setup: Setup) -> set[str]:
        idle = set() if setup.problem.deviation or self.reevaluate else {"reevaluate"}
        return idle | {"elites"} if isinstance(self.survivors, Best) else idle


class Change(Table):
    """A change of algorithm in the middle of a run."""

    generation: Annotated[
        int,
        Parameter("Generation", "The last generation made the old way.", 0, limits.GENERATIONS),
    ] = 0
    algorithm: Annotated[
        Algorithm, Parameter("Algorithm", "What changes, with the keys of [algorithm].")
    ] = Algorithm()


class Settings(Table):
    """A run is a function of these, and of nothing else. Make them with `resolve`."""

    format: Annotated[
        int,
        Parameter(
            "Format",
            "The version of the settings format.",
            low=1,
            high=FORMAT,
            shape=f"{FORMAT} (a higher one needs a newer Evolectern)",
        ),
    ] = FORMAT
    seed: Annotated[
        int,
        Parameter("Seed", "Starts the random numbers: the same seed, the same run.", 0, 2**63 - 1),
    ] = 1
    problem: Annotated[
        Problem, Parameter("Problem", "What is to be optimised.", kinds=PROBLEMS)
    ] = Formula()
    encoding: Annotated[
        Binary, Parameter("Encoding", "How a solution is written as genes.", kinds=ENCODINGS)
    ] = Binary()
    algorithm: Annotated[Algorithm, Parameter("Algorithm", "How a generation is made.")] = (
        Algorithm()
    )
    stop: Annotated[Stop, Parameter("Stop", "When the run ends.")] = Stop()
    by_hand: Annotated[ByHand, Parameter("By hand", "A start that is not random.")] = ByHand()
    changes: Annotated[
        tuple[Change, ...],
        Parameter("Changes", "Changes in mid-run.", shape="a list of [[changes]] tables"),
    ] = ()

    @property
    def algorithms(self) -> list[Algorithm]:
        """The first one, and the one after each change."""
        return [self.algorithm, *(change.algorithm for change in self.changes)]

    def setup(self, algorithm: Algorithm) -> Setup:
        size, elites = algorithm.population, algorithm.elites
        if elites >= size and not isinstance(algorithm.survivors, Best):
            raise SettingError("algorithm.elites", f"must be under the population of {size:,}.")
        genome = self.encoding.genome(self.problem)
        if size * genome.length > limits.GENES_IN_POPULATION:
            raise SettingError(
                "algorithm.population",
                f"makes {size * genome.length:,} genes, and the limit is "
                f"{limits.GENES_IN_POPULATION:,}; use fewer individuals or fewer bits.",
            )
        return Setup(self.problem, genome, size, algorithm.survivors.brood(size, elites), elites)

    def algorithm_after(self, generation: int) -> Algorithm:
        """The algorithm that makes the next generation from this one."""
        past = [change for change in self.changes if change.generation <= generation]
        return past[-1].algorithm if past else self.algorithm

    def changed(self, generation: int, algorithm: Algorithm) -> Self:
        """The same run as far as this generation, which then goes on with another algorithm."""
        if generation == 0:
            return self.model_copy(update={"algorithm": algorithm, "changes": ()}).fitted()
        earlier = tuple(change for change in self.changes if change.generation < generation)
        if algorithm != self.algorithm_after(generation - 1):
            earlier += (Change(generation=generation, algorithm=algorithm),)
        return self.model_copy(update={"changes": earlier})

    def fitted(self) -> Self:
        """Without whatever was given by hand for other settings, and no longer fits."""
        misfits = self._misfits()
        by_hand = self.by_hand.model_copy(update=dict.fromkeys(misfits))
        return self.model_copy(update={"by_hand": by_hand}) if misfits else self

    def _misfits(self) -> dict[str, SettingError]:
        if not self.by_hand.as_dict():
            return {}
        first = self.algorithm_after(0)
        return self.by_hand.misfits(first.stages(), self.setup(first))

    def in_force(self, generation: int) -> Self:
        """Settings without changes, that start with the algorithm in force at a generation."""
        return self.changed(0, self.algorithm_after(generation))

    def starts_like(self, other: "Settings") -> bool:
        """Whether both have the same generation 0, so that one run can turn into the other."""
        mine, theirs = (
            (each.seed, each.encoding, each.algorithm.population, each.by_hand.population)
            for each in (self, other)
        )
        return mine == theirs and self.problem.same_as(other.problem)

    def spelled_out(self) -> dict[str, Any]:
        """Plain data with every default written in, from which the run can be repeated."""
        data = self.as_dict()
        setup = self.setup(self.algorithm)
        for name in self.encoding.idle(setup):
            del data["encoding"][name]
        for algorithm, holder in zip(self.algorithms, (data, *data["changes"]), strict=True):
            for name, slot in algorithm:
                if isinstance(slot, Table):
                    holder["algorithm"][name] |= slot.implied(setup)
        if self.stop.generations is None and not (self.stop.evaluations or self.stop.seconds):
            data["stop"]["generations"] = limits.GENERATIONS  # left out, it would be the default
        return {key: value for key, value in data.items() if value not in ([], {})}

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        self.setup(self.algorithm)
        last = -1
        for change in self.changes:
            if change.generation <= last:
                raise SettingError("changes.generation", "must rise from one change to the next.")
            if change.algorithm.population != self.algorithm.population:
                raise SettingError("changes.algorithm.population", "cannot change during a run.")
            try:
                self.setup(change.algorithm)
            except SettingError as error:
                raise error.inside("changes") from None
            last = change.generation
        for misfit in self._misfits().values():
            raise misfit
        return self
