"""Trees stay well typed and within their limits, as checked by a plain recursive reader."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as trying
from hypothesis import strategies as st

from engine.analysis.lineage import ancestry, takeover
from engine.analysis.origins import origins
from engine.encodings import bits
from engine.run import Run
from engine.settings import resolve
from engine.trees.language import nodes_of
from engine.trees.layout import tidy
from engine.trees.shapes import Splices
from tests.helpers import finished

LANGUAGES = [
    ({"kind": "regression", "functions": "+ / sin", "rows": 8}, "atomic"),
    ({"kind": "regression", "functions": "sqrt", "rows": 8}, "atomic"),
    *(({"kind": "classification"}, form) for form in ("atomic", "typed", "oblique")),
    ({"kind": "multiplexer"}, "atomic"),
    ({"kind": "ant", "steps": 20}, "atomic"),
]


def trees(problem, form, generations=6, seed=1, limits=None, **algorithm):
    encoding = {"kind": "tree", "form": form} | (limits or {})
    algorithm = {"method": "gp", "population": 24, "selection": "random"} | algorithm
    given = {"problem": problem, "encoding": encoding, "algorithm": algorithm, "seed": seed}
    return resolve(given | {"stop": {"generations": generations}})


def read(symbols, nodes, kind, at=0, depth=0):
    """For each node of the subtree at a place: its size, its depth and its height."""
    assert symbols[nodes[at]].gives == kind
    below, heights = [], []
    for each in symbols[nodes[at]].takes:
        child = read(symbols, nodes, each, at + 1 + len(below), depth + 1)
        below += child
        heights.append(1 + child[0][2])
    return [(1 + len(below), depth, max(heights, default=0)), *below]


def check(genome, genes):
    language, shapes = genome.grammar.language, np.stack(genome.shapes(genes), axis=-1)
    allowed = {member for family in genome.grammar.families for member in family.members}
    for row, shape in zip(genes, shapes, strict=True):
        found = read(language.symbols, row.tolist(), language.root)
        assert not row[len(found) :].any() and found[0][2] <= genome.rules.depth
        assert shape[: len(found)].tolist() == list(map(list, found))
        assert set(nodes_of(row)) <= allowed
    assert genome.admits(genes)


@trying(max_examples=120)
@given(
    st.sampled_from(LANGUAGES),
    st.sampled_from(["mixed", "subtree", "point", "hoist", "renew"]),
    st.sampled_from(["ramped", "full", "grow"]),
    st.integers(3, 70),
    st.integers(1, 7),
    st.integers(0, 2),
)
def test_no_operator_makes_an_ill_typed_or_oversized_tree(language, kind, start, size, depth, seed):
    limits = {"size": size, "depth": depth, "start": start, "first_depth": 6}
    settings = trees(*language, 4, seed, limits, mutation={"kind": kind, "probability": 0.7})
    snapshot = finished(settings).snapshot()
    for generation in snapshot.generations():
        check(snapshot.setup.genome, generation.children.genes[0])
        if generation.previous:
            check(snapshot.setup.genome, generation.crossed.genes[0])


def test_the_depth_cap_holds_under_mutation_alone():
    slots = {
        "population": 6,
        "crossover": "none",
        "mutation": {"kind": "subtree", "probability": 1},
    }
    snapshot = finished(trees(*LANGUAGES[0], 500, limits={"depth": 4}, **slots)).snapshot()
    check(snapshot.setup.genome, snapshot.history.shelves["genes"][:501].reshape(-1, 60))


@pytest.mark.parametrize("start", ["full", "grow", "ramped"])
def test_the_first_trees(start):
    problem, limits = {"kind": "regression", "functions": "+ *"}, {"start": start, "first_depth": 4}
    snapshot = Run(trees(problem, "atomic", limits=limits, population=600)).snapshot()
    shapes = snapshot.setup.genome.shapes(snapshot.genes)
    sizes, heights = shapes.sizes[:, 0], shapes.heights[:, 0]
    is_full = sizes == 2 ** (heights + 1) - 1
    if start == "full":
        assert set(sizes) == {31}
    elif start == "grow":
        assert set(heights) == {1, 2, 3, 4} and (sizes < 31).mean() > 0.9
    else:
        assert [np.mean(is_full & (heights == h)) for h in (3, 4)] == pytest.approx(
            [1 / 6] * 2, abs=0.05
        )


def test_the_papers_mutation():
    """(+ (+ X Y) 3) becomes (+ (+ X Y) (* Y (/ X 2)))."""
    numbers = {word: number for number, word in enumerate(["", *"+*/XY23"])}
    own, fresh, due = (
        [numbers[x] for x in text] + [0] * (12 - len(text))
        for text in ("++XY3", "*Y/X2", "++XY*Y/X2")
    )
    assert Splices(*np.array([4, 5, 0, 5])).apply(np.array(own), np.array(fresh)).tolist() == due


def test_crossover_keeps_a_pairs_nodes_and_cuts_mostly_above_functions():
    snapshot = finished(trees({"kind": "multiplexer"}, "atomic", 1, population=2001)).snapshot()
    generation = snapshot.latest
    parents, children = (
        generation.previous.genes[0, generation.parents[0]],
        generation.crossed.genes[0],
    )
    assert np.array_equal(*(np.sort(each.reshape(1000, -1)) for each in (parents, children)))
    sizes = (generation.grafts.end - generation.grafts.start)[0, ::2]
    assert np.mean(sizes > 0) == pytest.approx(0.9, abs=0.04)
    assert np.mean(sizes[sizes > 0] > 1) == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("language", LANGUAGES[::2], ids=str)
@pytest.mark.parametrize(
    "slots",
    [
        {},
        {"rates": "srinivas-patnaik"},
        {"survivors": "keep-half"},
        {"islands": "ring"},
        {"mutation": "renew"},
    ],
    ids=str,
)
def test_every_node_that_is_not_new_is_where_its_origin_says(language, slots):
    snapshot = finished(trees(*language, **slots)).snapshot()
    for generation in snapshot.generations(1):
        found, genes = origins(generation, np.arange(24)), generation.population.genes[0]
        swaps, flips = (bits.unpack(mask, 60) for mask in (found.swaps, found.flips))
        holders = np.take_along_axis(found.parents, swaps.astype(int), axis=1)
        inherited = (genes != 0) & (flips == 0)
        assert (generation.previous.genes[0][holders, found.loci] == genes)[inherited].all()
    line, founders = ancestry(snapshot, 5), snapshot.at(0).genes
    for node, founder in zip(nodes_of(snapshot.genes[5]), line.founders, strict=True):
        assert founder < 0 or node in founders[founder]
    assert takeover(snapshot).shares.sum(axis=1) == pytest.approx(1)


def test_a_drawing_has_no_overlaps_and_centres_each_parent():
    snapshot = Run(trees(*LANGUAGES[4], population=40)).snapshot()
    for genes in snapshot.genes:
        widths = {place: 10 + 7 * (node % 9) for place, node in enumerate(nodes_of(genes))}
        spots = tidy(root := snapshot.setup.problem.nested(genes), widths, 4)
        for one, (x, level) in spots.items():
            for other in (each for each in spots if each > one and spots[each][1] == level):
                assert spots[other][0] - x >= (widths[one] + widths[other]) / 2 + 4 - 1e-9
        if ends := [spots[child.place][0] for child in root.children]:
            assert spots[0][0] == pytest.approx((ends[0] + ends[-1]) / 2)
