import numpy as np
import pytest

from engine.errors import SettingError
from engine.settings.editing import edited
from tests.helpers import alone, assert_same_log, example, finished, onemax


def test_it_goes_on_at_random_in_each_run_of_a_batch():
    settings = example("maxone-by-hand")
    batch = finished(settings, [1, 2])
    assert [(6 * batch.log(run)["mean"][:2]).round().tolist() for run in (0, 1)] == [[34, 37]] * 2
    assert not np.array_equal(batch.log(0)["mean"], batch.log(1)["mean"])
    assert_same_log(batch.log(1), alone(settings, 2).log())


def test_the_founders_give_the_size_and_lone_loci_need_no_list():
    settings = onemax(
        3, by_hand={"population": ["001", "110", "111"], "cuts": [2], "flips": [0, 3]}
    )
    assert settings.algorithm.population == 3
    assert (settings.by_hand.cuts, settings.by_hand.flips) == (((2,),), ((), (3,)))


@pytest.mark.parametrize(
    ("values", "sentence"),
    [
        ({"algorithm__population": 5}, "population: must have an entry for each individual"),
        ({"by_hand__population": ["0" * 10] * 5 + ["1"]}, "individual 6 has 1"),
        ({"by_hand__population": ["0" * 10] * 5 + ["1l1"]}, "only 0 and 1, but individual 6"),
        ({"by_hand__draws": [0.5] * 5}, "each parent, which makes 6, not 5"),
        ({"by_hand__draws": [46] * 6}, "from 0 to 1, not 46"),
        ({"by_hand__draws": "many"}, "must be a list of numbers"),
        ({"algorithm__selection": "tournament"}, "draws: need a wheel"),
        ({"algorithm__crossover": "uniform"}, "cuts: need a crossover"),
        ({"by_hand__cuts": [2, 0, 10]}, "from 1 to 9, but pair 3 has 10"),
        ({"by_hand__cuts": [[2, 3], 0, 1]}, "pair 1 has 2"),
        ({"by_hand__flips": [[3, 3], 0, 0, 0, 0, 0]}, "a locus twice for child 1"),
        ({"by_hand__flips": [11, 0, 0, 0, 0, 0]}, "from 1 to 10, but child 1 has 11"),
    ],
)
def test_what_does_not_fit_is_named(values, sentence):
    with pytest.raises(SettingError, match=sentence):
        example("maxone-by-hand", **values)


@pytest.mark.parametrize(
    ("edits", "left"),
    [
        ({"algorithm.mutation.rate": 0.5}, ["population", "draws", "cuts", "flips"]),
        ({"algorithm.selection.kind": "tournament"}, ["population", "cuts", "flips"]),
        ({"algorithm.population": 20}, []),
    ],
)
def test_an_edit_drops_only_what_no_longer_fits(edits, left):
    assert list(edited(example("maxone-by-hand"), edits).by_hand.as_dict()) == left
