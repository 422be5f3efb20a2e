import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.lessons.facts import facts_of
from engine.lessons.quoting import holds, plain, quoted
from engine.lessons.script import built_in, open_lesson
from main import main

SCENE = open_lesson("by-hand").scenes[0]
FACTS = facts_of(SCENE.before())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{total}, {pool_total}, {crossed_total}, {mutated_total}", "34, 39, 39, 37"),
        ("{parents}", "1, 3, 5, 2, 4 and 5"),
        ("{share[5]:.1%} = {fitness[5] / total:.3f}", "23.5% = 0.235"),
        ("{2^length} and {-max(best, 1e1)}", "1,024 and −10"),
        ("{{braces}}", "{braces}"),
    ],
)
def test_facts_are_those_of_the_textbooks_example(text, expected):
    assert plain(quoted(text, FACTS)) == expected


def test_the_schemata_that_a_population_samples_are_counted():
    strings = SCENE.subject.by_hand.population
    masks = [f"{number:010b}" for number in range(1024)]
    patterns = {
        "".join(bit if fixed == "1" else "*" for bit, fixed in zip(string, mask, strict=True))
        for string in strings
        for mask in masks
    }
    assert FACTS["schemata"]() == len(patterns)


def test_claims_are_chains_of_comparisons():
    assert holds("30 < total <= 34 = 6 * mean", FACTS)
    assert not holds("best > total", FACTS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{bset}", 'did you mean "best"'),
        ("{best[9]}", "there is no best[9]"),
        ("{bound[1]}", "Nothing is expected of generation 0"),
        ("{share}", "needs a number"),
        ("{best:>99}", "no way to write a number"),
        ("{best.__class__}", "not a formula"),
        ("{parents + 1}", "not a formula"),
    ],
)
def test_a_bad_quotation_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        quoted(text, FACTS)


@given(st.lists(st.sampled_from([*"{}[]():.%<=+^ 019e", "best", "share", "parents", "min"])))
def test_any_text_gives_words_or_our_own_error(words):
    for read in (quoted, holds):
        try:
            assert (
                read("{" * (read is quoted) + "".join(words) + "}" * (read is quoted), FACTS)
                is not None
            )
        except InputError as error:
            assert str(error).endswith((".", "?"))


@pytest.mark.parametrize("name", built_in())
def test_no_lesson_has_a_figure_of_its_own(name):
    for step in built_in()[name].steps:
        words = re.sub(r"\{.*?\}|\bH\d\b|\b[01]{3}\b", "", step.say + step.ask + step.reveal)
        assert not re.search("[0-9]", words), step.title


def test_the_manuals_lesson_plays_and_a_false_claim_fails(tmp_path, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    text, lesson = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], tmp_path / "mine.toml"
    lesson.write_text(text)
    assert main(["lesson", str(lesson)]) == 0
    assert "There are 20 strings" in capsys.readouterr().out
    lesson.write_text(text.replace("best < best_so_far", "best > 20"))
    assert main(["lesson", str(lesson)]) == 1
    lesson.write_text(text.replace("until", "untill"))
    assert main(["lesson", str(lesson)]) == 2
    assert (
        'In step 1, untill: is not a setting here; did you mean "until"' in capsys.readouterr().err
    )
