from itertools import product

import numpy as np
import pytest

from engine.analysis.schemata import Schema, breaches, census, expectations, suggestions
from engine.batch import Batch
from engine.encodings import bits
from engine.errors import InputError
from engine.run import Run
from engine.settings.editing import edited
from tests.helpers import every_operator, example, finished, make, onemax, setup_of

TABLE = {
    "111*******": (3, 2.452871, 2.697048, 2.851437),
    "1********1": (3, 1.257882, 2.478768, 3.161398),
    "****11****": (3, 2.401412, 2.492221, 2.736540),
    "0*****1***": (0, 0, 0, 0.469910),
}


def maxone(**values):
    founders = example("maxone-by-hand").by_hand.as_dict()["population"]
    return example("maxone-by-hand", by_hand={"population": founders}, **values)


def expected(text, settings):
    founders = Run(settings).snapshot()
    return expectations(
        Schema(text), founders.latest.population, settings.algorithm, founders.setup
    )


@pytest.mark.parametrize("text", TABLE)
def test_the_published_table(text):
    count = Schema(text).matches(Run(maxone()).snapshot().genes).sum()
    assert (count, *expected(text, maxone())) == pytest.approx(TABLE[text], abs=5e-7)


@pytest.mark.parametrize("selection", ["roulette", "tournament", "rank", "truncation", "random"])
def test_the_engine_matches_the_exact_expectation(selection):
    settings = maxone(stop__generations=1, algorithm__selection=selection)
    *_, last = Batch(settings, range(10_000)).legs()
    genes = last.generations[-1].population.genes
    for text in TABLE:
        counts = Schema(text).matches(genes).sum(axis=1)
        error = counts.std(ddof=1) / np.sqrt(len(counts))
        assert abs(counts.mean() - expected(text, settings)[2]) < 4.5 * error


def test_order_and_defining_length():
    schema = Schema.read("*0**11***0**", 12)
    assert (schema.order, schema.defining_length) == (4, 8)


@pytest.mark.parametrize("typed", ["1**0*", " 1 * * 0", "1##0#", "1??0", "１∗∗０", "'1XX0'"])
def test_schemata_as_people_type_them(typed):
    assert Schema.read(typed, 6).text == "1**0**"


@pytest.mark.parametrize(("typed", "why"), [("1*2", 'not "2"'), ("1" * 7, "has 7 loci")])
def test_a_wrong_schema_is_explained(typed, why):
    with pytest.raises(InputError, match=why):
        Schema.read(typed, 6)


@pytest.mark.parametrize("gray", [False, True])
def test_stripes_cover_just_the_values_that_match(gray):
    genome = setup_of(make(encoding__bits=5, encoding__gray=gray)).genome
    everyone = bits.pack(np.array(list(product((0, 1), repeat=5))))
    schema = Schema("*1*0*")
    matches = schema.matches(everyone)[genome.decode(everyone)[:, 0].argsort()]
    edges = (np.arange(33) - 0.5) * genome.step[0]
    assert schema.coverage(genome, 0, edges).tolist() == matches.tolist()


def test_a_census_counts_each_generation_and_can_go_on():
    snapshot, schemata = finished(example("maxone-by-hand")).snapshot(), (Schema("111*******"),)
    whole = census(snapshot, schemata)
    texts = (bits.as_text(each.population.genes[0], 10) for each in snapshot.generations())
    assert whole.values[0, 0].tolist() == [sum(s[:3] == "111" for s in each) for each in texts]
    assert whole.values[0, 1:, 1] == pytest.approx(TABLE["111*******"][1:], abs=5e-7)
    resumed = census(snapshot, schemata, census(snapshot.at(9), schemata))
    np.testing.assert_array_equal(resumed.values, whole.values)


@every_operator
def test_the_offered_settings_meet_the_assumptions(operator):
    settings = make(**operator)
    found = breaches(settings.algorithm)
    assert found  # there is always the elite
    edits = {key: value for each in found.values() for key, value in each.items()}
    assert not breaches(edited(settings, edits).algorithm)


def test_suggestions_are_short_and_fitter_than_the_mean():
    snapshot = Run(onemax(30, algorithm__population=400)).snapshot()
    found = suggestions(snapshot, 3)
    assert len(found) == 3
    for schema in found:
        assert schema.defining_length <= 3 and "0" not in schema.text
        assert snapshot.fitness[schema.matches(snapshot.genes)].mean() > snapshot.fitness.mean()
    assert not set(found) & set(suggestions(snapshot, 3, beside=found))
