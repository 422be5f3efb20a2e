"""The slots of the one loop, and the stages that they come to."""

from typing import Annotated, Literal

from engine import limits
from engine.encodings.base import Genome
from engine.errors import SettingError
from engine.operators.catalogue import CROSSOVERS, MUTATIONS
from engine.operators.crossover import Crossover, OnePoint
from engine.operators.evaluation import Evaluate, Reevaluate
from engine.operators.founding import Found, FoundEvenly, GiveSteps, Settle
from engine.operators.improvement import IMPROVEMENTS, Improvement
from engine.operators.islands import ISLANDS, Islands
from engine.operators.mutation import BitFlip, Mutation, PerChild
from engine.operators.rates import RATE_CONTROLS, RateControl
from engine.operators.selection import SELECTIONS, Selection, Tournament
from engine.operators.sharing import Share
from engine.operators.stage import Operator, Setup, Stage
from engine.operators.survivors import SURVIVORS, Duel, Generational, Rejoin, Survivors
from engine.parameters import Parameter, Table
from engine.problems.base import Problem
from engine.settings.methods import METHODS


class Algorithm(Table):
    """How one generation is made from the last."""

    method: Annotated[
        str,
        Parameter(
            "Method",
            "The preset that fills the slots; any slot that is given overrides it.",
            options=METHODS,
        ),
    ] = "ga"
    population: Annotated[
        int,
        Parameter(
            "Population",
            "How many individuals each generation has.",
            low=1,
            high=limits.INDIVIDUALS,
            usual="20 to 100",
        ),
    ] = 100
    elites: Annotated[
        int,
        Parameter(
            "Elites",
            "How many of the best pass unchanged into the next generation, on each island.",
            low=0,
            high=limits.INDIVIDUALS,
            usual="0 to 2",
        ),
    ] = 1
    start: Annotated[
        Literal["random", "even"],
        Parameter(
            "Start",
            "Generation 0 is random, or spread evenly along each variable (a Latin hypercube).",
            advanced=True,
        ),
    ] = "random"
    selection: Annotated[
        Selection, Parameter("Selection", "How parents are chosen.", kinds=SELECTIONS)
    ] = Tournament()
    sharing: Annotated[
        float,
        Parameter(
            "Sharing radius",
            "Individuals nearer than this share their fitness; 0 for no sharing. It is a share "
            "of the variables' ranges, or else of the genes.",
            low=0,
            high=1,
            usual="0.05 to 0.2",
            advanced=True,
        ),
    ] = 0.0
    crossover: Annotated[
        Crossover, Parameter("Crossover", "How two parents' genes are mixed.", kinds=CROSSOVERS)
    ] = OnePoint()
    mutation: Annotated[
        Mutation, Parameter("Mutation", "How children are changed at random.", kinds=MUTATIONS)
    ] = BitFlip()
    rates: Annotated[
        RateControl,
        Parameter(
            "Rates",
            "What sets the chances of crossover and mutation.",
            kinds=RATE_CONTROLS,
            advanced=True,
        ),
    ] = RateControl()
    horizon: Annotated[
        int | None,
        Parameter(
            "Horizon",
            "The generation at which a schedule ends. It stays so if the run is extended.",
            low=1,
            high=limits.GENERATIONS,
            blank="the planned end",
        ),
    ] = None
    improvement: Annotated[
        Improvement,
        Parameter("Local search", "How each child is improved.", kinds=IMPROVEMENTS),
    ] = Improvement()
    survivors: Annotated[
        Survivors,
        Parameter("Survivors", "Who makes up the next generation.", kinds=SURVIVORS, advanced=True),
    ] = Generational()
    islands: Annotated[
        Islands,
        Parameter("Islands", "Whether the population is split.", kinds=ISLANDS, advanced=True),
    ] = Islands()
    reevaluate: Annotated[
        bool,
        Parameter(
            "Re-evaluate survivors",
            "With a noisy fitness, measure old survivors again each generation, and count it.",
        ),
    ] = False

    def founding(self) -> list[Stage]:
        steps = [GiveSteps()] if self.mutation.carries_steps else []
        return [FoundEvenly() if self.start == "even" else Found(), *steps, Evaluate(), Settle()]

    def stages(self, setup: Setup) -> list[Stage]:
        crossing, mutating = self.rates.around(self.crossover, self.mutation, setup)
        stages = [
            *([Share(self.sharing)] if self.sharing else []),
            self.selection,
            *crossing,
            *([Rejoin()] if setup.kept else []),
            *mutating,
            *([self.improvement] if self.improves else []),
            Evaluate(),
            self.survivors,
        ]
        return self.islands.around(stages, setup) + ([Reevaluate()] if self.reevaluate else [])

    @property
    def operators(self) -> dict[str, Operator]:
        return {name: slot for name, slot in self if isinstance(slot, Operator)}

    @property
    def adapts(self) -> bool:
        return type(self.rates) is not RateControl

    @property
    def improves(self) -> bool:
        return type(self.improvement) is not Improvement

    @property
    def is_scheduled(self) -> bool:
        return self.rates.is_scheduled or self.mutation.is_scheduled

    def skeleton(self, setup: Setup) -> dict[str, object]:
        """What cannot change during a run, by its key."""
        return {
            "population": self.population,
            "start": self.start,
            "islands": setup.islands,
            "survivors": setup.litter,
            "mutation": self.mutation.carries_steps,
        }

    def setup(self, problem: Problem, genome: Genome) -> Setup:
        """What the stages will work on. SettingError, if the sizes do not go together."""
        count, rule = self.islands.number(self.population), self.survivors
        size = self.population // count
        if size == 1 and not isinstance(rule, Duel):
            raise SettingError("algorithm.population", "must be at least 2, except to climb hills.")
        if self.elites >= size and rule.has_elites:
            whole = f"the population of {size:,}" if count == 1 else f"the {size:,} of an island"
            raise SettingError("algorithm.elites", f"must be under {whole}.")
        if self.sharing and size > limits.SHARING_INDIVIDUALS:
            raise SettingError(
                "algorithm.sharing",
                f"works for up to {limits.SHARING_INDIVIDUALS:,} individuals; use fewer.",
            )
        brood, kept = count * rule.brood(size, self.elites), count * rule.kept(size, self.elites)
        if (genes := max(brood, self.population) * genome.length) > limits.GENES_IN_POPULATION:
            raise SettingError(
                "algorithm.population",
                f"makes {genes:,} genes, and the limit is {limits.GENES_IN_POPULATION:,}; "
                "use fewer individuals or shorter chromosomes.",
            )
        elites = self.elites if rule.has_elites else 0
        return Setup(problem, genome, count * size, brood, elites, kept, count, self.horizon or 1)

    def ignored(self) -> list[str]:
        """The keys that seem to have been set on purpose, but have no effect."""
        crossing, mutating = (
            getattr(each, "probability", 1) for each in (self.crossover, self.mutation)
        )
        are_ignored = {
            "elites": self.elites > 1 and not self.survivors.has_elites,
            "crossover.probability": self.adapts and crossing not in (1, OnePoint().probability),
            "mutation.probability": self.adapts and mutating not in (1, PerChild().probability),
        }
        return [key for key, is_ignored in are_ignored.items() if is_ignored]

    def idle(self, setup: Setup) -> set[str]:
        can_improve = sum(not kind.lacks(setup) for kind in IMPROVEMENTS.values()) > 1
        unused = {
            "reevaluate": not (setup.problem.deviation or self.reevaluate),
            "elites": not self.survivors.has_elites,
            "horizon": not self.is_scheduled,
            "improvement": not can_improve,
            **dict.fromkeys(
                ("crossover.probability", "mutation.probability", "mutation.note"), self.adapts
            ),
        }
        return {name for name, is_unused in unused.items() if is_unused}
