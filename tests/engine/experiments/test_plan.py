import pytest

from engine.errors import InputError
from engine.experiments.axes import axis_for
from engine.experiments.draft import Draft
from engine.experiments.plan import seed_of
from engine.experiments.planning import make_plan
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import differences_sheet
from engine.files.examples import examples
from engine.files.settings_file import parse_settings
from engine.files.sources import read_source
from engine.settings import override, resolve
from engine.settings.concise import concise
from engine.settings.editing import edited
from tests.helpers import ROOT, SMALL, example, make, planned

ONEMAX = {"problem": {"kind": "onemax", "length": 20}}


def test_variants_are_crossed_with_what_is_varied():
    plan = planned(
        vary={
            "algorithm.population": [20, 50],
            "algorithm.selection": ["rank", {"kind": "random"}],
        },
        variants={"Greedy": {"algorithm.elites": 10}, "plain": {}},
    )
    found = [
        (a.elites, a.population, a.selection.kind)
        for c in plan.cells
        for a in [c.settings.algorithm]
    ]
    assert found == [(e, p, s) for e in (10, 1) for p in (20, 50) for s in ("rank", "random")]
    assert plan.cells[0].name == "Greedy, Population 20, Rank"
    assert plan.runs == 48


@pytest.mark.parametrize(
    ("key", "given", "values"),
    [
        (
            "algorithm.population",
            {"from": 2, "to": 128, "steps": 7, "scale": "log"},
            [2, 4, 8, 16, 32, 64, 128],
        ),
        ("algorithm.elites", {"from": 0, "to": 2, "steps": 9}, [0, 1, 2]),
        ("algorithm.crossover.probability", {"from": 0, "to": 1}, [0, 0.25, 0.5, 0.75, 1]),
        ("algorithm.mutation.rate", {"from": 0.1, "to": 0.4, "steps": 4}, [0.1, 0.2, 0.3, 0.4]),
        (
            "algorithm.mutation.rate",
            {"from": 0.001, "to": 0.01, "steps": 3, "scale": "LOG"},
            [0.001, 0.00316, 0.01],
        ),
    ],
)
def test_ranges(key, given, values):
    assert axis_for(key, given).values == values


def test_keys_may_go_without_quotes_and_names_keep_their_case():
    text = """[experiment]
        Vary = { Algorithm.Population = [4, 6] }
        variants = { Greedy = { algorithm.elites = 3 }, greedy = { stop.stall = 9 } }"""
    plan = make_plan(SMALL | parse_settings(text))
    assert plan.axes[0].texts == ["Greedy", "greedy"]
    assert plan.cells[1].settings == make(SMALL, algorithm__elites=3, algorithm__population=6)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (
            {"vary": {"algorithm.elites": [1, 10, 20]}},
            "With Elites 10, algorithm.elites: .*one of 2",
        ),
        ({"vary": {"algorithm.populaton": [4, 8]}}, 'did you mean "population"'),
        ({"vary": {"algorithm.population": 5}}, "needs a list"),
        ({"vary": {"algorithm.population": []}}, "needs a list"),
        ({"vary": {"algorithm.population": [5, 5]}}, "has 5 twice"),
        ({"vary": {"algorithm.population": {"from": 0, "to": 9, "scale": "log"}}}, "above 0"),
        ({"vary": {"algorithm.population": {"from": 2, "to": 9, "step": 3}}}, "how many values"),
        ({"vary": {"seed": [1, 2]}}, "use repeats"),
        ({"vary": {"stop.seconds": [1, 2]}}, "depend on the computer"),
        ({"variants": {"a": {"algorithm.method": "es"}, "b": {"encoding.bits": 0}}}, "With b, "),
        ({"variants": {"two\nlines": {}}}, "names of one line"),
        ({"repeats": 10**6, "vary": {"encoding.bits": [4, 5]}}, "2,000,000 runs, and the limit"),
        ({"vary": {"experiment.repeats": [5, 50]}}, "cannot vary"),
        ({"vary": {"stop.generations": [5, 9]}, "budget": 50}, "would overrule"),
        (
            {"variants": {"a": {"stop.generations": 5}, "b": {}}, "rivals": True},
            "make a and b the same",
        ),
        (
            {"variants": {"a": {"encoding.bits": 5}, "b": {}}, "vary": {"encoding.bits": [4]}},
            "all that tells",
        ),
        ({"variants": {"a": {"stop.target": 50}}, "target": 52}, "is beyond the target"),
        (
            {"vary": {key: list(range(2, 202)) for key in ("stop.stall", "encoding.bits")}},
            "40,000 combinations",
        ),
        ({"repeat": 3}, 'did you mean "repeats"'),
        ({"baseline": "nobody"}, "is not a combination"),
        ({"outcome": "success"}, "needs a target"),
    ],
)
def test_mistakes_are_named_before_anything_runs(design, message):
    with pytest.raises(InputError, match=message):
        planned(**design)


def test_seeds_one_and_two_share_no_run():
    assert seed_of(1, 10**6 - 1) < seed_of(2, 0)
    assert 0 <= seed_of(2**63 - 1, 5) < 2**63


def test_methods_get_what_the_settings_would_spend():
    plan = planned(vary={"algorithm.method": ["ga", "es", "sgpga"]}, rivals=True)
    assert plan.budget == 10 + 20 * 9
    assert [cell.name for cell in plan.cells[3:]] == ["Random search", "Hill climbing"]
    for cell in plan.cells:
        assert cell.settings.stop.as_dict() == {"evaluations": 190, "uniform": False}
        assert resolve(override(SMALL, cell.values)) == cell.settings
    assert plan.cells[-1].settings.algorithm.population == 1
    assert plan.cells[-1].settings.encoding == plan.cells[0].settings.encoding


def test_rivals_stop_at_the_optimum_if_the_others_do():
    plan = planned(ONEMAX, rivals=True, variants={"a": {}, "b": {"algorithm.method": "haupt"}})
    assert {cell.settings.stop.target for cell in plan.cells} == {20}


def test_each_way_to_stop_has_its_own_budget_and_rivals():
    plan = planned(vary={"stop.generations": [10, 20]}, rivals=True)
    assert [cell.settings.stop.evaluations for cell in plan.cells] == [100, 190, 100, 100, 190, 190]
    assert plan.budget is None
    assert [line.baseline for line in Report.of(Results.of(plan)).lines] == [0, 0, 0, 0, 1, 1]
    stalls = planned(vary={"stop.stall": [2, 9]}, rivals=True)
    assert [cell.settings.stop.stall for cell in stalls.cells[:2]] == [2, 9]


def test_the_manuals_example_is_a_plan():
    text = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    assert len(make_plan(parse_settings(text.split("```toml")[1].split("```")[0])).cells) == 32


def test_the_budget_can_be_asked_for_and_declined():
    assert planned(vary={"algorithm.population": [4, 8]}).budget is None
    assert planned(vary={"algorithm.population": [4, 8]}, budget=77).budget == 77
    assert planned(vary={"algorithm.method": ["ga", "es"]}, equal_budget=False).budget is None


def test_other_problems_drop_what_they_cannot_have_and_get_their_own_rivals():
    plan = planned(vary={"problem.kind": ["sphere", "onemax", "tsp"]}, rivals=True)
    assert [cell.settings.encoding.kind for cell in plan.cells[:3]] == [
        "binary",
        "binary",
        "permutation",
    ]
    assert len(plan.cells) == 9
    assert plan.cells[-1].name == "Hill climbing, Travelling salesman"


def test_a_stop_at_the_optimum_follows_the_problem():
    plan = planned(ONEMAX | {"stop": {"target": 20}}, vary={"problem.length": [20, 50]})
    assert [(cell.settings.stop.target, cell.target) for cell in plan.cells] == [
        (20, (20, 0)),
        (50, (50, 0)),
    ]


@pytest.mark.parametrize(
    ("base", "design", "target"),
    [
        (SMALL, {}, None),  # a grid's best is not the optimum
        (SMALL, {"target": 52, "tolerance": 0.5}, (52, 0.5)),
        (SMALL | {"stop": {"target": 50}}, {}, (50, 0)),
        ({"problem": {"kind": "sphere"}}, {}, (0, 0.01)),
        ({"problem": {"kind": "x2-sin-x"}}, {}, pytest.approx((-63.634982, 0.064))),
        ({"problem": {"kind": "quartic"}}, {}, None),  # noise would reach it by luck
        (ONEMAX | {"algorithm": {"method": "ga"}}, {}, (20, 0)),
    ],
)
def test_targets(base, design, target):
    assert planned(base, **design).cells[0].target == target


def test_differences_include_defaults():
    plan = planned(
        ONEMAX,
        variants={
            "a": {"algorithm.method": "ga"},
            "b": {"algorithm.method": "sgpga", "problem.length": 10},
        },
    )
    rows = {name: values for name, *values in differences_sheet(plan).rows}
    assert rows["Population"] == ["100", "60"]
    assert rows["Mutation rate"] == ["0.05", "0.1"]
    assert rows["Islands count"] == ["", "6"]
    assert "Selection" not in rows


@pytest.mark.parametrize("name", examples())
def test_concise_settings_are_the_same_settings(name):
    settings = resolve(read_source(name))
    assert resolve(concise(settings)).spelled_out() == settings.spelled_out()


def test_a_draft_keeps_variants_as_they_were_added_and_names_them():
    steps = [
        {},
        {"algorithm.selection": {"kind": "tournament", "size": 2}},
        {"algorithm.selection.size": 5},
        {"algorithm.method": "scaga"},
        {"problem.kind": "tsp"},
    ]
    draft, added = Draft(settings := example("sine-peaks")), []
    for edits in steps:
        draft.follow(settings := edited(settings, edits), edits)
        draft.add()
        added.append(settings.spelled_out())
        if len(added) == 3:
            assert list(draft.variants) == ["Roulette", "Tournament, size 2", "Tournament, size 5"]
    with pytest.raises(InputError, match="has these settings"):
        draft.add()
    draft.options["equal_budget"] = False
    assert [cell.settings.spelled_out() for cell in make_plan(draft.source).cells] == added


def test_a_change_can_be_given_to_every_variant():
    draft = Draft.of(make_plan(read_source("scaga-and-islands")))
    draft.follow(edited(draft.settings, {"problem.kind": "traps"}), {"problem.kind": "traps"})
    assert {cell.settings.problem.kind for cell in make_plan(draft.source).cells} == {"rastrigin"}
    draft.spread_edits()
    plan = make_plan(draft.source)
    assert {cell.settings.problem.kind for cell in plan.cells} == {"traps"}
    assert [cell.name for cell in plan.cells][:2] == ["Simple GA", "SCAGA"]
    assert plan.cells[0].target == (40, 0)
