"""The methods and operators against published values, and against what their papers' kind gave."""

from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.cycles import cycle_columns
from engine.analysis.origins import origins
from engine.errors import SettingError
from engine.operators.rates import Linear, Sine, SrinivasPatnaik, Standing
from engine.operators.selection import BetterHalf
from engine.operators.shuffles import Insert, Inversion, Scramble, Swap
from engine.operators.stage import Generation
from engine.population import Population
from engine.settings import resolve
from tests.helpers import draw, finished, genes, make, setup_of


def run(problem, method, seeds=None, encoding=None, stop=None, **slots):
    given = {"problem": problem, "algorithm": {"method": method} | slots}
    given |= {"encoding": encoding} if encoding else {}
    return finished(resolve(given | ({"stop": stop} if stop else {})), seeds)


def bests(batch):
    return batch.rows["best_so_far"]


def test_haupts_weights():
    shares = BetterHalf().shares(np.array([1.0, 8, 3, 7, 2, 6, 4, 5]), None)
    assert shares == pytest.approx([0, 0.4, 0, 0.3, 0, 0.2, 0, 0.1])


@pytest.mark.parametrize(("rate", "flips"), [(0.05, 3), (0.15, 9), (0.5, 28), (1.5, 84)])
def test_haupts_count_of_flips(rate, flips):
    mutation = {"kind": "counted", "rate": rate}
    head = run("x2-sin-x", "haupt", encoding={"bits": 8}, mutation=mutation).snapshot()
    assert head.settings.algorithm.mutation.count(head.setup) == flips
    assert (np.diff(head.log["best"]) <= 0).all()


def test_haupt_counts_children_and_only_the_kept_parents_that_mutate():
    still = run("x2-sin-x", "haupt", mutation={"kind": "counted", "rate": 0})
    assert still.log()["evaluations"][-1] == 8 + 100 * 4


@pytest.mark.parametrize(
    ("size", "rate", "length", "percent"),
    [
        *((2, 0.15, 8, 15), (4, 0.15, 8, 71), (6, 0.15, 8, 87), (8, 0.15, 8, 98)),
        *((8, 0.05, 8, 39), (8, 0.1, 8, 68), (8, 1.5, 8, 96), (8, 0.15, 12, 82), (8, 0.15, 16, 43)),
    ],
)
def test_haupts_success_rates(size, rate, length, percent):
    x = np.linspace(-10, 10, 2**length)
    slots = {"population": size, "mutation": {"kind": "counted", "rate": rate}}
    found = bests(run("x2-sin-x", "haupt", range(400), {"bits": length}, **slots))
    assert 100 * (found < (x * x * np.sin(x)).min() + 1e-10).mean() == pytest.approx(percent, abs=9)


def test_the_adaptive_rules():
    # The mean is 4, the best 10 and the worst 0.
    standing = Standing.of(np.array([[10.0, 7, 4, 1]]), np.array([[0.0, 2, 4, 10, -np.inf]]))
    assert Linear().crossing(standing, 0.5)[0] == pytest.approx([0.65, 0.65, 0.65, 0.9])
    assert Linear().mutating(standing, 1)[0] == pytest.approx([0.1, 0.1, 0.1, 0.01])
    assert SrinivasPatnaik().crossing(standing, 0)[0] == pytest.approx([0, 0.5, 1, 1])
    assert SrinivasPatnaik().mutating(standing, 0)[0] == pytest.approx([0, 0.25, 0.5, 0.5])
    assert Sine().crossing(standing, 2 / 3)[0] == pytest.approx([0.4, 0.525, 0.65, 0.4625])
    level = Standing.of(np.full((1, 2), 0.1), np.full((1, 3), 0.1))
    assert SrinivasPatnaik().mutating(level, 0)[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(("form", "last"), [("rising", 1), ("printed", 0.4)])
def test_scagas_similarity_and_threshold(form, last):
    setup = replace(setup_of(make()), horizon=100)
    pool = Population(genes=genes("1111010101", "0111000101"), score=np.array([[7.0, 5]]))
    rates = Sine(threshold=form).rates(Generation(pool, (), setup, 100), pool, np.zeros((1, 1)))
    assert (rates.similarity.item(), rates.threshold) == pytest.approx((0.4, last))
    assert rates.are_crossed.item() == (form == "rising")


def test_scaga_starts_evenly_and_flips_as_often_as_it_says():
    head = run({"kind": "rastrigin"}, "scaga", encoding={"bits": 12}, population=64).snapshot()
    founders = head.setup.genome.fields.read(head.at(0).genes)
    assert (np.arange(64) == np.sort(founders // 64, axis=0).T).all()
    later = list(head.generations(1))
    flips = sum(np.bitwise_count(each.crossed.genes ^ each.children.genes).sum() for each in later)
    assert flips == pytest.approx(sum(24 * each.rates.mutating.sum() for each in later), rel=0.05)
    assert later[-1].rates.mutating == pytest.approx(0.5 / 24)
    bits = run({"kind": "onemax", "length": 9}, "scaga", stop={"generations": 0}).snapshot()
    assert (bits.setup.genome.alleles(bits.genes).sum(axis=0) == 50).all()


@pytest.mark.parametrize(
    ("method", "slots", "gaps"),
    [
        ("ga", {}, (0.89, 3.10)),
        ("ga", {"mutation": {"rate": 0.001}}, (4.85, 4.53)),
        ("scaga", {}, (1.15, 3.55)),
        ("sgpga", {}, (0.50, 2.58)),
        ("sgpga", {"islands": {"interval": 0}}, (1.99, 4.45)),
    ],
)
def test_mean_gaps_of_the_simple_ga_scaga_and_islands(method, slots, gaps):
    wheel = {"kind": "roulette", "scaling": "lifted"}
    slots = slots | {"population": 60, "selection": wheel, "stop": {"generations": 200}}
    costs = bests(
        run({"kind": "rastrigin", "dimensions": 5}, method, range(60), {"bits": 12}, **slots)
    )
    scores = bests(run("traps", method, range(60), **slots))
    assert (costs.mean(), 40 - scores.mean()) == pytest.approx(gaps, rel=0.3)


@pytest.mark.parametrize(("kind", "senders"), [("ring", [-1]), ("full", [-1, -2])])
def test_migration_is_simultaneous_and_migrants_keep_their_fitness(kind, senders):
    islands = {"kind": kind, "count": 3, "interval": 4}
    slots = {"population": 15, "islands": islands, "stop": {"generations": 4}}
    head = run("rastrigin", "sgpga", encoding={"kind": "real"}, **slots).snapshot()
    before = np.sort(head.latest.within.population.score, axis=1).tolist()
    for island, after in enumerate(head.score.reshape(3, 5).tolist()):
        arrivals = [before[island + step][-1] for step in senders]
        assert sorted(after) == sorted(before[island][len(senders) :] + arrivals)


def test_more_migrants_than_residents_are_refused():
    with pytest.raises(SettingError, match="would bring 10 to an island of 10"):
        run("sphere", "sgpga", islands={"kind": "full", "count": 6, "migrants": 2})


def test_tdr_stalls_and_its_variant_does_not():
    faithful, variant = (run("tdr", method, range(15)) for method in ("tdr", "tdr-variant"))
    assert faithful.settings.encoding.kind == "integer"
    assert np.mean([faithful.log(i)["best"][0] for i in range(15)]) == pytest.approx(
        70_800, rel=0.05
    )
    assert 22_000 < np.median(bests(faithful)) < 40_000
    assert (np.diff(faithful.log(0)["best"]) <= 0).all()
    assert (bests(variant) <= 0.0064).mean() > 0.6
    log = faithful.log(0)
    iterations, components, outcomes = cycle_columns(log)
    assert list(zip(iterations, components, strict=True))[3:5] == [(1, "Ren"), (2, "Tian")]
    assert [each == "success" for each in outcomes[1:]] == (np.diff(log["best"]) < 0).tolist()


def test_hill_climbing_on_the_royal_road():
    batch = run(
        "royal-road", "hill-climbing", range(60), stop={"generations": 30_000, "target": 64}
    )
    needed = [batch.log(i)["evaluations"][-1] for i in range(60)]
    assert np.mean(needed) == pytest.approx(6445, abs=3.5 * 2812 / 60**0.5)


@pytest.mark.parametrize(("method", "bound"), [("es", 1e-9), ("es-plus", 1e-9), ("ep", 1e-3)])
def test_step_sizes_shrink_as_a_bowl_is_descended(method, bound):
    head = run({"kind": "sphere", "dimensions": 5}, method).snapshot()
    assert head.log["best_so_far"][-1] < bound
    assert np.median(head.latest.population["steps"]) < 0.1


@pytest.mark.parametrize("encoding", ["binary", "real"])
def test_sharing_holds_all_five_peaks_where_the_plain_ga_loses_them(encoding):
    problem = {"expression": "sin(5 pi x)^6", "variables": {"x": [0, 1]}}

    def peaks(method):
        head = run(problem, method, encoding={"kind": encoding}).snapshot()
        x = head.setup.genome.decode(head.genes)[head.fitness > 0.8, 0]
        return (np.bincount((5 * x).astype(int)) >= 5).sum()

    assert peaks("sharing") == 5 > 2 >= peaks("ga")


@pytest.mark.parametrize(
    ("operator", "expected"),
    [(Inversion, "154326789"), (Swap, "153426789"), (Insert, "152346789"), (Scramble, "145326789")],
)
def test_mutating_loci_2_to_5(operator, expected):
    mutation, setup = (
        operator(probability=1),
        setup_of(make({"problem": {"kind": "queens", "size": 9}})),
    )
    generation = Generation(Population(), (), setup)
    generation.children = Population(genes=np.arange(9, dtype=np.int16)[None, None])
    luck = np.array([[[0, 0.9, 0.5, 0.1, 0.2, 0, 0, 0, 0]]])
    record = draw(mutation, setup)._make((np.zeros((1, 1)), np.array([[[1, 4]]]), luck))
    mutation.apply(generation, record, setup)
    assert "".join(setup.genome.words(generation.children.genes[0, 0])) == expected


def test_sbx_and_polynomial_mutation_have_debs_distributions():
    given = {"problem": "rastrigin", "encoding": "real", "algorithm": {"method": "ga"}}
    settings = make(given, algorithm__crossover__probability=1)
    weights = draw(settings.algorithm.crossover, setup_of(settings)).weights
    spread = np.abs(1 - 2 * weights[weights != 0])
    assert len(spread) / weights.size == pytest.approx(0.5, abs=0.01)
    for beta, share in ((0.9, 0.5 * 0.9**16), (1, 0.5), (1.1, 1 - 0.5 / 1.1**16)):
        assert (spread < beta).mean() == pytest.approx(share, abs=0.01)
    steps = draw(settings.algorithm.mutation, setup_of(settings)).luck
    for delta, share in ((-0.1, 0.5 * 0.9**21), (0, 0.5), (0.03, 1 - 0.5 * 0.97**21)):
        assert (steps < delta).mean() == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("shift", [0, 1.37])
def test_rastrigin_by_default(shift):
    terms = [f"(x{i} - {shift * (-1) ** i * i / 4})" for i in range(10)]
    expression = " + ".join(f"{term}^2 + 10 - 10 cos(2 pi {term})" for term in terms)
    variables = {f"x{i}": [-5.12, 5.12] for i in range(10)}
    problem = {"expression": expression, "variables": variables, "goal": "minimize"}
    batch = finished(resolve({"problem": problem, "stop": {"evaluations": 50_000}}), range(11))
    assert np.median(bests(batch)) <= 1e-4


def test_haupt_reads_nothing_that_it_does_not_count():
    mutation = {"kind": "counted", "rate": 0.005}
    last = run({"expression": "sqrt(-1-x^2)"}, "haupt", mutation=mutation).log()[-1]
    assert last["invalid"] == last["evaluations"]
    given = {"problem": {"kind": "quartic", "dimensions": 2}, "seed": 0}
    algorithm = {"method": "haupt", "mutation": mutation}
    head = finished(resolve(given | {"algorithm": algorithm})).snapshot()
    assert head.log["best_so_far"][-1] == head.log["best"].min()


@pytest.mark.parametrize("encoding", ["binary", "real", "integer"])
def test_a_climber_changes_one_gene_at_a_time(encoding):
    head = run("tdr", "hill-climbing", encoding={"kind": encoding}, stop={"generations": 99})
    head = head.snapshot()
    masks = [
        head.setup.genome.differences(g.crossed.genes, g.children.genes)
        for g in head.generations(1)
    ]
    assert {int(np.bitwise_count(mask).sum()) for mask in masks} - {0} == {1}


@pytest.mark.parametrize("method", ["random-search", "es"])
def test_setting_the_method_drops_the_sources_own_slots(method):
    given = {"problem": make().problem, "algorithm": {"method": method, "population": 100}}
    assert make(algorithm__method=method).algorithm == resolve(given).algorithm


def test_the_variants_newcomer_descends_from_the_best():
    head = run("tdr", "tdr-variant", stop={"generations": 30}).snapshot()
    found = [
        (origins(each, np.arange(50)), each.previous.score.argmax()) for each in head.generations(1)
    ]
    mutants = [
        (o.parents[i], o.flips[i], best) for o, best in found for i in np.flatnonzero(o.flips)
    ]
    assert len(mutants) > 20
    assert all({*whose} == {best} and np.bitwise_count(mask) == 1 for whose, mask, best in mutants)
