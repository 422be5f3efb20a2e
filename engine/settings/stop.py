"""When a run ends."""

from typing import Annotated

from engine import limits
from engine.parameters import Parameter, Table
from engine.population import Array


class Stop(Table):
    """The first rule that is met ends the run."""

    generations: Annotated[
        int | None,
        Parameter(
            "Generations",
            "Stop at this generation. The first population is generation 0.",
            low=0,
            high=limits.GENERATIONS,
            usual="100 to 500",
            blank="no limit",
        ),
    ] = None
    evaluations: Annotated[
        int | None,
        Parameter(
            "Evaluations",
            "Stop after the generation that brings the count of fitness evaluations to this.",
            low=1,
            high=limits.GENERATIONS * limits.INDIVIDUALS,
            usual="1,000 to 100,000",
            blank="no limit",
            advanced=True,
        ),
    ] = None
    target: Annotated[
        float | None,
        Parameter(
            "Target",
            "Stop when any individual is at least this good.",
            blank="none",
            advanced=True,
        ),
    ] = None
    stall: Annotated[
        int | None,
        Parameter(
            "Stall",
            "Stop when the best so far has not improved for this long.",
            low=1,
            high=limits.GENERATIONS,
            unit="generations",
            usual="20 to 100",
            blank="no limit",
            advanced=True,
        ),
    ] = None
    seconds: Annotated[
        float | None,
        Parameter(
            "Time",
            "Stop after this much computing; pauses and slow motion do not count.",
            low=0,
            high=10**7,
            unit="seconds",
            blank="no limit",
            advanced=True,
        ),
    ] = None
    uniform: Annotated[
        bool,
        Parameter("When all are alike", "Stop when all chromosomes are the same.", advanced=True),
    ] = False

    @property
    def last_generation(self) -> int:
        return limits.GENERATIONS if self.generations is None else self.generations

    def met(self, log: Array, maximizes: bool, seconds: float) -> dict[str, Array]:
        """For each rule in force, the rows of the log that meet it. The best news comes first."""
        rules = {}
        if self.target is not None:
            best = log["best_so_far"]
            rules["target"] = best >= self.target if maximizes else best <= self.target
        if self.uniform:
            rules["uniform"] = log["diversity"] == 0
        if self.stall is not None:
            rules["stall"] = log["stall"] >= self.stall
        if self.evaluations is not None:
            rules["evaluations"] = log["evaluations"] >= self.evaluations
        rules["generations"] = log["generation"] >= self.last_generation
        if self.seconds is not None and seconds >= self.seconds:
            rules["seconds"] = log["generation"] == log["generation"][-1]
        return rules

    def reason(self, log: Array, maximizes: bool, seconds: float) -> str:
        """The first rule that a run's latest generation meets, if any does."""
        rules = self.met(log[-1:], maximizes, seconds)
        return next((rule for rule, rows in rules.items() if rows.any()), "")
