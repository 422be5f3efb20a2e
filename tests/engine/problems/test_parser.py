import math
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import SettingError
from engine.problems.parser import parse

x, y = 1.7, 0.6
PEAKS = 10 * sin(5 * x) + 7 * abs(x - 5) + 10


def value(formula):
    with np.errstate(all="ignore"):
        return parse(formula, ["x", "y"]).evaluate(np.array([[x, y]])).item()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x^2*sin(x)", x**2 * sin(x)),
        ("Y=10*sin (5*x) +7*abs (x-5) +10", PEAKS),
        ("10 sin 5x + 7|x-5| + 10", PEAKS),
        ("f(x) = 10 sin(5x) + 7 |x − 5| + 10", PEAKS),
        ("=10×SIN(5·X)+7*ABS(X–5)+10", PEAKS),
        ("10sin5x+7|x-5|+10", PEAKS),
        ("10*np.sin(5*x) + 7*math.fabs(x-5) + 10", PEAKS),
        ("１０ sin(5𝑥)\u00a0+ 7|𝑥－5| + 10", PEAKS),
        ("2x", 2 * x),
        ("2πx", 2 * pi * x),
        ("2pi x y", 2 * pi * x * y),
        ("xy + xsin(y)", x * y + x * sin(y)),
        ("e^x", exp(x)),
        ("2e^-x", 2 * exp(-x)),
        ("2e-x", 2 * e - x),
        ("2e-3x + 1E2 + .5", 0.002 * x + 100.5),
        ("x²y³", x**2 * y**3),
        ("x⁻¹ + eˣ + x¹⁰", 1 / x + exp(x) + x**10),
        ("x**2 + x.^2 + 2.*x", 2 * x**2 + 2 * x),
        ("-x^2", -(x**2)),
        ("2^3^2", 512),
        ("x - -y", x + y),
        ("8/4/2 - 3 - 2", -4),
        ("1/2x", x / 2),
        ("x ÷ y % 2", x / y % 2),
        ("(x+1)(x-1)", x**2 - 1),
        ("x(y+1)", x * (y + 1)),
        ("2[x + {y - 1}]", 2 * (x + y - 1)),
        ("||y-x|-3|", abs(abs(y - x) - 3)),
        ("|x||y-1|", x * abs(y - 1)),
        ("|2(|y-1|)|", 0.8),
        ("ln x + log(x) + log10(100) + log2(8)", 2 * log(x) + 5),
        ("√x + √(x+1)", sqrt(x) + sqrt(x + 1)),
        ("sin x cos y", sin(x) * cos(y)),
        ("sin x^2", sin(x**2)),
        ("sin(x)^2 + sin²x + sin^2(x)", 3 * sin(x) ** 2),
        ("max(x, y, 3) + min(x, y) + atan2(y, x)", 3 + y + math.atan2(y, x)),
        ("arctan x + floor(x) + ceil(y) + round(x) + sign(-y)", math.atan(x) + 3),
        ("e⁻ˣ² + 2⁽ʸ⁺¹⁾", exp(-(x**2)) + 2 ** (y + 1)),
        ("sin\u2061(x) + cosec y + √2*x", sin(x) + 1 / sin(y) + sqrt(2) * x),
        ("9^9^9", math.inf),
    ],
)
def test_formulas_as_people_type_them(formula, expected):
    assert value(formula) == pytest.approx(expected)
    assert value(parse(formula).text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "variables"),
    [
        ("y + X", ("x", "y")),
        ("x10 + x2 + x₁", ("x1", "x2", "x10")),
        ("speed^2 - mass + sinθ", ("mass", "speed", "θ")),
        ("x1^2 + 2x1x2 + x₁x₂", ("x1", "x2")),
        ("sint + cost", ("t",)),
        ("sinx1 + pi", ("x1",)),
        ("z = a_1 e", ("a_1",)),
    ],
)
def test_variables_are_found(formula, variables):
    assert parse(formula).variables == variables


@pytest.mark.parametrize(
    ("formula", "position", "words"),
    [
        ("sin(x", 3, "never closed"),
        ("x + |x", 4, "never closed"),
        ("x)", 1, "closes no bracket"),
        ("(x]", 2, "closes no bracket"),
        ("x + ", 3, "missing at the end"),
        ("x + * 2", 4, 'missing before "*"'),
        ("y = x $ 2", 6, "no meaning"),
        ("2 + sine(x)", 4, 'did you mean "sin"'),
        ("x + sinn(x)", 4, 'did you mean "sin"'),
        ("0,5 x", 1, "decimals take a point"),
        ("sin(0,5 x)", 0, "decimals take a point"),
        ("10 sin 5*x", 3, "brackets"),
        ("cos 2π(x-1)", 0, "brackets"),
        ("exp2(x)", 0, "brackets"),
        ("|2|x|-1|", 0, "which bars"),
        ("x(1)^2", 1, "no index"),
        ("erf x", 0, "not a function"),
        ("x 2", 2, "sign is missing"),
        ("1.2.3", 3, "sign is missing"),
        ("x[0]", 1, "no index"),
        ("max(x)", 0, "two values"),
        ("sin^-1(x)", 0, "asin"),
        ("__import__('os')", 0, "no meaning"),
        ("x.real", 1, "no meaning"),
        ("(" * 900 + "x" + ")" * 900, 60, "limit of 60"),
        ("-" * 1900 + "x", 60, "limit of 60"),
    ],
)
def test_a_mistake_is_pointed_at(formula, position, words):
    with pytest.raises(SettingError) as caught:
        parse(formula)
    assert caught.value.position == position
    assert words in str(caught.value)


def test_the_longest_formula_works_and_a_longer_one_is_refused():
    assert value("+".join("x" * 1000)) == pytest.approx(1000 * x)
    with pytest.raises(SettingError, match="limit is 2,000"):
        parse("+".join("x" * 1001))


PIECES = [*"xy12.e+-*/^()[]|,= ²⁻π√½_", "sin", "max", "np.", "x1", "٣"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_value_or_our_own_error(formula):
    try:
        expression = parse(formula)
    except SettingError as error:
        assert error.position is None or 0 <= error.position <= len(formula)
    else:
        with np.errstate(all="ignore"):
            assert expression.evaluate(np.ones((3, len(expression.variables)))).shape == (3,)
