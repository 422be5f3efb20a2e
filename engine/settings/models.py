"""The settings of a run, as checked and immutable tables."""

from typing import Annotated, Any, Self

from pydantic import model_validator

from engine import limits
from engine.encodings.base import Encoding
from engine.encodings.binary import Binary
from engine.encodings.catalogue import ENCODINGS
from engine.errors import SettingError
from engine.operators.stage import Setup
from engine.parameters import Parameter, Table
from engine.problems.base import Problem
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import Formula
from engine.settings.algorithm import Algorithm
from engine.settings.by_hand import ByHand
from engine.settings.stop import Stop

FORMAT = 1

_FIXED = {
    "survivors": "cannot make another number of children during a run, if that is over the "
    "population.",
    "mutation": "cannot become or cease to be self-adaptive during a run.",
}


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
        Encoding, Parameter("Encoding", "How a solution is written as genes.", kinds=ENCODINGS)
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
        problem = self.problem.seeded(self.seed)
        return algorithm.setup(problem, self.encoding.genome(problem))

    def anchored(self) -> Self:
        """With a horizon for any schedule that has none: the generation at which the run ends."""

        def anchor(algorithm: Algorithm) -> Algorithm:
            if algorithm.horizon or not algorithm.is_scheduled:
                return algorithm
            affordable = (self.stop.evaluations or 0) // self.setup(algorithm).brood
            ends = filter(None, (self.stop.generations, affordable))
            return algorithm.model_copy(
                update={"horizon": min(limits.GENERATIONS, min(ends, default=100))}
            )

        changes = (c.model_copy(update={"algorithm": anchor(c.algorithm)}) for c in self.changes)
        return self.model_copy(update={"algorithm": anchor(self.algorithm), "changes": (*changes,)})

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
        return self.by_hand.misfits(first, self.setup(first))

    def in_force(self, generation: int) -> Self:
        """Settings without changes, that start with the algorithm in force at a generation."""
        return self.changed(0, self.algorithm_after(generation))

    def starts_like(self, other: "Settings") -> bool:
        """Whether both have the same generation 0, so that one run can turn into the other."""
        mine, theirs = (
            (each.seed, each.encoding, each.skeleton(each.algorithm), each.by_hand.population)
            for each in (self, other)
        )
        return mine == theirs and self.problem.same_as(other.problem)

    def skeleton(self, algorithm: Algorithm) -> dict[str, object]:
        return algorithm.skeleton(self.setup(algorithm))

    def spelled_out(self, problem: bool = True) -> dict[str, Any]:
        """Plain data with every default written in, from which the run can be repeated.

        The problem, which may be large, can be left out.
        """
        data = (self if problem else self.model_copy(update={"problem": None})).as_dict()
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

    def check_change(self, algorithm: Algorithm) -> None:
        """SettingError, unless the run could go on with this algorithm."""
        before, after = self.skeleton(self.algorithm), self.skeleton(algorithm)
        for name in (name for name in before if before[name] != after[name]):
            raise SettingError(f"algorithm.{name}", _FIXED.get(name, "cannot change during a run."))

    def _check_operators(self, algorithm: Algorithm) -> None:
        setup = self.setup(algorithm)
        for name, operator in algorithm.operators.items():
            if need := operator.lacks(setup):
                kinds = Algorithm.parameters()[name].kinds or {}
                others = ", ".join(kind for kind, each in kinds.items() if not each.lacks(setup))
                raise SettingError(
                    f"algorithm.{name}.kind",
                    f'"{operator.kind}" needs {need}; choose from {others}.',
                )

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.encoding.kind not in self.problem.encodings:
            suitable = " or ".join(self.problem.encodings)
            raise SettingError("encoding.kind", f"must be {suitable} for {self.problem.kind}.")
        self._check_operators(self.algorithm)
        last = -1
        for change in self.changes:
            if change.generation <= last:
                raise SettingError("changes.generation", "must rise from one change to the next.")
            try:
                self._check_operators(change.algorithm)
                self.check_change(change.algorithm)
            except SettingError as error:
                raise error.inside("changes") from None
            last = change.generation
        for misfit in self._misfits().values():
            raise misfit
        return self
