from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate

import pytest

from engine.encodings import bits
from engine.errors import InputError, SettingError
from engine.run import Run
from engine.worksheets.blanks import Bits, Blank
from engine.worksheets.exercise import Sheets, from_code
from engine.worksheets.formats import FORMATS, read_code
from engine.worksheets.stages import Stages

every_format = pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)


def class_of(format, students):
    return Sheets(students=students, problem=format.problem, population=format.population)


def solve(printed, has_x, places, rounds_first):
    """As a student would, from the sheet alone: each column that is asked for, in order."""

    def short(value):
        return value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)

    def evaluate(strings):
        xs = [int(string, 2) for string in strings]
        fitness = [x * x for x in xs] if has_x else [string.count("1") for string in strings]
        return [xs] * has_x + [[*fitness, sum(fitness)]]

    first = evaluate(printed["Chromosome"])
    *fitness, total = first[-1]
    shares = [short(Decimal(each) / total) for each in fitness]
    running = [short(Decimal(each) / total) for each in accumulate(fitness)]
    if rounds_first:
        running = list(accumulate(shares))
    selected = [
        next(number for number, edge in enumerate(running, 1) if edge >= Decimal(spin))
        for spin in printed["Spin"]
    ]
    parents, crossed = [printed["Chromosome"][number - 1] for number in selected], []
    for coin, cut in zip(printed["Coin"], map(int, printed["Cut after"]), strict=True):
        a, b, *parents = parents
        crossed += [a[:cut] + b[cut:], b[:cut] + a[cut:]] if float(coin) < 0.6 else [a, b]
    mutated = [
        "".join(str(int(bit) ^ (str(n) in loci.split(", "))) for n, bit in enumerate(child, 1))
        for child, loci in zip(crossed, printed["Loci to flip"], strict=True)
    ]
    columns = [*first, shares, running, selected, crossed, mutated, *evaluate(mutated)]
    return [str(answer) for column in columns for answer in column]


@every_format
def test_the_printed_numbers_lead_to_the_key_however_one_rounds(format):
    exercises = class_of(format, 100).exercises()
    assert len({exercise.code for exercise in exercises}) == 100
    for exercise in exercises:
        stages = Stages.of(exercise)
        printed = {c.heading: c.texts for stage in stages for c in stage.known if not c.blanks}
        blanks = [blank for stage in stages for column in stage.asked for blank in column.blanks]
        assert solve(printed, format.has_x, 3, False) == [blank.answer for blank in blanks]
        for habit in ((3, True), (2, False), (2, True)):
            answers = solve(printed, format.has_x, *habit)
            assert not any(blank.fault(x) for blank, x in zip(blanks, answers, strict=True))
        assert exercise.parents != exercise.crossed != exercise.new.chromosomes
        assert "0.60" not in printed["Coin"]


@every_format
def test_a_code_gives_the_same_exercise_which_is_a_real_run(format):
    for exercise in class_of(format, 3).exercises():
        assert from_code(f" {exercise.code.lower().replace('-', ' – ')} ") == exercise
        run = Run(exercise.settings)
        for individuals in (exercise.old, exercise.new):
            assert run.snapshot().setup.genome.length == format.length
            assert bits.as_text(run.snapshot().genes, format.length) == individuals.chromosomes
            assert run.snapshot().fitness == pytest.approx(individuals.fitness)
            run.advance(1)


def test_sheets_that_are_already_printed_keep_their_meaning():
    maxone, goldberg = from_code("B-545888"), from_code("D-787391")
    assert maxone.old.chromosomes[:2] == ["0101111010", "1110011001"]
    assert (maxone.cuts, maxone.flips) == ([2, 7, 7], [[9], [], [10], [1], [], []])
    assert (goldberg.old.xs, goldberg.selected) == ([13, 8, 17, 7], [4, 3, 1, 4])
    assert Sheets().exercises()[0] == maxone


def test_a_larger_class_starts_with_the_same_sheets_and_another_seed_does_not():
    assert Sheets(students=70).exercises()[:5] == Sheets(students=5).exercises()
    assert Sheets(students=1, seed=2).exercises() != Sheets(students=1).exercises()


def test_any_one_slip_in_a_code_is_caught():
    code = "D787391"
    slips = {code[:n] + x + code[n + 1 :] for n in range(7) for x in "0123456789ABCDEFG"}
    slips |= {code[:n] + code[n + 1] + code[n] + code[n + 2 :] for n in range(6)}
    for slip in (slips | {"", code[:-1], code + "1"}) - {code}:
        with pytest.raises(InputError):
            read_code(slip)


def test_a_seed_that_was_passed_over_has_no_code():
    with pytest.raises(InputError, match="No sheet has that code"):
        for seed in FORMATS["C"].seeds[:20]:
            from_code(f"C-{seed}")


@pytest.mark.parametrize(
    "values",
    [{"students": 0}, {"students": 201}, {"population": 5}, {"problem": "tsp"}, {"seed": -1}],
    ids=str,
)
def test_bad_options_are_refused_by_name(values):
    with pytest.raises(SettingError) as refusal:
        Sheets(**values)
    assert refusal.value.key in values


def test_answers_are_read_as_people_type_them():
    share = Stages.of(from_code("B-545888")).evaluate.asked[1].blanks[0]  # 6 / 29 = 0.20690
    total, child = Blank("It", "1170", ""), Bits("It", "01101", "")
    for blank, rights, wrongs in (
        (share, "0.207;0,21;.21;21%;20,7 %;20.7;0.2069;6/29", "0.2;0.22;0.209;6/0;6;nan;-0.207;"),
        (total, "1170; 1 170;1,170;1170.0;１１７０", "1171;117;1170.5;x;1e999; "),
        (child, "01101;011 01;011|01;0 1 1 0 1;0b01101", "1101;01100;01l01;011010"),
    ):
        assert [typed for typed in rights.split(";") if blank.fault(typed)] == []
        assert [typed for typed in wrongs.split(";") if not blank.fault(typed)] == []
    assert "must have 5 bits, not 4" in child.fault("1101")
    assert "close" in share.fault("0.2")
    assert share.answer not in share.fault("0.5")
